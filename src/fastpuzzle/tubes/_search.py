"""The stages that search a level. They end by counting nodes, so the result never varies."""

from collections.abc import Callable, Iterator
from functools import partial

from fastpuzzle._model.errors import (
    MORE_TIME,
    NO_PROOF,
    LimitError,
    UnsolvableError,
    cut_short,
    time_ran_out,
)
from fastpuzzle._model.options import Limits
from fastpuzzle._model.solution import Path
from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle._runtime.memory import MEMORY_VARIABLE
from fastpuzzle.tubes._beam import Beam
from fastpuzzle.tubes._fringe import FringeSearch
from fastpuzzle.tubes._rules import Level, length_of

_MORE_MEMORY = f"raise {MEMORY_VARIABLE} or use fewer threads (--threads)"
_NO_CEILING = 1 << 30
_ENDLESS = 1 << 62  # nodes
_NODES_BEFORE_A_BEAM = 1 << 16
_NODES_BEFORE_A_WIDE_BEAM = 1 << 22  # where its solution is only something to fall back on
_NODES_FOR_SOLVABILITY = 1 << 12
_NODES_AT_NO_EFFORT, _WIDTH_AT_NO_EFFORT = 1 << 13, 32  # each step of effort doubles them
_FIRST_WIDTH = 16
_WIDTH_OF_A_GLANCE = 256
_WIDEST_FOR_MIXED_CAPACITIES = 1 << 12  # where a beam cannot prove a level unsolvable
_WIDEST_IN_NO_TIME = 64  # such beams take milliseconds, and are run even once time is up


