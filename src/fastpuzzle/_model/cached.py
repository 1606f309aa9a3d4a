"""A cached property that takes no lock.

Python 3.11's `functools.cached_property` holds a lock while it works. A child that is forked
meanwhile inherits that lock held, and waits for it for ever.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class cached_property(Generic[Value]):
    """Two threads may both work the value out. Both then get the one that was stored first."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: Value = vars(instance).setdefault(self._name, self._compute(instance))
        return value
