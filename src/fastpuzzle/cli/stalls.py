"""Noticing that a batch is stuck on a row, which no report of progress can tell."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_STALL_SECONDS = 3.0
_LOOKS = 6  # within that time


@contextmanager
def on_stall(steps: Callable[[], int], react: Callable[[], object]) -> Iterator[None]:
    """Call `react` once, from another thread, if the process works but its `steps` do not grow."""
    ended, interval = threading.Event(), _STALL_SECONDS / _LOOKS

    def look_out() -> None:
        seen, worked, stuck = steps(), time.process_time(), 0
        while not ended.wait(interval):
            was_seen, had_worked, seen, worked = seen, worked, steps(), time.process_time()
            is_busy = worked - had_worked > interval / 10  # and not waiting for its input
            stuck = stuck + 1 if is_busy and seen == was_seen else 0
            if stuck == _LOOKS:
                react()
                return

    lookout = threading.Thread(target=look_out, name="fastpuzzle-lookout", daemon=True)
    with suppress(RuntimeError):  # the system refuses a thread
        lookout.start()
    try:
        yield
    finally:
        ended.set()
        if lookout.is_alive():
            lookout.join()
