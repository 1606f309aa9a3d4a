"""Looking after one long search: telling how far it has come, and finding what to fall back on.

The work is an errand of the token, done inside the search's own polls. So it needs no thread, the
search is never begun again, and one that ends soon pays nothing.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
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
    """A context around the search. `fallbacks` is read only once that is long, in order of time."""

    def __init__(
        self,
        token: CancelToken,
        time_limit: float,
        proven_bound: Callable[[], int],
        fallbacks: Iterable[Fallback],
        length_of: Callable[[bytes], int] = len,
    ) -> None:
        self._token, self._time_limit, self._proven_bound = token, time_limit, proven_bound
        self._fallbacks, self._length_of = iter(fallbacks), length_of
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

    def best(self) -> bytes | None:
        """After the search. One that was too short for the first fallbacks gets them now."""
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
            found = self.best_so_far, fallback.find(deadline)
            paths = (codes for codes in found if codes is not None)
            self.best_so_far = min(paths, key=self._length_of, default=None)
        if not fallback.after:
            self._finishing_seconds = now() - begun

    def _show(self) -> None:
        if now() - self._started < _QUIET_SECONDS or not is_shown():
            return
        best = self.best_so_far
        state = self._proven_bound(), None if best is None else self._length_of(best)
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
