"""One way through a board, stage by stage, and how wide each stage's beam is.

A large board drifts until its tiles are near their goal cells, and is then swept band by band. What
remains, like any smaller board, goes to one beam. Where a stage stalls or time runs out, reduction
by lines takes over for a line, or for the rest.
"""

from math import isqrt

import numpy as np

from fastpuzzle._model import UInt16
from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle.slide._rules import Metric, longest_push
from fastpuzzle.slide._search.small import whole_table
from fastpuzzle.slide._search.suboptimal.beam import BoardBeam
from fastpuzzle.slide._search.suboptimal.drift import Drift
from fastpuzzle.slide._search.suboptimal.instance import Instance, Stage, Turn
from fastpuzzle.slide._search.suboptimal.pace import Pace
from fastpuzzle.slide._search.suboptimal.ranking import MAX_BEAM_CELLS, board_ranking, weights_for
from fastpuzzle.slide._search.suboptimal.reduction import LineReducer
from fastpuzzle.slide._search.suboptimal.sweep import sweep_band

# By effort, for boards up to 6x6. Larger ones get narrower beams.
_WIDTHS = (40, 200, 640, 2_000, 6_000, 16_000, 40_000, 100_000, 200_000, 400_000, 1_000_000)
_FULL_WIDTH_CELLS = 36
# By effort. From this Manhattan distance on, drifting and sweeping do better than one beam.
_WHOLE_DISTANCE = (800, 1_200, 1_500, 1_800, 2_000, 2_200, 2_300, 2_400, 2_500, 2_600, 2_700)
SWEPT_CELLS = 90  # a sweep leaves the rest to one beam once it has so few, and so short a side
_SWEPT_SIDE = 20
_LAST_CELLS = 8  # finished from a whole table
LONGEST_STALL = 100
_NEAR_ENOUGH = 2  # the tiles' mean distance, where drifting ends
_WIDEST_DRIFT = 20_000
# Insertions take boards of over so many cells, up to this distance, and from this effort on.
_MAX_WHOLE_CELLS, _FURTHEST, _INSERTING_EFFORT = 100, 2_000, 3
_TURN_PENALTIES = {"single": 0, "multi": 448}


