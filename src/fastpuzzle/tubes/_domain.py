"""Ball Sort and Water Sort as the engine sees them."""

import operator
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from fastpuzzle._engine.domain import BatchNotes, Listing, Problem, Sampling, Usage
from fastpuzzle._engine.solve import suggest
from fastpuzzle._model.advice import Advice
from fastpuzzle._model.errors import LimitError, UnsolvableError
from fastpuzzle._model.options import Limits
from fastpuzzle._model.rows import Rows
from fastpuzzle._model.scene import Scene
from fastpuzzle._model.solution import Path
from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.watch import Watch
from fastpuzzle._stacks.domain import StackDomain, StackSolution
from fastpuzzle._stacks.encoding import Capacity, StateEncoding, describe_capacity
from fastpuzzle._stacks.sniff import notes_on
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._rules import NO_ROOM, TUBE, Level, RuleSet, length_of, simplest_capacity
from fastpuzzle.tubes._search import Attempt, is_solvable
from fastpuzzle.tubes._sniff import sniff
from fastpuzzle.tubes._text.parse import read_hidden_level, read_level
from fastpuzzle.tubes._text.sniffer import LevelSniffer

if TYPE_CHECKING:
    from rich.text import Text

_MEANINGS = {
    "ball": "a move takes one ball",
    "water": "a move pours the top run, as far as it fits",
}

_WITH_ONE_MORE_TUBE = {
    True: "; one more empty tube would make it solvable",
    False: "; one more empty tube would not be enough",
    None: "",
}


class TubesSolution(StackSolution):
    """A `Solution` whose moves are pairs (from, to) of tubes, counted from 0.

    Attributes:
        bottom_first: whether its positions list the bottom of each stack first.
        count_from: the name of the first stack in its pictures.
    """

    __module__ = "fastpuzzle"
    __slots__ = ()

    _domain: "TubesDomain"

    @property
    def rules(self) -> RuleSet:
        """Whether a move takes one "ball", or pours "water"."""
        return self._domain.rules

    @property
    def capacity(self) -> Capacity:
        """How many balls a tube holds. It has a number for each tube if they differ."""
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
        sampling=("difficulty",),
        has_hidden_pieces=True,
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
    def capacity(self) -> Capacity:
        return simplest_capacity(self.encoding.capacities)

    @property
    def pours(self) -> bool:
        return self.rules == "water"

    @classmethod
    def parse(cls, start: object, options: TubesOptions, goal: object = None) -> Problem:
        encoding, rules, state = read_level(start, options)
        return Problem(cls(encoding, rules), state, options)

    @classmethod
    def advise(
        cls, start: object, options: TubesOptions, seed: int | None
    ) -> tuple[Problem, Advice]:
        from fastpuzzle._search.sampling import CounterRandom
        from fastpuzzle.tubes._advice import advise

        hidden, random = read_hidden_level(start, options), CounterRandom(seed)
        encoding, rules, state = hidden.level if hidden.is_known else hidden.as_seen()
        domain = cls(encoding, rules)
        problem = Problem(domain, state, options)
        if hidden.is_known:
            return problem, Advice(suggest(problem).moves, 1.0, None)
        return problem, advise(domain, hidden, options.limits, random)

    @classmethod
    def sniffer(cls, options: TubesOptions, has_goals: bool = False) -> LevelSniffer:
        return LevelSniffer(options)

    @classmethod
    def sniff(cls, sample: Rows, options: TubesOptions) -> TubesOptions:
        return sniff(sample, options)

    @classmethod
    def describe_batch(cls, sample: Rows, options: TubesOptions) -> BatchNotes:
        capacity = (
            "the count of each level's commonest colour, unless a row has padding or a capacity"
        )
        capacity = describe_capacity(options.capacity) if options.capacity else capacity
        notes = [f"rules: {options.rules}"] if options.rules else []
        notes += [f"capacity: {capacity}", *notes_on(options, TUBE)]
        return BatchNotes(notes, options.settings())

    def is_goal(self, state: bytes) -> bool:
        return self._level(state).is_sorted

    def explain_unsolvable(self, state: bytes) -> str:
        level, reason = Level(self.encoding, "water", state), "no order of moves sorts it"
        if level.lacks_room:
            reason = NO_ROOM
        elif not self.legal_moves(state):
            reason = "no move is possible"
        if len(self.encoding.capacities) < TUBE.max_stacks:
            helps = Attempt(level.with_empty_tube(), Limits(), CancelToken()).glance()
            reason += _WITH_ONE_MORE_TUBE[helps]
        return f"the level cannot be solved ({self.describe()}): {reason}"

    def length(self, codes: bytes) -> int:
        return length_of(codes)

    def search(self, start: bytes, limits: Limits, pool: ThreadPool, watch: Watch) -> Path:
        attempt = Attempt(self._level(start), limits, pool.token)
        attempt.on_best, watch.proven_bound = watch.offer, lambda: attempt.lower_bound
        attempt.run()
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
        return is_solvable(self._level(state), limits, CancelToken())

    def limits_for_hints(self, limits: Limits) -> Limits:
        return limits._replace(optimal=False)

    def facts(self) -> dict[str, Any]:
        return {"goal": "sorted", "rules": self.rules, "capacity": self.capacity} | super().facts()

    def heading(self) -> list[str]:
        full = (
            "full of one colour" if isinstance(self.capacity, int) else "filled by a whole colour"
        )
        return [
            f"goal: each of {len(self.encoding.capacities)} tubes is empty, or {full}",
            self._describe_rules(),
            f"capacity: {describe_capacity(self.capacity)}; {self.describe_order()}",
        ]

    def explain_move(self, text: str, source: str, target: str) -> list[str]:
        notation = f"notation: {text} is a move from tube {source} to tube {target}"
        return [self._describe_rules(), notation]

    def describe(self) -> str:
        order = "bottom" if self.encoding.bottom_first else "top"
        return (
            f"{self.rules} rules, capacity {describe_capacity(self.capacity)}, {order} ball first"
        )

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
        from fastpuzzle.tubes._generate import level_table

        return level_table(n, options, sampling, has_lists=False)

    @classmethod
    def generate_with_lists(cls, n: int, options: TubesOptions, sampling: Sampling) -> Listing:
        from fastpuzzle.tubes._generate import level_table

        return level_table(n, options, sampling, has_lists=True)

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
        capacities, labels = self.encoding.capacities, self.encoding.labels
        left = Counter(sorted(state[len(capacities) :], key=lambda ball: (str(labels[ball]), ball)))
        is_alike, tubes = isinstance(self.capacity, int), []
        for capacity in capacities:
            fitting = (ball for ball, count in left.items() if count == capacity or is_alike)
            tubes.append(bytes(islice(fitting, 1)) * capacity)
            left -= Counter(tubes[-1])
        return bytes(map(len, tubes)) + b"".join(tubes)

    def _describe_rules(self) -> str:
        return f"rules: {self.rules} ({_MEANINGS[self.rules]})"
