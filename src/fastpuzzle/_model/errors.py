"""The errors that a position can meet."""

import reprlib
from typing import Any

MORE_TIME = "raise time_limit (--time-limit)"
NO_PROOF = "take a solution without proof with optimal=False (--no-optimal)"

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60


class PuzzleError(Exception):
    """The base of every error that fastpuzzle raises about its input or its limits."""

    __module__ = "fastpuzzle"


class InvalidInputError(PuzzleError, ValueError):
    """The input is not a position, a move, an option or a file that can be read."""

    __module__ = "fastpuzzle"


class IllegalMoveError(InvalidInputError):
    """A move cannot be played.

    Attributes:
        index: the index of that move, from 0.
    """

    __module__ = "fastpuzzle"

    def __init__(self, message: str, index: int = 0) -> None:
        super().__init__(message)
        self.index = index


class AmbiguousInputError(InvalidInputError):
    """The position has several readings, and the message names the option that settles it.

    Rows of one batch are written alike, so one of the first that meets this stops the batch.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return InvalidInputError, self.args  # a pickle names only public classes


class UnsolvableError(PuzzleError):
    """It is proven that no moves lead from the start to the goal."""

    __module__ = "fastpuzzle"


class LimitError(PuzzleError):
    """Time or memory ran out, or the input is past a size limit.

    Attributes:
        lower_bound: it is proven that no solution is shorter than this.
        best: the shortest `Solution` that was found on the way, or None.
    """

    __module__ = "fastpuzzle"

    best: Any = None  # a Solution, whose module imports this one

    def __init__(self, message: str, lower_bound: int = 0, best: Any = None) -> None:
        super().__init__(message)
        self.lower_bound = lower_bound
        if best is not None:
            self.best = best


def status_of(error: PuzzleError) -> str:
    if isinstance(error, InvalidInputError):
        return "invalid"
    return "unsolvable" if isinstance(error, UnsolvableError) else "limit"


def as_puzzle_error(error: Exception) -> PuzzleError:
    """A row may be any object, and whatever it raises when it is read is that row's fault."""
    if isinstance(error, MemoryError):
        raise error
    if isinstance(error, PuzzleError):
        return error
    return InvalidInputError(f"the row cannot be read: {type(error).__name__}: {error!s:.200}")


def brief(value: object) -> str:
    """Return a repr that is short enough for a message, whatever the user passed."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    try:
        return _brief.repr(value)
    except (ValueError, RecursionError):  # a huge number inside it, or too many levels
        return f"a {type(value).__name__}"


def missing_extra(work: str, package: str, extra: str) -> InvalidInputError:
    return InvalidInputError(
        f"{work} needs {package}: run pip install {package}, or in the fastpuzzle folder "
        f'pip install ".[{extra}]"'
    )


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def illegal_move(index: int, reason: str) -> IllegalMoveError:
    return IllegalMoveError(f"move {index + 1} (index {index}) is illegal: {reason}", index)


def not_to_the_goal(index: int) -> InvalidInputError:
    """Make the error for moves that cannot be undone. `index` counts from the last move."""
    return InvalidInputError(
        f"the moves cannot end at this goal, as move {index + 1:,} from the end would be illegal"
    )


def time_ran_out(time_limit: float) -> str:
    return f"the time limit of {time_limit:g} s ran out"


def cut_short(cause: str, lower_bound: int, advice: str) -> LimitError:
    return LimitError(
        f"{cause}; a solution needs at least {plural(lower_bound, 'move')}; {advice}", lower_bound
    )


def out_of_time(time_limit: float, lower_bound: int, advice: str = MORE_TIME) -> LimitError:
    return cut_short(time_ran_out(time_limit), lower_bound, advice)


def too_slow(time_limit: float, depth: int) -> LimitError:
    return LimitError(f"{time_ran_out(time_limit)} at distance {depth}; {MORE_TIME}", depth)


def out_of_memory() -> LimitError:
    return LimitError(
        "the memory ran out; use fewer threads (--threads), "
        "or set FASTPUZZLE_MEMORY to what is free"
    )
