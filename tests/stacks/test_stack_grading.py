"""Grading the ways in which moves between stacks are written."""

import random
from dataclasses import astuple

import pytest
from helpers import (
    HARD_LEVEL,
    garbled,
    styled,
)

from fastpuzzle import dango, hanoi, tubes


@pytest.mark.parametrize(
    "answer",
    ["0: 1, 1: 2", "1 0 1\n2 1 2", "0 0 1\n1 1 2", "1 from 0", "0 -> 1 -> 2", "A to B", [1, 2]],
)
def test_numbers_never_pair_up_by_chance(answer):
    assert dango.grade("1//", answer, "//1", capacity=3).verdict == "unreadable"


@pytest.mark.parametrize("move", [{1, 0}, {0: 5, 2: 9}])
def test_a_pair_needs_an_order(move):
    assert dango.grade("12/3/", [move], "2/13/", capacity=3).verdict == "unreadable"


@pytest.mark.parametrize("form", ["{}to{}", "{} -> {}", "({}, {})", "from tube {} into tube {}"])
@pytest.mark.parametrize(
    ("module", "start", "options"),
    [
        (dango, "RG/B/", {"goal": "G/BR/", "capacity": (3, 2, 1)}),
        (tubes, "AB/BA/", {"rules": "ball"}),
        (hanoi, "123//", {}),
    ],
    ids=["dango", "tubes", "hanoi"],
)
def test_ways_to_write_moves(module, start, options, form):
    moves, chance = module.solve(start, **options).moves, random.Random(form)
    for played, verdict in (
        (moves, "shortest"),
        (moves[:-1], "unfinished"),
        ([*moves, (3, 0)], "illegal"),
    ):
        answers = [styled([form.format(*move) for move in played], chance) for _ in range(40)]
        grades = module.grade_batch([start] * 40, answers, **options)
        assert {(grade.verdict, grade.length) for grade in grades} == {(verdict, len(played))}
        spoilt = [garbled(answer, chance) for answer in answers]
        assert set(module.grade_batch([start] * 40, spoilt, **options).verdict) == {"unreadable"}


def test_without_proof_the_lengths_of_a_level_are_unknown():
    grade = tubes.grade(HARD_LEVEL, "0to16", rules="ball", time_limit=0)
    assert astuple(grade)[:5] == ("unfinished", 1, None, None, None)
