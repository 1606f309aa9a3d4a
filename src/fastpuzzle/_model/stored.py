"""Every migration of data that users have stored: pickles, and the resume files of batches.

A pickle names only public classes, and each state is plain data after a format number.

| Pickle format | Differs from the next |
|---|---|
| 1 | It names private classes. They load as the inert stand-ins here, and are then converted. |
| 2 | The encoding of a stack puzzle lacks `count_from`, so its default applies. |
| | `Grades` lack their lower bounds, which are then taken as 0. |

A resume file of format 1 has every option as a JSON value. Format 2 has only the options that
differ from their defaults, each as text, and it lists the columns that set options.
"""

import sys
from functools import partial
from types import ModuleType
from typing import Any, SupportsIndex

import numpy as np

from fastpuzzle._model.errors import InvalidInputError

PICKLE_FORMAT = 3
RESUME_FORMAT = 2


class _PortableArray(np.ndarray[Any, Any]):
    """Pickles as its shape, dtype and bytes. NumPy's own way names a module that NumPy 1 lacks."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return np.ndarray, (self.shape, self.dtype.str, bytearray(self.tobytes()))


def portable(data: Any) -> Any:
    """Return plain data in a form whose pickle opens under any version of NumPy."""
    if type(data) in (tuple, list):
        return type(data)(map(portable, data))
    if type(data) is dict:
        return {portable(key): portable(value) for key, value in data.items()}
    if isinstance(data, np.ndarray) and not data.dtype.hasobject:
        return data.view(_PortableArray)
    return data.item() if isinstance(data, np.generic) else data


class _Fields(tuple[Any, ...]):
    """Stands in for a named tuple of format 1."""

    def __new__(cls, *fields: Any) -> "_Fields":
        return super().__new__(cls, fields)


class _Attributes:
    """Stands in for an ordinary object of format 1."""


def _solution(class_name: str, *fields: Any) -> Any:
    """Stands in for a class of solutions, which format 1 calls with the fields of its state."""
    solution = object.__new__(getattr(sys.modules["fastpuzzle"], class_name))
    solution.__setstate__((1, *fields))
    return solution


# The private modules that format 1 names. Any class that is not listed is public today.
_STAND_INS: dict[str, dict[str, object]] = {
    "_analysis": {},
    "_files": {},
    "_files.summary": {},
    "_shared": {},
    "_shared.errors": {},
    "_shared.results": {"Answers": _Attributes},
    "dango._problem": {"Problem": _Fields, "Setup": _Fields},
    "dango._problems": {"Problems": _Attributes},
    "dango._solution": {"DangoSolution": partial(_solution, "DangoSolution")},
    "slide._board": {"Board": _Fields},
    "slide._problems": {"Group": _Fields, "Problems": _Attributes},
    "slide._solution": {"SlideSolution": partial(_solution, "SlideSolution")},
}

# The options of resume format 1, each with the text of its default.
_FORMAT_1_DEFAULTS = {
    "goal": "last",
    "shape": None,
    "blank": "0",
    "metric": "single",
    "notation": "numbers",
    "compact": "false",
    "rules": None,
    "capacity": None,
    "bottom_first": "false",
    "empty": None,
    "count_solutions": "false",
    "optimal": "true",
    "effort": "5",
    "ties": "first",
    "build_tables": "true",
    "time_limit": "60.0",
}
_COLUMNS_OBEYED = "bottom_first", "capacity", "rules"


def install_stand_ins() -> None:
    """Make the modules that pickles of format 1 name importable."""
    for former, classes in _STAND_INS.items():
        module = sys.modules[f"fastpuzzle.{former}"] = ModuleType(f"fastpuzzle.{former}")
        vars(module).update(classes, __getattr__=partial(_public, module))


def _public(module: ModuleType, name: str) -> Any:
    if not name[0].isupper():  # tools that scan all modules ask for __file__ and the like
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
    return getattr(sys.modules["fastpuzzle"], name)


def stored_fields(state: tuple[Any, ...]) -> tuple[Any, ...]:
    """Return a pickled state without its format number. A later format is refused."""
    if state[0] > PICKLE_FORMAT:
        raise InvalidInputError(f"a newer fastpuzzle pickled this, in format {state[0]}")
    return state[1:]


def stored_chunks(state: tuple[Any, ...] | dict[str, Any]) -> tuple[Any, ...]:
    """Return the chunks of a pickled batch: each has its class of solutions, and then its data."""
    if not isinstance(state, dict):
        return stored_fields(state)
    fields = "status", "lengths", "codes", "offsets", "lower_bounds", "nodes", "_messages"
    return tuple(
        (*_format_1_problems(vars(chunk.problems)), *(getattr(chunk, name) for name in fields))
        for chunk in state["_parts"]
    )


def _format_1_problems(problems: dict[str, Any]) -> tuple[type, Any]:
    package = sys.modules["fastpuzzle"]
    if "groups" in problems:
        return package.SlideSolution, problems["groups"]
    names = "_setups", "_setup_of_row", "_positions", "_offsets"
    return package.DangoSolution, [problems[name] for name in names]


def upgraded_resume_options(options: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """Convert a resume file's options to format 2. `now` has those of the run that resumes.

    Some defaults of format 1 must now be given, such as the order of the balls. So a value that
    was a default matches `now` whether that gives it or leaves it out.
    """
    defaults = _FORMAT_1_DEFAULTS | ({"capacity": "3"} if options["puzzle"] == "dango" else {})
    options = dict(options)
    for name, default in defaults.items():
        text = default if options.get(name) is None else _text(name, options[name])
        options[name] = None if text == default and name not in now else text
    options["encoding"] = options.get("encoding") or now["encoding"]  # it was guessed
    options["option_columns"] = [c for c in now["option_columns"] if c in _COLUMNS_OBEYED]
    return options


def _text(name: str, value: object) -> str:
    if isinstance(value, list):  # a shape, or the cells of a goal
        return ("x" if name == "shape" else " ").join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
