"""Random levels with their proven par: deals are solved, and those that will do are kept."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, islice
from string import ascii_uppercase
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fastpuzzle._engine.domain import PAR_COLUMN, Listing, Sampling
from fastpuzzle._model import Int64, UInt8
from fastpuzzle._model.checks import flag, whole_number
from fastpuzzle._model.errors import InvalidInputError, LimitError, UnsolvableError, brief
from fastpuzzle._model.option import parse_number
from fastpuzzle._model.options import Limits
from fastpuzzle._model.solution import Position
from fastpuzzle._runtime.results import ResultBuffer, TimeSlice
from fastpuzzle._runtime.row_source import admitted_rows
from fastpuzzle._runtime.runner import run_on_pool
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.sampling import CounterRandom, Deadline, check_lengths
from fastpuzzle._stacks.encoding import Stacks, StateEncoding
from fastpuzzle._stacks.lists import check_label
from fastpuzzle._stacks.text import order_column, read_ball_names
from fastpuzzle.tubes._canonical import canonical_form
from fastpuzzle.tubes._options import DEFAULT_COLOURS, TubesOptions, missing_rules
from fastpuzzle.tubes._playouts import count_stuck
from fastpuzzle.tubes._rules import TUBE, Level, TubesLevel, length_of, simplest_capacity
from fastpuzzle.tubes._search import Attempt
from fastpuzzle.tubes._text.forms import names_between_commas, write_level
from fastpuzzle.tubes._text.parse import read_hidden_level, read_level

# A deal, and its par: 0 if it has none up to the ceiling, or the error if that stays open.
Rated: TypeAlias = tuple[bytes, int | LimitError]

_MAX_FRUITLESS = 20_000  # deals
_PILOT_DEALS = 16  # which show what par a shuffle has
_USUAL_CAPACITY = 4
_PLAYS = 500  # that measure a difficulty
_LONGEST = 10_000
_MIXED_STREAMS = 1 << 40  # the first of them; shuffles have those below


def random_levels(n: object, options: TubesOptions, sampling: Sampling) -> list[TubesLevel]:
    """Return n solvable levels, each with its par."""
    solved, limits = _solved_level(options), options.limits._replace(ties="any")
    n, unique = whole_number("n", n, 0, 2**32), flag("unique", sampling.unique)
    lengths = None if sampling.length is None else check_lengths(sampling.length, 1, _LONGEST)
    is_rated, (encoding, rules, _) = flag("difficulty", sampling.difficulty), solved
    capacity, levels = simplest_capacity(encoding.capacities), []
    unwanted = set(map(canonical_form, sampling.excluded(partial(read_level, options=options))))
    dealing = _Dealing(solved, CounterRandom(sampling.seed), limits)

    def is_new(start: bytes) -> bool:
        if not (unique or unwanted):
            return True
        if (form := canonical_form(solved._replace(start=start))) in unwanted:
            return False
        if unique:
            unwanted.add(form)
        return True

    with (
        ThreadPool(limits.threads) as pool,
        closing(_levels(dealing, lengths, is_new, unique, pool)) as dealt,
    ):
        for start, par in islice(dealt, n):
            tubes = encoding.listed(start)
            levels.append(TubesLevel(tubes, par, rules, capacity, encoding.bottom_first))
            if is_rated:
                levels[-1].difficulty = difficulty_of(solved._replace(start=start))
    return levels


def difficulty_of(level: Level) -> float:
    return count_stuck(level.start, bytes(level.encoding.capacities), _PLAYS) / _PLAYS


def level_table(n: int, options: TubesOptions, sampling: Sampling, has_lists: bool) -> Listing:
    """List random levels. Their tubes are text, or lists if the format has lists."""
    levels, bottom_first = random_levels(n, options, sampling), bool(options.bottom_first)
    starts: list[Any] = _with_numbers(levels) if has_lists else list(map(write_level, levels))
    own = {"bottom_first": bottom_first} if has_lists else order_column(bottom_first, starts)
    own |= options.changed(["count_from"])
    measures = ["difficulty"] * sampling.difficulty + [PAR_COLUMN]
    yield [["tubes", "rules", "capacity", *own, *measures]]
    yield [
        [start, level.rules, level.capacity, *own.values(), *(getattr(level, m) for m in measures)]
        for start, level in zip(starts, levels, strict=True)
    ]


def _with_numbers(levels: list[TubesLevel]) -> list[Position]:
    """Copy the levels as plain lists. If all colours are the text of numbers, use those numbers."""
    numbers = {label: parse_number(label) for label in chain(*chain(*levels[:1]))}
    if not all(type(number) is int and str(number) == str(k) for k, number in numbers.items()):
        return list(map(list, levels))
    return [[[numbers[ball] for ball in tube] for tube in level] for level in levels]


def _solved_level(options: TubesOptions) -> Level:
    if options.rules is None:
        raise missing_rules()
    capacity, spare = options.capacity or _USUAL_CAPACITY, whole_number("spare", options.spare, 1)
    usual_colours = DEFAULT_COLOURS if isinstance(capacity, int) else max(2, len(capacity) - spare)
    labels = _labels(options.given.get("colours", usual_colours))
    for label in labels:
        check_label(label)
    if len(set(labels)) < max(2, len(labels)):
        raise InvalidInputError(f"colours needs two or more different labels, not {brief(labels)}")
    if isinstance(capacity, int):
        TUBE.check_count(len(labels) + spare)
        capacities = (whole_number("capacity", capacity, 2),) * (len(labels) + spare)
    else:
        capacities, left = capacity, len(capacity) - len(labels)
        if left < 1 or options.given.get("spare", left) != left:
            raise InvalidInputError(
                f"the capacity has {len(capacity)} heights, but needs one for each of the "
                f"{len(labels)} colours and then one for each spare tube"
            )
    TUBE.check_ball_count(sum(capacities[: len(labels)]))
    solved = [[label] * height for label, height in zip(labels, capacities, strict=False)]
    solved += [[]] * (len(capacities) - len(labels))
    read = read_hidden_level(Stacks(solved, capacities, False), options)
    if read.places or read.level.encoding.labels != tuple(labels):
        raise InvalidInputError(
            f"one of the colours {brief(labels)} is a sign for no ball, or for a hidden one"
        )
    encoding = StateEncoding(tuple(labels), capacities, bool(options.bottom_first))
    return Level(encoding, options.rules, encoding.encode(solved))


def _labels(colours: object) -> list[Hashable]:
    if isinstance(colours, str):
        if "," in colours:
            return list(names_between_commas(colours))
        is_count = colours.isdecimal() and len(colours) < 3
        colours = int(colours) if is_count else read_ball_names(colours)
    if isinstance(colours, Iterable):
        return list(islice(colours, TUBE.max_stacks + 1))
    count = whole_number("colours", colours, 2)
    TUBE.check_count(count)
    return list(ascii_uppercase[:count])


class _Streams:
    """Gives the runner the endless numbers of the deals."""

    remaining, rows_ahead, min_rows = None, 0, 1

    def __init__(self, first: int) -> None:
        self._next = first

    def take(self, count: int) -> range:
        self._next += count
        return range(self._next - count, self._next)


class _Dealing(NamedTuple):
    """Deals levels and finds their par, as work for the runner."""

    solved: Level
    random: CounterRandom
    limits: Limits
    ceiling: int = _LONGEST

    def rate(self, streams: range, pool: ThreadPool, time_slice: TimeSlice) -> list[Rated]:
        gate = ResultBuffer(len(streams), time_slice)  # only to keep to the time slice
        rated = []
        colours, capacities = len(self.solved.encoding.labels), self.solved.encoding.capacities
        heights = bytes(capacities[:colours]).ljust(len(capacities), b"\0")
        deals = self._deal(streams)
        for row in admitted_rows(gate, pool.token):
            start = heights + deals[row].tobytes()
            rated.append((start, self._par(self.solved._replace(start=start), pool)))
        return rated

    def _deal(self, streams: range) -> UInt8:
        colours = np.arange(len(self.solved.encoding.labels), dtype=np.uint8)
        deals = np.tile(
            colours.repeat(self.solved.encoding.capacities[: len(colours)]), (len(streams), 1)
        )
        rows = np.arange(len(streams))
        swaps = self._shuffle if streams.start < _MIXED_STREAMS else self._mix
        for one, other in swaps(streams, deals.shape[1]):
            deals[rows, one], deals[rows, other] = deals[rows, other], deals[rows, one]
        return deals

    def _shuffle(self, streams: range, balls: int) -> Iterator[tuple[Int64, Int64]]:
        """Yield the swaps of a Fisher-Yates shuffle."""
        for place in range(balls - 1):
            further = self.random.below(balls - place, streams, place)
            yield np.full(len(streams), place), place + further

    def _mix(self, streams: range, balls: int) -> Iterator[tuple[Int64, Int64]]:
        """Random swaps, mostly fewer than there are balls. The rest swap a ball with itself."""
        below = self.random.below
        count = 1 + below(1 + below(2 * balls, streams, 0), streams, 1)
        for step in range(2 * balls):
            yield np.divmod(below(balls**2, streams, 2 + step) * (step < count), balls)

    def _par(self, level: Level, pool: ThreadPool) -> int | LimitError:
        attempt = Attempt(level, self.limits, pool.token)
        try:
            codes = attempt.prove_within(self.ceiling)
        except UnsolvableError:
            return 0
        except LimitError:
            return LimitError(
                f"the par of a level could not be proven: {attempt.what_ran_out}; "
                "allow more, or deal a smaller level"
            )
        return length_of(codes or b"")


class _Supply:
    """One kind of deal, in order. Levels wait by their par until they are asked for."""

    def __init__(self, rated: Iterator[Rated], is_wanted: Callable[[bytes, int], bool]) -> None:
        self._rated, self._is_wanted = rated, is_wanted
        self._waiting: dict[int | None, deque[tuple[bytes, int]]] = defaultdict(deque)
        self._dealt = 0
        self._last_found: dict[int | None, int] = defaultdict(int)

    def take(self, length: int | None, deadline: Deadline) -> tuple[bytes, int] | None:
        """Return the next level of this par, or of any. Return None if none has come for long."""
        while not self._waiting[length]:
            if self._dealt - self._last_found[length] >= _MAX_FRUITLESS:
                return None
            start, par = next(self._rated)
            self._dealt += 1
            if isinstance(par, LimitError):
                raise par
            if par and self._is_wanted(start, par):
                self._waiting[length and par].append((start, par))
                self._last_found[length and par] = self._dealt
            if not (self._waiting[length] or deadline.remaining):
                raise deadline.error("while looking for a level", "or ask for a commoner one")
        deadline.renew()
        return self._waiting[length].popleft()


def _levels(
    dealing: _Dealing,
    lengths: range | None,
    is_new: Callable[[bytes], bool],
    unique: bool,
    pool: ThreadPool,
) -> Generator[tuple[bytes, int], None, None]:
    """Yield levels with their par, until an error is raised. The lengths take turns."""
    ceiling, deadline = max(lengths or [_LONGEST]), Deadline(dealing.limits.time_limit)

    def rated(first_stream: int, ceiling: int) -> Iterator[Rated]:
        run = run_on_pool(dealing._replace(ceiling=ceiling).rate, _Streams(first_stream), pool)
        return chain.from_iterable(runs.enter_context(closing(run)))

    def is_wanted(start: bytes, par: int) -> bool:
        return (lengths is None or par in lengths) and is_new(start)

    with ExitStack() as runs:
        shuffles = rated(0, ceiling)
        pilot = list(islice(shuffles, _PILOT_DEALS if lengths else 0))
        pars = [par for _, par in pilot if isinstance(par, int) and par]
        # A par that the pilot came nowhere near would be very rare among shuffles.
        least_shuffled = min(pars, default=ceiling + 2) - 1
        shuffled = _Supply(chain(pilot, shuffles), is_wanted)
        mixed = _Supply(rated(_MIXED_STREAMS, min(ceiling, least_shuffled - 1)), is_wanted)
        turns: deque[int | None] = deque(lengths or [None])
        found = 0
        while turns:
            length = turns.popleft()
            supply = mixed if length and length < least_shuffled else shuffled
            if (level := supply.take(length, deadline)) is not None:
                found += 1
                turns.append(length)
                yield level
            elif not unique:
                break
    which = "such levels" if length is None else f"levels of length {length} (--length)"
    raise LimitError(
        f"found {found:,}, and none in the last {_MAX_FRUITLESS:,} deals; {which} are too "
        "rare to find, or do not exist; ask for fewer, another length, or more spare tubes"
    )
