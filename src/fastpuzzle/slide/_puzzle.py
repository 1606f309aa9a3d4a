"""Sliding puzzles as files and commands see them: their entry in the registry."""

import logging
import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from fastpuzzle import slide
from fastpuzzle._model.batch import Rows
from fastpuzzle._model.errors import InvalidInputError, not_to_the_goal, warn
from fastpuzzle._model.options import check_limits
from fastpuzzle._model.puzzle import Columns, Moves, Plan, Position, Report, Slabs
from fastpuzzle.slide._api import solve_board
from fastpuzzle.slide._methods import MOST_TABLED_CELLS, answer_rows, look_hopeless
from fastpuzzle.slide._options import check_rules
from fastpuzzle.slide._paths import solutions_of
from fastpuzzle.slide._picture import draw_in_terminal
from fastpuzzle.slide._problems import Group
from fastpuzzle.slide._rules import (
    GOAL_NAMES,
    Board,
    describe_goal,
    goal_of,
    grid_text,
    read_shape,
    undone,
)
from fastpuzzle.slide._solution import SlideSolution, directions
from fastpuzzle.slide._survey import BITS_FOR_PEOPLE, Survey
from fastpuzzle.slide._text.columns import BoardColumns
from fastpuzzle.slide._text.labels import Label, board_texts
from fastpuzzle.slide._text.moves import NOTATIONS, check_notation, play_moves, take_back_moves
from fastpuzzle.slide._text.parse import read_board

if TYPE_CHECKING:
    from rich.text import Text

_ROWS_IN_SLAB = 10_000
_HINT_EFFORT = 2
_MOST_CELLS_FOR_EXACT_HINTS = 16

_log = logging.getLogger("fastpuzzle")


class SlidePuzzle:
    name: ClassVar = "slide"
    keywords: ClassVar = frozenset(
        {"goal", "shape", "blank", "notation"}
        | {"time_limit", "threads", "optimal", "effort", "ties", "build_tables"}
    )
    # For the options of commands:
    goal_names, notations, read_shape = GOAL_NAMES, NOTATIONS, staticmethod(read_shape)

    def __init__(
        self,
        goal: object = None,
        shape: object = None,
        blank: Label | None = None,
        notation: str = "numbers",
        **limits: Any,
    ) -> None:
        check_notation(notation)
        self.rules = check_rules("last" if goal is None else goal, shape, blank)
        self.limits = check_limits(**limits)
        self.appearance = BoardColumns(self.rules.convention)
        self.notation, self._goal_given = notation, goal is not None
        self._options: dict[str, Any] = {"blank": blank, **limits}  # for the public verbs

    def plan(self, sample: Rows, columns: Columns) -> Plan:
        if columns.goal and self._goal_given:
            raise InvalidInputError("the file has a goal for each row, so --goal cannot apply")
        survey = Survey(sample, self.rules)
        rules, convention = survey.rules, survey.rules.convention
        notes, doubt = [], survey.doubt_of_blank(BITS_FOR_PEOPLE)
        if not columns.goal:
            default = "" if self._goal_given else ", the default"
            notes.append(f"goal: {_describe(rules.goal, survey.groups)}{default}")
            if not self._goal_given:
                doubt = doubt or survey.doubt_of_goal()
        texts = [*sample.starts, *(() if sample.goals is None else sample.goals)]
        if convention.nine_digits and any(len(str(text).strip()) == 8 for text in texts):
            notes.append("eight-digit boards have lost their leading 0, as the others have nine")
        work = partial(answer_rows, rules, self.limits)
        may_run_out = self.limits.optimal and self.limits.time_limit < math.inf
        is_hopeless = may_run_out and any(map(look_hopeless, survey.groups))
        return Plan(work, rules.settings(), notes, [doubt] if doubt else [], is_hopeless)

    def ask(self, start: object) -> "SlideQuestion":
        return SlideQuestion(self, start)

    def deal(self, length: int | None, seed: int | None) -> "SlideQuestion":
        """Of two different solvable boards, at least one is not the goal."""
        if length == 0:
            raise InvalidInputError("a board of length 0 is already solved")
        shape, goal, n = self._goal.shape, self._goal.grid(), 2 if length is None else 1
        dealt = slide.generate(
            n, shape, goal=goal, length=length, unique=True, seed=seed, **self._options
        )
        return self.ask(next(board for board in dealt.tolist() if board != goal))

    def generate(self, n: int, **dealing: Any) -> Slabs:
        """The goal has a column unless it is the default."""
        goal, name, blank = self._goal, self.rules.goal, self._options["blank"]
        options: dict[str, Any] = self._options | dealing | {"goal": goal.tiles, "blank": None}
        boards = slide.generate(n, goal.shape, **options).reshape(n, len(goal.tiles))
        extra = [] if name == "last" else [name if isinstance(name, str) else goal.text()]
        yield [["board", *["goal"] * len(extra)]]
        for first in range(0, n, _ROWS_IN_SLAB):
            texts = board_texts(boards[first : first + _ROWS_IN_SLAB], goal.cols, goal.labels)
            yield [[text, *extra] for text in texts]
        if blank is not None and goal.labels is not None:
            _log.info("the blank is %s: give batch --blank %s", blank, blank)

    def analyze(self) -> Report:
        goal = self._goal
        analysis = slide.analyze(goal.shape, goal=goal.grid(), **self._options)
        facts = {"shape": goal.shape, "goal": goal.grid()}
        return Report(analysis, facts, [f"goal: {describe_goal(goal)}"], "board", grid_text)

    def distances(self) -> Slabs:
        return slide.distances(self._goal.grid(), **self._options).table()

    def store_tables(self) -> bool | None:
        """Whether the goal's tables are now on disk; None if it has none to store."""
        from fastpuzzle.slide._ida.tiers import MOST_PDB_CELLS, tiers_for

        goal = self._goal
        slide.prepare(goal.shape, goal.grid(), **self._options)
        if not MOST_TABLED_CELLS < len(goal.tiles) <= MOST_PDB_CELLS:
            return None
        return tiers_for(goal.shape, goal.tiles.index(0)).is_stored()

    @staticmethod
    def kernel_name() -> str:
        """The backend that searches with pattern databases here."""
        from fastpuzzle.slide._ida.backends import quickest

        return quickest()

    @staticmethod
    def is_sound(table: str) -> bool:
        from fastpuzzle.slide._pdb.store import load

        return load(table) is not None

    @property
    def _goal(self) -> Board:
        """Where no start is given, the options must have the shape."""
        assert self.rules.convention.shape is not None
        return self.rules.goal_board(self.rules.convention.shape)


