"""Reading dango problems: a start and its goal, or a set of balls with no position yet."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, islice
from typing import TypeAlias

from fastpuzzle._model.checks import is_given, whole_number
from fastpuzzle._model.errors import AmbiguousInputError, InvalidInputError, brief, plural
from fastpuzzle._stacks.encoding import Capacity, Stacks, StateEncoding, WrittenStacks, stack_name
from fastpuzzle._stacks.lists import check_label
from fastpuzzle._stacks.padding import (
    PADDING_SIGNS,
    Unpadded,
    advice_on_empty,
    is_at_one_end,
    is_padding,
    without_padding,
)
from fastpuzzle._stacks.pair_text import check_same_pieces, read_pair
from fastpuzzle._stacks.text import read_ball_names
from fastpuzzle._stacks.written import Written, is_bottom_first
from fastpuzzle.dango._options import DangoOptions, SkewerOptions
from fastpuzzle.dango._rules import GAME_BALLS, GAME_CAPACITY, GAME_SKEWERS, MAX_BALLS, SKEWER

# The encoding, the start and the goal. Colours are numbered as they appear in the goal, so goals
# that look alike are equal, and share their tables.
Parsed: TypeAlias = tuple[StateEncoding, bytes, bytes]


def read_problem(start: object, goal: object, options: SkewerOptions) -> Parsed:
    return read_pair({"start": start, "goal": goal}, SKEWER, lambda both: _checked(both, options))


def read_position(position: object, options: SkewerOptions) -> Parsed:
    """Read one position, as both the start and the goal."""
    return read_pair({"position": position}, SKEWER, lambda one: _checked(one, options))


def read_set(options: DangoOptions, position: object = None) -> Parsed:
    """Return any position of the balls and skewers that the options name, or else the given one."""
    balls, skewers = options.balls, options.skewers
    if position is not None:
        parsed = read_position(position, options)
        _check_is_of_set(parsed[0].listed(parsed[1]), options)
        return parsed
    listed = _listed(balls, options)
    count = whole_number("skewers", skewers, 1)
    SKEWER.check_count(count)
    if isinstance(options.capacity, tuple) and not is_given(skewers):
        count = len(options.capacity)
    capacity = (
        default_capacity(count, len(listed)) if options.capacity is None else options.capacity
    )
    capacities = capacities_for(capacity, count)
    if len(listed) > sum(capacities):
        raise InvalidInputError(
            f"{plural(len(listed), 'ball')} do not fit on skewers with room for {sum(capacities)}"
        )
    rest = iter(listed)
    stacks = [list(islice(rest, height)) for height in capacities]
    return read_position(Stacks(stacks, capacities, bool(options.bottom_first)), options)


def _check_is_of_set(stacks: Stacks, options: DangoOptions) -> None:
    """A position settles the balls and the skewers, so any that are given too must agree."""
    balls, skewers = options.balls, options.skewers
    if is_given(skewers) and skewers != len(stacks):
        raise InvalidInputError(
            f"skewers is {brief(skewers)}, but the position has {plural(len(stacks), 'skewer')}"
        )
    own = sorted(str(ball) for stack in stacks for ball in stack)
    if is_given(balls) and sorted(map(str, _listed(balls, options))) != own:
        raise InvalidInputError(f"balls is {brief(balls)}, but the position has other balls")


def _listed(balls: object, options: SkewerOptions) -> list[Hashable]:
    if isinstance(balls, str):
        balls = read_ball_names(balls)
    if not isinstance(balls, Iterable):
        raise InvalidInputError(f"balls must be a list, or text such as 112233, not {brief(balls)}")
    listed = list(islice(balls, MAX_BALLS + 1))
    SKEWER.check_ball_count(len(listed))
    for ball in listed:
        check_label(ball)
    return [ball for ball in listed if not is_padding(ball, options.empty)]


def capacities_for(capacity: Capacity, skewers: int) -> tuple[int, ...]:
    if isinstance(capacity, int):
        return (capacity,) * skewers
    if len(capacity) != skewers:
        raise InvalidInputError(
            f"the capacity gives {plural(len(capacity), 'height')} for {plural(skewers, 'skewer')}"
        )
    return capacity


def default_capacity(skewers: int, balls: int) -> int:
    """Only the dango game's own set has a default capacity. Other sets come with many heights."""
    if (skewers, balls) != (GAME_SKEWERS, GAME_BALLS):
        raise _missing_capacity("only a set of six balls on three skewers has a default")
    return GAME_CAPACITY


def _missing_capacity(why: str) -> AmbiguousInputError:
    return AmbiguousInputError(
        "the capacity is missing: give --capacity (capacity= in Python), with one height or "
        f"one for each skewer, such as 3,2,1; {why}"
    )


def _checked(positions: dict[str, Written], options: SkewerOptions) -> Parsed:
    written = list(positions.values())
    if (first := written[0].own.get("count_from")) is not None:
        options = options.replace(count_from=first)
    unpadded = [without_padding(each.stacks, options, SKEWER.noun) for each in written]
    start, goal = unpadded[0].stacks, unpadded[-1].stacks
    balls = sum(map(len, goal))
    check_same_pieces(start, goal, SKEWER)

    capacity = _capacity_shown(written, unpadded) if options.capacity is None else options.capacity
    if options.empty is None and all(start) and all(goal):
        _check_signs_are_balls(start, goal, capacity)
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
    return (
        StateEncoding(tuple(colours), capacities, orders[0], options.count_from),
        bytes([*map(len, start), *map(colours.__getitem__, start_balls)]),
        bytes([*map(len, goal), *map(colours.__getitem__, goal_balls)]),
    )


def _capacity_shown(written: Sequence[Written], unpadded: Sequence[Unpadded]) -> Capacity | None:
    """Return the capacity of a position that we returned, or the heights that padding shows."""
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
    start: WrittenStacks, goal: WrittenStacks, capacity: Capacity | None
) -> None:
    """A sign such as 0 is refused as a colour where it fills the skewers as padding does."""
    heights = tuple(map(len, start))
    if heights != tuple(map(len, goal)):
        return
    counts = Counter(chain(*goal))
    for ball, count in counts.items():
        if str(ball) not in PADDING_SIGNS or not is_at_one_end(str(ball), [start, goal]):
            continue
        if capacity is None:  # the game's own set has two balls of each colour
            is_padded = count * GAME_SKEWERS != counts.total() or len(counts) != GAME_SKEWERS
            is_padded &= count == max(counts.values())
        else:
            is_padded = start != goal and heights == capacities_for(capacity, len(heights))
        if is_padded and len(counts) > 1:
            raise sign_is_ambiguous(ball)


def sign_is_ambiguous(sign: Hashable) -> AmbiguousInputError:
    return AmbiguousInputError(
        f"{brief(sign)} seems to stand where no ball is; if so, {advice_on_empty(sign)}; "
        "if it is a colour, give --empty none and the capacity (--capacity)"
    )
