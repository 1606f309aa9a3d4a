"""The capacities of a level's tubes, and whether its colours fit them."""

from collections import Counter
from collections.abc import Hashable
from math import gcd

from fastpuzzle._model.errors import (
    AmbiguousInputError,
    InvalidInputError,
    LimitError,
    brief,
    plural,
)
from fastpuzzle._stacks.encoding import Capacity, WrittenStacks, describe_capacity, stack_name
from fastpuzzle._stacks.padding import (
    PADDING_SIGNS,
    advice_on_empty,
    is_at_one_end,
    is_padding,
    stands_alone,
)
from fastpuzzle._stacks.text import is_word_for_none
from fastpuzzle._stacks.written import Written
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._rules import NO_ROOM, TUBE, simplest_capacity

_LEAST_TELLING_HEIGHT = 3  # a lower one often divides the capacity by chance


def padded_capacity(written: Written, tubes: WrittenStacks) -> Capacity | None:
    """Return the capacity that the padding shows, if any.

    A lone "empty" marks a tube of any height. So may "_", "--" and "...", and any lone sign in text
    that is split by /. Elsewhere, a lone label that `empty` names is a tube for one ball.
    """
    pairs = [
        (len(padded), len(tube))
        for padded, tube in zip(written.stacks, tubes, strict=False)
        if padded and not (len(padded) == 1 and is_word_for_none(str(padded[0])))
    ]
    if all(height == balls for height, balls in pairs):
        return None
    heights = tuple(height for height, _ in pairs)
    if len(set(heights)) == 1:
        return heights[0]
    has_marks = (written.is_our_notation and (1, 0) in pairs) or any(
        is_padding(each[0], None) if len(each) == 1 else set(each) in ({"-"}, {"."})
        for each in written.stacks
    )
    if len(pairs) == len(tubes) and not has_marks:
        return heights
    raise InvalidInputError(
        f"the tubes are padded to the heights {brief(sorted(set(heights)))}, so the capacity of "
        "an empty one is ambiguous; give --capacity (capacity= in Python), for all or for each"
    )


def checked_capacities(
    tubes: WrittenStacks, counts: Counter[Hashable], given: Capacity | None, options: TubesOptions
) -> tuple[int, ...]:
    """Return each tube's capacity. `counts` has the number of balls of each colour."""
    if not counts:
        raise InvalidInputError("the level has no balls")
    if isinstance(given, tuple):
        if len(given) != len(tubes):
            raise InvalidInputError(
                f"the capacity has {plural(len(given), 'height')}, but there are {len(tubes)} tubes"
            )
        if isinstance(given := simplest_capacity(given), tuple):
            _check_mixed(tubes, counts, given, options)
            return given
    return (_one_capacity(tubes, counts, given, options),) * len(tubes)


def _check_mixed(
    tubes: WrittenStacks, counts: Counter[Hashable], given: tuple[int, ...], options: TubesOptions
) -> None:
    if max(given) > TUBE.max_balls:
        raise LimitError(f"a capacity is over {TUBE.max_balls} balls, which is the limit")
    unplaced = Counter(counts.values()) - Counter(given)  # how many colours, by their counts
    if options.empty is None and (unplaced or counts.total() == sum(given)):
        _refuse_padding(tubes, counts, bool(unplaced))
    TUBE.check_ball_count(counts.total())
    for index, (tube, capacity) in enumerate(zip(tubes, given, strict=True)):
        if len(tube) > capacity:
            raise _overfull(index, len(tube), str(capacity), options)
    if unplaced:
        odd = [label for label, count in counts.items() if count in unplaced]
        raise InvalidInputError(
            f"with the capacities {describe_capacity(given)}, each colour must fill one tube, but "
            f"too few tubes have the right capacity: {_describe_counts(counts, odd)}"
        )


