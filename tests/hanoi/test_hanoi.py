"""The Tower of Hanoi against known numbers and the reference, and at its limits."""

import json
import random
from collections import Counter
from functools import cache
from itertools import product

import pytest
import reference

import fastpuzzle as fp
from fastpuzzle import hanoi

TOP_FIRST = {"bottom_first": False}


def positions(discs, pegs=3):
    return [reference.hanoi_position(each, pegs) for each in product(range(pegs), repeat=discs)]


def play(start, moves):
    """Return the disc of each move, and the end. The pegs list their bottom disc first."""
    pegs, discs = list(map(list, start)), []
    for source, target in moves:
        discs.append(pegs[source].pop())
        assert not pegs[target] or discs[-1] < pegs[target][-1]
        pegs[target].append(discs[-1])
    return discs, pegs


@cache
def frame_stewart(discs, pegs):
    if discs == 1 or pegs == 3:
        return 2**discs - 1
    return min(
        2 * frame_stewart(aside, pegs) + frame_stewart(discs - aside, pegs - 1)
        for aside in range(1, discs)
    )


def test_the_classic_start():
    assert hanoi.tower(3) == [[3, 2, 1], [], []]
    assert hanoi.tower(2, pegs=5) == [[2, 1], [], [], [], []]
    assert hanoi.format(hanoi.tower(3)) == "123//"
    assert hanoi.format(hanoi.tower(3), bottom_first=True) == "321//"


@pytest.mark.parametrize("discs", range(1, 21))
def test_a_tower_on_three_pegs(discs):
    solution = fp.solve_hanoi(hanoi.tower(discs))
    assert (len(solution), solution.optimal, solution.nodes) == (2**discs - 1, True, 0)
    assert play(solution.start, solution)[1] == solution.goal == hanoi.tower(discs)[::-1]


@pytest.mark.parametrize(("pegs", "max_discs"), [(4, 9), (5, 7), (6, 7)])
def test_towers_on_more_pegs_take_the_frame_stewart_numbers(pegs, max_discs):
    for discs in range(1, max_discs + 1):
        solution = fp.solve_hanoi(hanoi.tower(discs, pegs))
        assert len(solution) == frame_stewart(discs, pegs)
        assert play(solution.start, solution)[1] == hanoi.tower(discs, pegs)[::-1]


def test_ten_discs_on_four_pegs():
    assert len(fp.solve_hanoi(hanoi.tower(10, pegs=4))) == 49  # OEIS A007664


@pytest.mark.parametrize("discs", [1, 2, 3, 4])
def test_the_rule_for_three_pegs_on_all_pairs(discs):
    """Where the largest disc moves twice, and where there are two solutions, it is easily wrong."""
    starts, kinds = positions(discs), Counter()
    for goal in starts:
        distance = reference.distances_from(goal, reference.hanoi_moves)
        batch = fp.solve_hanoi_batch(starts, goal, **TOP_FIRST)
        for start, solution in zip(starts, batch, strict=True):
            paths = list(reference.shortest_paths(start, distance, reference.hanoi_moves))
            assert solution.moves == paths[0], (start, goal)
            if len(paths) > 1 or discs < 4:
                assert [s.moves for s in hanoi.all_solutions(start, goal, **TOP_FIRST)] == paths
            turned = [peg[::-1] for peg in start]
            kinds[tuple(sorted(play(turned, path)[0].count(discs) for path in paths))] += 1
    assert ((1, 2) in kinds, (2,) in kinds) == (discs >= 2, discs >= 3)


def test_the_largest_disc_may_have_to_move_twice():
    solution = fp.solve_hanoi([[3], [2, 1], []], [[2, 1], [3], []])
    assert solution.moves == [(0, 2), (1, 2), (1, 0), (2, 0), (2, 1)]


@pytest.mark.parametrize("discs", [7, 14])
def test_far_pairs_are_as_far_apart_either_way(discs):
    chance = random.Random(discs)
    for _ in range(10):
        pair = [reference.hanoi_position(chance.choices(range(3), k=discs), 3) for _ in range(2)]
        start, goal = ([list(peg[::-1]) for peg in position] for position in pair)
        solution = fp.solve_hanoi(start, goal)
        assert play(start, solution)[1] == goal
        assert len(solution) == len(fp.solve_hanoi(goal, start)) < 2**discs
        assert discs > 7 or solution.moves == reference.solve(*pair, reference.hanoi_moves)


@pytest.mark.parametrize(("discs", "pegs"), [(4, 4), (3, 5), (3, 6)])
def test_the_table_for_more_pegs_on_all_starts(discs, pegs):
    starts = positions(discs, pegs)
    for goal in random.Random(pegs).sample(starts, 2):
        assert [each.moves for each in fp.solve_hanoi_batch(starts, goal, **TOP_FIRST)] == [
            reference.solve(start, goal, reference.hanoi_moves, whole_space=True)
            for start in starts
        ]


