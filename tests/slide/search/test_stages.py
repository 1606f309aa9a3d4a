"""The parts of the search without proof: turns, the beam, the drift and the sweep."""

import math
from itertools import product

import numpy as np
import pytest
from helpers import made_solvable, manhattan, shuffled
from kernels import goal_cells_of

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle.slide._search.suboptimal import pace, stages, sweep
from fastpuzzle.slide._search.suboptimal.beam import BoardBeam
from fastpuzzle.slide._search.suboptimal.drift import Drift
from fastpuzzle.slide._search.suboptimal.instance import Instance, Stage, Turn
from fastpuzzle.slide._search.suboptimal.ranking import board_ranking, weights_for

UNHURRIED = CancelToken(), math.inf


def instance_of(board, goal):
    (goal_cells,) = goal_cells_of([board], goal)
    return Instance(goal_cells.astype(np.uint16), np.shape(goal), int(np.argmin(goal)))


def random_instance(shape, seed=1):
    goal = shuffled(*shape, seed)
    return instance_of(slide.generate(1, shape, goal=goal, seed=seed)[0], goal)


def drifted(instance, width=10):
    drift = Drift(instance.goal_cells, *instance.shape, instance.goal_blank, width)
    codes, goal_cells = drift.run(2 * len(instance.goal_cells), *UNHURRIED)
    assert goal_cells.tolist() == instance.after(codes).goal_cells.tolist()
    return drift, codes, instance._replace(goal_cells=goal_cells)


def test_the_distance_leaves_out_the_blank():
    board, goal = shuffled(4, 7, seed=1), shuffled(4, 7, seed=2)
    assert instance_of(board, goal).distance == manhattan(board, goal)


@pytest.mark.parametrize("turn", list(map(Turn._make, product((False, True), (1, -1), (1, -1)))))
def test_a_solution_of_a_turned_board_turns_back(turn):
    instance = random_instance((4, 6))
    turned = turn.of(instance)
    assert instance.after(turn.back(stages.by_reduction(turned, CancelToken()))).distance == 0
    assert turn.inverse().of(turned).goal_cells.tolist() == instance.goal_cells.tolist()


def test_a_wide_beam_keeps_its_path_when_it_forgets_dead_ends():
    instance, width = random_instance((7, 7)), 40_000
    ranking = board_ranking(instance.shape, instance.goal_blank, weights_for(instance.shape))
    codes = BoardBeam(ranking, instance.goal_cells.astype(np.uint8), width).run(
        1000, 100, *UNHURRIED
    )
    assert (len(codes) - 20) * width > 2**23  # so it has pruned its links
    assert instance.after(codes).distance == 0


@pytest.mark.parametrize("shape", [(3, 40), (12, 30), (25, 25), (100, 100)])
def test_the_drift_wastes_few_moves(shape):
    instance = random_instance(shape)
    _, codes, rest = drifted(instance)
    assert rest.distance < 2.1 * len(rest.goal_cells)
    assert len(codes) < 1.6 * (instance.distance - rest.distance)


def test_the_drift_recovers_from_stalls():
    goal = slide.goal((40, 40))
    drift, _, rest = drifted(instance_of(made_solvable(np.flipud(goal)), goal))
    assert drift.stalls >= 5
    assert rest.distance < 2.1 * len(rest.goal_cells)


def test_the_drift_gives_up_where_it_stays_stalled():
    instance = random_instance((20, 20))
    drift = Drift(instance.goal_cells, *instance.shape, instance.goal_blank, 10)
    codes, _ = drift.run(0, *UNHURRIED)  # it cannot finish a board
    assert drift.stalls >= 5
    assert len(codes) < 3 * instance.distance


@pytest.mark.parametrize("shape", [(3, 40), (15, 15), (9, 25)])
def test_a_sweep_solves_a_band(shape):
    _, _, near = drifted(random_instance(shape))
    codes, rest, _ = sweep.sweep_band(near, 50, *UNHURRIED)
    assert len(near.goal_cells) - len(rest.goal_cells) in (3 * shape[0], 3 * shape[1])
    assert near.after(codes + stages.by_reduction(rest, CancelToken())).distance == 0


@pytest.mark.parametrize("stalled", ["_drift", "_beam", "sweep_band"])
def test_reduction_takes_over_from_a_stage_that_gets_nowhere(stalled, monkeypatch):
    if stalled == "sweep_band":
        monkeypatch.setattr(sweep, "_MAX_WINDOWS", 0)
    else:
        monkeypatch.setattr(stages.Stages, stalled, lambda _, instance, *__: Stage(b"", instance))
    board = slide.generate(1, (17, 17), seed=1)[0]
    solution = fp.solve_slide(board, optimal=False, effort=1)
    assert slide.apply(board, solution) == solution.goal


@pytest.mark.parametrize("shape", [(8, 8), (20, 20)])
def test_beams_narrow_when_time_runs_short(shape, monkeypatch):
    instance = random_instance(shape)
    floor = len(stages.by_reduction(instance, CancelToken()))
    with monkeypatch.context() as patch:
        patch.setattr(pace, "now", lambda: now() - 9_000)  # so a tenth of the time is left
        hurried = stages.Stages(10, floor, CancelToken(), now() + 1_000)
    codes, nodes = hurried.solve(instance)
    assert instance.after(codes).distance == 0
    assert len(codes) < 0.7 * floor
    assert nodes < 5_000_000