def _one_capacity(
    tubes: WrittenStacks, counts: Counter[Hashable], given: int | None, options: TubesOptions
) -> int:
    capacity = given or max(counts.values())
    if capacity == 1 and given is None:
        raise InvalidInputError(f"no colour comes twice among the balls {brief(list(counts))}")
    heights = list(map(len, tubes))
    tallest, is_uneven = max(heights), gcd(capacity, *counts.values()) != capacity
    if options.empty is None and (is_uneven or min(heights) == capacity):
        _refuse_padding(tubes, counts, is_uneven)
    TUBE.check_ball_count(sum(heights))
    if tallest > capacity and (given or not is_uneven):
        origin = "" if given else ", the count of the commonest colour"
        raise _overfull(heights.index(tallest), tallest, f"{capacity}{origin}", options)
    if is_uneven:
        raise InvalidInputError(_describe_uneven(counts, given, tallest))
    if given is None and _LEAST_TELLING_HEIGHT <= tallest < capacity and not capacity % tallest:
        raise AmbiguousInputError(
            f"each colour has {capacity} balls, but no tube holds over {tallest}; give --capacity "
            f"{tallest} if a colour fills several tubes, and else --capacity {capacity}"
        )
    return capacity


def _overfull(tube: int, balls: int, capacity: str, options: TubesOptions) -> InvalidInputError:
    return InvalidInputError(
        f"tube {stack_name(tube, options.count_from)} is overfull: it holds {balls} balls but the "
        f"capacity is {capacity} (set with --capacity)"
    )


def _refuse_padding(tubes: WrittenStacks, counts: Counter[Hashable], is_uneven: bool) -> None:
    """A sign such as 0 that makes every tube full, or alone spoils the counts, is no colour."""
    for sign in counts:
        others = {count for label, count in counts.items() if label != sign}
        is_in_the_way = len(others) == 1 if is_uneven else any(len(set(t)) > 1 for t in tubes)
        if str(sign) in PADDING_SIGNS and is_in_the_way and is_at_one_end(str(sign), [tubes]):
            fault = "the colours do not fill whole tubes" if is_uneven else "every tube is full"
            raise AmbiguousInputError(
                f"with {brief(sign)} as a colour, {fault}; "
                f"if it marks an empty place, {advice_on_empty(sign)}"
            )


def check_has_room(
    tubes: WrittenStacks, capacities: tuple[int, ...], options: TubesOptions, is_returned: bool
) -> None:
    """A level that lists no empty tube may have left them out, or marked them with a sign."""
    roomy = [tube for tube, room in zip(tubes, capacities, strict=True) if len(tube) < room]
    if not roomy:
        if options.capacity is None:
            raise InvalidInputError(NO_ROOM)
        return
    sign = str(roomy[0][0])
    are_marks = all(list(map(str, tube)) == [sign] for tube in roomy) and stands_alone(
        sign, [tubes]
    )
    if are_marks and sign in PADDING_SIGNS and options.empty is None and not is_returned:
        raise AmbiguousInputError(
            f"{sign!r} seems to mark the empty tubes; if so, {advice_on_empty(sign)} and "
            "--capacity; if it is a colour, give --empty none"
        )


def _describe_uneven(counts: Counter[Hashable], capacity: int | None, tallest: int) -> str:
    tally = Counter(counts.values())
    usual = capacity or max(tally, key=lambda count: (count == tallest, count > 1, tally[count]))
    odd = [label for label, count in counts.items() if count % usual]
    advice = ""
    if not odd:
        odd = [label for label, count in counts.items() if count != usual]
        advice = f"; if a colour fills several tubes, give --capacity {usual} (capacity= in Python)"
    size = "of one size" if advice else f"of {usual}"
    return f"the colours do not fill whole tubes {size}: {_describe_counts(counts, odd)}{advice}"


def _describe_counts(counts: Counter[Hashable], labels: list[Hashable]) -> str:
    details = ", ".join(f"{brief(each)} has {plural(counts[each], 'ball')}" for each in labels[:6])
    return details + (f", and {len(labels) - 6} more" if len(labels) > 6 else "")
