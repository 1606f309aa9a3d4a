"""Counting the positions at each distance from a goal."""

from collections.abc import Callable
from typing import TypeVar

from fastpuzzle._core import Search
from fastpuzzle._model import UInt32
from fastpuzzle._model.analysis import Analysis
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.threads import ThreadPool

Listed = TypeVar("Listed")


def analysis_of(
    search: Search, states: int, listed: Callable[[UInt32], list[Listed]], limits: Limits
) -> Analysis[Listed]:
    """Run a new search until it has reached all `states`. `listed` turns ranks into positions."""
    with ThreadPool(limits.threads) as pool:
        for _ in search.layers(pool, limits.time_limit):
            if sum(search.counts) == states:
                break  # while the frontier still holds the hardest positions
    return Analysis(states, search.counts, 1, listed(search.frontier()).copy)
