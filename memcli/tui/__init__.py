"""The terminal app. It calls `Memory` and nothing below it, and only from worker threads."""
