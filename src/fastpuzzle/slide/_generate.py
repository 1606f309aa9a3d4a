"""Random boards: uniform, after a walk, or of an exact difficulty."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._engine.domain import Sampling
from fastpuzzle._model import Int64, UInt16
from fastpuzzle._model.checks import flag, whole_number
from fastpuzzle._model.errors import InvalidInputError, LimitError
from fastpuzzle._model.options import Limits
from fastpuzzle._model.results import LIMIT
from fastpuzzle._model.rows import Rows
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.row_source import RowSource
from fastpuzzle._runtime.runner import run_on_pool
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.escalation import SMALL_TABLES
from fastpuzzle._search.sampling import (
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
from fastpuzzle.slide._analyze import MAX_ANALYZED_CELLS, BoardNumbering
from fastpuzzle.slide._bulk import list_states
from fastpuzzle.slide._goals import Goal
from fastpuzzle.slide._groups import Group, solvable_runs
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._rules import REVERSE, STEPS, Board, neighbour_cells, neighbour_table
from fastpuzzle.slide._search.methods import solve_runs
from fastpuzzle.slide._search.variants.small import is_small
from fastpuzzle.slide._shuffle import Shuffler
from fastpuzzle.slide._text.parse import read_board

Candidates: TypeAlias = Iterator[UInt16 | None]  # None stands for a try that failed

# With the goal's blank in a corner (R. Korf and P. Schultze; O. Tarakanov's counts).
_DIAMETERS = {
    "single": {(2, 7): 108, (3, 5): 84, (2, 8): 140, (4, 4): 80},
    "multi": {(2, 7): 52, (3, 5): 44, (2, 8): 57, (4, 4): 43},
}
# By the same counts, each of these lengths belongs to 1% of the boards or more.
_COMMON_LENGTHS = {
    (2, 7): range(50, 82),
    (3, 5): range(40, 63),
    (2, 8): range(67, 103),
    (4, 4): range(42, 64),
}
_WALKS_AT_ONCE = 8
_MAX_LISTED_CELLS = 400_000  # in all the boards of one distance, where they are listed one by one
_DEEPEST_LISTED = 100
_LONGEST_WALK = 10**7
_BYTES_BUILT_PER_SECOND = 16e6


def random_tiles(
    n: int, goal: Goal, options: SlideOptions, sampling: Sampling
) -> tuple[UInt16, Int64 | None]:
    """Return n random boards as rows of unlabelled tiles, and their lengths if those are known."""
    (length, walk, unique, seed, *_), metric, limits = sampling, options.metric, options.limits
    n, cells = whole_number("n", n, 0, 2**32), len(goal.board.tiles)
    shuffler, unique = Shuffler(goal, metric, CounterRandom(seed)), flag("unique", unique)
    if length is not None and walk is not None:
        raise InvalidInputError("give a length or a walk, not both")
    convention = options.rules.convention._replace(shape=goal.board.shape)
    excluded = sampling.excluded(partial(read_board, convention=convention))
    unwanted = {shuffler.identity(np.array(board.tiles)) for board in excluded}

    def wanted(count: int, draw: Callable[[int], UInt16]) -> UInt16:
        def is_wanted(board: UInt16) -> bool:
            return shuffler.identity(board) not in unwanted

        boards = leaving_out(count, draw, is_wanted, len(unwanted))
        return np.asarray(boards, np.uint16).reshape(count, cells)

    if length is None:
        return wanted(n, partial(_of_any_length, shuffler, walk, unique, limits)), None
    with ThreadPool(limits.threads) as pool:

        def share(one: int, random: CounterRandom, count: int) -> UInt16:
            own = Shuffler(goal, metric, random)
            return wanted(count, partial(_of_length, own, one, unique, limits, pool))

        lengths = check_lengths(length, 0, _LONGEST_WALK)
        shares, order, pars = in_turns(n, lengths, shuffler.random, share)
    return np.concatenate([np.empty((0, cells), np.uint16), *shares])[order], pars


def _of_any_length(
    shuffler: Shuffler, walk: object, unique: bool, limits: Limits, n: int
) -> UInt16:
    make: Callable[[range], UInt16] = shuffler.shuffled
    if walk is not None:
        walks = check_lengths(walk, 0, _LONGEST_WALK, "walk")
        if unique and len(walks) == 1 and (ends := _layer(shuffler, walks[0], True)) is not None:
            check_enough(n, len(ends), "boards")
        make = partial(shuffler.walked, walks, limits.time_limit)
    available = shuffler.solvable_count
    return _distinct(n, shuffler, make, available, "boards") if unique else make(range(n))


def _distinct(
    n: int, shuffler: Shuffler, make: Callable[[range], UInt16], available: int, what: str
) -> UInt16:
    check_enough(n, available, what)
    max_fruitless = max_fruitless_for(min(available, n))
    endless = Deadline(math.inf)
    boards = collect(n, lambda some: list(make(some)), shuffler.identity, endless, max_fruitless)
    return np.array(boards, np.uint16)


def _of_length(
    shuffler: Shuffler, length: int, unique: bool, limits: Limits, pool: ThreadPool, n: int
) -> UInt16:
    what, random, variant = f"boards of length {length}", shuffler.random, shuffler.variant
    board = shuffler.goal.board
    if len(board.tiles) <= MAX_ANALYZED_CELLS or (variant and is_small(variant)):
        numbering = BoardNumbering(shuffler.goal, shuffler.metric)
        search = numbering.search()
        if length not in search.layers(pool, limits.time_limit):
            raise impossible_length(length, len(search.counts) - 1)
        ranks = search.frontier()
        if (spares := len(shuffler.spare_tiles)) < 2:
            return numbering.tiles(ranks[random.picks(n, len(ranks), unique, what)])

        def make(streams: range) -> UInt16:
            boards = numbering.tiles(ranks[random.below(len(ranks), streams, 0)])
            return shuffler.with_spares_shuffled(boards, streams)

        available = len(ranks) * math.factorial(spares)
        return _distinct(n, shuffler, make, available, what) if unique else make(range(n))
    if (listed := _layer(shuffler, length, retracing=False)) is not None:
        return listed[random.picks(n, len(listed), unique, what)]

    sides = min(board.shape), max(board.shape)
    diameter = _DIAMETERS[shuffler.metric].get(sides)
    in_corner = len(neighbour_cells(board.shape, board.tiles.index(0))) == 2
    if diameter and in_corner and shuffler.goal.is_one_board and length > diameter:
        raise impossible_length(length, diameter)
    deadline = Deadline(limits.time_limit)
    # Building counts against the limit here, so it may take about half of it.
    max_built = max(SMALL_TABLES, limits.time_limit / 2 * _BYTES_BUILT_PER_SECOND)
    limits = limits._replace(max_built=min(max_built, limits.max_built))
    is_common = variant is None and length in _COMMON_LENGTHS.get(sides, ())
    finder = _Finder(shuffler, length, is_common, limits, pool, deadline)
    on_solutions = finder.on_solutions if variant is None else finder.on_solutions_of_longer_walks
    identity = shuffler.identity if unique else None
    boards = collect(n, finder.uniform if is_common else on_solutions, identity, deadline)
    return np.array(boards, np.uint16)


def _layer(shuffler: Shuffler, depth: int, retracing: bool) -> UInt16 | None:
    """List the plain puzzle's boards at this distance, or after such a walk, if they are few.

    They are in dictionary order.
    """
    if shuffler.variant is not None or depth > _DEEPEST_LISTED:
        return None
    ends = _walk_ends(shuffler.goal.board, depth, retracing)
    return None if ends is None else _distinct_rows(ends[:, :-1])


@lru_cache(maxsize=_DEEPEST_LISTED + 1)  # the lengths of a range share them
def _walk_ends(goal: Board, depth: int, retracing: bool) -> UInt16 | None:
    """Each row is a board, and then the code that would undo its last move."""
    if not depth:
        return np.array([[*goal.tiles, len(STEPS)]], np.uint16)
    before = _walk_ends(goal, depth - 1, retracing)
    if before is None or len(before) * len(goal.tiles) > _MAX_LISTED_CELLS:
        return None
    blanks = before[:, :-1].argmin(axis=1)
    cells = neighbour_table(goal.shape)[blanks]
    rows, codes = np.nonzero((cells >= 0) & (np.arange(len(STEPS)) != before[:, -1:]))
    ends, each, targets = before[rows], np.arange(len(rows)), cells[rows, codes]
    ends[each, blanks[rows]] = ends[each, targets]
    ends[each, targets], ends[:, -1] = 0, np.frombuffer(REVERSE, np.uint8)[codes]
    if not retracing and depth > 1 and (earlier := _walk_ends(goal, depth - 2, False)) is not None:
        ends = ends[~np.isin(_keys(ends[:, :-1]), _keys(earlier[:, :-1]))]
    return _distinct_rows(ends)


def _keys(rows: UInt16) -> NDArray[np.void]:
    """Make a key for each row. The keys sort as the rows do."""
    return np.ascontiguousarray(rows, ">u2").view(f"V{2 * rows.shape[1]}").ravel()


def _distinct_rows(rows: UInt16) -> UInt16:
    return rows[np.unique(_keys(rows), return_index=True)[1]]


class _Finder(NamedTuple):
    """Finds boards of one length by solving others. The caller may renew the deadline meanwhile."""

    shuffler: Shuffler
    length: int
    is_exact: bool  # only a board that has this length itself will do
    limits: Limits
    pool: ThreadPool
    deadline: Deadline

    def uniform(self, streams: range) -> Candidates:
        """Uniform boards are solved, unless their blank shows a length of the wrong parity."""
        boards, (tiles, cols, _) = self.shuffler.shuffled(streams), self.shuffler.goal.board
        lines = *np.divmod(boards.argmin(axis=1), cols), *divmod(tiles.index(0), cols)
        return self._shortened(boards[sum(lines) % 2 == self.length % 2])

    def on_solutions(self, streams: range) -> Candidates:
        """Walks are solved, and each solution is followed until `length` moves remain."""
        # A walk gains less ground, the longer it is and the smaller the board.
        cells = len(self.shuffler.goal.board.tiles)
        steps = self.length + 2 * (4 * self.length**2 // cells**2)
        # The first goes alone, so that a hopeless request costs one walk and not many.
        for some in filter(None, (streams[:1], streams[1:]) if streams.start == 0 else (streams,)):
            yield from self._shortened(self._scrambled(steps, steps > 8 * cells, some))

    def on_solutions_of_longer_walks(self, streams: range) -> Candidates:
        """How much ground a walk gains depends on the variant, so one that falls short goes on."""
        max_steps = 8 * len(self.shuffler.goal.board.tiles) + 2 * self.length
        for first in range(0, len(streams), _WALKS_AT_ONCE):
            some, steps = streams[first : first + _WALKS_AT_ONCE], self.length
            found: list[UInt16 | None] = [None] * len(some)
            while short := [index for index, board in enumerate(found) if board is None]:
                boards = self._scrambled(steps, steps > max_steps, some)[short]
                for index, board in zip(short, self._shortened(boards), strict=True):
                    found[index] = board
                if steps > max_steps:
                    break
                steps += steps // 4 + 1
            yield from found

    def _scrambled(self, steps: int, is_endless: bool, streams: range) -> UInt16:
        if is_endless:
            return self.shuffler.shuffled(streams)
        try:
            return self.shuffler.walked(range(steps, steps + 1), self.deadline.time_limit, streams)
        except LimitError:
            raise self.deadline.error_of_proof() from None

    def _shortened(self, boards: UInt16) -> Candidates:
        """For each board in turn, yield the board on its solution that has the length."""
        boards = np.ascontiguousarray(boards)
        with closing(run_on_pool(self._solve, RowSource(boards), self.pool)) as parts:
            for row, (found, is_halted) in enumerate(chain.from_iterable(parts)):
                if is_halted and self.deadline.remaining:  # it began before a renewal
                    again = Rows(boards[row : row + 1])
                    [(found, is_halted)] = self._solve(again, self.pool, TimeSlice())
                if is_halted:
                    raise self.deadline.error_of_proof()
                yield found

    def _solve(
        self, rows: Rows, pool: ThreadPool, time_slice: TimeSlice
    ) -> list[tuple[UInt16 | None, bool]]:
        """For each row, return the board that was found, if any, and whether time ran out."""
        (goal, open_cells), metric, length = self.shuffler.goal, self.shuffler.metric, self.length
        numbers, boards = np.arange(len(rows), dtype=np.int64), np.asarray(rows.starts)
        goals = np.array([goal.tiles], np.uint16)
        group = Group(goal.shape, numbers, boards, goals, goal.labels, open_cells, metric)
        out = ResultBuffer(len(rows), time_slice)
        limits = self.limits._replace(time_limit=self.deadline.remaining)
        solve_runs([run._replace(limits=limits) for run in solvable_runs([group], out)], out, pool)
        results = out.close()
        is_long_enough = results.lengths == length if self.is_exact else results.lengths >= length
        kept = np.flatnonzero(is_long_enough).astype(np.int64)
        ends = np.cumsum(results.lengths[kept] + 1)
        moves = kept, results.codes, results.offsets, metric == "multi"
        states = list_states(boards[kept], goal.cols, *moves, int(ends.max(initial=0)))
        found = dict(zip(kept.tolist(), states[ends - 1 - length], strict=True))
        return [
            (found.get(row), status == LIMIT) for row, status in enumerate(results.status.tolist())
        ]