def _describe(goal: str | Board, groups: list[Group]) -> str:
    if isinstance(goal, Board):
        return describe_goal(goal) if goal.cols else goal.text()
    goals = {group.board(group.goals[0]) for group in groups}
    return describe_goal(goals.pop()) if len(goals) == 1 else f"'{goal}'"


class SlideQuestion:
    prompt = "tile to slide"

    def __init__(self, puzzle: SlidePuzzle, board: object) -> None:
        self._notation, self._rules, self._limits = puzzle.notation, puzzle.rules, puzzle.limits
        start = self._read(board)
        self._goal = goal_of(start, self._rules.goal)
        self.start, self.goal = start.grid(), self._goal.grid()
        if doubt := Survey(Rows([board]), self._rules).doubt_of_blank(BITS_FOR_PEOPLE):
            warn(doubt)

    def facts(self) -> dict[str, Any]:
        return {"start": self.start, "goal": self.goal, "notation": self._notation}

    def heading(self) -> list[str]:
        meaning = {"numbers": "the tiles to slide"}.get(self._notation)
        return [
            f"goal: {describe_goal(self._goal)}",
            f"notation: {meaning or f'where the {self._notation} goes'}",
        ]

    def draw(self, position: Position, beside_goal: bool = False) -> "Text":
        return draw_in_terminal(position, self._goal, beside_goal)

    def solve(self, position: Position, previous: Moves | None = None) -> Moves:
        return solve_board(self._read(position), self._rules, self._limits, previous=previous)

    def suggest(self, position: Position, previous: Moves | None = None) -> Moves:
        limits = self._limits
        if len(self._goal.tiles) > _MOST_CELLS_FOR_EXACT_HINTS:
            limits = limits._replace(optimal=False, effort=_HINT_EFFORT)
        return solve_board(self._read(position), self._rules, limits, previous=previous)

    def all_solutions(self) -> Iterator[Moves]:
        if not self._limits.optimal:
            raise InvalidInputError("--all lists shortest solutions, so --no-optimal cannot apply")
        return solutions_of(self._read(self.start), self._rules, self._limits)

    def follow(self, position: Position, text: str) -> tuple[Moves, str | None]:
        return self._play(position, text, self._notation)

    def ending_with(self, moves: object) -> Moves:
        back = take_back_moves(self._goal, moves, self._notation)
        if back.why_illegal:
            raise not_to_the_goal(len(back.codes))
        return SlideSolution((back.end, self._goal), undone(back.codes), False, 0, 0)

    def is_move(self, text: str) -> bool:
        return text.casefold() in {str(tile).casefold() for tile in self._goal.all_labels[1:]}

    def arrow(self, position: Position, letter: str) -> str | None:
        moves, fault = self._play(position, letter, "tile")
        return None if fault else self.written(moves)

    def words(self, moves: Moves) -> list[str]:
        return list(map(str, moves.moves if self._notation == "numbers" else self.written(moves)))

    def written(self, moves: Moves) -> str:
        if self._notation == "numbers":
            return " ".join(map(str, moves.moves))
        return directions(moves.codes, self._notation)

    def listed(self, moves: Moves) -> object:
        return moves.moves if self._notation == "numbers" else self.written(moves)

    def _read(self, position: object) -> Board:
        return read_board(position, self._rules.convention)

    def _play(self, position: Position, text: str, notation: str) -> tuple[Moves, str | None]:
        start = self._read(position)
        played = play_moves(start, text, notation)
        return SlideSolution((start, self._goal), played.codes, False, 0, 0), played.why_illegal