class Stages:
    """One pass through the stages. After `longest` moves it gives up beams for reduction."""

    def __init__(
        self,
        effort: int,
        longest: int,
        token: CancelToken,
        deadline: float,
        metric: Metric = "single",
    ) -> None:
        self._metric = metric
        self._longest, self._token, self._deadline = longest, token, deadline
        self._pace = Pace(effort, deadline)
        self._codes = bytearray()
        self._nodes = 0

    def solve(self, instance: Instance) -> tuple[bytes, int]:
        """Return the moves and the nodes."""
        cells, rest = len(instance.goal_cells), instance
        whole_distance = _WHOLE_DISTANCE[self._pace.effort] // (2 if _is_cramped(instance) else 1)
        if cells > MAX_BEAM_CELLS or instance.distance > whole_distance:
            rest = self._take(self._drift(rest))
            while self._pace.quicken():
                rest = self._take(self._drift(rest))
            rest = self._sweep(rest, cells)
        while len(rest.goal_cells) > _LAST_CELLS and rest.distance and self._may_go_on():
            rest = self._take(self._beam(rest, cells)).cropped()
            if rest.distance and not self._pace.quicken():
                rest = self._take(reduce_lines(rest, len(rest.goal_cells) * 9 // 10, self._token))
        return bytes(self._codes) + by_reduction(rest, self._token), self._nodes

    def _take(self, stage: Stage) -> Instance:
        self._codes += stage.codes
        self._nodes += stage.nodes
        return stage.rest

    def _may_go_on(self) -> bool:
        return len(self._codes) < self._longest and now() < self._deadline

    def _drift(self, instance: Instance) -> Stage:
        cells, effort = len(instance.goal_cells), self._pace.effort
        turn = Turn(transposed=instance.shape[0] > instance.shape[1])
        width = _at_least(effort, 6, min(20 * _WIDTHS[effort] // cells, _WIDEST_DRIFT))
        wide = turn.of(instance)
        drift = Drift(
            wide.goal_cells, *wide.shape, wide.goal_blank, width, _TURN_PENALTIES[self._metric]
        )
        codes, goal_cells = drift.run(_NEAR_ENOUGH * cells, self._token, self._pace.until)
        return Stage(
            turn.back(codes), turn.inverse().of(wide._replace(goal_cells=goal_cells)), drift.nodes
        )

    def _sweep(self, rest: Instance, cells: int) -> Instance:
        """Sweep bands until one beam can take the rest, and return that rest."""
        while len(rest.goal_cells) > SWEPT_CELLS or max(rest.shape) > _SWEPT_SIDE:
            before = len(rest.goal_cells)
            if self._pace.effort and not _is_cramped(rest) and self._may_go_on():
                rest = self._take(self._band(rest, cells))
                if len(rest.goal_cells) == before and not self._pace.quicken():
                    rest = self._take(reduce_lines(rest, before - 1, self._token))
            else:
                rest = self._take(reduce_lines(rest, min(SWEPT_CELLS, before - 1), self._token))
        return rest

    def _band(self, instance: Instance, cells: int) -> Stage:
        full = _WIDTHS[self._pace.effort]
        width = _at_least(
            self._pace.effort, 12, min(max(30 * full // cells, full // 150), full // 4)
        )
        return sweep_band(instance, width, self._token, self._pace.until, self._metric)

    def _beam(self, instance: Instance, cells: int) -> Stage:
        """Run one beam. Its width follows the `cells` of the whole board, not of what is left."""
        longest = self._longest - len(self._codes)
        ranking = board_ranking(instance.shape, instance.goal_blank, weights_for(instance.shape))
        width = beam_width(self._pace.effort, cells)
        push = longest_push(instance.shape, self._metric)
        beam = BoardBeam(ranking, instance.goal_cells.astype(np.uint8), width, push)
        codes = beam.run(longest, LONGEST_STALL, self._token, self._pace.until)
        return Stage(codes, instance.after(codes), beam.nodes)


def beam_width(effort: int, cells: int) -> int:
    size = min(max(cells, _FULL_WIDTH_CELLS), MAX_BEAM_CELLS)
    width = isqrt(_WIDTHS[effort] ** 2 * _FULL_WIDTH_CELLS**3 // size**3)
    return _at_least(effort, _WIDTHS[0], width)


def skeleton_width(effort: int, instance: Instance) -> int:
    """Return the width for insertions.py, or 0 if it would not do better than the stages."""
    cells = len(instance.goal_cells)
    if effort < _INSERTING_EFFORT or cells <= _MAX_WHOLE_CELLS:
        return 0
    is_light = 0 < instance.distance <= min(_NEAR_ENOUGH * cells, _FURTHEST)
    return _WIDTHS[effort] // 8 if is_light else 0


def _at_least(effort: int, narrowest: int, width: int) -> int:
    """Raise a width to a floor that grows with the effort, so effort tells on large boards too."""
    return max(width, narrowest * (effort + 2) // 2)


def _is_cramped(instance: Instance) -> bool:
    """Tell whether the board has two lines. Beams stall there, and reduction beats sweeping."""
    return min(instance.shape) == 2


def by_reduction(instance: Instance, token: CancelToken, classes: UInt16 | None = None) -> bytes:
    codes, rest, _ = reduce_lines(instance, _LAST_CELLS, token, classes)
    return codes + whole_table(*rest.shape, rest.goal_blank).board_path(rest.goal_cells.tobytes())


def reduce_lines(
    instance: Instance, max_cells: int, token: CancelToken, classes: UInt16 | None = None
) -> Stage:
    reducer = LineReducer(instance.goal_cells, *instance.shape, instance.goal_blank, classes)
    codes, goal_cells, shape, goal_blank = reducer.reduce_to(max_cells, token)
    return Stage(codes, Instance(goal_cells, shape, goal_blank))
