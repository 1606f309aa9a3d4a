"""The methods for hard boards, forced on easy ones. A wrong bound shows as other moves, or none."""

import functools
import logging
import math
import random
import re
import time
from itertools import chain

import numpy as np
import pytest
from helpers import HARDEST_3X3, ROOT, scrambled, solved
from kernels import goal_cells_of, iteration_of, on_backend, parallel_iteration

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle._runtime import table_cache
from fastpuzzle._runtime.table_spec import TableSpec
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._rules import undone
from fastpuzzle.slide._search.ida import pattern_tiers
from fastpuzzle.slide._search.pdb.catalogue import catalogue
from fastpuzzle.slide._search.pdb.specs import index_of
from fastpuzzle.slide._search.planner import planner, tables
from fastpuzzle.slide._search.planner.iteration import BACKWARDS, FORWARDS, HardIteration

pytestmark = pytest.mark.usefixtures("short_automaton")

PLANNED_SHAPES = [(r, c) for r in range(2, 13) for c in range(2, 13) if 17 <= r * c <= 25]


@functools.cache
def problems(shape, count):
    """Random boards and goals: (goal cells, the goal's blank, the first moves from either end)."""
    found = []
    for seed in range(count):
        goal, start = (board.tolist() for board in slide.generate(2, shape, seed=seed))
        if shape == (4, 4):  # its own tables take long for each further cell of the blank
            goal = slide.goal(shape)
            start = scrambled(goal, 50, seed)
        [goal_cells] = goal_cells_of([start], goal)
        there = fp.solve_slide(start, goal, build_tables=False).codes
        back = fp.solve_slide(goal, start, build_tables=False).codes
        found.append((goal_cells, int(np.argmin(goal)), (there, undone(back))))
    return found


@pytest.fixture(params=[1, 2])
def pool(request):
    with ThreadPool(request.param) as pool:
        yield pool


@pytest.mark.parametrize("shape", [(3, 3), (2, 5), (3, 4), (6, 2), (4, 4)])
def test_either_end_gives_its_first_moves_and_none_shorter(shape, backend, pool):
    for goal_cells, goal_blank, firsts in problems(shape, 6):
        for threshold in (len(firsts[0]) - 2, len(firsts[0])):
            iteration, *partitions = iteration_of(goal_cells, shape, goal_blank, threshold, pool)
            for direction, (own, first) in enumerate(zip(partitions, firsts, strict=True)):
                plan = iteration.plan(direction, own[0], own[-1])
                on_backend(backend, plan.search)
                assert iteration.run(plan) == (first if threshold == len(first) else None)


def test_samples_estimate_the_nodes(backend):
    pool = ThreadPool(1)
    goal_cells, goal_blank, (first, _) = max(problems((3, 4), 8), key=lambda each: len(each[2][0]))
    iteration, forwards, _ = iteration_of(goal_cells, (3, 4), goal_blank, len(first) - 2, pool)
    plan = iteration.plan(FORWARDS, *forwards[:2])
    _, nodes = parallel_iteration(on_backend(backend, plan.search), goal_cells, iteration.threshold)
    assert iteration.sample(plan, 10**6, 0) == nodes > 3000
    estimates = [iteration.sample(plan, 8, seed) for seed in range(300)]
    assert np.mean(estimates) == pytest.approx(nodes, rel=0.1)
    assert iteration.costs[-1] < nodes / 3


@pytest.fixture
def ran(monkeypatch):
    """Have every iteration with databases planned. Lists the direction of each plan that ran."""
    monkeypatch.setattr(pattern_tiers, "_MIN_PLANNED_CELLS", 0)
    monkeypatch.setattr(pattern_tiers, "_PLANNED_NODES", 1)
    monkeypatch.setattr(planner, "_MIN_NODES", 0)
    monkeypatch.setattr(planner, "_SAMPLES", 10_000)
    monkeypatch.setattr(tables, "_COST_FACTOR", 1e-9)
    directions, generator = [], random.Random(1)

    def any_plan(iteration, partitions, *arguments, cheapest=planner.cheapest_plan):
        """The kernel's own search mostly wins on these boards, so others are taken by chance."""
        plans = [iteration.plan(way, own[0], own[-1]) for way, own in partitions.items() if own]
        return generator.choice([*plans, cheapest(iteration, partitions, *arguments)[0]]), 0

    def run(iteration, plan, itself=HardIteration.run):
        directions.append(plan.direction)
        return itself(iteration, plan)

    monkeypatch.setattr(planner, "cheapest_plan", any_plan)
    monkeypatch.setattr(HardIteration, "run", run)
    return directions


