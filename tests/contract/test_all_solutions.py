"""best_moves, count_solutions and all_solutions."""

import pytest
import reference
from helpers import HARDEST_3X3, dango_problems, scrambled, shared_rows
from hypothesis import assume, given

import fastpuzzle as fp
from fastpuzzle import dango, slide


def every_path(start, goal, rules):
    start = reference.frozen(start)
    distance = reference.distances_from(reference.frozen(goal), rules, start)
    return list(reference.shortest_paths(start, distance, rules))


def check(module, start, goal, rules, **options):
    expected = every_path(start, goal, rules)
    assert [solution.moves for solution in module.all_solutions(start, goal, **options)] == expected
    assert module.count_solutions(start, goal, **options) == len(expected)
    firsts = list(dict.fromkeys(path[0] for path in expected if path))
    assert module.best_moves(start, goal, **options) == firsts


def test_the_hardest_3x3_board():
    check(slide, HARDEST_3X3, slide.goal((3, 3)), reference.slide_moves)
    assert slide.count_solutions(HARDEST_3X3) == 40


@pytest.mark.parametrize("shape", [(2, 2), (2, 4), (3, 4), (6, 2), (4, 4)])
@pytest.mark.parametrize("moves", ["", "ULDRUL", "UDLURDLU"])
def test_boards_match_the_reference(shape, moves):
    """Half way round a square can be gone either way, which is what pruning drops."""
    goal = slide.goal(shape)
    check(slide, slide.apply(goal, moves, notation="blank"), goal, reference.slide_moves)
    check(slide, scrambled(goal, 10, seed=len(moves)), goal, reference.slide_moves)


@given(dango_problems(max_balls=5))
def test_dango_matches_the_reference(problem):
    start, goal, capacities = problem
    assume(dango.is_solvable(start, goal, capacity=capacities, bottom_first=False))
    check(
        dango,
        start,
        goal,
        reference.dango_rules(capacities),
        capacity=capacities,
        bottom_first=False,
    )


def test_dango_past_the_tables():
    goal = [list(range(3 * skewer, 3 * skewer + 3)) for skewer in range(5)]
    start = dango.apply(goal, [(0, 1), (2, 3), (4, 0)], capacity=5, bottom_first=False)
    check(dango, start, goal, reference.dango_rules((5,) * 5), capacity=5, bottom_first=False)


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


def test_errors_come_at_the_call():
    with pytest.raises(fp.UnsolvableError):
        slide.all_solutions("2 1/3 0")


def test_tower_of_london_path_counts():
    for row in shared_rows("tower_of_london.csv"):
        count = dango.count_solutions(row["start"], row["goal"], capacity=(1, 2, 3))
        assert count == int(row["shortest_paths"])
