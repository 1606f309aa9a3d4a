"""The problems of a chunk of rows, for any stack puzzle."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._engine.domain import Problem, Problems
from fastpuzzle._model import Codes, Int32, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import MoveLists
from fastpuzzle._stacks.encoding import CountFrom
from fastpuzzle._stacks.notation import spell_moves
from fastpuzzle._stacks.states import list_states


class StackProblems(Problems):
    """`domain_type` is the puzzle's subclass of StackDomain."""

    def __init__(self, domain_type: Any) -> None:
        self._domain_type = domain_type

    @abstractmethod
    def _first_names(self) -> tuple[Sequence[CountFrom], Int32]:
        """Return some values of `count_from`, and for each row the index of its own."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Only the parsed problems come back from an executor."""
        return self._domain_type.problems_from_data, (self.as_data()[1],)

    def write_moves(self, codes: Codes, offsets: Int64) -> TextColumn:
        return spell_moves(self._domain_type.by_code, codes, offsets, *self._first_names())

    def list_moves(self, codes: Codes, offsets: Int64) -> MoveLists:
        return MoveLists(self._domain_type.by_code, codes.astype(np.uint32), offsets)

    def states(self, codes: Codes, offsets: Int64, lengths: Int32) -> NDArray[Any]:
        rows = np.flatnonzero(lengths >= 0)
        problems: list[Any] = list(map(self.problem, rows.tolist()))
        starts = [(domain.encoding, start) for domain, start, _ in problems]
        pours = np.array([domain.pours for domain, _, _ in problems])
        return list_states(starts, lengths[rows], np.array(self._domain_type.by_code)[codes], pours)


class ListedProblems(StackProblems):
    """A row is parsed when it is first asked for, as a slow chunk may never reach it."""

    def __init__(
        self, domain_type: Any, known: list[Any], parse: Callable[[int], Problem] | None = None
    ) -> None:
        """`known` has a problem for each row, or None where that is unparsed or faulty."""
        super().__init__(domain_type)
        self._known, self._parse = known, parse

    def problem(self, row: int) -> Problem:
        if self._known[row] is None and self._parse is not None:
            self._known[row] = self._parse(row)
        problem: Problem = self._known[row]
        return problem

    def as_data(self) -> tuple[Any, Any]:
        data = [each and each.domain.as_data(each.start) for each in self._known]
        return self._domain_type.solution_type, data

    def _first_names(self) -> tuple[Sequence[CountFrom], Int32]:
        names: list[Any] = [each.domain.encoding.count_from if each else 0 for each in self._known]
        return names, np.arange(len(names), dtype=np.int32)
