"""The registry of puzzles. Each is a package with an `_api.py` and a `_domain.py`."""

from importlib import import_module
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from fastpuzzle._model.errors import InvalidInputError, brief

if TYPE_CHECKING:
    from fastpuzzle._engine.domain import DomainType

PuzzleName: TypeAlias = Literal["slide", "dango", "tubes", "hanoi"]
PUZZLES: tuple[str, ...] = get_args(PuzzleName)


def domain_type_of(name: object) -> "DomainType":
    if not isinstance(name, str) or name not in PUZZLES:
        names = " or ".join(f'"{known}"' for known in PUZZLES)
        raise InvalidInputError(f"puzzle must be {names}, not {brief(name)}")
    module = import_module(f"fastpuzzle.{name}._domain")
    domain_type: DomainType = getattr(module, f"{name.title()}Domain")
    return domain_type
