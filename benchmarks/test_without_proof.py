"""optimal=False: how short its solutions are, and how soon they come."""

import statistics
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from helpers import manhattan
from measuring import Worker, public_boards, shown, time_and_peak

import fastpuzzle as fp
from fastpuzzle._model.options import DEFAULT_EFFORT

SEED = 2027  # nothing was fitted or tuned on it
SQUARES = {6: 20, 8: 20, 10: 20, 13: 10, 15: 10, 20: 10, 30: 6, 50: 4, 70: 2, 100: 2}  # boards
OBLONGS = {(8, 40): 6, (3, 60): 6, (2, 50): 6}
SIDES_IN_TABLE = (10, 15, 20, 50, 100)  # the plot has all
SOLVER = """
import json, sys, time, fastpuzzle as fp
for line in sys.stdin:
    board, effort = json.loads(line)
    started = time.perf_counter()
    solution = fp.solve_slide(board, optimal=False, effort=effort, threads=2)
    print(json.dumps([time.perf_counter() - started, len(solution)]), flush=True)
"""


@dataclass
class Outcome:
    seconds: float  # a board
    ratio: float  # total length over total Manhattan distance


@pytest.fixture(scope="module")
def solvers(interpreters):
    workers = [Worker(SOLVER, interpreter) for interpreter in interpreters]
    yield workers
    for worker in workers:
        worker.close()


def outcomes(solvers, shape, count, effort):
    """For each solver. They take each board in turn, after one that warms them."""
    first, *boards = fp.slide.generate(count + 1, shape, seed=SEED).tolist()
    for solver in solvers:
        solver.ask([first, 0])
    answers = [[solver.ask([board, effort]) for solver in solvers] for board in boards]
    distance = sum(manhattan(board, fp.slide.goal(shape)) for board in boards)
    return [
        Outcome(sum(took for took, _ in own) / count, sum(length for _, length in own) / distance)
        for own in zip(*answers, strict=True)
    ]


def figure(shape, count, ours, theirs=None):
    return (
        f"{shape[0]}x{shape[1]} without proof, {count} random",
        f"{shown(ours.seconds)} a board, {ours.ratio:.2f}× the distance",
        "",
        f"{shown(theirs.seconds)}, {theirs.ratio:.2f}×" if theirs else "",
    )


@pytest.mark.parametrize(
    ("name", "goal", "column", "title", "effort"),
    [
        ("korf_felner50.csv", "first", "shortest", "the shortest", DEFAULT_EFFORT),
        ("deepcubea_6x6.csv", "last", "deepcubea_length", "DeepCubeA's lengths", DEFAULT_EFFORT),
        ("deepcubea_6x6.csv", "last", "deepcubea_length", "DeepCubeA's lengths", 8),
        ("deepcubea_7x7.csv", "last", "deepcubea_length", "DeepCubeA's lengths", DEFAULT_EFFORT),
        ("deepcubea_7x7.csv", "last", "deepcubea_length", "DeepCubeA's lengths", 8),
    ],
)
def test_public_boards(name, goal, column, title, effort, timed, report):
    (rows, boards), lengths = public_boards(name, goal), []
    options = {"optimal": False, "effort": effort, "threads": 2}
    took = timed(lambda: lengths.extend(len(fp.solve_slide(board, **options)) for board in boards))
    excess = sum(lengths) / sum(int(row[column]) for row in rows) - 1
    side = len(boards[0])
    report(
        f"{side}x{side} without proof, {len(rows)} public boards, effort {effort}",
        f"{shown(took / len(rows))} a board, {statistics.mean(lengths):.1f} moves",
        f"{abs(excess):.1%} {'over' if excess > 0 else 'under'} {title}",
    )


def test_squares(solvers, page, report):
    if page:
        from plot import plot_ratios  # first, as it needs a package that may be missing

    by_side = {
        side: outcomes(solvers, (side, side), count, DEFAULT_EFFORT)
        for side, count in SQUARES.items()
    }
    for side in SIDES_IN_TABLE:
        report(*figure((side, side), SQUARES[side], *by_side[side]))
    if page:
        ratios = {side: ours.ratio for side, (ours, *_) in by_side.items()}
        plot_ratios(ratios, Path(page).parent / "../images/ratios.svg")


@pytest.mark.parametrize(("shape", "count"), OBLONGS.items())
def test_oblongs(shape, count, solvers, report):
    report(*figure(shape, count, *outcomes(solvers, shape, count, DEFAULT_EFFORT)))


def test_100x100_memory(report):
    set_up = "import fastpuzzle as fp; board = fp.slide.generate(1, (100, 100), seed=1)[0]"
    took, peak = time_and_peak(set_up, "fp.solve_slide(board, optimal=False, threads=2).moves")
    report("100x100 without proof, a new process, with `.moves`", f"{shown(took)}, {peak:.0f} MB")


@pytest.mark.parametrize("side", [10, 30])
def test_efforts(side, solvers, report):
    efforts = (0, 1, 3, 5, 7)
    found = [outcomes(solvers[:1], (side, side), SQUARES[side], each)[0] for each in efforts]
    report(
        f"{side}x{side} at efforts {', '.join(map(str, efforts))}",
        ", ".join(f"{each.ratio:.2f}× in {shown(each.seconds)}" for each in found),
    )


def test_effort_0(solvers, report):
    shapes = [(side, side) for side in (4, 5, *SQUARES)] + list(OBLONGS)
    times = [outcomes(solvers[:1], shape, 30, 0)[0].seconds for shape in shapes]
    report(
        f"Effort 0, {len(shapes)} shapes from 4x4 to 100x100, 30 random each",
        f"{shown(times[0])} to {shown(max(times))} a board",
    )


@pytest.mark.parametrize(("side", "walk"), [(16, 200), (30, 500), (50, 2000)])
def test_light_scrambles(side, walk, solvers, report):
    boards = fp.slide.generate(20, (side, side), walk=walk, seed=SEED).tolist()
    answers = [[solver.ask([board, DEFAULT_EFFORT]) for solver in solvers] for board in boards]
    ours, *theirs = np.transpose(answers, (1, 2, 0))  # by solver: the seconds, and the lengths
    report(
        f"{side}x{side} without proof, 20 boards after walks of {walk:,}",
        f"{shown(ours[0].mean())} a board, {ours[1].mean():,.0f} moves",
        f"{ours[1].mean() / walk:.2f} of the walk; the longest, {ours[1].max() / walk:.2f}",
        "".join(f"{shown(each[0].mean())}, {each[1].mean():,.0f} moves" for each in theirs),
    )
