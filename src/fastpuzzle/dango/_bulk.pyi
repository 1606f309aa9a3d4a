from collections.abc import Hashable

from fastpuzzle._model import Int64, UInt8
from fastpuzzle._model.column import TextColumn

def as_symbols(
    values: list[object], symbols: dict[Hashable, int], list_type: type
) -> TextColumn: ...
def read_clean_problems(
    starts: TextColumn,
    goals: TextColumn,
    rules_of_row: UInt8,
    rules: UInt8,
    kinds: UInt8,
    words: bytes,
) -> tuple[UInt8, Int64]: ...
