"""Skewers and their goal, as the command line shows and answers them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from fastpuzzle._shared.errors import InvalidInputError
from fastpuzzle._shared.text import printable
from fastpuzzle.cli.question import Moves, Position
from fastpuzzle.dango._colours import ball_colours
from fastpuzzle.dango._moves import play_moves
from fastpuzzle.dango._options import check_options
from fastpuzzle.dango._paths import solutions_of
from fastpuzzle.dango._problem import Setup
from fastpuzzle.dango._solution import DangoSolution, write_moves
from fastpuzzle.dango._solve import solve_problem
from fastpuzzle.dango._survey import read_asked_problem
from fastpuzzle.dango._task import describe_capacity, describe_order
from fastpuzzle.dango._text import write_position

if TYPE_CHECKING:
    from rich.text import Text


def describe_rules(setup: Setup) -> str:
    return f"capacity: {describe_capacity(setup.capacities)}; {describe_order(setup.bottom_first)}"


class DangoQuestion:
    prompt = "from and to skewer"

    def __init__(self, start: object, goal: object, **options: Any) -> None:
        self._options = check_options(**options)
        self._problem = read_asked_problem(start, goal, self._options.rules, lax=True)
        self._setup = self._problem.setup
        self.start = self._setup.skewers(self._problem.start)
        self.goal = self._setup.skewers(self._problem.goal)

    def facts(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "goal": self.goal,
            "capacity": self._setup.capacities,
            "bottom_first": self._setup.bottom_first,
        }

    def heading(self) -> list[str]:
        return [
            f"goal: {printable(write_position(self.goal))}",
            describe_rules(self._setup),
        ]

    def draw(self, position: Position, beside_goal: bool = False) -> "Text":
        from rich.text import Text

        lines = self._lines(position)
        if beside_goal:
            for number, goal_line in enumerate(self._lines(self.goal)):
                lines[number] += Text("   goal:" if not number else " " * 8, "dim") + goal_line
        for line in lines:
            line.rstrip()
        return Text("\n").join(lines)

    def solve(self, position: Position) -> Moves:
        return solve_problem(
            self._problem._replace(start=self._setup.encode(position)), self._options
        )

    suggest = solve

    def all_solutions(self) -> Iterator[Moves]:
        return solutions_of(self._problem, self._options)

    def follow(self, position: Position, text: str) -> tuple[Moves, InvalidInputError | None]:
        problem = self._problem._replace(start=self._setup.encode(position))
        played = play_moves(self._setup, problem.start, text)
        return DangoSolution(problem, played.codes, False, 0, 0), played.fault

    def is_move(self, text: str) -> bool:
        return False

    def arrow(self, position: Position, letter: str) -> str | None:
        return None

    def words(self, moves: Moves) -> list[str]:
        return self.written(moves).split()

    def written(self, moves: Moves) -> str:
        return write_moves(moves.codes)

    def listed(self, moves: Moves) -> object:
        return moves.moves

    def _lines(self, position: Position) -> "list[Text]":
        """The skewers upright, above their numbers. Widths are in the terminal's cells."""
        from rich.cells import cell_len
        from rich.text import Text

        names = [printable(str(label)) for label in self._setup.labels]
        colours = ball_colours(self._setup.labels)
        width = 2 + max([1, *map(cell_len, names)])
        stacks = self._setup.stacks(self._setup.encode(position))
        balls = sum(map(len, stacks))

        def cell(words: str, style: str = "") -> Text:
            spare = width - cell_len(words)
            return Text.assemble(" " * (1 + spare // 2), (words, style), " " * (spare - spare // 2))

        def place(skewer: int, level: int) -> Text:
            if level >= len(stacks[skewer]):
                return cell("|" * (level < self._setup.capacities[skewer]), "dim")
            ball = stacks[skewer][level]
            return cell(f"({names[ball]})", f"#000000 on {colours[ball]}")

        levels = reversed(range(min(max(self._setup.capacities), max(balls, 3))))
        lines = [Text.assemble(*(place(s, level) for s in range(len(stacks)))) for level in levels]
        return [*lines, Text.assemble(*(cell(str(skewer)) for skewer in range(len(stacks))))]
