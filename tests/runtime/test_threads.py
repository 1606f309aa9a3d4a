"""One pool for a call, the runner's order, containers, fork, and calls from many threads."""

import os
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import KORF_1, posix, run_python, scrambled

import fastpuzzle as fp
from fastpuzzle import dango, slide
from fastpuzzle._runtime import machine, runner
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.row_source import RowSource
from fastpuzzle._runtime.runner import run_in_order
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.goal_table import GoalTable
from fastpuzzle.dango import _search
from fastpuzzle.dango._options import SkewerOptions
from fastpuzzle.dango._parse import read_problem
from fastpuzzle.dango._rules import ball_set
from fastpuzzle.dango._search import space_of


@pytest.fixture
def started(monkeypatch):
    """The threads of pools that have started."""
    threads, start = [], threading.Thread.start

    def record(thread):
        if thread.name.startswith("fastpuzzle"):
            threads.append(thread)
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", record)
    return threads


CALLS = {
    "board": lambda **limit: fp.solve_slide(KORF_1, "first", **limit).moves,
    "boards": lambda **limit: fp.solve_slide_batch([KORF_1] * 4, "first", **limit).codes.tolist(),
    "beams": lambda **limit: fp.solve_slide_batch(
        slide.generate(4, (6, 6), seed=1), optimal=False, effort=1, **limit
    ).codes.tolist(),
    "walks": lambda **limit: slide.generate(40, (4, 4), length=40, seed=1, **limit).tolist(),
    "slide analysis": lambda **limit: slide.analyze((2, 5), **limit).counts,
    "dango analysis": lambda **limit: dango.analyze("1234567", capacity=(5, 4, 3), **limit).counts,
}


@pytest.mark.parametrize("call", CALLS)
def test_a_call_starts_no_more_threads_than_it_is_given(call, started):
    alone = CALLS[call](threads=1)
    assert started == []
    assert list(CALLS[call](threads=3)) == list(alone)
    assert len(started) <= 3
    assert not any(thread.is_alive() for thread in started)


def test_dango_analysis_uses_its_threads(started):
    dango.analyze("11223345", capacity=(5, 4, 2), threads=2)
    assert started


@pytest.mark.parametrize("allowed", [0, 1])
@pytest.mark.parametrize("call", ["boards", "beams", "slide analysis"])
def test_work_is_done_though_the_system_refuses_threads(call, allowed, monkeypatch):
    permits = [threading.Thread.start] * allowed

    def start(thread):
        if not permits:
            raise RuntimeError("can't start new thread")
        permits.pop()(thread)

    expected = CALLS[call](threads=1)
    monkeypatch.setattr(threading.Thread, "start", start)
    assert list(CALLS[call](threads=4)) == list(expected)


def test_a_helpers_error_reaches_the_caller():
    both = threading.Barrier(2, timeout=60)

    def work():
        both.wait()
        if threading.current_thread() is not threading.main_thread():
            raise ZeroDivisionError

    with ThreadPool(2) as pool, pytest.raises(ZeroDivisionError):
        pool.share(work)


@pytest.mark.parametrize("before", [0, 1, 300])
def test_two_hard_rows_run_side_by_side(before, monkeypatch):
    """Each waits for the other, which would never begin if it stood behind it in a chunk."""
    hard = dango.generate(1, range(40), skewers=4, capacity=20, seed=1)[0]
    both, search = threading.Barrier(2, timeout=60), _search.shortest_path

    def meet(balls, start, *rest):
        if len(start) > 40 and threading.current_thread() is not threading.main_thread():
            both.wait()
        return search(balls, start, *rest)

    monkeypatch.setattr(_search, "shortest_path", meet)
    easy = "1///", "/1//"
    starts, goals = zip(*[easy] * before, hard, hard, *[easy] * 300, strict=True)
    batch = fp.solve_dango_batch(starts, goals=goals, capacity=20, time_limit=0.05, threads=2)
    assert batch.lengths.tolist() == [1] * before + [-1, -1] + [1] * 300


@pytest.mark.parametrize("bound", ["_MAX_WAITING_CHUNKS", "_MAX_WAITING_ROWS"])
def test_a_slow_row_neither_idles_the_others_nor_lets_them_run_far_ahead(bound, monkeypatch):
    """Row 2, the first on a thread, waits until the other gets no more. Chunks end early."""
    monkeypatch.setattr(runner, bound, 300)
    monkeypatch.setattr(runner, "_MAX_ROWS", 16)
    done, ahead = [], []

    def work(rows, pool, time_slice):
        if rows.starts[0] == 2:
            while not ahead or ahead[-1] != len(done):
                ahead.append(len(done))
                time.sleep(0.3)
        done.append(rows.starts[0])
        return rows.starts[:1]

    results = run_in_order(work, RowSource(iter(range(3000))), threads=2)
    assert [part[0] for part in results] == list(range(3000))
    assert 250 < ahead[-1] < 400


