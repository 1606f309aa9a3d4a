"""JSON as a table. Records may differ in their keys, so a first pass finds them all."""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import IO, TYPE_CHECKING, Any

from fastpuzzle._io.chunk import ChunkSource
from fastpuzzle._io.detect.layout import Hints, named_columns, notes_on_columns
from fastpuzzle._io.json_values import as_cell, as_json
from fastpuzzle._io.lines import Bytes, Text
from fastpuzzle._io.readers.json_records import JsonRecord, read_records
from fastpuzzle._io.records import MAX_CHUNK_CHARACTERS
from fastpuzzle._model.batch import Column, Rows
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.errors import InvalidInputError, LimitError, PuzzleError
from fastpuzzle._model.puzzle import Columns, Sniffer
from fastpuzzle._runtime.rows import SAMPLE_ROWS

if TYPE_CHECKING:
    import pyarrow as pa

_RECORDS_JUDGED = 60
_RECORDS_BETWEEN_SIGNS = 4096  # that a long pass is no stalled search
_MAX_KEYS = 30_000
_USUAL_CHARACTERS = 200  # of a record whose text is not kept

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
            if record.fault is not None:
                starts[row] = InvalidInputError(record.fault)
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
        """A null among a board's cells is its blank, but a key that is missing is not."""
        names = [self._names[column] for column in columns]
        missing = InvalidInputError(f"the record has no {what} under {as_json(names[0])}")
        if len(names) == 1:
            return [missing if value is None else value for value in self.values(columns[0])]
        return [
            [members[name] for name in names] if all(name in members for name in names) else missing
            for members, _, _ in self._records
        ]


class RecordSource(ChunkSource):
    def __init__(self, names: list[str], records: Iterator[JsonRecord]) -> None:
        self._names, self._records = names, records

    def take(self, count: int) -> RecordChunk:
        taken: list[JsonRecord] = []
        characters = 0
        try:
            for record in islice(self._records, count):
                taken.append(record)
                characters += len(record.text) if record.text else _USUAL_CHARACTERS
                if characters > MAX_CHUNK_CHARACTERS:
                    break
        except (PuzzleError, OSError) as error:
            self.fault = error
        return RecordChunk(self._names, taken)


class JsonInput:
    wants_mark = False

    def __init__(
        self, file: IO[bytes], origin: Bytes, encoding: str | None, puzzle: Sniffer, hints: Hints
    ) -> None:
        self._text: Text  # of the latest pass
        self._file, self._origin, self._encoding, self._puzzle = file, origin, encoding, puzzle
        self.names, examples = self._survey()
        rows = [[record.members.get(name) for name in self.names] for record in examples]
        self.columns = named_columns(self.names, rows, puzzle, hints)
        self._notes = notes_on_columns(self.names, self.columns, puzzle)

    def sample(self) -> RecordChunk:
        return self.rows().take(SAMPLE_ROWS)

    def rows(self) -> RecordSource:
        return RecordSource(self.names, self._records())

    def schema(self) -> "pa.Schema":
        from fastpuzzle._io.arrow import schema_of

        source = self.rows()
        chunks = iter(lambda: source.take(10_000) or None, None)
        slabs = (list(map(chunk.values, range(len(self.names)))) for chunk in chunks)
        return schema_of(self.names, slabs)

    def notes(self) -> list[str]:
        return ["format: JSON", f"encoding: {self._text.encoding}", *self._notes]

    def _records(self) -> Iterator[JsonRecord]:
        self._text = Text(self._origin.again(self._file), self._encoding)
        for count, record in enumerate(read_records(self._text, self._puzzle)):
            if not count % _RECORDS_BETWEEN_SIGNS:
                _log.debug("%d records have been read", count, extra={"is_reading": True})
            yield record

    def _survey(self) -> tuple[list[str], list[JsonRecord]]:
        """All keys; and the first sound records, with those that bring a new key."""
        keys: dict[str, Any] = {}
        examples: list[JsonRecord] = []
        faults: list[Exception] = []
        known, records = keys.keys(), self._records()
        try:
            for record in records:
                if len(examples) < _RECORDS_JUDGED or not known >= record.members.keys():
                    keys |= dict.fromkeys(record.members)
                    if record.fault is None and len(examples) < 2 * _RECORDS_JUDGED:
                        examples.append(record)
                    elif record.fault is not None and not faults:
                        faults.append(InvalidInputError(record.fault))
                    if len(keys) > _MAX_KEYS:
                        break
        except PuzzleError as error:  # reading meets it again, after the rows before it
            faults.append(error)
        if len(keys) > _MAX_KEYS:
            raise LimitError(f"the records have over {_MAX_KEYS:,} different keys")
        if not examples:
            raise faults[0] if faults else InvalidInputError("the file has no rows")
        return list(keys), examples
