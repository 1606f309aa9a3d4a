"""Making a board from its cells: finding the blank, and checking that each tile is there once."""

from collections import Counter
from collections.abc import Sequence

from fastpuzzle._model.errors import InvalidInputError, LimitError, brief, plural
from fastpuzzle.slide._goals import ANY_TILE
from fastpuzzle.slide._rules import (
    LONGEST_SIDE,
    Board,
    Labels,
    almost_square,
    check_size,
    flat_shape,
)
from fastpuzzle.slide._text.labels import (
    BLANK_SIGNS,
    Convention,
    Label,
    board_of,
    cell_label,
    cell_number,
    is_word,
    order_of,
    strays_from_alphabet,
)

MAX_CELLS = LONGEST_SIDE**2

_ONLY_IN_GOALS = "not a tile: it is allowed only in a goal"
_REPEAT_RULE = "; a label may repeat only if the goal repeats it"


def check_count(cells: int) -> None:
    if cells > MAX_CELLS:
        raise LimitError(f"the board has over {MAX_CELLS:,} cells; the limit is 100x100")


def board_from_rows(rows: Sequence[Sequence[object]], convention: Convention) -> Board:
    width = len(rows[0])
    check_count(max(len(rows), width))
    if len(set(widths := list(map(len, rows)))) > 1:
        usual = Counter(widths).most_common(1)[0][0]
        odd = next(index for index, own in enumerate(widths) if own != usual)
        raise InvalidInputError(
            f"the rows are ragged: row {odd + 1} has {plural(widths[odd], 'cell')} "
            f"but row {widths.index(usual) + 1} has {usual}"
        )
    check_size(len(rows), width)
    return _checked([cell for row in rows for cell in row], width, convention)


def board_from_cells(cells: Sequence[object], convention: Convention) -> Board:
    """Make a flat board. It comes back without a shape, so its `cols` is 0."""
    check_count(len(cells))
    try:
        return _checked(cells, 0, convention)
    except InvalidInputError:
        # With a cell too many or too few, other tiles only seem to be repeated or out of range.
        is_miscounted = convention.shape or almost_square(len(cells))
        if is_miscounted and len(cells) > 4 and None not in map(cell_number, cells):
            flat_shape(len(cells), convention.shape)
        raise


def _checked(cells: Sequence[object], cols: int, convention: Convention) -> Board:
    """Make a board of the tiles 1 to n-1, or pass cells with other labels to `_labelled`."""
    count = len(cells)
    numbers = [cell_number(cell) for cell in cells]
    if count >= 4:
        if convention.is_goal or convention.repeats:
            return _labelled(_with_plain_blank(cells, numbers, convention), cols, convention)
        if convention.blank is not None or 2 * numbers.count(None) > count:
            return _labelled(cells, cols, convention)
        if convention.any_labels and any(n and not -1 <= n <= count for n in numbers):
            return _labelled(cells, cols, convention)
        if -1 in numbers and count - 1 not in numbers and 0 in map(cell_label, cells):
            return _labelled(
                cells, cols, convention._replace(blank=-1, any_labels=False), is_guessed=True
            )
    tiles = []
    # A goal comes this far only if it has under four cells, which is the error to report.
    for index, number in enumerate(() if convention.is_goal else numbers):
        if number is None and cell_label(cells[index]) == ANY_TILE:
            raise _unreadable(cells, index, cols, _ONLY_IN_GOALS)
        if number is None:
            raise _unreadable(cells, index, cols, "neither a whole number nor a blank (0, x or _)")
        tiles.append(0 if number in (-1, count) else number)
    if count < 4:
        raise InvalidInputError(f"a board needs at least 4 cells (2x2), but this has {count}")
    for index, tile in enumerate(tiles):
        if not 0 <= tile < count:
            raise _out_of_range(tile, _place(index, cols), count, 1, count - 1)
    if len(set(tiles)) < count:
        is_rule_due = convention.any_labels and tiles.count(0) == 1
        raise InvalidInputError(_describe_repeat(tiles) + _REPEAT_RULE * is_rule_due)
    return Board(tuple(tiles), cols)


def _with_plain_blank(
    cells: Sequence[object], numbers: list[int | None], convention: Convention
) -> Sequence[object]:
    """Replace the blank among numbers by 0, however it is written.

    Where labels repeat, n may be a tile. So it is the blank only if nothing else can be.
    """
    if convention.blank is not None or not any(numbers):
        return cells
    if -1 in numbers and 0 in numbers:
        raise InvalidInputError("both 0 and -1 could be the blank; name it with blank= (--blank)")
    times = Counter(number for number in numbers if number is not None)
    may_be_tile = max(times.values()) > 1 and ANY_TILE in map(cell_label, cells)
    signs = [0, -1] if may_be_tile else [0, -1, len(cells)]
    blank = next((sign for sign in signs if sign in times), 0)
    return [0 if number == blank else cell for cell, number in zip(cells, numbers, strict=True)]


