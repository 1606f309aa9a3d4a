"""The 15-puzzle and its relatives."""

import os

import numpy as np
import pytest
from measuring import (
    against,
    clocked,
    in_turns,
    public_boards,
    python,
    seconds,
    shown,
    time_and_peak,
)

import fastpuzzle as fp


def race(parts, baseline):
    """Seconds on one thread, on two, and for baseline.cpp, in turns; and the nodes."""
    totals = np.zeros(4)
    for boards in parts:
        one, batch = clocked(fp.solve_slide_batch, boards, threads=1)
        two, _ = clocked(fp.solve_slide_batch, boards, threads=2)
        theirs, lengths = clocked(baseline.lengths, boards)
        assert lengths == batch.lengths.tolist()
        totals += one, two, theirs, batch.nodes.sum()
    return totals


def test_tables(baseline_4x4, empty_cache, report):
    took, peak = time_and_peak("from fastpuzzle.slide import prepare", "prepare((4, 4), threads=2)")
    size = sum(path.stat().st_size for path in empty_cache.iterdir())
    compared = f"{took / baseline_4x4.start_up:.2f} of `baseline.cpp`'s start-up"
    report(
        "4x4 tables, 2 threads",
        f"{shown(took)}, {peak:.0f} MB, {size / 1e6:.0f} MB on disk",
        compared,
    )


@pytest.mark.usefixtures("prepared")
def test_random_boards(baseline_4x4, report):
    one, two, theirs, nodes = race(
        np.split(fp.slide.generate(10_000, (4, 4), seed=1), 10), baseline_4x4
    )
    measured = f"{shown(one / 1e4)} a board, {nodes / 1e4:,.0f} nodes of {shown(one / nodes)}"
    report("4x4, 10,000 random, 1 thread", measured, against(one, theirs))
    report(
        "4x4, 10,000 random, 2 threads",
        f"{shown(two / 1e4)} a board",
        f"{one / two:.2f}× one thread",
    )


@pytest.mark.usefixtures("prepared")
def test_the_limit_of_memory(report):
    """A board that is solved again at once finds its entries in the CPU's cache."""
    boards = fp.slide.generate(2000, (4, 4), seed=1)
    table = np.ones(196 << 20, np.uint8)
    places = np.random.default_rng(1).integers(len(table), size=10**7)
    fresh, cached, reading = in_turns(
        [
            lambda: fp.solve_slide_batch(np.tile(boards, (10, 1, 1)), threads=1),
            lambda: fp.solve_slide_batch(np.repeat(boards, 10, axis=0), threads=1),
            lambda: table.take(places),
        ],
        3,
    )
    nodes, miss = 10 * fp.solve_slide_batch(boards, threads=1).nodes.sum(), reading / len(places)
    report(
        "A random read from memory of the 4x4 tables' size, among many",
        shown(miss),
        f"a node takes as long as {fresh / nodes / miss:.1f} of them",
    )
    report(
        "4x4, 2,000 random, each ten times in a row, 1 thread",
        f"{shown(cached / nodes)} a node",
        f"{cached / fresh:.2f} of the time when their entries come from memory",
    )


@pytest.mark.usefixtures("prepared")
def test_korf100(baseline_4x4, report):
    _, boards = public_boards("korf100.csv", "first")
    one, two, theirs, _ = race([boards] * 25, baseline_4x4)
    report("4x4, Korf's 100, 1 thread", shown(one / 25), against(one, theirs))
    compared = f"{one / two:.2f}× one thread"
    report("4x4, Korf's 100, 2 threads", shown(two / 25), compared)


@pytest.mark.usefixtures("prepared")
def test_antipodes(baseline_4x4, report):
    ours = theirs = 0
    for board in public_boards("antipodes.csv")[1]:
        ours += seconds(lambda board=board: fp.solve_slide(board, threads=2))
        theirs += seconds(lambda board=board: baseline_4x4.lengths([board]))
    report(
        "4x4, the 17 of 80 moves, singly, 2 threads",
        shown(ours),
        against(ours, theirs),
    )


@pytest.mark.usefixtures("prepared")
@pytest.mark.parametrize("cache", ["warm", "empty"])
def test_a_new_process(cache, tmp_path, report):
    warm = cache == "warm"
    boards = iter(fp.slide.generate(31, (4, 4), length=None if warm else 30, seed=2).tolist())
    environment = os.environ | ({} if warm else {"FASTPUZZLE_CACHE_DIR": str(tmp_path)})
    times = []

    def solve():
        code = f"import fastpuzzle; fastpuzzle.solve_slide({next(boards)})"
        times.append(seconds(lambda: python(code, env=environment)))

    ours, numpy = in_turns([solve, lambda: python("import numpy")], 31)
    work = f"A new process, {cache} cache, one {'random' if warm else '30-move'} 4x4"
    report(
        work,
        shown(ours),
        f"{ours / numpy:.1f}× importing NumPy; the slowest of 31, {max(times) / numpy:.1f}×",
    )


@pytest.mark.usefixtures("prepared")
def test_dask(report):
    distributed = pytest.importorskip("distributed")
    boards = fp.slide.generate(20_000, (4, 4), seed=3)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        client.run(fp.slide.prepare, (4, 4))
        remote, local = in_turns(
            [
                lambda: fp.solve_slide_batch(boards, executor=client.get_executor()),
                lambda: fp.solve_slide_batch(boards, threads=2),
            ],
            3,
        )
    report(
        "4x4, 20,000 random, 2 Dask workers",
        shown(remote),
        f"{local / remote:.0%} of two threads' rate",
    )


@pytest.mark.parametrize(
    ("shape", "goal", "count"),
    [((3, 4), "last", 5000), ((2, 6), "last", 5000), ((2, 7), "last", 2000), ((3, 5), "last", 1000),
     ((2, 8), "last", 500), ((4, 4), "snail", 1000)],
)  # fmt: skip
@pytest.mark.usefixtures("empty_cache")
def test_other_shapes(shape, goal, count, timed, report):
    building = seconds(lambda: fp.slide.prepare(shape, goal))
    boards, found = fp.slide.generate(count, shape, goal=goal, seed=1), []
    took = timed(lambda: found.append(fp.solve_slide_batch(boards, goal, threads=1)))
    assert found[0].ok.all()
    nodes = found[0].nodes.sum()
    measured = f"{shown(took / count)} a board, {nodes / count:,.0f} nodes of {shown(took / nodes)}"
    report(
        f"{shape[0]}x{shape[1]}, goal {goal}, {count:,} random, 1 thread",
        f"{measured}; tables {shown(building)}",
    )
