"""optimal=False: how short its solutions are, and how soon they come."""

import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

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
def solvers(release):
    """Ours, and then the release's if there is one."""
    workers = [Worker(SOLVER, python) for python in (sys.executable, release) if python]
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
        f"the release: {shown(theirs.seconds)}, {theirs.ratio:.2f}×" if theirs else "",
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
        curves = {
            name: {side: each[place].ratio for side, each in by_side.items()}
            for place, name in enumerate(["fastpuzzle", "its first release"][: len(solvers)])
        }
        plot_ratios(curves, Path(page).with_name("ratios.svg"))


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


def test_effort_0(solvers, release, report):
    if not release:
        pytest.skip("needs --release")
    shapes = [(side, side) for side in (4, 5, *SQUARES)] + list(OBLONGS)
    pairs = [outcomes(solvers, shape, 30, 0) for shape in shapes]
    lengths = [ours.ratio / theirs.ratio for ours, theirs in pairs]
    rates = [theirs.seconds / ours.seconds for ours, theirs in pairs]
    report(
        f"Effort 0, {len(shapes)} shapes from 4x4 to 100x100, 30 random each",
        f"{shown(pairs[0][0].seconds)} to {shown(max(ours.seconds for ours, _ in pairs))} a board",
        f"{min(rates):.2f} to {max(rates):.2f}× the release's rate, "
        f"and {min(lengths):.2f} to {max(lengths):.2f} of its moves",
    )
