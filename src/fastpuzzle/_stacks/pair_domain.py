"""The base of stack puzzles that have one goal, and whose moves can all be undone."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeAlias

from fastpuzzle._model import UInt8, UInt32
from fastpuzzle._model.errors import LimitError
from fastpuzzle._model.text import printable
from fastpuzzle._search.goal_table import MAX_TABLED_STATES
from fastpuzzle._stacks.domain import StackDomain
from fastpuzzle._stacks.encoding import StateEncoding
from fastpuzzle._stacks.notation import StackNotation
from fastpuzzle._stacks.options import PairOptions
from fastpuzzle._stacks.pair_text import PairSniffer, write_position

if TYPE_CHECKING:
    from rich.text import Text

Draw: TypeAlias = Callable[[int], int]  # gives a uniform number below its argument


class RankedSpace(Protocol):
    """A `Space` of the breadth-first core, with the ranks of a stack puzzle's states."""

    def rank(self, position: bytes) -> int: ...
    def unrank(self, ranks: UInt32) -> UInt8: ...
    def neighbours(self, ranks: UInt32) -> UInt32: ...


@dataclass(frozen=True)
class PairDomain(StackDomain):
    """`pair_generator.py` and `distances.py` work for any subclass."""

    goal: bytes

    has_default_goal: ClassVar = False

    @property
    @abstractmethod
    def state_count(self) -> int:
        """The number of states that have these pieces and stacks."""

    @abstractmethod
    def _space(self) -> RankedSpace: ...
    @abstractmethod
    def random_state(self, draw: Draw, reachable_from: bytes | None = None) -> bytes:
        """Draw a uniform state, or a uniform one among those that a given state can reach."""

    @property
    def component_count(self) -> int:
        """The number of parts of the space that cannot reach each other."""
        return 1

    def space(self) -> Any:
        """Return the `RankedSpace` of all states. Raises LimitError if there are too many."""
        if self.state_count > MAX_TABLED_STATES:
            raise LimitError(
                f"this set has {self.state_count:,} positions; "
                f"the limit for visiting them all is {MAX_TABLED_STATES:,}"
            )
        return self._space()

    @classmethod
    def sniffer(cls, options: PairOptions, has_goals: bool = False) -> PairSniffer:
        return PairSniffer(options, cls.stack_type, cls.has_default_goal, has_goals)

    def is_goal(self, state: bytes) -> bool:
        return state == self.goal

    def end(self, start: bytes, codes: bytes) -> bytes:
        return self.goal

    @property
    def notation(self) -> StackNotation:
        return StackNotation(self, self.stack_type.noun, self.encoding.count_from, self.goal)

    def explain_move(self, text: str, source: str, target: str) -> list[str]:
        piece, noun = self.stack_type.piece, self.stack_type.noun
        return [f"notation: {text} moves the top {piece} of {noun} {source} to {noun} {target}"]

    def facts(self) -> dict[str, Any]:
        return {"goal": self.position(self.goal)} | super().facts()

    def heading(self) -> list[str]:
        goal = printable(write_position(self.position(self.goal)))
        return [f"goal: {goal}", self.describe_order()]

    def draw(self, state: bytes, beside_goal: bool = False) -> "Text":
        from fastpuzzle._stacks.terminal import draw_pegs

        return draw_pegs(self.encoding, state, self.goal if beside_goal else None)

    def text(self, state: bytes, bottom_first: bool | None) -> str:
        """Write a state as one line. The top piece comes first unless `bottom_first` is true."""
        return write_position(self.encoding._replace(bottom_first=bool(bottom_first)).listed(state))

    def as_data(self, start: bytes) -> Any:
        return tuple(self.encoding), start, self.goal

    @classmethod
    def from_data(cls, data: Any) -> tuple[Self, bytes]:
        encoding, start, goal = data
        return cls(StateEncoding(*encoding), goal), start