@pytest.fixture
def boards_and_moves():
    boards = slide.generate(12, (3, 4), seed=3)
    slide.prepare((3, 4))
    return boards, [solution.codes for solution in fp.solve_slide_batch(boards)]


@pytest.mark.parametrize("has_beam", [True, False])
def test_plans_give_the_moves_of_the_plain_search(boards_and_moves, ran, monkeypatch, has_beam):
    boards, expected = boards_and_moves
    if not has_beam:  # a search from the goal then finds solutions, which are not the first
        monkeypatch.setattr(planner, "HIGHEST_EFFORT", 0)
    assert [solution.codes for solution in fp.solve_slide_batch(boards, threads=2)] == expected
    assert set(ran) == {FORWARDS, BACKWARDS}
    for board, first in zip(boards, expected, strict=True):
        solution = fp.solve_slide(board, ties="any")
        assert (len(solution), solution.optimal) == (len(first), True)
        assert slide.apply(board, solution) == slide.goal((3, 4))


@pytest.mark.large_tables
def test_plans_on_4x4(request):
    boards = slide.generate(8, (4, 4), seed=3)
    slide.prepare((4, 4))
    expected = [solution.codes for solution in fp.solve_slide_batch(boards)]
    ran = request.getfixturevalue("ran")
    assert [solution.codes for solution in fp.solve_slide_batch(boards)] == expected
    assert fp.solve_slide_batch(boards, ties="any").lengths.tolist() == list(map(len, expected))
    assert set(ran) == {FORWARDS, BACKWARDS}


def test_any_tie_spares_the_last_iteration(boards_and_moves, ran, monkeypatch):
    boards, expected = boards_and_moves
    thresholds = []
    monkeypatch.setitem(planner._BEAMS, "any", 1000)
    monkeypatch.setattr(HardIteration, "run", lambda self, *_: thresholds.append(self.threshold))
    longest = max(range(len(boards)), key=lambda row: len(expected[row]))
    solution = fp.solve_slide(boards[longest], ties="any")
    assert max(thresholds) + 2 == len(solution) == len(expected[longest])


@pytest.mark.parametrize("lacking", ["tables", "samples"])
def test_a_lack_of_memory_changes_no_moves(boards_and_moves, ran, monkeypatch, lacking):
    def refuse(*_, **__):
        raise MemoryError

    boards, expected = boards_and_moves
    replaced = {
        "tables": (TableSpec, "obtain", lambda *_, **__: None),
        "samples": (HardIteration, "sample", refuse),
    }
    monkeypatch.setattr(*replaced[lacking])
    assert [fp.solve_slide(board).codes for board in boards[:4]] == expected[:4]
    assert BACKWARDS not in ran


def test_getting_tables_takes_none_of_the_time_limit(boards_and_moves, ran, monkeypatch):
    def slowly(*arguments, itself=tables.load_partitions):
        time.sleep(next(delays, 0))
        return itself(*arguments)

    boards, expected = boards_and_moves
    longest, delays = max(range(len(boards)), key=lambda row: len(expected[row])), iter([3.2])
    monkeypatch.setattr(planner, "load_partitions", slowly)
    monkeypatch.setattr(planner, "_SAMPLES", 0)
    assert fp.solve_slide_batch(boards[[longest]], time_limit=3)[0].codes == expected[longest]
    assert next(delays, None) is None


def test_time_that_runs_out_in_a_plan_leaves_a_true_bound(boards_and_moves, ran, monkeypatch):
    def late(iteration, *arguments, itself=HardIteration.sample, **options):
        if iteration.threshold == length - 2:
            time.sleep(max(0, iteration.deadline - planner.now()) + 0.01)
        return itself(iteration, *arguments, **options)

    boards, expected = boards_and_moves
    length, longest = max((len(codes), row) for row, codes in enumerate(expected))
    monkeypatch.setattr(HardIteration, "sample", late)
    with pytest.raises(fp.LimitError) as raised:
        fp.solve_slide(boards[longest], time_limit=1.5, ties="any")
    assert raised.value.lower_bound <= length - 2


