"""Grading the ways in which slides are written."""

import math
import pickle
import random
from dataclasses import astuple
from itertools import pairwise
from unittest import mock

import numpy as np
import pytest
import reference
from helpers import (
    ANTIPODE,
    answer_to,
    check_grades,
    expected_grade,
    garbled,
    read_csv,
    scrambled,
    styled,
)

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle._search import ida
from fastpuzzle.slide import _grade

OPPOSITES = str.maketrans("UDLR", "DURL")
ARROWS = str.maketrans("UDLR", "↑↓←→")
NAMES = {"U": "Up", "D": "Down", "L": "Left", "R": "Right"}
BOARD = "1 2 3/4 0 5/7 8 6"  # the blank goes right and down
PIECES = [*"UDLRud1256 ,.[)\n0←↑→↓", "Up", "left", "12"]


def named_moves(metric, notation):
    """The reference's rules, with each move as the notation writes it."""

    def rules(board):
        for (direction, steps, tile), after in reference.SLIDE_RULES[metric](board):
            letter = direction if notation == "blank" else direction.translate(OPPOSITES)
            yield str(tile) if notation == "numbers" else letter * steps, after

    return rules


@pytest.mark.parametrize("notation", ["numbers", "blank", "tile"])
@pytest.mark.parametrize("metric", ["single", "multi"])
def test_slides_agree_with_the_reference(metric, notation):
    generator, rules = random.Random(1), named_moves(metric, notation)
    goal = reference.frozen(slide.goal((2, 4)))
    distance = reference.all_distances(goal, reference.SLIDE_RULES[metric]).get
    choices = list("123456789" if notation == "numbers" else "UDLR")
    starts, answers, wanted, are_garbled = [], [], [], []
    for seed in range(400):
        start = reference.frozen(scrambled(goal, generator.randrange(30), seed))
        moves = answer_to(start, rules, distance, lambda: generator.choice(choices), generator)
        is_merged = metric == "multi" and notation != "numbers"
        if is_merged and any(a[0] == b[0] for a, b in pairwise(moves)):
            continue  # which are one push
        words = moves
        if notation != "numbers" and (form := generator.randrange(3)):
            letters = "".join(moves)
            words = [NAMES[each] for each in letters] if form == 1 else letters.translate(ARROWS)
        are_garbled.append(generator.random() < 0.1)
        answer = styled(words, generator)
        starts.append(start)
        answers.append(garbled(answer, generator) if are_garbled[-1] else answer)
        wanted.append(expected_grade(start, moves, rules, distance))
    grades = slide.grade_batch(starts, answers, notation=notation, metric=metric)
    check_grades(grades, wanted, are_garbled)
    for start, answer, grade in list(zip(starts, answers, grades, strict=True))[:40]:
        assert slide.grade(start, answer, notation=notation, metric=metric) == grade


@pytest.mark.parametrize(
    "answer",
    [
        "Right, Down.", "RD", "r d", "R1D1", "→ ↓", "➡️⬇️", "R -> D", "Right → Down", "R-D",
        "1. R 2. D", "1.Right\n2.Down", "(1) R (2) D", "Move 1: right; move 2: down!",
        "```text\nR D\n```", "Move the blank right, and then down.", ["Right", "Down"],
        np.array(["R", "D"]), fp.solve_slide(BOARD), fp.solve_slide(BOARD, metric="multi"),
    ],
    ids=repr,
)  # fmt: skip
def test_ways_to_write_directions(answer):
    assert slide.grade(BOARD, answer, notation="blank").verdict == "shortest"


@pytest.mark.parametrize(
    "answer",
    ["5 6.", "5 → 6", "5-6", "1. 5\n2. 6.", "Slide tile 5, slide tile 6", (5, 6), [5.0, "6"]],
)
def test_ways_to_write_tiles(answer):
    assert slide.grade(BOARD, answer).verdict == "shortest"


