"""Hidden balls, whose colours follow from the counts of those that are seen.

Every colour is taken to have equally many balls, unless more of it are seen. Hidden balls that the
seen colours do not need belong to colours that have not been seen yet.
"""

from collections import Counter
from itertools import chain

from fastpuzzle._model.errors import AmbiguousInputError, InvalidInputError, plural
from fastpuzzle._stacks.encoding import Capacity, WrittenStacks
from fastpuzzle.tubes._rules import HIDDEN, usual_capacity

HIDDEN_SIGNS = frozenset({HIDDEN, "??", "???", "❓", "❔"})


def with_any_filling(
    tubes: WrittenStacks, given: Capacity | None
) -> tuple[WrittenStacks, Capacity]:
    """Give the hidden balls one of their possible fillings. Return the tubes and their capacity."""
    seen = Counter(ball for ball in chain(*tubes) if ball not in HIDDEN_SIGNS)
    capacity = given or _shown_capacity(tubes, list(seen.values()))
    size = capacity if isinstance(capacity, int) else usual_capacity(capacity)
    if isinstance(capacity, tuple) and 2 * capacity.count(size) < len(capacity):
        raise InvalidInputError(
            "with hidden balls, half of the tubes or more must have the capacity of a whole colour"
        )
    balls = sum(map(len, tubes))
    needed = {label: -count % size for label, count in seen.items()}
    unseen = balls - seen.total() - sum(needed.values())
    if unseen < 0 or unseen % size:
        raise InvalidInputError(
            f"{balls} balls, with {plural(len(seen), 'colour')} seen, cannot be whole colours of "
            f"{size}; write one {HIDDEN} for each hidden ball, and check the capacity (--capacity)"
        )
    if unseen and max(seen.values(), default=0) > size:
        raise InvalidInputError(
            "a colour fills several tubes, so the counts do not tell the hidden balls' colours"
        )
    # The names of unseen colours are signs for a hidden ball, or else no user's label.
    needed |= {(HIDDEN, colour) if colour else HIDDEN: size for colour in range(unseen // size)}
    filling = Counter(needed).elements()
    filled = [[next(filling) if ball in HIDDEN_SIGNS else ball for ball in tube] for tube in tubes]
    return filled, capacity


def _shown_capacity(tubes: WrittenStacks, counts: list[int]) -> int:
    """Return the count of the fullest tube, unless there is a sign that no tube is full."""
    heights = [len(tube) for tube in tubes if tube]
    tallest, balls = max(heights), sum(heights)
    fits_more = balls % (tallest + 1) == 0 and balls >= len(counts) * (tallest + 1)
    if max(counts, default=0) > tallest or (fits_more and min(heights) < tallest):
        raise AmbiguousInputError(
            f"no tube holds over {tallest} balls, but the counts of the colours suggest that it "
            "could; check the colours, or give --capacity (capacity= in Python)"
        )
    return tallest
