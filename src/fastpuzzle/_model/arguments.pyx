"""From a function's arguments to its options. In Python it would cost as much as a 3x3 solution."""

import operator
from functools import lru_cache

from fastpuzzle._model.checks import DefaultNumber, DefaultSeconds

cdef frozenset SAFE_AS_KEYS = frozenset(
    {type(None), bool, int, float, str, DefaultNumber, DefaultSeconds})
cdef object made_once = lru_cache(maxsize=128, typed=True)(operator.call)


def options_of(kind, dict arguments not None):
    """Make options of this class from the arguments that are options, and not their defaults.

    Checking is slow, so options with simple values are checked once and then reused.
    """
    cdef dict defaults = kind._defaults
    cdef dict given = {
        name: value for name, value in arguments.items() if value is not defaults.get(name, value)
    }
    if not given:
        return made_once(kind)
    if SAFE_AS_KEYS.issuperset([type(value) for value in given.values()]):
        return made_once(kind, **given)
    return kind(**given)
