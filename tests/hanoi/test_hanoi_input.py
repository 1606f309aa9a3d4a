"""Positions as people write them give the clean result, or a message that names the cause."""

import numpy as np
import pandas as pd
import pytest
from helpers import lengths, solved

import fastpuzzle as fp
from fastpuzzle import hanoi

MOVES = [(0, 2), (0, 1), (2, 1), (0, 2), (1, 0), (1, 2), (0, 2)]  # for a tower of three


@pytest.mark.parametrize(
    "start",
    [
        [[3, 2, 1], [], []],
        [[1, 2, 3], [], []],
        ((3, 2, 1), (), ()),
        [range(3, 0, -1), [], []],
        [[2, 1, 0], [], []],
        [[30, 20, 10], [], []],
        [["3", "2", "1"], [], []],
        ["321", "", ""],
        [[3.0, 2.0, 1.0], [], []],
        [np.array([3, 2, 1]), [], []],
        [[3, 2, 1], [None] * 3, [None] * 3],
        [[3, 2, 1], ["empty"], ["_"]],
        np.array([[3, 2, 1], [np.nan] * 3, [np.nan] * 3]),
        *("123//", "321//", "012//", " 123 / / ", "123/-/-", "321/-/-", "１２３／／"),
        *("3 2 1//", "3,2,1//", "8 9 10//", "10, 9, 8 / - / -"),
        *("[[3, 2, 1], [], []]", "[[3.0, 2.0, 1.0], [], []]", "3 2 1\n-\n-\n"),
        "Peg 1: 3 2 1\nPeg 2:\nPeg 3:",
        "Peg A: 3, 2, 1\nPeg B: empty\nPeg C: (empty)",
        "Rod 0: 1 2 3\nRod 1: -\nRod 2: -",
        "A: 3 2 1\nB:\nC:",
        "Peg 1: [3, 2, 1]\nPeg 2: []\nPeg 3: []",
    ],
    ids=ascii,
)
def test_ways_to_write_a_tower(start):
    assert fp.solve_hanoi(start).moves == MOVES
    assert fp.solve_hanoi_batch([start])[0].moves == MOVES


@pytest.mark.parametrize(
    ("start", "goal"),
    [
        ([[3, 2, 1], [], []], [[], [], [3, 2, 1]]),
        ([[1, 2, 3], [], []], [[], [], [1, 2, 3]]),
        ("321//", [[], [], [3, 2, 1]]),
        ([[20.0, 5.0], [], []], [[], [], [20, 5]]),
        ([[1], [2], [3]], [[], [], [3, 2, 1]]),
        ("1/2/3", [[], [], [1, 2, 3]]),
    ],
)
def test_positions_come_back_in_the_callers_order_and_sizes(start, goal):
    assert repr(list(fp.solve_hanoi(start).goal)) == repr(goal)


@pytest.mark.parametrize("start", ["123//", "321//", [[3, 2, 1], [], []]])
@pytest.mark.parametrize("goal", ["//123", "//321", [[], [], [1, 2, 3]]])
def test_the_start_and_the_goal_each_show_their_order(start, goal):
    assert fp.solve_hanoi(start, goal).moves == MOVES


def test_a_goal_shows_the_order_where_the_start_cannot():
    for goal in ([[], [1, 2, 3], []], [[], [3, 2, 1], []]):
        assert fp.solve_hanoi([[1], [2], [3]], goal).goal == goal


@pytest.mark.parametrize("names", ["012", "123", "ABC"])
def test_lines_that_name_their_pegs_name_them_in_the_moves(names, cli):
    text = "Peg {}: 2 1\nPeg {}:\nPeg {}:\n".format(*names)
    moves = "{0}to{1} {0}to{2} {1}to{2}".format(*names)
    assert cli("hanoi", "solve", "-", typed=text)[1].splitlines()[-1] == moves
    assert hanoi.grade(text, moves).verdict == "shortest"


@pytest.mark.parametrize("sign", [0, -1, "x"])
def test_padding_may_be_named(sign):
    start = [[3, 2, 1], [sign] * 3, [sign] * 3]
    assert fp.solve_hanoi(start, empty=sign).moves == MOVES
    assert fp.solve_hanoi_batch(np.array([start]), empty=sign)[0].moves == MOVES


