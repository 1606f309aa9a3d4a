"""Dango against the reference, and the verbs that need no search."""

import itertools
import math
import pickle
import random
from collections import Counter

import pytest
import reference
from helpers import DANGO_GOAL, DANGO_START, dango_problems, shared_rows
from hypothesis import given

import fastpuzzle as fp
from fastpuzzle import dango
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle._search.goal_table import GoalTable
from fastpuzzle.dango._ida import DangoKernel
from fastpuzzle.dango._options import SkewerOptions
from fastpuzzle.dango._parse import read_problem
from fastpuzzle.dango._rules import ball_set
from fastpuzzle.dango._search import space_of

KNOWN_ANSWER = [[1, 2], [1, 2], [0, 1], [2, 1], [2, 0], [1, 2], [1, 2], [1, 2],
                [0, 1], [0, 1], [0, 1], [2, 0], [1, 0], [1, 2], [0, 1], [0, 1]]  # fmt: skip


def ida_search(start, goal, capacities, **bounds):
    encoding, start, goal = read_problem(
        start, goal, SkewerOptions(capacity=capacities, bottom_first=False)
    )
    kernel = DangoKernel(CancelToken(), ida.UNLIMITED, ball_set(encoding, goal).capacities, goal)
    return ida.solve([kernel], start, math.inf, **bounds)


def test_the_classic_problem():
    solution = fp.solve_dango(DANGO_START, DANGO_GOAL)
    assert len(solution) == 16
    assert dango.apply(DANGO_START, KNOWN_ANSWER) == DANGO_GOAL == solution.states()[-1]
    assert pickle.loads(pickle.dumps(solution)) == solution


@given(dango_problems())
def test_moves_match_the_reference(problem):
    start, goal, capacities = problem
    rules = reference.dango_rules(capacities)
    expected = reference.solve(start, goal, rules)
    assert dango.is_solvable(start, goal, capacity=capacities, bottom_first=False) == (
        expected is not None
    )
    assert dango.legal_moves(start, capacity=capacities) == list(
        dict(rules(reference.frozen(start)))
    )
    if expected is None:
        with pytest.raises(fp.UnsolvableError, match="capacity"):
            fp.solve_dango(start, goal, capacity=capacities, bottom_first=False)
        return
    moves = fp.solve_dango(start, goal, capacity=capacities, bottom_first=False).moves
    assert moves == expected
    assert reference.replay(start, moves, rules) == goal
    upside_down = [[skewer[::-1] for skewer in position] for position in (start, goal)]
    assert fp.solve_dango(*upside_down, capacity=capacities, bottom_first=True).moves == expected


@pytest.mark.parametrize(
    "capacities",
    [c for n in (2, 3, 4) for c in itertools.combinations_with_replacement(range(1, 5), n)
     if sum(c) <= 8],
)  # fmt: skip
def test_solvability_needs_no_search(capacities):
    """With all balls different, the reachable positions are exactly those that the rule allows."""
    for count in range(1, min(5, sum(capacities)) + 1):
        balls = iter(range(count))
        goal = tuple(tuple(itertools.islice(balls, capacity)) for capacity in capacities)
        reachable = reference.distances_from(goal, reference.dango_rules(capacities))
        for order in itertools.permutations(range(count)):
            balls = iter(order)
            start = tuple(tuple(itertools.islice(balls, c)) for c in capacities[::-1])[::-1]
            assert dango.is_solvable(
                start, goal, capacity=capacities, bottom_first=False, empty="none"
            ) == (start in reachable)


@pytest.mark.parametrize(
    ("goal", "capacities"),
    [
        (((1, 1, 1), (2, 2, 2), ()), (3, 3, 3)),
        (((1,), (2, 1, 3), (3, 2)), (2, 4, 3)),
        (((1,), (2,), (3,), (4,), ()), (1, 2, 1, 1, 1)),
        (((1, 2), (), (2, 1, 2), (1,)), (2, 1, 3, 2)),
        (((1, 2), (3, 4, 5), ()), (4, 3, 2)),
    ],
)
def test_ida_over_whole_spaces(goal, capacities):
    """Its heuristic never exceeds the distance, and it returns the reference's moves."""
    rules = reference.dango_rules(capacities)
    distance = reference.distances_from(goal, rules)
    for start, length in distance.items():
        assert ida_search(start, goal, capacities, ceiling=0).lower_bound <= length
        codes = ida_search(start, goal, capacities).codes
        expected = next(reference.shortest_paths(start, distance, rules))
        assert [divmod(code, 16) for code in codes] == expected


