"""Sequences of dialogs and writes. Each runs in a worker."""
