"""Goals: which boards meet one, which can reach it, and the goals that have names."""

from collections import Counter
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias, get_args

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle.slide._bulk import relabel
from fastpuzzle.slide._rules import Board, Grid, Metric, Shape, as_grid, grid_text, shape_text
from fastpuzzle.slide._variant import Variant, numbered

GoalName: TypeAlias = Literal["last", "first", "snail", "row", "fringe"]

GOAL_NAMES: tuple[str, ...] = get_args(GoalName)
WHOLE_GOAL_NAMES = ("last", "first", "snail")
# The default goal of a picture puzzle: the numbers in order, with the blank at its own number.
OWN_PLACE = "own place"
ANY_TILE = "?"
PUSHES_COUNT = "metric: a push of several tiles is one move"


class Goal(NamedTuple):
    """The boards that have the labels of `board` in every cell that is not open.

    So tiles with one label stand in for each other, and if the blank's cell is open, the blank may
    end in any open cell.
    """

    board: Board
    open_cells: frozenset[int] = frozenset()

    @property
    def is_one_board(self) -> bool:
        return not (self.open_cells or (self.board.labels and self.board.repeated_labels))

    def variant(self, metric: Metric) -> Variant | None:
        """Return the goal and metric as searches see them, or None for the plain puzzle."""
        return None if metric == "single" and self.is_one_board else _variant(self, metric)

    def is_met_by(self, position: Grid) -> bool:
        held = (label for row in position for label in row)
        wanted = self.board.cells()
        pairs = enumerate(zip(held, wanted, strict=True))
        return all(label == own or cell in self.open_cells for cell, (label, own) in pairs)

    def can_be_reached_by(self, start: Board) -> bool:
        if (variant := self.variant("single")) and variant.ignores_parity:
            return True
        return relabel(start.tiles, self.board.tiles, start.cols)[1] >= 0

    def cells(self) -> list[object]:
        """List the cells as they are written, with ? for an open one."""
        labels = self.board.cells()
        return [ANY_TILE if cell in self.open_cells else own for cell, own in enumerate(labels)]

    def grid(self) -> Grid:
        return as_grid(self.cells(), self.board.cols or len(self.board.tiles))

    def text(self) -> str:
        return grid_text(self.grid())


@lru_cache(maxsize=256)
def _variant(goal: Goal, metric: Metric) -> Variant | None:
    board = goal.board
    open_cells = goal.open_cells if len(goal.open_cells) > 1 else frozenset()
    labels = board.cells()
    blank = board.all_labels[0]
    shown = {blank, *(label for cell, label in enumerate(labels) if cell not in open_cells)}
    classes = numbered(((label,) if label in shown else () for label in labels), (blank,))
    is_plain = metric == "single" and not open_cells and len(set(classes)) == len(classes)
    return None if is_plain else Variant(board.shape, classes, open_cells, metric)


@lru_cache(maxsize=64)
def named_goal(name: str, rows: int, cols: int) -> Goal:
    cells = rows * cols
    if name == "first":
        return Goal(Board(tuple(range(cells)), cols))
    if name == "snail":
        return Goal(Board(_spiral(rows, cols), cols))
    below = () if name == "last" else range(cols, cells)
    open_cells = frozenset(cell for cell in below if name == "row" or cell % cols)
    return Goal(Board((*range(1, cells), 0), cols), open_cells)


def _spiral(rows: int, cols: int) -> tuple[int, ...]:
    tiles = [0] * (rows * cols)
    remaining = as_grid(range(len(tiles)), cols)
    tile = 0
    while remaining:
        for cell in remaining[0]:
            tile += 1
            tiles[cell] = tile % len(tiles)
        remaining = [list(column) for column in zip(*remaining[1:], strict=True)][::-1]
    return tuple(tiles)


def goal_for(goal: str | Goal, shape: Shape) -> Goal:
    """Fit a goal to a shape."""
    if isinstance(goal, str):
        return named_goal(goal, *shape)
    board = goal.board
    if len(board.tiles) != shape[0] * shape[1] or board.cols not in (0, shape[1]):
        size = f"is {shape_text(board.shape)}" if board.cols else f"has {len(board.tiles)} cells"
        raise InvalidInputError(f"the board is {shape_text(shape)} but the goal {size}")
    return goal if board.cols else goal._replace(board=board._replace(cols=shape[1]))


