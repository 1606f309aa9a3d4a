"""Tubes of several heights."""

import io
import json
import math
import pickle
import random
from array import array

import pytest
import reference
from helpers import read_csv

import fastpuzzle as fp
from fastpuzzle import tubes
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle.tubes._beam import Beam
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._text.parse import read_level

both_rules = pytest.mark.parametrize("rules", ["ball", "water"])
SHORT = {"capacity": (2, 2, 1), "bottom_first": False}


def mixed_level(seed):
    """(tubes, capacities). Colours may differ in size, and spare tubes be shorter or taller."""
    chance = random.Random(seed)
    sizes = chance.choice(
        [[2, 2, 2], [3, 3], [4, 4], [3, 3, 3], [1, 2, 3], [2, 3, 3], [2, 4], [5, 3]]
    )
    capacities = [*sizes, *chance.choices([1, 1, 2, sizes[-1], 5], k=chance.choice([1, 2, 2]))]
    if len(set(capacities)) == 1:
        capacities.append(1)
    balls = [colour for colour, size in enumerate(sizes, 1) for _ in range(size)]
    in_use = chance.choice([len(sizes), len(capacities)])
    level = reference.dealt_onto(chance, balls, capacities[:in_use]) + ((),) * len(capacities)
    order = chance.sample(range(len(capacities)), len(capacities))
    return [list(level[tube]) for tube in order], tuple(capacities[tube] for tube in order)


def sorts(level, moves, rules, capacity):
    end = reference.replay(level, moves, reference.tubes_rules(rules, capacity))
    return reference.is_sorted(end, capacity)


@both_rules
def test_the_moves_are_the_references(rules):
    outcomes = set()
    for level, capacity in map(mixed_level, range(2000)):
        options = {"rules": rules, "capacity": capacity, "bottom_first": False}
        expected = reference.sort_tubes(level, rules, capacity)
        batch = tubes.solve_batch([level], **options)
        assert (batch[0].moves if batch.ok[0] else None) == expected, (level, capacity)
        assert batch.status[0] == ("unsolvable" if expected is None else "optimal")
        assert tubes.is_solvable(level, **options) == (expected is not None)
        outcomes.add(batch.status[0])
    assert len(outcomes) == 2


@both_rules
def test_a_beam_claims_only_what_it_has_shown(rules):
    found = 0
    for level, capacity in map(mixed_level, range(1000)):
        options = TubesOptions(rules=rules, capacity=capacity, bottom_first=False)
        beam = Beam(CancelToken(), *read_level(level, options).for_kernels())
        beam.run(math.inf, 100, False)
        assert not beam.is_exhausted
        if beam.codes is not None:
            found += 1
            assert sorts(level, [divmod(c, 32) for c in array("H", beam.codes)], rules, capacity)
    assert found > 400


@both_rules
def test_the_later_stages_settle_what_a_beam_misses(rules, monkeypatch):
    for name in ("BEFORE_A_BEAM", "BEFORE_A_WIDE_BEAM", "AT_NO_EFFORT", "FOR_SOLVABILITY"):
        monkeypatch.setattr(f"fastpuzzle.tubes._search._NODES_{name}", 1)
    for level, capacity in map(mixed_level, range(300)):
        options = {"rules": rules, "capacity": capacity, "bottom_first": False}
        is_solvable = reference.sort_tubes(level, "water", capacity) is not None
        rough = tubes.solve_batch([level], optimal=False, effort=0, **options)
        assert tubes.is_solvable(level, **options) == is_solvable
        assert (rough.status[0] == "unsolvable") != is_solvable
        assert not is_solvable or sorts(level, rough[0].moves, rules, capacity)


@pytest.mark.parametrize(
    ("level", "options"),
    [
        ("12/21/", SHORT),
        ("12/21/", {"capacity": "2,2,1"}),
        ([[1, 2], [2, 1], [0]], {"empty": 0, "bottom_first": False}),
        ({"tubes": "12/21/", "capacities": [2, 2, 1]}, {}),
        (
            [{"balls": tube, "capacity": len(tube) or 1} for tube in ([1, 2], [2, 1], [])],
            {"bottom_first": False},
        ),
        (
            {"capacity": 2, "tubes": [{"b": [1, 2]}, {"b": [2, 1]}, {"b": [], "capacity": 1}]},
            {"bottom_first": False},
        ),
        (tubes.apply("12/21/", [], rules="ball", **SHORT), {}),
        (tubes.format("12/21/", **SHORT), {}),
    ],
)
def test_every_way_to_give_the_capacities(level, options):
    solution = tubes.solve(level, rules="ball", **options)
    assert (solution.capacity, solution.moves) == ((2, 2, 1), [(0, 2), (1, 0), (2, 1)])
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_a_colour_in_two_full_tubes_is_not_sorted():
    solution = tubes.solve("RR/R//GG", rules="water", capacity=(2, 1, 3, 2))
    assert solution.goal == [[], [], ["R"] * 3, ["G"] * 2]
    assert "capacity 2,1,3,2" in solution.svg()


def test_a_file_has_capacities_for_each_row():
    output = io.StringIO()
    text = 'tubes,capacity\nRRG/GGR/,"3,3,1"\nRRG/GGR/,3\n'
    fp.solve_file(io.StringIO(text), output, puzzle="tubes", rules="water")
    assert [row["status"] for row in read_csv(output.getvalue())] == ["unsolvable", "optimal"]


def test_the_commands_show_the_capacities(cli):
    words = "tubes", "solve", "12/21/", "--rules=ball", "--capacity=2,2,1"
    assert json.loads(cli(*words, "--json")[1])["capacity"] == [2, 2, 1]
    assert "start\n |1| |2|\n |2| |1| | |\n" in cli(*words, "--steps")[1]


def test_a_huge_capacity_is_refused():
    with pytest.raises(fp.LimitError, match="over 160 balls"):
        tubes.solve("12/21/", rules="ball", capacity=(2, 2, 10**9))


@both_rules
def test_generated_levels(rules):
    capacity = 3, 3, 2, 3, 1
    for level in tubes.generate(20, capacity=capacity, rules=rules, seed=1, unique=True):
        assert (list(map(len, level)), level.capacity) == ([3, 3, 2, 0, 0], capacity)
        assert level.par == len(reference.sort_tubes(level, rules, capacity))
    [level] = tubes.generate(1, 4, capacity=capacity, rules=rules, seed=1)
    assert list(map(len, level)) == [3, 3, 2, 3, 0]
    assert len(tubes.generate(1, capacity=(3,) * 5, rules=rules, seed=1)[0]) == 5
    with pytest.raises(fp.InvalidInputError, match="has 5 heights, but needs one for each"):
        tubes.generate(1, 4, spare=2, capacity=capacity, rules=rules)
