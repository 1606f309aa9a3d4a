"""The problems of a chunk of boards. They are solved, graded and written many at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._engine.domain import Problem, Problems
from fastpuzzle._model import Int32, Int64, UInt8
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import MoveLists
from fastpuzzle._model.results import joined_states
from fastpuzzle._model.rows import Column
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide import _bulk
from fastpuzzle.slide._goals import why_unsolvable
from fastpuzzle.slide._groups import Group, solvable_runs
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._text.labels import labelled_array
from fastpuzzle.slide._text.writing import list_moves, write_moves


class BoardProblems(Problems):
    def __init__(self, domain_type: Any, groups: list[Group]) -> None:
        self._domain_type, self.groups = domain_type, groups

    def problem(self, row: int) -> Problem:
        group, index = self._locate(row)
        options = group.options
        domain = self._domain_type(
            group.goal(index), group.metric, options.notation, options.compact
        )
        return Problem(domain, group.board(group.boards[index]), options)

    def solve_many(self, out: ResultBuffer, pool: ThreadPool) -> None:
        from fastpuzzle.slide._search.methods import solve_runs

        solve_runs(solvable_runs(self.groups, out), out, pool)

    def grade_many(
        self, submissions: Column, replays: Any, out: ResultBuffer, pool: ThreadPool
    ) -> Callable[[ResultBuffer], object]:
        from fastpuzzle.slide._grade import grade_groups

        return grade_groups(self, self.groups, submissions, replays, out, pool)

    def why_unsolvable(self, row: int) -> str:
        return why_unsolvable(Group.goal(*self._locate(row)))

    @cached_property
    def has_one_reason(self) -> bool:
        if any((group.goals != group.goals[0]).any() for group in self.groups):
            return False
        return len({group.goal() for group in self.groups}) == 1

    def write_moves(self, codes: UInt8, offsets: Int64) -> TextColumn:
        return write_moves(self.groups, codes, offsets)

    def with_notation(self, notation: str) -> "BoardProblems":
        options = SlideOptions(notation=notation)
        groups = [group._replace(options=options) for group in self.groups]
        return BoardProblems(self._domain_type, groups)

    def list_moves(self, codes: UInt8, offsets: Int64) -> MoveLists:
        return list_moves(self.groups, codes, offsets)

    def states(self, codes: UInt8, offsets: Int64, lengths: Int32) -> NDArray[Any]:
        parts, owners = [], []
        for whole in self.groups:
            group = whole.only(whole.rows < len(lengths))
            group = group.only(lengths[group.rows] >= 0)
            if len(rows := np.repeat(group.rows, lengths[group.rows] + 1)):
                moves = group.rows, codes, offsets, group.metric == "multi"
                tiles = _bulk.list_states(group.boards, group.shape[1], *moves, len(rows))
                parts.append(labelled_array(tiles, group.labels).reshape(-1, *group.shape))
                owners.append(rows)
        if len(parts) == 1:
            return parts[0]
        return joined_states(parts)[np.concatenate(owners).argsort(kind="stable")]

    def as_data(self) -> tuple[Any, Any]:
        return self._domain_type.solution_type, [group[:-1] for group in self.groups]

    def _locate(self, row: int) -> tuple[Group, int]:
        for group in self.groups:
            index = int(group.rows.searchsorted(row))
            if index < len(group.rows) and group.rows[index] == row:
                return group, index
        raise IndexError(row)
