"""Each benchmark reports figures beside their targets. None fails for being slow."""

import os
import platform
import shlex
import time
from pathlib import Path

import numpy as np
import pytest
from measuring import Figure, Outside

import fastpuzzle as fp

_figures: list[Figure] = []


def pytest_addoption(parser):
    about = (
        "An outside solver of {0} boards to time on the same boards. It reads one board a line "
        "(blank 0, goal 'last') and prints each shortest length on a line."
    )
    parser.addoption("--solver-4x4", metavar="COMMAND", help=about.format("4x4"))
    parser.addoption("--solver-5x5", metavar="COMMAND", help=about.format("5x5"))
    parser.addoption("--write-table", metavar="FILE", help="Replace the table in this page.")


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    os.environ["FASTPUZZLE_CACHE_DIR"] = str(tmp_path_factory.mktemp("tables"))


@pytest.fixture
def report():
    return lambda *fields: _figures.append(Figure(*fields))


@pytest.fixture
def timed(benchmark):
    """The median seconds of a function, by pytest-benchmark. It can be used once in a test."""

    def run(function, rounds=1, iterations=1):
        benchmark.pedantic(function, rounds=rounds, iterations=iterations)
        return benchmark.stats.stats.median

    return run


def outside_solver(request, side):
    command = request.config.getoption(f"--solver-{side}x{side}")
    if command is None:
        yield None
        return
    solver = Outside(shlex.split(command), fp.slide.goal((side, side)))
    yield solver
    solver.close()


@pytest.fixture(scope="session")
def outside_4x4(request):
    yield from outside_solver(request, 4)


@pytest.fixture(scope="session")
def outside_5x5(request):
    yield from outside_solver(request, 5)


def pytest_terminal_summary(terminalreporter, config):
    lines = [
        f"Measured on {time.strftime('%Y-%m-%d')}: {processor()}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, NumPy {np.__version__}.",
        "",
        "| Work | Measured | Compared | Target |",
        "|---|---|---|---|",
        *("| " + " | ".join(figure) + " |" for figure in _figures),
    ]
    terminalreporter.write_line("\n".join(lines))
    if page := config.getoption("--write-table"):
        before, mark, rest = Path(page).read_text().partition("<!-- table -->\n")
        after = rest[rest.index("<!-- end -->") :]
        Path(page).write_text(before + mark + "\n".join(lines) + "\n" + after)


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()
