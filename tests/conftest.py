import io
import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings
from serving import serving

from fastpuzzle._search.escalation import account_for
from fastpuzzle.cli import main
from fastpuzzle.slide._search.ida.backends import BACKENDS

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored. The tests that press it need it to work.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def session_cache(tmp_path_factory):
    """Tests, and the processes they start, never touch the user's tables. Workers share theirs."""
    run = tmp_path_factory.getbasetemp()
    folder = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / "tables"
    folder.mkdir(exist_ok=True)
    os.environ["FASTPUZZLE_CACHE_DIR"] = str(folder)
    return folder


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A folder for tables that does not exist yet."""
    monkeypatch.setenv("FASTPUZZLE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def short_automaton(monkeypatch):
    """Give the planner empty accounts, and an automaton that is quick to build."""
    account_for.cache_clear()
    monkeypatch.setattr("fastpuzzle.slide._search.planner.tables._LONGEST_PRUNED", 10)


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command, and gives its exit code, its output and its errors."""

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        code = main(list(map(str, arguments)))
        return code, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def client():
    """For a server on loopback."""
    with serving() as client:
        yield client
