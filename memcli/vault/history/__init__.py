"""The vault's past in git: reading it, reverting it, merging another clone's, and purging it."""