def test_a_table_that_grows_meanwhile_overstates_no_bound():
    encoding, state, goal = read_problem("1234/56//", "/654/3/21", SkewerOptions(capacity=4))
    shortest = len(fp.solve_dango("1234/56//", "/654/3/21", capacity=4))
    space = space_of(ball_set(encoding, goal))
    start = space.rank(state)
    for _ in range(20):
        table = GoalTable(space, space.rank(goal))
        with ThreadPoolExecutor(1) as other:
            growing = other.submit(table.grow_to, start, ThreadPool(1), now() + 60)
            while isinstance(bound := table.grow_to(start, ThreadPool(1), 0), int):
                assert bound <= shortest
        assert len(bound) == shortest
        assert growing.result() == bound


@pytest.fixture
def container(tmp_path, monkeypatch):
    """Lays out control groups on a host with 64 cores."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(machine, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(machine, "_ALL_GROUPS", tmp_path)

    def lay_out(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")
        machine._cpu_quota.cache_clear()
        machine.usable_memory.cache_clear()

    yield lay_out
    lay_out({})


V1 = {"own": "4:memory:/docker/a\n3:cpu,cpuacct:/docker/a", "cpu/cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 64),
        ({"own": "nonsense"}, 64),
        ({"own": "0::/", "cpu.max": "max 100000"}, 64),
        ({"own": "0::/", "cpu.max": "100000 100000"}, 1),
        ({"own": "0::/", "cpu.max": "20000 100000"}, 1),
        ({"own": "0::/", "cpu.max": "250000 100000"}, 3),
        ({"own": "0::/a/b", "a/cpu.max": "200000 100000", "a/b/cpu.max": "400000 100000"}, 2),
        (V1 | {"cpu/cpu.cfs_quota_us": "-1"}, 64),
        (V1 | {"cpu/cpu.cfs_quota_us": "200000"}, 2),
    ],
)
def test_a_containers_cpu_quota_sets_the_threads(container, files, cores):
    container(files)
    assert ThreadPool(None).threads == cores


@posix
@pytest.mark.parametrize(
    "files",
    [
        {"own": "0::/", "memory.max": "300000000", "memory.high": "max"},
        {"own": "0::/a/b", "a/memory.high": "300000000", "a/b/memory.max": "400000000"},
        V1 | {"memory/memory.limit_in_bytes": "300000000"},
    ],
)
def test_a_containers_memory_limit_is_found(container, files):
    container(files)
    assert machine.usable_memory() == 300_000_000


@pytest.mark.skipif(
    not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free-threaded Python"
)
def test_no_extension_brings_the_gil_back():
    result = run_python("""
import importlib, pkgutil, sys, fastpuzzle
for module in pkgutil.walk_packages(fastpuzzle.__path__, "fastpuzzle."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
print(sys._is_gil_enabled())
""")
    assert result.stdout == "False\n"


def some_answers(seed):
    board = scrambled(slide.goal((3, 4)), 60, seed)
    return (
        fp.solve_slide(board).moves,
        fp.solve_slide_batch(slide.generate(2000, (2, 4), seed=seed)).codes.tobytes(),
        fp.solve_dango(
            *dango.generate(1, goal="1122/3344//", capacity=4, seed=seed)[0], capacity=4
        ).moves,
    )


def test_many_threads_at_once():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(some_answers, range(24))) == list(map(some_answers, range(24)))


def answer_of_a_forked_child(program):
    """Run `program` in a new interpreter, where `print_from_a_child(call)` forks and makes a call.

    The test's own process must not fork, as a thread of an earlier test may still be ending. That
    thread can hold a lock of AddressSanitizer's allocator, on which the child then waits for ever.
    """
    result = run_python(f"""
import multiprocessing, threading
import fastpuzzle as fp

def print_from_a_child(call):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.apply_async(call).get(60))
{program}""")
    assert result.returncode == 0, result.stderr
    return result.stdout


@posix
def test_fork_while_a_cached_property_is_worked_out():
    program = """
def nodes_of_a_batch():
    return fp.solve_slide_batch(["1 2/0 3"]).nodes.tolist()

batch, entered = fp.solve_slide_batch(["1 2/0 3"]), threading.Event()
batch._joined = lambda *_: (entered.set(), threading.Event().wait())
threading.Thread(target=lambda: batch.nodes, daemon=True).start()
assert entered.wait(60)
print_from_a_child(nodes_of_a_batch)
"""
    assert answer_of_a_forked_child(program) == "[0]\n"


@posix
def test_fork_while_a_lock_is_held():
    program = """
from fastpuzzle._runtime.table_store import _building

def moves():
    return fp.solve_slide("1 2/3 4/0 5", "1 0/3 2/5 4").moves

with _building.lock:
    print_from_a_child(moves)
"""
    assert answer_of_a_forked_child(program) == "[5, 4, 2]\n"
