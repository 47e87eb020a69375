"""Keep every test, notebooks included, out of the user's own data and cache folders, and leave none to chance."""

import os
import secrets
import tempfile
from random import Random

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


@pytest.fixture(autouse=True)
def same_seeds(request, monkeypatch):
    """A game or a roll that is given no seed gets the same one at every run of a test."""
    seeds = Random(request.node.name)
    monkeypatch.setattr(secrets, "randbits", seeds.getrandbits)
    monkeypatch.setattr(secrets, "randbelow", seeds.randrange)


@pytest.fixture(autouse=True)
def patient_players(monkeypatch):
    """A player's tap waits to be heard, however busy the machine is."""
    monkeypatch.setattr("referee_widgets.storage.noticeboard.REQUEST_SECONDS", 600)
