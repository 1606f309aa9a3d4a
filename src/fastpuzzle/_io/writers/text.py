"""Writing CSV, TSV and JSON Lines, plain or gzipped. A run in any of these can be resumed."""

import codecs
import io
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from fastpuzzle._io._write import concatenate, csv_cells
from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.detect.columns import picked
from fastpuzzle._io.json_values import as_json
from fastpuzzle._io.records import CsvError, Delimited
from fastpuzzle._io.tasks import Field, MovesField
from fastpuzzle._io.writers.writer import Heading, Writer
from fastpuzzle._model import Bool, Int32, Int64, UInt8
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import DictionaryColumn

_GZIP = 16 + zlib.MAX_WBITS
_GZIP_LEVEL = 3  # for speed rather than size


class DelimitedWriter(Writer):
    def __init__(self, heading: Heading, delimiter: str, raw_cells: bool, has_mark: bool) -> None:
        self._heading, self._delimiter, self._raw_cells = heading, delimiter, raw_cells
        names = TextColumn.of([*heading.names, *heading.results])
        cells = self._escaped(names).joined()[0][:-1]  # without the last delimiter
        self.header = codecs.BOM_UTF8 * has_mark + cells.tobytes() + b"\n"

    def encode(self, chunk: Chunk, fields: list[Field]) -> UInt8:
        own = [self._escaped(cells.texts()) for cells in chunk.columns()]
        lines = concatenate(len(chunk), [*own, *map(self._cells, fields)])
        lines.data[lines.ends - 1] = ord("\n")  # for each row's last delimiter
        return lines.data

    def recover(self, file: Iterable[bytes], sample: Chunk) -> tuple[int, Counter[str]]:
        kept: Counter[str] = Counter()
        lines = iter(file)
        if b"".join(islice(lines, self.header.count(b"\n"))) != self.header:
            return 0, kept
        end = read = len(self.header)
        names, results, outcomes, start = self._heading
        expected = zip(*(sample.column(column).texts() for column in start), strict=True)

        def whole_lines() -> Iterator[str]:
            nonlocal read
            for line in lines:
                if not line.endswith(b"\n"):
                    return
                read += len(line)
                yield line.decode()

        with suppress(UnicodeError, CsvError):  # in the row that was being written
            for cells in Delimited(self._delimiter).reader(whole_lines(), strict=True):
                if len(cells) != len(names) + len(results) or cells[len(names)] not in outcomes:
                    break
                is_sampled = kept.total() < len(sample)
                if is_sampled and _unguarded(next(expected)) != _unguarded(picked(cells, start)):
                    return 0, Counter()
                kept[cells[len(names)]] += 1
                end = read
        return end, kept

    def _cells(self, field: Field) -> TextColumn:
        if isinstance(field, MovesField):
            return self._escaped(field.text())
        names, numbers = field if isinstance(field, DictionaryColumn) else _counts(field, "")
        return self._escaped(TextColumn.of(list(names))).take(numbers.astype(np.int64))

    def _escaped(self, cells: TextColumn) -> TextColumn:
        return csv_cells(cells, ord(self._delimiter), self._raw_cells)


def _unguarded(cells: Iterable[str]) -> list[str]:
    return [cell.lstrip("'") for cell in cells]


