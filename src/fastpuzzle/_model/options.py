"""The limits that every puzzle takes, and checks for single options."""

import math
import numbers
import sys
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from fastpuzzle._model.errors import InvalidInputError, brief

DEFAULT_TIME_LIMIT = 60.0
DEFAULT_EFFORT = 5
HIGHEST_EFFORT = 10

Ties: TypeAlias = Literal["first", "any"]  # which of the shortest solutions will do
TIES: tuple[Ties, ...] = get_args(Ties)


class Limits(NamedTuple):
    """What a call may spend, and whether it needs a proof. A puzzle's `Rules` has the rest."""

    time_limit: float = DEFAULT_TIME_LIMIT
    threads: int | None = None
    optimal: bool = True
    effort: int = DEFAULT_EFFORT
    most_built: float = math.inf  # bytes in one set of tables
    ties: Ties = "first"

    def settings(self) -> dict[str, Any]:
        """All that can change an answer, as JSON values. They are part of the resume format."""
        return {
            "optimal": self.optimal,
            "effort": self.effort,
            "time_limit": str(self.time_limit),
            "build_tables": self.most_built > 0,
            "ties": self.ties,
        }


def check_limits(
    time_limit: object = DEFAULT_TIME_LIMIT,
    threads: object = None,
    optimal: object = True,
    effort: object = None,
    build_tables: object = True,
    ties: object = "first",
) -> Limits:
    options = time_limit, threads, optimal, effort, build_tables, ties
    try:  # checking costs more than a 3x3 solution, so the usual limits are checked once
        return _checked_once(*options)
    except TypeError:  # an unhashable option
        return _checked_once.__wrapped__(*options)


@lru_cache(maxsize=64, typed=True)
def _checked_once(
    time_limit: object,
    threads: object,
    optimal: object,
    effort: object,
    build_tables: object,
    ties: object,
) -> Limits:
    if not isinstance(ties, str) or ties not in TIES:
        raise InvalidInputError(f'ties must be "first" or "any", not {brief(ties)}')
    if effort is None:
        effort = DEFAULT_EFFORT
    elif flag("optimal", optimal):
        raise InvalidInputError("effort applies only with optimal=False (--no-optimal)")
    return Limits(
        _seconds(time_limit),
        None if threads is None else whole_number("threads", threads, 1, 1024),
        flag("optimal", optimal),
        whole_number("effort", effort, 0, HIGHEST_EFFORT),
        math.inf if flag("build_tables", build_tables) else 0,
        TIES[TIES.index(ties)],
    )


class DefaultText(str):
    """A keyword's default, which gives way where the same value, passed by the caller, does not."""


class DefaultNumber(int):
    """As DefaultText."""


def is_given(value: object) -> bool:
    return not isinstance(value, DefaultText | DefaultNumber)


def whole_number(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    span = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise InvalidInputError(f"{name} must be a whole number {span}, not {brief(value)}")


def flag(name: str, value: object) -> bool:
    if isinstance(value, int | np.bool_) and value in (0, 1):
        return bool(value)
    raise InvalidInputError(f"{name} must be True or False, not {brief(value)}")


def _seconds(time_limit: object) -> float:
    """The time limit as a number; None is infinity."""
    if time_limit is None:
        return math.inf
    if isinstance(time_limit, numbers.Real) and not isinstance(time_limit, bool):
        if time_limit > sys.float_info.max:  # type: ignore[operator]
            return math.inf
        if time_limit >= 0:  # type: ignore[operator]
            return float(time_limit)
    raise InvalidInputError(
        f"time_limit must be a number of seconds or None, not {brief(time_limit)}"
    )
