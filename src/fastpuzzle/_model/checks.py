"""Checks for single arguments, and defaults that show whether the caller passed one."""

import math
import numbers
import sys

import numpy as np

from fastpuzzle._model.errors import InvalidInputError, brief


class DefaultText(str):
    """A keyword's default, which gives way where the same value, passed by the caller, does not."""


class DefaultNumber(int):
    """As DefaultText."""


class DefaultSeconds(float):
    """As DefaultText."""


def is_given(value: object) -> bool:
    return not isinstance(value, DefaultText | DefaultNumber | DefaultSeconds)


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


def seconds(name: str, value: object) -> float:
    """None is infinity."""
    if value is None:
        return math.inf
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        if value > sys.float_info.max:  # type: ignore[operator]
            return math.inf
        if value >= 0:  # type: ignore[operator]
            return float(value)
    raise InvalidInputError(
        f"{name} must be a number of seconds or None, not {brief(value)} (--time-limit)"
    )
