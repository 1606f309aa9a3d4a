"""Sampling positions with a counter-based generator, which no platform or NumPy release can change.

Draw d of stream s is a pure function of (seed, s, d), by Steele, Lea and Flood's SplitMix64 mixer.
Each candidate position has a stream of its own, so a shorter run is a prefix of a longer one.
"""

import hashlib
import itertools
import os
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np

from fastpuzzle._model import Int64, UInt64
from fastpuzzle._model.checks import whole_number
from fastpuzzle._model.errors import (
    MORE_TIME,
    InvalidInputError,
    LimitError,
    PuzzleError,
    time_ran_out,
)
from fastpuzzle._runtime.cancel import CancelToken, now

Item = TypeVar("Item")
Share = TypeVar("Share", bound=Collection[Any])  # the items of one draw

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_MAX_FRUITLESS = 30_000
_MAX_EMPTY_LENGTHS = 1000  # of a range, whose problems may all be excluded
STEPS_BETWEEN_CHECKS = 256  # of a walk


def max_fruitless_for(wanted: int) -> int:
    """Say how many draws in a row may fail, where each must be new. The last few come slowly."""
    return _MAX_FRUITLESS + 30 * wanted


class CounterRandom:
    def __init__(self, seed: int | None) -> None:
        text = os.urandom(16) if seed is None else hex(whole_number("seed", seed)).encode()
        self._key = np.uint64(int.from_bytes(hashlib.sha256(text).digest()[:8], "little"))

    def branch(self, number: int) -> "CounterRandom":
        """A generator that is independent of this one, and of its other branches."""
        return CounterRandom(int(self._key) << 64 | number)

    def below(self, limits: Int64 | int, streams: range, draw: int) -> Int64:
        """For each stream, a number from 0 up to its limit. The bias is under limit / 2 ** 64."""
        starts = self._starts(streams)
        offset = np.uint64((draw + 1) * int(_GAMMA) % 2**64)
        return (_mixed(starts + offset) % np.asarray(limits).astype(np.uint64)).astype(np.int64)

    def stream(self, number: int) -> Callable[[int], int]:
        """One stream as a function from a limit to the next number below it."""
        start = self._starts(range(number, number + 1))

        def draws() -> Iterator[int]:
            for first in itertools.count(1, 64):
                steps = np.arange(first, first + 64, dtype=np.uint64)
                yield from _mixed(start + steps * _GAMMA).tolist()

        words = draws()
        return lambda limit: (next(words) << 64 | next(words)) % limit

    def picks(self, n: int, available: int, unique: bool, what: str) -> Int64:
        """n uniform indices below `available`."""
        if not unique:
            return self.below(available, range(n), 0)
        check_enough(n, available, what)
        moved: dict[int, int] = {}  # a shuffle of all indices, cut short and stored sparsely
        picks = []
        for place, skip in enumerate(self.below(available - np.arange(n), range(n), 0).tolist()):
            picks.append(moved.get(place + skip, place + skip))
            moved[place + skip] = moved.get(place, place)
        return np.array(picks, np.int64)

    def _starts(self, streams: range) -> UInt64:
        return _mixed(np.arange(streams.start, streams.stop, dtype=np.uint64) * _GAMMA + self._key)


