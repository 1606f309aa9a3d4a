"""Random problems."""

import json

import numpy as np
import pytest
import reference
from cases import Case, every_puzzle, puzzles_with, solvable, through_json
from helpers import read_csv

import fastpuzzle as fp


def generated(case, n, **sampling):
    """Problems with the goal and the rules of a case, each as the reference sees it."""
    made = case.call("generate", n, **case.problem.size, **sampling)
    rows = []
    for item in made.tolist() if isinstance(made, np.ndarray) else made:
        start, goal = map(reference.frozen, item) if isinstance(item, tuple) else (item, None)
        problem = case.problem._replace(start=reference.frozen(start))
        if goal not in (None, problem.goal):
            assert problem.goal is None, "the goal that was given is not kept"
            rows.append(Case.of(case.puzzle, problem._replace(goal=goal, is_goal=goal.__eq__)))
        elif problem.start in case.steps:
            rows.append(case.at(start))
        else:
            rows.append(Case.of(case.puzzle, problem))
    return rows


def two_lengths(case):
    """Two lengths in a row that random problems have."""
    found = {row.length for row in generated(case, 16, seed=0)}
    longer = max(length for length in found if length - 1 in found)
    return range(longer - 1, longer + 1)


def ends(rows):
    return [(row.position, row.problem.goal) for row in rows]


@every_puzzle
def test_problems_are_solvable_and_shorter_runs_are_prefixes(puzzle):
    for case in solvable(puzzle, 6):
        rows = generated(case, 8, seed=5)
        assert [row.status for row in rows] == ["optimal"] * 8
        assert ends(generated(case, 3, seed=5, threads=1)) == ends(rows)[:3]
        assert ends(generated(case, 8, seed=6)) != ends(rows)


@every_puzzle
def test_lengths_are_exact_and_take_turns(puzzle):
    for case in solvable(puzzle, 4):
        lengths = two_lengths(case)
        rows = generated(case, 3, length=lengths[1], seed=1)
        assert [row.length for row in rows] == [lengths[1]] * 3
        rows = generated(case, 5, length=lengths, seed=1)
        assert [row.length for row in rows] == ([*lengths] * 3)[:5]
        assert ends(generated(case, 3, length=lengths, seed=1)) == ends(rows)[:3]


@every_puzzle
def test_unique_problems_differ(puzzle):
    case = max(solvable(puzzle), key=lambda case: case.length)
    assert len(set(ends(generated(case, 12, unique=True, seed=1)))) == 12


@puzzles_with(lambda domain_type: "walk" in domain_type.usage.sampling)
def test_a_walk_bounds_the_length(puzzle):
    for case in solvable(puzzle, 4):
        assert 0 < max(row.length for row in generated(case, 6, walk=3, seed=1)) <= 3


@every_puzzle
@pytest.mark.parametrize(("name", "value"), [("n", -1), ("length", -1), ("seed", "x")])
def test_faulty_requests_are_refused(puzzle, name, value):
    with pytest.raises(fp.InvalidInputError, match=f"{name} must be"):
        generated(solvable(puzzle, 1)[0], **{"n": 1, name: value})


@every_puzzle
def test_the_command_writes_the_same_problems_and_they_read_back(puzzle, cli):
    for case in solvable(puzzle, 4):
        lengths = two_lengths(case)
        span, rows = f"{lengths[0]}-{lengths[-1]}", generated(case, 4, length=lengths, seed=3)
        code, table, _ = cli(*case.command("generate", 4, length=span, seed=3, **case.problem.size))
        assert (code, [int(row["par"]) for row in read_csv(table)]) == (0, [*lengths] * 2)
        out = cli(puzzle, "batch", "-", "--format", "jsonl", typed=table)[1]
        found = [json.loads(line)["moves"] for line in out.splitlines()]
        assert found == through_json([row.moves for row in rows])
