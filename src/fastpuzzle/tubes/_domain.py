"""Ball Sort and Water Sort as the engine sees them."""

import operator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from fastpuzzle._engine.domain import PAR_COLUMN, BatchNotes, Listing, Problem, Sampling, Usage
from fastpuzzle._model.errors import LimitError, UnsolvableError
from fastpuzzle._model.options import Limits
from fastpuzzle._model.rows import Rows
from fastpuzzle._model.scene import Scene
from fastpuzzle._model.solution import Path, Position
from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.watch import Watch
from fastpuzzle._stacks.domain import StackDomain, StackSolution
from fastpuzzle._stacks.encoding import Stacks, StateEncoding
from fastpuzzle._stacks.sniff import notes_on
from fastpuzzle._stacks.text import order_column
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._rules import NO_ROOM, TUBE, Level, RuleSet, length_of
from fastpuzzle.tubes._search import Attempt
from fastpuzzle.tubes._sniff import sniff
from fastpuzzle.tubes._text.forms import write_level
from fastpuzzle.tubes._text.parse import read_level
from fastpuzzle.tubes._text.sniffer import LevelSniffer

if TYPE_CHECKING:
    from rich.text import Text

_MEANINGS = {
    "ball": "a move takes one ball",
    "water": "a move pours the top run, as far as it fits",
}


class TubesLevel(Stacks):
    """A list of tubes, as every verb takes it, that knows its `par`: the fewest moves to sort it.

    That is under its `rules` and `capacity`, which a verb uses unless it is given others.
    """

    __module__ = "fastpuzzle"

    def __init__(
        self, tubes: Position, par: int, rules: RuleSet, capacity: int, bottom_first: bool
    ) -> None:
        super().__init__(tubes, capacity, bottom_first)
        self.par, self.rules = par, rules


class TubesSolution(StackSolution):
    """Each move is a pair (from, to) of tubes. They are indices from 0, whatever `count_from`."""

    __module__ = "fastpuzzle"
    __slots__ = ()

    _domain: "TubesDomain"

    @property
    def rules(self) -> RuleSet:
        """Whether a move takes one "ball", or pours "water"."""
        return self._domain.rules

    @property
    def capacity(self) -> int:
        """How many balls a tube holds."""
        return self._domain.capacity

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}; {self._domain.describe()}>"


