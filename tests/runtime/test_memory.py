"""The budget that searches share, and what happens when memory runs out."""

import gc
import io
import os
import sys
import tracemalloc
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import DANGO_GOAL, DANGO_START, HARDEST_3X3, KORF_1, read_csv, run_python, scrambled

import fastpuzzle as fp
from fastpuzzle import dango, slide
from fastpuzzle._runtime import memory, table_store
from fastpuzzle._runtime.memory import budget, reserve, reserved
from fastpuzzle._search import ida
from fastpuzzle.slide._search import small
from fastpuzzle.slide._search.suboptimal import stages

MB = 1_000_000
on_linux = pytest.mark.skipif(
    sys.platform != "linux" or "LD_PRELOAD" in os.environ, reason="measures the process's memory"
)


@pytest.fixture
def spare(monkeypatch):
    """Sets a budget that leaves so many bytes free."""

    def leave(size):
        monkeypatch.setattr(memory, "_when_short", [])
        gc.collect()
        monkeypatch.setenv("FASTPUZZLE_MEMORY", f"{(reserved() + size) / 1000:.3f}KB")

    return leave


@pytest.mark.parametrize(
    ("text", "size"), [("500MB", 500 * MB), (" 1.5 g ", 1500 * MB), ("2GiB", 2 << 30), ("0M", 0)]
)
def test_the_budget_can_be_set(text, size, monkeypatch):
    monkeypatch.setenv("FASTPUZZLE_MEMORY", text)
    assert budget() == size


@pytest.mark.parametrize("text", ["500", "-1GB", "1,5GB", "much", "50%"])
def test_an_unclear_budget_is_the_fault_of_no_row(text, monkeypatch, cli):
    monkeypatch.setenv("FASTPUZZLE_MEMORY", text)
    code, output, errors = cli("slide", "batch", "-", typed="1 2 0 3\n")
    assert code == 2
    assert "FASTPUZZLE_MEMORY must be a size with its unit" in errors
    assert "invalid" not in output
    with ThreadPoolExecutor(1) as executor, pytest.raises(fp.InvalidInputError, match="its unit"):
        fp.solve_dango_batch([DANGO_START], DANGO_GOAL, executor=executor)


def test_a_reservation_lasts_as_long_as_its_holder(spare):
    spare(25 * MB)
    first, second = reserve(10 * MB), reserve(10 * MB)
    assert first
    assert second
    assert not reserve(10 * MB)
    del first
    assert reserve(10 * MB)


@pytest.fixture
def store(monkeypatch):
    """An empty table store. Returns a function that lists which of the keys a, b and c it has."""
    for name, empty in {"_entries": OrderedDict(), "_newest": None, "_used": 0}.items():
        monkeypatch.setattr(table_store, name, empty)
    return lambda: [key for key in "abc" if table_store.get((key,))]


def test_the_oldest_tables_give_way_unless_they_are_in_use(spare, store):
    spare(35 * MB)
    memory.call_when_short(table_store.drop_idle)
    for key in "abc":
        table_store.put((key,), reserve(10 * MB), 1)
    assert reserve(10 * MB)
    assert store() == ["b", "c"]
    in_use = table_store.get(("b",))
    assert not reserve(30 * MB)
    assert store() == ["b"]
    del in_use
    assert reserve(30 * MB)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("solve", [fp.solve_slide, fp.solve_slide_batch])
def test_an_interrupted_search_gives_its_memory_back(solve, threads, monkeypatch):
    """Even while its traceback is kept, as a notebook does."""

    def interrupt(*arguments, real=stages.BoardBeam):
        _holding_its_memory = real(*arguments)
        raise KeyboardInterrupt

    boards = slide.generate(2, (6, 6), seed=1)
    monkeypatch.setattr(stages, "BoardBeam", interrupt)
    gc.collect()
    before = reserved()
    with pytest.raises(KeyboardInterrupt) as kept:
        solve(boards[0] if solve is fp.solve_slide else boards, optimal=False, threads=threads)
    assert reserved() <= before, kept


@pytest.mark.parametrize(
    ("balls", "options"),
    [
        ("111222333444555", {"skewers": 6, "capacity": 3}),
        ("112233445", {"skewers": 3, "capacity": 6}),
    ],
)
def test_dango_gives_the_same_moves_with_no_memory_to_spare(balls, options, spare):
    starts, goals = zip(*dango.generate(12, balls, walk=80, seed=2, **options), strict=True)
    options = {"goals": goals, "capacity": options["capacity"]}
    expected = fp.solve_dango_batch(starts, **options)
    table_store.drop_all("goal")
    spare(0)
    before = reserved()
    assert fp.solve_dango_batch(starts, **options).codes.tolist() == expected.codes.tolist()
    assert reserved() == before


def test_a_database_that_does_not_fit_is_done_without(cache, spare):
    expected = fp.solve_slide(KORF_1, "first").moves
    os.environ["FASTPUZZLE_CACHE_DIR"] = str(cache / "other")
    spare(0)
    assert fp.solve_slide(KORF_1, "first").moves == expected
    assert all(path.stat().st_size < MB for path in cache.glob("other/*.table"))


