"""Right and wrong answers in every form that a language model gives them."""

import json
import pickle
import random

import numpy as np
import pyarrow as pa
import pytest
from cases import cases, every_puzzle, solvable
from helpers import HARD_LEVEL, answer_to, expected_grade

import fastpuzzle as fp

BOARD = "1 2 3/4 0 5/7 8 6"
WRAPPINGS = [
    "{}",
    "<think>Is it 8? It goes in <answer></answer> tags.</think>\n{}",
    "I tried <answer>1 2</answer>, but no. <answer>{}</answer> That is 3 moves.",
    "Here is the board:\n```\n1 2\n```\nMy answer:\n```text\n{}\n```\nDone.",
    "First 8, which is worse. So: $\\boxed{{{}}}$",
    "<answer>\n```\n{}\n```\n</answer>",
]
CLAIMS = ["unsolvable", "There is no solution.", "**No solution**", "The puzzle cannot be solved."]
CLAIMS += [
    "There's no solution to this puzzle.",
    "The 8-puzzle is unsolvable because of its parity.",
]


def stack_forms(case, moves):
    names = [case.problem.words[move].split("to") for move in moves]
    yield "\n".join(f"Pour tube {a} into tube {b}." for a, b in names)
    yield " ".join(f"Move the top ball from peg {a} to peg {b}." for a, b in names)
    yield "\n".join(f"{n}. Move from {a} to {b}." for n, (a, b) in enumerate(names, 1))
    yield ",".join(f"pour_{a}_{b}" for a, b in names)
    objects = [{"from": int(a) if a.isdigit() else a, "to": b} for a, b in names]
    yield from (objects, json.dumps({"moves": objects}), str(objects))
    if is_legal(case, moves):
        top = -1 if case.keywords["bottom_first"] else 0
        pieces = [
            state[move[0]][top] for state, move in zip(case.states(moves), moves, strict=False)
        ]
        steps = list(zip(pieces, names, strict=True))
        yield " ".join(f"Move disk {piece} from {a} to {b}." for piece, (a, b) in steps)
        yield [{"ball": piece, "source": a, "target": b} for piece, (a, b) in steps]


def board_forms(_case, moves):
    yield " ".join(f"Slide tile {tile} into the empty space." for tile in moves)
    yield "\n".join(f"{n}. Move tile {tile}." for n, tile in enumerate(moves, 1))
    yield ", ".join(f"move_{tile}" for tile in moves)
    objects = [{"step": n, "tile": tile} for n, tile in enumerate(moves)]
    yield from (objects, "\n".join(map(json.dumps, objects)))


def position_forms(states):
    texts = ["/".join(" ".join(map(str, line)) for line in state) for state in states]
    yield from (states, json.dumps(states), texts, " -> ".join(texts), "\n".join(texts))
    yield "\n".join(f"Step {n}: {json.dumps(state)}" for n, state in enumerate(states))


def is_legal(case, moves):
    return not moves or (
        moves[0] in case.legal_moves and is_legal(case.after(moves[:1]), moves[1:])
    )


def answers_to(case, chance):
    """Yield answers of any quality, each with the grade that it deserves."""
    rules, distance, choices = case.problem.rules, case.distance.get, list(case.problem.words)
    moves = answer_to(case.position, rules, distance, lambda: chance.choice(choices), chance)
    if not moves:
        return
    forms = list((board_forms if case.puzzle == "slide" else stack_forms)(case, moves))
    if is_legal(case, moves):
        forms += position_forms(case.states(moves)[chance.randrange(min(2, len(moves))) :])
    for form in forms:
        answer = chance.choice(WRAPPINGS).format(form) if isinstance(form, str) else form
        yield answer, expected_grade(case.position, moves, rules, distance)


@every_puzzle
def test_every_form_gets_the_verdict_of_its_moves(puzzle):
    chance, verdicts = random.Random(1), set()
    for case in solvable(puzzle):
        answers, wanted = zip(
            *(a for _ in range(12) for a in answers_to(case, chance)), strict=True
        )
        grades = case.call("grade_batch", [case.start] * len(answers), answers)
        for answer, grade, expected in zip(answers, grades, wanted, strict=True):
            found = grade.verdict, grade.length, grade.shortest, grade.remaining, grade.illegal_at
            assert found == tuple(expected)[:5], (case, answer, grade)
            assert grade.ok == (grade.verdict in ("shortest", "longer"))
            assert grade.reward == grade.ok * grade.shortest / grade.length
        assert grades.reward.tolist() == [grade.reward for grade in grades]
        assert grades.ok.tolist() == [grade.ok for grade in grades]
        verdicts |= set(grades.verdict)
    assert verdicts == {"shortest", "longer", "unfinished", "illegal"}


@every_puzzle
def test_a_jump_between_positions_is_illegal(puzzle):
    for case in solvable(puzzle):
        states = case.states(case.moves)
        for answer in position_forms([states[0], *states[2:]]):
            grade = case.ask("grade", answer)
            assert (grade.verdict, grade.illegal_at) == ("illegal", 0)
        for answer in [*position_forms(states[:1]), *position_forms(states[2:])]:
            assert case.ask("grade", answer).verdict == "unreadable", answer


@every_puzzle
def test_a_claim_that_there_is_no_solution(puzzle):
    chance = random.Random(1)
    for case in cases(puzzle):
        grade = case.ask("grade", chance.choice(WRAPPINGS).format(chance.choice(CLAIMS)))
        expected = ("unsolvable", True, 1) if case.length is None else ("gave_up", False, 0)
        assert (grade.verdict, grade.ok, grade.reward) == expected
        assert (grade.length, grade.shortest) == (None, case.length)


