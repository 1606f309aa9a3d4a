"""Sampling positions with a counter-based generator, which no platform or NumPy release can change.

Draw d of stream s is a pure function of (seed, s, d), by Steele, Lea and Flood's SplitMix64 mixer.
Each candidate position has a stream of its own, so a shorter run is a prefix of a longer one.
"""

import hashlib
import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from typing import TypeVar

import numpy as np

from fastpuzzle._model import Int64, UInt64
from fastpuzzle._model.checks import whole_number
from fastpuzzle._model.errors import MORE_TIME, InvalidInputError, LimitError, time_ran_out
from fastpuzzle._runtime.cancel import now

Item = TypeVar("Item")

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_MAX_FRUITLESS = 30_000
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
            for first in count(1, 64):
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
        raise InvalidInputError(f"{n:,} unique {what} were asked for, but only {available:,} exist")


def check_lengths(length: object, least: int, most: int) -> range:
    """Check one length or a range of them, and return a range."""
    if not isinstance(length, range):
        only = whole_number("length", length, least, most)
        return range(only, only + 1)
    if not length:
        raise InvalidInputError(f"length is {length}, which is empty")
    for end in (length[0], length[-1]):
        whole_number("each length", end, least, most)
    return length


def shares_of(
    n: int, lengths: range, random: CounterRandom
) -> Iterator[tuple[slice, int, int, CounterRandom]]:
    """Spread n rows evenly over the lengths. Yield (rows, count, length, generator) for each.

    The longest comes first, so that an impossible one is refused before any work is done.
    """
    turns = len(lengths)
    for turn in sorted(range(max(1, min(turns, n))), key=lambda turn: -lengths[turn]):
        places = slice(turn, None, turns)
        own = random if turns == 1 else random.branch(lengths[turn])
        yield places, len(range(n)[places]), lengths[turn], own


def impossible_length(length: int, longest: int) -> InvalidInputError:
    return InvalidInputError(
        f"no shortest solution has {length} moves here; the lengths run from 0 to {longest}"
    )


class Deadline:
    """When the time for finding the next position runs out."""

    def __init__(self, time_limit: float) -> None:
        self.time_limit = time_limit
        self.renew()

    def renew(self) -> None:
        self._end = now() + self.time_limit

    @property
    def remaining(self) -> float:
        return max(0, self._end - now())

    def check_walk(self, walkers: int = 1) -> None:
        """Raise if time is up. Walks that are made together get the time of them all."""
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
                raise LimitError(
                    f"found {len(found):,} of {n:,}, then no other in {fruitless:,} tries; such "
                    "positions are too rare to find, or do not exist; ask for fewer or easier ones"
                    + more_time
                )
    return found
