"""Shortest solutions to sliding-tile puzzles, dango, Ball Sort, Water Sort and the Tower of Hanoi.

Most names load on first use, which keeps the import short. `__init__.pyi` lists them for editors.
"""

from importlib import import_module

from fastpuzzle._model.batch import Batch
from fastpuzzle._model.errors import (
    IllegalMoveError,
    InvalidInputError,
    LimitError,
    PuzzleError,
    UnsolvableError,
)
from fastpuzzle._model.solution import Solution
from fastpuzzle._model.stored import install_stand_ins
from fastpuzzle._registry import PUZZLES

__version__ = "2.0.0"

# For each name that loads on first use: its module, and its name there.
_SOURCES = {
    name: (module, name)
    for module, names in {
        "_engine.review": ["ReviewedMove"],
        "_file_verbs": ["grade_file", "solve_file"],
        "_io.summary": ["Summary"],
        "_model.advice": ["Advice"],
        "_model.analysis": ["Analysis", "Distances"],
        "_model.grade": ["Grade", "Grades"],
        "_stacks.encoding": ["Stacks"],
        "slide._courses": ["SearchResult"],
        "tubes": ["TubesLevel"],
    }.items()
    for name in names
}
for _name in PUZZLES:
    _SOURCES[f"solve_{_name}"] = _name, "solve"
    _SOURCES[f"solve_{_name}_batch"] = _name, "solve_batch"
    _SOURCES[f"{_name.title()}Solution"] = _name, f"{_name.title()}Solution"

__all__ = [
    "Batch",
    "IllegalMoveError",
    "InvalidInputError",
    "LimitError",
    "PuzzleError",
    "Solution",
    "UnsolvableError",
]
__all__ = sorted([*__all__, *PUZZLES, *_SOURCES])

install_stand_ins()


def __getattr__(name: str) -> object:
    if name in PUZZLES:
        return import_module(f"{__name__}.{name}")
    if name not in _SOURCES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, original = _SOURCES[name]
    globals()[name] = getattr(import_module(f"{__name__}.{module}"), original)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
