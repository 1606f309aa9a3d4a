"""One ordered, bounded runner for arrays and files, on local threads or any executor."""

import math
import os
from collections import deque
from collections.abc import Callable, Generator, Sized
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Generic, Protocol, Self, TypeVar

from fastpuzzle._model.checks import whole_number
from fastpuzzle._runtime.cancel import Cancelled, CancelToken, now
from fastpuzzle._runtime.machine import usable_cores
from fastpuzzle._runtime.memory import CACHE_SIZE_VARIABLE, MEMORY_VARIABLE, size_in
from fastpuzzle._runtime.results import TimeSlice
from fastpuzzle._runtime.threads import WAIT_SLICE, ThreadPool

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# A chunk is sized to take so many seconds. When its time slice ends, its other rows go back.
_LOCAL_CHUNK_SECONDS = 0.05
_REMOTE_CHUNK_SECONDS = 0.25
_TERM_IN_CHUNKS = 8
_RETRIES = 2
# The calling thread begins rows for the first of these times, and goes on if the rest look done
# within the second. It drops a search that takes longer.
_INLINE_TRIAL, _INLINE_LIFETIME = 0.0002, 0.001
_FIRST_ROWS = 256
_MAX_ROWS = 16_384
# Behind a slow row, the others go on until so much waits for its turn: about a minute's work.
_MAX_WAITING_CHUNKS, _MAX_WAITING_ROWS = 2048, 1 << 20


class Sliceable(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice, /) -> Self: ...


C = TypeVar("C", bound=Sliceable)
C_co = TypeVar("C_co", bound=Sliceable, covariant=True)
R = TypeVar("R", bound=Sized)


class Source(Protocol[C_co]):
    @property
    def remaining(self) -> int | None:
        """How many rows are left, if that is known."""

    @property
    def rows_ahead(self) -> int:
        """How many rows are left at least."""

    @property
    def min_rows(self) -> int:
        """The fewest rows that repay the fixed cost of a chunk."""

    def take(self, count: int) -> C_co:
        """Up to `count` further rows; none at the end."""


# Gives the result of the chunk's first rows: those that the time slice let it take.
Work = Callable[[C, ThreadPool, TimeSlice], R]


def run_in_order(
    work: Work[C, R],
    source: Source[C],
    *,
    threads: int | None,
    executor: "Executor | None" = None,
    in_flight: int | None = None,
) -> Generator[R, None, None]:
    """Yield results that cover the source's rows in order. Closing it stops the workers."""
    if in_flight is not None:
        in_flight = whole_number("in_flight", in_flight, 1)
    if executor is None:
        with ThreadPool(threads) as pool:
            yield from run_on_pool(work, source, pool, in_flight)
        return
    from fastpuzzle._runtime.dask import dependable

    remote = dependable(executor)

    def submit(chunk: C, _time_slice: TimeSlice) -> "Future[tuple[R, float]]":
        # Dask merges calls whose arguments are equal, so each gets a key of its own.
        return remote.submit(_run_remotely, work, chunk, threads or 1, os.urandom(16))

    flight = in_flight or 2 * usable_cores()
    yield from _Schedule(source, submit, flight, _REMOTE_CHUNK_SECONDS, retries=_RETRIES).run()


def run_on_pool(
    work: Work[C, R], source: Source[C], pool: ThreadPool, in_flight: int | None = None
) -> Generator[R, None, None]:
    rest, rate = source.take(_FIRST_ROWS), 1 / _INLINE_LIFETIME  # unless the trial ends a row
    if not len(rest):
        return
    # Tiny work is done before a thread could have started. A hard row would keep the others idle.
    for term in (_INLINE_TRIAL, _INLINE_LIFETIME / 2):
        alone = pool if pool.threads == 1 else ThreadPool(1, CancelToken(_INLINE_LIFETIME))
        try:
            result, seconds = _run(work, rest, alone, TimeSlice(term))
        except Cancelled:
            break
        yield result
        rest, rate = rest[len(result) :], len(result) / seconds
        if not 0 < len(rest) < rate * _INLINE_LIFETIME:
            break
    if not len(rest) and source.remaining == 0:
        return

    def submit(chunk: C, time_slice: TimeSlice) -> "Future[tuple[R, float]]":
        pool.rows_left = schedule.unfinished_rows + source.rows_ahead
        return pool.submit(partial(_run, work, chunk, pool, time_slice))

    flight = 1 if pool.threads == 1 else in_flight or 2 * pool.threads
    schedule = _Schedule(
        source, submit, flight, _LOCAL_CHUNK_SECONDS, threads=min(flight, pool.threads)
    )
    yield from schedule.run(rest, rate)


def _run(work: Work[C, R], chunk: C, pool: ThreadPool, time_slice: TimeSlice) -> tuple[R, float]:
    for variable in (MEMORY_VARIABLE, CACHE_SIZE_VARIABLE):
        size_in(variable)  # a faulty setting is the fault of no row
    pool.token.check()
    started = now()
    return work(chunk, pool, time_slice), now() - started + 1e-9


def _run_remotely(work: Work[C, R], chunk: C, threads: int, _key: bytes) -> tuple[R, float]:
    with ThreadPool(threads) as pool:
        return _run(work, chunk, pool, TimeSlice(_TERM_IN_CHUNKS * _REMOTE_CHUNK_SECONDS))


