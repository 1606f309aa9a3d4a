"""Random boards."""

from collections import Counter

import numpy as np
import pytest
import reference
from helpers import chi_square, read_csv

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle._search.sampling import Deadline, collect


def test_3x3_boards_follow_the_true_distance_counts():
    lengths = fp.solve_slide_batch(slide.generate(100_000, seed=1)).lengths
    counts = slide.analyze((3, 3)).counts
    expected = np.array([sum(counts[:6]), *counts[6:30], sum(counts[30:])]) / 1.8144
    observed = np.bincount(lengths.clip(5, 30) - 5)
    assert chi_square(observed, expected) < 52.6  # 25 degrees of freedom, p = 0.001


def test_a_seed_gives_these_positions_anywhere():
    assert (
        slide.format(slide.generate(1, (4, 4), seed=7)[0])
        == "1 5 0 10/9 14 7 13/6 4 2 15/3 12 8 11"
    )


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
    ],
)
def test_impossible_requests_say_what_is_possible(call, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        call()


def test_a_length_too_rare_to_find(monkeypatch):
    monkeypatch.setattr("fastpuzzle._search.sampling._MAX_FRUITLESS", 2000)
    with pytest.raises(fp.LimitError, match=r"too rare.*easier ones$"):
        slide.generate(1, (2, 7), length=108, seed=1, time_limit=None)


def test_running_out_of_time_names_the_options_that_help():
    with pytest.raises(fp.LimitError, match=r"time limit of 0.01 s.*--time-limit.*--walk"):
        slide.generate(1, (8, 8), length=200, seed=1, time_limit=0.01)
    with pytest.raises(fp.LimitError, match=r"too rare.*--time-limit"):
        collect(1, lambda streams: [None] * len(streams), None, Deadline(0.01), max_fruitless=2**62)


@pytest.mark.parametrize(
    ("shape", "lengths"), [((3, 3), range(10, 21)), ((4, 4), range(30, 9, -10))]
)
def test_a_range_of_lengths(shape, lengths):
    starts = slide.generate(100, shape, length=lengths, unique=True, seed=1)
    assert fp.solve_slide_batch(starts).lengths.tolist() == ([*lengths] * 100)[:100]
    assert len(np.unique(starts, axis=0)) == 100
    assert (slide.generate(7, shape, length=lengths, unique=True, seed=1) == starts[:7]).all()


def test_ranges_on_the_command_line(cli):
    out = cli("slide", "generate", 6, "--length", "10-12")[1]
    assert Counter(len(fp.solve_slide(r["board"])) for r in read_csv(out)) == {10: 2, 11: 2, 12: 2}
    assert "from 0 to 31" in cli("slide", "generate", 9, "--length", "30-33")[2]


def test_a_common_length_is_drawn_uniformly():
    """They are those uniform boards of the seed that have the length."""
    boards = slide.generate(2000, (3, 5), seed=1)
    expected = boards[slide.solve_batch(boards).lengths == 47][:40]
    assert np.array_equal(slide.generate(40, (3, 5), length=47, seed=1), expected)
