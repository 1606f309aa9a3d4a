"""The Tower of Hanoi as the engine sees it: a rule on three pegs, and goal tables on more."""

import math
import operator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, ClassVar, Self

from fastpuzzle._engine.domain import BatchNotes, Listing, Problem, Report, Sampling, Usage
from fastpuzzle._model.errors import InvalidInputError, LimitError
from fastpuzzle._model.rows import Rows
from fastpuzzle._model.scene import Scene
from fastpuzzle._search.goal_table import MAX_TABLED_STATES
from fastpuzzle._stacks import distances
from fastpuzzle._stacks.domain import StackSolution
from fastpuzzle._stacks.pair_domain import Draw, PairDomain
from fastpuzzle._stacks.pair_generator import PairGenerator
from fastpuzzle._stacks.pair_text import read_pair
from fastpuzzle.hanoi._parse import PEG, HanoiOptions, checked
from fastpuzzle.hanoi._picture import Discs
from fastpuzzle.hanoi._space import PegSpace
from fastpuzzle.hanoi._three_pegs import shortest_path

_space_of = cache(PegSpace)


class HanoiSolution(StackSolution):
    """A `Solution` whose moves are pairs (from, to) of pegs, counted from 0.

    Attributes:
        bottom_first: whether its positions list the bottom of each stack first.
        count_from: the name of the first stack in its pictures.
    """

    __module__ = "fastpuzzle"
    __slots__ = ()


@dataclass(frozen=True)
class HanoiDomain(PairDomain):
    name: ClassVar = "hanoi"
    usage: ClassVar = Usage(
        about="""The Tower of Hanoi, on three to six pegs.

        Pegs are split by /, and a larger number is a larger disc: 123// is a tower of three. The
        default goal is a tower on the last peg. Pegs count from 0 unless --count-from is given.
        """,
        noun="start",
        example="123//",
        moves='two pegs for each move, as in "0to2 0to1"',
        goal_is_argument=True,
        size_option="discs",
        sampling=("walk", "start"),
    )
    options_type: ClassVar = HanoiOptions
    solution_type: ClassVar = HanoiSolution
    stack_type: ClassVar = PEG
    may_cover: ClassVar = operator.lt
    has_default_goal: ClassVar = True

    @classmethod
    def parse(cls, start: object, options: HanoiOptions, goal: object = None) -> Problem:
        goal = options.goal if goal is None else goal
        values = {"start": start} if goal is None else {"start": start, "goal": goal}
        encoding, (state, *given) = read_pair(values, PEG, partial(checked, options))
        pegs, discs = len(encoding.capacities), len(encoding.labels)
        domain = cls(encoding, given[0] if given else _state([pegs - 1] * discs, pegs))
        return Problem(domain, state, options)

    @classmethod
    def of_set(cls, options: HanoiOptions, position: object = None) -> Self:
        if position is None and (position := options.goal) is None:
            tower = sorted(range(1, options.discs + 1), reverse=bool(options.bottom_first))
            options = options.replace(bottom_first=bool(options.bottom_first))
            position = [*[[]] * (options.pegs - 1), tower]
        encoding, [goal] = read_pair({"position": position}, PEG, partial(checked, options))
        for name, count in (("discs", len(encoding.labels)), ("pegs", len(encoding.capacities))):
            if options.given.get(name, count) != count:
                raise InvalidInputError(f"{name} must be {count}, as in the position")
        return cls(encoding, goal)

    @classmethod
    def describe_batch(cls, sample: Rows, options: HanoiOptions) -> BatchNotes:
        goal = options.goal or "a tower on the last peg, the default"
        notes = [f"goal: {goal}"] if sample.goals is None else []
        notes.append(f"in written moves, {PEG.describe_count(options.count_from)}")
        return BatchNotes(notes, options.settings())

    def look_up(self, start: bytes) -> bytes | None:
        if len(self.encoding.capacities) > 3:
            return b"" if start == self.goal else None
        return shortest_path(self._pegs(start), self._pegs(self.goal))

    def path_within(self, state: bytes, length: int, *rest: Any) -> bytes | None:
        if len(self.encoding.capacities) > 3:
            return super().path_within(state, length, *rest)
        return shortest_path(self._pegs(state), self._pegs(self.goal), length)

    def scene(self, start: bytes, codes: bytes) -> Scene:
        rules = "no disc may lie on a smaller one"
        return self._scene("A Tower of Hanoi", rules, Discs, 26, start, codes)

    @property
    def state_count(self) -> int:
        return int(len(self.encoding.capacities) ** len(self.encoding.labels))

    @property
    def diameter(self) -> int | None:
        return 2 ** len(self.encoding.labels) - 1 if len(self.encoding.capacities) == 3 else None

    def random_state(self, draw: Draw, reachable_from: bytes | None = None) -> bytes:
        pegs = len(self.encoding.capacities)
        return _state([draw(pegs) for _ in self.encoding.labels], pegs)

    @classmethod
    def generate_table(cls, n: int, options: HanoiOptions, sampling: Sampling) -> Listing:
        return PairGenerator(cls.of_set(options, sampling.start), options, sampling).table(n, {})

    @classmethod
    def analyze(cls, options: HanoiOptions) -> Report:
        return distances.report(cls.of_set(options), options)

    @classmethod
    def distance_table(cls, options: HanoiOptions) -> Listing:
        return distances.StackDistances(cls.of_set(options), options).table()

    def space(self) -> PegSpace:
        pegs = len(self.encoding.capacities)
        if len(self.encoding.labels) > (most := int(math.log(MAX_TABLED_STATES, pegs))):
            raise LimitError(f"on {pegs} pegs, the limit for a search is {most} discs")
        return _space_of(pegs, len(self.encoding.labels))

    def _pegs(self, state: bytes) -> list[int]:
        """List the peg of each disc, smallest first."""
        stacks = enumerate(self.encoding.stacks(state))
        return [peg for _, peg in sorted((disc, peg) for peg, discs in stacks for disc in discs)]


def _state(peg_of_disc: list[int], pegs: int) -> bytes:
    discs = sorted(range(len(peg_of_disc)), key=lambda disc: (peg_of_disc[disc], -disc))
    return bytes([*map(peg_of_disc.count, range(pegs)), *discs])