def test_a_beam_that_does_not_fit_is_narrowed(spare):
    board = slide.generate(1, (6, 6), seed=1)[0]
    wide = fp.solve_slide(board, optimal=False, effort=4)
    spare(0)
    narrow = fp.solve_slide(board, optimal=False, effort=4)
    assert np.array_equal(slide.apply(board, narrow.moves), slide.goal((6, 6)))
    assert narrow.nodes < wide.nodes / 2


@pytest.mark.parametrize(
    ("puzzle", "driver", "rows"),
    [
        ("slide", "solve_rows", ["state", *["1 2 3 4/5 6 7 8/9 10 0 11"] * 3]),
        (
            "dango",
            "solve",
            ["start,goal,capacity", *["abc/def/ghi/jkl/mno/,bc/def/ghi/jkl/mno/a,3"] * 3],
        ),
    ],
)
def test_a_failed_allocation_costs_only_its_row(puzzle, driver, rows, monkeypatch):
    real = getattr(ida, driver)

    def fail_once(*_arguments, **_options):
        monkeypatch.setattr(ida, driver, real)
        raise MemoryError

    monkeypatch.setattr(ida, driver, fail_once)
    output = io.BytesIO()
    fp.solve_file(io.StringIO("\n".join(rows)), output, puzzle=puzzle, threads=1)
    answers = read_csv(output.getvalue().decode())
    assert [row["status"] for row in answers] == ["limit", "optimal", "optimal"]
    assert "the memory ran out" in answers[0]["message"]


def test_a_table_that_cannot_be_allocated_costs_only_its_rows(monkeypatch):
    def fail(*_arguments, **_options):
        raise MemoryError

    table_store.drop_all("whole")
    slide.prepare((2, 2))
    monkeypatch.setattr(small, "search_from_goal", fail)
    batch = fp.solve_slide_batch(["1 2/0 3", HARDEST_3X3, "1 2/0 3"])
    assert batch.status.tolist() == ["optimal", "limit", "optimal"]


@on_linux
def test_eight_hard_rows_on_eight_threads_keep_to_the_budget():
    result = run_python(
        """
import fastpuzzle as fp
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
hard = fp.dango.generate(8, range(40), skewers=4, capacity=20, seed=1)
starts, goals = zip(*hard, ("1///", "/1//"))
before = peak()
batch = fp.solve_dango_batch(starts, goals=goals, capacity=20, threads=8, time_limit=3)
print(peak() - before, *batch.lengths)
""",
        env=os.environ | {"FASTPUZZLE_MEMORY": "40MB"},
    )
    grown, *lengths = map(int, result.stdout.split())
    assert lengths == [-1] * 8 + [1]
    assert grown < 40 * MB + 8 * MB // 2  # the threads' own stacks are not in the budget


def test_the_table_store_is_bounded(store, monkeypatch):
    monkeypatch.setattr(table_store, "_ROOM", 10)
    for key in "abc":
        table_store.put((key,), key, 4)
        table_store.get(("a",))
    assert store() == ["a", "c"]


def test_each_limit_of_the_store_spares_the_tables_that_it_does_not_count(store, monkeypatch):
    monkeypatch.setattr(table_store, "_ROOM", 10)
    table_store.put(("a",), np.ones(1), 0)  # as a table that has a file
    table_store.build_once(("b",), lambda _: ("outside the budget", 8))
    table_store.build_once(("c",), lambda _: ("outside the budget", 8))
    assert store() == ["a", "c"]
    assert [table_store.drop_idle(), table_store.drop_idle()] == [True, False]
    assert store() == ["c"]


def test_a_long_list_of_moves_holds_each_tile_once():
    board = slide.generate(1, (30, 30), seed=1)[0]
    assert len(set(map(id, fp.solve_slide(board, optimal=False, effort=0).moves))) < board.size


def test_calls_do_not_grow_memory():
    board = scrambled(slide.goal((4, 4)), 12, seed=1)

    def calls():
        for _ in range(500):
            fp.solve_slide(HARDEST_3X3).states()
            fp.solve_slide(board)
            fp.solve_dango(DANGO_START, DANGO_GOAL)
            fp.solve_slide_batch(np.array([HARDEST_3X3]))
        gc.collect()  # which empties Python's lists of spare tuples
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        sizes = [calls() for _ in range(3)]
    finally:
        tracemalloc.stop()
    assert np.diff(sizes).min() < 20_000  # a leak shows in each round, and a cache in one


@on_linux
def test_a_failed_allocation_is_a_clean_error():
    result = run_python("""
import resource, fastpuzzle as fp
from fastpuzzle.slide import distances
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (100 << 20), -1))
try:
    distances(fp.slide.goal((3, 4)))
except MemoryError:
    print(len(fp.solve_slide("1 2/0 3")))
""")
    assert result.stdout == "1\n"
