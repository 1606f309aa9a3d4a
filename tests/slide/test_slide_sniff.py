"""A right file of boards is never refused, and one that holds a goal is not misread."""

import io
import itertools
import json
import random

import numpy as np
import pytest
from helpers import shuffled

import fastpuzzle as fp
from fastpuzzle import slide


def is_refused(text, **options):
    """No time is given to search, as the first rows are judged before any is solved."""
    summary = fp.solve_file(io.StringIO(text), io.StringIO(), time_limit=0, threads=1, **options)
    return summary.counts["invalid"] > 0


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 3), (2, 5), (3, 4), (4, 4), (5, 5), (9, 9)])
def test_right_files_of_boards_are_never_refused(shape):
    chance = random.Random(str(shape))
    for seed in range(260):
        count = chance.choice([1, 1, 2, 3, 5, 8, 20, 70]) if seed else 1000
        walk = chance.choice([None, "any order", chance.randint(0, 12), chance.randint(10, 90)])
        goal = chance.choice([None, None, None, "first", "snail"])
        if walk == "any order":
            boards = np.array([shuffled(*shape, chance.random()) for _ in range(count)])
        else:
            boards = slide.generate(count, shape, goal=goal, walk=walk, seed=seed)
        if seed % 20:
            assert len(slide.estimate(boards, goal, heuristic="misplaced")) == count
        else:
            text = "\n".join(["board", *map(slide.format, boards)])
            assert not is_refused(text, goal=goal, build_tables=False)


def test_boards_that_depend_on_each_other_are_no_evidence():
    in_order = np.array(list(itertools.islice(itertools.permutations(range(9)), 2000)))
    solvable = in_order[fp.solve_slide_batch(in_order).ok]
    one_game = fp.solve_slide(solvable[0]).states()[:8]
    for boards in (solvable, one_game, [solvable[0]] * 50):
        assert fp.solve_slide_batch(boards).ok.all()


@pytest.mark.parametrize("titles", [("", ""), ("Start:\n", "Goal:\n")])
def test_a_second_grid_is_the_goal_of_solve_and_stops_batch(titles, cli, tmp_path):
    path = tmp_path / "problem.txt"
    path.write_text("{}1 2\n0 3\n\n{}0 2\n1 3\n".format(*titles))
    facts = json.loads(cli("slide", "solve", path, "--json")[1])
    assert (facts["goal"], facts["moves"]) == ([[0, 2], [1, 3]], [1])
    code, _, errors = cli("slide", "batch", path)
    assert (code, "--goal" in errors) == (2, True)
