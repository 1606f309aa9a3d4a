"""A catalogue of partitions (Clausecker and Reinefeld 2019), for a hard board to choose from.

Tiles with close goal cells get in each other's way most, so compact groups make the best databases.
A group's looseness is how many fewer pairs of neighbours it has than the most compact of its size.
The catalogue is every partition into connected groups whose looseness adds up to little.
"""

from collections.abc import Iterator
from functools import cache

from fastpuzzle.slide._rules import Shape, neighbour_cells
from fastpuzzle.slide._search.pdb.partitions import Cells, Lookup, lookups_for

_MAX_TILES = 6  # a seventh makes a table over ten times as large

# These keep a shape's tables, for all goals and all starts, under 2 GB.
_LOOSEST = 4
_LOOSEST_BY_SIDES = {(3, 8): 2, (4, 6): 2}


def catalogue(shape: Shape, goal_blank: int) -> Iterator[list[Lookup]]:
    """Yield each partition's look-ups, the most compact first. All have equally many groups."""
    for looseness in range(_LOOSEST_BY_SIDES.get((min(shape), max(shape)), _LOOSEST) + 1):
        yield from _of_looseness(shape, goal_blank, looseness)


@cache
def _of_looseness(shape: Shape, goal_blank: int, looseness: int) -> list[list[Lookup]]:
    cells = shape[0] * shape[1]
    size = min(_MAX_TILES, (cells + 1) // 3)  # so that there are at least three groups
    sizes = tuple(min(size, left) for left in range(cells - 1, 0, -size))
    covers = _covers(shape, (1 << cells) - 1 - (1 << goal_blank), sizes, looseness)
    return [lookups_for(shape, goal_blank, [partition]) for partition in sorted(covers)]


def _covers(shape: Shape, free: int, sizes: Cells, looseness: int) -> Iterator[tuple[Cells, ...]]:
    """Yield each way to cover the bits of `free` with groups of these sizes and this looseness."""
    if not free and not looseness:
        yield ()
    for size in set(sizes):
        at = sizes.index(size)
        others = sizes[:at] + sizes[at + 1 :]
        for group, own, cells in connected_groups(shape, size).get(free & -free, ()):
            if own <= looseness and group & free == group:
                for rest in _covers(shape, free ^ group, others, looseness - own):
                    yield cells, *rest


@cache
def connected_groups(shape: Shape, size: int) -> dict[int, list[tuple[int, int, Cells]]]:
    """List the connected groups by their first cell's bit, as (bits, looseness, cells)."""
    board = range(shape[0] * shape[1])
    beside = [sum(1 << other for other in neighbour_cells(shape, cell).values()) for cell in board]
    pairs_in = {1 << cell: 0 for cell in board}
    for _ in range(size - 1):
        pairs_in = {
            group | 1 << cell: pairs + (beside[cell] & group).bit_count()
            for group, pairs in pairs_in.items()
            for cell in board
            if beside[cell] & group and not group >> cell & 1
        }
    most = max(pairs_in.values())
    groups: dict[int, list[tuple[int, int, Cells]]] = {}
    for group, pairs in pairs_in.items():
        cells = tuple(cell for cell in board if group >> cell & 1)
        groups.setdefault(group & -group, []).append((group, most - pairs, cells))
    return groups
