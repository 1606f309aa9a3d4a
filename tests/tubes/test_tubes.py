"""Ball Sort and Water Sort: the searches, against the reference solver."""

import math
import pickle
import random
from array import array
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pandas as pd
import pytest
import reference
from helpers import HARD_LEVEL, dealt, shared_path, shared_rows, solved
from hypothesis import given, settings
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle import tubes
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.memory import reserved
from fastpuzzle.tubes._beam import Beam
from fastpuzzle.tubes._fringe import FringeSearch
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._text.parse import read_level

LEVEL = "RGBR/GBRG/BRGB//"
both_rules = pytest.mark.parametrize("rules", ["ball", "water"])


@st.composite
def levels(draw, max_balls=12):
    """(tubes, capacity): at the start or in mid-game, and a colour may fill several tubes."""
    chance = random.Random(draw(st.integers(0, 10**9)))
    capacity = chance.randint(2, 5)
    full, spare = chance.randint(2, max(2, max_balls // capacity)), chance.choice([0, 1, 1, 2, 3])
    colours = chance.choice([full, full, chance.randint(2, full)])
    balls = [colour % colours + 1 for colour in range(full)] * capacity
    chance.shuffle(balls)
    places = [tube for tube in range(full + chance.randint(0, spare)) for _ in range(capacity)]
    level = [[] for _ in range(full + spare)]
    for ball, tube in zip(balls, chance.sample(places, len(balls)), strict=True):
        level[tube].append(ball)
    return chance.sample(level, len(level)), capacity


def for_kernels(level, rules, capacity=None):
    return CancelToken(), *read_level(
        level, TubesOptions(rules=rules, capacity=capacity, bottom_first=False)
    ).for_kernels()


def sorts(level, moves, rules, capacity):
    end = reference.replay(level, moves, reference.tubes_rules(rules, capacity))
    return reference.is_sorted(end, capacity)


def is_sound(solution):
    return sorts(solution.start, solution.moves, solution.rules, solution.capacity)


@both_rules
@settings(max_examples=400)
@given(levels())
def test_the_moves_are_the_references(rules, problem):
    level, capacity = problem
    expected = reference.sort_tubes(level, rules, capacity)
    assert tubes.is_solvable(level, capacity=capacity, bottom_first=False) == (expected is not None)
    if expected is None:
        with pytest.raises(fp.UnsolvableError, match=f"{rules} rules, capacity {capacity}"):
            tubes.solve(level, rules=rules, capacity=capacity, bottom_first=False)
        return
    solution = tubes.solve(level, rules=rules, capacity=capacity, bottom_first=False)
    assert (solution.moves, solution.optimal) == (expected, True)
    assert (len(solution), solution.lower_bound) == (len(expected),) * 2
    moving = reference.tubes_rules(rules, capacity)
    states = [reference.replay(level, expected[:n], moving) for n in range(len(expected) + 1)]
    assert (solution.states(), solution.goal) == (states, states[-1])
    assert (
        tubes.apply(level, expected, rules=rules, capacity=capacity, bottom_first=False)
        == states[-1]
    )


@both_rules
@settings(max_examples=400)
@given(levels())
def test_the_beam_settles_solvability(rules, problem):
    """A narrow one may miss a solution, but never denies it."""
    level, capacity = problem
    is_solvable = reference.sort_tubes(level, "water", capacity) is not None
    for width, is_hasty in ((1, False), (10**6, False), (10**6, True)):
        beam = Beam(*for_kernels(level, rules, capacity))
        beam.run(math.inf, width, is_hasty)
        assert not (beam.is_exhausted and is_solvable)
        assert beam.codes is None or sorts(
            level, [divmod(code, 32) for code in array("H", beam.codes)], rules, capacity
        )
        assert width == 1 or (beam.codes is None) == beam.is_exhausted


@both_rules
@settings(max_examples=200)
@given(levels())
def test_the_bound_falls_by_at_most_one_a_move(rules, problem):
    level, capacity = problem
    bound = FringeSearch(*for_kernels(level, rules, capacity)).threshold
    assert (bound == 0) == reference.is_sorted(level, capacity)
    moves = dict(reference.tubes_rules(rules, capacity)(reference.frozen(level)))
    assert tubes.legal_moves(level, capacity=capacity, bottom_first=False) == list(moves)
    for after in moves.values():
        assert FringeSearch(*for_kernels(after, rules, capacity)).threshold >= bound - 1


def test_a_ball_may_go_straight_from_one_final_tube_to_another():
    solution = tubes.solve("BB/ABBA/ABABB/BABB", rules="ball", capacity=5)
    assert (len(solution), is_sound(solution)) == (11, True)


@both_rules
@given(levels(max_balls=9))
def test_best_moves(rules, problem):
    level, capacity = problem
    if (path := reference.sort_tubes(level, rules, capacity)) is not None:
        afters = reference.tubes_rules(rules, capacity)(reference.frozen(level))
        rests = {move: reference.sort_tubes(after, rules, capacity) for move, after in afters}
        best = [move for move, rest in rests.items() if rest is not None and len(rest) < len(path)]
        assert tubes.best_moves(level, rules=rules, capacity=capacity, bottom_first=False) == best


@both_rules
def test_every_stage_keeps_the_answer(rules, monkeypatch):
    """Small levels go through the pauses and beams that only hard ones reach."""
    batch = [dealt(6, 4, spare, seed) for spare in (1, 2) for seed in range(30)]
    expected = fp.solve_tubes_batch(batch, rules=rules)
    assert set(expected.status) == {"optimal", "unsolvable"}
    for name in ("BEFORE_A_BEAM", "BEFORE_A_WIDE_BEAM", "AT_NO_EFFORT", "FOR_SOLVABILITY"):
        monkeypatch.setattr(f"fastpuzzle.tubes._search._NODES_{name}", 2)
    monkeypatch.setattr("fastpuzzle.tubes._search._FIRST_WIDTH", 1)
    assert fp.solve_tubes_batch(batch, rules=rules).codes.tolist() == expected.codes.tolist()
    assert list(map(tubes.is_solvable, batch)) == expected.ok.tolist()
    quickest = fp.solve_tubes_batch(batch, rules=rules, ties="any")
    assert quickest.status.tolist() == expected.status.tolist()
    assert quickest.lengths.tolist() == expected.lengths.tolist()
    rough = fp.solve_tubes_batch(batch, rules=rules, optimal=False, effort=0)
    assert rough.ok.tolist() == expected.ok.tolist()
    assert "unproven" in rough.status
    for row in np.flatnonzero(expected.ok):
        assert is_sound(quickest[row])
        assert is_sound(rough[row])
        assert rough[row].lower_bound <= expected.lengths[row] <= len(rough[row])
        assert rough[row].optimal == (rough[row].lower_bound == len(rough[row]))


@pytest.mark.parametrize("name", ["ball_sort.csv", "water_sort.csv", "tubes_hard.csv"])
def test_public_levels(name):
    rows = shared_rows(name)
    lines = shared_path(name).read_text().splitlines(keepends=True)
    known = [line for line, row in zip(lines[1:], rows, strict=True) if row["shortest"]]
    for row in solved("".join([lines[0], *known]), puzzle="tubes")[0]:
        assert row["shortest"] == (row["length"] or row["status"])
        moves = [tuple(map(int, move.split("to"))) for move in row["moves"].split()]
        assert not moves or sorts(
            row["tubes"].split("/"), moves, row["rules"], int(row["capacity"])
        )


@both_rules
@pytest.mark.parametrize(
    ("colours", "capacity", "spare"), [(20, 8, 4), (2, 80, 2), (8, 20, 3), (22, 2, 2)]
)
def test_the_largest_levels_without_proof(rules, colours, capacity, spare):
    level = dealt(colours, capacity, spare, 1)
    solution = tubes.solve(level, rules=rules, optimal=False, effort=1)
    assert is_sound(solution)
    assert solution == tubes.solve(level, rules=rules, optimal=False, effort=1, threads=1)
    assert tubes.is_solvable(solution.states()[len(solution) // 2])


@pytest.mark.parametrize("apart", [0, 1, 80])
def test_the_tallest_tubes(apart):
    level = [[1] * (160 - apart), [1] * apart]
    assert len(tubes.solve(level, capacity=160, bottom_first=False, rules="ball")) == apart
    assert len(tubes.solve(level, capacity=160, bottom_first=False, rules="water")) == min(apart, 1)


def test_a_large_level_is_shown_unsolvable():
    with pytest.raises(fp.UnsolvableError, match="no order of moves"):
        tubes.solve(dealt(20, 8, 2, 1), rules="ball")


def test_tubes_that_look_alike_are_searched_once():
    assert tubes.solve("ABCDEF/" * 6 + "/", rules="water").nodes < 200


def test_the_time_limit_leaves_a_bound_and_a_solution():
    with pytest.raises(fp.LimitError, match="time limit .*--no-optimal") as caught:
        tubes.solve(HARD_LEVEL, rules="ball", time_limit=0)
    best = caught.value.best
    assert (is_sound(best), best.optimal) == (True, False)
    assert 80 < caught.value.lower_bound == best.lower_bound < len(best)
    assert is_sound(tubes.solve(HARD_LEVEL, rules="ball", optimal=False, time_limit=0))


def test_the_memory_budget_is_kept_and_given_back(monkeypatch):
    before = reserved()
    monkeypatch.setenv("FASTPUZZLE_MEMORY", f"{before // 10**6 + 20}MB")
    with pytest.raises(fp.LimitError, match="memory budget .* FASTPUZZLE_MEMORY") as caught:
        tubes.solve(HARD_LEVEL, rules="ball", time_limit=None)
    assert reserved() <= before
    assert is_sound(caught.value.best)
    assert is_sound(tubes.solve(HARD_LEVEL, rules="ball", optimal=False))
    batch = fp.solve_tubes_batch([HARD_LEVEL, LEVEL], rules="ball", time_limit=None)
    assert batch.status.tolist() == ["limit", "optimal"]


def test_hints_never_grow_longer():
    options = {"rules": "ball", "optimal": False}
    good = tubes.solve(HARD_LEVEL, effort=4, **options)
    assert len(good) < len(tubes.solve(HARD_LEVEL, effort=0, **options))
    for played, position in islice(enumerate(good.walk()), 0, 20, 10):
        hint = tubes.solve(position, effort=0, previous=good, **options)
        assert (len(hint) <= len(good) - played, is_sound(hint)) == (True, True)


@pytest.mark.parametrize(
    ("previous", "message"),
    [
        ([(0, 3)], "must be a solution as solve_tubes"),
        (fp.solve_tubes(LEVEL, rules="ball"), "has rules='ball', not 'water'"),
        (fp.solve_tubes(LEVEL + "/", rules="water"), "other tubes or other balls"),
    ],
)
def test_a_previous_solution_must_fit(previous, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        tubes.solve(LEVEL, rules="water", previous=previous)


def test_a_solution_shows_its_rules():
    solution = fp.solve_tubes("GR/RG/", rules="ball", bottom_first=True)
    assert (solution.rules, solution.capacity, solution.bottom_first) == ("ball", 2, True)
    assert repr(solution).endswith("(1, 2)]; ball rules, capacity 2, bottom ball first>")
    assert solution.goal == [["G", "G"], [], ["R", "R"]]
    assert "ball rules, capacity 2, bottom ball first" in solution.svg()


def test_a_picture_pours_a_whole_run_and_keeps_labels_as_text():
    level = [["<b>", "<b>", "red"], ["red", "red", "<b>"], []]
    picture = tubes.solve(level, rules="water", bottom_first=False).svg()
    assert picture.count("<animateTransform") == 5
    assert ("<b>" in picture, "&lt;b&gt;" in picture) == (False, True)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("0to1", "'R' from tube 0 cannot go on 'G' in tube 1"),
        ("3to0", "tube 3 is empty"),
        ("0to2", "tube 2 is full"),
        ("0to0", "the ball must leave tube 0"),
        ("0to24", "there is no tube 24"),
    ],
)
def test_an_illegal_move_is_named(move, reason):
    with pytest.raises(fp.InvalidInputError, match=f"index 0.*{reason}"):
        tubes.apply("R/G/RG/", move, rules="ball")


def test_a_batch_keeps_every_row():
    wide = dealt(20, 2, 4, 0)  # its codes pass one byte
    rows = [LEVEL, "BC/CBA/BCA/A", "RG/??/", None, wide, "RR/"]
    batch = fp.solve_tubes_batch(iter(rows), rules="water")
    assert batch.status.tolist() == ["optimal", "unsolvable", *["invalid"] * 2, *["optimal"] * 2]
    moves = tubes.solve(wide, rules="water").moves
    assert batch[4].moves == moves
    codes = batch.codes[batch.offsets[4] : batch.offsets[5]]
    assert [divmod(code, 32) for code in codes.tolist()] == moves
    assert (codes.tobytes(), codes.max() > 255) == (batch[4].codes, True)
    assert batch.first_codes.tolist() == [3, -1, -1, -1, codes[0], -1]
    assert np.diff(batch.offsets).tolist() == np.maximum(batch.lengths, 0).tolist()
    stored = pickle.loads(pickle.dumps(batch))
    assert (stored[4], str(stored.error(1))) == (batch[4], str(batch.error(1)))


def test_threads_and_executors_change_nothing():
    many = [dealt(7, 4, 2, seed) for seed in range(600)]
    alone = fp.solve_tubes_batch(many, rules="ball", threads=1)
    with ThreadPoolExecutor(2) as executor:
        for options in ({"threads": 3}, {"executor": executor}):
            assert np.array_equal(
                tubes.solve_batch(many, rules="ball", **options).codes, alone.codes
            )


def test_a_frame_has_rules_for_each_row():
    columns = {"level": [1, 2, 3], "tubes": ["AABB/BBAA/"] * 3, "rules": ["ball", "Water", None]}
    batch = fp.solve_tubes_batch(pd.DataFrame(columns))
    assert batch.lengths.tolist() == [6, 3, -1]
    assert "the rules are missing" in str(batch.error(2))


@both_rules
def test_generated_levels_have_their_par(rules):
    options = {"capacity": 3, "spare": 1, "rules": rules, "seed": 5}
    found = tubes.generate(40, 3, **options)
    assert [level.par for level in found] == [
        len(reference.sort_tubes(level, rules, 3)) for level in found
    ]
    assert all(list(map(len, level)) == [3, 3, 3, 0] and level.par for level in found)
    assert tubes.generate(7, 3, threads=1, **options) == found[:7]
    assert tubes.generate(7, 3, **options | {"seed": 6}) != found[:7]


def test_lengths_take_turns_from_easy_to_hard():
    options = {"colours": 7, "rules": "water", "length": range(6, 25, 6), "seed": 1}
    found = tubes.generate(12, unique=True, **options)
    assert [level.par for level in found] == [6, 12, 18, 24] * 3
    assert fp.solve_tubes_batch(found, rules="water").lengths.tolist() == [6, 12, 18, 24] * 3
    assert tubes.generate(5, unique=True, threads=1, **options) == found[:5]
    stored = pickle.loads(pickle.dumps(found[0]))
    assert (stored, stored.par, stored.rules) == (found[0], 6, "water")


def test_a_seed_gives_these_levels():
    level = tubes.generate(1, rules="water", length=range(38, 42), seed=1)[0]
    assert tubes.format(level).startswith("GEIJ/JADJ/DBHK/")
    assert (
        tubes.format(tubes.generate(1, 5, rules="ball", length=6, seed=1)[0])
        == "DACA/BBBB/ACCC/ADDD/EEEE//"
    )


def test_lengths_that_do_not_turn_up(monkeypatch):
    monkeypatch.setattr("fastpuzzle.tubes._generate._MAX_FRUITLESS", 200)
    options = {"colours": 2, "capacity": 2, "rules": "ball", "seed": 1}
    with pytest.raises(fp.LimitError, match=r"found 1, .* length 4 \(--length\)"):
        tubes.generate(2, length=range(3, 6), **options)
    with pytest.raises(fp.LimitError, match="found 0, .* too rare"):
        tubes.generate(1, length=9, **options)
    with pytest.raises(fp.LimitError, match="found 2, "):
        tubes.generate(4, unique=True, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": None}, "the rules are missing"),
        ({"colours": 1}, "colours must be"),
        ({"colours": ["red", "red"]}, "different labels"),
        ({"colours": "A_"}, "a sign for no ball"),
        ({"spare": 0}, "spare must be"),
        ({"length": range(5, 5)}, "which is empty"),
        ({"colours": 23}, "over 24 tubes"),
        ({"capacity": 14}, "over 160 balls"),
    ],
)
def test_faulty_options_of_generate(options, message):
    with pytest.raises(fp.PuzzleError, match=message):
        tubes.generate(1, **{"rules": "ball"} | options)
