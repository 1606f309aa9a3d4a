"""Random pairs of a start and a goal: uniform, after a walk, or of an exact difficulty."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import chain
from typing import Any, ClassVar, TypeAlias, cast

import numpy as np

from fastpuzzle._engine.domain import PAR_COLUMN, PATHS_COLUMN, Listing, Problem, Sampling
from fastpuzzle._engine.paths import count_solutions
from fastpuzzle._engine.solve import find_path
from fastpuzzle._model import Int64, UInt32
from fastpuzzle._model.checks import flag, whole_number
from fastpuzzle._model.errors import InvalidInputError, LimitError
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.sampling import (
    STEPS_BETWEEN_CHECKS,
    CounterRandom,
    Deadline,
    check_enough,
    check_lengths,
    collect,
    impossible_length,
    in_turns,
    leaving_out,
    max_fruitless_for,
)
from fastpuzzle._stacks.distances import StackNumbering
from fastpuzzle._stacks.options import PairOptions
from fastpuzzle._stacks.padding import PADDING_SIGNS
from fastpuzzle._stacks.pair_domain import Draw, PairDomain
from fastpuzzle._stacks.pair_text import write_pair
from fastpuzzle._stacks.text import order_column

Pair: TypeAlias = tuple[bytes, bytes]  # (the end that may be fixed, the other)
OtherEnd: TypeAlias = Callable[[bytes, Draw], bytes | None]  # draws it, or fails

_LONGEST_WALK = 10**6


class PairGenerator:
    """Generates problems with the pieces of a domain, whose goal is the fixed end if there is one.

    Problems of one length are uniform where the layers of breadth-first searches can be counted.
    In larger spaces they lie on the shortest solutions of harder problems.
    """

    # The most states whose layers are counted: from the one fixed end, and from every state.
    max_states_from_one: ClassVar = 2_000_000
    max_states_from_all: ClassVar = 1_100

    def __init__(self, domain: PairDomain, options: PairOptions, sampling: Sampling) -> None:
        if sampling.start is not None and options.goal is not None:
            raise InvalidInputError("fix the start or the goal, not both")
        if sampling.length is not None and sampling.walk is not None:
            raise InvalidInputError("give a length or a walk, not both")
        self._domain, self._options, self._sampling = domain, options, sampling
        self._is_fixed = sampling.start is not None or options.goal is not None
        self._step = -1 if sampling.start is None else 1  # it turns a Pair into (start, goal)
        self._unique = flag("unique", sampling.unique)
        self._deadline, self._pool = Deadline(options.time_limit), ThreadPool(options.threads)

    def problems(self, n: object) -> list[tuple[Any, ...]]:
        """Return (start, goal) for each, and the number of shortest solutions if that is wanted."""
        with self._pool:
            pairs, _ = self._pairs(n)
        return list(map(self._listed, pairs))

    def table(self, n: int, own: dict[str, object]) -> Listing:
        """List the problems. `own` has the puzzle's further columns, with their values."""
        with self._pool:
            pairs, pars = self._pairs(n)
        problems, encoding = list(map(self._listed, pairs)), self._domain.encoding
        texts = [write_pair(*problem[:2]) for problem in problems]
        own = own | order_column(encoding.bottom_first, chain(*texts))
        own |= self._options.changed(["count_from"])
        if not PADDING_SIGNS.isdisjoint(map(str, encoding.labels)):
            own["empty"] = "_"  # so that a piece such as 0 is not taken for padding
        counts = {} if pars is None else {PAR_COLUMN: pars}
        if self._options.count_solutions:
            counts[PATHS_COLUMN] = [problem[2] for problem in problems]
        rows = zip(texts, *counts.values(), strict=True)
        yield [["start", "goal", *own, *counts]]
        yield [[*pair, *own.values(), *map(str, numbers)] for pair, *numbers in rows]

    def _listed(self, pair: Pair) -> tuple[Any, ...]:
        start, goal = map(self._domain.position, pair[:: self._step])
        if not self._options.count_solutions:
            return start, goal
        return start, goal, count_solutions(self._domain.parse(start, self._options, goal))

    def _pairs(self, n: object) -> tuple[list[Pair], list[int] | None]:
        """Draw n pairs. Also return their lengths, if those were asked for."""
        n = whole_number("n", n, 0, 2**32)
        length, walk, _, seed, *_ = self._sampling
        random, excluded = CounterRandom(seed), self._sampling.excluded(self._read_excluded)
        ends = ((start, cast(PairDomain, own).goal)[:: self._step] for own, start, _ in excluded)
        unwanted = {self._identity(cast(Pair, pair)) for pair in ends}

        def wanted(count: int, draw: Callable[[int], list[Pair]]) -> list[Pair]:
            self._deadline.renew()
            return leaving_out(
                count, draw, lambda p: self._identity(p) not in unwanted, len(unwanted)
            )

        if length is not None:
            shares, order, pars = in_turns(
                n,
                check_lengths(length, 0, _LONGEST_WALK),
                random,
                lambda one, own, count: wanted(
                    count, partial(self._of_length, length=one, random=own)
                ),
            )
            pairs = list(chain(*shares))
            return [pairs[index] for index in order.tolist()], pars.tolist()
        other_ends: Sequence[OtherEnd] = [
            lambda state, draw: self._domain.random_state(draw, state)
        ]
        if walk is not None:
            other_ends = [
                partial(self._walked, steps)
                for steps in check_lengths(walk, 0, _LONGEST_WALK, "walk")
            ]
        return wanted(n, lambda count: self._gather(count, other_ends, random)), None

    def _read_excluded(self, item: Any) -> Problem:
        """Read a pair (start, goal). Where one end is fixed, the other end alone will do."""
        domain, options = self._domain, self._options
        is_pair = isinstance(item, tuple | list) and len(item) > 1
        if not (is_pair and all(map(domain.sniffer(options).is_position, item[:2]))):
            if not self._is_fixed:
                raise InvalidInputError("give a pair (start, goal), as neither end is fixed")
            item = (domain.position(domain.goal), item)[:: self._step]
        return domain.parse(item[0], options, item[1])

    def _gather(self, n: int, other_ends: Sequence[OtherEnd], random: CounterRandom) -> list[Pair]:
        """The streams take the ways to draw the other end in turn."""
        domain = self._domain

        def candidate(stream: int) -> Pair | None:
            draw = random.stream(stream)
            origin = domain.goal if self._is_fixed else domain.random_state(draw)
            other = other_ends[stream % len(other_ends)](origin, draw)
            return None if other is None else (origin, other)

        if self._unique and domain.component_count == 1:
            pairs = domain.state_count ** (1 if self._is_fixed else 2)
            check_enough(n, pairs // self._copies, "problems")
        identity = self._identity if self._unique else None
        return collect(n, partial(map, candidate), identity, self._deadline, max_fruitless_for(n))

    @property
    def _copies(self) -> int:
        """How many pairs count as one problem, and so have one identity."""
        return 1

    def _identity(self, pair: Pair) -> Hashable:
        return pair

    def _of_length(self, n: int, length: int, random: CounterRandom) -> list[Pair]:
        domain = self._domain
        if domain.diameter is not None and length > domain.diameter:
            raise impossible_length(length, domain.diameter)
        if domain.state_count > (
            self.max_states_from_one if self._is_fixed else self.max_states_from_all
        ):
            return self._gather(n, [partial(self._on_solution, length)], random)
        numbering = StackNumbering(domain, self._options)

        @cache
        def layer(origin: int) -> UInt32:
            search = numbering.search(origin)
            if length not in search.layers(self._pool, self._deadline.time_limit):
                raise impossible_length(length, len(search.counts) - 1)
            return search.frontier()

        if self._is_fixed:
            origins = np.array([numbering.space.rank(domain.goal)], np.uint32)
            counts = np.array([len(layer(int(origins[0])))])
        else:
            origins, counts = self._layer_sizes(numbering, length)
        ends = np.cumsum(counts)
        available, what = int(ends[-1]), f"problems of length {length}"

        def drawn(count: int) -> list[Pair]:
            picks = random.picks(count, available, self._unique, what)
            owners = ends.searchsorted(picks, "right")
            places = zip(origins[owners].tolist(), (picks - ends[owners]).tolist(), strict=True)
            others = np.array([layer(origin)[place] for origin, place in places], np.uint32)
            return list(zip(*map(numbering.states, (origins[owners], others)), strict=True))

        if not self._unique:
            return drawn(n)
        check_enough(n, available // self._copies, what)
        distinct, count = dict[Hashable, Pair](), n
        while len(distinct) < n:  # a longer draw begins with the shorter one
            for pair in drawn(min(count, available)):
                distinct.setdefault(self._identity(pair), pair)
            count *= 2
        return list(distinct.values())[:n]

    def _layer_sizes(self, numbering: StackNumbering, length: int) -> tuple[UInt32, Int64]:
        """Return every rank, and how many states lie at this distance from it."""
        sizes, deepest = np.zeros(self._domain.state_count, np.int64), 0
        for origin in range(len(sizes)):
            search = numbering.search(origin)
            if length in search.layers(self._pool, self._deadline.time_limit):
                sizes[origin] = search.counts[length]
            deepest = max(deepest, len(search.counts) - 1)
        if deepest < length:
            raise impossible_length(length, deepest)
        return np.arange(len(sizes), dtype=np.uint32), sizes

    def _on_solution(self, length: int, origin: bytes, draw: Draw) -> bytes | None:
        """Find a state that is far enough, and follow its solution until `length` moves remain."""
        domain, other, codes = replace(self._domain, goal=origin), origin, b""
        for _ in range(self._tries_for(length)):
            if len(codes) >= length:
                played = domain.decode(codes[: len(codes) - length])
                return reduce(domain.after, played, other)
            try:
                other = self._further(other, length - len(codes), draw)
                limits = self._options.limits._replace(time_limit=self._deadline.remaining)
                codes = find_path(Problem(domain, other, self._options), limits, self._pool).codes
            except LimitError:
                if self._deadline.remaining:  # it was not the time
                    raise
                raise self._deadline.error_of_proof() from None
        return None

    def _tries_for(self, length: int) -> int:
        return 20

    def _further(self, state: bytes, missing: int, draw: Draw) -> bytes:
        """Return a state that may lie so many moves further from the origin than this one."""
        return self._domain.random_state(draw, state)

    def _walked(self, steps: int, state: bytes, draw: Draw) -> bytes | None:
        """Make random moves, none of which undoes the last. Return None at a dead end."""
        domain, undoing = self._domain, None
        for step in range(1, steps + 1):
            moves = [move for move in domain.legal_moves(state) if move != undoing]
            if not moves:
                return None
            move = moves[draw(len(moves))]
            state, undoing = domain.after(state, move), move[::-1]
            if not step % STEPS_BETWEEN_CHECKS:
                self._deadline.check_walk()
        return state
