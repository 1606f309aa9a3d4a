"""The one reader of levels, for the API, the command line and CSV cells."""

from collections import Counter
from itertools import chain

from fastpuzzle._model.errors import AmbiguousInputError, InvalidInputError, brief, plural
from fastpuzzle._model.text import is_comment, looks_like_date
from fastpuzzle._stacks.encoding import StateEncoding, WrittenStacks
from fastpuzzle._stacks.padding import Unpadded, without_padding
from fastpuzzle._stacks.written import Written, is_bottom_first
from fastpuzzle.tubes._options import TubesOptions, missing_rules
from fastpuzzle.tubes._rules import TUBE, HiddenLevel, Level, simplest_capacity
from fastpuzzle.tubes._text.capacities import check_has_room, checked_capacities, padded_capacity
from fastpuzzle.tubes._text.forms import read_tubes
from fastpuzzle.tubes._text.hidden import HIDDEN_SIGNS, with_any_filling


def read_level(level: object, options: TubesOptions) -> Level:
    """Read a level whose balls are known, or whose hidden balls can have only one colour."""
    read = read_hidden_level(level, options)
    if read.places and not read.is_known:
        raise InvalidInputError(
            f"the level has {plural(len(read.places), 'hidden ball')}, whose colours could be "
            "placed in several ways; for the next moves, use tubes advise (tubes.advise in Python)"
        )
    return read.level


def read_hidden_level(level: object, options: TubesOptions) -> HiddenLevel:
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
        if isinstance(heights := known["capacity"], tuple):  # a tube may have been added since
            known["capacity"] = simplest_capacity(heights)
        options = TubesOptions(options.findings, **known | options.given)
    if written.own:
        options = options.for_row(written.own)
    if written.capacities.count(None) < len(written.capacities):
        heights = [options.capacity if own is None else own for own in written.capacities]
        if None in heights:
            raise InvalidInputError(
                "only some tubes state a capacity; give --capacity for the rest"
            )
        options = options.replace(capacity=heights)
    for key, value in written.other_keys.items():
        options.check_other_key(key, [value], ())
    # Level files often count their empty tubes under this name.
    if type(options.empty) is int and 0 < options.empty == list(map(len, written.stacks)).count(0):
        options = options.replace(empty=None)
    return options


def read_padding(written: Written, options: TubesOptions) -> Unpadded:
    return without_padding(written.stacks, options, TUBE.noun)


def _checked(written: Written, options: TubesOptions) -> HiddenLevel:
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
    given = options.capacity
    if given is None and unpadded.has_padding:
        given = padded_capacity(written, tubes)
    counts, as_seen = Counter(chain(*tubes)), tubes
    if not HIDDEN_SIGNS.isdisjoint(counts):
        tubes, given = with_any_filling(as_seen, given)
        counts = Counter(chain(*tubes))
    capacities = checked_capacities(tubes, counts, given, options)
    if all(tubes) and any(len(set(tube)) > 1 for tube in tubes):
        check_has_room(tubes, capacities, options, is_returned=bool(written.known))

    if written.own:  # they are among the options now, and checked
        written = written._replace(own={})
    bottom_first = is_bottom_first(written, [unpadded], options, TUBE)
    balls = list(chain(*tubes if bottom_first else map(reversed, tubes)))
    colours = {label: colour for colour, label in enumerate(dict.fromkeys(balls))}
    encoding = StateEncoding(tuple(colours), capacities, bottom_first, options.count_from)
    start = bytes(map(len, tubes)) + bytes(map(colours.__getitem__, balls))
    places = []
    if as_seen is not tubes:
        seen = enumerate(chain(*as_seen if bottom_first else map(reversed, as_seen)), len(tubes))
        places = [place for place, label in seen if label in HIDDEN_SIGNS]
    return HiddenLevel(Level(encoding, options.rules, start), places)


def _shows_empty_tubes_otherwise(written: Written, unpadded: Unpadded) -> bool:
    """If so, a closing separator adds no tube. In our own notation, a lone mark is not enough."""
    pairs = list(zip(written.stacks, unpadded.stacks, strict=True))[:-1]
    if written.is_our_notation:
        return any(padded and not tube for padded, tube in pairs)
    return unpadded.has_padding or not all(tube for _, tube in pairs)
