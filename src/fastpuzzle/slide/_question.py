"""One board and its goal, as the commands `solve`, `replay` and `play` see them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from fastpuzzle._model.errors import (
    InvalidInputError,
    all_needs_proof,
    not_to_the_goal,
    start_unknown,
)
from fastpuzzle._model.puzzle import Moves, Position
from fastpuzzle.slide._api import read_start, solve_board
from fastpuzzle.slide._goals import describe_goal, goal_of
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._paths import solutions_of
from fastpuzzle.slide._picture import draw_in_terminal
from fastpuzzle.slide._rules import Board, runs_of, undone
from fastpuzzle.slide._solution import SlideSolution, directions, problem_of
from fastpuzzle.slide._text.moves import (
    is_direction,
    names_tiles,
    play_moves,
    take_back_moves,
)
from fastpuzzle.slide._text.parse import read_board

if TYPE_CHECKING:
    from rich.text import Text

PUSHES_COUNT = "metric: a push of several tiles is one move"

_HINT_EFFORT = 2
_MAX_CELLS_FOR_EXACT_HINTS = 16
_MAX_BOARDS_FOR_EXACT_HINTS = 10**9  # on more cells, such as for the first row of 5x5


class SlideQuestion:
    """Where tiles cannot stand for the moves, it writes the blank's directions instead."""

    is_easily_misread = False

    def __init__(self, board: object, options: SlideOptions) -> None:
        self._options, self._rules, self._limits = options, options.rules, options.limits
        start = read_start(board, options)
        self._goal, self._compact = goal_of(start, options.rules.goal), options.compact
        self._labels_repeat = options.notation == "numbers" and bool(start.repeated_labels)
        self._notation = options.directions or ("blank" if self._labels_repeat else "numbers")
        self.start, self.goal = start.grid(), self._goal.grid()
        self.prompt = "where the blank goes" if self._labels_repeat else "tile to slide"

    def facts(self) -> dict[str, Any]:
        facts = {"start": self.start, "goal": self.goal, "notation": self._notation}
        return facts | ({"metric": "multi"} if self._counts_pushes else {})

    def heading(self) -> list[str]:
        return [f"goal: {describe_goal(self._goal)}", *self.explain_moves()]

    def explain_moves(self) -> list[str]:
        meaning = f"where the {self._notation} goes"
        if self._notation == "numbers":
            meaning = (
                "the furthest tile of each push" if self._counts_pushes else "the tiles to slide"
            )
        return [
            *[PUSHES_COUNT] * self._counts_pushes,
            f"notation: {meaning}" + ", as labels repeat" * self._labels_repeat,
        ]

    def draw(self, position: Position, beside_goal: bool = False) -> "Text":
        return draw_in_terminal(position, self._goal, beside_goal)

    def is_goal(self, position: Position) -> bool:
        return self._goal.is_met_by(position)

    def is_lost(self, position: Position) -> bool:
        return False  # every move can be undone

    def solve(self, position: Position, previous: Moves | None = None) -> Moves:
        return solve_board(self._read(position), self._rules, self._limits, previous=previous)

    def suggest(self, position: Position, previous: Moves | None = None) -> Moves:
        limits, variant = self._limits, self._goal.variant(self._rules.metric)
        if len(self._goal.board.tiles) > _MAX_CELLS_FOR_EXACT_HINTS and not (
            variant and variant.size <= _MAX_BOARDS_FOR_EXACT_HINTS
        ):
            limits = limits._replace(optimal=False, effort=_HINT_EFFORT)
        return solve_board(self._read(position), self._rules, limits, previous=previous)

    def further_results(self) -> dict[str, Any]:
        return {}

    def all_solutions(self) -> Iterator[Moves]:
        if not self._limits.optimal:
            raise all_needs_proof()
        return solutions_of(self._read(self.start), self._options)

    def follow(self, position: Position, text: str) -> tuple[Moves, str | None]:
        """Labels that repeat may still be typed, unless one could be taken for a direction."""
        labels = self._goal.board.all_labels[1:]
        by_label = self._labels_repeat and names_tiles(text, labels)
        by_label = by_label and not any(map(is_direction, labels))
        return self._play(position, text, "numbers" if by_label else self._notation)

    def is_one_move(self, first: Position, second: Position, third: Position) -> bool:
        if not self._counts_pushes:
            return False
        cols = len(first[0])
        a, b, c = (divmod(self._read(each).tiles.index(0), cols) for each in (first, second, third))
        return any(a[i] == b[i] == c[i] and (b > a) == (c > b) for i in range(2))

    def ending_with(self, moves: object, start: Position | None = None) -> Moves:
        metric = self._rules.metric
        if not self._goal.open_cells and not (self._counts_pushes and self._notation == "numbers"):
            back = take_back_moves(self._goal.board, moves, self._notation)
            if back.why_illegal:
                raise not_to_the_goal(len(back.codes))
            return self._solution(back.end, undone(back.codes))
        if start is None:
            raise start_unknown()
        played = play_moves(first := self._read(start), moves, self._notation, metric)
        if played.why_illegal or not self.is_goal(played.end.grid()):
            raise InvalidInputError("its moves do not lead from its start to this goal")
        return self._solution(first, played.codes)

    def is_move(self, text: str) -> bool:
        if self._notation != "numbers" and is_direction(text):
            return True
        return text.casefold() in {str(tile).casefold() for tile in self._goal.board.all_labels[1:]}

    def arrow(self, position: Position, letter: str) -> str | None:
        moves, fault = self._play(position, letter, "tile")
        return None if fault else self.written(moves)

    def words(self, moves: Moves) -> list[str]:
        if self._notation == "numbers":
            return list(map(str, moves.moves))
        runs = runs_of(moves.codes, self._rules.metric)
        return [directions(run, self._notation, self._compact) for run in runs]

    def written(self, moves: Moves) -> str:
        if self._notation == "numbers":
            return " ".join(map(str, moves.moves))
        return directions(moves.codes, self._notation, self._compact)

    def listed(self, moves: Moves) -> object:
        return moves.moves if self._notation == "numbers" else self.written(moves)

    @property
    def _counts_pushes(self) -> bool:
        return self._rules.metric == "multi"

    def _read(self, position: object) -> Board:
        return read_board(position, self._rules.convention)

    def _play(self, position: Position, text: str, notation: str) -> tuple[Moves, str | None]:
        start = self._read(position)
        played = play_moves(start, text, notation, self._rules.metric)
        return self._solution(start, played.codes), played.why_illegal

    def _solution(self, start: Board, codes: bytes) -> SlideSolution:
        return SlideSolution(problem_of(start, self._goal, self._rules.metric), codes, False, 0, 0)
