"""Reading JSON records as a table. Their keys may differ, so a first pass finds them all."""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any

from fastpuzzle._io.chunk import MAX_CHUNK_CHARACTERS, MAX_CHUNK_ROWS, Input
from fastpuzzle._io.detect.layout import SNIFFED_ROWS, Hints, named_columns, notes_on_columns
from fastpuzzle._io.json_values import as_cell, as_json
from fastpuzzle._io.readers.json_records import JsonRecord, read_records
from fastpuzzle._io.source import Bytes, Text
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, LimitError, PuzzleError
from fastpuzzle._model.rows import Column, Rows
from fastpuzzle._model.sniffer import Columns, Sniffer

if TYPE_CHECKING:
    import pyarrow as pa

_RECORDS_BETWEEN_LOGS = 4096  # the log tells the terminal that a long pass is no stalled search
_MAX_KEYS = 30_000
_USUAL_CHARACTERS = 200  # assumed for a record whose text is not kept

_log = logging.getLogger("fastpuzzle")


class RecordChunk:
    def __init__(self, names: list[str], records: list[JsonRecord]) -> None:
        self._names, self._records = names, records

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, rows: slice) -> "RecordChunk":
        return RecordChunk(self._names, self._records[rows])

    def problems(self, columns: Columns) -> Rows:
        starts = self._positions(columns.start, "position")
        for row, record in enumerate(self._records):
            if record.error is not None:
                starts[row] = InvalidInputError(record.error)
        own: dict[str, Column] = {name: self.values(c) for name, c in columns.options.items()}
        return Rows(starts, self._positions(columns.goal, "goal") if columns.goal else None, own)

    def values(self, column: int) -> list[Any]:
        name = self._names[column]
        return [record.members.get(name) for record in self._records]

    def cells(self) -> list[tuple[TextColumn, int]]:
        cells = [as_cell(row.members.get(name)) for row in self._records for name in self._names]
        return [(TextColumn.of(cells), len(self._names))]

    def objects(self, keys: list[bytes]) -> TextColumn:
        texts = (record.text or as_json(record.members) for record in self._records)
        return TextColumn.of([text[:-1].rstrip() for text in texts])

    def arrays(self, schema: "pa.Schema") -> "list[pa.Array]":
        from fastpuzzle._io.arrow import from_values

        return [from_values(self.values(column), field) for column, field in enumerate(schema)]

    def _positions(self, columns: tuple[int, ...], what: str) -> list[Any]:
        """Each record's position. A null cell is a board's blank, but a missing key is an error."""
        names = [self._names[column] for column in columns]
        missing = InvalidInputError(f"the record has no {what} under {as_json(names[0])}")
        if len(names) == 1:
            return [missing if value is None else value for value in self.values(columns[0])]
        return [
            [members[name] for name in names] if all(name in members for name in names) else missing
            for members, _, _ in self._records
        ]


def read_json(
    file: IO[bytes],
    check_unchanged: Callable[[], None],
    encoding: str,
    sniffer: Sniffer,
    hints: Hints,
) -> Input:
    def records() -> Iterator[JsonRecord]:
        """Make one pass over the file."""
        check_unchanged()
        file.seek(0)
        for count, record in enumerate(read_records(Text(Bytes(file), encoding), sniffer)):
            if not count % _RECORDS_BETWEEN_LOGS:
                _log.debug("%d records have been read", count, extra={"is_reading": True})
            yield record

    def batches() -> Iterator[list[list[Any]]]:
        """Yield the columns of each chunk. The pass that reads the rows then goes on unharmed."""
        place = file.tell()
        with suppress(PuzzleError, OSError):  # that pass will meet the error too
            for chunk in _chunks(names, records()):
                yield list(map(chunk.values, range(len(names))))
        file.seek(place)

    def schema() -> "pa.Schema":
        from fastpuzzle._io.arrow import schema_of

        return schema_of(names, batches())

    names, examples = _keys_and_examples(records())
    rows = [[record.members.get(name) for name in names] for record in examples]
    columns = named_columns(names, rows, sniffer, hints)
    notes = ["format: JSON", f"encoding: {encoding}", *notes_on_columns(names, columns, sniffer)]
    return Input(names, columns, _chunks(names, records()), schema, lambda: notes)


def _chunks(names: list[str], records: Iterator[JsonRecord]) -> Generator[RecordChunk, int, None]:
    taken: list[JsonRecord] = []
    characters = 0
    try:
        for record in records:
            taken.append(record)
            characters += len(record.text) if record.text else _USUAL_CHARACTERS
            if characters > MAX_CHUNK_CHARACTERS or len(taken) == MAX_CHUNK_ROWS:
                yield RecordChunk(names, taken)
                taken, characters = [], 0
    except (PuzzleError, OSError):
        yield RecordChunk(names, taken)
        raise
    yield RecordChunk(names, taken)


def _keys_and_examples(records: Iterator[JsonRecord]) -> tuple[list[str], list[JsonRecord]]:
    """Find all keys. The examples are the first valid records, and some that bring a new key."""
    keys: dict[str, Any] = {}
    examples: list[JsonRecord] = []
    errors: list[Exception] = []
    known = keys.keys()
    try:
        for record in records:
            if len(examples) < SNIFFED_ROWS or not known >= record.members.keys():
                keys |= dict.fromkeys(record.members)
                if record.error is None and len(examples) < 2 * SNIFFED_ROWS:
                    examples.append(record)
                elif record.error is not None and not errors:
                    errors.append(InvalidInputError(record.error))
                if len(keys) > _MAX_KEYS:
                    break
    except PuzzleError as error:  # the next pass meets it again, after the rows before it
        errors.append(error)
    if len(keys) > _MAX_KEYS:
        raise LimitError(f"the records have over {_MAX_KEYS:,} different keys")
    if not examples:
        raise errors[0] if errors else InvalidInputError("the file has no rows")
    return list(keys), examples
