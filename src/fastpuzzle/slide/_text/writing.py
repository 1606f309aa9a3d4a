"""The moves of many rows, as text or as lists."""

from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from fastpuzzle._model import Bool, Int64, UInt8, UInt32
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import MoveLists
from fastpuzzle.slide._bulk import list_slid_tiles
from fastpuzzle.slide._rules import ends_of_moves, label_text
from fastpuzzle.slide._solution import LETTERS

if TYPE_CHECKING:
    from fastpuzzle.slide._problems import Group


def write_moves(
    groups: "list[Group]", codes: UInt8, offsets: Int64, notation: str, compact: bool
) -> TextColumn:
    """Rows whose labels repeat get the blank's directions in place of tiles."""
    if compact:
        return _spelled(_runs(codes, offsets, _mover(notation), True), False)
    if notation in LETTERS:
        return _spelled(_steps(codes, offsets, notation), False)
    tiles = _spelled(_tiles(groups, codes, offsets), True)
    if not len(unclear := _unclear_rows(groups, len(tiles))):
        return tiles
    return tiles.replaced(unclear, _spelled(_steps(codes, offsets, "blank"), False).take(unclear))


def list_moves(
    groups: "list[Group]", codes: UInt8, offsets: Int64, notation: str, compact: bool
) -> MoveLists:
    """As `write_moves`, with an item for each move. So only a push can be compact."""

    def directions() -> MoveLists:
        if _counts_pushes(groups):
            return _runs(codes, offsets, _mover(notation), compact)
        return _steps(codes, offsets, _mover(notation))

    if notation in LETTERS or compact:
        return directions()
    tiles = _tiles(groups, codes, offsets)
    if not len(unclear := _unclear_rows(groups, len(offsets) - 1)):
        return tiles
    letters = directions()
    is_unclear = np.repeat(np.isin(np.arange(len(offsets) - 1), unclear), np.diff(tiles.offsets))
    symbols = np.where(is_unclear, letters.symbols + np.uint32(len(tiles.names)), tiles.symbols)
    return MoveLists([*tiles.names, *letters.names], symbols.astype(np.uint32), tiles.offsets)


def _mover(notation: str) -> str:
    return notation if notation in LETTERS else "blank"


def _counts_pushes(groups: "list[Group]") -> bool:
    return bool(groups) and groups[0].metric == "multi"


def _unclear_rows(groups: "list[Group]", count: int) -> Int64:
    unclear = [group.rows for group in groups if group.goal().board.repeated_labels]
    rows = np.concatenate([np.empty(0, np.int64), *unclear])
    return rows[rows < count]


def _spelled(moves: MoveLists, spaced: bool) -> TextColumn:
    names = TextColumn.of(list(map(label_text, moves.names)))
    return names.spell(moves.symbols, moves.offsets, spaced)


def _tiles(groups: "list[Group]", codes: UInt8, offsets: Int64) -> MoveLists:
    names: list[Any] = []
    slid = np.empty(len(codes), np.uint32)
    for group in groups:
        list_slid_tiles(group.boards, group.shape[1], group.rows, codes, offsets, len(names), slid)
        # The blank never slides, and its sign must not make numbers pass for words.
        names += [0, *(group.labels or range(group.boards.shape[1]))[1:]]
    if _counts_pushes(groups):
        return MoveLists(names, *_at(_run_ends(codes, offsets), slid, offsets))
    return MoveLists(names, slid, offsets)


def _steps(codes: UInt8, offsets: Int64, of: str) -> MoveLists:
    return MoveLists(list(LETTERS[of].decode()), codes, offsets)


def _runs(codes: UInt8, offsets: Int64, of: str, compact: bool) -> MoveLists:
    letters, ends = list(LETTERS[of].decode()), _run_ends(codes, offsets)
    runs, offsets = _at(ends, codes.astype(np.uint32), offsets)
    runs += 4 * (np.diff(np.flatnonzero(ends), prepend=-1) - 1).astype(np.uint32)
    longer = product(range(2, int(runs.max(initial=0)) // 4 + 2), letters)
    names = [f"{letter}{steps}" if compact else letter * steps for steps, letter in longer]
    return MoveLists(letters + names, runs, offsets)


def _run_ends(codes: UInt8, offsets: Int64) -> Bool:
    ends = ends_of_moves(codes, "multi")
    ends[offsets[offsets > 0] - 1] = True
    return ends


def _at(ends: Bool, symbols: UInt32, offsets: Int64) -> tuple[UInt32, Int64]:
    """The symbols of these steps alone, and their offsets."""
    return symbols[ends], np.flatnonzero(ends).searchsorted(offsets).astype(np.int64)
