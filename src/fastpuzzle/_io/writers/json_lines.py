"""JSON Lines: each row is an object, with the input's own keys and then the results."""

import json
from collections import Counter
from collections.abc import Iterable

import numpy as np

from fastpuzzle._io._write import concatenate
from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.json_values import as_json
from fastpuzzle._io.tasks import Field, MovesField
from fastpuzzle._io.writers.writer import Heading, TextWriter, counts_as_text
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.fields import DictionaryColumn


class JsonLinesWriter(TextWriter):
    def __init__(self, heading: Heading) -> None:
        self._heading = heading
        self._keys = list(map(_key, heading.distinct_names()))

    def encode(self, chunk: Chunk, fields: list[Field]) -> bytes:
        objects = chunk.objects(self._keys)
        parts: list[TextColumn | bytes] = [objects]
        for number, (name, field) in enumerate(zip(self._heading.results, fields, strict=True)):
            parts += [b", " if number else _commas(objects), _key(name) + b": ", *_values(field)]
        return concatenate(len(chunk), [*parts, b"}\n"]).data.tobytes()

    def recover_lines(self, lines: Iterable[bytes], sample: Chunk) -> tuple[int, Counter[str]]:
        kept: Counter[str] = Counter()
        end, expected = 0, iter(sample.objects(self._keys))
        first_result = next(iter(self._heading.results))
        for line in lines:
            try:
                outcome = json.loads(line)[first_result]
            except (ValueError, LookupError, TypeError):  # the row that was being written
                break
            if not line.endswith(b"\n") or outcome not in self._heading.outcomes:
                break
            if not line.startswith(next(expected, "").encode()):
                return 0, Counter()
            kept[outcome] += 1
            end += len(line)
        return end, kept


def _key(name: str) -> bytes:
    return as_json(name).encode("utf-8", "backslashreplace")


def _commas(objects: TextColumn) -> TextColumn:
    """An object without members needs none."""
    return _either(objects.ends - objects.starts > len("{"), ", ", "")


def _values(field: Field) -> list[TextColumn]:
    if isinstance(field, DictionaryColumn):
        return [field._replace(names=list(map(as_json, field.names))).column()]
    if not isinstance(field, MovesField):
        return [counts_as_text(field, "null")]
    names, symbols, offsets = field.lists()
    items = TextColumn.of([f"{as_json(name)}, " for name in names]).spell(symbols, offsets, False)
    items = TextColumn(items.data, items.starts, np.maximum(items.starts, items.ends - len(", ")))
    is_solved = field.answers.lengths >= 0
    return [_either(is_solved, "[", "null"), items, _either(is_solved, "]", "")]


def _either(is_first: np.ndarray, first: str, second: str) -> TextColumn:
    return TextColumn.of([second, first]).take(is_first.astype(np.int32))
