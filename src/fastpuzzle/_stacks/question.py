"""What the commands ask alike of any puzzle whose moves are (from, to)."""

from fastpuzzle._model.puzzle import Moves, Position
from fastpuzzle._stacks.encoding import CountFrom, stack_name
from fastpuzzle._stacks.moves import write_move


class StackQuestion:
    """A part of `Question`."""

    is_easily_misread = True
    count_from: CountFrom
    start: Position

    def is_one_move(self, first: Position, second: Position, third: Position) -> bool:
        return False

    def is_move(self, text: str) -> bool:
        return False

    def arrow(self, position: Position, letter: str) -> str | None:
        return None

    def words(self, moves: Moves) -> list[str]:
        return [write_move(move, self.count_from) for move in moves]

    def example_move(self) -> tuple[str, str, str]:
        """A move as it is written, and the names of its two stacks."""
        source, target = (stack_name(stack, self.count_from) for stack in (0, 1))
        return write_move((0, 1), self.count_from), source, target

    def written(self, moves: Moves) -> str:
        return " ".join(self.words(moves))

    def listed(self, moves: Moves) -> object:
        return moves.moves
