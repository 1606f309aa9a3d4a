"""Which domain abstractions of a variant get tables.

An abstraction gives each tile one of four colours. It sorts the classes by where they belong, and
splits the first of them into three colours. The fourth colour has the rest. Abstractions that split
a board differently miss different things, so the largest of several entries prunes far more than
one larger table would.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from fastpuzzle._model import Int32, Int64
from fastpuzzle.slide._search.variants.tables import entries_of
from fastpuzzle.slide._variant import Variant, numbered

_TABLES_PER_SYMMETRY = 4  # MAX_TABLES in search.pyx


class Abstraction(NamedTuple):
    abstract: Variant  # whose classes are the blank and the colours
    colour_of: tuple[int, ...]  # by class, counting from 0


def symmetries_of(variant: Variant) -> list[Int64]:
    """Choose the symmetries (see shifts.py), such that mirrored goals share their tables."""
    upright = np.arange(len(variant.classes)).reshape(variant.shape)
    mirrors = [
        [grid[::down, ::right] for down in (1, -1) for right in (1, -1)]
        for grid in (upright.T, upright)
    ]

    def preference(symmetry: Int64) -> tuple[object, ...]:
        seen = _seen_in(symmetry, variant)
        return seen.shape, sorted(seen.open_cells), seen.goal_blank, seen.classes

    if variant.metric == "single":
        return [max(mirrors[1] + mirrors[0], key=preference)]
    return [max(choices, key=preference) for choices in mirrors]


def abstractions(variant: Variant, symmetry: Int64, max_bytes: int) -> list[Abstraction]:
    """List one symmetry's abstractions. Their tables together take about `max_bytes` at most."""
    seen = _seen_in(symmetry, variant)
    own_class = dict(
        zip(seen.classes, np.array(variant.classes)[symmetry.ravel()].tolist(), strict=True)
    )
    tiles = list(range(1, len(seen.counts)))

    def abstracted(groups: list[list[int]]) -> Abstraction:
        rest = set(tiles).difference(*groups)
        by_count = sorted(filter(None, [*groups, rest]), key=lambda group: _count(seen, group))
        colour = {tile: number for number, group in enumerate(by_count) for tile in group}
        abstract = seen._replace(classes=tuple(colour.get(tile, -1) + 1 for tile in seen.classes))
        by_own_class = {own_class[tile]: colour[tile] for tile in tiles}
        return Abstraction(abstract, (0, *map(by_own_class.__getitem__, tiles)))

    if len(tiles) <= 4 and entries_of(seen) <= max_bytes:
        return [abstracted([[tile] for tile in tiles])]
    found: dict[tuple[int, ...], Abstraction] = {}
    for order in _orders(seen):
        options = [
            abstracted([part.tolist() for part in np.array_split(order[:taken], 3)])
            for taken in range(len(order) + 1)
        ]
        best = max(
            (
                each
                for each in options
                if entries_of(each.abstract) <= max_bytes // _TABLES_PER_SYMMETRY
            ),
            key=lambda each: each.abstract.size,
        )
        found.setdefault(numbered(best.abstract.classes, 0), best)
        if len(found) == _TABLES_PER_SYMMETRY:
            break
    return list(found.values())


def _seen_in(symmetry: Int64, variant: Variant) -> Variant:
    cells = symmetry.ravel().tolist()
    classes = numbered((variant.classes[cell] for cell in cells), 0)
    open_cells = frozenset(place for place, cell in enumerate(cells) if cell in variant.open_cells)
    return Variant((len(symmetry), len(symmetry[0])), classes, open_cells, variant.metric)


def _count(variant: Variant, classes: Iterable[int]) -> int:
    return sum(variant.classes.count(number) for number in classes)


def _orders(variant: Variant) -> Iterator[Int32]:
    """Yield orders of the classes that the goal asks for, the best first.

    On 4x4 the first four give the quadrants, the first row over columns, the columns, and diagonal
    bands. The others serve where those come out alike.
    """
    wanted = variant.wanted()
    cells = np.flatnonzero(wanted > 0)
    classes, which, counts = np.unique(wanted[cells], return_inverse=True, return_counts=True)
    row, col = (np.bincount(which, line) / counts for line in np.divmod(cells, variant.shape[1]))
    quadrant = col >= variant.shape[1] / 2, row >= variant.shape[0] / 2
    # The last key sorts first.
    keys = [(col, row, *quadrant), (row, col, row >= 1), (row, col), (row, row + col)]
    orders = [classes[np.lexsort(key)] for key in keys]
    yield from orders
    yield from (np.roll(orders[1], shift) for shift in (len(classes) // 2, -1, 1))
    yield np.concatenate([orders[1][::2], orders[1][1::2]])
