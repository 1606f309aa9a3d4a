"""The options of the Tower of Hanoi, and reading its positions."""

from functools import partial
from itertools import chain, pairwise

from fastpuzzle._model.checks import DefaultNumber, whole_number
from fastpuzzle._model.errors import AmbiguousInputError, InvalidInputError, brief
from fastpuzzle._model.option import Option, parse_number
from fastpuzzle._stacks.encoding import StackType, StateEncoding, stack_name
from fastpuzzle._stacks.options import PairOptions
from fastpuzzle._stacks.padding import advice_on_empty, without_padding
from fastpuzzle._stacks.pair_text import check_same_pieces
from fastpuzzle._stacks.written import Written

PEG = StackType("peg", 6, 20, "123//", "disc", is_numbered=True)
USUAL_DISCS, USUAL_PEGS = DefaultNumber(4), DefaultNumber(3)


class HanoiOptions(PairOptions):
    discs = Option[int](
        "set",
        USUAL_DISCS,
        partial(whole_number, least=1, most=PEG.max_balls),
        "The number of discs.",
    )
    pegs = Option[int](
        "set",
        USUAL_PEGS,
        partial(whole_number, least=3, most=PEG.max_stacks),
        "The number of pegs.",
    )


def checked(
    options: HanoiOptions, positions: dict[str, Written]
) -> tuple[StateEncoding, list[bytes]]:
    """Check a start and any goal, and return their states. The smallest disc is 0 there."""
    first = next(iter(positions.values()))
    options = options.for_row({"count_from": first.own.get("count_from")}) if first.own else options
    padding = options.replace(empty=-1) if options.empty is None else options  # no size is -1
    bare = [without_padding(each.stacks, padding, PEG.noun) for each in positions.values()]
    towers = [[list(map(_size, peg)) for peg in position.stacks] for position in bare]
    check_same_pieces(towers[0], towers[-1], PEG)
    sizes = sorted(chain(*towers[0]))
    shows_empty = first.known or bare[0].has_padding or not all(chain(*towers))
    if sizes[:1] == [0] and options.empty is None and (sizes[1:2] == [0] or not shows_empty):
        raise AmbiguousInputError(
            f"0 may stand where no disc is; if so, {advice_on_empty(0)}, and else --empty none"
        )
    if not sizes or len(set(sizes)) < len(sizes) or len(towers[0]) < 3:
        raise InvalidInputError(
            f"a position needs three pegs or more and discs of different sizes, as in {PEG.example}"
        )
    # The sizes show which end of a peg is the top, unless no peg has two discs.
    shown = [peg[0] > peg[1] for peg in chain(*towers) if len(peg) > 1]
    orders, states = [], []
    for (name, written), position in zip(positions.items(), towers, strict=True):
        own = [peg[0] > peg[1] for peg in position if len(peg) > 1]
        known = written.own.get("bottom_first"), options.bottom_first, *own, *shown
        orders.append(next((bool(o) for o in known if o is not None), not first.is_our_notation))
        pegs = [peg if orders[-1] else peg[::-1] for peg in position]
        for index, peg in enumerate(pegs):
            if misplaced := [pair for pair in pairwise(peg) if pair[0] < pair[1]]:
                lower, upper = misplaced[0]
                raise InvalidInputError(
                    f"in the {name}, disc {upper} lies on the smaller disc {lower} on peg "
                    f"{stack_name(index, options.count_from)}; {PEG.describe_order(orders[-1])}"
                )
        states.append(bytes([*map(len, pegs), *map(sizes.index, chain(*pegs))]))
    capacities = (len(sizes),) * len(towers[0])
    return StateEncoding(tuple(sizes), capacities, orders[0], options.count_from), states


def _size(disc: object) -> int:
    if type(size := parse_number(disc)) is not int or size < 0:
        raise InvalidInputError(f"a disc is a whole number that gives its size, not {brief(disc)}")
    return size