def goal_of(start: Board, goal: str | Goal) -> Goal:
    """Give a goal the start's shape and labels."""
    tiles, cols, labels = start
    if isinstance(goal, str):
        if goal == OWN_PLACE:
            return _with_blank_in_own_place(start)
        goal = named_goal(goal, len(tiles) // cols, cols)
    elif (goal := goal_for(goal, start.shape)).board.labels != labels:
        return _in_labels_of(start._replace(tiles=()), goal)
    if goal.board.labels == labels:
        return goal
    return goal._replace(board=goal.board._replace(labels=labels))


def _with_blank_in_own_place(start: Board) -> Goal:
    """Among words, a numbered blank comes last."""
    blank, *labels = start.all_labels
    tiles = list(range(1, len(start.tiles)))
    tiles.insert(sum(isinstance(label, str) or label < blank for label in labels), 0)
    return Goal(start._replace(tiles=tuple(tiles)))


@lru_cache(maxsize=64)
def _in_labels_of(start: Board, goal: Goal) -> Goal:
    """The start's tiles that the goal does not ask for fill its open cells, and the blank last."""
    board, open_cells = goal
    labels = start.labels or tuple(range(len(board.tiles)))
    written = dict(enumerate(board.cells()))
    blank_cell = board.tiles.index(0)
    if blank_cell in open_cells:  # an x is the blank unless the start has it as a tile
        signs = {"x", "X"}.difference(labels[1:])
        blank_cell = next((cell for cell, label in written.items() if label in signs), blank_cell)
    elif open_cells and written[blank_cell] in labels[1:]:
        raise InvalidInputError(
            f"the board has the tile {brief(written[blank_cell])}, which the goal has for its "
            "blank; name the blank with blank= (--blank)"
        )
    wanted = {c: label for c, label in written.items() if c not in open_cells and c != blank_cell}
    _check_tiles(Counter(labels[1:]), Counter(wanted.values()), bool(open_cells))
    spare: dict[object, list[int]] = {}
    for tile in reversed(range(1, len(labels))):
        spare.setdefault(labels[tile], []).append(tile)
    placed = {cell: spare[label].pop() for cell, label in wanted.items()} | {blank_cell: 0}
    rest = iter(sorted(tile for tiles in spare.values() for tile in tiles))
    tiles = tuple(placed[cell] if cell in placed else next(rest) for cell in written)
    return Goal(Board(tiles, board.cols, start.labels), open_cells)


def _check_tiles(given: Counter[object], wanted: Counter[object], is_partial: bool) -> None:
    if not (missing := wanted - given):
        return
    label = min(missing, key=_sort_key)
    if label in given:
        raise InvalidInputError(
            f"the goal has the tile {brief(label)} {wanted[label]} times, "
            f"but the board only {'once' if given[label] == 1 else f'{given[label]} times'}"
        )
    if is_partial:
        raise InvalidInputError(f"the goal has the tile {brief(label)}, which the board has not")
    raise InvalidInputError(
        f"the board has the tile {brief(min(given - wanted, key=_sort_key))} where the goal has "
        f"{brief(label)}; both need the same tiles"
    )


def _sort_key(label: object) -> tuple[bool, object]:
    return isinstance(label, str), label


def describe_goal(goal: Goal) -> str:
    text = goal.text()
    text = text if len(text) <= 100 else text[:96] + " ..."
    for name in () if goal.board.repeated_labels else GOAL_NAMES:
        named = named_goal(name, *goal.board.shape)
        if (named.board.tiles, named.open_cells) == (goal.board.tiles, goal.open_cells):
            return f"'{name}' ({text})"
    return text


@lru_cache(maxsize=16)
def why_unsolvable(goal: Goal) -> str:
    # A board that cannot reach this goal can reach just those that this goal cannot.
    board = goal.board
    reachable = [
        repr(name)
        for name in WHOLE_GOAL_NAMES
        if not named_goal(name, *board.shape).can_be_reached_by(board)
    ]
    return (
        f"the board cannot reach the goal {describe_goal(goal)}; two tiles may be swapped, or "
        + ("another goal or blank (--blank)" if board.labels is None else "another goal")
        + " may be meant"
        + (f" (as it is read, it can reach {' or '.join(reachable)})" if reachable else "")
    )
