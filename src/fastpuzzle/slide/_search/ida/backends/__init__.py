"""The inner loop of the search with pattern databases, for each kind of CPU.

All make the same moves in the same order. Each module has `runs_here()` and `install(search)`.
"""

import os
from functools import cache
from importlib import import_module

from fastpuzzle._model.errors import InvalidInputError, brief

CPU_VARIABLE = "FASTPUZZLE_CPU"
BACKENDS = ("avx512", "avx2", "neon", "portable")  # the quickest first


def quickest() -> str:
    """Name the quickest backend that this CPU runs and that FASTPUZZLE_CPU allows."""
    limit = os.environ.get(CPU_VARIABLE) or BACKENDS[0]
    if limit not in BACKENDS:
        names = ", ".join(BACKENDS)
        raise InvalidInputError(f"{CPU_VARIABLE} must be one of {names}, not {brief(limit)}")
    return next(filter(runs_here, BACKENDS[BACKENDS.index(limit) :]))


def has_vectors() -> bool:
    """Tell whether the builder of pattern databases may use vector instructions."""
    return quickest() != "portable"


@cache
def runs_here(name: str) -> bool:
    return bool(import_module(f"{__name__}.{name}").runs_here())


def install(name: str, search: object) -> None:
    """Give a PatternSearch its backend, which must run here. The search must have no kernel yet."""
    import_module(f"{__name__}.{name}").install(search)
