"""The multi-tile metric, partial goals and tiles that look alike."""

import itertools

import numpy as np
import pytest
from measuring import clocked, public_boards, seconds, shown, time_and_peak

import fastpuzzle as fp

FOUR_COLOURS = "1 1 2 2/1 1 2 2/3 3 4 4/3 3 4 0"


def test_tables_for_pushes(baseline_4x4, empty_cache, report):
    took, peak = time_and_peak(
        "from fastpuzzle.slide import prepare", "prepare((4, 4), metric='multi', threads=1)"
    )
    size = sum(path.stat().st_size for path in empty_cache.iterdir())
    report(
        "4x4 tables for pushes, 1 thread",
        f"{shown(took)}, {peak:.0f} MB, {size / 1e6:.0f} MB on disk",
        f"{took / baseline_4x4.start_up:.2f}× `baseline.cpp`'s start-up",
    )


def test_random_boards_in_pushes(baseline_4x4, report):
    fp.slide.prepare((4, 4), metric="multi")
    totals = np.zeros(4)
    for boards in np.split(fp.slide.generate(1000, (4, 4), seed=1), 10):
        ours, batch = clocked(fp.solve_slide_batch, boards, metric="multi", threads=1)
        theirs, _ = clocked(baseline_4x4.lengths, boards)
        totals += ours, theirs, batch.nodes.sum(), batch.lengths.sum()
    ours, theirs, nodes, pushes = totals / 1000
    report(
        "4x4 in pushes, 1,000 random, 1 thread",
        f"{shown(ours)} a board, {pushes:.1f} pushes, {nodes:,.0f} nodes of {shown(ours / nodes)}",
        f"{ours / theirs:.1f}× `baseline.cpp`'s time for single moves",
    )


def test_korf100_in_pushes(report):
    rows, boards = public_boards("multi_tile_4x4.csv")
    fp.slide.prepare((4, 4), metric="multi")
    took, batch = clocked(fp.solve_slide_batch, boards, metric="multi", threads=1)
    assert batch.lengths.tolist() == [int(row["shortest"]) for row in rows]
    report("4x4 in pushes, Korf's 100, 1 thread", shown(took))


@pytest.mark.parametrize("shape", [(3, 4), (3, 5), (2, 8)])
@pytest.mark.usefixtures("empty_cache")
def test_other_shapes_in_pushes(shape, report):
    building = seconds(lambda: fp.slide.prepare(shape, metric="multi"))
    boards = fp.slide.generate(200, shape, seed=1)
    took = seconds(lambda: fp.solve_slide_batch(boards, metric="multi", threads=1))
    work = f"{shape[0]}x{shape[1]} in pushes, 200 random, 1 thread"
    report(work, f"{shown(took / 200)} a board; tables {shown(building)}")


@pytest.mark.parametrize(
    ("name", "shape", "goal"),
    [
        ("4x4, the first row", (4, 4), "row"),
        ("5x5, the first row", (5, 5), "row"),
        ("4x4, the fringe", (4, 4), "fringe"),
        ("4x4 of four colours", (4, 4), FOUR_COLOURS),
    ],
    ids=["row of 4x4", "row of 5x5", "fringe", "colours"],
)
@pytest.mark.usefixtures("empty_cache")
def test_goals(name, shape, goal, report):
    boards, figures = fp.slide.generate(1000, shape, goal=goal, seed=1), []
    for metric in ("single", "multi"):
        building, _ = clocked(fp.slide.prepare, shape, goal, metric=metric)
        took, batch = clocked(fp.solve_slide_batch, boards, goal, metric=metric, threads=1)
        assert (batch.status == "optimal").all()
        figures.append(f"{shown(took / 1000)} a board, tables {shown(building)}")
    report(f"{name}, 1,000 random, 1 thread", "; in pushes ".join(figures))


@pytest.mark.parametrize(("side", "count"), [(5, 20), (10, 10), (30, 4)])
def test_pushes_without_proof(side, count, report):
    boards = fp.slide.generate(count, (side, side), seed=2026)
    took, batch = clocked(fp.solve_slide_batch, boards, metric="multi", optimal=False)
    stepped = fp.solve_slide_batch(boards, optimal=False)
    squeezed = sum(len(list(itertools.groupby(solution.codes))) for solution in stepped)
    report(
        f"{side}x{side} in pushes without proof, {count} random",
        f"{shown(took / count)} a board, {batch.lengths.mean():,.1f} pushes",
        f"{batch.lengths.sum() / squeezed:.2f} of the pushes in our solutions for single moves",
    )
