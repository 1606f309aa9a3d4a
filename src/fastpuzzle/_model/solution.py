"""What a solution is, for any puzzle.

A pickle must open in every later release, so it names only public classes: each has the
`__module__` "fastpuzzle", and its state is plain data with a format number.
"""

from abc import abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Generic, TypeVar, overload

from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.scene import Scene

Move = TypeVar("Move")
Position = TypeVar("Position")
Problem = TypeVar("Problem", bound=Hashable)

# Format 3 adds `count_from` to the data of a rack. Where format 2 lacks it, its default applies.
PICKLE_FORMAT = 3

_MOVES_IN_REPR = 40
_MOVES_IN_NOTEBOOK = 2000


class Solution(Sequence[Move], Generic[Move, Position, Problem]):
    """An immutable sequence of moves from `start` to `goal`. It is true even when empty."""

    __module__ = "fastpuzzle"
    __slots__ = ("_codes", "_lower_bound", "_nodes", "_optimal", "_problem", "_unpacked")

    def __init__(
        self, problem: Problem, codes: bytes, optimal: bool, lower_bound: int, nodes: int
    ) -> None:
        self._problem = problem
        self._codes = codes
        self._optimal = optimal
        self._lower_bound = lower_bound
        self._nodes = nodes
        self._unpacked: list[Move] | None = None

    @property
    @abstractmethod
    def moves(self) -> list[Move]:
        """The moves, as a new list."""

    @property
    @abstractmethod
    def start(self) -> Position:
        """The position before the first move."""

    @property
    @abstractmethod
    def goal(self) -> Position:
        """The position after the last move."""

    def states(self) -> list[Position]:
        """The start, then the position after each move."""
        return list(self.walk())

    @abstractmethod
    def walk(self) -> Iterator[Position]:
        """As `states`, one at a time, for solutions too long to hold."""

    def svg(self) -> str:
        """A self-contained animated picture of the solution. It says so if that is unproven."""
        return self._scene().animation(None if self._optimal else standing_of(self))

    def html(self) -> str:
        """A self-contained web page that steps through the solution."""
        return self._scene().player(standing_of(self))

    @abstractmethod
    def _scene(self) -> Scene: ...

    def _repr_svg_(self) -> str | None:
        return self.svg() if len(self) <= _MOVES_IN_NOTEBOOK else None

    def _repr_html_(self) -> str:
        """In a frame, so that the notebook's keys and styles stay apart from the player's."""
        from html import escape

        # A notebook that is not trusted keeps only the text within.
        return (
            f'<iframe srcdoc="{escape(self.html())}" sandbox="allow-scripts" title="The solution" '
            f'style="width:100%;max-width:760px;height:560px;border:0">{escape(repr(self))}</iframe>'
        )

    @property
    def codes(self) -> bytes:
        """The moves, as the bytes of their codes in a batch."""
        return self._codes

    @property
    def optimal(self) -> bool:
        """Whether it is proven that no solution is shorter."""
        return self._optimal

    @property
    def lower_bound(self) -> int:
        """No solution is shorter than this."""
        return self._lower_bound

    @property
    def nodes(self) -> int:
        """How many positions the search looked at; 0 where a table held the answer."""
        return self._nodes

    def __len__(self) -> int:
        return len(self._codes)

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Move]:
        return iter(self.moves)

    @overload
    def __getitem__(self, index: int) -> Move: ...
    @overload
    def __getitem__(self, index: slice) -> list[Move]: ...
    def __getitem__(self, index: int | slice) -> Move | list[Move]:
        if self._unpacked is None:
            self._unpacked = self.moves
        return self._unpacked[index]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        return (self._problem, self._codes) == (other._problem, other._codes)

    def __hash__(self) -> int:
        return hash((self._problem, self._codes))

    def __getstate__(self) -> tuple[Any, ...]:
        problem = self._problem_as_data()
        return PICKLE_FORMAT, problem, self._codes, self._optimal, self._lower_bound, self._nodes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        problem, *fields = stored_fields(state)
        Solution.__init__(self, self._problem_from(problem), *fields)

    @abstractmethod
    def _problem_as_data(self) -> Any: ...
    @staticmethod
    @abstractmethod
    def _problem_from(data: Any) -> Problem: ...
    @staticmethod
    @abstractmethod
    def _problems_from(data: Any) -> Any:
        """A batch's `Problems`, from their `as_data`."""

    def __repr__(self) -> str:
        shown = ", ".join(map(repr, self[:_MOVES_IN_REPR]))
        more = ", ..." if len(self) > _MOVES_IN_REPR else ""
        proof = "optimal" if self._optimal else f"unproven, lower bound {self._lower_bound}"
        count = f"{len(self)} move" + ("" if len(self) == 1 else "s")
        return f"<{type(self).__name__}: {count}, {proof}: [{shown}{more}]>"


def scene_of(solution: Solution[Any, Any, Any]) -> Scene:
    return solution._scene()


def standing_of(solution: Solution[Any, Any, Any]) -> str:
    if solution.optimal:
        return "proven shortest"
    return f"unproven: the shortest has at least {solution.lower_bound}"


def stored_fields(state: tuple[Any, ...]) -> tuple[Any, ...]:
    if state[0] > PICKLE_FORMAT:
        raise InvalidInputError(f"a newer fastpuzzle pickled this, in format {state[0]}")
    return state[1:]
