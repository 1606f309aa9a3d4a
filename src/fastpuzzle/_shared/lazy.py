"""Public names that load on first use, which keeps `import fastpuzzle` short."""

import sys
from collections.abc import Callable
from importlib import import_module


def lazy_names(
    package: str, contents: dict[str, list[str]]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`, given the names that each submodule provides.

    "name=other" offers the submodule's `other` as `name`.
    """
    namespace = vars(sys.modules[package])
    sources = {
        entry.partition("=")[0]: (module, entry.rpartition("=")[2])
        for module, entries in contents.items()
        for entry in entries
    }

    def load(name: str) -> object:
        if name not in sources:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module, original = sources[name]
        namespace[name] = getattr(import_module(f"{package}.{module}"), original)
        return namespace[name]

    return load, lambda: sorted({*namespace, *sources})
