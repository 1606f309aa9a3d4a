"""Columns of results with no Python object for each row, which any format can write."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Int32, Int64, UInt8, UInt32
from fastpuzzle._model.column import TextColumn

FormatName: TypeAlias = Literal["csv", "tsv", "jsonl", "parquet", "xlsx"]
FORMATS: tuple[FormatName, ...] = get_args(FormatName)
# What a column holds. The last three are lists of moves.
Kind: TypeAlias = Literal["text", "count", "large count", "tiles", "words", "pairs"]


class DictionaryColumn(NamedTuple):
    """Texts, most of which repeat. Row i has `names[numbers[i]]`."""

    names: Sequence[str]
    numbers: Int32 | UInt8

    def column(self) -> TextColumn:
        return TextColumn.of(list(self.names)).take(self.numbers.astype(np.int32, copy=False))

    def array(self) -> NDArray[Any]:
        return np.array(self.names, object)[self.numbers]

    def tally(self) -> list[int]:
        """How many rows have each name."""
        counts: list[int] = np.bincount(self.numbers, minlength=len(self.names)).tolist()
        return counts

    def describe(self) -> str:
        """Such as "3, 2 optimal, 1 invalid"."""
        counts = zip(self.names, self.tally(), strict=True)
        return ", ".join([f"{len(self.numbers):,}", *(f"{n:,} {name}" for name, n in counts if n)])

    def with_texts(self, texts: dict[int, str]) -> "DictionaryColumn":
        """By row. Rows past the end are left out."""
        added: dict[str, int] = {}
        numbers = self.numbers.astype(np.int32)
        for row, text in texts.items():
            if row < len(numbers):
                numbers[row] = added.setdefault(text, len(self.names) + len(added))
        return DictionaryColumn([*self.names, *added], numbers)


def counts_as_list(counts: Int32 | Int64) -> list[int | None]:
    """A count of -1 stands for none."""
    return [None if count < 0 else count for count in counts.tolist()]


class MoveLists(NamedTuple):
    """Row i has the moves `names[symbol]`, for `symbols[offsets[i]:offsets[i + 1]]`."""

    names: Sequence[Any]  # numbers, texts, or pairs of numbers
    symbols: UInt8 | UInt32
    offsets: Int64
