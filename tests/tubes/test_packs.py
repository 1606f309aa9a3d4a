"""Levels for a game: their difficulty, repeats, and the files that hold them."""

import json
import random
from functools import cache
from itertools import permutations

import pyarrow.parquet as pq
import pytest
import reference
from helpers import dealt, read_csv
from test_mixed_capacities import mixed_level

from fastpuzzle import tubes
from fastpuzzle.tubes._canonical import canonical_form
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._text.parse import read_level


def chance_of_getting_stuck(level, capacity):
    """The policy as the manual states it, with exact probabilities."""
    heights, balls = reference.capacities_of(level, capacity), [b for t in level for b in t]

    def is_allowed(source, target, position, after):
        lifted, covered = position[source], position[target]
        is_whole, is_plain = after[source][:1] != lifted[:1], len(set(lifted)) == 1
        if covered:
            is_fuller = len(set(covered)) == 1 and not (is_plain and len(lifted) > len(covered))
            return is_whole or is_fuller
        size = capacity if isinstance(capacity, int) else balls.count(lifted[0])
        return is_whole and (not is_plain or heights[target] == size != heights[source])

    @cache
    def stuck(position):
        steps = reference.tubes_rules("water", capacity)(position)
        allowed = [(move, after) for move, after in steps if is_allowed(*move, position, after)]
        chosen = [step for step in allowed if position[step[0][1]]] or allowed
        if not chosen:
            return float(not reference.is_sorted(position, capacity))
        return sum(stuck(after) for _, after in chosen) / len(chosen)

    return stuck(reference.frozen(level))


def test_difficulty_is_the_share_that_the_manual_states():
    levels = [(dealt(4, 4, 1 + seed % 2, seed).split("/"), 4) for seed in range(40)]
    levels += [([[ball % 2 for ball in map(ord, t)] for t in each], 4) for each, _ in levels[:10]]
    found = []
    for level, capacity in [*levels, *map(mixed_level, range(150))]:
        found.append(tubes.difficulty(level, capacity=capacity, bottom_first=False, empty="none"))
        assert found[-1] == pytest.approx(chance_of_getting_stuck(level, capacity), abs=0.08)
    assert (min(found), max(found), len(set(found)) > 20) == (0, 1, True)


def test_generate_adds_the_difficulty_if_asked():
    options = {"colours": 6, "rules": "water", "seed": 1}
    plain, rated = tubes.generate(5, **options), tubes.generate(5, difficulty=True, **options)
    assert (plain, plain[0].difficulty) == (rated, None)
    assert [level.difficulty for level in rated] == list(map(tubes.difficulty, plain))


def least_copy(level, capacities):
    colours = sorted({ball for tube in level for ball in tube})
    renamed = (
        dict(zip(colours, order, strict=True)) for order in permutations(range(len(colours)))
    )
    return min(
        tuple(sorted((c, tuple(map(name.get, t))) for c, t in zip(capacities, level, strict=True)))
        for name in renamed
    )


def test_levels_have_one_form_exactly_if_they_are_copies():
    chance, pairs = random.Random(1), set()
    levels = [mixed_level(seed) for seed in range(500)]
    levels += [(reference.dealt_onto(chance, "ABCDE" * 2, [2] * 6), (2,) * 6) for _ in range(500)]
    levels += [(reference.dealt_onto(chance, "ABC" * 3, [3] * 3), (3,) * 3) for _ in range(500)]
    for level, capacity in levels:
        options = TubesOptions(rules="ball", capacity=capacity, bottom_first=False)
        pairs.add((canonical_form(read_level(level, options)), least_copy(level, capacity)))
    assert len(pairs) == len(dict(pairs)) == len({copy for _, copy in pairs}) < 800


def test_the_form_of_many_alike_tubes_is_quick_to_find():
    level = [[n, n] for n in range(1, 11)] + [[n, n ^ 1] for n in range(12, 24)] + [[]]
    options = TubesOptions(rules="ball", bottom_first=False)
    forms = {canonical_form(read_level(each, options)) for each in (level, level[::-1])}
    assert len(forms) == 1


def test_unique_levels_are_no_recoloured_copies():
    levels = tubes.generate(30, 3, capacity=3, spare=1, rules="ball", unique=True, seed=1)
    assert len({least_copy(level, [3] * 4) for level in levels}) == 30


@pytest.mark.parametrize("name", ["pack.jsonl", "pack.parquet"])
@pytest.mark.parametrize(("colours", "capacity"), [(["red", "tan"], 3), ([0, 1], [3, 3, 3, 1])])
def test_a_pack_has_lists_and_numbers(name, colours, capacity, cli, tmp_path):
    path, labels = tmp_path / name, ",".join(map(str, colours))
    flags = ["--colours", labels, "--capacity", str(capacity), "--rules=ball", "--count-from=1"]
    assert cli("tubes", "generate", "3", *flags, "--difficulty", "--seed=1", "-o", path)[0] == 0
    if name.endswith("jsonl"):
        rows = list(map(json.loads, path.read_text().splitlines()))
    else:
        rows = pq.read_table(path).to_pylist()
    levels = tubes.generate(3, colours, capacity=capacity, rules="ball", seed=1, difficulty=True)
    shared = {"rules": "ball", "capacity": capacity, "bottom_first": False, "count_from": 1}
    assert rows == [
        shared | {"tubes": level, "difficulty": level.difficulty, "par": level.par}
        for level in levels
    ]
    solved = read_csv(cli("tubes", "batch", path)[1])
    assert [row["length"] for row in solved] == [str(level.par) for level in levels]


def test_levels_to_exclude_may_be_padded():
    game = {"rules": "ball", "bottom_first": True, "seed": 1}
    first, second = tubes.generate(2, [1, 2, 3], **game)
    padded = [tube + [0] * (4 - len(tube)) for tube in first]
    assert tubes.generate(1, [1, 2, 3], exclude=[padded], empty=0, **game) == [second]
