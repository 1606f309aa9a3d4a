"""Random dango problems: uniform, after a walk, or of an exact difficulty."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np

from fastpuzzle._model import Int64, UInt32
from fastpuzzle._model.checks import flag, whole_number
from fastpuzzle._model.errors import InvalidInputError, LimitError
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, Limits
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.goal_table import MAX_TABLED_STATES
from fastpuzzle._search.sampling import (
    STEPS_BETWEEN_CHECKS,
    CounterRandom,
    Deadline,
    check_enough,
    check_lengths,
    collect,
    impossible_length,
    max_fruitless_for,
    shares_of,
)
from fastpuzzle._stacks.lists import PositionLike
from fastpuzzle.dango._all_pairs import MultiSearch
from fastpuzzle.dango._analyze import AllPairs, frontier_pairs
from fastpuzzle.dango._api import all_paths
from fastpuzzle.dango._methods import shortest_path
from fastpuzzle.dango._options import SkewerOptions
from fastpuzzle.dango._rules import MOVES, Problem, Setup, count_components, fillings
from fastpuzzle.dango._sets import (
    DEFAULT_BALLS,
    DEFAULT_SKEWERS,
    SkewerNumbering,
    read_set,
    read_set_at,
)
from fastpuzzle.dango._text.parse import read_problem

Draw: TypeAlias = Callable[[int], int]  # a uniform number below the argument
Pair: TypeAlias = tuple[bytes, bytes]  # (the end that may be fixed, the other)

_MAX_STATES_FOR_ALL_PAIRS = 30_000
_LONGEST_WALK = 10**6


def generate(
    n: int,
    balls: str | Iterable[Hashable] = DEFAULT_BALLS,
    *,
    skewers: int = DEFAULT_SKEWERS,
    start: PositionLike | None = None,
    goal: PositionLike | None = None,
    length: int | range | None = None,
    walk: int | None = None,
    unique: bool = False,
    seed: int | None = None,
    count_solutions: bool = False,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
) -> list[tuple[Any, ...]]:
    """n solvable problems (start, goal), by default uniformly random.

    Each position knows its order and its capacity, so `solve` needs no option for it.

    Args:
        start, goal: fix one end, which then also settles the balls and the skewers.
        length: every shortest solution has exactly so many moves; the values of a range take
            turns. Problems are uniform for up to 30,000 positions, or 200 million with one end
            fixed; otherwise they lie on the shortest solutions of random walks.
        walk: the ends are so many random moves apart, none undoing the last.
        unique: no problem comes twice.
        seed: gives the same problems anywhere, and a shorter run is a prefix of a longer one.
        count_solutions: each problem has a third item: its number of shortest solutions.

    Raises:
        InvalidInputError: no problem has this length, or too few for `unique`.
        LimitError: such problems are too rare to find.
    """
    options = SkewerOptions.of(locals())
    n, unique = whole_number("n", n, 0, 2**32), flag("unique", unique)
    if start is not None and goal is not None:
        raise InvalidInputError("fix the start or the goal, not both")
    if length is not None and walk is not None:
        raise InvalidInputError("give a length or a walk, not both")
    fixed = goal if start is None else start
    if fixed is None:
        setup, example = read_set(balls, skewers, options)
    else:
        setup, example = read_set_at(fixed, balls, skewers, options)
    random, is_counted = CounterRandom(seed), flag("count_solutions", count_solutions)
    with ThreadPool(options.threads) as pool:
        dealer_with = partial(_Dealer, setup, example, fixed is not None, options.limits, pool)
        dealer = dealer_with(random)
        if length is not None:
            pairs, lengths = [(example, example)] * n, check_lengths(length, 0, _LONGEST_WALK)
            for places, count, one, own in shares_of(n, lengths, random):
                pairs[places] = dealer_with(own).of_length(count, one, unique)
        elif walk is not None:
            steps = whole_number("walk", walk, 0, _LONGEST_WALK)
            pairs = dealer.gather(n, partial(dealer.walked, steps), unique)
        else:
            pairs = dealer.gather(n, partial(_shuffled, setup, movable_only=True), unique)
    if start is None:
        pairs = [(other, origin) for origin, other in pairs]
    ends = [(setup.listed(first), setup.listed(last)) for first, last in pairs]
    if not is_counted:
        return [*ends]
    problems = (read_problem(*pair, options) for pair in ends)
    return [
        (*pair, all_paths(p, options.limits).count())
        for pair, p in zip(ends, problems, strict=True)
    ]


class _Dealer:
    def __init__(
        self,
        setup: Setup,
        example: bytes,
        is_fixed: bool,
        limits: Limits,
        pool: ThreadPool,
        random: CounterRandom,
    ) -> None:
        self._setup, self._example, self._is_fixed = setup, example, is_fixed
        self._random, self._pool = random, pool
        self._deadline = Deadline(limits.time_limit)
        self._balls = setup.ball_set(example)

    def gather(
        self, n: int, other_end: Callable[[bytes, Draw], bytes | None], unique: bool
    ) -> list[Pair]:
        def candidate(stream: int) -> Pair | None:
            draw, origin = self._random.stream(stream), self._example
            if not self._is_fixed:
                origin = _shuffled(self._setup, origin, draw, movable_only=False)
            other = other_end(origin, draw)
            return None if other is None else (origin, other)

        if unique and count_components(self._setup, self._balls) == 1:
            check_enough(n, self._balls.states ** (1 if self._is_fixed else 2), "problems")
        identity = (lambda pair: pair) if unique else None
        max_fruitless = max_fruitless_for(n)
        return collect(n, partial(map, candidate), identity, self._deadline, max_fruitless)

    def of_length(self, n: int, length: int, unique: bool) -> list[Pair]:
        if length and not self._setup.legal_moves(self._example):
            raise InvalidInputError(
                f"no move is possible with {sum(self._balls.counts)} balls on these skewers; "
                "choose fewer with balls (--balls), such as RGB"
            )
        most = MAX_TABLED_STATES if self._is_fixed else _MAX_STATES_FOR_ALL_PAIRS
        if self._balls.states > most:
            return self.gather(n, partial(self._on_solution, length), unique)
        numbering = SkewerNumbering(self._setup, self._example)

        @cache
        def layer(origin: int) -> UInt32:
            search = numbering.search(origin)
            if length not in search.layers(self._pool, self._deadline.time_limit):
                raise impossible_length(length, len(search.counts) - 1)
            return search.frontier()

        if self._is_fixed:
            origins = np.array([numbering.space.rank(self._example)], np.uint32)
            counts = np.array([len(layer(int(origins[0])))])
        else:
            origins, counts = self._layer_sizes(numbering, length)
        ends = np.cumsum(counts)
        picks = self._random.picks(n, int(ends[-1]), unique, f"problems of length {length}")
        owners = ends.searchsorted(picks, "right")
        places = zip(origins[owners].tolist(), (picks - ends[owners]).tolist(), strict=True)
        others = np.array([layer(origin)[place] for origin, place in places], np.uint32)
        return list(zip(numbering.encoded(origins[owners]), numbering.encoded(others), strict=True))

    def _layer_sizes(self, numbering: SkewerNumbering, length: int) -> tuple[UInt32, Int64]:
        """Every position, and how many lie at this distance from it."""
        pairs = AllPairs(numbering, self._pool, self._deadline.time_limit)

        def visit(sources: UInt32, _positions: int, search: MultiSearch) -> tuple[int, list[int]]:
            while search.depth < length and pairs.advance(search):
                pass
            owners = frontier_pairs(sources, search)[:, 0]
            is_there = search.depth == length
            return search.depth, [int((owners == source).sum()) * is_there for source in sources]

        visited = pairs.map(visit)
        deepest = max(depth for depth, _ in visited)
        sizes = [size for _, some in visited for size in some]
        if deepest < length:
            raise impossible_length(length, deepest)
        return pairs.members, np.repeat(sizes, pairs.sizes)

    def _on_solution(self, length: int, origin: bytes, draw: Draw) -> bytes | None:
        """Walk on until the solution is long enough, then follow it until `length` moves remain."""
        other, codes = origin, b""
        for _ in range(20 + length):
            if len(codes) >= length:
                for code in codes[: len(codes) - length]:
                    other = self._setup.after(other, MOVES[code])
                return other
            try:
                other = self.walked(2 * (length - len(codes)), other, draw) or other
                problem = Problem(self._setup, other, origin)
                codes = shortest_path(problem, self._pool, self._deadline.remaining)[0]
            except LimitError:
                raise self._deadline.error_of_proof() from None
        return None

    def walked(self, steps: int, position: bytes, draw: Draw) -> bytes | None:
        """None if the walk meets a dead end."""
        setup, undoing = self._setup, None
        for step in range(1, steps + 1):
            moves = [move for move in setup.legal_moves(position) if move != undoing]
            if not moves:
                return None
            move = moves[draw(len(moves))]
            position, undoing = setup.after(position, move), move[::-1]
            if not step % STEPS_BETWEEN_CHECKS:
                self._deadline.check_walk()
        return position


def _shuffled(setup: Setup, position: bytes, draw: Draw, *, movable_only: bool) -> bytes:
    """A uniform position of the same set; with `movable_only`, one that this position reaches."""
    stacks = setup.stacks(position)
    balls = sum(map(len, stacks))
    heights = _random_heights(setup.capacities, balls, draw)
    if movable_only and len(stacks) == 2:
        row = stacks[0] + stacks[1][::-1]
        return heights + row[: heights[0]] + row[heights[0] :][::-1]
    stuck = [count * movable_only for count in setup.stuck(balls)]
    loose = [ball for stack, kept in zip(stacks, stuck, strict=True) for ball in stack[kept:]]
    row = b""
    for stack, kept, height in zip(stacks, stuck, heights, strict=True):
        row += stack[:kept] + bytes(loose.pop(draw(len(loose))) for _ in range(height - kept))
    return heights + row


def _random_heights(capacities: tuple[int, ...], balls: int, draw: Draw) -> bytes:
    pick, heights = draw(fillings(capacities, balls)), []
    for skewer in range(len(capacities)):
        heights.append(0)
        while pick >= (ways := fillings(capacities[skewer + 1 :], balls)):
            pick, balls, heights[-1] = pick - ways, balls - 1, heights[-1] + 1
    return bytes(heights)