def test_the_distances_from_a_tower():
    """There are 2^k positions at a distance that has k ones in binary."""
    analysis = hanoi.analyze(8)
    assert (analysis.states, analysis.parts, len(analysis.hardest)) == (3**8, 1, 2**8)
    assert analysis.counts == [2 ** distance.bit_count() for distance in range(2**8)]
    assert hanoi.analyze(3, pegs=4).counts == hanoi.distances("///123").counts


def test_the_numbers_of_shortest_paths():
    origin = reference.hanoi_position([0, 1, 1, 3], 4)
    distances = hanoi.distances(origin, **TOP_FIRST)
    expected = reference.distances_from(origin, reference.hanoi_moves)
    for position in expected:
        paths = reference.shortest_paths(position, expected, reference.hanoi_moves)
        assert distances.paths(position) == len(list(paths))


def test_with_pegs_to_spare_each_small_disc_may_wait_on_any():
    assert hanoi.count_solutions(hanoi.tower(3, pegs=6)) == 4 * 3


def test_random_problems_of_many_discs():
    for start, goal in hanoi.generate(3, 16, length=40, seed=1):
        assert len(fp.solve_hanoi(start, goal)) == 40
    for start, goal in hanoi.generate(3, 20, walk=9, seed=1):
        assert len(fp.solve_hanoi(start, goal)) <= 9


@pytest.mark.parametrize(("discs", "pegs"), [(20, 3), (13, 4), (11, 5), (10, 6)])
def test_the_largest_sets_are_taken(discs, pegs):
    goal = hanoi.tower(discs, pegs)[::-1]
    start = hanoi.apply(goal, [(pegs - 1, 0), (pegs - 1, 1)])
    assert fp.solve_hanoi(start).moves == [(1, pegs - 1), (0, pegs - 1)]


@pytest.mark.parametrize(
    ("discs", "pegs", "message"),
    [
        (21, 3, "over 20 discs"),
        (64, 3, "over 20 discs"),
        (14, 4, "on 4 pegs, the limit for a search is 13 discs"),
        (12, 5, "limit for a search is 11 discs"),
        (11, 6, "limit for a search is 10 discs"),
        (20, 6, "limit for a search is 10 discs"),
        (1, 7, "over 6 pegs"),
    ],
)
def test_larger_sets_are_refused_before_any_search(discs, pegs, message, cli, monkeypatch):
    monkeypatch.delattr("fastpuzzle.hanoi._domain._space_of")
    start = [list(range(discs, 0, -1)), *[[]] * (pegs - 1)]
    for verb in (hanoi.solve, hanoi.best_moves, hanoi.count_solutions, hanoi.distances):
        with pytest.raises(fp.LimitError, match=message):
            verb(start, time_limit=None)
    assert fp.solve_hanoi_batch([start, "12//"]).status.tolist() == ["limit", "optimal"]
    code, _, errors = cli("hanoi", "solve", json.dumps(start))
    assert (code, message in errors) == (1, True)


def test_a_set_too_large_to_solve_can_be_played():
    start = hanoi.tower(14, pegs=4)
    assert hanoi.legal_moves(start) == [(0, 1), (0, 2), (0, 3)]
    assert hanoi.apply(start, "0to3")[3] == [1]
    assert fp.solve_hanoi(start, start).moves == []


@pytest.mark.parametrize("make", [hanoi.tower, hanoi.analyze])
@pytest.mark.parametrize(
    ("discs", "pegs", "message"),
    [
        (0, 3, "discs .* 1 to 20"),
        (21, 3, "discs .* 1 to 20"),
        (3, 2, "pegs .* 3 to 6"),
        (3, 7, "pegs .* 3 to 6"),
    ],
)
def test_the_size_of_a_set_is_checked(make, discs, pegs, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        make(discs, pegs)


def test_a_size_must_agree_with_a_position():
    with pytest.raises(fp.InvalidInputError, match="discs must be 4"):
        hanoi.analyze(3, goal="1234//")
    with pytest.raises(fp.InvalidInputError, match="pegs must be 3"):
        hanoi.generate(1, pegs=4, start="12//")


def test_the_time_limit_leaves_a_bound():
    goal = reference.hanoi_position([2] * 10, 4)
    with pytest.raises(fp.LimitError, match="time limit") as raised:
        fp.solve_hanoi(hanoi.tower(10, pegs=4), goal, time_limit=0)
    assert 0 < raised.value.lower_bound <= 49


def test_a_notebook_shows_a_very_long_solution_as_text():
    assert "<iframe" in fp.solve_hanoi(hanoi.tower(5))._repr_html_()
    longest = fp.solve_hanoi(hanoi.tower(20))
    assert (longest._repr_html_(), longest._repr_svg_()) == (None, None)
