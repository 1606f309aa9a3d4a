"""Converting between Arrow arrays and our own. Importing this needs pyarrow, which is optional.

Arrays are made from buffers, because `pyarrow.array` would import pandas.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._io.json_values import as_cell, as_json
from fastpuzzle._model import Bool, Int64
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    raise InvalidInputError(
        'Parquet needs pyarrow: pip install pyarrow, or install fastpuzzle with "[parquet]"'
    ) from None

__all__ = ["pa", "pq"]

LIST_TYPES = pa.ListType, pa.LargeListType, pa.FixedSizeListType
_HOLDS_JSON = {b"fastpuzzle": b"json"}  # marks a column whose values have no one type
_CONVERSION_ERRORS = (pa.ArrowException, ValueError, TypeError, OverflowError)


@contextmanager
def refusing(what: str) -> Iterator[None]:
    """Turn pyarrow's errors about data into an InvalidInputError that begins with `what`.

    pyarrow reports damaged data as an OSError without an errno.
    """
    try:
        yield
    except (*_CONVERSION_ERRORS, OSError) as error:
        if isinstance(error, InvalidInputError | MemoryError) or getattr(error, "errno", None):
            raise
        raise InvalidInputError(f"{what}: {error!s:.300}") from None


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


def schema_of(names: list[str], batches: Iterable[list[list[Any]]]) -> pa.Schema:
    """Infer a schema from batches of columns of Python values. Mixed types become JSON text."""
    kinds: list[pa.DataType | None] = [pa.null()] * len(names)
    for columns in batches:
        kinds = list(map(_widened, kinds, columns))
    return pa.schema(
        pa.field(name, pa.string(), metadata=_HOLDS_JSON)
        if kind is None or "struct<>" in str(kind)  # which Parquet cannot hold
        else pa.field(name, kind)
        for name, kind in zip(names, kinds, strict=True)
    )


def _widened(kind: pa.DataType | None, values: list[Any]) -> pa.DataType | None:
    """The Arrow type that holds both `kind` and the values, or None if there is none."""
    types = set(map(type, values)) - {type(None)}
    if kind is None or (bool in types and len(types) > 1):
        return None
    try:
        both = [pa.schema([("", each)]) for each in (kind, pa.array(values).type)]
        return pa.unify_schemas(both, promote_options="permissive").types[0]
    except _CONVERSION_ERRORS:
        return None


def from_values(values: list[Any], field: pa.Field) -> pa.Array:
    """Convert Python values to an array of the type that `schema_of` gave their field."""
    if field.metadata == _HOLDS_JSON:
        cells = (value if value is None else as_cell(value) for value in values)
        values = [cell and cell.encode("utf-8", "backslashreplace") for cell in cells]
    with refusing(f"the values of {as_json(field.name)} have no one type in Parquet"):
        return pa.array(values, field.type)
