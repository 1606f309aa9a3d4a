"""Names that load on first use: public ones, to keep the import short, and those in old pickles."""

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType

# Pickles of format 1 name these private modules. Each class keeps the attributes stored there.
_FORMER_HOMES = {
    "_analysis": {"_model.analysis": ["Analysis"]},
    "_files": {},
    "_files.summary": {"_io.summary": ["Summary"]},
    "_shared": {},
    "_shared.errors": {
        "_model.errors": ["PuzzleError", "InvalidInputError", "UnsolvableError", "LimitError"]
    },
    "_shared.results": {"_model.batch": ["Answers=Results", "Batch"]},
    "dango._problem": {"dango._rules": ["Problem", "Setup=Format1Setup"]},
    "dango._problems": {"dango._solution": ["Problems"]},
    "slide._problems": {"slide._batch": ["Group", "Problems"]},
    "slide._board": {"slide._solution": ["Board=Format1Board"]},
}


def lazy_names(
    module: str, contents: dict[str, list[str]]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The module's `__getattr__` and `__dir__`, given the names that modules of ours provide.

    "name=other" offers that module's `other` as `name`.
    """
    namespace = vars(sys.modules[module])
    sources = {
        entry.partition("=")[0]: (source, entry.rpartition("=")[2])
        for source, entries in contents.items()
        for entry in entries
    }

    def load(name: str) -> object:
        if name not in sources:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        source, original = sources[name]
        namespace[name] = getattr(import_module(f"fastpuzzle.{source}"), original)
        return namespace[name]

    return load, lambda: sorted({*namespace, *sources})


def keep_old_pickles_loading() -> None:
    for former, contents in _FORMER_HOMES.items():
        name = f"fastpuzzle.{former}"
        sys.modules[name] = stand_in = ModuleType(name)
        vars(stand_in)["__getattr__"] = lazy_names(name, contents)[0]
