"""The one reader of levels, for the API, the command line and CSV cells."""

from collections import Counter
from collections.abc import Hashable
from itertools import chain

from fastpuzzle._model.errors import AmbiguousInputError, InvalidInputError, brief, plural
from fastpuzzle._model.text import is_comment, looks_like_date
from fastpuzzle._stacks.encoding import StateEncoding, WrittenStacks, stack_name
from fastpuzzle._stacks.padding import (
    PADDING_SIGNS,
    Unpadded,
    advice_on_empty,
    is_at_one_end,
    stands_alone,
    without_padding,
)
from fastpuzzle._stacks.text import is_word_for_none
from fastpuzzle._stacks.written import Written, is_bottom_first
from fastpuzzle.tubes._options import TubesOptions, missing_rules
from fastpuzzle.tubes._rules import NO_ROOM, TUBE, Level
from fastpuzzle.tubes._text.forms import read_tubes

_HIDDEN = frozenset({"?", "??", "???", "❓", "❔"})
_LEAST_TELLING_HEIGHT = 3  # a lower one often divides the capacity by chance


def read_level(level: object, options: TubesOptions) -> Level:
    try:
        return _checked(read_tubes(level), options)
    except InvalidInputError as error:
        has_lines = isinstance(level, str) and "\n" in level.strip() and "[" not in level
        if has_lines and not isinstance(error, AmbiguousInputError):
            _refuse_heading(read_tubes(level).stacks, str(level))
        if not (isinstance(level, str) and len(level) < 30 and looks_like_date(level)):
            raise
    raise InvalidInputError(
        f"the level {brief(level)} looks like a date, which is what a spreadsheet makes of "
        "tubes such as 1/2/12; format the column as text, or use the list form"
    )


def _refuse_heading(tubes: WrittenStacks, text: str) -> None:
    """Name a first line of counts or of column names, if the lines below have whole colours."""
    first, rest = list(chain(*tubes[:1])), Counter(chain(*tubes[1:]))
    strays, counts = [label for label in first if label not in rest], set(rest.values())
    is_heading = len(set(strays)) == len(first) or all(str(label).isdigit() for label in first)
    if strays and is_heading and len(counts) == 1 and counts != {1}:
        number, line = next(
            each for each in enumerate(text.splitlines(), 1) if not is_comment(each[1])
        )
        raise InvalidInputError(
            f"line {number} ({brief(line)}) seems to hold counts or the names of columns, and is "
            "no tube; write each tube on its own line, not in a column, with - for an empty one"
        ) from None


def with_own_options(written: Written, options: TubesOptions) -> TubesOptions:
    """Merge options: a level's own come first, then the caller's, then those that it knows."""
    if known := {k: v for k, v in written.known.items() if k in ("rules", "capacity")}:
        options = TubesOptions(options.findings, **known | options.given)
    if written.own:
        options = options.for_row(written.own)
    for key, value in written.other_keys.items():
        options.check_other_key(key, [value], ())
    # Level files often count their empty tubes under this name.
    if type(options.empty) is int and 0 < options.empty == list(map(len, written.stacks)).count(0):
        options = options.replace(empty=None)
    return options


def read_padding(written: Written, options: TubesOptions) -> Unpadded:
    return without_padding(written.stacks, options, TUBE.noun)


def _checked(written: Written, options: TubesOptions) -> Level:
    options = with_own_options(written, options)
    if options.rules is None:
        raise missing_rules()
    TUBE.check_count(len(written.stacks))
    unpadded = read_padding(written, options)
    tubes = unpadded.stacks
    if written.ends_in_separator and _shows_empty_tubes_otherwise(written, unpadded):
        tubes = tubes[:-1]
    if len(tubes) < 2:
        raise InvalidInputError(f"a level needs at least two tubes, as in {TUBE.example}")
    counts = Counter(chain(*tubes))
    if not _HIDDEN.isdisjoint(counts):
        _refuse_hidden(tubes, options)
    given = options.capacity or _padded_height(written.stacks, unpadded.stacks)
    capacity = _checked_capacity(tubes, counts, given, options)
    if all(tubes) and any(len(set(tube)) > 1 for tube in tubes):
        _check_has_room(tubes, capacity, options, is_returned=bool(written.known))

    bottom_first = is_bottom_first(written._replace(own={}), [unpadded], options, TUBE)
    balls = list(chain(*tubes if bottom_first else map(reversed, tubes)))
    colours = {label: colour for colour, label in enumerate(dict.fromkeys(balls))}
    encoding = StateEncoding(
        tuple(colours), (capacity,) * len(tubes), bottom_first, options.count_from
    )
    start = bytes(map(len, tubes)) + bytes(map(colours.__getitem__, balls))
    return Level(encoding, options.rules, start)