class Attempt:
    """One level's searches, and what they have shown. Each method may raise UnsolvableError.

    Attributes:
        best: the shortest solution so far. `on_best` hears of each that is offered.
        is_settled: `best` is the solution that the limits ask for, or none is under the ceiling.
    """

    def __init__(self, level: Level, limits: Limits, token: CancelToken) -> None:
        self._level, self._limits, self._token = level, limits, token
        self._deadline = now() + limits.time_limit
        self._fringe: FringeSearch | None = None
        self._bound = self.nodes = 0
        self._lacks_memory = self.is_settled = False
        self.best: bytes | None = None
        self.on_best: Callable[[bytes], object] = lambda _codes: None

    @property
    def lower_bound(self) -> int:
        return self._bound if self._fringe is None else self._fringe.threshold

    def run(self, ceiling: int = _NO_CEILING) -> None:
        """Run the stages until one settles the level. No solution over the ceiling is wanted."""
        try:
            for stage in self._stages(ceiling):
                stage()
                is_met = self.best is not None and length_of(self.best) == self.lower_bound
                self.is_settled |= self.lower_bound > ceiling
                self.is_settled |= is_met and self._limits.ties == "any"
                if self.is_settled:
                    break
        finally:
            self._end_fringe()

    def _stages(self, ceiling: int) -> Iterator[Callable[[], object]]:
        """Most levels end in the first stage. A beam shows far sooner that one is unsolvable."""
        limits = self._limits
        max_nodes = _NODES_AT_NO_EFFORT << limits.effort
        if limits.optimal and limits.ties == "first":
            max_nodes = _NODES_BEFORE_A_WIDE_BEAM
        yield partial(self._prove, min(_NODES_BEFORE_A_BEAM, max_nodes), ceiling)
        yield self._find_any
        yield partial(self._prove, max_nodes, ceiling)
        yield partial(self._run_beam, _WIDTH_AT_NO_EFFORT << limits.effort)
        if limits.optimal or self.best is None:
            yield partial(self._prove, _ENDLESS, ceiling)

    def prove_within(self, length: int) -> bytes | None:
        """Return the first shortest solution, if it is no longer than this. Raises LimitError."""
        self.run(length)
        if not self.is_settled:
            raise self._limit_error()
        return self.best if self.lower_bound <= length else None

    def check_solvable(self) -> None:
        """Return if the level is solvable. Raises LimitError if that stays unknown."""
        self._prove(_NODES_FOR_SOLVABILITY, _NO_CEILING)
        self._end_fringe()
        self._find_any()
        if self.best is None and not self._level.has_one_capacity:
            self._prove(_ENDLESS, _NO_CEILING)
            self._end_fringe()
        if self.best is None:
            raise self._limit_error()

    def glance(self) -> bool | None:
        """Tell whether the level is solvable, or return None if brief searches do not show it."""
        try:
            self._prove(_NODES_FOR_SOLVABILITY, _NO_CEILING)
            if self.best is None:
                self._run_beam(_WIDTH_OF_A_GLANCE, is_hasty=True)
        except UnsolvableError:
            return False
        return None if self.best is None else True

    def _offer(self, codes: bytes | None) -> None:
        if codes is not None and (self.best is None or len(codes) < len(self.best)):
            self.best = codes
            self.on_best(codes)

    def path(self) -> Path:
        """Return the result of `run`. Raises LimitError."""
        if self.best is None or (self._limits.optimal and not self.is_settled):
            raise self._limit_error()
        is_shortest = length_of(self.best) == self.lower_bound
        return Path(self.best, self.nodes, None if is_shortest else self.lower_bound)

    @property
    def what_ran_out(self) -> str:
        if self._lacks_memory:
            return "the memory budget ran out"
        return time_ran_out(self._limits.time_limit)

    def _limit_error(self) -> LimitError:
        advice = _MORE_MEMORY if self._lacks_memory else MORE_TIME
        advice += "" if self.best is None else f", or {NO_PROOF}"
        return cut_short(self.what_ran_out, self.lower_bound, advice)

    def _prove(self, max_nodes: int, ceiling: int) -> None:
        if self._lacks_memory:
            return
        if self.best is not None and self._limits.ties == "any":
            ceiling = min(ceiling, length_of(self.best) - 1)
        try:
            self._fringe = self._fringe or FringeSearch(self._token, *self._level.for_kernels())
            self._fringe.run(self._deadline, max_nodes, ceiling)
        except MemoryError:
            self._lacks_memory = True
            self._end_fringe()
            return
        if self._fringe.is_exhausted:
            raise UnsolvableError()
        if self._fringe.codes is not None:
            self.best, self.is_settled = self._fringe.codes, True

    def _end_fringe(self) -> None:
        """Drop the fringe search, so that its memory cannot live on in an error's traceback."""
        if self._fringe is not None:
            self._bound, self.nodes = self._fringe.threshold, self.nodes + self._fringe.nodes
            self._fringe = None

    def _find_any(self) -> None:
        width = _FIRST_WIDTH
        while self.best is None and (width <= _WIDEST_IN_NO_TIME or now() < self._deadline):
            if not self._run_beam(width, is_hasty=width > _FIRST_WIDTH):
                self._lacks_memory = True
                return
            width *= 4
            if width > _WIDEST_FOR_MIXED_CAPACITIES and not self._level.has_one_capacity:
                return

    def _run_beam(self, width: int, is_hasty: bool = False) -> bool:
        """Run one beam search. Return False if there was no memory for it."""
        try:
            beam = Beam(self._token, *self._level.for_kernels())
            beam.run(self._deadline, width, is_hasty)
        except MemoryError:
            return False
        codes, is_exhausted = beam.codes, beam.is_exhausted
        self.nodes += beam.nodes
        del beam
        if is_exhausted:
            raise UnsolvableError()
        self._offer(codes)
        return True


def is_solvable(level: Level, limits: Limits, token: CancelToken) -> bool:
    """Both rules give the same verdict, and water rules need fewer moves. Raises LimitError."""
    try:
        Attempt(level._replace(rules="water"), limits, token).check_solvable()
    except UnsolvableError:
        return False
    return True
