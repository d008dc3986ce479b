"""The parts of `Memory`, one for each area. They hold its signatures; the work is done in `operations`."""
