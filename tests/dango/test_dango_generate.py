"""Random dango problems."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from helpers import chi_square, lengths, read_csv

import fastpuzzle as fp
from fastpuzzle import dango


def test_dango_problems_follow_the_true_distance_counts():
    starts, goals = zip(*dango.generate(5000, "123", capacity=(1, 2, 3), seed=1), strict=True)
    lengths = fp.solve_dango_batch(starts, goals=goals, capacity=(1, 2, 3)).lengths
    counts = np.array(dango.analyze("123", capacity=(1, 2, 3)).counts)
    assert chi_square(np.bincount(lengths), counts * 5000 / 1296) < 26.1  # 8, p = 0.001


def test_problems_of_one_length_are_uniform():
    problems = Counter(map(str, dango.generate(6600, "123", capacity=(1, 2, 3), length=8, seed=1)))
    assert len(problems) == 66
    assert chi_square(list(problems.values()), 100) < 106  # 65, p = 0.001


def test_a_seed_gives_these_positions_anywhere():
    assert [dango.format(end) for end in dango.generate(1, seed=7)[0]] == ["231/2/13", "2/31/132"]


@pytest.mark.parametrize(
    "options",
    [{}, {"length": 9, "unique": True}, {"walk": 4}, {"start": "123/321/", "length": 12},
     {"goal": "11/22/33"}, {"balls": "1122334"}, {"balls": "1123", "skewers": 2},
     {"balls": "111222333444", "skewers": 5, "length": 8}],
    ids=str,
)  # fmt: skip
def test_problems_are_solvable_and_shorter_runs_are_prefixes(options):
    problems = dango.generate(40, seed=5, capacity=3, **options)
    assert dango.generate(7, seed=5, capacity=3, **options) == problems[:7]
    starts, goals = zip(*problems, strict=True)
    batch = fp.solve_dango_batch(starts, goals=goals)
    assert batch.ok.all()
    assert "length" not in options or set(batch.lengths) == {options["length"]}
    for name, ends in (("start", starts), ("goal", goals)):
        assert name not in options or set(map(dango.format, ends)) == {options[name]}


def test_a_walk_never_undoes_its_last_move():
    problems = dango.generate(50, "1", skewers=3, capacity=3, walk=2, seed=1)
    assert all(start != goal for start, goal in problems)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dango.generate(1, capacity=(3, 2, 1), length=5), "--balls"),
        (lambda: dango.generate(1, length=17), "0 to 16"),
        (lambda: dango.generate(31, length=16, unique=True), "only 30 exist"),
        (lambda: dango.generate(901, goal="123/321/", unique=True), "only 900 exist"),
    ],
)
def test_impossible_requests_say_what_is_possible(call, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        call()


def test_generated_problems_say_which_end_is_the_top(cli):
    dealt = cli("dango", "generate", 20, "--length", 9, "--bottom-first", "--seed", 1)[1]
    assert lengths(dealt, puzzle="dango") == lengths(dealt, puzzle="dango", bottom_first=True)
    assert set(lengths(dealt, puzzle="dango")) == {"9"}
    frame = pd.DataFrame(read_csv(dealt))
    assert set(fp.solve_dango_batch(frame).lengths) == {9}


@pytest.mark.parametrize(("n", "options"), [(216, {}), (20, {"length": 4}), (20, {"walk": 3})])
def test_a_recoloured_copy_is_a_repeat(n, options):
    """The Tower of London has 36 x 36 pairs of positions, and each has 6 colourings."""
    options = options | {"balls": "RGB", "capacity": (3, 2, 1), "unique": True, "seed": 1}
    pairs, forms = dango.generate(n, **options), set()
    for start, goal in pairs:
        colours = [ball for skewer in start for ball in skewer]
        forms.add(tuple(tuple(map(colours.index, skewer)) for skewer in start + goal))
    assert len(forms) == n
    assert dango.generate(7, **options) == pairs[:7]


def test_capacities_are_numbers_in_json_lines(cli):
    words = "dango", "generate", "--balls=RGB", "--format=jsonl", "--bottom-first"
    for text, capacity in (("3", 3), ("3,2,1", [3, 2, 1])):
        row = json.loads(cli(*words, "--capacity", text)[1])
        assert (row["capacity"], row["bottom_first"]) == (capacity, True)
