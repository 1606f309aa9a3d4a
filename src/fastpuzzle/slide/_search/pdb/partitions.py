"""Which groups of tiles get a pattern database, and which databases are one by symmetry."""

from collections.abc import Container, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from fastpuzzle.slide._rules import Shape, neighbour_cells

Cells: TypeAlias = tuple[int, ...]
Partition: TypeAlias = Sequence[Cells]  # of the goal's cells, less the blank's

# Each tier's two partitions, for a goal with its blank in a corner. A letter is a group.
# tools/find_partitions.py found all but the strongest for 4x4. Other shapes and goals get
# theirs from `_by_rule`.
_FOUND = {
    (2, 7): ["BBBAAAA/BBBAAA. BAAABBB/AAAABB."],
    (2, 8): ["CCAAABBB/CAAABBB. AAABBBCC/AAABBBC.", "AAAABBBB/AAAABBB. BBBAAAAA/BBBBAAA."],
    (2, 9): ["CCAAAABBB/CCCAABBB. CCCAABBBB/CCAAAABB."],
    (2, 10): [
        "AAAABBCCCC/DAABBBBCC. DAABBBBCCC/AAAABBCCC.",
        "AAACCCBBBB/AAAACCBBB. AAAABBBCCC/AAABBBBCC.",
    ],
    (2, 11): ["AAAADBBCCCC/AADDBBBBCC. AABBBBDDCCC/AAAABBDCCC."],
    (3, 5): ["AABBB/AABBC/AABC. AAABB/AAABB/CCBB.", "AAABB/AABBB/AABB. AABBB/AABBB/AAAB."],
    (3, 6): ["AABBCC/AABBCC/AABBC. CCCCAA/BBBCAA/BBBAA."],
    (3, 7): ["AABBCCC/AABBCCD/AABBCD. AADBBCC/AADBBCC/AABBCC."],
    (3, 8): ["AADDBCCC/AADDBBCC/AADBBBC. AAABBBCC/AAADBBCC/DDDDBCC."],
    (4, 4): [
        "CAAA/CAAA/CBBB/BBB. CCCB/AABB/AABB/AAB.",
        "AAAC/AAAA/BBBB/BBB. AABB/AABB/AABB/CAB.",
        "AAAA/AAAA/BBBB/BBB. AABB/AABB/AABB/AAB.",
    ],
    (4, 5): [
        "AABBB/ADBBB/AACCC/ACCC. AAADB/AAABB/CCCBB/CCCB.",
        "ACCCC/AACBB/AABBB/AABB. AAABB/AAABB/CACBB/CCCB.",
    ],
}


class Pattern(NamedTuple):
    """One database: the goal cells of its tiles, and the first cell of the blank's goal region."""

    rows: int
    cols: int
    cells: Cells
    blank: int

    @property
    def combination(self) -> int:
        return sum(1 << cell for cell in self.cells)

    @property
    def parity(self) -> int:
        """Each move of a tile changes this. It tells the goal's class of blocks."""
        return sum(sum(divmod(cell, self.cols)) for cell in self.cells) % 2

    @property
    def name(self) -> str:
        size = f"{self.cols}x{self.rows}-{len(self.cells)}tiles"
        return f"slide-{size}-{self.combination:x}-{self.blank}"


class Lookup(NamedTuple):
    """One group of one partition, with the symmetry that lays it on its database."""

    partition: int
    goal_cells: Cells
    pattern: Pattern
    table_cells: Cells  # for each cell of the board


@cache
def symmetries(shape: Shape) -> list[Cells]:
    """Every way to lay the board on its upright form, which is at least as tall as wide."""
    rows, cols = shape
    cells = np.arange(rows * cols)
    upright, turned = cells.reshape(rows, cols), cells.reshape(cols, rows).T
    grids = [upright] * (rows >= cols) + [turned] * (cols >= rows)
    flips = (grid[::down, ::right] for grid in grids for down in (1, -1) for right in (1, -1))
    return [tuple(flip.ravel().tolist()) for flip in flips]


def lookups_by_tier(shape: Shape, goal_blank: int) -> list[list[Lookup]]:
    """List each tier's look-ups, from the cheapest to the strongest. Each has two partitions."""
    *weaker, top = _as_found(shape, goal_blank) or _by_rule(shape, goal_blank)
    strongest = lookups_for(shape, goal_blank, top)
    shared = {lookup.pattern for lookup in strongest}
    return [*(lookups_for(shape, goal_blank, each, shared) for each in weaker), strongest]


