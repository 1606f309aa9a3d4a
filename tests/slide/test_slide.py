"""Small boards against the reference, and the verbs that need no search."""

import itertools

import numpy as np
import pytest
import reference
from helpers import HARDEST_3X3, as_grid, boards, shared_rows, shuffled
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle import slide


def expected_moves(start, goal):
    return reference.solve(start, goal, reference.slide_moves, whole_space=True)


@given(boards([(2, 2), (2, 3), (3, 2)]), st.randoms())
def test_any_board_and_any_goal_match_the_reference(start, generator):
    goal = shuffled(len(start), len(start[0]), generator.random())
    expected = expected_moves(start, goal)
    assert slide.is_solvable(start, goal) == (expected is not None)
    if expected is None:
        with pytest.raises(fp.UnsolvableError):
            fp.solve_slide(start, goal)
    else:
        assert fp.solve_slide(start, goal).moves == expected


@pytest.mark.parametrize(
    ("shape", "name"), [((3, 3), "last"), ((3, 3), "snail"), ((2, 4), "first"), ((4, 2), "snail")]
)
def test_batches_match_the_reference(shape, name):
    goal = slide.goal(shape, name)
    starts = [shuffled(*shape, seed) for seed in range(400)]
    batch = fp.solve_slide_batch(np.array(starts), name)
    for row, start in enumerate(starts):
        expected = expected_moves(start, goal)
        assert batch.status[row] == ("unsolvable" if expected is None else "optimal")
        if expected is not None:
            assert batch[row].moves == expected
            assert reference.replay(start, batch[row].moves, reference.slide_moves) == goal


def test_strings_with_a_space_for_the_blank():
    solution = fp.solve_slide([[" ", "7", "8"], ["1", "2", "4"], ["5", "3", "6"]])
    assert solution.moves == expected_moves([[0, 7, 8], [1, 2, 4], [5, 3, 6]], slide.goal((3, 3)))


def test_lengths_of_all_3x3_boards():
    batch = fp.solve_slide_batch(np.array(list(itertools.permutations(range(9))), np.int8))
    counts = np.bincount(batch.lengths[batch.ok]).tolist()
    assert (sum(counts), counts[24], counts[31:]) == (181_440, 24_047, [2])  # OEIS A089473
    published = shared_rows("slide_distance_counts.csv")
    assert counts == [int(row["count"]) for row in published if row["rows"] == row["cols"] == "3"]


def test_unsolvable_names_the_goal():
    with pytest.raises(
        fp.UnsolvableError, match="'last' .1 2 3/4 5 6/7 8 0.*swapped.*another goal.*'snail'"
    ):
        fp.solve_slide("1 2 3/4 5 6/8 7 0")


def test_directions_are_of_the_blank_or_the_tile():
    solution = fp.solve_slide("1 2 3/4 0 5/7 8 6")
    assert (solution.directions("blank"), solution.directions("tile")) == ("RD", "LU")
    with pytest.raises(fp.InvalidInputError):
        solution.directions("both")


def test_named_goals():
    assert slide.goal((2, 3)) == [[1, 2, 3], [4, 5, 0]]
    assert slide.goal((2, 3), "first") == [[0, 1, 2], [3, 4, 5]]
    assert slide.goal((3, 4), "snail") == [[1, 2, 3, 4], [10, 11, 0, 5], [9, 8, 7, 6]]


@given(boards([(2, 2), (3, 3), (2, 5), (4, 3)]))
def test_legal_moves_and_apply_follow_the_reference(board):
    expected = dict(reference.slide_moves(board))
    assert slide.legal_moves(board) == list(expected)
    for tile, after in expected.items():
        assert reference.frozen(slide.apply(board, [tile])) == after


@pytest.mark.parametrize(
    ("moves", "notation"),
    [("4 5 6", "numbers"), ("[4, 5, 6]", "numbers"), ("DR2", "blank"), ("u l l", "tile")],
)
def test_apply_reads_every_notation(moves, notation):
    assert slide.apply("0 2 3/4 5 6/7 8 1", moves, notation=notation) == as_grid(
        [4, 2, 3, 5, 6, 0, 7, 8, 1], 3
    )


@pytest.mark.parametrize(
    ("moves", "notation", "message"),
    [
        ([6, 1], "numbers", "index 1.*tile 1 is not beside"),
        ([0], "numbers", "index 0.*no tile 0"),
        ("UR", "blank", "index 1.*cannot go R"),
        ("UL", "numbers", "--notation blank"),
        ("UX", "tile", "illegal|not a move"),
    ],
)
def test_apply_names_the_fault(moves, notation, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        slide.apply("1 2 3/4 5 6/7 8 0", moves, notation=notation)


@pytest.mark.parametrize(
    "options",
    [
        {"goal": "middle"},
        {"goal": "1 2/3 0"},
        {"shape": (2, 4)},
        {"shape": "wide"},
        {"threads": 0},
        {"threads": [2]},
        {"time_limit": -1},
        {"time_limit": float("nan")},
        {"optimal": "no"},
        {"effort": 3},
        {"optimal": False, "effort": 11},
    ],
)
def test_faulty_options_are_refused(options):
    with pytest.raises(fp.InvalidInputError):
        fp.solve_slide(HARDEST_3X3, **options)
