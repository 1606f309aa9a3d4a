"""Looking after one long search: telling how far it has come, and finding what to fall back on.

The work is done in the token's progress callback, inside the search's own polls. So it needs no
thread, the search is never begun again, and a search that ends soon pays nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, Self

from fastpuzzle._runtime.cancel import CancelToken, now

if TYPE_CHECKING:
    from logging import Logger

_QUIET_SECONDS = 1.0


class Fallback(NamedTuple):
    """A way to a solution without proof. `find` is given a deadline, and may give up."""

    find: Callable[[float], bytes | None]
    after: float = 0  # seconds of search; 0 is as soon as the search counts as long


class Watch:
    """A context manager around one search. The search tells it what it has found so far.

    Attributes:
        proven_bound: gives the lower bound that the search has proven so far.
        nodes: what the search had taken when it met a limit.
    """

    def __init__(
        self, token: CancelToken, time_limit: float, length_of: Callable[[bytes], int]
    ) -> None:
        self.proven_bound: Callable[[], int] = int
        self.nodes = 0
        self._token, self._time_limit, self._length_of = token, time_limit, length_of
        self._fallbacks: Iterator[Fallback] = iter(())
        self._next: Fallback | None = None
        self._started = now()
        self._finishing_seconds = 0.0
        self._shown: tuple[int, int | None] | None = None
        self.best_so_far: bytes | None = None

    def __enter__(self) -> Self:
        self._token.set_progress_callback(self._attend)
        return self

    def __exit__(self, *_error: object) -> None:
        self._token.set_progress_callback(None)
        if self._shown:
            _log().debug("the search has ended", extra={"search": None})

    @property
    def is_overdue(self) -> bool:
        return now() > self._started + self._time_limit

    def add(self, fallbacks: Iterable[Fallback]) -> None:
        """Add fallbacks, in the order of their times. They are read once the search is long."""
        self._fallbacks = chain(self._fallbacks, fallbacks)

    def offer(self, codes: bytes | None) -> None:
        """Keep this solution if it is the shortest so far."""
        paths = (each for each in (self.best_so_far, codes) if each is not None)
        self.best_so_far = min(paths, key=self._length_of, default=None)

    def best(self) -> bytes | None:
        """Return the best solution, after the search. The first fallbacks may run only now."""
        while fallback := self._take(due_by=0):
            self._try(fallback)
        return self.best_so_far

    def _attend(self) -> None:
        seconds = now() - self._started
        if seconds < min(_QUIET_SECONDS, self._time_limit / 2):
            return
        self._show()
        if fallback := self._take(due_by=seconds):
            self._try(fallback)
            self._show()

    def _take(self, due_by: float) -> Fallback | None:
        fallback = self._next = self._next or next(self._fallbacks, None)
        if fallback is None or fallback.after > due_by:
            return None
        self._next = None
        return fallback

    def _try(self, fallback: Fallback) -> None:
        # One that is cut short must still finish, which takes about as long as the first did.
        begun, deadline = now(), self._started + self._time_limit - self._finishing_seconds
        if fallback.after and begun > deadline:
            return
        with suppress(MemoryError):
            self.offer(fallback.find(deadline))
        if not fallback.after:
            self._finishing_seconds = now() - begun

    def _show(self) -> None:
        if now() - self._started < _QUIET_SECONDS or not is_shown():
            return
        best = self.best_so_far
        state = self.proven_bound(), None if best is None else self._length_of(best)
        if state != self._shown:
            self._shown = state
            _log().debug("proven bound %d, shortest so far %s", *state, extra={"search": state})


def is_shown() -> bool:
    """Whether anyone listens to how far a search has come."""
    from logging import DEBUG

    return _log().isEnabledFor(DEBUG)


def _log() -> "Logger":
    from logging import getLogger  # here, to keep the import short

    return getLogger("fastpuzzle")
