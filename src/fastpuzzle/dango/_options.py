"""The solver's options, checked once."""

from typing import NamedTuple

from fastpuzzle._shared import checks
from fastpuzzle.dango._parse import Capacity, read_capacity


class Options(NamedTuple):
    capacity: Capacity
    bottom_first: bool
    time_limit: float
    threads: int | None
    goal: object = None  # a batch's one goal, unread: it is read together with each start


def check_options(
    capacity: object = 3,
    bottom_first: object = False,
    time_limit: object = 60.0,
    threads: object = None,
) -> Options:
    return Options(
        read_capacity(capacity),
        checks.flag("bottom_first", bottom_first),
        checks.seconds(time_limit),
        checks.thread_count(threads),
    )
