"""optimal=False: always an answer, honestly labelled."""

import numpy as np
import pytest
import reference
from helpers import KORF_1, made_solvable, manhattan, scrambled, shuffled

import fastpuzzle as fp
from fastpuzzle import slide


@pytest.mark.parametrize("rows", range(2, 13))
def test_every_shape_and_any_goal_replays(rows):
    for cols in range(2, 13):
        goal = shuffled(rows, cols, seed=cols)
        start = slide.generate(1, (rows, cols), goal=goal, seed=rows)[0].tolist()
        for time_limit in (0, 60):  # reduction by lines alone, and the beams
            solution = fp.solve_slide(start, goal, optimal=False, effort=0, time_limit=time_limit)
            assert slide.apply(start, solution) == goal
            assert solution.lower_bound <= len(solution)
        if rows * cols < 40:
            assert reference.replay(start, solution, reference.slide_moves) == goal


@pytest.mark.parametrize("shape", [(2, 50), (50, 2), (100, 100)])
def test_extreme_shapes(shape):
    start = slide.generate(1, shape, seed=1)[0]
    solution = fp.solve_slide(start, optimal=False, effort=1)
    tiles, blank = start.ravel().tolist(), int(start.argmin())
    steps = {"U": -shape[1], "D": shape[1], "L": -1, "R": 1}
    for letter in solution.directions("blank"):
        cell = blank + steps[letter]
        assert cell >= 0
        assert letter in "UD" or cell // shape[1] == blank // shape[1]
        tiles[blank], tiles[cell], blank = tiles[cell], 0, cell
    assert tiles == [*range(1, len(tiles)), 0]


def test_optimal_is_claimed_only_with_proof():
    easy = scrambled(slide.goal((7, 7)), 15, seed=1)
    assert fp.solve_slide(easy, optimal=False) == fp.solve_slide(easy)
    batch = fp.solve_slide_batch(
        [easy, slide.generate(1, (7, 7), seed=1)[0]], optimal=False, effort=1
    )
    assert batch.status.tolist() == ["optimal", "unproven"]
    assert batch.lower_bounds[1] < batch.lengths[1]
    rough = fp.solve_slide(KORF_1, "first", optimal=False, effort=0)
    assert not rough.optimal
    assert rough.lower_bound <= 57 <= len(rough)
    assert fp.solve_slide(KORF_1, "first", optimal=False).optimal


def test_effort_is_repeatable_and_pays():
    boards = slide.generate(6, (5, 5), seed=2)
    quick, again, careful = (
        fp.solve_slide_batch(boards, optimal=False, effort=effort, threads=threads)
        for effort, threads in ((0, 1), (0, 2), (3, 2))
    )
    assert quick.codes.tolist() == again.codes.tolist()
    assert careful.lengths.sum() < 0.95 * quick.lengths.sum()


def ratio(boards, goal="last", **options):
    """Total length over total Manhattan distance, of solutions that replay."""
    solutions = [fp.solve_slide(board, goal, optimal=False, **options) for board in boards]
    assert all(slide.apply(found.start, found) == found.goal for found in solutions)
    return sum(map(len, solutions)) / sum(manhattan(found.start, found.goal) for found in solutions)


@pytest.mark.parametrize("shape", [(10, 10), (13, 13), (17, 17), (30, 30), (8, 40), (60, 3)])
def test_each_effort_gives_shorter_solutions(shape):
    # One board may be unlucky, and the more so the smaller it is.
    boards = slide.generate(max(2, 1000 // (shape[0] * shape[1])), shape, seed=4)
    quick, brief, careful = (ratio(boards, effort=effort) for effort in (0, 1, 3))
    assert quick > brief > careful
    assert careful < 1.7


def test_on_two_rows_the_least_effort_is_the_worst():
    boards = slide.generate(10, (2, 50), seed=4)
    assert ratio(boards, effort=0) > ratio(boards, effort=1)


@pytest.mark.parametrize("shape", [(2, 40), (3, 35), (45, 4), (9, 30), (17, 16), (33, 32)])
def test_large_boards_reach_any_goal(shape):
    for goal in ("first", "snail", shuffled(*shape, seed=1)):
        boards = slide.generate(1, shape, goal=goal, seed=5)
        assert ratio(boards, goal, effort=1) < 0.7 * ratio(boards, goal, time_limit=0)


@pytest.mark.parametrize("turn", [np.flipud, np.fliplr, np.flip, np.transpose, np.rot90])
def test_a_mirrored_or_turned_board_takes_far_fewer_moves_than_reduction(turn):
    boards = [made_solvable(turn(slide.goal((30, 30))))]
    assert ratio(boards, effort=2) < 0.6 * ratio(boards, time_limit=0)


@pytest.mark.parametrize("shape", [(20, 20), (2, 100), (50, 50)])
def test_a_few_swapped_tiles_are_put_back(shape):
    board = np.array(slide.goal(shape))
    cells = np.random.RandomState(1).choice(board.size - 1, 3, replace=False)
    board.flat[cells] = board.flat[np.roll(cells, 1)]
    assert ratio([board], effort=1) <= ratio([board], time_limit=0)
