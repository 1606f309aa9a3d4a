"""Whole spaces."""

import itertools
from collections import Counter

import pytest
import reference
from helpers import DANGO_GOAL, DANGO_START, HARDEST_3X3, shared_rows

import fastpuzzle as fp
from fastpuzzle import dango, slide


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


def test_the_hardest_3x3_boards():
    analysis = slide.analyze((3, 3))
    assert (analysis.states, analysis.diameter) == (181_440, 31)
    assert sorted(analysis.hardest) == [[[6, 4, 7], [8, 5, 0], [3, 2, 1]], HARDEST_3X3]


@pytest.mark.parametrize(
    "shape",
    [(2, 2), (2, 3), (2, 4), (3, 3), (2, 5), pytest.param((3, 4), marks=pytest.mark.large_tables)],
)
def test_boards_match_the_published_counts(shape):
    rows = shared_rows("slide_distance_counts.csv")
    expected = [int(row["count"]) for row in rows if (int(row["rows"]), int(row["cols"])) == shape]
    assert slide.analyze(shape).counts == expected


def test_board_distances():
    origin = ((4, 0, 1), (2, 5, 3))
    distances = slide.distances(origin)
    assert dict(distances.items()) == reference.distances_from(origin, reference.slide_moves)
    assert list(distances.values()) == sorted(distances.values())
    assert distances["0 4 1/2 5 3"] == 1
    assert "0 1 4/2 5 3" not in distances
    assert "nonsense" not in distances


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
    with pytest.raises(fp.LimitError, match="12 cells"):
        slide.analyze((4, 4))
    with pytest.raises(fp.LimitError, match="200,000,000"):
        dango.analyze("0123456789ab", skewers=5, capacity=3)
    with pytest.raises(fp.InvalidInputError, match="do not fit"):
        dango.analyze("1" * 10, capacity=3)
