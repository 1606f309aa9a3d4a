"""Lightly scrambled large boards, without proof."""

import math

import fit_ranking
import numpy as np
import pytest
from kernels import goal_cells_of

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle.slide._rules import undone
from fastpuzzle.slide._search.suboptimal.insertions import solve_by_insertions
from fastpuzzle.slide._search.suboptimal.instance import Instance
from fastpuzzle.slide._search.suboptimal.local_beam import LocalBeam
from fastpuzzle.slide._search.suboptimal.ranking import fitted_weights


def walked(shape, goal_name, walk, seed):
    goal = slide.goal(shape, goal_name)
    [goal_cells] = goal_cells_of(slide.generate(1, shape, goal=goal, walk=walk, seed=seed), goal)
    return Instance(goal_cells, shape, int(np.argmin(goal)))


@pytest.mark.parametrize(("side", "walk"), [(16, 200), (30, 500)])
def test_solutions_are_shorter_than_the_scrambles(side, walk):
    boards = slide.generate(6, (side, side), walk=walk, seed=1)
    batch = fp.solve_slide_batch(boards, optimal=False, effort=4)
    assert all(
        slide.apply(board, solution) == slide.goal((side, side))
        for board, solution in zip(boards, batch, strict=True)
    )
    assert batch.lengths.mean() <= walk


@pytest.mark.parametrize("shape", [(2, 60), (3, 40), (40, 3), (11, 11), (9, 25), (100, 100)])
@pytest.mark.parametrize("goal_name", ["last", "snail"])
def test_any_shape_and_goal_is_solved(shape, goal_name):
    instance = walked(shape, goal_name, 120, seed=2)
    path, nodes = solve_by_insertions(instance, 250, CancelToken(), math.inf)
    assert instance.after(path).goal_cells.tolist() == list(range(math.prod(shape)))
    assert nodes > len(path)


def test_two_swaps_far_apart_are_brought_together():
    goal_cells = np.arange(144, dtype=np.uint16)
    goal_cells[[80, 81, 129, 141]] = 81, 80, 141, 129
    instance = Instance(goal_cells, (12, 12), 143).after(bytes([0, 2, 2, 2, 0, 0, 0, 0, 2] * 2))
    path, _ = solve_by_insertions(instance, 2000, CancelToken(), math.inf)
    assert not instance.after(path).distance


def test_no_time_gives_no_path_and_the_other_stages_still_answer():
    assert solve_by_insertions(walked((20, 20), "last", 300, 1), 250, CancelToken(), 0)[0] is None
    [board] = slide.generate(1, (20, 20), walk=300, seed=1)
    solution = fp.solve_slide(board, optimal=False, time_limit=0)
    assert slide.apply(board, solution) == slide.goal((20, 20))


@pytest.mark.parametrize("seed", range(3))
def test_the_beam_descends_by_the_score_that_is_fitted(seed):
    """A beam of one takes the move that the tool's features score best."""
    weights, instance = fitted_weights()["walked"], walked((12, 13), "snail", 150, seed)
    path = LocalBeam(instance, weights, 1, 200, CancelToken(), math.inf).descend(10)
    assert len(path) > 5

    def score(codes):
        board = instance.after(codes).goal_cells[None].astype(int)
        return fit_ranking.features(board, (12, 13), instance.goal_blank)[0] @ weights.values / 8

    for depth in range(len(path)):
        row, col = divmod(instance.after(path[:depth]).blank, 13)
        moves = [bytes([code]) for code, room in enumerate([row, 11 - row, col, 12 - col]) if room]
        rivals = [path[:depth] + move for move in moves if move != undone(path[:depth][-1:])]
        assert score(path[: depth + 1]) < min(map(score, rivals)) + 4  # closer ones count as equal
