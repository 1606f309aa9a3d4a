"""The one reader of skewers, for the API, the command line and CSV cells."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from fastpuzzle._model.errors import (
    AmbiguousInputError,
    InvalidInputError,
    PuzzleError,
    brief,
    plural,
)
from fastpuzzle._model.text import looks_like_date, plain
from fastpuzzle._stacks.encoding import Capacity, Position, stack_name
from fastpuzzle._stacks.lists import as_stacks, read_lists
from fastpuzzle._stacks.padding import (
    PADDING_SIGNS,
    Unpadded,
    advice_on_empty,
    is_at_one_end,
    without_padding,
)
from fastpuzzle._stacks.text import LONGEST_TEXT, has_names, read_list
from fastpuzzle._stacks.written import Written, is_bottom_first, without_names
from fastpuzzle.dango._options import SkewerOptions
from fastpuzzle.dango._rules import GAME_BALLS, GAME_CAPACITY, GAME_SKEWERS, SKEWER, Problem, Setup
from fastpuzzle.dango._text.skewers import read_balls, split_skewers


def capacities_for(capacity: Capacity, skewers: int) -> tuple[int, ...]:
    if isinstance(capacity, int):
        return (capacity,) * skewers
    if len(capacity) != skewers:
        raise InvalidInputError(
            f"the capacity gives {plural(len(capacity), 'height')} for {plural(skewers, 'skewer')}"
        )
    return capacity


def default_capacity(skewers: int, balls: int) -> int:
    """Only the dango game's own set has one. Other sets come with many heights."""
    if (skewers, balls) != (GAME_SKEWERS, GAME_BALLS):
        raise _missing_capacity("only six balls on three skewers have the default 3")
    return GAME_CAPACITY


def _missing_capacity(why: str) -> AmbiguousInputError:
    return AmbiguousInputError(
        "the capacity is missing: give --capacity (capacity= in Python), with one height or "
        f"one for each skewer, such as 3,2,1; {why}"
    )


def read_position(state: object, options: SkewerOptions) -> tuple[Setup, bytes]:
    problem = _read({"position": state}, options)
    return problem.setup, problem.start


def read_problem(start: object, goal: object, options: SkewerOptions) -> Problem:
    if isinstance(start, str) and isinstance(goal, str) and max(len(start), len(goal)) < 100:
        first, last = _read_alone(start), _read_alone(goal)
        if first and last and first.form == last.form:
            return _checked({"start": first.written, "goal": last.written}, options)
    return _read({"start": start, "goal": goal}, options)


class _Line(NamedTuple):
    """A position that was written in one line.

    A start and a goal of the same form can be read apart, as neither changes what the other means.
    """

    form: Literal["list", "names", "characters"]
    written: Written


@lru_cache(maxsize=1 << 14)  # the rows of a file often repeat their starts and goals
def _read_alone(text: str) -> _Line | None:
    """Read a start or a goal by itself. Return None if only `_read` can read or refuse it."""
    if "\n" in text or looks_like_date(text):
        return None
    try:
        if (in_brackets := read_list(text, SKEWER.noun)) is not None:
            line = _Line("list", Written(in_brackets))
        else:
            skewers = split_skewers(text)
            written = Written(read_balls([skewers])[0], is_our_notation=True)
            line = _Line("names" if any(map(has_names, skewers)) else "characters", written)
        SKEWER.check_count(len(line.written.stacks))
    except PuzzleError:
        return None
    return line


def read_positions(values: dict[str, object]) -> list[Written]:
    """Read one position, or a start and a goal together. The keys name them in messages."""
    listed: dict[str, Written] = {}
    texts: dict[str, Written] = {}  # each skewer is still a text
    for name, value in values.items():
        try:
            if not isinstance(value, str):
                skewers = as_stacks(value, SKEWER)
                if skewers and all(isinstance(skewer, str) for skewer in skewers):
                    texts[name] = Written([plain(skewer, LONGEST_TEXT) for skewer in skewers])
                else:
                    listed[name] = Written(read_lists(skewers, SKEWER)).with_origin(value)
            elif (in_brackets := read_list(value, SKEWER.noun)) is not None:
                listed[name] = Written(in_brackets)
            elif "\n" in value.strip():
                lines, own = without_names(split_skewers(value), SKEWER)
                texts[name] = Written(lines, own=own)
            else:
                texts[name] = Written(split_skewers(value), is_our_notation=True)
        except PuzzleError as error:
            raise type(error)(f"in the {name}: {error}") from None
    if texts:
        known = next((written.stacks for written in listed.values()), None)
        # Text cannot tell 1 from "1", so it takes the labels of the position given as lists.
        labels = {str(ball): ball for skewer in known or () for ball in skewer}
        positions = read_balls([list(map(str, w.stacks)) for w in texts.values()], known)
        for (name, written), position in zip(texts.items(), positions, strict=True):
            stacks = [[labels.get(str(ball), ball) for ball in skewer] for skewer in position]
            listed[name] = written._replace(stacks=stacks)
    for written in listed.values():
        SKEWER.check_count(len(written.stacks))
    return [listed[name] for name in values]


