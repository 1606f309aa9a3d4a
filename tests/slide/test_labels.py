"""Tiles keep the caller's names, and a doubtful reading is pointed out."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import (
    HARDEST_3X3,
    boards,
    read_csv,
    scrambled,
    shuffled,
    solved,
)
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle import slide

WORDS = ["t1", "T2", "t3", "t4", "t5", "t6", "t7", "t8", "t9", "t10", "t11"]
# The blank's label and then the tiles', and what blank= must say.
LABELS = {
    "highest": lambda n: ([n - 1, *range(n - 1)], n - 1),
    "middle": lambda n: ([2, 0, 1, *range(3, n)], 2),
    "n": lambda n: ([n, *range(1, n)], n),
    "minus one": lambda n: ([-1, *range(n - 1)], None),
    "tens": lambda n: ([5, *range(20, 10 * n + 10, 10)], 5),
    "letters": lambda n: (["_", *"ABCDEFGHIJK"[: n - 1]], None),
    "words": lambda n: (["hole", *WORDS[: n - 1]], "hole"),
}


def renamed(board, labels):
    return [[labels[tile] for tile in row] for row in board]


@pytest.mark.parametrize("kind", LABELS)
@given(
    st.sampled_from([(2, 3), (3, 3), (3, 4)]),
    st.sampled_from(["last", "first", "snail"]),
    st.integers(0, 99),
)
def test_every_verb_uses_the_callers_labels(kind, shape, name, seed):
    labels, blank = LABELS[kind](shape[0] * shape[1])
    goal = slide.goal(shape, name)
    board = scrambled(goal, 9, seed)
    plain, start = fp.solve_slide(board, name), renamed(board, labels)
    moves = [labels[tile] for tile in plain]
    for target in (name, renamed(goal, labels)):
        solution = fp.solve_slide(start, target, blank=blank)
        assert (solution.moves, solution.codes) == (moves, plain.codes)
        assert solution.states() == [renamed(state, labels) for state in plain.states()]
        texts = [slide.format(start, blank=blank)] * 2
        for states in ([start], texts, np.array([start], None if kind != "words" else object)):
            assert fp.solve_slide_batch(states, target, blank=blank)[0] == solution
        assert slide.is_solvable(start, target, blank=blank)
        best = slide.best_moves(start, target, blank=blank)
        assert best == [labels[tile] for tile in slide.best_moves(board, name)]
    assert slide.apply(start, " ".join(map(str, moves)), blank=blank) == solution.goal
    assert slide.legal_moves(start, blank=blank) == [labels[t] for t in slide.legal_moves(board)]
    assert next(slide.all_solutions(start, name, blank=blank)) == solution
    assert pickle.loads(pickle.dumps(solution)).start == start
    assert f">{labels[-1]}<" in solution.svg()


def from_zero(board):
    return (np.asarray(board).astype(int) - 1) % np.size(board)


def list_from_zero(board):
    return from_zero(board).tolist()


def test_whole_spaces_and_random_boards_have_labels():
    assert slide.goal((2, 2), blank=3) == [[0, 1], [2, 3]]
    assert slide.analyze((2, 2), goal="AB/C_").hardest == [[["_", "C"], ["B", "A"]]]
    assert slide.distances("0 1/2 3", blank=3)["0 1/3 2"] == 1
    plain = slide.generate(5, seed=1)
    assert slide.generate(5, seed=1, blank=8).tolist() == list(map(list_from_zero, plain))
    lettered = slide.generate(5, seed=1, goal="ABC/DEF/GH_").tolist()
    assert lettered == [renamed(board, "_ABCDEFGH") for board in plain]


def test_the_commands_take_labels(cli):
    assert json.loads(cli("slide", "solve", "ABC/D_E/GHF", "--json")[1])["moves"] == ["E", "F"]
    assert cli("slide", "replay", "0 1/3 2", "2", "--blank", 3)[0] == 0
    assert "Solved in 1 move" in cli("slide", "play", "ABC/DEF/G_H", typed="h\n")[1]
    dealt = cli("slide", "generate", 3, "--blank", 8, "--length", 7)[1]
    rows = read_csv(cli("slide", "batch", "-", "--blank", 8, typed=dealt)[1])
    assert [row["length"] for row in rows] == ["7"] * 3
    assert slide.apply(rows[0]["board"], rows[0]["moves"], blank=8) == slide.goal((3, 3), blank=8)
    assert "_ C/B A" in cli("slide", "analyze", "2x2", "--goal", "AB/C_")[1]


@pytest.mark.parametrize(
    ("board", "options", "message"),
    [
        ("ABC/D_E/GHE", {}, "duplicate tile 'E'"),
        ("ABC/D_E/GHZ", {}, "'Z' does not belong.*goal"),
        ("A B C/D _ E/G H FF", {}, "'FF' does not belong"),
        ("ABC/D_E/GH7", {}, "row 3, column 3 holds '7'"),
        ("ABC/DIE/GHF", {}, "no blank"),
        ("id,board,note,", {}, "needs _"),
        ("ABC/D_E/GHF", {"goal": "ABC/DEF/GZ_"}, "'H' where the goal has 'Z'"),
        ("ABC/D_E/GHF", {"goal": HARDEST_3X3}, "same tiles"),
        ("0 1/2 3", {"blank": 7}, "no cell holds 7"),
        ("0 1 2/3 4 5/6 9 8", {"blank": 8}, "tile 9 .* out of range.*0 to 7"),
        ("0 1/2 3", {"blank": 2.5}, "blank must be"),
    ],
)
def test_slips_in_labels_are_caught(board, options, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        fp.solve_slide(board, **options)


def test_a_goal_vouches_for_odd_letters():
    assert fp.solve_slide("ABC/DEF/G_Z", "ABC/DEF/GZ_").moves == ["Z"]


def test_one_slip_does_not_make_a_board_count_from_another_number():
    plain, zero_based = "1 2 3/4 5 6/7 0 8", "0 1 2/3 4 5/6 -1 7"
    for most, odd in ((plain, "1 2 3/4 5 6/7 0 -1"), (zero_based, "0 1 2/3 4 5/6 8 7")):
        assert fp.solve_slide_batch([most] * 99 + [odd]).lengths.tolist() == [1] * 99 + [-1]


@pytest.mark.parametrize("shape", [(3, 3), (4, 4), (3, 4)])
@pytest.mark.parametrize("walk", [11, None])
@pytest.mark.parametrize("goal", [None, "last", "first"])
def test_the_highest_number_as_the_blank_must_be_named(shape, walk, goal):
    states = np.array([from_zero(b) for b in slide.generate(40, shape, walk=walk, seed=1)])
    options, blank = {"time_limit": 0, "goal": goal}, states[0].size - 1
    with pytest.raises(fp.InvalidInputError, match=f"give --blank {blank}"):
        fp.solve_slide_batch(states, **options)
    with pytest.raises(fp.InvalidInputError, match=f"give --blank {blank}"):
        solved("\n".join(map(slide.format, states)), **options)
    for settled in (0, blank):
        assert len(fp.solve_slide_batch(states, blank=settled, **options)) == 40


def test_one_board_with_the_highest_number_as_the_blank(cli):
    board = from_zero(scrambled(slide.goal((4, 4)), 5, seed=1))
    with pytest.raises(fp.InvalidInputError, match="--blank 15"):
        fp.solve_slide(board)
    assert "--blank 15" in cli("slide", "solve", slide.format(board))[2]
    assert len(fp.solve_slide(board, blank=15)) == 5


@pytest.mark.parametrize("goal", ["last", "first", "snail"])
def test_sound_boards_raise_no_doubt(goal):
    for seed in range(60):
        shape, count = ((3, 3), (4, 4))[seed % 2], (1, 4, 30)[seed % 3]
        for walk in (None, 2, 9, 20):
            states = slide.generate(count, shape, goal=goal, walk=walk, seed=seed)
            fp.solve_slide_batch(states, goal, time_limit=0)
        fp.solve_slide_batch([shuffled(*shape, seed + n) for n in range(count)], time_limit=0)


@given(boards([(3, 3)]))
def test_a_categorical_frame_with_an_empty_blank(board):
    states = np.array([board, HARDEST_3X3, slide.goal((3, 3))]).reshape(3, 9)
    frame = pd.DataFrame([[tile or None for tile in row] for row in states.tolist()], dtype=object)
    expected = fp.solve_slide_batch(states).lengths.tolist()
    for kind in ("category", "Int64"):
        assert fp.solve_slide_batch(frame.astype(kind)).lengths.tolist() == expected


@pytest.mark.parametrize(
    ("blank", "goal", "expected"),
    [
        (3, None, "1 2 3/4 5 6"),
        (3, "last", "1 2 4/5 6 3"),
        (1, None, "1 2 3/4 5 6"),
        (6, None, "1 2 3/4 5 6"),
    ],
)
def test_a_numbered_blank_keeps_its_own_place(blank, goal, expected):
    start = slide.apply(
        expected, "DU" if blank == 1 and not goal else [], blank=blank, notation="blank"
    )
    solution = slide.solve(start, goal, blank=blank)
    assert (slide.format(solution.goal, blank=blank), len(solution)) == (expected, 0)
    assert slide.solve_batch([start], goal, blank=blank)[0] == solution


@pytest.mark.parametrize("board", [" 1  2\n__  3", "[[1, 2], ['___', 3]]", "ant bee/__ cat"])
def test_a_blank_may_be_as_wide_as_the_tiles(board):
    assert len(fp.solve_slide(board)) == 1


@pytest.mark.parametrize("blank", ["_", 0, None])
def test_a_goal_allows_any_numbers(blank):
    start, goal = [[95, 81], [blank, 24]], [[95, 81], [24, blank]]
    assert fp.solve_slide(start, goal).moves == [24]
    assert fp.solve_slide_batch([start], goals=[goal])[0].moves == [24]
    with pytest.raises(fp.InvalidInputError, match="out of range"):
        fp.solve_slide(start)
    with pytest.raises(fp.InvalidInputError, match="25"):
        fp.solve_slide([[95, 81], [blank, 25]], goal)
