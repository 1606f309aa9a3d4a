"""Ball Sort and Water Sort as files and commands see them: their entry in the registry."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from fastpuzzle import tubes
from fastpuzzle._model.batch import Rows
from fastpuzzle._model.errors import InvalidInputError, LimitError, all_needs_proof, start_unknown
from fastpuzzle._model.grade import Grade
from fastpuzzle._model.puzzle import PAR_COLUMN, BatchPlan, Moves, Position, Slabs
from fastpuzzle._stacks.moves import play_moves
from fastpuzzle._stacks.question import StackQuestion
from fastpuzzle._stacks.survey import notes_on
from fastpuzzle._stacks.text import order_column
from fastpuzzle.tubes._api import has_solution, solutions_of, solve_problem
from fastpuzzle.tubes._methods import answer_rows
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._picture import draw_in_terminal
from fastpuzzle.tubes._rules import TUBE, Problem, codes_of
from fastpuzzle.tubes._solution import TubesSolution
from fastpuzzle.tubes._survey import survey
from fastpuzzle.tubes._text.columns import LevelColumns
from fastpuzzle.tubes._text.forms import write_level
from fastpuzzle.tubes._text.parse import read_level

if TYPE_CHECKING:
    from rich.text import Text

_MEANINGS = {
    "ball": "a move takes one ball",
    "water": "a move pours the top run, as far as it fits",
}
_COLOURS_TO_PLAY = 5
_SECONDS_TO_JUDGE = 2.0  # whether a player's move has lost the game


class TubesPuzzle:
    name: ClassVar = "tubes"
    options_type: ClassVar = TubesOptions

    def __init__(
        self, colours: str | None = None, spare: int | None = None, **options: Any
    ) -> None:
        self.options = TubesOptions(**options)
        dealing = {"colours": colours, "spare": spare}
        self._dealing: dict[str, Any] = {
            name: value for name, value in dealing.items() if value is not None
        }

    @property
    def sniffer(self) -> LevelColumns:
        return LevelColumns(self.options)

    def plan(self, sample: Rows) -> BatchPlan:
        from fastpuzzle._stacks.grading import grader
        from fastpuzzle.tubes._grade import METHODS

        options = survey(sample, self.options)
        usual_capacity = "the count of each level's commonest colour, unless a row shows its own"
        notes = [f"rules: {options.rules}"] if options.rules else []
        notes += [f"capacity: {options.capacity or usual_capacity}", *notes_on(options, TUBE)]
        works = partial(answer_rows, options), grader(METHODS, sample, options)
        return BatchPlan(*works, options.settings(), notes)

    def grade(self, start: object, moves: object) -> Grade:
        from fastpuzzle.tubes._grade import grade_answer

        return grade_answer(start, moves, self.options)

    def ask(self, start: object) -> "TubesQuestion":
        return TubesQuestion(self.options, start)

    def deal(self, length: int | range | None, seed: int | None) -> "TubesQuestion":
        colours = self._dealing.get("colours", _COLOURS_TO_PLAY)
        return self.ask(self._generate(1, colours=colours, length=length, seed=seed)[0])

    def generate(self, n: int, **dealing: Any) -> Slabs:
        levels, options = self._generate(n, **dealing), self.options
        texts = list(map(write_level, levels))
        own = order_column(bool(options.bottom_first), texts) | options.written(["count_from"])
        yield [["tubes", "rules", "capacity", *own, PAR_COLUMN]]
        yield [
            [text, level.rules, str(level.capacity), *own.values(), str(level.par)]
            for text, level in zip(texts, levels, strict=True)
        ]

    def ask_generated(self, row: dict[str, str]) -> "TubesQuestion":
        own = {name: cell for name, cell in row.items() if self.options.named(name)}
        return TubesQuestion(self.options.for_row(own), row["tubes"])

    def _generate(self, n: int, **dealing: Any) -> "list[tubes.TubesLevel]":
        keywords = {k: v for k, v in self.options.given.items() if k not in ("empty", "count_from")}
        return tubes.generate(n, **self._dealing | dealing | keywords)


class TubesQuestion(StackQuestion):
    prompt = "from and to tube"

    def __init__(self, options: TubesOptions, level: object) -> None:
        self._limits, self._empty = options.limits, options.empty
        self._setup, start = read_level(level, options)
        self._rack, self.count_from = self._setup.rack, self._setup.count_from
        self.start = self._rack.listed(start)

    def facts(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "goal": "sorted",
            "rules": self._setup.rules,
            "capacity": self._setup.capacity,
            "bottom_first": self._rack.bottom_first,
            "count_from": self.count_from,
        }

    def heading(self) -> list[str]:
        return [
            f"goal: each of {len(self.start)} tubes is empty, or full of one colour",
            self._describe_rules(),
            f"capacity: {self._setup.capacity}; {TUBE.describe_order(self._rack.bottom_first)}; "
            + TUBE.describe_count(self.count_from),
        ]

    def explain_moves(self) -> list[str]:
        notation = "notation: {} is a move from tube {} to tube {}".format(*self.example_move())
        return [self._describe_rules(), notation]

    def draw(self, position: Position, beside_goal: bool = False) -> "Text":
        return draw_in_terminal(*self._at(position))

    def is_goal(self, position: Position) -> bool:
        return self._setup.is_sorted(self._rack.encode(position))

    def is_lost(self, position: Position) -> bool:
        seconds = min(self._limits.time_limit, _SECONDS_TO_JUDGE)
        try:
            return not has_solution(self._at(position), self._limits._replace(time_limit=seconds))
        except LimitError:
            return False

    def solve(self, position: Position, previous: Moves | None = None) -> Moves:
        return solve_problem(self._at(position), self._limits, previous)

    def suggest(self, position: Position, previous: Moves | None = None) -> Moves:
        return solve_problem(self._at(position), self._limits._replace(optimal=False), previous)

    def further_results(self) -> dict[str, Any]:
        return {}

    def all_solutions(self) -> Iterator[Moves]:
        if not self._limits.optimal:
            raise all_needs_proof()
        return solutions_of(self._at(self.start), self._limits)

    def follow(self, position: Position, text: str) -> tuple[Moves, str | None]:
        return self._play(self._at(position), text)

    def ending_with(self, moves: object, start: Position | None = None) -> Moves:
        if start is None:
            raise start_unknown()
        problem = read_level(start, TubesOptions.of(self.facts() | {"empty": self._empty}))
        played, why_illegal = self._play(problem, moves)
        if why_illegal or not problem.setup.is_sorted(problem.setup.rack.encode(played.goal)):
            raise InvalidInputError("its moves do not sort its start")
        return played

    def _describe_rules(self) -> str:
        return f"rules: {self._setup.rules} ({_MEANINGS[self._setup.rules]})"

    def _at(self, position: Position) -> Problem:
        return Problem(self._setup, self._rack.encode(position))

    @staticmethod
    def _play(problem: Problem, moves: object) -> tuple[Moves, str | None]:
        played = play_moves(*problem, moves)
        return TubesSolution(problem, codes_of(played.moves), False, 0, 0), played.why_illegal
