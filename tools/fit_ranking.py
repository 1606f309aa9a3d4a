"""Fit the weights of the beam's ranking, on generated boards, and write weights.txt.

The method is expert iteration (Anthony, Tian and Barber 2017) with a pairwise logistic loss. A wide
beam solves a board. From a point on that solution a narrow beam runs for some moves, and the
solution's own board at that depth should score better than the narrow beam's. Each round takes one
Newton step, and the next round searches with the new weights.

The kind "walked" learns to retrace a scramble. Its boards come from walks, and each one's solution
is its walk, undone. It has only the terms that local_beam.pyx scores.

The sums are of whole numbers, and each step is rounded far above the error of solving for it. So a
run repeats, whatever linear algebra library NumPy has.
"""

import argparse
import math
import sys
import textwrap
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastpuzzle._model import Int64, UInt8
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle.slide._rules import Shape, blank_steps, neighbour_cells, undone
from fastpuzzle.slide._search.suboptimal import terms
from fastpuzzle.slide._search.suboptimal.beam import BoardBeam
from fastpuzzle.slide._search.suboptimal.ranking import Weights, board_ranking
from fastpuzzle.slide._search.suboptimal.terms import UNIT, vector_code

WEIGHTS = Path(__file__).parents[1] / "src/fastpuzzle/slide/_search/suboptimal/weights.txt"
HEADER = "Made by tools/fit_ranking.py. For each kind of board, the weights that terms.py numbers."


class Course(NamedTuple):
    seed: int
    shapes: tuple[Shape, ...]
    rounds: int
    width: int  # of the beam that solves
    boards: int = 40  # in a round
    rival_width: int = 10
    rival_moves: int = 30  # at most
    step: float = 1
    is_walked: bool = False


# All kinds of board but "walked" take these in turn, and then their own.
COMMON_COURSES = (
    Course(1, ((5, 5),), rounds=20, width=100, step=2),
    Course(5, ((7, 7),), rounds=20, width=100, step=1.5),
    Course(6, ((7, 7),), rounds=60, width=250),
)
COURSES = {
    "medium": Course(
        1, ((6, 6), (7, 7), (7, 7), (6, 8)), 90, 1000, boards=48, rival_width=20, rival_moves=40
    ),
    "large": Course(
        1, ((9, 9), (10, 10), (8, 10)), 45, 500, boards=30, rival_width=20, rival_moves=40, step=0.7
    ),
    "thin": Course(1, ((3, 10), (3, 15), (4, 14), (2, 10), (3, 20), (2, 14)), 40, 300, boards=36),
    "small": Course(1, ((5, 5), (5, 5), (4, 5), (4, 6)), 40, 400, boards=80, rival_moves=25),
    "walked": Course(1, ((15, 15),), 40, 0, 100, rival_width=30, rival_moves=40, is_walked=True),
}

_TEMPERATURE = 2 * UNIT
_PASSES = 2  # along each solution
_RIVALS = 2  # from each narrow beam
_RIDGE = 100
_MEMORY = 0.8  # the share of the curvature that a round hands on
_SPREAD = 0.2  # stands for p(1 - p) in the curvature, where p is the chance of an upset
_TOKEN = CancelToken()


def first_weights() -> Int64:
    weights = np.zeros(terms.terms().size, np.int64)
    weights[terms.DISTANCE], weights[terms.SQUARED_DISTANCE] = UNIT, 2 * UNIT
    return weights


