"""previous= for dango."""

import json
import random

import pytest

import fastpuzzle as fp
from fastpuzzle import dango


def test_dango_falls_back_on_it(cli):
    goal, generator = [list(range(first, 40, 4)) for first in range(4)], random.Random(1)
    board, moves = goal, []
    for _ in range(1500):
        move = generator.choice(dango.legal_moves(board, capacity=20))
        board = dango.apply(board, [move], capacity=20, bottom_first=False)
        moves.insert(0, f"{move[1]}to{move[0]}")
    off = dango.apply(board, dango.legal_moves(board, capacity=20)[:1], capacity=20)
    solve = [
        "dango",
        "solve",
        off,
        goal,
        "--capacity",
        20,
        "--top-first",
        "--time-limit",
        0,
        "--json",
    ]
    code, out, _ = cli(*solve, "--previous", " ".join(moves))
    best = json.loads(out)["best"]
    assert (code, best["status"], best["length"] <= 1501) == (1, "unproven", True)
    assert dango.apply(off, best["moves"], capacity=20) == goal
    assert json.loads(cli(*solve)[1])["best"] is None


@pytest.mark.parametrize(
    ("previous", "message"),
    [
        (lambda: "0to1", "previous must be a solution as solve_dango"),
        (
            lambda: fp.solve_dango("1//", "/1/", capacity=3),
            "goal=\\[\\[\\], \\['1'\\], \\[\\]\\], not",
        ),
        (
            lambda: fp.solve_dango("1//", "//1", capacity=2),
            "capacity=\\(2, 2, 2\\), not \\(3, 3, 3\\)",
        ),
        (
            lambda: fp.solve_dango("1//", "//1", capacity=3, bottom_first=True),
            "bottom_first=True, not False",
        ),
    ],
)
def test_one_that_does_not_fit_is_refused_by_dango(previous, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        fp.solve_dango("1//", "//1", capacity=3, previous=previous())