class _Stretch(Generic[C, R]):
    """A stretch of rows: waiting (only `chunk`), running (also `future`) or done (`result`)."""

    def __init__(self, chunk: C) -> None:
        self.chunk: C | None = chunk
        self.future: Future[tuple[R, float]] | None = None
        self.result: R | None = None
        self.time_slice: TimeSlice | None = None
        self.failures = 0


class _Schedule(Generic[C, R]):
    def __init__(
        self,
        source: Source[C],
        submit: "Callable[[C, TimeSlice], Future[tuple[R, float]]]",
        in_flight: int,
        chunk_seconds: float,
        retries: int = 0,
        threads: int = 0,  # if they are local, so that their time slices can be revoked
    ) -> None:
        self._source, self._submit, self._threads = source, submit, threads
        self._in_flight, self._chunk_seconds, self._retries = in_flight, chunk_seconds, retries
        self._entries: deque[_Stretch[C, R]] = deque()
        self._finished: SimpleQueue[_Stretch[C, R]] = SimpleQueue()
        self._running = self._rows_held = self.unfinished_rows = 0
        self._size, self._first_share = 16, 0
        self._exhausted = False

    def run(self, head: C | None = None, rate: float | None = None) -> Generator[R, None, None]:
        if head is not None and len(head):
            self._append(head)
        if rate is not None:
            self._size = self._rows_for(rate)
        try:
            while True:
                self._fill()
                if not self._entries:
                    return
                if self._running < self._threads and self._take_back():
                    continue
                try:
                    self._collect(self._finished.get(timeout=WAIT_SLICE))
                except Empty:
                    continue
                while self._entries and (result := self._entries[0].result) is not None:
                    self._entries.popleft()
                    self._rows_held -= len(result)
                    yield result
        finally:
            for entry in self._entries:
                if entry.future is not None:
                    entry.future.cancel()

    def _fill(self) -> None:
        while self._running < self._in_flight and (entry := self._next_waiting()):
            assert entry.chunk is not None
            entry.time_slice = TimeSlice(_TERM_IN_CHUNKS * self._chunk_seconds)
            entry.future = self._submit(entry.chunk, entry.time_slice)
            entry.future.add_done_callback(partial(self._announce, entry))
            self._running += 1

    def _take_back(self) -> bool:
        """Give idle threads the rows that wait in a chunk behind a slow one."""
        for entry in self._entries:
            if entry.chunk is None or entry.time_slice is None or len(entry.chunk) == 1:
                continue
            if kept := entry.time_slice.revoke(after=2 * self._chunk_seconds):
                self._cut(entry, kept[0])
                self._size = self._rows_for(kept[0] / kept[1])
                return True
        return False

    def _cut(self, entry: _Stretch[C, R], rows: int) -> None:
        """The rows after these wait in an entry of their own."""
        assert entry.chunk is not None
        if len(entry.chunk) > rows:
            self._entries.insert(self._entries.index(entry) + 1, _Stretch(entry.chunk[rows:]))
            entry.chunk = entry.chunk[:rows]

    def _announce(self, entry: _Stretch[C, R], _future: object) -> None:
        self._finished.put(entry)

    def _next_waiting(self) -> _Stretch[C, R] | None:
        window = self._in_flight + _MAX_WAITING_CHUNKS
        for entry in islice(self._entries, window):
            if entry.chunk is not None and entry.future is None:
                self._cut(entry, self._next_size(len(entry.chunk)))
                return entry
        max_rows = self._in_flight * _MAX_ROWS + _MAX_WAITING_ROWS
        if self._exhausted or len(self._entries) >= window or self._rows_held >= max_rows:
            return None
        chunk = self._source.take(self._next_size(0))
        if not len(chunk):
            self._exhausted = True
            return None
        return self._append(chunk)

    def _append(self, chunk: C) -> _Stretch[C, R]:
        self._rows_held += len(chunk)
        self.unfinished_rows += len(chunk)
        self._entries.append(_Stretch(chunk))
        return self._entries[-1]

    def _next_size(self, at_hand: int) -> int:
        """Chunks shrink towards the end, so that the workers finish together.

        A kernel that interleaves rows is slower on a few. So chunks shrink only so far, and a batch
        that fits in one chunk for each worker is split evenly.
        """
        remaining = self._source.remaining
        if remaining is None:
            return self._size
        share = math.ceil((remaining + at_hand) / (self._threads or self._in_flight))
        self._first_share = self._first_share or share
        if self._first_share <= self._size:
            return self._first_share
        return min(self._size, max(share, self._size // 4, 1))

    def _collect(self, entry: _Stretch[C, R]) -> None:
        assert entry.chunk is not None
        assert entry.future is not None
        self._running -= 1
        # Dask may fail a chunk whose worker died just after finishing it.
        if (
            not entry.future.cancelled()
            and entry.future.exception()
            and entry.failures < self._retries
        ):
            entry.future, entry.failures = None, entry.failures + 1
            return
        result, seconds = entry.future.result()
        self._cut(entry, len(result))
        self.unfinished_rows -= len(result)
        entry.chunk, entry.future, entry.result = None, None, result
        self._size = self._rows_for(len(result) / seconds)

    def _rows_for(self, rate: float) -> int:
        return max(self._source.min_rows, min(int(rate * self._chunk_seconds), _MAX_ROWS))
