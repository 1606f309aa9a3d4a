"""The limits and the two rule sets of Ball Sort and Water Sort. Kernels use _rules.pxd."""

from typing import Literal, NamedTuple, TypeAlias, get_args

from fastpuzzle._stacks.encoding import StackType, StateEncoding

RuleSet: TypeAlias = Literal["ball", "water"]

RULE_SETS: tuple[RuleSet, ...] = get_args(RuleSet)
TUBE = StackType("tube", 24, 160, "RGRG/GRGR/")
NO_ROOM = (
    "every tube is full; write the empty tubes too, as nothing after a / or as [], or name the "
    "label that is no ball with --empty (empty= in Python)"
)


class Level(NamedTuple):
    """A checked level."""

    encoding: StateEncoding
    rules: RuleSet
    start: bytes

    @property
    def is_sorted(self) -> bool:
        capacity = self.encoding.capacities[0]
        return all(tube == tube[:1] * capacity for tube in self.encoding.stacks(self.start))

    @property
    def lacks_room(self) -> bool:
        """True if every tube is full, though the level is not sorted."""
        return self.start.startswith(bytes(self.encoding.capacities)) and not self.is_sorted

    def for_kernels(self) -> tuple[bytes, int, int, bool]:
        capacities = self.encoding.capacities
        return self.start, len(capacities), capacities[0], self.rules == "water"


def length_of(codes: bytes) -> int:
    """Count moves. The code of a move is 32 * from + to, and takes two bytes."""
    return len(codes) // 2
