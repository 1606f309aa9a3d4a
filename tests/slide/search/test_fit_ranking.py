"""tools/fit_ranking.py, on courses short enough for a test."""

import math

import fit_ranking
import numpy as np
import pytest
from kernels import goal_cells_of

from fastpuzzle import slide
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle.slide._search.suboptimal import terms
from fastpuzzle.slide._search.suboptimal.beam import BoardBeam
from fastpuzzle.slide._search.suboptimal.instance import Instance
from fastpuzzle.slide._search.suboptimal.ranking import Weights, board_ranking, fitted_weights


@pytest.mark.parametrize("shape", [(2, 9), (5, 5), (11, 4), (9, 10)])
@pytest.mark.parametrize("goal_name", ["last", "snail"])
def test_the_kernel_scores_the_features_that_are_fitted(shape, goal_name):
    weights = np.random.RandomState(1).randint(-9, 10, terms.terms().size)
    weights[0], weights[terms.SQUARED_DISTANCE] = 0, 8  # so that nothing is rounded
    goal = slide.goal(shape, goal_name)
    (goal_cells,) = goal_cells_of(slide.generate(1, shape, goal=goal, seed=1), goal)
    start = Instance(goal_cells, shape, int(np.argmin(goal)))
    beam = BoardBeam(
        board_ranking(shape, start.goal_blank, Weights(weights)), goal_cells.astype(np.uint8), 9
    )
    for _ in range(30):
        assert beam.deepen(1, CancelToken(), math.inf)
        boards = np.array([goal_cells, start.after(beam.path(0)).goal_cells], int)
        before, after = fit_ranking.features(boards, shape, start.goal_blank) @ weights
        assert 8 * beam.score == after - before


def test_a_fit_repeats_on_every_machine():
    course = fit_ranking.Course(1, ((4, 5),), rounds=3, width=20, boards=6)
    weights = fit_ranking.fit(fit_ranking.first_weights(), course)
    assert (abs(weights).sum(), weights @ np.arange(len(weights))) == (2730, 127747)


def test_the_stored_weights_are_for_todays_terms():
    sizes = {kind: len(weights.values) for kind, weights in fitted_weights().items()}
    assert sizes == dict.fromkeys(fit_ranking.COURSES, terms.terms().size)
