"""The base of stack puzzles that have one goal, and whose moves can all be undone."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from fastpuzzle._model.errors import out_of_memory, out_of_time
from fastpuzzle._model.options import Limits
from fastpuzzle._model.rows import Rows
from fastpuzzle._model.scene import Scene
from fastpuzzle._model.solution import Path
from fastpuzzle._model.text import printable
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.goal_table import GoalTable, existing_table, new_table
from fastpuzzle._search.watch import Watch
from fastpuzzle._stacks.domain import StackDomain
from fastpuzzle._stacks.encoding import StateEncoding
from fastpuzzle._stacks.notation import StackNotation
from fastpuzzle._stacks.options import PairOptions
from fastpuzzle._stacks.pair_text import PairSniffer, write_position
from fastpuzzle._stacks.sniff import first_rows, read_each

if TYPE_CHECKING:
    from rich.text import Text

    from fastpuzzle._stacks.picture import Stand

Draw: TypeAlias = Callable[[int], int]  # gives a uniform number below its argument


@dataclass(frozen=True)
class PairDomain(StackDomain):
    """By default it solves by a breadth-first search from the goal, which is kept for reuse."""

    goal: bytes

    has_default_goal: ClassVar = False

    @property
    @abstractmethod
    def state_count(self) -> int:
        """The number of states that have these pieces and stacks."""

    @abstractmethod
    def space(self) -> Any:
        """Return the core's `Space` of all states, with `rank`, `unrank` and `neighbours`.

        Raises LimitError if there are more than MAX_TABLED_STATES.
        """

    @abstractmethod
    def random_state(self, draw: Draw, reachable_from: bytes | None = None) -> bytes:
        """Draw a uniform state, or a uniform one among those that a given state can reach."""

    @property
    def component_count(self) -> int:
        """The number of parts of the space that cannot reach each other."""
        return 1

    @property
    def diameter(self) -> int | None:
        """The length of the hardest problems, if that is known without a search."""
        return None

    @classmethod
    @abstractmethod
    def of_set(cls, options: Any, position: object = None) -> Self:
        """Make the domain whose goal is this position, the options' goal, or one of their set."""

    @classmethod
    def sniff(cls, sample: Rows, options: Any) -> Any:
        for _ in read_each(first_rows(sample), options, cls.parse_row):
            pass  # an ambiguous row is raised
        return options

    @classmethod
    def sniffer(cls, options: PairOptions, has_goals: bool = False) -> PairSniffer:
        return PairSniffer(options, cls.stack_type, cls.has_default_goal, has_goals)

    def is_goal(self, state: bytes) -> bool:
        return state == self.goal

    def end(self, start: bytes, codes: bytes) -> bytes:
        return self.goal

    def search(self, start: bytes, limits: Limits, pool: ThreadPool, watch: Watch) -> Path:
        table = self._table()
        size = table.size
        watch.proven_bound = lambda: len(table.search.counts)
        found = table.grow_to(self.space().rank(start), pool, now() + limits.time_limit)
        if isinstance(found, int):
            raise out_of_time(limits.time_limit, found)
        return Path(found, table.size - size)

    def path_within(
        self, state: bytes, length: int, limits: Limits, pool: ThreadPool, deadline: float
    ) -> bytes | None:
        table, rank = self._table(), self.space().rank(state)
        found = table.look_up(rank)
        if isinstance(found, int) and found <= length:  # the table was dropped meanwhile
            found = table.grow_to(rank, pool, deadline)
        if isinstance(found, int) and found <= length:
            raise TimeoutError
        return found if isinstance(found, bytes) and len(found) == length else None

    def _table(self) -> GoalTable:
        space = self.space()
        key = space, self.goal
        if table := existing_table(key) or new_table(key, space, space.rank(self.goal)):
            return table
        raise out_of_memory()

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

    def _scene(
        self, name: str, rules: str, stand: "type[Stand]", size: int, start: bytes, codes: bytes
    ) -> Scene:
        from fastpuzzle._stacks.picture import StackScene

        # A very tall stack is cut off above the height of all the pieces.
        tallest = max(len(start) - len(self.encoding.capacities) + 1, 5)
        return StackScene(
            name=name,
            rules=rules,
            stand=stand,
            ball_size=size,
            encoding=self.encoding,
            heights=[min(capacity, tallest) for capacity in self.encoding.capacities],
            start=start,
            goal=self.goal,
            is_one_goal=True,
            transfers=[(move, 1) for move in self.decode(codes)],
        )

    def text(self, state: bytes, bottom_first: bool | None) -> str:
        """Write a state as one line. The top piece comes first unless `bottom_first` is true."""
        return write_position(self.encoding._replace(bottom_first=bool(bottom_first)).listed(state))

    def as_data(self, start: bytes) -> Any:
        return tuple(self.encoding), start, self.goal

    @classmethod
    def from_data(cls, data: Any) -> tuple[Self, bytes]:
        encoding, start, goal = data
        return cls(StateEncoding(*encoding), goal), start
