"""The inner loop of the search with pattern databases, for each kind of CPU.

All make the same moves in the same order. Each module has `runs_here()` and `install(search)`.
"""

import os
from functools import cache
from importlib import import_module

from fastpuzzle._model.errors import InvalidInputError, brief

CPU_VARIABLE = "FASTPUZZLE_CPU"
BACKENDS = ("avx2", "neon", "portable")  # the quickest first
_CPU_LEVELS = ("avx512", *BACKENDS)  # the variable's values; AVX-512 has no backend of its own


def quickest() -> str:
    """Name the quickest backend that this CPU runs and that FASTPUZZLE_CPU allows."""
    limit = os.environ.get(CPU_VARIABLE) or _CPU_LEVELS[0]
    if limit not in _CPU_LEVELS:
        names = ", ".join(_CPU_LEVELS)
        raise InvalidInputError(f"{CPU_VARIABLE} must be one of {names}, not {brief(limit)}")
    allowed = _CPU_LEVELS[_CPU_LEVELS.index(limit) :]
    return next(name for name in BACKENDS if name in allowed and runs_here(name))


@cache
def runs_here(name: str) -> bool:
    return bool(import_module(f"{__name__}.{name}").runs_here())


def install(name: str, search: object) -> None:
    """Give a PatternSearch its backend, which must run here. The search must have no kernel yet."""
    import_module(f"{__name__}.{name}").install(search)
