"""best_moves, count_solutions and all_solutions on larger boards."""

import pytest
import reference
from helpers import HARDEST_3X3, check_all_solutions, scrambled

import fastpuzzle as fp
from fastpuzzle import slide


def test_the_hardest_3x3_board():
    check_all_solutions(slide, HARDEST_3X3, slide.goal((3, 3)), reference.slide_moves)
    assert slide.count_solutions(HARDEST_3X3) == 40


@pytest.mark.parametrize("shape", [(2, 2), (2, 4), (3, 4), (6, 2), (4, 4)])
@pytest.mark.parametrize("moves", ["", "ULDRUL", "UDLURDLU"])
def test_boards_match_the_reference(shape, moves):
    """Half way round a square can be gone either way, which is what pruning drops."""
    goal = slide.goal(shape)
    check_all_solutions(
        slide, slide.apply(goal, moves, notation="blank"), goal, reference.slide_moves
    )
    check_all_solutions(slide, scrambled(goal, 10, seed=len(moves)), goal, reference.slide_moves)


def test_rosetta_codes_board_has_two_solutions():
    solutions = list(slide.all_solutions("15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2"))
    assert [len(solution) for solution in solutions] == [52, 52]
    assert solutions[0].codes < solutions[1].codes


@pytest.mark.parametrize("shape", [(3, 3), (3, 4)])
def test_the_mask_matches_the_lengths_of_the_neighbours(shape):
    boards = slide.generate(60, shape, seed=1).tolist()
    mask = slide.best_moves_batch([*boards, "1 2/3 0", "2 1/3 0", "bad"])
    assert mask.shape == (63, 4)
    assert not mask[60:].any()
    for board, row in zip(boards, mask, strict=False):
        length = len(fp.solve_slide(board))
        for letter, is_best in zip("UDLR", row, strict=True):
            try:
                after = slide.apply(board, letter, notation="blank")
            except fp.InvalidInputError:
                assert not is_best
            else:
                assert is_best == (len(fp.solve_slide(after)) < length)


def test_a_mask_may_have_the_directions_of_the_tile():
    boards = ["1 2 3/4 5 6/7 0 8", "1 2 3/4 5 0/7 8 6"]  # 8 goes left, and 6 goes up
    assert slide.best_moves_batch(boards, notation="tile").argmax(axis=1).tolist() == [2, 0]
    assert slide.best_moves_batch(boards).argmax(axis=1).tolist() == [3, 1]
    with pytest.raises(fp.InvalidInputError, match='"blank" or "tile"'):
        slide.best_moves_batch(boards, notation="numbers")
