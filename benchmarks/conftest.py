"""Each benchmark reports figures. None fails for being slow."""

import os
import platform
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from measuring import Baseline, Figure, compiled

import fastpuzzle as fp
from fastpuzzle.slide._search.ida.backends import quickest

_tables: defaultdict[str, list[Figure]] = defaultdict(list)


def pytest_addoption(parser):
    about = "A Python that has a release of fastpuzzle, to time in turns with this one."
    parser.addoption("--release", metavar="PYTHON", help=about)
    about = "Also prove Korf and Felner's 5x5 boards, which takes about an hour."
    parser.addoption("--hours", action="store_true", help=about)
    about = "Replace the tables of the files that run in this page, and the plot beside it."
    parser.addoption("--write-table", metavar="FILE", help=about)


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    os.environ["FASTPUZZLE_CACHE_DIR"] = str(tmp_path_factory.mktemp("tables"))


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """A benchmark that times a build needs this, or it may load what an earlier one built."""
    monkeypatch.setenv("FASTPUZZLE_CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.fixture
def report(request):
    """Each file has a table of its name, and the benchmarks that take hours have their own."""
    name = "hours" if "hours" in request.fixturenames else request.path.stem.removeprefix("test_")
    return lambda *fields: _tables[name].append(Figure(*fields))


@pytest.fixture
def timed(benchmark):
    """The median seconds of a function, by pytest-benchmark. It can be used once in a test."""

    def run(function, rounds=1, iterations=1):
        benchmark.pedantic(function, rounds=rounds, iterations=iterations)
        return benchmark.stats.stats.median

    return run


@pytest.fixture(scope="session")
def release(request):
    return request.config.getoption("--release")


@pytest.fixture(scope="session")
def interpreters(release):
    """Ours, and then the release's if there is one."""
    return [sys.executable, *filter(None, [release])]


@pytest.fixture
def hours(request):
    if not request.config.getoption("--hours"):
        pytest.skip("needs --hours")


@pytest.fixture(scope="session")
def page(request):
    return request.config.getoption("--write-table")


@pytest.fixture(scope="session")
def prepared():
    fp.slide.prepare((4, 4))


def baseline_for(side, folder):
    program = compiled("baseline.cpp", folder, f"-DSIDE={side}")
    baseline = Baseline(program, fp.slide.goal((side, side)))
    yield baseline
    baseline.close()


@pytest.fixture(scope="session")
def baseline_4x4(tmp_path_factory):
    yield from baseline_for(4, tmp_path_factory.mktemp("baseline"))


@pytest.fixture(scope="session")
def baseline_5x5(tmp_path_factory):
    yield from baseline_for(5, tmp_path_factory.mktemp("baseline"))


def pytest_terminal_summary(terminalreporter, config):
    machine = (
        f"Measured on {time.strftime('%Y-%m-%d')}: {processor()}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, NumPy {np.__version__}, "
        f"the `{quickest()}` kernel."
    )
    for name, figures in _tables.items():
        rows = "".join(f"| {' | '.join(figure[:3])} |\n" for figure in figures)
        table = f"| Work | Measured | Compared |\n|---|---|---|\n{rows}\n{machine}\n"
        terminalreporter.write_line(table)
        for figure in filter(lambda figure: figure.to_release, figures):
            terminalreporter.write_line(f"Against the release: {figure.work}: {figure.to_release}")
        if page := config.getoption("--write-table"):
            before, mark, rest = Path(page).read_text("utf-8").partition(f"<!-- {name} -->\n")
            after = rest[rest.index("<!-- end -->") :]
            Path(page).write_text(before + mark + table + after, "utf-8")


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()
