"""Random positions."""

from collections import Counter

import numpy as np
import pytest
import reference

import fastpuzzle as fp
from fastpuzzle import dango, slide
from fastpuzzle._search.sampling import Deadline, collect


def chi_square(observed, expected):
    observed, expected = np.array(observed), np.array(expected)
    return ((observed - expected) ** 2 / expected).sum()


def test_3x3_boards_follow_the_true_distance_counts():
    lengths = fp.solve_slide_batch(slide.generate(100_000, seed=1)).lengths
    counts = slide.analyze((3, 3)).counts
    expected = np.array([sum(counts[:6]), *counts[6:30], sum(counts[30:])]) / 1.8144
    observed = np.bincount(lengths.clip(5, 30) - 5)
    assert chi_square(observed, expected) < 52.6  # 25 degrees of freedom, p = 0.001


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
    assert (
        slide.format(slide.generate(1, (4, 4), seed=7)[0])
        == "1 5 0 10/9 14 7 13/6 4 2 15/3 12 8 11"
    )
    assert [dango.format(end) for end in dango.generate(1, seed=7)[0]] == ["231/2/13", "2/31/132"]


@pytest.mark.parametrize(
    ("shape", "options"),
    [((3, 3), {}), ((2, 3), {"unique": True}), ((5, 3), {"walk": 30}), ((3, 3), {"length": 20}),
     ((3, 3), {"length": 12, "unique": True}), ((4, 4), {"length": 6}), ((5, 5), {"length": 22})],
)  # fmt: skip
def test_boards_are_solvable_and_shorter_runs_are_prefixes(shape, options):
    boards = slide.generate(60, shape, goal="snail", seed=5, **options)
    assert boards.shape == (60, *shape)
    assert np.array_equal(
        slide.generate(7, shape, goal="snail", seed=5, threads=1, **options), boards[:7]
    )
    assert not np.array_equal(slide.generate(7, shape, goal="snail", seed=6, **options), boards[:7])
    lengths = fp.solve_slide_batch(boards, "snail").lengths
    assert 0 <= lengths.min() <= lengths.max() <= options.get("walk", 99)
    if "length" in options:
        assert set(lengths) == {options["length"]}
    if "unique" in options:
        assert len(np.unique(boards, axis=0)) == 60


def test_a_walk_never_undoes_its_last_move():
    assert set(fp.solve_slide_batch(slide.generate(200, walk=5, seed=1)).lengths) == {5}
    problems = dango.generate(50, "1", skewers=3, capacity=3, walk=2, seed=1)
    assert all(start != goal for start, goal in problems)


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


def test_all_that_exist_can_be_had():
    boards = slide.generate(360, (2, 3), unique=True, seed=1)
    everything = reference.distances_from(((1, 2, 3), (4, 5, 0)), reference.slide_moves)
    assert set(map(reference.frozen, boards.tolist())) == set(everything)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: slide.generate(1, length=32), "0 to 31"),
        (lambda: slide.generate(1, (4, 4), length=81), "0 to 80"),
        (lambda: slide.generate(3, length=31, unique=True), "only 2 exist"),
        (lambda: slide.generate(11, (4, 4), length=3, unique=True), "only 10 exist"),
        (lambda: slide.generate(3, walk=1, unique=True), "only 2 exist"),
        (lambda: slide.generate(13, (2, 2), unique=True), "only 12 exist"),
        (lambda: slide.generate(1, length=1, walk=1), "not both"),
        (lambda: slide.generate(-1), "n must be"),
        (lambda: dango.generate(1, capacity=(3, 2, 1), length=5), "--balls"),
        (lambda: dango.generate(1, length=17), "0 to 16"),
        (lambda: dango.generate(181, length=16, unique=True), "only 180 exist"),
        (lambda: dango.generate(901, goal="123/321/", unique=True), "only 900 exist"),
    ],
)
def test_impossible_requests_say_what_is_possible(call, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        call()


def test_a_length_too_rare_to_find():
    with pytest.raises(fp.LimitError, match=r"too rare.*easier ones$"):
        slide.generate(1, (2, 7), length=108, seed=1, time_limit=None)


def test_running_out_of_time_names_the_options_that_help():
    with pytest.raises(fp.LimitError, match=r"time limit of 0.01 s.*--time-limit.*--walk"):
        slide.generate(1, (8, 8), length=200, seed=1, time_limit=0.01)
    with pytest.raises(fp.LimitError, match=r"too rare.*--time-limit"):
        collect(1, lambda streams: [None] * len(streams), None, Deadline(0.01), max_fruitless=2**62)
