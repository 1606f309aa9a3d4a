"""Grading, against the reference."""

import json
import pickle
import random
from dataclasses import astuple

import pandas as pd
import pytest
from cases import cases, every_puzzle, solvable
from helpers import answer_to, check_grades, expected_grade, garbled, read_csv, styled

import fastpuzzle as fp


def submissions(case, count):
    """Yield a start, moves of any quality as they might be written, and what they deserve."""
    chance, rules, distance = random.Random(count), case.problem.rules, case.distance.get
    choices = list(case.problem.words)
    for row in [case] * (count // 2) + case.others(count // 2):
        moves = answer_to(row.position, rules, distance, lambda: chance.choice(choices), chance)
        answer = chance.choice([moves, styled(case.text(moves).split(), chance)])
        is_garbled = chance.random() < 0.1
        answer = garbled(answer, chance) if is_garbled else answer
        yield row.start, answer, expected_grade(row.position, moves, rules, distance), is_garbled


@every_puzzle
def test_grades_agree_with_the_reference(puzzle):
    all_grades, all_wanted, all_garbled = [], [], []
    for case in solvable(puzzle):
        starts, answers, wanted, are_garbled = zip(*submissions(case, 40), strict=True)
        grades = case.call("grade_batch", starts, answers)
        assert list(pickle.loads(pickle.dumps(grades))) == list(grades)
        for row in range(0, 40, 10):
            assert case.call("grade", starts[row], answers[row]) == grades[row]
        all_grades += grades
        all_wanted += wanted
        all_garbled += are_garbled
    check_grades(all_grades, all_wanted, all_garbled)


@every_puzzle
def test_a_goal_that_is_out_of_reach_is_explained(puzzle):
    for case in cases(puzzle):
        for move in case.legal_moves:
            grade, remaining = case.ask("grade", [move]), case.after([move]).length
            assert (grade.shortest, grade.remaining) == (case.length, remaining)
            assert bool(grade.message) == (remaining is None)
            if remaining is None and case.length is not None:
                assert grade.message == "the goal can no longer be reached"


@every_puzzle
def test_a_solution_or_a_batch_may_be_the_answers(puzzle):
    for case in solvable(puzzle, 4):
        grade = case.ask("grade", case.ask("solve"))
        assert astuple(grade) == ("shortest", case.length, case.length, 0, None, "")
        rows = case.others(8)
        starts = [row.start for row in rows]
        grades = case.call("grade_batch", starts, case.call("solve_batch", starts))
        assert grades.verdict.tolist() == [
            "unreadable" if row.length is None else "shortest" for row in rows
        ]


@every_puzzle
def test_only_a_single_call_raises_for_a_faulty_start(puzzle):
    [case] = solvable(puzzle, 1)
    grades = case.call("grade_batch", [case.start, [[]], case.start], [case.moves] * 2 + [None])
    assert grades.verdict.tolist() == ["shortest", "invalid", "unreadable"]
    with pytest.raises(fp.InvalidInputError):
        case.call("grade", [[]], case.moves)
    with pytest.raises(fp.InvalidInputError, match="2 starts but 1 answers"):
        case.call("grade_batch", [case.start] * 2, [case.moves])


@every_puzzle
def test_a_frame_a_file_and_the_pipe_are_graded_alike(puzzle, cli):
    for case in solvable(puzzle, 3):
        answers = [case.text(moves) for moves in (case.moves, case.moves[:1], case.illegal_moves)]
        frame = pd.DataFrame({"start": case.ask("format"), "reply": [*answers, "banana"]})
        verdicts = ["shortest", "unfinished", "illegal", "unreadable"]
        assert case.call("grade_batch", frame, moves_column="reply").verdict.tolist() == verdicts
        command = case.command("grade", "-", moves_column="reply")
        code, out, errors = cli(*command, typed=frame.to_csv(index=False))
        assert (code, [row["verdict"] for row in read_csv(out)]) == (0, verdicts)
        assert "1 shortest, 1 unfinished, 1 illegal, 1 unreadable" in errors
        out = cli(*command, typed=frame.to_json(orient="records", lines=True))[1]
        assert [json.loads(line)["verdict"] for line in out.splitlines()] == verdicts