def features(boards: Int64, shape: Shape, goal_blank: int) -> Int64:
    """[board][weight]: eight times how often the weight counts towards the board's score."""
    index, (count, cells) = terms.terms(), boards.shape
    row, col = np.divmod(np.arange(cells), shape[1])
    goal_row, goal_col, is_tile = row[boards], col[boards], boards != goal_blank
    down, right = goal_row - row, goal_col - col
    distance = (abs(down) + abs(right)) * is_tile
    remote = terms.remoteness(abs(row - row[goal_blank]) + abs(col - col[goal_blank]))
    used = [
        terms.offset_term(down, right) * is_tile,
        *(part * is_tile for part in terms.wall_terms((row, col), (goal_row, goal_col), shape)),
        index.remote_tile[remote[boards], np.minimum(distance, 3)],
        index.remote_blank[remote] * ~is_tile,
    ]

    by_cell = np.where(is_tile, vector_code(down, right, terms.OFFSET_REACH), terms.BLANK)
    by_goal = np.take_along_axis(by_cell, boards.argsort(axis=1), axis=1)
    for pairs, codes in zip(index.neighbours, (by_cell, by_goal), strict=True):
        grid = np.pad(codes.reshape(count, *shape), [(0,), (2,), (2,)], constant_values=terms.WALL)
        for side in range(1, len(terms.SIDES), 2):
            beside = np.roll(grid, np.negative(terms.SIDES[side]), axis=(1, 2))
            used.append(pairs[side, grid[:, 1:-1, 1:-1], beside[:, 1:-1, 1:-1]])

    apart = vector_code(row - row[:, None], col - col[:, None], terms.APART_REACH).astype(np.uint8)
    goals_apart = apart.copy()
    goals_apart[goal_blank] = goals_apart[:, goal_blank] = terms.NOT_APART
    first, second = np.triu_indices(cells, 1)
    goal_cells = goals_apart.take((boards * cells)[:, first] + boards[:, second])
    rows = apart[first, second].astype(int) * len(index.crossings)
    used.append(index.crossings.take(rows + goal_cells))

    flat = np.hstack([part.reshape(count, -1) for part in used])
    counts = 8 * np.array([np.bincount(board, minlength=index.size) for board in flat])
    counts[:, 0] = 0
    counts[:, terms.DISTANCE] = 8 * distance.sum(axis=1)
    counts[:, terms.SQUARED_DISTANCE] = ((down**2 + right**2) * is_tile).sum(axis=1)
    return counts


def _after(board: UInt8, hole: int, cols: int, codes: bytes) -> UInt8:
    tiles = bytearray(board)
    for blank, cell in blank_steps(tiles.index(hole), cols, codes):
        tiles[blank], tiles[cell] = tiles[cell], hole
    return np.frombuffer(tiles, np.uint8)


def _random_board(shape: Shape, goal_blank: int, random: np.random.RandomState) -> UInt8:
    while True:
        board = random.permutation(shape[0] * shape[1])
        blank = int(np.flatnonzero(board == goal_blank)[0])
        swaps = np.triu(board[:, None] > board).sum()
        if (swaps + sum(divmod(blank, shape[1]) + divmod(goal_blank, shape[1]))) % 2 == 0:
            return board.astype(np.uint8)


