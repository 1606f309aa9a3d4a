"""Rows that might be taken for something else, or might stop a batch."""

import io

import pytest
from helpers import read_csv

import fastpuzzle as fp

BOARD = "1 2 3/4 0 5/7 8 6"  # the blank goes right and down


def test_no_row_aborts_a_batch():
    class Hostile(list):
        def __len__(self):
            raise RuntimeError("no length")

    deep = ()
    for _ in range(200_000):
        deep = (deep,)
    for odd in (10**5000, deep, Hostile()):
        rows = [odd, [[1, odd], [3, 0]], [1, 2, odd, 0]]
        for options in ({}, {"blank": 0}):
            batch = fp.solve_slide_batch([*rows, "1 2/0 3"], **options)
            assert batch.status.tolist() == ["invalid"] * 3 + ["optimal"]
        rows = [odd, [[odd], [1]], [[1], odd]]
        batch = fp.solve_dango_batch([*rows, "1/"], goals=[*rows, "/1"], capacity=3)
        assert batch.status.tolist() == ["invalid"] * 3 + ["optimal"]


@pytest.mark.parametrize(
    ("text", "options", "verdicts"),
    [
        (f"moves,tiles\n5 6,{BOARD}\n1 2 3 4,{BOARD}\n", {}, ["shortest", "illegal"]),
        (f"{BOARD};5 6\n{BOARD};5\n", {"moves_column": 2}, ["shortest", "unfinished"]),
        (f"board,moves,score\n{BOARD},5,6,1\n{BOARD},5 6,1\n", {}, ["invalid", "shortest"]),
        ('a,b,moves\n1//,//1,"[[0, 1], [1, 2]]"\n', {"puzzle": "dango", "capacity": 3}, ["longer"]),
        ("tubes,rules,moves\nA/A,water,0to1\n", {"puzzle": "tubes"}, ["shortest"]),
    ],
)
def test_answers_are_never_taken_for_positions(text, options, verdicts):
    fp.grade_file(io.StringIO(text), output := io.StringIO(), **options)
    assert [row["verdict"] for row in read_csv(output.getvalue())] == verdicts
