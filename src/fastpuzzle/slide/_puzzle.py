"""Sliding puzzles as files and commands see them: their entry in the registry."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from typing import Any, ClassVar

from fastpuzzle import slide
from fastpuzzle._model.batch import MOVES_COLUMN, Rows
from fastpuzzle._model.checks import whole_number
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.grade import Grade
from fastpuzzle._model.puzzle import PAR_COLUMN, BatchPlan, Report, Slabs
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._batch import Group
from fastpuzzle.slide._goals import GOAL_NAMES, OWN_PLACE, Goal, describe_goal
from fastpuzzle.slide._methods import answer_rows, look_hopeless, run_of
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._question import PUSHES_COUNT, SlideQuestion
from fastpuzzle.slide._rules import grid_text, read_shape
from fastpuzzle.slide._search.methods import backend_name, is_table_sound, prepare_tables
from fastpuzzle.slide._survey import survey
from fastpuzzle.slide._text.boards import start_and_goal
from fastpuzzle.slide._text.columns import BoardColumns
from fastpuzzle.slide._text.labels import board_texts
from fastpuzzle.slide._text.writing import are_all_numbers

_ROWS_IN_SLAB = 10_000
_DEALS_TRIED = 64


class SlidePuzzle:
    name: ClassVar = "slide"
    options_type: ClassVar = SlideOptions
    # For the arguments of commands:
    goal_names = GOAL_NAMES
    read_shape = staticmethod(read_shape)

    def __init__(self, **options: Any) -> None:
        self.options = SlideOptions(**options)

    @property
    def sniffer(self) -> BoardColumns:
        return BoardColumns(self.options)

    def plan(self, sample: Rows) -> BatchPlan:
        from fastpuzzle.slide._grade import grader

        options, groups = survey(sample, self.options)
        settings = options.settings()
        if options.rules.goal == OWN_PLACE and any(group.goals[0, -1] for group in groups):
            settings["goal"] = OWN_PLACE  # which release 1 did not have
        may_be_words = not sample.options.keys().isdisjoint({"notation", "compact"})
        are_tiles = options.directions is None and not may_be_words and are_all_numbers(groups)
        return BatchPlan(
            partial(answer_rows, options),
            grader(options),
            settings,
            list(_notes(options, sample, groups)),
            any(map(look_hopeless, groups)),
            "tiles" if are_tiles else "words",
        )

    def ask(self, start: object) -> SlideQuestion:
        return SlideQuestion(start, self.options)

    def with_goal_in(self, text: str) -> "tuple[SlidePuzzle, str]":
        """The puzzle and the start. Unless a goal is given, a second grid in the text is one."""
        if self.options.goal is None and (
            grids := start_and_goal(text, self.options.rules.convention)
        ):
            return SlidePuzzle(**self.options.given | {"goal": grids[1]}), grids[0]
        return self, text

    def grade(self, start: object, moves: object) -> Grade:
        from fastpuzzle._search.grading import grade_one, one_answer
        from fastpuzzle.slide._grade import grader

        return grade_one(grader(self.options), one_answer(start, moves), self.options.threads)

    def deal(self, length: int | None, seed: int | None) -> SlideQuestion:
        """One of the first few different boards misses the goal, unless nearly all meet it."""
        from fastpuzzle.slide._generate import random_tiles

        if length == 0:
            raise InvalidInputError("a board of length 0 is already solved")
        goal = self._goal
        n = 1 if length else 2 if goal.is_one_board else _DEALS_TRIED
        dealt = random_tiles(
            n, goal, self.options.metric, self.options.limits, length, None, n == 2, seed
        )
        grids = [goal.board._replace(tiles=tuple(tiles)).grid() for tiles in dealt.tolist()]
        return self.ask(next((grid for grid in grids if not goal.is_met_by(grid)), grids[0]))

    def generate(self, n: int, **dealing: Any) -> Slabs:
        from fastpuzzle.slide._generate import random_tiles

        options, goal = self.options, self._goal
        n, (_, cols, labels) = whole_number("n", n, 0, 2**32), goal.board
        boards = random_tiles(n, goal, options.metric, options.limits, **dealing)
        own = options.written(["blank", "metric"])
        if (name := options.rules.goal) != SlideOptions(blank=options.blank).rules.goal:
            own = {"goal": name if isinstance(name, str) else goal.text()} | own
        lengths = dealing["length"]
        pars = cycle([[str(length)] for length in lengths[:n]] if lengths else [[]])
        yield [["board", *own, *[PAR_COLUMN] * bool(lengths)]]
        for first in range(0, n, _ROWS_IN_SLAB):
            texts = board_texts(boards[first : first + _ROWS_IN_SLAB], cols, labels)
            yield [[text, *own.values(), *par] for text, par in zip(texts, pars, strict=False)]

    def ask_generated(self, row: dict[str, str]) -> SlideQuestion:
        return self.ask(row["board"])

    def analyze(self) -> Report:
        goal, is_multi = self._goal, self.options.metric == "multi"
        keywords: dict[str, Any] = self.options.given | {"goal": goal.grid()}
        analysis = slide.analyze(**keywords)
        facts = {"shape": goal.board.shape, "goal": goal.grid()} | (
            {"metric": "multi"} if is_multi else {}
        )
        heading = [f"goal: {describe_goal(goal)}", *[PUSHES_COUNT] * is_multi]
        if goal.open_cells:
            heading.append("boards that differ only in the tiles for ? count as one")
        return Report(analysis, facts, heading, "board", grid_text)

    def distances(self) -> Slabs:
        from fastpuzzle.slide._analyze import BoardDistances

        return BoardDistances(self._goal, self.options.metric, self.options.limits).table()

    def store_tables(self) -> bool | None:
        """Whether the goal's tables are now on disk; None if it has none to store."""
        with ThreadPool(self.options.threads) as pool:
            check = prepare_tables(run_of(self._goal.board, self._goal, self.options.metric), pool)
        return None if check is None else check()

    kernel_name = staticmethod(backend_name)
    is_sound = staticmethod(is_table_sound)

    @property
    def _goal(self) -> Goal:
        """Where no start is given, the options must have the shape."""
        assert self.options.shape is not None
        return self.options.rules.goal_in(self.options.shape)


def _notes(options: SlideOptions, sample: Rows, groups: list[Group]) -> Iterator[str]:
    """On the batch's own options. The reader's notes name the columns that set others."""
    if sample.goals is None:
        default = ", the default" * (options.goal is None)
        yield f"goal: {_describe(options.rules.goal, groups)}{default}"
    texts = [*sample.starts, *(() if sample.goals is None else sample.goals)]
    if options.rules.convention.nine_digits and any(len(str(t).strip()) == 8 for t in texts):
        yield "eight-digit boards have lost their leading 0, as the others have nine"
    if options.metric == "multi":
        yield PUSHES_COUNT
    if MOVES_COLUMN in sample.options:
        read = f"where the {options.directions} goes" if options.directions else "tiles"
        yield f"answers are read as {read} (--notation)"
    elif options.notation == "numbers" and options.compact:
        yield "moves: where the blank goes"
    elif options.notation == "numbers" and any(g.goal().board.repeated_labels for g in groups):
        yield "moves: where the blank goes, in the rows whose labels repeat"


def _describe(goal: str | Goal, groups: list[Group]) -> str:
    if isinstance(goal, Goal):
        return describe_goal(goal) if goal.board.cols else goal.text()
    goals = {group.goal() for group in groups}
    return describe_goal(goals.pop()) if len(goals) == 1 else f"'{goal}'"