def test_a_callers_own_alarm_is_not_taken_for_the_time_limit(boards_and_moves, ran, monkeypatch):
    def ring(*_):
        raise TimeoutError("the alarm")

    monkeypatch.setattr(planner, "cheapest_plan", ring)
    with pytest.raises(TimeoutError, match="the alarm"):
        fp.solve_slide_batch(boards_and_moves[0], threads=1)


def stored_names():
    return {table.name for table in table_cache.stored_tables()}


def test_only_hard_boards_that_may_build_add_tables(cache, caplog, monkeypatch):
    monkeypatch.setattr(tables, "_COST_FACTOR", 0)
    slide.prepare((3, 6))
    prepared = stored_names()
    easy = [scrambled(slide.goal((3, 6)), 50, seed) for seed in range(100)]
    assert fp.solve_slide_batch(easy).nodes.max() < 400_000
    [hard] = slide.generate(1, (3, 6), seed=3)  # about five million nodes
    first = fp.solve_slide(hard, build_tables=False)
    assert stored_names() == prepared
    with caplog.at_level(logging.INFO, "fastpuzzle"):
        assert fp.solve_slide(hard) == first
    assert stored_names() > prepared
    assert "building the table" in caplog.text


def test_only_the_partitions_that_are_paid_for_are_built(cache):
    load, pool = functools.partial(tables.load_partitions, (3, 4)), ThreadPool(1)
    assert load(11, 9, 1000, math.inf, pool) == []
    assert load(11, 9, 1e9, 0, pool) == []
    assert stored_names() == set()
    assert len(load(11, 2, 0, math.inf, pool)) == 2
    assert 2 <= len(load(11, 9, 0, 0, pool)) < 9


@pytest.mark.usefixtures("short_automaton")
def test_saved_nodes_pay_for_more_tables_than_searched_ones(cache):
    load, pool = functools.partial(tables.load_partitions, (3, 4), 11, 2), ThreadPool(1)
    assert load(10**7, math.inf, pool) == []
    tables.credit_savings((3, 4), 10**7)
    assert len(load(0, math.inf, pool)) == 2


@pytest.mark.parametrize("shape", [shape for shape in PLANNED_SHAPES if shape[0] >= shape[1]])
def test_a_catalogue_has_partitions_for_every_goal_in_under_2_gb(shape):
    cells, patterns = range(shape[0] * shape[1]), set()
    for blank in cells:
        partitions = list(catalogue(shape, blank))
        assert len(partitions) >= 8
        for lookups in partitions:
            assert sorted([*chain(*(lookup.goal_cells for lookup in lookups)), blank]) == list(
                cells
            )
            assert len(lookups) == (len(cells) + 4) // 6
            patterns |= {lookup.pattern for lookup in lookups}
    megabytes = round(sum(index_of(pattern).size for pattern in patterns) / 1e6)
    manual = (ROOT / "docs/reference/tables.md").read_text("utf-8")
    assert re.search(rf"(?m)^\| {shape[1]}x{shape[0]} \|.* {megabytes:,} MB \|$", manual)
    assert megabytes < 2000


def test_ties_is_taken_wherever_a_solution_is_asked_for(cli):
    dango = "123/321/", "/133/212"
    assert len(fp.solve_slide(HARDEST_3X3, ties="any")) == 31
    assert fp.solve_dango(*dango, ties="any") == fp.solve_dango(*dango)
    assert fp.solve_dango_batch(dango[:1], dango[1], ties="any")[0] == fp.solve_dango(*dango)
    assert solved("board\n1 2 3/4 5 6/7 0 8\n", ties="any")[0][0]["length"] == "1"
    for command in (["slide", "solve", "8 6 7/2 5 4/3 0 1"], ["dango", "solve", *dango]):
        assert cli(*command, "--ties", "any") == cli(*command)


@pytest.mark.parametrize("ties", ["last", "", None, True, ["any"], np.array(["any", "any"])])
def test_unknown_ties_are_named(ties):
    with pytest.raises(fp.InvalidInputError, match='ties must be "first" or "any", not '):
        fp.solve_slide(HARDEST_3X3, ties=ties)
