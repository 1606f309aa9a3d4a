"""The rules of Ball Sort and Water Sort: positions and their moves. Kernels use _rules.pxd."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

from fastpuzzle._model.errors import brief
from fastpuzzle._stacks.encoding import CountFrom, Holder, Move, Rack

RuleSet: TypeAlias = Literal["ball", "water"]

RULE_SETS: tuple[RuleSet, ...] = get_args(RuleSet)
TUBE = Holder("tube", 24, 160, "RGRG/GRGR/")
MOVES: list[Move] = [divmod(code, 32) for code in range(32 * TUBE.most)]  # by code
NO_ROOM = (
    "every tube is full; write the empty tubes too, as nothing after a / or as [], or name the "
    "label that is no ball with --empty (empty= in Python)"
)


def move_code(move: Move) -> int:
    """Codes are in the dictionary order of (from, to), and take two bytes."""
    return 32 * move[0] + move[1]


def packed(codes: Iterable[int]) -> bytes:
    return array("H", codes).tobytes()


def unpacked(codes: bytes) -> Sequence[int]:
    return array("H", codes)


def codes_of(moves: Iterable[Move]) -> bytes:
    return packed(map(move_code, moves))


def moves_of(codes: bytes) -> list[Move]:
    return [MOVES[code] for code in unpacked(codes)]


def length_of(codes: bytes) -> int:
    return len(codes) // 2


class Setup(NamedTuple):
    """All of a level but its position, whose bytes are as the rack has them."""

    rack: Rack
    rules: RuleSet

    @property
    def capacity(self) -> int:
        return self.rack.capacities[0]

    @property
    def count_from(self) -> CountFrom:
        return self.rack.count_from

    def legal_moves(self, position: bytes) -> list[Move]:
        tops = [stack[-1:] for stack in self.rack.stacks(position)]
        roomy = [tube for tube in range(len(tops)) if position[tube] < self.capacity]
        return [
            (source, target)
            for source, top in enumerate(tops)
            for target in roomy
            if top and source != target and tops[target] in (top, b"")
        ]

    def why_illegal(self, position: bytes, move: Move) -> str | None:
        if why := self.rack.why_impossible(position, move, TUBE.noun):
            return why
        stacks = self.rack.stacks(position)
        if stacks[move[1]][-1:] in (stacks[move[0]][-1:], b""):
            return None
        lifted, covered = (brief(self.rack.labels[stacks[tube][-1]]) for tube in move)
        source, target = (self.rack.names[tube] for tube in move)
        return f"{lifted} from tube {source} cannot go on {covered} in tube {target}"

    def amount(self, position: bytes, move: Move) -> int:
        """How many balls a legal move takes."""
        if self.rules == "ball":
            return 1
        source = self.rack.stacks(position)[move[0]]
        run = len(source) - len(source.rstrip(source[-1:]))
        return min(run, self.capacity - position[move[1]])

    def after(self, position: bytes, move: Move) -> bytes:
        return self.rack.transferred(position, move, self.amount(position, move))

    def is_sorted(self, position: bytes) -> bool:
        return all(stack == stack[:1] * self.capacity for stack in self.rack.stacks(position))

    def describe(self) -> str:
        order = "bottom" if self.rack.bottom_first else "top"
        return f"{self.rules} rules, capacity {self.capacity}, {order} ball first"


class Problem(NamedTuple):
    setup: Setup
    start: bytes

    def for_kernels(self) -> tuple[bytes, int, int, bool]:
        setup = self.setup
        return self.start, len(setup.rack.capacities), setup.capacity, setup.rules == "water"

    @property
    def lacks_room(self) -> bool:
        """Whether every tube is full, though the level is not sorted."""
        capacities = bytes(self.setup.rack.capacities)
        return self.start.startswith(capacities) and not self.setup.is_sorted(self.start)

    def why_unsolvable(self) -> str:
        """Once that is proven."""
        reason = "no order of moves sorts it"
        if self.lacks_room:
            reason = NO_ROOM
        elif not self.setup.legal_moves(self.start):
            reason = "no move is possible"
        return f"the level cannot be solved ({self.setup.describe()}): {reason}"
