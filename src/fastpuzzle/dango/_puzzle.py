"""Dango as files and commands see it: its entry in the registry."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, cycle
from typing import TYPE_CHECKING, Any, ClassVar

from fastpuzzle import dango
from fastpuzzle._model.batch import Rows
from fastpuzzle._model.checks import is_given
from fastpuzzle._model.errors import InvalidInputError, not_to_the_goal
from fastpuzzle._model.grade import Grade
from fastpuzzle._model.puzzle import (
    PAR_COLUMN,
    PATHS_COLUMN,
    BatchPlan,
    Moves,
    Position,
    Report,
    Slabs,
)
from fastpuzzle._model.text import printable
from fastpuzzle._stacks.encoding import describe_capacity
from fastpuzzle._stacks.moves import play_moves, read_moves
from fastpuzzle._stacks.question import StackQuestion
from fastpuzzle._stacks.survey import notes_on
from fastpuzzle._stacks.text import order_column
from fastpuzzle.dango._api import all_paths, solutions_of, solve_problem
from fastpuzzle.dango._options import DangoOptions
from fastpuzzle.dango._paths import answer_and_count, counts_paths
from fastpuzzle.dango._picture import draw_in_terminal
from fastpuzzle.dango._rules import SKEWER, Setup, codes_of
from fastpuzzle.dango._sets import DEFAULT_BALLS, DEFAULT_SKEWERS, read_set, read_set_at
from fastpuzzle.dango._solution import DangoSolution
from fastpuzzle.dango._survey import survey
from fastpuzzle.dango._text.parse import read_problem
from fastpuzzle.dango._text.skewers import SkewerColumns, write_pair, write_position

if TYPE_CHECKING:
    from rich.text import Text


class DangoPuzzle:
    name: ClassVar = "dango"
    options_type: ClassVar = DangoOptions

    def __init__(
        self, balls: str | None = None, skewers: int | None = None, **options: Any
    ) -> None:
        self.options = DangoOptions(**options)
        self._balls = DEFAULT_BALLS if balls is None else balls
        self._skewers = DEFAULT_SKEWERS if skewers is None else skewers

    @property
    def sniffer(self) -> SkewerColumns:
        return SkewerColumns(self.options)

    def plan(self, sample: Rows) -> BatchPlan:
        from fastpuzzle._stacks.grading import grader
        from fastpuzzle.dango._grade import METHODS

        options = survey(sample, self.options)
        capacity = "3 for six balls on three skewers, unless a row shows its own"
        capacity = capacity if options.capacity is None else describe_capacity(options.capacity)
        notes = [] if options.goal is None else [f"goal: {options.goal}"]
        notes += [f"capacity: {capacity}", *notes_on(options, SKEWER)]
        works = partial(answer_and_count, options), grader(METHODS, sample, options)
        return BatchPlan(
            *works, options.settings(), notes, counts_paths=counts_paths(sample, options)
        )

    def grade(self, start: object, moves: object) -> Grade:
        from fastpuzzle.dango._grade import grade_answer

        return grade_answer(start, moves, self.options)

    def ask(self, start: object) -> "DangoQuestion":
        if self.options.goal is None:
            raise InvalidInputError('the goal is missing; give it under "goal", or with --goal')
        if is_given(self._balls) or is_given(self._skewers):
            read_set_at(start, self._balls, self._skewers, self.options)
        return DangoQuestion(self.options, start, self.options.goal)

    def deal(
        self, length: int | None, seed: int | None, start: str | None = None
    ) -> "DangoQuestion":
        dealt = self._generate(1 if length else 50, start=start, length=length, seed=seed)
        problem = next((pair for pair in dealt if pair[0] != pair[1]), None)
        if problem is None:
            raise InvalidInputError("every such problem is already solved")
        return DangoQuestion(self.options, *problem)

    def generate(self, n: int, **dealing: Any) -> Slabs:
        problems, options = self._generate(n, **dealing), self.options
        pairs = [write_pair(*problem[:2]) for problem in problems]
        setup, lengths = self._read_set(dealing["start"])[0], dealing["length"]
        is_alike = not isinstance(options.capacity, tuple) and len(set(setup.capacities)) == 1
        own = {"capacity": describe_capacity(setup.capacities[0] if is_alike else setup.capacities)}
        own |= order_column(setup.bottom_first, chain(*pairs)) | options.written(["count_from"])
        pars = cycle([[str(length)] for length in lengths[:n]] if lengths else [[]])
        counts = [PAR_COLUMN] * bool(lengths) + [PATHS_COLUMN] * options.count_solutions
        yield [["start", "goal", *own, *counts]]
        yield [
            [*pair, *own.values(), *par, *map(str, problem[2:])]
            for pair, par, problem in zip(pairs, pars, problems, strict=False)
        ]

    def ask_generated(self, row: dict[str, str]) -> "DangoQuestion":
        own = {name: cell for name, cell in row.items() if self.options.named(name)}
        return DangoQuestion(self.options.for_row(own), row["start"], row["goal"])

    def analyze(self) -> Report:
        setup, example = self._read_set()
        balls = [ball for stack in setup.listed(example) for ball in stack]
        return Report(
            dango.analyze(balls, skewers=len(setup.capacities), **self._keywords_for(setup)),
            {"balls": balls, "capacity": setup.capacities, "bottom_first": setup.bottom_first},
            [f"balls: {printable(' '.join(sorted(map(str, balls))))}", describe_rules(setup)],
            "ordered pair",
            lambda pair: printable(" to ".join(write_pair(*pair))),
        )

    def distances(self) -> Slabs:
        from fastpuzzle.dango._analyze import SkewerDistances

        return SkewerDistances(*self._read_set(), self.options).table()

    def _generate(self, n: int, **dealing: Any) -> list[tuple[Any, ...]]:
        keywords = {k: v for k, v in self.options.given.items() if k != "count_from"}
        return dango.generate(n, self._balls, skewers=self._skewers, **dealing, **keywords)

    def _keywords_for(self, setup: Setup) -> dict[str, Any]:
        keywords = {k: v for k, v in self.options.given.items() if k != "goal"}
        return keywords | {"capacity": setup.capacities, "bottom_first": setup.bottom_first}

    def _read_set(self, start: object = None) -> tuple[Setup, bytes]:
        if (fixed := self.options.goal if start is None else start) is None:
            return read_set(self._balls, self._skewers, self.options)
        return read_set_at(fixed, self._balls, self._skewers, self.options)


def describe_rules(setup: Setup) -> str:
    order = SKEWER.describe_order(setup.bottom_first)
    return f"capacity: {describe_capacity(setup.capacities)}; {order}"


class DangoQuestion(StackQuestion):
    prompt = "from and to skewer"

    def __init__(self, options: DangoOptions, start: object, goal: object) -> None:
        self._limits, self._counts_paths = options.limits, options.count_solutions
        self._problem = read_problem(start, goal, options)
        self._setup = self._problem.setup
        self.count_from = self._setup.count_from
        self.start = self._setup.listed(self._problem.start)
        self.goal = self._setup.listed(self._problem.goal)

    def facts(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "goal": self.goal,
            "capacity": self._setup.capacities,
            "bottom_first": self._setup.bottom_first,
            "count_from": self.count_from,
        }

    def heading(self) -> list[str]:
        return [
            f"goal: {printable(write_position(self.goal))}",
            f"{describe_rules(self._setup)}; {SKEWER.describe_count(self.count_from)}",
        ]

    def explain_moves(self) -> list[str]:
        return [
            "notation: {} moves the top ball of skewer {} to skewer {}".format(*self.example_move())
        ]

    def draw(self, position: Position, beside_goal: bool = False) -> "Text":
        goal = self._problem.goal if beside_goal else None
        return draw_in_terminal(self._setup, self._setup.encode(position), goal)

    def solve(self, position: Position, previous: Moves | None = None) -> Moves:
        problem = self._problem._replace(start=self._setup.encode(position))
        return solve_problem(problem, self._limits, previous)

    suggest = solve

    def further_results(self) -> dict[str, Any]:
        if not self._counts_paths:
            return {}
        return {PATHS_COLUMN: all_paths(self._problem, self._limits).count()}

    def all_solutions(self) -> Iterator[Moves]:
        return solutions_of(self._problem, self._limits)

    def follow(self, position: Position, text: str) -> tuple[Moves, str | None]:
        problem = self._problem._replace(start=self._setup.encode(position))
        played = play_moves(self._setup, problem.start, text)
        codes = codes_of(played.moves)
        return DangoSolution(problem, codes, False, 0, 0), played.why_illegal

    def is_lost(self, position: Position) -> bool:
        return False  # every move can be undone

    def is_goal(self, position: Position) -> bool:
        return position == self.goal

    def ending_with(self, moves: object, start: Position | None = None) -> Moves:
        undoing = [move[::-1] for move in read_moves(moves, self.count_from)][::-1]
        back = play_moves(self._setup, self._problem.goal, undoing)
        if back.why_illegal:
            raise not_to_the_goal(len(back.moves))
        codes = codes_of(move[::-1] for move in reversed(back.moves))
        return DangoSolution(self._problem._replace(start=back.end), codes, False, 0, 0)
