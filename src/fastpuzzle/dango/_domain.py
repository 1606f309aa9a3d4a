"""Dango as the engine sees it."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from fastpuzzle._engine.domain import BatchNotes, Listing, Problem, Report, Sampling, Usage
from fastpuzzle._model.errors import InvalidInputError, LimitError
from fastpuzzle._model.options import Limits
from fastpuzzle._model.row_options import RowOptions
from fastpuzzle._model.rows import Rows
from fastpuzzle._model.scene import Scene
from fastpuzzle._model.solution import Path
from fastpuzzle._model.text import printable
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.goal_table import MAX_TABLED_STATES
from fastpuzzle._search.watch import Watch
from fastpuzzle._stacks.domain import StackSolution
from fastpuzzle._stacks.encoding import StateEncoding, describe_capacity
from fastpuzzle._stacks.pair_domain import Draw, PairDomain
from fastpuzzle._stacks.pair_text import write_pair, write_position
from fastpuzzle._stacks.sniff import notes_on
from fastpuzzle.dango import _rules, _search
from fastpuzzle.dango._batch import PackedProblems, read_problems
from fastpuzzle.dango._options import DangoOptions, SkewerOptions
from fastpuzzle.dango._parse import read_position, read_problem, read_set
from fastpuzzle.dango._sniff import sniff


class DangoSolution(StackSolution):
    """A `Solution` whose moves are pairs (from, to) of skewers, counted from 0.

    Attributes:
        bottom_first: whether its positions list the bottom of each stack first.
        count_from: the name of the first stack in its pictures.
    """

    __module__ = "fastpuzzle"
    __slots__ = ()

    @property
    def capacity(self) -> tuple[int, ...]:
        """The height of each skewer."""
        return self._encoding.capacities


@dataclass(frozen=True)
class DangoDomain(PairDomain):
    name: ClassVar = "dango"
    usage: ClassVar = Usage(
        about="""Coloured balls on skewers, and the Tower of London test.

        Skewers are split by / and list their top ball first: 123/321/ has an empty third skewer.
        They count from 0 unless --count-from is given. Any set but six balls on three skewers
        needs --capacity.
        """,
        noun="start",
        example="123/321/ /133/212",
        moves='two skewers for each move, as in "1to2 0to1"',
        goal_is_argument=True,
        size_option="balls",
        sampling=("walk", "start"),
    )
    options_type: ClassVar = DangoOptions
    solution_type: ClassVar = DangoSolution
    stack_type: ClassVar = _rules.SKEWER

    @classmethod
    def parse(cls, start: object, options: SkewerOptions, goal: object = None) -> Problem:
        if goal is None and (goal := options.given.get("goal")) is None:
            raise InvalidInputError('the goal is missing; give it under "goal", or with --goal')
        encoding, state, goal_state = read_problem(start, goal, options)
        return Problem(cls(encoding, goal_state), state, options)

    @classmethod
    def at(cls, position: object, options: SkewerOptions) -> Self:
        """Make the domain whose goal is this position."""
        encoding, _, goal = read_position(position, options)
        return cls(encoding, goal)

    @classmethod
    def of_set(cls, options: DangoOptions, position: object = None) -> Self:
        encoding, _, goal = read_set(options, options.goal if position is None else position)
        return cls(encoding, goal)

    @classmethod
    def parse_many(cls, rows: Rows, options: RowOptions[Any], out: ResultBuffer) -> PackedProblems:
        return read_problems(cls, rows, options, out)

    @classmethod
    def problems_from_data(cls, data: Any) -> PackedProblems:
        encodings, *arrays = data
        return PackedProblems(cls, [each and StateEncoding(*each) for each in encodings], *arrays)

    @classmethod
    def sniff(cls, sample: Rows, options: DangoOptions) -> DangoOptions:
        return sniff(sample, options)

    @classmethod
    def describe_batch(cls, sample: Rows, options: DangoOptions) -> BatchNotes:
        capacity = "3 for six balls on three skewers, unless a row has padding or a capacity"
        capacity = capacity if options.capacity is None else describe_capacity(options.capacity)
        notes = [] if options.goal is None else [f"goal: {options.goal}"]
        notes += [f"capacity: {capacity}", *notes_on(options, cls.stack_type)]
        return BatchNotes(notes, options.settings())

    def why_unsolvable(self, state: bytes) -> str | None:
        if not (reason := _rules.why_unreachable(self.encoding, state, self.goal)):
            return None
        goal = write_position(self.position(self.goal))
        return f"the goal {goal} cannot be reached with capacity {self._capacity}: {reason}"

    def look_up(self, start: bytes) -> bytes | None:
        found = _search.look_up(self._balls, start, self.goal)
        return found if isinstance(found, bytes) else None

    def search(self, start: bytes, limits: Limits, pool: ThreadPool, watch: Watch) -> Path:
        bound = np.zeros(1, np.int32)
        watch.proven_bound = bound.item
        problem = self._balls, start, self.goal
        return Path(*_search.shortest_path(*problem, pool, limits.time_limit, bound))

    def path_within(
        self, state: bytes, length: int, limits: Limits, pool: ThreadPool, deadline: float
    ) -> bytes | None:
        return _search.path_within(self._balls, state, self.goal, length, pool, deadline)

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"capacity": self.encoding.capacities}

    def describe_order(self) -> str:
        return f"capacity: {self._capacity}; {super().describe_order()}"

    def scene(self, start: bytes, codes: bytes) -> Scene:
        from fastpuzzle._stacks.picture import Pegs

        return self._scene("A dango puzzle", f"capacity {self._capacity}", Pegs, 44, start, codes)

    @property
    def state_count(self) -> int:
        return self._balls.states

    @property
    def component_count(self) -> int:
        return _rules.count_components(self.encoding, self._balls)

    def random_state(self, draw: Draw, reachable_from: bytes | None = None) -> bytes:
        state, is_bound = reachable_from or self.goal, reachable_from is not None
        return _rules.shuffled(self.encoding, state, draw, movable_only=is_bound)

    @classmethod
    def generate_table(cls, n: int, options: DangoOptions, sampling: Sampling) -> Listing:
        from fastpuzzle.dango._analyze import DangoGenerator

        domain = cls.of_set(options, sampling.start)
        capacities = domain.encoding.capacities
        is_alike = not isinstance(options.capacity, tuple) and len(set(capacities)) == 1
        capacity = capacities[0] if is_alike else capacities
        return DangoGenerator(domain, options, sampling).table(n, {"capacity": capacity})

    @classmethod
    def analyze(cls, options: DangoOptions) -> Report:
        from fastpuzzle.dango._analyze import analyze

        domain = cls.of_set(options)
        _, capacities, bottom_first, _ = domain.encoding
        balls = [ball for stack in domain.position(domain.goal) for ball in stack]
        rules = f"capacity: {domain._capacity}; {cls.stack_type.describe_order(bottom_first)}"
        return Report(
            analyze(domain, options),
            {"balls": balls, "capacity": capacities, "bottom_first": bottom_first},
            [f"balls: {printable(' '.join(sorted(map(str, balls))))}", rules],
            "ordered pair",
            lambda pair: printable(" to ".join(write_pair(*pair))),
        )

    @classmethod
    def distance_table(cls, options: DangoOptions) -> Listing:
        from fastpuzzle._stacks.distances import StackDistances

        if options.goal is None:
            raise InvalidInputError(
                "--csv needs a position to measure from, such as --from 123/321/"
            )
        return StackDistances(cls.of_set(options), options).table()

    def space(self) -> Any:
        if self.state_count > MAX_TABLED_STATES:
            raise LimitError(
                f"this set has {self.state_count:,} positions; "
                f"the limit for visiting them all is {MAX_TABLED_STATES:,}"
            )
        return _search.space_of(self._balls)

    @property
    def _balls(self) -> _rules.BallSet:
        return _rules.ball_set(self.encoding, self.goal)

    @property
    def _capacity(self) -> str:
        return describe_capacity(self.encoding.capacities)
