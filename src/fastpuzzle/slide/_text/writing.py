"""The moves of many rows, as text or as lists."""

from collections import defaultdict
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np

from fastpuzzle._model import Bool, Int64, UInt8, UInt32
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import MoveLists
from fastpuzzle.slide._bulk import list_slid_tiles
from fastpuzzle.slide._groups import Group
from fastpuzzle.slide._rules import LETTERS, ends_of_moves, label_text


class _Style(NamedTuple):
    """How the moves of a group are written."""

    directions: str | None = None  # of the "blank" or of the "tile"; None for the tiles' labels
    is_compact: bool = False
    counts_pushes: bool = False

    @classmethod
    def of(cls, group: Group) -> Self:
        """Where labels repeat, the blank's directions stand in for them."""
        options, labels_repeat = group.options, group.goal().board.repeated_labels
        directions = options.directions or ("blank" if labels_repeat else None)
        return cls(directions, options.compact, group.metric == "multi")


def write_moves(groups: list[Group], codes: UInt8, offsets: Int64) -> TextColumn:
    def written(style: _Style, members: list[Group]) -> TextColumn:
        if style.directions is None:
            return _spelled(_tiles(members, codes, offsets, style.counts_pushes), True)
        if style.is_compact:
            return _spelled(_runs(codes, offsets, style.directions, True), False)
        return _spelled(_steps(codes, offsets, style.directions), False)

    first, *others = _by_style(groups)
    texts = written(*first)
    for style, members in others:
        rows = np.flatnonzero(_has_rows(members, len(texts)))
        texts = texts.replaced(rows, written(style, members).take(rows))
    return texts


def list_moves(groups: list[Group], codes: UInt8, offsets: Int64) -> MoveLists:
    """List the moves of each row. Each item is one move, so only a push can be compact."""

    def listed(style: _Style, members: list[Group]) -> MoveLists:
        if style.directions is None:
            return _tiles(members, codes, offsets, style.counts_pushes)
        if style.counts_pushes:
            return _runs(codes, offsets, style.directions, style.is_compact)
        return _steps(codes, offsets, style.directions)

    first, *others = _by_style(groups)
    lists = listed(*first)
    for style, members in others:
        lists = _replaced(lists, _has_rows(members, len(offsets) - 1), listed(style, members))
    return lists


def are_all_numbers(groups: list[Group]) -> bool:
    """Whether every move is written as the number of a tile."""
    return all(
        _Style.of(group).directions is None and isinstance(group.goal().board.all_labels[1], int)
        for group in groups
    )


def _by_style(groups: list[Group]) -> list[tuple[_Style, list[Group]]]:
    """Sort the groups by their style. The result is never empty."""
    members = defaultdict(list)
    for group in groups:
        members[_Style.of(group)].append(group)
    return list(members.items()) or [(_Style(), [])]


def _has_rows(groups: list[Group], count: int) -> Bool:
    return np.isin(np.arange(count), np.concatenate([group.rows for group in groups]))


def _replaced(lists: MoveLists, is_replaced: Bool, others: MoveLists) -> MoveLists:
    sizes, other_sizes = np.diff(lists.offsets), np.diff(others.offsets)
    new_sizes = np.where(is_replaced, other_sizes, sizes)
    is_other = is_replaced.repeat(new_sizes)
    symbols = np.empty(len(is_other), np.uint32)
    symbols[~is_other] = lists.symbols[~is_replaced.repeat(sizes)]
    symbols[is_other] = others.symbols[is_replaced.repeat(other_sizes)]
    symbols[is_other] += len(lists.names)
    offsets = np.concatenate([[0], new_sizes.cumsum()]).astype(np.int64)
    return MoveLists([*lists.names, *others.names], symbols, offsets)


def _spelled(moves: MoveLists, spaced: bool) -> TextColumn:
    names = TextColumn.of(list(map(label_text, moves.names)))
    return names.spell(moves.symbols, moves.offsets, spaced)


def _tiles(groups: list[Group], codes: UInt8, offsets: Int64, counts_pushes: bool) -> MoveLists:
    names: list[Any] = []
    slid = np.zeros(len(codes), np.uint32)
    for group in groups:
        list_slid_tiles(group.boards, group.shape[1], group.rows, codes, offsets, len(names), slid)
        # The blank never slides, and its sign must not make numbers pass for words.
        names += [0, *(group.labels or range(group.boards.shape[1]))[1:]]
    if counts_pushes:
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
    """Keep only the symbols of these steps, and return them with their offsets."""
    return symbols[ends], np.flatnonzero(ends).searchsorted(offsets).astype(np.int64)
