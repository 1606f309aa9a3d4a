"""Public names that load on first use, which keeps `import fastpuzzle` short."""

import sys
from collections.abc import Callable
from importlib import import_module


def lazy_names(
    package: str, modules: dict[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`, given the submodule that defines each name."""
    namespace = vars(sys.modules[package])

    def load(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        namespace[name] = getattr(import_module(f"{package}.{modules[name]}"), name)
        return namespace[name]

    return load, lambda: sorted({*namespace, *modules})