def _shows_empty_tubes_otherwise(written: Written, unpadded: Unpadded) -> bool:
    """If so, a closing separator adds no tube. In our own notation, a lone mark is not enough."""
    pairs = list(zip(written.stacks, unpadded.stacks, strict=True))[:-1]
    if written.is_our_notation:
        return any(padded and not tube for padded, tube in pairs)
    return unpadded.has_padding or not all(tube for _, tube in pairs)


def _padded_height(written: WrittenStacks, tubes: WrittenStacks) -> int | None:
    """Return None if there is no padding. A lone "empty" marks a tube of any height."""
    if written is tubes:
        return None
    pairs = [
        (len(padded), len(tube))
        for padded, tube in zip(written, tubes, strict=True)
        if padded and not (len(padded) == 1 and is_word_for_none(str(padded[0])))
    ]
    if all(height == balls for height, balls in pairs):
        return None
    if len(heights := {height for height, _ in pairs}) == 1:
        return heights.pop()
    raise InvalidInputError(
        f"the tubes are padded to the heights {brief(sorted(heights))}, but all tubes must have "
        "one capacity; if they do, give it with --capacity (capacity= in Python)"
    )


def _refuse_hidden(tubes: WrittenStacks, options: TubesOptions) -> None:
    for index, tube in enumerate(tubes):
        if hidden := _HIDDEN.intersection(map(str, tube)):
            raise InvalidInputError(
                f"tube {stack_name(index, options.count_from)} has a hidden ball, written "
                f"{min(hidden)}; a level can be solved only once every ball's colour is known"
            )


def _checked_capacity(
    tubes: WrittenStacks, counts: Counter[Hashable], given: int | None, options: TubesOptions
) -> int:
    if not counts:
        raise InvalidInputError("the level has no balls")
    capacity = given or max(counts.values())
    if capacity == 1 and given is None:
        raise InvalidInputError(f"no colour comes twice among the balls {brief(list(counts))}")
    heights = list(map(len, tubes))
    tallest, is_uneven = max(heights), any(count % capacity for count in counts.values())
    if options.empty is None and (is_uneven or min(heights) == capacity):
        _refuse_padding(tubes, counts, is_uneven)
    TUBE.check_ball_count(sum(heights))
    if tallest > capacity and (given or not is_uneven):
        origin = "" if given else ", the count of the commonest colour"
        raise InvalidInputError(
            f"tube {stack_name(heights.index(tallest), options.count_from)} is overfull: it holds "
            f"{tallest} balls but the capacity is {capacity}{origin} (set with --capacity)"
        )
    if is_uneven:
        raise InvalidInputError(_describe_uneven(counts, given, tallest))
    if given is None and _LEAST_TELLING_HEIGHT <= tallest < capacity and not capacity % tallest:
        raise AmbiguousInputError(
            f"each colour has {capacity} balls, but no tube holds over {tallest}; give --capacity "
            f"{tallest} if a colour fills several tubes, and else --capacity {capacity}"
        )
    return capacity


def _refuse_padding(tubes: WrittenStacks, counts: Counter[Hashable], is_uneven: bool) -> None:
    """A sign such as 0 that makes every tube full, or alone spoils the counts, is no colour."""
    for sign in counts:
        others = {count for label, count in counts.items() if label != sign}
        is_in_the_way = len(others) == 1 if is_uneven else any(len(set(t)) > 1 for t in tubes)
        if str(sign) in PADDING_SIGNS and is_in_the_way and is_at_one_end(str(sign), [tubes]):
            fault = "the colours do not fill whole tubes" if is_uneven else "every tube is full"
            raise AmbiguousInputError(
                f"with {brief(sign)} as a colour, {fault}; "
                f"if it is no ball, {advice_on_empty(sign)}"
            )


def _check_has_room(
    tubes: WrittenStacks, capacity: int, options: TubesOptions, is_returned: bool
) -> None:
    """A level that lists no empty tube may have left them out, or marked them with a sign."""
    if not (roomy := [tube for tube in tubes if len(tube) < capacity]):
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
    details = ", ".join(f"{brief(label)} has {plural(counts[label], 'ball')}" for label in odd[:6])
    more = f", and {len(odd) - 6} more" if len(odd) > 6 else ""
    size = "of one size" if advice else f"of {usual}"
    return f"the colours do not fill whole tubes {size}: {details}{more}{advice}"
