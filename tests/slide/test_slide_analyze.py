"""Whole spaces of boards."""

import pytest
import reference
from helpers import HARDEST_3X3, shared_rows

import fastpuzzle as fp
from fastpuzzle import slide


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


def test_spaces_that_do_not_fit_are_refused():
    with pytest.raises(fp.LimitError, match="12 cells"):
        slide.analyze((4, 4))
