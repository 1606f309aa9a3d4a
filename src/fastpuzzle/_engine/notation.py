"""How a puzzle's moves are read and written."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from fastpuzzle._model.solution import Solution


class Played(NamedTuple):
    """The legal moves up to the first illegal one, and the state after them."""

    codes: bytes
    length: int  # the number of those moves, as they were written
    end: Any
    why_illegal: str | None
    is_ambiguous: bool = False  # the next move is not illegal, but could mean several


class Notation(ABC):
    """The notation of one domain. Moves that users give may be text, or any iterable."""

    prompt: str  # what `play` asks for

    @abstractmethod
    def play(self, start: Any, moves: Any) -> Played:
        """Read moves and play them. Raises InvalidInputError for text that is no move."""

    @abstractmethod
    def take_back(self, moves: object) -> tuple[Any, bytes] | None:
        """Undo moves from the goal. Return their start and codes, or None if that is impossible."""

    @abstractmethod
    def tokens(self, solution: Solution[Any]) -> list[str]:
        """Write each move."""

    @abstractmethod
    def explain(self) -> list[str]:
        """Say what a move is, and how it is written."""

    def text(self, solution: Solution[Any]) -> str:
        return " ".join(self.tokens(solution))

    def as_list(self, solution: Solution[Any]) -> list[Any]:
        """List the moves as Python values, in a form that `play` takes."""
        return solution.moves

    def as_json(self, solution: Solution[Any]) -> object:
        return solution.moves

    def play_submission(self, start: Any, submission: Any) -> tuple[int, Played]:
        """Play an answer that is to be graded. Also count its moves, whether legal or not."""
        moves = list(submission)
        return len(moves), self.play(start, moves)

    def read_positions(self, submission: object) -> list[list[list[str]]] | None:
        """If an answer lists positions in place of moves, return them with their labels as text."""
        return None

    def play_typed(self, start: Any, text: str) -> Played:
        """Play what a person typed at the command line, which may be more lenient."""
        return self.play(start, text)

    def is_move(self, text: str) -> bool:
        """Tell whether a word that `play` has as a command also names a piece."""
        return False

    def play_arrow(self, state: Any, letter: str) -> Played | None:
        """Play the move of the arrow key U, D, L or R, if that key has one."""
        return None