def _walk(shape: Shape, blank: int, random: np.random.RandomState) -> bytes:
    """A walk of up to 1.5 moves a cell, which never steps straight back."""
    codes, before = bytearray(), None
    for _ in range(shape[0] * shape[1] * random.randint(30, 150) // 100):
        steps = [step for step in neighbour_cells(shape, blank).items() if step[1] != before]
        before, (code, blank) = blank, steps[random.randint(len(steps))]
        codes.append(code)
    return bytes(codes)


def _local_terms() -> Int64:
    """1 for each weight that local_beam.pyx reads, and else 0."""
    index, used = terms.terms(), np.zeros(terms.terms().size, np.int64)
    used[[terms.DISTANCE, *index.offset.ravel(), *index.neighbours.ravel()]] = 1
    return used


def _contests(
    shape: Shape, weights: Weights, course: Course, random: np.random.RandomState
) -> tuple[Int64, int, int]:
    """Rivals' features less the solution's, on one board. Also its moves, and its distance."""
    cells = shape[0] * shape[1]
    # A beam from the goal ends wherever the start's blank is.
    goal_blank = int(random.choice([cells - 1, random.randint(cells)]))
    if course.is_walked:
        path = undone(_walk(shape, goal_blank, random))
        board = _after(np.arange(cells, dtype=np.uint8), goal_blank, shape[1], undone(path))
    else:
        board = _random_board(shape, goal_blank, random)
    distance = int(features(board[None].astype(int), shape, goal_blank)[0, terms.DISTANCE]) // 8
    ranking = board_ranking(shape, goal_blank, weights)
    if course.is_walked:
        length = len(path)
    else:
        beam = BoardBeam(ranking, board, course.width)
        path = beam.run(4 * distance, 100, _TOKEN, math.inf)
        length = len(path) if beam.solved else 3 * distance
    winners, rivals = [], []
    for _ in range(_PASSES):
        winner, rest = board, path
        while len(rest) > (moves := 1 + random.randint(course.rival_moves)):
            fork, beam = winner, BoardBeam(ranking, winner, course.rival_width)
            winner, rest = _after(fork, goal_blank, shape[1], rest[:moves]), rest[moves:]
            if beam.deepen(moves, _TOKEN, math.inf):
                winners.append(winner)
                for rank in random.permutation(course.rival_width)[:_RIVALS]:
                    rivals.append(_after(fork, goal_blank, shape[1], beam.path(rank)))
    counts = features(np.array([board, *winners, *rivals], int), shape, goal_blank)[1:]
    return counts[len(winners) :] - counts[: len(winners)].repeat(_RIVALS, 0), length, distance


def fit(weights: Int64, course: Course) -> Int64:
    """The mean of the weights over the last third of the rounds."""
    random = np.random.RandomState(course.seed)  # its stream is frozen, unlike that of a Generator
    size, history, moves, distance = len(weights), [], 0, 0
    used = _local_terms() if course.is_walked else 1
    weights = weights * used
    curvature, exact = np.zeros((size, size)), weights.astype(float)
    decays = np.arange(size) > terms.SQUARED_DISTANCE
    for _ in range(course.rounds):
        tables = Weights(weights)
        shapes = [course.shapes[board % len(course.shapes)] for board in range(course.boards)]
        contests, lengths, distances = zip(
            *(_contests(shape, tables, course, random) for shape in shapes), strict=True
        )
        moves, distance = moves + sum(lengths), distance + sum(distances)
        leads = np.vstack(contests) * used / 8
        upsets = np.rint(1024 / (1 + np.exp((leads @ weights / _TEMPERATURE).clip(-20, 20)))) / 1024
        slope = upsets @ leads * _TEMPERATURE - exact * decays
        curvature = np.floor(_MEMORY * 64 * curvature) / 64 + leads.T @ leads
        step = np.linalg.solve(_SPREAD * curvature + _RIDGE * np.eye(size), slope)
        exact = np.rint((exact + course.step * step) * 64) / 64
        weights = np.rint(exact).astype(np.int64)
        history.append(exact)
    print(f"{course.shapes}: {moves / distance:.3f} moves for each step of distance", flush=True)
    settled: Int64 = np.rint(np.mean(history[-course.rounds // 3 :], axis=0)).astype(np.int64)
    return settled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    only_checks = parser.parse_args().check
    common = first_weights()
    for course in COMMON_COURSES:
        common = fit(common, course)
    with ProcessPoolExecutor() as pool:
        starts = [first_weights() if course.is_walked else common for course in COURSES.values()]
        fitted = pool.map(fit, starts, COURSES.values())
        blocks = [
            f"{kind}\n" + textwrap.fill(" ".join(map(str, weights)), 100, break_on_hyphens=False)
            for kind, weights in zip(COURSES, fitted, strict=True)
        ]
    text = "\n\n".join([HEADER, *blocks]) + "\n"
    if not only_checks:
        WEIGHTS.write_text(text, "ascii", newline="\n")
    elif text != WEIGHTS.read_text("ascii"):
        sys.exit(f"the fit differs from {WEIGHTS}")


if __name__ == "__main__":
    main()
