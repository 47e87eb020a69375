"""Keep every test, notebooks included, out of the user's own data and cache folders."""

import os
import tempfile

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")

_SCRATCH = tempfile.TemporaryDirectory(prefix="referee-tests-")
os.environ["REFEREE_DATA_DIR"] = os.path.join(_SCRATCH.name, "data")
os.environ["REFEREE_CACHE_DIR"] = os.path.join(_SCRATCH.name, "cache")
os.environ.pop("REFEREE_NOTICEBOARD", None)


def pytest_unconfigure():
    _SCRATCH.cleanup()


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"