def _read(values: dict[str, object], options: SkewerOptions) -> Problem:
    dates = [name for name, v in values.items() if isinstance(v, str) and looks_like_date(v)]
    if len(dates) < len(values):
        try:
            return _checked(dict(zip(values, read_positions(values), strict=True)), options)
        except InvalidInputError as error:
            if not dates or isinstance(error, AmbiguousInputError):
                raise
    raise InvalidInputError(
        f"the {dates[0]} {brief(values[dates[0]])} looks like a date, which is what a spreadsheet "
        "makes of skewers such as 1/2/3; format the column as text, or use the list form"
    )


def _checked(positions: dict[str, Written], options: SkewerOptions) -> Problem:
    written = list(positions.values())
    if (first := written[0].own.get("count_from")) is not None:
        options = options.replace(count_from=first)
    unpadded = [without_padding(each.stacks, options, SKEWER.noun) for each in written]
    start, goal = unpadded[0].stacks, unpadded[-1].stacks
    balls = sum(map(len, goal))
    SKEWER.check_ball_count(max(sum(map(len, start)), balls))
    if len(start) != len(goal):
        raise InvalidInputError(
            f"the start has {plural(len(start), 'skewer')} but the goal has {len(goal)}"
        )
    if (given := Counter(chain(*start))).items() != (wanted := Counter(chain(*goal))).items():
        raise InvalidInputError(_describe_difference(given, wanted))

    capacity = _capacity_shown(written, unpadded) if options.capacity is None else options.capacity
    if options.empty is None and all(start) and all(goal):
        _check_signs_are_balls(start, goal, wanted, capacity)
    if capacity is None:
        capacity = default_capacity(len(start), balls)
    capacities = capacities_for(capacity, len(start))
    for name, position in zip(positions, (start, goal), strict=False):
        for index, skewer in enumerate(position):
            if len(skewer) > capacities[index]:
                raise InvalidInputError(
                    f"skewer {stack_name(index, options.count_from)} of the {name} is overfull: it "
                    f"holds {len(skewer)} balls but its capacity is {capacities[index]} "
                    "(set with --capacity)"
                )

    is_game = balls == GAME_BALLS and capacities == (GAME_CAPACITY,) * GAME_SKEWERS
    # A plain list beside a position that lists bottom balls first is likely a copy of another.
    has_default = is_game and not any(each.own.get("bottom_first") for each in written)
    orders = [is_bottom_first(each, unpadded, options, SKEWER, has_default) for each in written]
    start_balls = chain(*start if orders[0] else map(reversed, start))
    goal_balls = list(chain(*goal if orders[-1] else map(reversed, goal)))
    colours = {ball: index for index, ball in enumerate(dict.fromkeys(goal_balls))}
    return Problem(
        Setup(tuple(colours), capacities, orders[0], options.count_from),
        bytes([*map(len, start), *map(colours.__getitem__, start_balls)]),
        bytes([*map(len, goal), *map(colours.__getitem__, goal_balls)]),
    )


def _capacity_shown(written: Sequence[Written], unpadded: Sequence[Unpadded]) -> Capacity | None:
    """That of a position which we returned, or the heights that the skewers are padded to."""
    for each in written:
        if isinstance(capacity := each.known.get("capacity"), int | tuple):
            return capacity
    # A sign that only stands alone may mark an empty skewer of any height.
    filled_up = [
        tuple(map(len, each.stacks))
        for each, bare in zip(written, unpadded, strict=True)
        if bare.has_padding
        and any(len(a) > max(1, len(b)) for a, b in zip(each.stacks, bare.stacks, strict=True))
    ]
    if not filled_up:
        return None
    heights = filled_up[0]
    all_agree = all(tuple(map(len, each.stacks)) == heights for each in written)
    if (all_agree and min(heights) > 0) or (len(filled_up) == 1 and min(heights) > 1):
        return heights
    raise _missing_capacity("the padding does not show the height of every skewer")


def _check_signs_are_balls(
    start: Position, goal: Position, counts: Counter[Hashable], capacity: Capacity | None
) -> None:
    """A sign such as 0 is refused as a colour where it fills the skewers as padding does."""
    heights = tuple(map(len, start))
    if heights != tuple(map(len, goal)):
        return
    for ball, count in counts.items():
        if str(ball) not in PADDING_SIGNS or not is_at_one_end(str(ball), [start, goal]):
            continue
        if capacity is None:  # the game's own set has two balls of each colour
            is_misfit = count * GAME_SKEWERS != counts.total() or len(counts) != GAME_SKEWERS
            is_misfit &= count == max(counts.values())
        else:
            is_misfit = start != goal and heights == capacities_for(capacity, len(heights))
        if is_misfit and len(counts) > 1:
            raise sign_is_ambiguous(ball)


def sign_is_ambiguous(sign: Hashable) -> AmbiguousInputError:
    return AmbiguousInputError(
        f"{brief(sign)} seems to stand where no ball is; if so, {advice_on_empty(sign)}; "
        "if it is a colour, give --empty none and the capacity (--capacity)"
    )


def _describe_difference(start: Counter[Hashable], goal: Counter[Hashable]) -> str:
    differing = [ball for ball in start | goal if start[ball] != goal[ball]]
    details = "; ".join(
        f"{brief(ball)}: {start[ball]} in the start, {goal[ball]} in the goal"
        for ball in differing[:4]
    )
    if len(differing) == 1 and str(differing[0]) in PADDING_SIGNS:
        details += f"; if that is no ball, {advice_on_empty(differing[0])}"
    return f"the start and the goal have different balls ({details})"
