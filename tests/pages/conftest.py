import shutil

import pytest

from memcli import Memory
from memcli.cache import vault_cache_dir
from tests.pages.household import furnish


@pytest.fixture(scope="session")
def furnished(tmp_path_factory, session_state):
    path = tmp_path_factory.mktemp("household") / "vault"
    with Memory.create(path, owner="Ada Okafor") as memory:
        furnish(memory)
    return path


@pytest.fixture
def notices():
    return []


@pytest.fixture
def home(furnished, vault_path, notices):
    """A private copy of the household vault."""
    shutil.copytree(furnished, vault_path)
    shutil.copytree(vault_cache_dir(furnished), vault_cache_dir(vault_path))
    with Memory.open(vault_path, notify=notices.append) as memory:
        yield memory