@pytest.mark.parametrize(
    ("answer", "notation", "message"),
    [
        ("Right, Down.", "numbers", "say which with the notation"),
        ("→ ↓", "numbers", "say which with the notation"),
        ("5 6", "blank", "not a move"),
        ("move the tile left, then up", "blank", "'tile' is not a move"),
        ("Right (→), Down (↓)", "blank", "mixes arrows"),
        ("→ D", "blank", "mixes arrows"),
        ("1. 5\n3. 6", "numbers", "number of an item"),
        ("2) 5 3) 6", "numbers", "number of an item"),
        ("1 5\n2 6", "numbers", "number of an item"),
        ("1. 5. 2. 6.", "numbers", "number of an item"),
        ("Move 1. Move 4.", "numbers", "number of an item"),
        ("1. 2.", "numbers", "number of an item"),
        ("1.\n5.\n2.\n6.", "numbers", "number of an item"),
        ("move 1 5\nmove 2 6", "numbers", "number of an item"),
        ("0, 5\n1, 6", "numbers", "number of an item"),
        ("Moves: 2\n5 6", "numbers", "number of moves"),
        ("None", "numbers", "not a move"),
        ([5, None], "numbers", "not a move"),
        (b"5 6", "numbers", "list or text"),
        ("Answer:", "numbers", "no move"),
        ("U banana", "tile", "not a move"),
        (None, "numbers", "missing"),
        (math.nan, "numbers", "missing"),
        ({"tiles": [5, 6]}, "numbers", "list or text"),
        ({5, 6}, "numbers", "list or text"),
    ],
)
def test_what_is_unclear_is_unreadable(answer, notation, message):
    grade = slide.grade(BOARD, answer, notation=notation)
    assert (grade.verdict, grade.shortest) == ("unreadable", 2)
    assert message in grade.message


def nearly_clean(generator):
    words = generator.choices(
        generator.choice(["2347", "UDLR", "←↑→↓", PIECES]), k=generator.randrange(5)
    )
    item, gap = (
        generator.choice(["{1}", "{}. {}", "{}) {}"]),
        generator.choice(["", " ", ", ", "\n"]),
    )
    text = gap.join(item.format(*each) for each in enumerate(words, 1)) + generator.choice(
        ["", "."]
    )
    cut = generator.randint(0, len(text))
    return generator.choice([text, text[:cut] + generator.choice(PIECES) + text[cut + cut % 2 :]])


@pytest.mark.parametrize("notation", ["numbers", "blank", "tile"])
@pytest.mark.parametrize("metric", ["single", "multi"])
def test_the_compiled_player_agrees_with_the_parser(notation, metric):
    generator = random.Random(3)
    answers = [nearly_clean(generator) for _ in range(3000)]
    boards = slide.generate(len(answers), (2, 4), walk=5, seed=1)
    options = {"notation": notation, "metric": metric}
    quick = list(zip(answers, slide.grade_batch(boards, answers, **options), strict=True))
    with mock.patch.object(_grade, "_play_clean", lambda _group, indices, *_: indices):
        assert (
            list(zip(answers, slide.grade_batch(boards, answers, **options), strict=True)) == quick
        )


def test_clean_answers_never_reach_the_parser():
    answers = ["RD", "Right, Down.", "→ ↓", "1. Right\n2. Down", "1) → 2) ↓", ["R", "D"]]
    with mock.patch.object(_grade, "cleaned", side_effect=AssertionError):
        assert set(slide.grade_batch([BOARD] * 6, answers, notation="blank").verdict) == {
            "shortest"
        }
        assert set(slide.grade_batch([BOARD] * 2, ["1. 5 2. 6", [5, 6]]).verdict) == {"shortest"}


@pytest.mark.parametrize("side", [3, 5])
def test_an_iterator_of_moves_is_read_once(side):
    [board] = slide.generate(1, (side, side), walk=4, seed=1)
    solution = fp.solve_slide(board)
    assert slide.grade(board, iter(solution.moves)).verdict == "shortest"
    assert slide.grade(board, iter(solution.moves), notation="blank").verdict == "unreadable"


def test_labels_and_partial_goals():
    assert slide.grade("ABC/D_E/GHF", "1. E\n2. f").verdict == "shortest"
    verdicts = slide.grade_batch(["ABC/D_E/GHF"] * 3, ["E Z", "I cannot", "right down"]).verdict
    assert verdicts.tolist() == ["illegal", "unreadable", "unreadable"]
    assert slide.grade("and go/_ the", "the", "and go/the _").verdict == "shortest"
    assert slide.grade("0 1/3 2", "2", blank=3).verdict == "shortest"
    assert astuple(slide.grade("1 2 0/4 5 3/8 7 6", "3 6", "row"))[:4] == ("longer", 2, 1, 0)
    assert slide.grade("A _/A B", "D", "A B/A _", notation="blank").verdict == "shortest"


def test_one_bad_row_never_stops_the_rest():
    grades = slide.grade_batch(["1 1/2 0", "2 1/3 0", BOARD], iter(["1", "3", [5, 6, 7]]))
    assert grades.verdict.tolist() == ["invalid", "unfinished", "illegal"]
    assert (grades.shortest.tolist(), grades.illegal_at.tolist()) == ([-1, -1, 2], [-1, -1, 2])
    assert "duplicate" in grades[0].message
    assert "cannot reach" in grades[1].message
    assert list(pickle.loads(pickle.dumps(grades))) == list(grades)
    assert repr(grades) == "<Grades of 3, 1 unfinished, 1 illegal, 1 invalid>"
    with pytest.raises(fp.InvalidInputError, match="duplicate"):
        slide.grade("1 1/2 0", "1")
    with pytest.raises(fp.InvalidInputError, match="2 starts but 1 answers"):
        slide.grade_batch([BOARD, BOARD], ["5"])