@dataclass(frozen=True)
class TubesDomain(StackDomain):
    rules: RuleSet

    name: ClassVar = "tubes"
    usage: ClassVar = Usage(
        about="""Ball Sort and Water Sort.

        Tubes are split by / and list their top ball first: RGRG/GRGR/ has an empty third tube.
        They count from 0 unless --count-from is given. A level may also be a file: JSON, or one
        tube a line. Those forms need --bottom-first or --top-first.
        """,
        noun="level",
        example="RGBR/GBRG/BRGB// --rules water",
        moves='two tubes for each move, as in "1to2 0to1"',
        play_defaults={"colours": 5},
        parses_objects=True,
    )
    options_type: ClassVar = TubesOptions
    solution_type: ClassVar = TubesSolution
    stack_type: ClassVar = TUBE
    code_type: ClassVar = np.uint16
    code_base: ClassVar = 32
    by_code: ClassVar = [divmod(code, 32) for code in range(32 * TUBE.max_stacks)]
    may_cover: ClassVar = operator.eq
    max_near: ClassVar = 2000

    @property
    def capacity(self) -> int:
        return self.encoding.capacities[0]

    @property
    def pours(self) -> bool:
        return self.rules == "water"

    @classmethod
    def parse(cls, start: object, options: TubesOptions, goal: object = None) -> Problem:
        encoding, rules, state = read_level(start, options)
        return Problem(cls(encoding, rules), state, options)

    @classmethod
    def sniffer(cls, options: TubesOptions, has_goals: bool = False) -> LevelSniffer:
        return LevelSniffer(options)

    @classmethod
    def sniff(cls, sample: Rows, options: TubesOptions) -> TubesOptions:
        return sniff(sample, options)

    @classmethod
    def describe_batch(cls, sample: Rows, options: TubesOptions) -> BatchNotes:
        usual_capacity = "the count of each level's commonest colour, unless a row shows its own"
        notes = [f"rules: {options.rules}"] if options.rules else []
        notes += [f"capacity: {options.capacity or usual_capacity}", *notes_on(options, TUBE)]
        return BatchNotes(notes, options.settings())

    def is_goal(self, state: bytes) -> bool:
        return self._level(state).is_sorted

    def length(self, codes: bytes) -> int:
        return length_of(codes)

    def search(self, start: bytes, limits: Limits, pool: ThreadPool, watch: Watch) -> Path:
        attempt = Attempt(self._level(start), limits, pool.token)
        attempt.on_best, watch.proven_bound = watch.offer, lambda: attempt.lower_bound
        try:
            attempt.run()
        except UnsolvableError:
            raise UnsolvableError(self._describe_dead_end(start)) from None
        watch.nodes = attempt.nodes
        return attempt.path()

    def path_within(
        self, state: bytes, length: int, limits: Limits, pool: ThreadPool, deadline: float
    ) -> bytes | None:
        limits = Limits(time_limit=max(0, deadline - now()))
        try:
            return Attempt(self._level(state), limits, pool.token).prove_within(length)
        except UnsolvableError:
            return None
        except LimitError:
            if now() < deadline:  # it was the memory
                raise
            raise TimeoutError from None

    def is_solvable(self, state: bytes, limits: Limits) -> bool:
        poured = replace(self, rules="water")  # which has the same verdict, in fewer moves
        try:
            Attempt(poured._level(state), limits, CancelToken()).check_solvable()
        except UnsolvableError:
            return False
        return True

    def limits_for_hints(self, limits: Limits) -> Limits:
        return limits._replace(optimal=False)

    def facts(self) -> dict[str, Any]:
        return {"goal": "sorted", "rules": self.rules, "capacity": self.capacity} | super().facts()

    def heading(self) -> list[str]:
        return [
            f"goal: each of {len(self.encoding.capacities)} tubes is empty, or full of one colour",
            self._describe_rules(),
            f"capacity: {self.capacity}; {self.describe_order()}",
        ]

    def explain_move(self, text: str, source: str, target: str) -> list[str]:
        notation = f"notation: {text} is a move from tube {source} to tube {target}"
        return [self._describe_rules(), notation]

    def describe(self) -> str:
        order = "bottom" if self.encoding.bottom_first else "top"
        return f"{self.rules} rules, capacity {self.capacity}, {order} ball first"

    def scene(self, start: bytes, codes: bytes) -> Scene:
        from fastpuzzle._stacks.picture import StackScene
        from fastpuzzle.tubes._picture import Glasses, Tubes

        moves = self.decode(codes)
        amounts = map(self.amount, self.walk(start, codes), moves)
        return StackScene(
            name=f"A {self.rules.title()} Sort level",
            rules=self.describe(),
            stand=Glasses if self.pours else Tubes,
            ball_size=36,
            encoding=self.encoding,
            heights=self.encoding.capacities,
            start=start,
            goal=self._sorted(start),
            is_one_goal=False,
            transfers=list(zip(moves, amounts, strict=True)),
        )

    def draw(self, state: bytes, beside_goal: bool = False) -> "Text":
        from fastpuzzle._stacks.terminal import draw_tubes

        return draw_tubes(self.encoding, state)

    @classmethod
    def generate_table(cls, n: int, options: TubesOptions, sampling: Sampling) -> Listing:
        from fastpuzzle.tubes._generate import random_levels

        levels = random_levels(n, options, sampling)
        texts = [write_level(level.encoding.listed(level.start)) for level, _ in levels]
        own = order_column(bool(options.bottom_first), texts) | options.written(["count_from"])
        yield [["tubes", "rules", "capacity", *own, PAR_COLUMN]]
        yield [
            [text, level.rules, str(level.encoding.capacities[0]), *own.values(), str(par)]
            for text, (level, par) in zip(texts, levels, strict=True)
        ]

    def as_data(self, start: bytes) -> Any:
        return tuple(self.encoding), self.rules, start

    @classmethod
    def from_data(cls, data: Any) -> tuple[Self, bytes]:
        encoding, rules, start = data
        return cls(StateEncoding(*encoding), rules), start

    def _level(self, state: bytes) -> Level:
        return Level(self.encoding, self.rules, state)

    def _sorted(self, state: bytes) -> bytes:
        """Put the full tubes in the order of their names, which gives no solution away."""
        tubes, labels, capacity = len(self.encoding.capacities), self.encoding.labels, self.capacity
        balls = sorted(state[tubes:], key=lambda ball: (str(labels[ball]), ball))
        heights = (max(0, min(capacity, len(balls) - tube * capacity)) for tube in range(tubes))
        return bytes([*heights, *balls])

    def _describe_rules(self) -> str:
        return f"rules: {self.rules} ({_MEANINGS[self.rules]})"

    def _describe_dead_end(self, state: bytes) -> str:
        reason = "no order of moves sorts it"
        if self._level(state).lacks_room:
            reason = NO_ROOM
        elif not self.legal_moves(state):
            reason = "no move is possible"
        return f"the level cannot be solved ({self.describe()}): {reason}"
