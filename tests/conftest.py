"""Every test gets its own vault and cache; the models and the story vault are built once."""

import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import settings

from memcli.cache import cache_dir, vault_cache_dir
from memcli.cli.main import cli
from memcli.models import Models

os.environ.update(MEM_MODEL="none", ORT_DISABLE_TELEMETRY="1", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

STORY = Path(__file__).parent.parent / "examples" / "story"
REAL_CACHE = cache_dir()


def new_cache(folder):
    """An empty cache that shares the downloaded models."""
    (REAL_CACHE / "models").mkdir(parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    if not (folder / "models").exists():
        (folder / "models").symlink_to(REAL_CACHE / "models")
    return folder


@pytest.fixture(scope="session", autouse=True)
def session_state(tmp_path_factory):
    """Keeps fixtures of a wider scope away from the user's own vault and cache too."""
    folder = tmp_path_factory.mktemp("session")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEM_CACHE_DIR", str(new_cache(folder / "cache")))
        patch.setenv("MEM_VAULT", str(folder / "vault"))
        yield


@pytest.fixture(autouse=True)
def vault_path(tmp_path_factory, monkeypatch):
    """Where `memory`, `story` and `run` keep this test's vault."""
    path = tmp_path_factory.mktemp("home") / "vault"
    monkeypatch.setenv("MEM_VAULT", str(path))
    return path


@pytest.fixture(scope="session")
def models():
    models = Models.load(REAL_CACHE, notify=print)
    assert models.embedder, "the embedded models could not be downloaded"
    return models


@pytest.fixture
def keywords_only(tmp_path_factory, monkeypatch):
    """A machine that has no models and cannot get them. Ask for it before `memory`."""
    folder = tmp_path_factory.mktemp("offline")
    monkeypatch.setenv("MEM_CACHE_DIR", str(folder))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")

    def refuse(*arguments):
        raise OSError("offline")

    monkeypatch.setattr("memcli.models.store._download_files", refuse)


@pytest.fixture
def memory(vault_path):
    from memcli import Memory

    with Memory.create(vault_path, owner="Ada Okafor") as memory:
        yield memory


@pytest.fixture(scope="session")
def story_original(tmp_path_factory, session_state):
    """The story's vault and its cache. Never written to after this."""
    from memcli import Memory

    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "story"
    with FileLock(f"{folder}.lock"):
        if not (folder / "cache").exists():
            shutil.rmtree(folder, ignore_errors=True)
            with Memory.create(folder / "vault") as memory:
                memory.add(STORY / "sessions")
            shutil.copytree(vault_cache_dir(folder / "vault"), folder / "cache")
    return folder


@pytest.fixture
def story(story_original, vault_path):
    """A private copy of the vault made from examples/story."""
    from memcli import Memory

    shutil.copytree(story_original / "vault", vault_path)
    shutil.copytree(story_original / "cache", vault_cache_dir(vault_path))
    with Memory.open(vault_path) as memory:
        yield memory


@pytest.fixture
def run():
    """Runs `mem` in this process, checks its exit status and returns click's result."""

    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(cli, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
