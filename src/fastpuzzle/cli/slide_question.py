"""A board and its goal, as the command line shows and answers them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import fastpuzzle.slide
from fastpuzzle._shared.errors import InvalidInputError
from fastpuzzle.cli.question import Moves, Position
from fastpuzzle.slide._board import describe_goal, goal_for
from fastpuzzle.slide._moves import play_moves
from fastpuzzle.slide._options import check_options
from fastpuzzle.slide._parse import read_board
from fastpuzzle.slide._solution import SlideSolution, directions
from fastpuzzle.slide._solve import solve_board

if TYPE_CHECKING:
    from rich.text import Text

_HINT_EFFORT = 2
_MOST_CELLS_FOR_EXACT_HINTS = 16


class SlideQuestion:
    prompt = "tile to slide"

    def __init__(self, board: object, notation: str = "numbers", **options: Any) -> None:
        self._notation, self._options = notation, check_options(**options)
        start = read_board(board, self._options.shape)
        self._goal = goal_for(self._options.goal, *start.shape)
        self.start, self.goal = start.grid(), self._goal.grid()

    def facts(self) -> dict[str, Any]:
        return {"start": self.start, "goal": self.goal, "notation": self._notation}

    def heading(self) -> list[str]:
        meaning = {"numbers": "the tiles to slide"}.get(self._notation)
        return [
            f"goal: {describe_goal(self._goal)}",
            f"notation: {meaning or f'where the {self._notation} goes'}",
        ]

    def draw(self, position: Position, beside_goal: bool = False) -> "Text":
        from rich.text import Text

        width = len(str(len(self._goal.tiles) - 1))
        lines: list[Text] = []
        for row, goal_row in zip(position, self.goal, strict=True):
            line = Text(" ")
            for tile, wanted in zip(row, goal_row, strict=True):
                style = "dim" if not tile else "green" if tile == wanted else "bold"
                line.append(f" {tile or '.':>{width}}", style)
            if beside_goal:
                line.append("    goal:" if not lines else " " * 9, "dim")
                line.append("".join(f" {tile or '.':>{width}}" for tile in goal_row), "dim")
            lines.append(line)
        return Text("\n").join(lines)

    def solve(self, position: Position) -> Moves:
        return solve_board(read_board(position), self._options)

    def suggest(self, position: Position) -> Moves:
        options = self._options
        if len(self._goal.tiles) > _MOST_CELLS_FOR_EXACT_HINTS:
            options = options._replace(optimal=False, effort=_HINT_EFFORT)
        return solve_board(read_board(position), options)

    def all_solutions(self) -> Iterator[Moves]:
        if not self._options.optimal:
            raise InvalidInputError("--all lists shortest solutions, so --no-optimal cannot apply")
        return fastpuzzle.slide.all_solutions(
            self.start,
            self.goal,
            time_limit=self._options.time_limit,
            threads=self._options.threads,
            build_tables=self._options.build_tables,
        )

    def follow(self, position: Position, text: str) -> tuple[Moves, InvalidInputError | None]:
        return self._play(position, text, self._notation)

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

    def _play(
        self, position: Position, text: str, notation: str
    ) -> tuple[Moves, InvalidInputError | None]:
        start = read_board(position)
        played = play_moves(start, text, notation)
        return SlideSolution((start, self._goal), played.codes, False, 0, 0), played.fault
