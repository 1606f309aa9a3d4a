"""The notation of boards: tiles, or the directions of the blank or of the tile."""

from typing import Any

from fastpuzzle._engine.notation import Notation, Played
from fastpuzzle._model.errors import InvalidInputError, not_to_the_goal
from fastpuzzle._model.solution import Solution
from fastpuzzle.slide._goals import PUSHES_COUNT, Goal
from fastpuzzle.slide._rules import Board, Metric, directions, runs_of, undone
from fastpuzzle.slide._text.moves import (
    are_direction_letters,
    is_direction,
    is_slide_solution,
    names_tiles,
    play_and_count,
    play_moves,
    take_back_moves,
)
from fastpuzzle.slide._text.submissions import cleaned, read_boards


class BoardNotation(Notation):
    """Where labels repeat, tiles cannot stand for the moves. The blank's directions are written.

    Attributes:
        name: the notation that is written: "numbers", "blank" or "tile".
    """

    def __init__(self, goal: Goal, metric: Metric, wanted: str, is_compact: bool) -> None:
        self._goal, self._metric, self._wanted, self._is_compact = goal, metric, wanted, is_compact
        self._labels_repeat = wanted == "numbers" and bool(goal.board.repeated_labels)
        self.name = (
            "blank" if wanted == "numbers" and (is_compact or self._labels_repeat) else wanted
        )
        self.prompt = "where the blank goes" if self._labels_repeat else "tile to slide"

    def play(self, start: Board, moves: object) -> Played:
        return play_moves(start, moves, self._wanted, self._metric)

    def play_typed(self, start: Board, text: str) -> Played:
        """Labels that repeat may still be typed, unless one could be taken for a direction."""
        labels = self._goal.board.all_labels[1:]
        by_label = self._labels_repeat and names_tiles(text, labels)
        by_label = by_label and not any(map(is_direction, labels))
        return play_moves(start, text, "numbers" if by_label else self.name, self._metric)

    def play_submission(self, start: Board, submission: Any) -> tuple[int, Played]:
        """Where labels repeat, bare letters are the blank's directions, and all else is tiles."""
        notation = "numbers" if self._labels_repeat and not self._is_compact else self.name
        if is_slide_solution(submission):  # which may count its moves in the other metric
            moves, notation = submission.directions("blank"), "blank"
        elif notation != self.name and are_direction_letters(submission):
            moves, notation = submission, "blank"
        else:
            moves = cleaned(submission, notation, start.labels)
        length, played = play_and_count(start, moves, notation, self._metric)
        if played.is_ambiguous:
            raise InvalidInputError(f"at move {played.length + 1}, {played.why_illegal}")
        return length, played

    def read_positions(self, submission: object) -> list[list[list[str]]] | None:
        return read_boards(submission, self._goal.board)

    def take_back(self, moves: object) -> tuple[Board, bytes] | None:
        if self._goal.open_cells or (self._metric == "multi" and self.name == "numbers"):
            return None
        back = take_back_moves(self._goal.board, moves, self.name)
        if back.why_illegal:
            raise not_to_the_goal(len(back.codes))
        return back.end, undone(back.codes)

    def tokens(self, solution: Solution[Any]) -> list[str]:
        if self.name == "numbers":
            return list(map(str, solution.moves))
        runs = runs_of(solution.codes, self._metric)
        return [directions(run, self.name, self._is_compact) for run in runs]

    def text(self, solution: Solution[Any]) -> str:
        if self.name == "numbers":
            return super().text(solution)
        return directions(solution.codes, self.name, self._is_compact)

    def as_list(self, solution: Solution[Any]) -> list[Any]:
        return solution.moves if self.name == "numbers" else self.tokens(solution)

    def as_json(self, solution: Solution[Any]) -> object:
        return solution.moves if self.name == "numbers" else self.text(solution)

    def explain(self) -> list[str]:
        counts_pushes, meaning = self._metric == "multi", f"where the {self.name} goes"
        if self.name == "numbers":
            meaning = "the furthest tile of each push" if counts_pushes else "the tiles to slide"
        reason = ", as labels repeat" * self._labels_repeat
        return [*[PUSHES_COUNT] * counts_pushes, f"notation: {meaning}{reason}"]

    def is_move(self, text: str) -> bool:
        if self.name != "numbers" and is_direction(text):
            return True
        return text.casefold() in {str(tile).casefold() for tile in self._goal.board.all_labels[1:]}

    def play_arrow(self, state: Board, letter: str) -> Played | None:
        played = play_moves(state, letter, "tile", self._metric)
        return None if played.why_illegal else played