@pytest.mark.parametrize(
    "start",
    [
        "321/000/000",
        [[2, 1, 0], [0] * 3, [0] * 3],
        [[3, 2, 1], [0], [0]],
        [[2], [1], [0]],
        "321/0/0",
    ],
)
def test_a_0_that_may_be_padding_is_refused(start):
    for solve in (fp.solve_hanoi, lambda start: fp.solve_hanoi_batch([start])):
        with pytest.raises(fp.InvalidInputError, match="--empty 0 .*--empty none"):
            solve(start)


def test_either_answer_settles_a_0():
    assert fp.solve_hanoi([[2], [1], [0]], empty=0).goal == [[], [], [2, 1]]
    assert fp.solve_hanoi([[2], [1], [0]], empty="none").goal == [[], [], [2, 1, 0]]


def test_the_positions_of_a_solution_read_back_with_discs_from_0():
    states = fp.solve_hanoi([[2, 1, 0], [], []]).states()
    assert [len(fp.solve_hanoi(state)) for state in states] == [7, 6, 5, 4, 3, 2, 1, 0]


def test_the_states_of_a_batch_read_back():
    states, _, remaining = fp.solve_hanoi_batch(["123//"]).states()
    assert fp.solve_hanoi_batch(states).lengths.tolist() == remaining.tolist()


@pytest.mark.parametrize("start", [[[10], [11], [12]], [[12], [], []], hanoi.tower(12, pegs=4)])
def test_sizes_of_two_digits_read_back(start):
    text = hanoi.format(start, bottom_first=True)
    assert hanoi.apply(text, [], bottom_first=True) == start


