"""Shortest solutions on three pegs, with no search (A. M. Hinz, 1992).

Discs larger than the largest misplaced one never move. That one moves either once, or twice by way
of the third peg. Before each of its moves the smaller discs must form a tower on the remaining peg,
and there is one shortest way between any position and a tower. So there are two candidates.

A position here lists the peg of each disc, smallest first. A move's code is 16 * from + to.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TypeAlias

Step: TypeAlias = tuple[int, int, int]  # a disc, the peg that it leaves, and the one that it takes

_UNDONE = bytes(code >> 4 | code % 16 << 4 for code in range(256))


def shortest_path(start: Sequence[int], goal: Sequence[int], ceiling: int = 2**21) -> bytes | None:
    """Return the first shortest path, or None if it has more moves than the ceiling."""
    misplaced = [disc for disc, peg in enumerate(start) if peg != goal[disc]]
    if not misplaced:
        return b""
    disc = misplaced[-1]
    source, target = start[disc], goal[disc]
    spare, candidates = 3 - source - target, []
    for is_twice, first, last in ((False, spare, spare), (True, target, source)):
        gathering, scattering = list(_steps(start[:disc], first)), list(_steps(goal[:disc], last))
        length = 1 + is_twice * 2**disc + sum(2 ** step[0] for step in gathering + scattering)
        candidates.append((length, is_twice, gathering, scattering))
    shortest, paths = min(length for length, *_ in candidates), []
    for length, is_twice, gathering, scattering in candidates:
        if length == shortest <= ceiling:
            middle = _move(source, spare if is_twice else target)
            middle += _tower(disc, target, source) + _move(spare, target) if is_twice else b""
            paths.append(_codes(gathering) + middle + _codes(scattering)[::-1].translate(_UNDONE))
    return min(paths, default=None)


def _steps(pegs: Sequence[int], target: int) -> Iterator[Step]:
    """Yield each disc that must move for a tower to form on a peg, largest first."""
    for disc in reversed(range(len(pegs))):
        if pegs[disc] != target:
            yield disc, pegs[disc], target
            target = 3 - pegs[disc] - target


def _codes(steps: list[Step]) -> bytes:
    """Each disc moves, smallest first, and the tower of the smaller ones then follows it."""
    return b"".join(_move(a, b) + _tower(disc, 3 - a - b, b) for disc, a, b in reversed(steps))


@cache
def _tower(discs: int, source: int, target: int) -> bytes:
    if not discs:
        return b""
    return _tower(discs - 1, source, 3 - source - target) + _codes([(discs - 1, source, target)])


def _move(source: int, target: int) -> bytes:
    return bytes([16 * source + target])
