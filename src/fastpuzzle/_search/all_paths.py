"""All shortest paths, from a solver that finds only the first."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any, Generic, Protocol, TypeVar

from fastpuzzle._model.errors import out_of_time
from fastpuzzle._model.solution import Solution
from fastpuzzle._runtime.cancel import now

State = TypeVar("State", bound=Hashable)
Move = TypeVar("Move")


class Explorer(Protocol[State, Move]):
    def legal_moves(self, state: State) -> Sequence[Move]:
        """List the moves in the order that breaks ties."""

    def after(self, state: State, move: Move) -> State: ...
    def path_within(self, state: State, length: int, deadline: float) -> Sequence[Move] | None:
        """Return the first path of this length, given that none is shorter. Raises TimeoutError."""


class ShortestPaths(Generic[State, Move]):
    """The shortest paths from `start`, whose `first` is known. `best` is that path's solution.

    Each state comes with its first shortest path. Moves before that path's next move cannot lead
    closer, so only later ones are searched. `time_limit` is for a count, or for each path.
    """

    def __init__(
        self,
        explorer: Explorer[State, Move],
        start: State,
        first: Sequence[Move],
        best: Solution[Any],
        time_limit: float,
    ) -> None:
        self._explorer, self._start, self._first, self._best = explorer, start, first, best
        self._time_limit, self._deadline = time_limit, now() + time_limit

    def first_moves(self) -> list[Move]:
        """List every move that begins a shortest path."""
        if not self._first:
            return []
        later = self._later(self._start, self._first[0], len(self._first))
        return [self._first[0], *(move for move, _, _ in later)]

    def count(self) -> int:
        # For each state: a path whose last moves lead from it to the goal, and the ways to it.
        layer = {self._start: (self._first, 1)}
        for remaining in range(len(self._first), 0, -1):
            following: dict[State, tuple[Sequence[Move], int]] = {}
            for state, (path, ways) in layer.items():
                move = path[-remaining]
                known = move, self._explorer.after(state, move), path
                for _, after, rest in (known, *self._later(state, move, remaining)):
                    following[after] = rest, ways + following.get(after, (rest, 0))[1]
            layer = following
        return sum(ways for _, ways in layer.values())

    def __iter__(self) -> Iterator[Sequence[Move]]:
        """Yield the paths in dictionary order. Each leaves the one before as late as it can."""
        path, states, depth = list(self._first), [self._start], 0
        while True:
            yield tuple(path)
            self._deadline = now() + self._time_limit
            states[depth:] = accumulate(path[depth:], self._explorer.after, initial=states[depth])
            for depth in reversed(range(len(path))):
                if branch := next(self._later(states[depth], path[depth], len(path) - depth), None):
                    path[depth:] = [branch[0], *branch[2]]
                    break
            else:
                return

    def _later(
        self, state: State, taken: Move, remaining: int
    ) -> Iterator[tuple[Move, State, Sequence[Move]]]:
        """Yield each move after `taken` that leads closer, with its state and the path from it."""
        moves = self._explorer.legal_moves(state)
        for move in moves[moves.index(taken) + 1 :]:
            after = self._explorer.after(state, move)
            if (rest := self._path_within(after, remaining - 1)) is not None:
                yield move, after, rest

    def _path_within(self, state: State, length: int) -> Sequence[Move] | None:
        with suppress(TimeoutError):
            if now() <= self._deadline:
                return self._explorer.path_within(state, length, self._deadline)
        error = out_of_time(self._time_limit, len(self._first))
        error.best = self._best
        raise error
