"""The threads of one call, and locks that survive Ctrl-C and fork."""

import math
import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from typing import TYPE_CHECKING, Self, TypeVar

from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle._runtime.machine import usable_cores

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

WAIT_SLICE = 0.02  # seconds, after which a wait lets Ctrl-C through
_HELP_SLICE = 0.001

Result = TypeVar("Result")


class ThreadPool:
    """All the threads of one call, and the token that cancels their work.

    Chunks of rows and helpers inside one row queue for the same threads, so a hard row gets the
    cores that other rows leave idle. A thread starts only once there is work for it.

    Attributes:
        rows_left: the rows of a batch that are known to be unfinished. The runner keeps it.
    """

    rows_left = 0

    def __init__(self, threads: int | None, token: CancelToken | None = None) -> None:
        self.threads = threads or usable_cores()
        self.token = token or CancelToken()
        self._executor: ThreadPoolExecutor | None = None
        self._offers: dict[Future[object], Callable[[], object]] = {}  # to help, not yet taken

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if self._executor is not None:
            self.token.cancel()
            self._executor.shutdown(cancel_futures=True)
        if error is not None:
            _free_memory_held_by(error)

    def submit(self, task: Callable[[], Result]) -> "Future[Result]":
        """Queue a task. It runs here at once if `threads` is 1, or the system refuses a thread."""
        from concurrent.futures import Future, ThreadPoolExecutor

        future: Future[Result] = Future()
        unclaimed = deque([(future, task)])  # a refused executor may yet come to it

        def run() -> None:
            for claimed in drain(unclaimed):
                _settle(*claimed)

        if self.threads > 1:
            self._executor = self._executor or ThreadPoolExecutor(self.threads, "fastpuzzle")
            with suppress(RuntimeError):
                self._executor.submit(copy_context().run, run)  # which has `parent_token`
                return future
        run()
        return future

    def share(self, work: Callable[[], object], max_threads: int | None = None) -> None:
        """Run `work` here and on each thread that is, or falls, idle.

        `work` takes tasks from a queue of its own, and returns when none is left.
        """
        helpers = min(self.threads, max_threads or self.threads) - 1
        if helpers:
            self._work_with(helpers, work)
        else:
            work()
        self.token.check()

    def help(self) -> None:
        """Take part in shared work, if there is any."""
        with suppress(KeyError):
            _settle(*self._offers.popitem())

    def _work_with(self, helpers: int, work: Callable[[], object]) -> None:
        from concurrent.futures import Future, wait

        offers: list[Future[object]] = [Future() for _ in range(helpers)]
        self._offers.update(dict.fromkeys(offers, work))
        try:
            for _ in offers:
                self.submit(self.help)
            work()
        finally:
            taken = [offer for offer in offers if self._offers.pop(offer, None) is None]
        while wait(taken, WAIT_SLICE).not_done:
            pass
        self.token.check()
        for offer in taken:
            offer.result()


def _settle(future: "Future[Result]", task: Callable[[], Result]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            result = task()
        except BaseException as error:
            _free_memory_held_by(error)
            future.set_exception(error)
        else:
            future.set_result(result)


def _free_memory_held_by(error: BaseException) -> None:
    """Clear a stopped search's frames, whose memory would else still count against the budget."""
    if isinstance(error, MemoryError) or not isinstance(error, Exception):
        from traceback import clear_frames

        clear_frames(error.__traceback__)


def drain(tasks: deque[Result]) -> Iterator[Result]:
    """Yield the tasks that this thread gets, where several take them from one queue."""
    with suppress(IndexError):
        while True:
            yield tasks.popleft()


class Lock:
    """A lock that a cancelled call gives up waiting for, and that a forked child finds open."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        _locks.add(self)

    @contextmanager
    def held(self, pool: ThreadPool, deadline: float = math.inf) -> Iterator[bool]:
        """Hold the lock, or yield False at the deadline. While waiting, help with shared work."""
        lock, held = self.lock, False
        try:
            while not (held := lock.acquire(timeout=_HELP_SLICE)) and now() < deadline:
                pool.token.check()
                pool.help()
            yield held
        finally:
            if held:
                lock.release()


_locks: "weakref.WeakSet[Lock]" = weakref.WeakSet()


def after_fork(reset: Callable[[], object]) -> None:
    """Have `reset` called in each forked child, where the system can fork."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=reset)


def _open_locks() -> None:
    for lock in _locks:
        lock.lock = threading.Lock()


after_fork(_open_locks)
