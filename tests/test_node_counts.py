"""One number for each search. A refactoring keeps it; a change of method declares the new one."""

import math

import pytest
from helpers import dealt, scrambled
from kernels import (
    goal_cells_of,
    iteration_of,
    on_backend,
    parallel_iteration,
    pattern_search,
    with_databases,
)
from variants import table_kernel

import fastpuzzle as fp
from fastpuzzle import dango, slide
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.slide._domain import SlideDomain
from fastpuzzle.slide._groups import run_of
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._search.planner.iteration import BACKWARDS

# Board 38 of Korf and Felner's fifty (2002): 96 moves to the goal "first".
KORF_FELNER_38 = "10 3 24 12 0 7 8 11 14 21 22 23 2 1 9 17 18 6 20 4 13 15 5 19 16"
HARDEST_3X4 = "0 3 2 1/8 7 6 5/4 11 10 9"  # 53 moves


def test_manhattan_distance():
    boards = [scrambled(slide.goal((6, 6)), 50, seed) for seed in range(30)]
    batch = fp.solve_slide_batch(boards)
    assert (batch.lengths.sum(), batch.nodes.sum()) == (1_310, 9_700_809)


@pytest.mark.parametrize(
    ("shape", "effort", "expected"),
    [
        ((5, 5), 2, (850, 2_860_814)),
        ((7, 7), 0, (2_535, 613_905)),
        ((12, 9), 1, (9_245, 3_332_739)),
        ((18, 18), 1, (51_692, 5_688_783)),
        ((40, 3), 2, (23_241, 14_076_074)),
        ((2, 50), 1, (29_202, 4_372_832)),
    ],
)
def test_without_proof(shape, effort, expected):
    batch = fp.solve_slide_batch(slide.generate(8, shape, seed=1), optimal=False, effort=effort)
    assert (batch.lengths.sum(), batch.nodes.sum()) == expected


def test_insertions():
    boards = slide.generate(4, (20, 20), walk=300, seed=1)
    batch = fp.solve_slide_batch(boards, optimal=False, effort=3)
    assert (batch.lengths.sum(), batch.nodes.sum()) == (1_026, 11_041_871)


@pytest.mark.parametrize(
    ("shape", "goal", "metric", "expected"),
    [
        ((6, 6), "last", "multi", (278, 559_827)),
        ((7, 7), "fringe", "single", (327, 6_866_947)),
    ],
)
def test_grid_boundaries(shape, goal, metric, expected):
    boards = slide.generate(
        20, shape, goal=goal, metric=metric, walk=14 if goal == "last" else 40, seed=1
    )
    batch = fp.solve_slide_batch(boards, goal, metric=metric)
    assert (batch.lengths.sum(), batch.nodes.sum()) == expected


@pytest.mark.parametrize(
    ("shape", "goal", "metric", "expected"),
    [
        ((3, 4), "last", "multi", (227, 10_641)),
        ((3, 4), "fringe", "single", (274, 3_984)),
    ],
)
def test_domain_abstractions(shape, goal, metric, expected):
    options, totals = SlideOptions(goal=goal), [0, 0]
    target = options.rules.goal_in(shape)
    kernel = table_kernel(target.variant(metric), ThreadPool(1), ida.UNLIMITED)
    for board in slide.generate(10, shape, goal=goal, seed=1):
        [goal_cells] = run_of(SlideDomain.parse(board, options).start, target, metric).goal_cells
        attempt = ida.solve([kernel], goal_cells, math.inf)
        totals = [totals[0] + attempt.lower_bound, totals[1] + attempt.nodes]
    assert tuple(totals) == expected


@pytest.mark.parametrize(
    ("shape", "goal", "metric", "expected"),
    [
        ((7, 7), "last", "multi", (587, 586_768)),
        ((18, 18), "last", "multi", (10_146, 5_215_678)),
        ((8, 8), "fringe", "single", (942, 283_066)),
    ],
)
def test_variants_without_proof(shape, goal, metric, expected):
    boards = slide.generate(4, shape, seed=1)
    batch = fp.solve_slide_batch(boards, goal, metric=metric, optimal=False, effort=1)
    assert (batch.lengths.sum(), batch.nodes.sum()) == expected


def test_dango():
    starts, goals = zip(
        *dango.generate(20, "111222333444555", skewers=6, capacity=3, walk=60, seed=1), strict=True
    )
    batch = fp.solve_dango_batch(starts, goals=goals)
    assert (batch.lengths.sum(), batch.nodes.sum()) == (244, 312_542)


def test_small_pattern_databases(backend):
    goal_cells = goal_cells_of(slide.generate(300, (3, 4), seed=1), slide.goal((3, 4)))
    assert with_databases(pattern_search((3, 4), 11, backend), goal_cells)[1] == 312_890


def test_a_parallel_iteration(backend):
    """It finds nothing, so all its subtrees are searched to their ends."""
    (goal_cells,) = goal_cells_of([HARDEST_3X4], slide.goal((3, 4)))
    assert parallel_iteration(pattern_search((3, 4), 11, backend), goal_cells, 51) == (None, 32_553)


@pytest.mark.usefixtures("short_automaton")
def test_a_plan_and_its_sample(backend):
    (goal_cells,) = goal_cells_of([HARDEST_3X4], slide.goal((3, 4)))
    with ThreadPool(2) as pool:
        iteration, _, backwards = iteration_of(goal_cells, (3, 4), 11, 51, pool)
        plan = iteration.plan(BACKWARDS, *backwards[:2])
        on_backend(backend, plan.search)
        assert iteration.run(plan._replace(nodes=iteration.sample(plan, 20, 0))) is None
    assert iteration.costs == [2_812, 3_673_188]


@pytest.mark.usefixtures("short_automaton", "cache")
@pytest.mark.parametrize(("ties", "nodes"), [("first", 7_299_029), ("any", 3_323_542)])
def test_planned_iterations(ties, nodes, monkeypatch):
    monkeypatch.setattr("fastpuzzle.slide._search.planner.tables._COST_FACTOR", 0)
    slide.prepare((3, 6))
    batch = fp.solve_slide_batch(slide.generate(1, (3, 6), seed=3), ties=ties, threads=1)
    assert (batch.lengths.item(), batch.nodes.item()) == (71, nodes)


@pytest.mark.large_tables
def test_4x4(backend):
    goal_cells = goal_cells_of(slide.generate(100, (4, 4), seed=1), slide.goal((4, 4)))
    assert with_databases(pattern_search((4, 4), 15, backend), goal_cells)[1] == 1_381_832


@pytest.mark.large_tables
def test_5x5(backend):
    goal_cells = goal_cells_of([KORF_FELNER_38], slide.goal((5, 5), "first"))
    (path,), nodes = with_databases(pattern_search((5, 5), 0, backend), goal_cells)
    assert (len(path), nodes) == (96, 115_289_120)


@pytest.mark.parametrize(
    ("rules", "proving", "without"), [("ball", 175_604, 47_202), ("water", 27_975, 6_020)]
)
def test_tubes(rules, proving, without):
    levels = [dealt(12, 4, 2, seed) for seed in range(20)]
    assert fp.solve_tubes_batch(levels, rules=rules).nodes.sum() == proving
    assert fp.solve_tubes(dealt(20, 8, 4, 1), rules=rules, optimal=False, effort=0).nodes == without