def _as_found(shape: Shape, goal_blank: int) -> list[list[Partition]]:
    """Turn the shape's pictures so that their blank is the goal's, if that is in a corner."""
    wide = min(shape), max(shape)
    for image in symmetries(shape):
        # The upright form's cells are those of a picture, read by columns.
        if wide in _FOUND and image[goal_blank] == len(image) - 1:
            return [[_pictured(each, image) for each in tier.split()] for tier in _FOUND[wide]]
    return []


def _pictured(picture: str, image: Cells) -> Partition:
    letters = [letter for column in zip(*picture.split("/"), strict=True) for letter in column]
    return [
        tuple(cell for cell, place in enumerate(image) if letters[place] == group)
        for group in sorted(set(letters) - {"."})
    ]


def _by_rule(shape: Shape, goal_blank: int) -> list[list[Partition]]:
    cells = shape[0] * shape[1]
    if cells == 25:
        return [_pinwheels(goal_blank)]
    # On a board of two lines, one band would hold both and make the two partitions alike.
    bands = [(across, 1 if shape[across] == 2 else 3) for across in (False, True)]
    sixes = [_along_lines(shape, goal_blank, *band, 6) for band in bands]
    if cells > 16:
        sevens = [_along_lines(shape, goal_blank, *band, 7) for band in bands]
        return [sixes, sevens] if cells == 20 else [sixes]
    halves = [_along_lines(shape, goal_blank, across, 1, cells // 2) for across in (False, True)]
    return [sixes, halves] if cells >= 15 else [halves]


def _along_lines(shape: Shape, goal_blank: int, across: bool, band: int, size: int) -> Partition:
    """Groups of `size` tiles, taken along bands of lines from the corner opposite the blank."""
    rows, cols = shape
    blank_row, blank_col = divmod(goal_blank, cols)

    def turn(cell: int) -> tuple[int, int, int]:
        row, col = divmod(cell, cols)
        row = row if 2 * blank_row >= rows - 1 else rows - 1 - row
        col = col if 2 * blank_col >= cols - 1 else cols - 1 - col
        line, place = (col, row) if across else (row, col)
        return line // band, place, line

    goal_cells = sorted(set(range(rows * cols)) - {goal_blank}, key=turn)
    return [tuple(goal_cells[first : first + size]) for first in range(0, len(goal_cells), size)]


def _pinwheels(goal_blank: int) -> list[Partition]:
    """Korf and Felner's four blocks of 2x3 about the centre, which takes the blank's place."""
    centre = 12
    blocks: list[Cells] = [(0, 1, 2, 5, 6, 7)]
    for _ in range(3):
        blocks.append(tuple(cell % 5 * 5 + 4 - cell // 5 for cell in blocks[-1]))
    mirrored = [tuple(cell % 5 * 5 + cell // 5 for cell in block) for block in blocks]
    return [
        [tuple(centre if cell == goal_blank else cell for cell in block) for block in partition]
        for partition in (blocks, mirrored)
    ]


def lookups_for(
    shape: Shape, goal_blank: int, partitions: Sequence[Partition], shared: Container[Pattern] = ()
) -> list[Lookup]:
    """Lay each group on a database: on one of `shared`, if a symmetry allows it."""
    lookups = []
    first = partial(min, key=lambda image: (image[0] not in shared, image))
    for number, partition in enumerate(partitions):
        images = [_images(shape, goal_blank, goal_cells) for goal_cells in partition]
        # Vector backends keep one board for both groups of a partition, so they turn together.
        together = min(zip(*images, strict=True), key=lambda turn: [pattern for pattern, _ in turn])
        chosen = together if len(partition) == 2 else map(first, images)
        lookups += [
            Lookup(number, goal_cells, *image)
            for goal_cells, image in zip(partition, chosen, strict=True)
        ]
    return lookups


@cache
def _images(shape: Shape, goal_blank: int, goal_cells: Cells) -> list[tuple[Pattern, Cells]]:
    region = [goal_blank]
    for cell in region:
        region += [
            n for n in neighbour_cells(shape, cell).values() if n not in (*region, *goal_cells)
        ]
    images = []
    for image in symmetries(shape):
        cells = tuple(sorted(image[cell] for cell in goal_cells))
        blank = min(image[cell] for cell in region)
        images.append((Pattern(max(shape), min(shape), cells, blank), image))
    return images
