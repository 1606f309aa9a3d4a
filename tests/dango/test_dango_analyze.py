"""Whole spaces of dango, and counts of shortest solutions."""

import itertools
import pickle
from collections import Counter

import pandas as pd
import pytest
import reference
from helpers import (
    DANGO_GOAL,
    DANGO_START,
    check_all_solutions,
    read_csv,
    shared_rows,
)

import fastpuzzle as fp
from fastpuzzle import dango


def test_the_classic_dango_set():
    analysis = dango.analyze()
    assert (analysis.states, analysis.diameter, analysis.parts) == (900, 16, 1)
    assert len(analysis.hardest) == analysis.counts[16] == 180
    assert (DANGO_START, DANGO_GOAL) in dango.analyze([1, 1, 2, 2, 3, 3]).hardest
    published = shared_rows("dango_distance_counts.csv")
    assert analysis.counts == [int(row["ordered_pairs"]) for row in published]


def test_tower_of_london():
    analysis = dango.analyze("RGB", capacity=(3, 2, 1))
    assert (analysis.states, analysis.diameter) == (36, 8)


@pytest.mark.parametrize(
    ("balls", "capacities"),
    [("1123", (2, 2, 2)), ("11223", (3, 3, 1)), ("1223", (3, 3)), ("112", (1, 2, 1, 2)),
     ("11112", (4, 3, 2, 1)), ("111222", (4, 3, 2)), ("12", (1, 1)), ("12345", (2, 2, 2))],
)  # fmt: skip
def test_dango_sets_match_the_reference(balls, capacities):
    rules = reference.dango_rules(capacities)
    positions = {
        tuple(order[sum(heights[:s]) : sum(heights[: s + 1])] for s in range(len(heights)))
        for order in itertools.permutations(balls)
        for heights in itertools.product(*(range(c + 1) for c in capacities))
        if sum(heights) == len(balls)
    }
    distances = {start: reference.distances_from(start, rules) for start in positions}
    counts = Counter(distance for reached in distances.values() for distance in reached.values())
    analysis = dango.analyze(balls, skewers=len(capacities), capacity=capacities)
    assert (analysis.states, dict(enumerate(analysis.counts))) == (len(positions), counts)
    assert analysis.parts == len({min(reached) for reached in distances.values()})
    assert sorted(tuple(map(reference.frozen, pair)) for pair in analysis.hardest) == sorted(
        (start, goal)
        for start in positions
        for goal, d in distances[start].items()
        if d == max(counts)
    )


def test_dango_distances_and_path_counts():
    origin, rules = reference.frozen(DANGO_GOAL), reference.dango_rules((3, 3, 3))
    distances, expected = dango.distances(origin), reference.distances_from(origin, rules)
    assert dict(distances.items()) == expected
    assert (distances["123/321/"], "12/3/" in distances) == (16, False)
    for position in expected:
        assert distances.paths(position) == len(
            list(reference.shortest_paths(position, expected, rules))
        )


def test_spaces_that_do_not_fit_are_refused():
    with pytest.raises(fp.LimitError, match="200,000,000"):
        dango.analyze("0123456789ab", skewers=5, capacity=3)
    with pytest.raises(fp.InvalidInputError, match="do not fit"):
        dango.analyze("1" * 10, capacity=3)


def test_dango_past_the_tables():
    goal = [list(range(3 * skewer, 3 * skewer + 3)) for skewer in range(5)]
    start = dango.apply(goal, [(0, 1), (2, 3), (4, 0)], capacity=5, bottom_first=False)
    check_all_solutions(
        dango, start, goal, reference.dango_rules((5,) * 5), capacity=5, bottom_first=False
    )


def test_tower_of_london_path_counts():
    for row in shared_rows("tower_of_london.csv"):
        count = dango.count_solutions(row["start"], row["goal"], capacity=(1, 2, 3))
        assert count == int(row["shortest_paths"])


def test_counts_of_shortest_solutions(cli):
    options, rules = {"capacity": (3, 2, 1)}, reference.dango_rules((3, 2, 1))
    problems = dango.generate(50, "RGB", count_solutions=True, seed=1, **options)
    assert [p[:2] for p in problems] == dango.generate(50, "RGB", seed=1, **options)
    starts, goals, counts = zip(*problems, strict=True)
    for start, goal, count in problems:
        distance = reference.all_distances(reference.frozen(goal), rules)
        assert (
            len(list(reference.shortest_paths(reference.frozen(start), distance, rules))) == count
        )
    batch = fp.solve_dango_batch(
        [*starts, "?"], goals=[*goals, "?"], count_solutions=True, **options
    )
    assert pickle.loads(pickle.dumps(batch)).shortest_paths.tolist() == [*counts, -1]
    assert fp.solve_dango_batch(starts, goals=goals, **options).shortest_paths is None
    dealing = "--balls", "RGB", "--capacity", "3,2,1", "--seed", 1, "--count-solutions"
    rows = read_csv(cli("dango", "generate", 50, *dealing)[1])
    assert tuple(int(row["shortest_paths"]) for row in rows) == counts


def test_counts_for_the_tower_of_london(cli):
    rows = shared_rows("tower_of_london.csv")
    typed = "start,goal\n" + "".join("{start},{goal}\n".format(**row) for row in rows)
    out = cli("dango", "batch", "-", "--capacity", "1,2,3", "--count-solutions", typed=typed)[1]
    assert [row["shortest_paths"] for row in read_csv(out)] == [r["shortest_paths"] for r in rows]


def test_a_row_may_ask_for_its_count_of_solutions():
    frame = pd.DataFrame({"start": ["123/321/"] * 2, "count_solutions": [True, False]})
    assert dango.solve_batch(frame, "/133/212").shortest_paths.tolist() == [8, -1]
