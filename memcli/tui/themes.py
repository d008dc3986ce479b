"""The app's own dark and light themes. Textual's others are in the command palette."""

from textual.theme import Theme

DARK = Theme(
    name="mem-dark",
    primary="#6ea8e6",
    secondary="#a58be0",
    accent="#e8b35a",
    warning="#e8b35a",
    error="#e87878",
    success="#6cc490",
    foreground="#dce1e8",
    background="#14181f",
    surface="#1b212b",
    panel="#252d3a",
    variables={
        "text-primary": "#82b7ee",
        "text-accent": "#efc070",
    },
)
LIGHT = Theme(
    name="mem-light",
    dark=False,
    primary="#2766ad",
    secondary="#6f4fb8",
    accent="#d98e04",
    warning="#b06d00",
    error="#bd3535",
    success="#23804c",
    foreground="#22272e",
    background="#fbfaf7",
    surface="#f0eee8",
    panel="#e3e0d7",
    variables={
        "text-primary": "#1f5a9c",
        "text-accent": "#935a00",
        "text-success": "#1b6e40",
        "text-error": "#ab2d2d",
    },
)
