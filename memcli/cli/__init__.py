"""The `mem` command. It calls `Memory` and nothing below it."""