class JsonLinesWriter(Writer):
    """Each row is an object, with the input's own keys and then the results."""

    def __init__(self, heading: Heading) -> None:
        self._heading = heading
        self._keys = list(map(_json_key, heading.distinct_names()))

    def encode(self, chunk: Chunk, fields: list[Field]) -> UInt8:
        objects = self._open_objects(chunk)
        has_members = objects.ends - objects.starts > len("{")
        parts: list[TextColumn | bytes] = [objects, _either(has_members, ", ", "")]
        for name, field in zip(self._heading.results, fields, strict=True):
            parts += [_json_key(name) + b": ", *_json_values(field), b", "]
        return concatenate(len(chunk), [*parts[:-1], b"}\n"]).data

    def _open_objects(self, chunk: Chunk) -> TextColumn:
        """Write each row as an object without its closing brace."""
        if (whole := chunk.as_written()) is not None:
            return TextColumn(whole.data, whole.starts, whole.ends - 1)
        parts: list[TextColumn | bytes] = []
        for key, cells in zip(self._keys, chunk.columns(), strict=True):
            parts += [(b", " if parts else b"{") + key + b": ", cells.json()]
        return concatenate(len(chunk), parts)

    def recover(self, file: Iterable[bytes], sample: Chunk) -> tuple[int, Counter[str]]:
        from fastpuzzle._io.json_parser import parse_record

        kept: Counter[str] = Counter()
        end, expected = 0, iter(self._open_objects(sample))
        first_result = next(iter(self._heading.results))
        for line in file:
            try:
                record = parse_record(line.decode(), 1)
                outcome = record[first_result]
            except (ValueError, LookupError):  # in the row that was being written
                break
            if not line.endswith(b"\n") or outcome not in self._heading.outcomes:
                break
            if kept.total() < len(sample):
                own = parse_record(next(expected) + "}", 1)
                if not own.items() <= record.items():
                    return 0, Counter()
            kept[outcome] += 1
            end += len(line)
        return end, kept


def _json_key(name: str) -> bytes:
    return as_json(name).encode("utf-8", "backslashreplace")


def _json_values(field: Field) -> list[TextColumn]:
    """Return columns that, when concatenated, hold each row's JSON value."""
    if isinstance(field, DictionaryColumn):
        return [field._replace(names=list(map(as_json, field.names))).column()]
    if not isinstance(field, MovesField):
        return [_counts(field, "null").column()]
    names, symbols, offsets = field.lists()
    items = TextColumn.of([f"{as_json(name)}, " for name in names]).spell(symbols, offsets, False)
    items = TextColumn(items.data, items.starts, np.maximum(items.starts, items.ends - len(", ")))
    is_solved = field.results.lengths >= 0
    return [_either(is_solved, "[", "null"), items, _either(is_solved, "]", "")]


def _either(is_first: Bool, first: str, second: str) -> TextColumn:
    return TextColumn.of([second, first]).take(is_first.astype(np.int32))


def _counts(counts: Int32 | Int64, missing: str) -> DictionaryColumn:
    """Write counts as text. A count of -1 is written as `missing`."""
    most = int(counts.max(initial=0))
    if most > len(counts):
        texts = [missing if each < 0 else str(each) for each in counts.tolist()]
        return DictionaryColumn(texts, np.arange(len(counts), dtype=np.int32))
    return DictionaryColumn([*map(str, range(most + 1)), missing], counts.astype(np.int32))


class GzipWriter(Writer):
    """Compresses each chunk as one gzip member, so that workers compress and a run can resume."""

    def __init__(self, inner: Writer) -> None:
        self._inner, self.header = inner, zlib.compress(inner.header, _GZIP_LEVEL, _GZIP)

    def encode(self, chunk: Chunk, fields: list[Field]) -> bytes:
        return zlib.compress(self._inner.encode(chunk, fields), _GZIP_LEVEL, _GZIP)

    def recover(self, file: Iterable[bytes], sample: Chunk) -> tuple[int, Counter[str]]:
        end = size = 0  # of the whole members, and of their text

        def lines() -> Iterator[bytes]:
            nonlocal end, size
            for end, text in _members(file):  # noqa: B007
                size += len(text)
                yield from io.BytesIO(text)

        sound_size, kept = self._inner.recover(lines(), sample)
        return (end, kept) if sound_size == size else (0, Counter())


def _members(pieces: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Yield where each whole gzip member ends, and its text. Stop at any damage."""
    decompressor, text, read = zlib.decompressobj(_GZIP), bytearray(), 0
    with suppress(zlib.error):
        for piece in pieces:
            read += len(piece)
            text += decompressor.decompress(piece)
            while decompressor.eof:
                unused = decompressor.unused_data
                yield read - len(unused), bytes(text)
                decompressor = zlib.decompressobj(_GZIP)
                text = bytearray(decompressor.decompress(unused))
