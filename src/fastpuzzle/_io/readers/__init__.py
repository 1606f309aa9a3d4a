"""One reader for each input format. `open_input` chooses among them by a file's first bytes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile

from fastpuzzle._io.chunk import Input
from fastpuzzle._io.detect.foreign import PARQUET, WORKBOOK
from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.readers.text import read_text
from fastpuzzle._io.source import Bytes, Text
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.sniffer import Sniffer

_MAX_JSON_IN_MEMORY = 8 << 20


@contextmanager
def open_input(
    stream: Bytes, encoding: str | None, sniffer: Sniffer, hints: Hints
) -> Iterator[Input]:
    if re.match(WORKBOOK, stream.first, re.DOTALL):
        from fastpuzzle._io.readers.workbook import read_workbook

        with stream.seekable() as file:
            yield read_workbook(file, sniffer, hints)
    elif hints.sheet is not None:
        raise InvalidInputError("--sheet applies only to a workbook (.xlsx)")
    elif re.match(PARQUET, stream.first):
        from fastpuzzle._io.readers.parquet import read_parquet

        with stream.seekable() as file:
            yield read_parquet(file, stream.check_unchanged, sniffer, hints)
    elif _is_json((text := Text(stream, encoding)).start, sniffer):
        from fastpuzzle._io.readers.json_input import read_json

        with SpooledTemporaryFile(_MAX_JSON_IN_MEMORY) as file:
            yield read_json(text, file, sniffer, hints)
    else:
        yield read_text(text, sniffer, hints)


def _is_json(start: str, sniffer: Sniffer) -> bool:
    if "{" not in start and "[" not in start:  # so that plain CSV need not import msgspec
        return False
    from fastpuzzle._io.readers.json_records import holds_records

    return holds_records(start, sniffer)
