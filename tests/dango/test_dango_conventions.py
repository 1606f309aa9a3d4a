"""Dango has defaults only for the game's own set. What a position shows is obeyed."""

import pytest
from helpers import DANGO_GOAL, DANGO_START

import fastpuzzle as fp
from fastpuzzle import dango

ORDER_IS_NEEDED = "--bottom-first or --top-first"
PEGS = {"capacity": (3, 2, 1), "bottom_first": True}
PADDED = [[2, 3, 0], [1, 0], [0]], [[2, 0, 0], [1, 0], [3]]


def test_only_the_games_own_set_has_defaults():
    assert len(fp.solve_dango(DANGO_START, DANGO_GOAL)) == 16
    assert fp.solve_dango_batch([DANGO_START], DANGO_GOAL).lengths.tolist() == [16]
    for solve in (
        dango.solve,
        lambda start, goal, **more: dango.solve_batch([start], goal, **more),
    ):
        with pytest.raises(fp.InvalidInputError, match="--capacity"):
            solve("RG/B/", "BGR//")
        with pytest.raises(fp.InvalidInputError, match=ORDER_IS_NEEDED):
            solve(DANGO_START, DANGO_GOAL, capacity=4)
    with pytest.raises(fp.InvalidInputError, match="--capacity"):
        dango.generate(1, "RGB")


@pytest.mark.parametrize("sign", "_-.")
def test_signs_that_are_never_colours_pad_skewers_too(sign):
    start, goal = (text.replace("_", sign) for text in ("_RG/_B/_", "BGR/__/_"))
    for capacity in ("3,2,1", 3):
        bare = dango.solve("RG/B/", "BGR//", capacity=capacity)
        assert dango.solve(start, goal, capacity=capacity) == bare
        assert dango.solve_batch([start], goal, capacity=capacity)[0] == bare


def test_one_padded_position_shows_the_heights_or_is_refused():
    start, goal = [[1, 2, None, None], [3, 3, None, None], [2, 1, None, None]], DANGO_START
    assert dango.solve(start, goal).capacity == dango.solve(goal, start).capacity == (4, 4, 4)
    for unclear in ([[1, 2, 3, None], [3, 2, 1], []], [[1, 2, 3, None], [3, 2, 1], [None]]):
        for other in (start, goal):
            with pytest.raises(fp.InvalidInputError, match="--capacity"):
                dango.solve(unclear, other)


def test_a_plain_copy_beside_a_bottom_first_position_needs_its_order():
    [(start, goal)] = dango.generate(1, length=7, seed=1, bottom_first=True)
    with pytest.raises(fp.InvalidInputError, match=ORDER_IS_NEEDED):
        dango.solve(start, list(goal))
    assert len(dango.solve(start, list(goal), bottom_first=True)) == 7


def test_padding_is_no_ball():
    bare = [[2, 3], [1], []], [[2], [1], [3]]
    options = PEGS | {"empty": 0}
    assert fp.solve_dango(*PADDED, **options) == fp.solve_dango(*bare, **PEGS)
    assert fp.solve_dango("23_/1_/_", "2__/1_/3", empty="_", **PEGS).moves == [(0, 2)]
    assert fp.solve_dango_batch(PADDED[:1], PADDED[1], **options).lengths.tolist() == [1]
    assert dango.best_moves(*PADDED, **options) == [(0, 2)]
    assert dango.count_solutions(*PADDED, **options) == 1
    assert dango.apply(PADDED[0], "0to2", **options) == bare[1]
    assert dango.legal_moves(PADDED[0], **options) == dango.legal_moves(bare[0], **PEGS)
    assert dango.format(PADDED[0], empty=0) == "32/1/"
    assert dango.format(PADDED[0], **options) == "23/1/"
    assert dango.distances(PADDED[0], **options)[PADDED[1]] == 1
    assert dango.generate(1, goal=PADDED[1], **options)[0][1] == bare[1]
    assert dango.analyze("123000", **options).states == 36


def test_a_sign_that_pads_is_refused_as_a_colour():
    for options in ({}, PEGS):
        with pytest.raises(fp.InvalidInputError, match="--empty 0"):
            fp.solve_dango(*PADDED, **options)
    with pytest.raises(fp.UnsolvableError):
        fp.solve_dango(*PADDED, empty="none", **PEGS)
    with pytest.raises(fp.InvalidInputError, match="--empty 0"):
        fp.solve_dango_batch(["312 0 0", "1 2 3"], goals=["0 0 312", "21 0 3"], capacity=3)
    with pytest.raises(fp.InvalidInputError, match="--empty 0"):
        fp.solve_dango("1 2 3", "21 0 3")
    with pytest.raises(fp.InvalidInputError, match="between two balls"):
        fp.solve_dango("102/3", "12/3", empty=0)


def test_the_colour_0_raises_no_doubt():
    for balls, capacity in (("012", (3, 2, 1)), ("001122", 3)):
        problems = dango.generate(300, balls, capacity=capacity, seed=1)
        for start, goal in problems:
            fp.solve_dango(start, goal, capacity=capacity)
        starts, goals = zip(*problems, strict=True)
        assert fp.solve_dango_batch(starts, goals=goals, capacity=capacity).ok.all()
