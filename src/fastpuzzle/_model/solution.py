"""A solution of any puzzle."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeAlias, TypeVar, overload

from fastpuzzle._model.scene import Scene
from fastpuzzle._model.stored import PICKLE_FORMAT, stored_fields

Move = TypeVar("Move")
Position: TypeAlias = list[list[Any]]  # as users get it: rows of tiles, or stacks of balls

_MOVES_IN_REPR = 40
_MOVES_IN_NOTEBOOK = 2000


class Path(NamedTuple):
    """What a search found. It is proven shortest unless it has a lower bound."""

    codes: bytes
    nodes: int = 0
    lower_bound: int | None = None


class SolutionDomain(Hashable, Protocol):
    """The part of a `Domain` that a solution needs. `Domain` describes each method."""

    def position(self, state: Any) -> Position: ...
    def length(self, codes: bytes) -> int: ...
    def moves(self, start: Any, codes: bytes) -> list[Any]: ...
    def walk(self, start: Any, codes: bytes) -> Iterator[Any]: ...
    def end(self, start: Any, codes: bytes) -> Any: ...
    def scene(self, start: Any, codes: bytes) -> Scene: ...
    def as_data(self, start: Any) -> Any: ...


class Solution(Sequence[Move], Generic[Move]):
    """An immutable sequence of moves from `start` to `goal`. `len(solution)` counts them.

    A solution is true even when it has no moves. A pickled solution opens in every later release.
    """

    __module__ = "fastpuzzle"
    __slots__ = ("_codes", "_domain", "_lower_bound", "_nodes", "_start", "_unpacked")

    _domain_type: ClassVar[Any]  # the subclass of Domain whose solutions these are

    def __init__(
        self,
        domain: SolutionDomain,
        start: Hashable,
        codes: bytes,
        nodes: int = 0,
        lower_bound: int | None = None,
    ) -> None:
        """The last three arguments are those of a `Path`."""
        self._domain = domain
        self._start = start
        self._codes = codes
        self._nodes = nodes
        self._lower_bound = lower_bound
        self._unpacked: list[Move] | None = None

    @property
    def moves(self) -> list[Move]:
        """The moves, as a new list."""
        return self._domain.moves(self._start, self._codes)

    @property
    def start(self) -> Position:
        """The position before the first move."""
        return self._domain.position(self._start)

    @property
    def goal(self) -> Position:
        """The position after the last move."""
        return self._domain.position(self._domain.end(self._start, self._codes))

    def states(self) -> list[Position]:
        """Return the start, and then the position after each move."""
        return list(self.walk())

    def walk(self) -> Iterator[Position]:
        """Yield the start, and then the position after each move. It suits very long solutions."""
        return map(self._domain.position, self._domain.walk(self._start, self._codes))

    def svg(self) -> str:
        """Return the text of an animated SVG file. It says so if the solution is unproven."""
        return scene_of(self).animation(None if self.optimal else standing_of(self))

    def html(self) -> str:
        """Return the text of a web page that steps through the solution."""
        return scene_of(self).player(standing_of(self))

    def _repr_svg_(self) -> str | None:
        return self.svg() if len(self) <= _MOVES_IN_NOTEBOOK else None

    def _repr_html_(self) -> str | None:
        """Show the player in a frame, so that the notebook's keys and styles cannot reach it."""
        from html import escape

        # In Markdown, an empty line would end the frame.
        page = escape(self.html()).replace("\n", "&#10;")
        # A notebook that is not trusted keeps only the text within.
        return (
            f'<iframe srcdoc="{page}" sandbox="allow-scripts" title="The solution" '
            f'style="width:100%;max-width:760px;height:560px;border:0">{escape(repr(self))}</iframe>'
        )

    @property
    def codes(self) -> bytes:
        """The moves as bytes, in the numbering of `Batch.codes`."""
        return self._codes

    @property
    def optimal(self) -> bool:
        """Whether it is proven that no solution is shorter."""
        return self._lower_bound is None

    @property
    def lower_bound(self) -> int:
        """A length that no solution goes below. It is proven."""
        return len(self) if self._lower_bound is None else self._lower_bound

    @property
    def nodes(self) -> int:
        """How many positions the search looked at; 0 where a table held the answer."""
        return self._nodes

    def __len__(self) -> int:
        return self._domain.length(self._codes)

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
        return self._key == other._key if isinstance(other, Solution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> Hashable:
        return self._domain, self._start, self._codes

    def __getstate__(self) -> tuple[Any, ...]:
        problem = self._domain.as_data(self._start)
        return PICKLE_FORMAT, problem, self._codes, self.optimal, self.lower_bound, self._nodes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        problem, codes, is_optimal, lower_bound, nodes = stored_fields(state)
        domain, start = self._domain_type.from_data(problem)
        Solution.__init__(self, domain, start, codes, nodes, None if is_optimal else lower_bound)

    def __repr__(self) -> str:
        shown = ", ".join(map(repr, self[:_MOVES_IN_REPR]))
        more = ", ..." if len(self) > _MOVES_IN_REPR else ""
        proof = "optimal" if self.optimal else f"unproven, lower bound {self._lower_bound}"
        count = f"{len(self)} move" + ("" if len(self) == 1 else "s")
        return f"<{type(self).__name__}: {count}, {proof}: [{shown}{more}]>"


def problem_of(solution: Solution[Any]) -> tuple[Any, Any]:
    """Return the domain and the start state of a solution."""
    return solution._domain, solution._start


def scene_of(solution: Solution[Any]) -> Scene:
    return solution._domain.scene(solution._start, solution.codes)


def standing_of(solution: Solution[Any]) -> str:
    """Say how good the solution is known to be."""
    if solution.optimal:
        return "proven shortest"
    return f"unproven: the shortest has at least {solution.lower_bound}"
