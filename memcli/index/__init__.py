"""The cache: Whoosh, FAISS and a SQLite catalogue. It is derived from the vault's files and nothing else."""

from memcli.index.catalogue import CacheDamagedError
from memcli.index.index import Index

__all__ = ["CacheDamagedError", "Index"]