def test_without_proof_an_answer_is_only_solved():
    answer = fp.solve_slide(ANTIPODE, optimal=False, effort=0, time_limit=0)
    grade = slide.grade(ANTIPODE, answer, time_limit=0)
    assert astuple(grade)[:5] == ("solved", len(answer), None, 0, None)
    assert "at least" in grade.message


def test_rows_behind_a_slow_end_go_back_to_the_runner():
    """Each start is solved at once, but each answer ends far from the goal."""
    goal, answer = slide.goal((6, 6)), "".join(random.Random(1).sample(["LLUURRDD", "ULDR"], 2))
    answer = ("LLLLLUUUUURRRRRDDDDD" + "LLLLUUURRRRDDD" + answer) * 12
    seen = []
    options = {"notation": "blank", "time_limit": 0.02, "progress": lambda n, _: seen.append(n)}
    grades = slide.grade_batch([goal] * 40, [answer] * 40, threads=2, **options)
    assert set(grades.verdict) == {"unfinished"}
    assert (seen[-1], len(seen) > 1) == (40, True)


def test_the_command(cli):
    typed = f'id,board,reply\na,{BOARD},"1. Right\n2. Down"\nb,{BOARD},R,D,D\nc,{BOARD},\n'
    command = "slide", "grade", "-", "--notation", "blank"
    code, out, errors = cli(*command, "--moves-column", "reply", typed=typed)
    assert (
        out.splitlines()[0] == "id,board,reply,verdict,length,shortest,remaining,illegal_at,message"
    )
    assert [list(row.values())[2:8] for row in read_csv(out)] == [
        ["1. Right\n2. Down", "shortest", "2", "2", "0", ""],
        ["R,D,D", "illegal", "3", "2", "0", "2"],
        ["", "unfinished", "0", "2", "2", ""],
    ]
    assert (code, "1 shortest, 1 unfinished, 1 illegal" in errors) == (0, True)
    code, _, errors = cli(*command, typed=typed)
    assert (code, "--moves-column" in errors) == (2, True)


@pytest.mark.parametrize(
    "answer",
    [
        *("1. 5\n2. 6\n3.", "1. 5\n2. 6\n3", "1) 5 2) 6 3)"),  # cut off
        *("(2,3) (3,3)", "[[2, 3], [3, 3]]", "[[1,2,3],[4,5,6],[7,8,0]]"),
        *("left 5", "5 left up"),
    ],
)
def test_numbers_that_may_be_no_tiles_are_not_played(answer):
    assert slide.grade(BOARD, answer).verdict == "unreadable"


def test_a_tile_may_come_with_its_way():
    assert slide.grade(BOARD, "Move tile 5 left, then tile 6 up.").verdict == "shortest"
    assert slide.grade(BOARD, "5 left 6 down").message.endswith("tile 6 cannot go down")
    assert slide.apply("ABC/D_E/GHF", "slide E left, slide F up")[2] == ["G", "H", "_"]
    assert slide.apply("up left/_ slide", "slide left")[0] == ["up", "_"]


def test_a_label_that_two_tiles_share_is_unreadable_without_its_way():
    board, goal = "B _ B/G G G", "B B _/G G G"
    assert slide.grade(board, "B", goal).verdict == "unreadable"
    assert slide.grade(board, "B left", goal).verdict == "shortest"


def test_where_labels_repeat_letters_are_the_blanks_directions():
    board, goal = "RRG/RGG/B_B", "RRG/RGG/BB_"
    answers = ["R", ["R"], "B left", "Right"]
    verdicts = slide.grade_batch([board] * 4, answers, goal).verdict.tolist()
    assert verdicts == ["shortest", "shortest", "shortest", "unreadable"]


@pytest.mark.parametrize(("options", "seconds"), [({}, 0.2), ({"time_limit": 0.01}, 0.01)])
def test_an_answer_that_is_no_solution_gets_a_brief_search(options, seconds, monkeypatch):
    limits, solve_rows = [], ida.solve_rows

    def spy(kernels, states, time_limit, *rest, **more):
        limits.append(time_limit)
        return solve_rows(kernels, states, time_limit, *rest, **more)

    monkeypatch.setattr(ida, "solve_rows", spy)
    [board] = slide.generate(1, (6, 6), seed=1)
    grade = slide.grade(board, "no idea", **options)
    assert (grade.verdict, grade.shortest, set(limits)) == ("unreadable", None, {seconds})