@pytest.mark.parametrize(
    ("start", "options", "message"),
    [
        ("132//", {}, "in the start, disc 3 lies on the smaller disc 2 on peg 0"),
        ([[3, 2], [1, 4], []], {}, "disc 4 lies on the smaller disc 1 on peg 1.*bottom disc first"),
        ("/132/", {"count_from": "A"}, "on peg B"),
        ("123//", {"bottom_first": True}, "lies on the smaller.*bottom disc first"),
        ("321//", {"bottom_first": False}, "lies on the smaller.*top disc first"),
        ("123//", {"goal": "//213"}, "in the goal, disc .* lies on the smaller"),
        ("123//", {"goal": "//12"}, r"different discs \(3: 1 in the start, 0 in the goal"),
        ("123//", {"goal": "//1 2 3"}, r"different discs \(123: 1 in the start"),
        ("123//", {"goal": "///123"}, "the start has 3 pegs but the goal has 4"),
        ("123//", {"goal": 2}, "in the goal: expected a list of pegs"),
        ("112//", {}, "discs of different sizes"),
        ("12/", {}, "three pegs or more"),
        ("//", {}, "needs .* discs"),
        ("", {}, "empty"),
        ("ABC//", {}, "whole number .*not 'A'"),
        ([[2.5, 1], [], []], {}, "whole number .*not 2.5"),
        ([[True], [], []], {}, "whole number .*not True"),
        ([[1, -2], [], []], {}, "whole number .*not -2"),
        ([[3, None, 1], [], []], {}, "peg 0 has an empty place between two"),
        ("3 2 1", {}, "split pegs with /, as in 123//"),
        ("1/[3, 2]/", {}, "only some pegs are in brackets"),
        ("321|-|-", {}, "split pegs with /"),
        (3, {}, "expected a list of pegs, or text such as 123//"),
        ([3, 2, 1], {}, "expected a list .* for peg 0, not 3"),
    ],
)
def test_a_faulty_position_is_refused_with_its_cause(start, options, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        fp.solve_hanoi(start, **options)


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("0to1 0to1", "index 1.*2 from peg 0 cannot go on 1 in peg 1"),
        ("1to0", "peg 1 is empty"),
        ("0to0", "the disc must leave peg 0"),
        ("1to3", "there is no peg 3.*--count-from"),
        ("AtoC", "--count-from"),
        ([(1, 0, 2)], r"a pair of integers \(from, to\)"),
    ],
)
def test_a_faulty_move_is_refused_with_its_cause(moves, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        hanoi.apply("123//", moves)


def test_answers_that_plainly_count_from_1_are_refused():
    with pytest.raises(fp.InvalidInputError, match="--count-from 1"):
        hanoi.grade_batch(["12//"], ["1-2 1-3 2-3"])


@pytest.mark.parametrize("keyword", ["capacity", "optimal", "discs"])
def test_a_keyword_of_another_function_is_refused(keyword):
    for solve, start in ((fp.solve_hanoi, "12//"), (fp.solve_hanoi_batch, ["12//"])):
        with pytest.raises(TypeError, match=keyword):
            solve(start, **{keyword: 3})


def test_floats_from_a_frame_are_discs():
    frame = pd.DataFrame([[3, 2, 1], [None] * 3, [None] * 3], dtype=float)
    assert fp.solve_hanoi(frame.to_numpy()).moves == MOVES
    cells = pd.DataFrame({"start": [frame.to_numpy().tolist(), [[2.0], [1.0], []]]})
    assert fp.solve_hanoi_batch(cells).lengths.tolist() == [7, 2]


def test_a_file_says_which_goal_it_took():
    rows, summary = solved("id,start\n1,123//\n2,1/2/\n3,132//\n", puzzle="hanoi")
    assert [row["length"] or row["status"] for row in rows] == ["7", "2", "invalid"]
    assert "goal: a tower on the last peg, the default" in summary.notes
    assert lengths("start,end\n123//,23/1/\n", puzzle="hanoi") == ["1"]


@pytest.mark.parametrize("header", ["start,then\n", "a,b\n", ""])
def test_a_second_column_of_positions_is_never_passed_over(header):
    content = header + "123//,23/1/\n"
    with pytest.raises(fp.InvalidInputError, match="--goal-column"):
        solved(content, puzzle="hanoi")
    assert lengths(content, puzzle="hanoi", column=1, goal_column=2) == ["1"]
    assert lengths(content, puzzle="hanoi", column=1, goal="//123") == ["7"]


def test_a_second_column_of_a_frame_or_a_request_is_never_passed_over(cli):
    frame = pd.DataFrame({"start": ["123//"], "then": ["23/1/"]})
    with pytest.raises(fp.InvalidInputError, match="goals="):
        fp.solve_hanoi_batch(frame)
    assert fp.solve_hanoi_batch(frame, goals=frame["then"]).lengths.tolist() == [1]
    out = cli("hanoi", "batch", "-", typed=frame.to_json(orient="records", lines=True))[1]
    assert ('"invalid"' in out, "--goal-column" in out) == (True, True)


def test_a_position_that_became_a_date_is_named():
    rows = solved("start\n123//\n2003-01-02\n", puzzle="hanoi")[0]
    assert "looks like a date" in rows[1]["message"]


def test_the_goal_may_follow_the_start_of_a_command(cli):
    assert cli("hanoi", "solve", "12//", "/12/")[1].splitlines()[-1] == "0to2 0to1 2to1"
    assert cli("hanoi", "replay", "12//", "/12/", "0to2", "0to1", "2to1")[0] == 0
    assert cli("hanoi", "replay", "12//", "0to1", "0to2", "1to2")[0] == 0
    assert cli("hanoi", "replay", "12//", "0 1 0 2 1 2")[0] == 0
    assert "Solved in 1 move" in cli("hanoi", "play", "12//", "2/1/", typed="0 1\n")[1]


@pytest.mark.parametrize("moves", ["01 02", "01, 02", "12 01", "02 01 21 02"])
def test_digits_that_may_be_one_move_or_two_are_not_guessed(moves):
    assert fp.hanoi.grade("12//", moves).verdict == "unreadable"
    assert fp.dango.grade("123/321/", moves, "3/321/21").verdict == "unreadable"


@pytest.mark.parametrize("moves", ["0 1 0 2 1 2", "00to01 00to02 01to02"])
def test_moves_that_name_each_peg_apart_are_read(moves):
    assert fp.hanoi.grade("12//", moves).verdict == "shortest"
