"""The registry of puzzles: all that files and commands know of them."""

from typing import TYPE_CHECKING, Any, cast

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.puzzle import Puzzle
from fastpuzzle._names import lazy_names

if TYPE_CHECKING:
    from fastpuzzle.dango._puzzle import DangoPuzzle
    from fastpuzzle.slide._puzzle import SlidePuzzle
    from fastpuzzle.tubes._puzzle import TubesPuzzle

    # Against the protocol:
    _CHECKED: tuple[type[Puzzle], ...] = SlidePuzzle, DangoPuzzle, TubesPuzzle

__all__ = ["PUZZLES", "DangoPuzzle", "SlidePuzzle", "TubesPuzzle", "open_puzzle"]

# Each package has its class in _puzzle.py, which loads on first use.
PUZZLES = {"slide": "SlidePuzzle", "dango": "DangoPuzzle", "tubes": "TubesPuzzle"}

_load, __dir__ = lazy_names(__name__, {f"{name}._puzzle": [kind] for name, kind in PUZZLES.items()})
if not TYPE_CHECKING:
    __getattr__ = _load


def open_puzzle(name: object, **options: Any) -> Puzzle:
    """An option that belongs to another puzzle is refused."""
    if not isinstance(name, str) or name not in PUZZLES:
        names = " or ".join(f'"{known}"' for known in PUZZLES)
        raise InvalidInputError(f"puzzle must be {names}, not {brief(name)}")
    kind = cast(type[Puzzle], _load(PUZZLES[name]))
    for option in options.keys() - kind.options_type.declared.keys():
        raise InvalidInputError(f"{option} does not apply to the {name} puzzle")
    return kind(**options)
