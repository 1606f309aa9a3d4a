"""One reader for each input format. `open_input` chooses among them by a file's first bytes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from fastpuzzle._io.chunk import Input
from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.readers.json_records import holds_records
from fastpuzzle._io.readers.text import read_text
from fastpuzzle._io.source import Bytes, Text
from fastpuzzle._model.sniffer import Sniffer

_PARQUET = re.compile(rb"PAR1[\x15\x00]")


@contextmanager
def open_input(
    stream: Bytes, encoding: str | None, sniffer: Sniffer, hints: Hints
) -> Iterator[Input]:
    if _PARQUET.match(stream.first):
        from fastpuzzle._io.readers.parquet import read_parquet

        with stream.rewindable(may_be_compressed=False) as file:
            yield read_parquet(file, stream.check_unchanged, sniffer, hints)
    elif holds_records((text := Text(stream, encoding)).start, sniffer):
        from fastpuzzle._io.readers.json_input import read_json

        with stream.rewindable(may_be_compressed=True) as file:
            yield read_json(file, stream.check_unchanged, text.encoding, sniffer, hints)
    else:
        yield read_text(text, sniffer, hints)
