"""Nothing waits in silence, builds what it does not need, or goes on past its limit."""

import itertools
import logging
import math
import re
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from helpers import KORF_1, ROOT, posix

import fastpuzzle as fp
from fastpuzzle import dango, slide
from fastpuzzle._runtime import table_cache
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import sampling
from fastpuzzle.slide._search.pdb import partitions
from fastpuzzle.slide._search.pdb.index import PatternIndex

NAME, TABLE = "slide-9x9-test", np.arange(200, dtype=np.uint8)
BUILDER = """
import sys, time
from fastpuzzle._runtime import table_cache
from fastpuzzle._runtime.threads import ThreadPool
table_cache.obtain(sys.argv[1], None, lambda: (print(flush=True), time.sleep(600)), ThreadPool(1))
"""


@pytest.fixture
def impatient(monkeypatch, caplog):
    caplog.set_level(logging.INFO, "fastpuzzle")
    monkeypatch.setattr(table_cache, "_QUIET_WAIT", 0.1)
    monkeypatch.setattr(table_cache, "_LONGEST_WAIT", 0.3)


@pytest.fixture
def suspend_builder(cache, impatient):
    builders = []

    def suspend(name):
        command = [sys.executable, "-c", BUILDER, name]
        builders.append(subprocess.Popen(command, stdout=subprocess.PIPE))
        builders[-1].stdout.readline()
        builders[-1].send_signal(signal.SIGSTOP)

    yield suspend
    for builder in builders:
        builder.kill()
        builder.communicate()


def megabytes_stored():
    return sum(table.size for table in table_cache.stored_tables()) / 1e6


@posix
def test_a_search_goes_on_past_a_suspended_builder(suspend_builder, caplog):
    suspend_builder(partitions.lookups_by_tier((4, 4), 0)[0][0].pattern.name)
    assert len(fp.solve_slide(KORF_1, "first")) == 57
    assert "waiting for another process" in caplog.text
    assert caplog.text.count("so this one makes its own") == 1


@posix
def test_a_suspended_builder_is_overtaken(suspend_builder, caplog):
    suspend_builder(NAME)
    table_cache.obtain(NAME, None, lambda: TABLE, ThreadPool(1))
    assert "makes its own" in caplog.text
    assert np.array_equal(table_cache.load(NAME, None), TABLE)


def test_a_builder_at_work_is_waited_for(cache, impatient, caplog, monkeypatch):
    monkeypatch.setattr(table_cache, "_LONGEST_WAIT", 60)
    begun = threading.Event()

    def slowly():
        begun.set()
        time.sleep(1)
        return TABLE

    builder = threading.Thread(target=table_cache.obtain, args=(NAME, None, slowly, ThreadPool(1)))
    builder.start()
    begun.wait()
    table_cache.obtain(NAME, None, lambda: pytest.fail("it was built twice"), ThreadPool(1))
    builder.join()
    assert ("waiting for" in caplog.text, "its own" in caplog.text) == (True, False)


def test_no_large_tables_are_built_where_no_proof_is_needed(cache):
    board = [[0, 6, 15, 13, 4, 11, 2, 9], [8, 7, 14, 5, 12, 3, 10, 1]]
    solution = fp.solve_slide(board, optimal=False)
    assert slide.apply(board, solution) == slide.goal((2, 8))
    assert megabytes_stored() < 10


@pytest.mark.parametrize(
    "generate",
    [
        lambda **limit: slide.generate(1000, (4, 4), length=76, **limit),
        lambda **limit: slide.generate(5, (2, 8), length=130, **limit),
        lambda **limit: slide.generate(1000, (100, 100), length=300_000, **limit),
        lambda **limit: slide.generate(1, (4, 4), walk=10**7, **limit),
        lambda **limit: dango.generate(1, walk=10**6, **limit),
        lambda **limit: dango.generate(
            20, "111222333444", skewers=5, capacity=3, length=40, **limit
        ),
    ],
)
def test_generating_stops_at_its_limit(generate, cache, monkeypatch):
    """By a clock that moves on whenever it is read, so that the machine's speed plays no part."""
    readings = itertools.count()
    monkeypatch.setattr(sampling, "now", lambda: next(readings) / 10)
    with pytest.raises(fp.LimitError, match="time.limit"):
        generate(time_limit=0.5, seed=1)
    assert next(readings) < 50
    assert megabytes_stored() < 10


def test_the_manual_has_the_disk_size_of_every_shape():
    manual = (ROOT / "docs/reference/tables.md").read_text("utf-8")
    listed = {
        (int(rows), int(cols)): int(size)
        for rows, cols, size in re.findall(
            r"^\| (\d+)x(\d+) \|[^|]*\| (\d+) MB \|", manual, re.MULTILINE
        )
    }
    shapes = [(r, c) for r in range(2, 6) for c in range(r, 13) if 10 < r * c <= 25]
    assert set(listed) == set(shapes)
    for shape in shapes:
        tiers = partitions.lookups_by_tier(shape, math.prod(shape) - 1)
        patterns = {lookup.pattern for lookups in tiers for lookup in lookups}
        size = sum(PatternIndex(p.rows, p.cols, len(p.cells)).size for p in patterns) / 1e6
        assert 0 <= listed[shape] - round(size) <= 6  # the table of moves has the rest
