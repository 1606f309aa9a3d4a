"""What to play in a position that has hidden pieces."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Advice:
    """The next moves in a level with hidden balls. It is an estimate, and proves nothing.

    Attributes:
        moves: pairs (from, to) of indices from 0. The last move uncovers a hidden ball.
        chance: the share of the sampled fillings that can still be solved after the moves. A
            filling gives a colour to each hidden ball.
        uncovers: the index of the tube whose hidden ball is uncovered. It is None if no ball needs
            to be uncovered, or none can be. The moves then solve the level, with that chance.
    """

    __module__ = "fastpuzzle"

    moves: list[tuple[int, int]]
    chance: float
    uncovers: int | None