def _labelled(
    cells: Sequence[object], cols: int, convention: Convention, is_guessed: bool = False
) -> Board:
    """Make a board of words or of repeated labels, or one whose blank the caller has named.

    `is_guessed` means that nobody named the blank, but the board has both -1 and 0.
    """
    labels: list[Label] = []
    for index, cell in enumerate(cells):
        if (label := cell_label(cell)) is None:
            raise _unreadable(cells, index, cols, "neither a whole number nor one word")
        labels.append(label)
    has_open_cells = convention.is_goal and ANY_TILE in labels and convention.blank != ANY_TILE
    blank = _blank_cell(labels, convention.blank, has_open_cells)
    tiles = {
        index: label
        for index, label in enumerate(labels)
        if index != blank and not (has_open_cells and label == ANY_TILE)
    }
    if open_cells := [index for index, tile in tiles.items() if tile == ANY_TILE]:
        raise _unreadable(cells, open_cells[0], cols, _ONLY_IN_GOALS)
    are_numbers = 2 * sum(isinstance(tile, int) for tile in tiles.values()) > len(tiles)
    for index, tile in tiles.items():
        if not (isinstance(tile, int) if are_numbers else is_word(tile)):
            kind = "a whole number" if are_numbers else "a letter or a word"
            raise _unreadable(cells, index, cols, f"not {kind}, as the other tiles are")
    _check_repeats(list(tiles.values()), convention)
    if has_open_cells and convention.blank is None and len(set(tiles.values())) == len(tiles):
        for index, tile in tiles.items():
            if isinstance(tile, int) and not 0 < tile < len(cells):
                raise _out_of_range(tile, _place(index, cols), len(cells), 1, len(cells) - 1)
    if not convention.any_labels:
        if are_numbers:
            _check_range(tiles, labels[blank], cols, is_guessed)
        else:
            _check_alphabet(tuple(sorted(tiles.values(), key=order_of)))
    written = cells[blank] if isinstance(cells[blank], str) else None
    own_blank = written if labels[blank] == "" else labels[blank]
    return board_of([*labels[:blank], own_blank, *labels[blank + 1 :]], blank, cols)


def _check_repeats(tiles: list[Label], convention: Convention) -> None:
    """Refuse a label that repeats where it may not. Labels that differ only in case never may."""
    allowed = set(tiles) if convention.is_goal else convention.repeats.intersection(tiles)
    counted = [*allowed, *(tile for tile in tiles if tile not in allowed)]
    for repeated, times in Counter(map(order_of, counted)).most_common(1):
        if times > 1:
            twins = [tile for tile in tiles if order_of(tile) == repeated]
            may_be_meant = convention.any_labels or is_word(twins[0])
            rule = _REPEAT_RULE if may_be_meant and len(set(twins)) == 1 else ""
            raise InvalidInputError(
                f"duplicate tile {brief(twins[0])} appears {len(twins)} times{rule}"
            )


def _blank_cell(labels: list[Label], blank: Label | None, has_open_cells: bool) -> int:
    """Find the blank's cell. In a goal that shows no blank, it is the last open cell."""
    kinds: list[set[Label]]
    if blank is None:
        kinds = [{*BLANK_SIGNS, 0, ""}, set() if has_open_cells else {"x", "X"}]
    else:
        kinds = [{"", "_"} if blank == "" else {blank}]
    for signs in kinds:
        blanks = [index for index, label in enumerate(labels) if label in signs]
        if len(blanks) == 1:
            return blanks[0]
        if blanks:
            raise InvalidInputError(f"there are {len(blanks)} blanks")
    if has_open_cells:
        return len(labels) - 1 - labels[::-1].index(ANY_TILE)
    if blank is None and all(isinstance(label, int) for label in labels):
        raise InvalidInputError(
            "there is no blank; write it as 0, or name it with blank= (--blank)"
        )
    if blank is None:
        raise InvalidInputError(
            "there is no blank among the words; write it as _, or name it with blank= (--blank)"
        )
    raise InvalidInputError(f"there is no blank: no cell holds {brief(blank)}")


def _check_range(tiles: dict[int, Label], blank: Label, cols: int, is_guessed: bool) -> None:
    """Refuse a few numbers that stray from 0, 1, 2, ... or 1, 2, 3, ..., as they are typos."""
    count = len(tiles) + 1
    runs = [
        [number for number in range(first, count + 1) if number != blank][: count - 1]
        for first in ((0,) if is_guessed or blank == count - 1 else (1, 0))
    ]
    run = min(runs, key=lambda run: len(set(tiles.values()) - set(run)))
    inside = set(run)
    strays = [index for index, tile in tiles.items() if tile not in inside]
    if strays and (2 * len(strays) < count or is_guessed):
        raise _out_of_range(tiles[strays[0]], _place(strays[0], cols), count, run[0], run[-1])


def _check_alphabet(tiles: Labels) -> None:
    """Refuse one letter that strays from A, B, C, ..., as it is a typo."""
    strays = strays_from_alphabet(tiles)
    if strays is not None and len(strays) == 1:
        raise InvalidInputError(
            f"tile {brief(strays[0])} does not belong with the others, which run from A; "
            "if it is no slip, give the goal as a board"
        )


def _place(index: int, cols: int) -> str:
    return f"row {index // cols + 1}, column {index % cols + 1}" if cols else f"cell {index + 1}"


def _unreadable(cells: Sequence[object], index: int, cols: int, what: str) -> InvalidInputError:
    cell = cells[index]
    return InvalidInputError(
        f"{_place(index, cols)} holds {brief(cell)} ({type(cell).__name__}), which is {what}"
    )


def _out_of_range(tile: Label, place: str, count: int, first: int, last: int) -> InvalidInputError:
    return InvalidInputError(
        f"tile {brief(tile)} at {place} is out of range: {count} cells hold "
        f"the tiles {first} to {last} and a blank"
    )


def _describe_repeat(tiles: list[int]) -> str:
    seen = Counter(tiles)
    repeated, times = seen.most_common(1)[0]
    missing = next(tile for tile in range(len(tiles)) if tile not in seen)
    surplus = f"duplicate tile {repeated} appears {times} times"
    if repeated == 0:
        surplus = f"there are {times} blanks (0, -1, {len(tiles)} and an empty cell each mean one)"
    return f"{surplus}, and " + (f"tile {missing} is missing" if missing else "there is no blank")