@pytest.mark.parametrize(
    ("balls", "capacities"),
    [("11122233", (4, 4, 3, 2)), ("1234567", (4, 4, 4)), ("1" * 38 + "23", (16,) * 3)],
)
def test_the_table_and_ida_agree(balls, capacities):
    generator = random.Random(1)
    remaining = iter(balls)
    goal = [list(itertools.islice(remaining, capacity)) for capacity in capacities]
    start, table = goal, None
    for _ in range(20):
        for _ in range(5):
            move = generator.choice(dango.legal_moves(start, capacity=capacities))
            start = dango.apply(start, [move], capacity=capacities, bottom_first=False)
        options = SkewerOptions(capacity=capacities, bottom_first=False)
        encoding, state, goal_state = read_problem(start, goal, options)
        space = space_of(ball_set(encoding, goal_state))
        table = table or GoalTable(space, space.rank(goal_state))
        expected = table.grow_to(space.rank(state), ThreadPool(1), math.inf)
        assert ida_search(start, goal, capacities).codes == expected


def test_lengths_of_all_classic_pairs():
    positions = list(
        reference.distances_from(((1, 1), (2, 2), (3, 3)), reference.dango_rules((3,) * 3))
    )
    goals = [goal for goal in positions if list(dict.fromkeys(sum(goal, ()))) == [1, 2, 3]]
    counts = Counter()
    for goal in goals:  # the other five sixths are these with the colours renamed
        counts.update(fp.solve_dango_batch(positions, goal).lengths.tolist() * 6)
    assert (counts.total(), counts[16], max(counts)) == (810_000, 180, 16)
    published = shared_rows("dango_distance_counts.csv")
    assert counts == {int(row["distance"]): int(row["ordered_pairs"]) for row in published}


def test_sorting_tubes():
    rows = [row for row in shared_rows("sorting_tubes.csv") if float(row["peer_seconds"] or 9) < 1]
    for row in rows:
        solution = fp.solve_dango(row["start"], row["goal"], capacity=int(row["capacity"]))
        assert len(solution) == int(row["shortest"])


def test_the_largest_set_with_a_short_solution():
    goal = [list(range(4 * skewer, 4 * skewer + 4)) for skewer in range(16)]
    start = dango.apply(
        goal, [(0, 1), (15, 3), (15, 0), (7, 15), (1, 7)], capacity=6, bottom_first=False
    )
    solution = fp.solve_dango(start, goal, capacity=6, bottom_first=False)
    assert len(solution) == 5  # four balls move, and three of them block each other
    assert reference.replay(start, solution.moves, reference.dango_rules((6,) * 16)) == goal


def test_labels_come_back_as_given():
    start, goal = [[("a", 1), frozenset()], [2.5], []], [[], [frozenset()], [2.5, ("a", 1)]]
    solution = fp.solve_dango(start, goal, capacity=3, bottom_first=False)
    assert (solution.start, solution.goal) == (start, goal)
    batch = fp.solve_dango_batch(
        [[[1], []], [[True], []]], goals=[[[], [1]], [[], [True]]], capacity=3, bottom_first=False
    )
    assert [repr(solution.goal) for solution in batch] == ["[[], [1]]", "[[], [True]]"]


@pytest.mark.parametrize(
    "moves", ["1to2 0to1", "1>2, 0>1", "1-2 0-1", "[[1, 2], [0, 1]]", ["1to2", (0, 1)]]
)
def test_apply_reads_every_notation(moves):
    assert dango.apply(DANGO_START, moves) == [[2, 3], [1, 2, 1], [3]]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([(0, 1)], "index 0.*skewer 1 is full"),
        ([(0, 2), (2, 0), (2, 0)], "index 2.*skewer 2 is empty"),
        ([(0, 0)], "must leave"),
        ([(-1, 2)], "no skewer -1"),
        ([(0, 1, 2)], "not a move"),
        ("0to2 then", "'then' is not a move"),
    ],
)
def test_apply_names_the_fault(moves, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        dango.apply(DANGO_START, moves)
