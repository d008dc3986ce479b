from tests.pages.conftest import furnished, home, notices

__all__ = ["furnished", "home", "notices"]
