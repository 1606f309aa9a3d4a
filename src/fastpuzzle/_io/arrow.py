"""Converting between Arrow arrays and our own. Importing this needs pyarrow, which is optional.

Arrays are made from buffers, because `pyarrow.array` would import pandas.
"""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._io.json_values import as_cell, as_json
from fastpuzzle._io.source import refusing
from fastpuzzle._model import Bool, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import missing_extra

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    raise missing_extra("Parquet", "pyarrow", "parquet") from None

__all__ = ["pa", "pq"]

LIST_TYPES = pa.ListType, pa.LargeListType, pa.FixedSizeListType
_HOLDS_JSON = {b"fastpuzzle": b"json"}  # marks a column whose values have no one type
_MAX_NESTED_KEYS = 1000  # in one column
# The Arrow type for the Python types that are found in one place. 53 marks an integer of over 53
# bits, which a float would round. 63 marks one that int64 cannot hold, so it has no entry.
_TYPES = {
    frozenset(kinds): arrow_type
    for *kinds, arrow_type in [
        (pa.null(),),
        (str, pa.string()),
        (bool, pa.bool_()),
        (int, pa.int64()),
        (int, 53, pa.int64()),
        (float, pa.float64()),
        (int, float, pa.float64()),
        (datetime.date, pa.date32()),
        (datetime.datetime, pa.timestamp("us")),
        (datetime.time, pa.time64("us")),
        (datetime.timedelta, pa.duration("us")),
    ]
}


def from_numbers(numbers: NDArray[Any], is_valid: Bool | None = None) -> pa.Array:
    buffers = [_validity(is_valid), pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def from_texts(texts: TextColumn) -> pa.Array:
    data, offsets = texts.joined()
    buffers = [None, _offsets(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def from_lists(items: pa.Array, offsets: Int64, is_valid: Bool | None = None) -> pa.Array:
    buffers, rows = [_validity(is_valid), _offsets(offsets)], len(offsets) - 1
    return pa.Array.from_buffers(pa.list_(items.type), rows, buffers, children=[items])


def _validity(is_valid: Bool | None) -> pa.Buffer | None:
    if is_valid is None or is_valid.all():
        return None
    return pa.py_buffer(np.packbits(is_valid, bitorder="little"))


def _offsets(offsets: Int64) -> pa.Buffer:
    if offsets[-1] >> 31:
        raise MemoryError
    return pa.py_buffer(offsets.astype(np.int32))


def is_text(array: pa.Array) -> bool:
    return bool(pa.types.is_string(array.type) or pa.types.is_large_string(array.type))


def is_list(array: pa.Array) -> bool:
    return isinstance(array.type, LIST_TYPES)


def as_numbers(array: pa.Array) -> NDArray[Any]:
    """View an array of integers that has no nulls as a NumPy array."""
    kind = "i" if pa.types.is_signed_integer(array.type) else "u"
    return _view(array.buffers()[1], f"{kind}{array.type.byte_width}")[array.offset :][: len(array)]


def as_texts(array: pa.Array, null: Any = None) -> TextColumn:
    """View an array of strings as a TextColumn, with `null` in place of its nulls."""
    _, offsets, data = array.buffers()
    width = np.int32 if pa.types.is_string(array.type) else np.int64
    bounds = _view(offsets, width)[array.offset :][: len(array) + 1].astype(np.int64)
    others = dict.fromkeys(null_rows(array), null)
    return TextColumn(_view(data, np.uint8), bounds[:-1], bounds[1:], others)


def list_offsets(array: pa.Array) -> Int64:
    """Where each list begins in `array.values`, and then where the last one ends."""
    if isinstance(array, pa.FixedSizeListArray):
        rows = np.arange(array.offset, array.offset + len(array) + 1, dtype=np.int64)
        return rows * int(array.type.list_size)
    return as_numbers(array.offsets).astype(np.int64)


def null_rows(array: pa.Array) -> list[int]:
    if not array.null_count:
        return []
    bits = np.unpackbits(_view(array.buffers()[0], np.uint8), bitorder="little")
    rows: list[int] = np.flatnonzero(bits[array.offset :][: len(array)] == 0).tolist()
    return rows


def _view(buffer: Any, dtype: Any) -> NDArray[Any]:
    size = 0 if buffer is None else buffer.size // np.dtype(dtype).itemsize
    return np.frombuffer(buffer, dtype, size) if size else np.zeros(1, dtype)


def pandas_metadata(schema: pa.Schema) -> dict[str, Any]:
    with suppress(ValueError, TypeError):
        return dict(schema.pandas_metadata or {})
    return {}


def schema_of(names: list[str], chunks: Iterable[Callable[[int], Any]]) -> pa.Schema:
    """Infer a schema from each chunk's `Cells`, by column. Mixed types become JSON text."""
    found: list[dict[tuple[Any, ...], set[Any]]] = [defaultdict(set) for _ in names]
    for cells_of in chunks:
        for column, kinds in enumerate(found):
            _note_kinds(kinds, (), cells_of(column).values())
    schema = []
    for name, kinds in zip(names, found, strict=True):
        try:
            schema.append(pa.field(name, _type_at(kinds, ())))
        except KeyError:
            schema.append(pa.field(name, pa.string(), metadata=_HOLDS_JSON))
    return pa.schema(schema)


def _note_kinds(kinds: dict[Any, set[Any]], path: tuple[Any, ...], values: list[Any]) -> None:
    """Note the types of the values, and of all within them. In a path, None is a list's items."""
    if len(kinds) > _MAX_NESTED_KEYS:
        return
    own = kinds[path]
    own |= set(map(type, values)) - {type(None)}
    within: dict[str | None, list[Any]] = defaultdict(list)
    if own == {list}:
        within[None] += chain.from_iterable(filter(None, values))
    elif own == {dict}:
        for key, value in chain.from_iterable(map(dict.items, filter(None, values))):
            within[key].append(value)
    elif own <= {int, float, 53} and (whole := [each for each in values if type(each) is int]):
        own |= {bits for bits in (53, 63) if max(max(whole), ~min(whole)) >> bits}
    for key, inner in within.items():
        _note_kinds(kinds, (*path, key), inner)


def _type_at(kinds: dict[Any, set[Any]], path: tuple[Any, ...]) -> pa.DataType:
    """Raises KeyError if no one type holds all values."""
    keys = [other[-1] for other in kinds if other and other[:-1] == path]
    if keys and len(kinds) <= _MAX_NESTED_KEYS and len(kinds[path]) == 1:
        inner = {key: _type_at(kinds, (*path, key)) for key in keys}
        return pa.list_(inner[None]) if None in inner else pa.struct(inner)
    return _TYPES[frozenset(kinds[path])]


def from_values(values: list[Any], field: pa.Field) -> pa.Array:
    """Convert Python values to an array of the type that `schema_of` gave their field."""
    if field.metadata == _HOLDS_JSON:
        cells = (value if value is None else as_cell(value) for value in values)
        values = [cell and cell.encode("utf-8", "backslashreplace") for cell in cells]
    with refusing(f"the values of {as_json(field.name)} have no one type in Parquet"):
        return pa.array(values, field.type)
