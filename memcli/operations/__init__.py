"""What `Memory` does: each module is one operation over a `Workspace`."""