def test_a_claim_that_cannot_be_checked_in_time(monkeypatch):
    monkeypatch.setattr("fastpuzzle.tubes._search._WIDEST_IN_NO_TIME", 0)
    grade = fp.tubes.grade(HARD_LEVEL, "unsolvable", rules="ball", time_limit=0)
    assert (grade.verdict, grade.ok) == ("gave_up", False)  # a brief search solves it
    monkeypatch.setattr("fastpuzzle.tubes._search._NODES_FOR_SOLVABILITY", 1)
    assert (
        fp.tubes.grade(HARD_LEVEL, "unsolvable", rules="ball", time_limit=0).verdict == "undecided"
    )


@pytest.mark.parametrize(
    "answer",
    [
        "It is not unsolvable.",
        "This is not impossible",
        "The first move is impossible.",
        "Impossible, because I ran out of tokens.",
        "The goal is:\n```\n1 2 3\n4 5 0\n7 8 6\n```\nSo I move 7.",
        "Start: 1 2 3/4 0 5/7 8 6\nStep 0: 1 2 3/4 0 5/7 8 6\nStep 1: 1 2 3/4 5 0/7 8 6",
        "Swap 5 and 6",
        "There is no solution in one move. 5 6",
        "<think>5 6",
        "<answer>5 6</answer> or rather <answer>5",
        "\\boxed{5, 6",
        "```\n5 6",
        "\\boxed{5 \\times 6}",
        '[{"tile": 5, "count": 2}]',
        '[{"tile": 5}, {"tile": 6}',
        "1 2 3\n4 0 5\n7 8 6\n1 2 3\n4 5 0",
        "Move the blank to the right. Move the blank down.",
    ],
)
def test_what_is_unclear_stays_unreadable(answer):
    assert fp.slide.grade(BOARD, answer).verdict == "unreadable"


@pytest.mark.parametrize(
    ("answer", "notation"),
    [
        ("Move tile 5 to the left. Move tile 6 upwards.", "numbers"),
        ("1. Move 5 into the empty tile 2. Move 6", "numbers"),
        ([{"tile": 5, "direction": "left"}, {"tile": 6, "move": "up"}], "numbers"),
        ([{"move": 1, "tile": 5}, {"move": 2, "tile": 6}], "numbers"),
        ('{"reasoning": "5 is out of place", "moves": [5, 6]}', "numbers"),
        ("Swap the blank with tile 5. Swap 6 with the blank.", "numbers"),
        ("The answer is 5, 6", "numbers"),
        ("123405786 → 123450786 → 123456780", "numbers"),
        ("1 2 3\n4 5 _\n7 8 6\n\n1 2 3\n4 5 6\n7 8 _", "blank"),
        (np.array(fp.solve_slide(BOARD).states()), "tile"),
        ("Move the blank tile to the right. Move the empty space down.", "blank"),
        ("\\boxed{\\rightarrow\\,\\downarrow}", "blank"),
        ("\\boxed{\\text{left}, \\text{up}}", "tile"),
        ("move_right move_down", "blank"),
    ],
    ids=repr,
)
def test_more_ways_to_solve_a_board(answer, notation):
    assert fp.slide.grade(BOARD, answer, notation=notation).verdict == "shortest"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("Move disk 1 from 0 to 1. Move disk 2 from 0 to 2. Move disk 1 from 1 to 2.", "shortest"),
        ("Move disk 2 from 0 to 1. Move disk 1 from 0 to 2. Move disk 2 from 1 to 2.", "illegal"),
        ("Move the small disk from 0 to 1.", "unreadable"),
        ("Move 1 from 0 to 1\nMove 2 from 0 to 2", "unreadable"),  # a disc, or a count
        ("Move 1 to peg 1. Move 2 to peg 2.", "unreadable"),
        ("2 0 2\n1 1 2", "unreadable"),
        ("Move disk 1 from 0 to 1\nMove disk 2 from 0 to 2", "unfinished"),
        ("12 10", "unreadable"),  # one move, or two
        ([[1, 0, 1], [2, 0, 2], [1, 1, 2]], "unreadable"),
    ],
    ids=repr,
)
def test_a_piece_that_is_named_must_be_the_one_that_moves(answer, verdict):
    assert fp.hanoi.grade("12//", answer).verdict == verdict


def test_words_that_only_look_like_moves():
    assert fp.slide.grade(BOARD, "Move the left tile.", notation="tile").verdict == "unreadable"
    assert fp.slide.grade("ABC/D_E/GHF", "I move E then F").verdict == "unreadable"


def test_pairs_in_json_text_follow_count_from():
    assert fp.hanoi.grade("1//", '{"moves": [[1, 3]]}', count_from=1).verdict == "shortest"
    assert fp.hanoi.grade("1//", '{"moves": [[0, 2]]}', count_from=1).verdict == "illegal"


@every_puzzle
def test_positions_as_pandas_reads_them_from_parquet(puzzle):
    case = solvable(puzzle)[0]
    column = pa.array([case.states(case.moves)]).to_pandas()
    assert case.call("grade_batch", [case.start], column)[0].verdict == "shortest"


def test_without_proof_the_reward_rests_on_the_lower_bound():
    [board] = fp.slide.generate(1, (6, 6), seed=1)
    answer = fp.solve_slide(board, optimal=False, effort=0)
    grades = pickle.loads(pickle.dumps(fp.slide.grade_batch([board], [answer], time_limit=0)))
    least = fp.slide.estimate(board, heuristic="manhattan") / len(answer)
    assert (grades[0].verdict, pickle.loads(pickle.dumps(grades[0])).reward) == (
        "solved",
        *grades.reward,
    )
    assert least <= grades.reward[0] < 1