def _mixed(words: UInt64) -> UInt64:
    words = (words ^ words >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ words >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return words ^ words >> np.uint64(31)


def check_enough(n: int, available: int, what: str) -> None:
    if n > available:
        message = f"{n:,} unique {what} were asked for, but only {available:,} exist"
        raise _with_available(InvalidInputError(message), available)


def _with_available(error: PuzzleError, available: int) -> PuzzleError:
    """Note on the error of a draw how many items it could have given."""
    vars(error)["available"] = available
    return error


def _available(error: PuzzleError) -> int:
    """Return what `_with_available` noted. Any other error is raised again."""
    if not isinstance(available := vars(error).get("available"), int):
        raise error
    return available


def check_lengths(length: object, least: int, most: int, name: str = "length") -> range:
    """Check one length or a range of them, and return a range."""
    if not isinstance(length, range):
        only = whole_number(name, length, least, most)
        return range(only, only + 1)
    if not length:
        raise InvalidInputError(f"{name} is {length}, which is empty")
    for end in (length[0], length[-1]):
        whole_number(f"each {name}", end, least, most)
    return length


def in_turns(
    n: int, lengths: range, random: CounterRandom, draw: Callable[[int, CounterRandom, int], Share]
) -> tuple[list[Share], Int64, Int64]:
    """Draw n items, for which the lengths take turns. One that runs out is passed over.

    `draw` takes a length, its own generator and a count. This returns the share of each length, the
    order in which to take the items of all those shares, and the length of each item in that order.
    """
    turns, limits, shares = lengths[: n + _MAX_EMPTY_LENGTHS], dict[int, int](), dict[int, Share]()
    while True:
        counts, shortage = _even_counts(n, [limits.get(length, n) for length in turns]), None
        wanted = {length: count for length, count in zip(turns, counts, strict=True) if count}
        # The longest comes first, so that an impossible one is refused before any work is done.
        for length, count in sorted((wanted or {turns[0]: 0}).items(), reverse=True):
            if length not in shares or len(shares[length]) != count:
                own = random if len(lengths) == 1 else random.branch(length)
                try:
                    shares[length] = draw(length, own, count)
                except PuzzleError as error:
                    limits[length], shortage = _available(error), error
        if shortage is None:
            break
        if (total := sum(limits.get(length, n) for length in turns)) < n and len(turns) > 1:
            message = f"{n:,} problems were asked for, but all the lengths give only {total:,}"
            raise type(shortage)(message)
        if total < n:
            raise shortage
    order = np.concatenate(list(map(np.arange, counts))).argsort(kind="stable")
    return [shares[length] for length in wanted], order, np.repeat(turns, counts)[order]


def _even_counts(n: int, limits: list[int]) -> list[int]:
    """Deal n turns round and round, passing over any place that has reached its limit."""
    counts = [0] * len(limits)
    while places := [i for i, limit in enumerate(limits) if counts[i] < limit][: n - sum(counts)]:
        step = min((n - sum(counts)) // len(places), *(limits[i] - counts[i] for i in places))
        for place in places:
            counts[place] += step
    return counts


def leaving_out(
    n: int, draw: Callable[[int], Share], is_wanted: Callable[[Any], bool], excluded: int
) -> Share | list[Any]:
    """Draw more items until n are wanted. A longer draw must begin with the shorter one."""
    if not excluded:
        return draw(n)
    count, is_all = n, False
    while True:
        try:
            found = list(filter(is_wanted, draw(count)))
        except PuzzleError as error:
            count, is_all = _available(error), True
            continue
        if len(found) >= n:
            return found[:n]
        if is_all or (not found and count > max_fruitless_for(excluded)):
            message = f"{len(found):,} such problems are not excluded, which is fewer than {n:,}"
            raise _with_available(InvalidInputError(message), len(found))
        count += min(4 * count, 2 * (n - len(found)) * count // (len(found) + 1) + 16)


def impossible_length(length: int, longest: int) -> InvalidInputError:
    return InvalidInputError(
        f"no shortest solution has {length} moves here; the lengths run from 0 to {longest}"
    )


class Deadline:
    """When the time for finding the next position runs out. Asking also polls for cancellation."""

    def __init__(self, time_limit: float) -> None:
        self.time_limit, self._token = time_limit, CancelToken()
        self.renew()

    def renew(self) -> None:
        self._end = now() + self.time_limit

    @property
    def remaining(self) -> float:
        self._token.check()
        return max(0, self._end - now())

    def check_walk(self, walkers: int = 1) -> None:
        """Raise if time is up. Walks that are made together get the time of them all."""
        self._token.check()
        if now() > self._end + (walkers > 1 and (walkers - 1) * self.time_limit):
            raise self.error("during a walk", "or ask for a shorter one")

    def error_of_proof(self) -> LimitError:
        return self.error("while proving a length", "or use walk (--walk) in place of length")

    def error(self, when: str, advice: str) -> LimitError:
        return LimitError(f"{time_ran_out(self.time_limit)} {when}; {MORE_TIME}, {advice}")


def collect(
    n: int,
    candidates: Callable[[range], Iterable[Item | None]],
    identity: Callable[[Item], Hashable] | None,
    deadline: Deadline,
    max_fruitless: int = _MAX_FRUITLESS,
) -> list[Item]:
    """Return the first n candidates that are not None. With an `identity`, skip repeats."""
    found: list[Item] = []
    seen: set[Hashable] = set()
    tried = fruitless = 0
    while len(found) < n:
        streams = range(tried, tried + min(max(n - len(found), fruitless), 1024))
        tried = streams.stop
        for item in candidates(streams):
            fruitless += 1
            if item is not None and (identity is None or identity(item) not in seen):
                seen.add(identity(item) if identity else None)
                found.append(item)
                fruitless = 0
                deadline.renew()
            if len(found) == n:
                break
            if fruitless >= max_fruitless or (fruitless and not deadline.remaining):
                more_time = f", or {MORE_TIME}" if fruitless < max_fruitless else ""
                error = LimitError(
                    f"found {len(found):,} of {n:,}, then no other in {fruitless:,} tries; such "
                    "positions are too rare to find, or do not exist; ask for fewer or easier ones"
                    + more_time
                )
                raise _with_available(error, len(found)) if found and not more_time else error
    return found
