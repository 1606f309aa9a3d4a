"""Lower bounds on the lengths of boards."""

from itertools import chain, combinations

import numpy as np
import pytest
from helpers import boards, manhattan, scrambled, shuffled
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle import slide

HEURISTICS = "misplaced", "manhattan", "linear-conflict", "pattern"


def misplaced(board, goal):
    return sum(0 != tile != own for tile, own in zip(chain(*board), chain(*goal), strict=True))


def linear_conflict(board, goal):
    """Two moves for each of the fewest tiles whose leaving puts the rest of a line in order."""
    extra = 0
    lines, own_lines = ([*grid, *zip(*grid, strict=True)] for grid in (board, goal))
    for line, own in zip(lines, own_lines, strict=True):
        places = [own.index(tile) for tile in line if tile and tile in own]
        subsets = chain(*(combinations(places, size) for size in range(len(places) + 1)))
        extra += len(places) - max(len(kept) for kept in subsets if list(kept) == sorted(kept))
    return manhattan(board, goal) + 2 * extra


@given(boards([(2, 2), (3, 3), (2, 5), (4, 4), (5, 3), (6, 6)]), st.integers(0, 99))
def test_classic_heuristics_match_plain_python(goal, seed):
    states = [shuffled(len(goal), len(goal[0]), seed), scrambled(goal, 9, seed), goal]
    for heuristic, plain in zip(HEURISTICS, (misplaced, manhattan, linear_conflict), strict=False):
        wanted = [plain(board, goal) for board in states]
        assert slide.estimate(states, goal, heuristic=heuristic).tolist() == wanted
        wanted = [plain(goal, own) for own in states]
        assert slide.estimate([goal] * 3, goals=states, heuristic=heuristic).tolist() == wanted


@pytest.mark.parametrize(
    ("shape", "goal", "walk"),
    [
        ((3, 3), "snail", None),
        ((3, 4), "first", None),
        ((6, 2), "snail", None),
        pytest.param((4, 4), "last", None, marks=pytest.mark.large_tables),
        ((6, 6), "last", 25),
    ],
)
def test_estimates_never_exceed_the_length(shape, goal, walk):
    batch = fp.solve_slide_batch(slide.generate(150, shape, goal=goal, walk=walk, seed=1), goal)
    states, _, remaining = batch.states()
    estimates = [slide.estimate(states, goal, heuristic=name) for name in HEURISTICS]
    assert (np.diff([*estimates, remaining], axis=0) >= 0).all()
    assert (estimates[3] == remaining).all() == (shape == (3, 3))
    assert (estimates[3] > estimates[2]).any() == (shape != (6, 6))


@pytest.mark.parametrize(
    ("shape", "options"),
    [((3, 3), {"metric": "multi"}), ((3, 4), {"metric": "multi"}), ((4, 4), {"goal": "row"})],
)
def test_estimates_of_variants(shape, options):
    starts = slide.generate(100, shape, seed=1, **options)
    estimates = slide.estimate(starts, **options)
    assert (estimates <= fp.solve_slide_batch(starts, **options).lengths).all()
    assert estimates.mean() > 5
    with pytest.raises(fp.InvalidInputError, match='use heuristic="pattern"'):
        slide.estimate(starts, heuristic="manhattan", **options)


def test_one_board_or_a_faulty_one():
    assert slide.estimate("867254301") == slide.estimate([[8, 6, 7], [2, 5, 4], [3, 0, 1]]) == 31
    assert slide.estimate(["1 2/0 3", "1 1/2 0", "2 1/3 0"]).tolist() == [1, -1, 4]
    with pytest.raises(fp.InvalidInputError, match="heuristic must be"):
        slide.estimate([], heuristic="best")


def test_one_faulty_board_is_not_taken_for_a_batch_of_its_rows():
    with pytest.raises(fp.InvalidInputError, match="duplicate tile 15"):
        slide.estimate([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 15, 15, 0]])
    assert slide.estimate([[1, 2, 3, 0], [1, 2, 0, 3]]).tolist() == [0, 1]


@pytest.mark.parametrize("heuristic", ["misplaced", "manhattan", "linear-conflict", "pattern"])
@pytest.mark.parametrize("shape", [(3, 3), (3, 4), (7, 5)], ids=str)
def test_one_board_gets_the_estimate_of_a_batch(heuristic, shape):
    cells = np.tile(np.arange(shape[0] * shape[1]), (30, 1))
    boards = np.random.default_rng(1).permuted(cells, axis=1).reshape(30, *shape)  # some unsolvable
    expected = slide.estimate(boards, "first", heuristic=heuristic).tolist()
    assert [slide.estimate(board, "first", heuristic=heuristic) for board in boards] == expected
