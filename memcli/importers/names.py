"""What a name alone says about a file in a folder or archive. Content decides everything else."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

TEMPLATE = "template"
SIDE_FILE = "export side file"

NOTE_SUFFIXES = frozenset({"", ".md", ".markdown", ".mdown", ".mdx", ".txt", ".text", ".org", ".rst"})
JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
SOURCE_SUFFIXES = NOTE_SUFFIXES | JSON_SUFFIXES | {".vtt", ".zip", ".zst", ".gz"}
NON_PROSE_SUFFIXES = frozenset(
    ".csv .tsv .xml .html .htm .yaml .yml .toml .ini .env .sql .css .py .js .ts .tsx .jsx .sh .c .h .cpp "
    ".java .go .rs .rb .ipynb .lock .pem .key .svg .ics .vcf .edn".split()
)
_MEDIA_SUFFIXES = frozenset(
    ".png .jpg .jpeg .gif .webp .heic .bmp .tif .tiff .ico .svg .mp3 .m4a .wav .ogg .opus .aac .flac .mp4 "
    ".mov .mkv .webm .avi .3gp .pdf .doc .docx .xls .xlsx .ppt .pptx .odt .ods .epub .pages .exe .dll .so "
    ".dmg .iso .jar .whl .pyc .db .sqlite .ttf .woff .woff2".split()
)
_UNFINISHED_SUFFIXES = frozenset({".part", ".crdownload", ".download", ".tmp", ".swp", ".bak"})
_SIDE_FILES = re.compile(
    r"(?:users?(?:_\w+)?|\w*feedback|model_comparisons|shared_conversations|export_manifest|memories|projects"
    r"|sora|shopping|group_chats|sessions-index|[\w-]+\.meta)\.json|(?:chat|archive_browser)\.html",
    re.I,
)
_ATTACHMENT = re.compile(r"file[-_](?=[a-z]*[A-Z0-9])[A-Za-z0-9]{20,}")
_MACHINERY = frozenset({"__MACOSX", "node_modules", "__pycache__"})


def is_hidden(name: str) -> bool:
    return (name.startswith(".") and not name.startswith(".aider.chat.history")) or name == "Thumbs.db"


def is_machinery(folder: str, parent: str) -> bool:
    """Folders that programs keep for themselves."""
    if folder.startswith("."):
        return folder not in (".specstory", "..")
    return folder in _MACHINERY or (parent.lower() == "logseq" and folder in ("bak", "version-files"))


def is_side_file(name: str) -> bool:
    """Whether exports put a file of this name beside their conversations."""
    path = PurePosixPath(name)
    return bool(_SIDE_FILES.fullmatch(path.name)) or (
        path.parent.name == "projects" and path.suffix == ".json"
    )


def reason_to_skip(path: PurePosixPath) -> str:
    """Why a file, given relative to its folder or archive, need not be opened; empty when it must be."""
    folders = [part.lower() for part in path.parts[:-1]]
    if path.suffix.lower() in _MEDIA_SUFFIXES:
        return "media or other binary file"
    if path.suffix.lower() in _UNFINISHED_SUFFIXES or path.name.endswith("~"):
        return "temporary or backup file"
    if any(folder.strip("_0123456789 .-") == "templates" for folder in folders):
        return TEMPLATE
    if "tool-results" in folders or _ATTACHMENT.match(path.name) or path.name == "chat.html":
        return SIDE_FILE
    return ""
