"""The limits and the two rule sets of Ball Sort and Water Sort. Kernels use _rules.pxd."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias, get_args

from fastpuzzle._model.solution import Position
from fastpuzzle._stacks.encoding import Capacity, Stacks, StackType, StateEncoding

RuleSet: TypeAlias = Literal["ball", "water"]

RULE_SETS: tuple[RuleSet, ...] = get_args(RuleSet)
TUBE = StackType("tube", 24, 160, "RGRG/GRGR/")
HIDDEN = "?"  # the label of a ball whose colour is not seen
NO_ROOM = (
    "every tube is full; write the empty tubes too, as nothing after a / or as [], or name the "
    "label that is no ball with --empty (empty= in Python)"
)


class TubesLevel(Stacks):
    """A level from `generate`. It is a list of tubes, and every function of `tubes` takes it.

    Attributes:
        par: the fewest moves that sort it.
        rules: "ball" or "water". A function uses these rules unless it is given others.
        difficulty: its rating from 0 to 1, or None unless `generate` was asked for it.
    """

    __module__ = "fastpuzzle"

    difficulty: float | None = None

    def __init__(
        self, tubes: Position, par: int, rules: RuleSet, capacity: Capacity, bottom_first: bool
    ) -> None:
        super().__init__(tubes, capacity, bottom_first)
        self.par, self.rules = par, rules


class Level(NamedTuple):
    """A checked level."""

    encoding: StateEncoding
    rules: RuleSet
    start: bytes

    @property
    def is_sorted(self) -> bool:
        """True if each tube is empty or full of one colour.

        Where capacities differ, a colour must also be together in one tube.
        """
        tubes, capacities = self.encoding.stacks(self.start), self.encoding.capacities
        if any(tube != tube[:1] * height for tube, height in zip(tubes, capacities, strict=True)):
            return False
        colours = [tube[0] for tube in tubes if tube]
        return self.has_one_capacity or len(set(colours)) == len(colours)

    @property
    def has_one_capacity(self) -> bool:
        return len(set(self.encoding.capacities)) == 1

    @property
    def lacks_room(self) -> bool:
        """True if every tube is full, though the level is not sorted."""
        return self.start.startswith(bytes(self.encoding.capacities)) and not self.is_sorted

    def with_empty_tube(self) -> "Level":
        """Add an empty tube of the usual capacity."""
        capacities = self.encoding.capacities
        encoding = self.encoding._replace(capacities=(usual_capacity(capacities), *capacities))
        return Level(encoding, self.rules, b"\0" + self.start)

    def for_kernels(self) -> tuple[bytes, bytes, bool]:
        return self.start, bytes(self.encoding.capacities), self.rules == "water"


class HiddenLevel(NamedTuple):
    """A level that may have hidden balls. A *filling* gives a colour to each of them.

    Attributes:
        level: has one of the possible fillings.
        places: where the hidden balls are in its start.
    """

    level: Level
    places: list[int]

    @property
    def is_known(self) -> bool:
        """True if only one filling is possible."""
        return len({self.level.start[place] for place in self.places}) <= 1

    def as_seen(self) -> Level:
        """Return the level in which the hidden balls have a further label, which comes last."""
        encoding, rules, start = self.level
        seen = bytearray(start)
        for place in self.places:
            seen[place] = len(encoding.labels)
        return Level(encoding._replace(labels=(*encoding.labels, HIDDEN)), rules, bytes(seen))


def simplest_capacity(capacities: Sequence[int]) -> Capacity:
    """Return one number if all tubes have that capacity."""
    return capacities[0] if len(set(capacities)) == 1 else tuple(capacities)


def usual_capacity(capacities: Sequence[int]) -> int:
    """Return the commonest capacity. Of equally common ones, it is the largest."""
    return max(capacities, key=lambda capacity: (capacities.count(capacity), capacity))


def length_of(codes: bytes) -> int:
    """Count moves. The code of a move is 32 * from + to, and takes two bytes."""
    return len(codes) // 2
