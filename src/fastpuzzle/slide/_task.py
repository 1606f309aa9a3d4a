"""Sliding puzzles as a task for files."""

from functools import partial
from statistics import fmean

from fastpuzzle._shared.columns import Columns
from fastpuzzle._shared.errors import InvalidInputError, PuzzleError
from fastpuzzle._shared.rows import Rows
from fastpuzzle._shared.task import Plan
from fastpuzzle.slide._board import GOAL_NAMES, Board, describe_goal, goal_for, named_goal
from fastpuzzle.slide._bulk import relabel
from fastpuzzle.slide._columns import BoardColumns
from fastpuzzle.slide._methods import answer_rows
from fastpuzzle.slide._options import Options
from fastpuzzle.slide._parse import has_nine_digit_boards, read_board
from fastpuzzle.slide._text import is_one_grid

_CELLS_COMPARED = 2_000


class SlideTask:
    def __init__(self, options: Options, goal_given: bool) -> None:
        self._options, self._goal_given = options, goal_given
        self.appearance = BoardColumns(options.shape)
        self.threads = options.threads

    def is_one_position(self, text: str) -> bool:
        return is_one_grid(text)

    def plan(self, sample: Rows, columns: Columns) -> Plan:
        if columns.goal and self._goal_given:
            raise InvalidInputError("the file has a goal for each row, so --goal cannot apply")
        texts = [*sample.starts, *(() if sample.goals is None else sample.goals)]
        options = self._options._replace(nine_digits=has_nine_digit_boards(texts))
        boards = _first_boards(sample, options)
        notes, warnings = [], []
        if not columns.goal:
            default = "" if self._goal_given else ", the default"
            notes.append(f"goal: {_describe(options.goal, boards)}{default}")
            if not self._goal_given and (likely := _likelier_goal(boards)):
                warnings.append(
                    f"the boards lie much nearer the goal '{likely}' than the default 'last'; "
                    f"if that is the one you mean, give --goal {likely}"
                )
        if options.nine_digits and any(len(text.strip()) == 8 for text in texts):
            notes.append("eight-digit boards have lost their leading 0, as the others have nine")
        settings = {
            "puzzle": "slide",
            "goal": options.goal if isinstance(options.goal, str) else list(options.goal.tiles),
            "shape": options.shape and list(options.shape),
            "optimal": options.optimal,
            "effort": options.effort,
            "time_limit": str(options.time_limit),
            "build_tables": options.build_tables,
        }
        return Plan(partial(answer_rows, options), settings, notes, warnings)


def _first_boards(sample: Rows, options: Options) -> list[Board]:
    boards, cells = [], 0
    for start in sample.starts[:200]:
        try:
            boards.append(read_board(start, options.shape, options.nine_digits))
        except PuzzleError:
            continue
        cells += len(boards[-1].tiles)
        if cells > _CELLS_COMPARED:
            break
    return boards


def _describe(goal: str | Board, boards: list[Board]) -> str:
    if isinstance(goal, Board):
        return describe_goal(goal) if goal.cols else " ".join(map(str, goal.tiles))
    if len({board.shape for board in boards}) == 1:
        return describe_goal(goal_for(goal, *boards[0].shape))
    return f"'{goal}'"


def _likelier_goal(boards: list[Board]) -> str | None:
    """Another named goal, if the boards are far nearer it or can reach only it."""
    if not boards:
        return None
    distance, solvable = {}, {}
    for name in GOAL_NAMES:
        pairs = [(board, named_goal(name, *board.shape)) for board in boards]
        distance[name] = fmean(_mean_tile_distance(*pair) for pair in pairs)
        solvable[name] = fmean(relabel(b.tiles, g.tiles, b.cols)[1] >= 0 for b, g in pairs)
    for name in sorted(GOAL_NAMES, key=distance.__getitem__):
        only_reachable = len(boards) >= 5 and solvable[name] > 0.9 > 0.1 > solvable["last"]
        if only_reachable or (distance[name] < 0.7 * distance["last"] and solvable[name] >= 0.5):
            return name
    return None


def _mean_tile_distance(board: Board, goal: Board) -> float:
    homes = {tile: divmod(cell, goal.cols) for cell, tile in enumerate(goal.tiles)}
    places = ((divmod(cell, board.cols), homes[t]) for cell, t in enumerate(board.tiles) if t)
    return fmean(abs(row - home[0]) + abs(col - home[1]) for (row, col), home in places)
