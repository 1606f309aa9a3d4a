"""One reader for each format, and the choice among them by a file's first bytes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from fastpuzzle._io.chunk import Input
from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.lines import Bytes, Text
from fastpuzzle._io.readers.json_records import holds_records
from fastpuzzle._io.readers.text import TextInput
from fastpuzzle._model.puzzle import Sniffer

_PARQUET = re.compile(rb"PAR1[\x15\x00]")


@contextmanager
def open_input(
    stream: Bytes, encoding: str | None, puzzle: Sniffer, hints: Hints
) -> Iterator[Input]:
    if _PARQUET.match(stream.first):
        from fastpuzzle._io.readers.parquet import ParquetInput

        with stream.rewindable(may_be_compressed=False) as file:
            yield ParquetInput(file, stream.check_unchanged, puzzle, hints)
    elif holds_records((text := Text(stream, encoding)).start, puzzle):
        from fastpuzzle._io.readers.json_input import JsonInput

        with stream.rewindable(may_be_compressed=True) as file:
            yield JsonInput(file, stream, None if stream.was_text else encoding, puzzle, hints)
    else:
        yield TextInput(text, puzzle, hints)
