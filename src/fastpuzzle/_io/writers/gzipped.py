"""Any text format, gzipped. Each chunk is a member, so workers compress and a run can resume."""

import io
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO

from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.tasks import Field
from fastpuzzle._io.writers.writer import TextWriter, Writer

_GZIP = 16 + zlib.MAX_WBITS
_LEVEL = 3  # for speed rather than size
_BLOCK = 1 << 16


class GzipWriter(Writer):
    def __init__(self, inner: TextWriter) -> None:
        self._inner, self.header = inner, _member(inner.header)

    def encode(self, chunk: Chunk, fields: list[Field]) -> bytes:
        return _member(self._inner.encode(chunk, fields))

    def recover(self, file: BinaryIO, sample: Chunk) -> tuple[int, Counter[str]]:
        end = size = 0  # of the whole members, and of their text

        def lines() -> Iterator[bytes]:
            nonlocal end, size
            for end, text in _members(file):  # noqa: B007
                size += len(text)
                yield from io.BytesIO(text)

        sound_size, kept = self._inner.recover_lines(lines(), sample)
        return (end, kept) if sound_size == size else (0, Counter())


def _member(text: bytes) -> bytes:
    return zlib.compress(text, _LEVEL, _GZIP)


def _members(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Where each whole member ends, and its text."""
    unread = b""
    while True:
        decompressor, parts = zlib.decompressobj(_GZIP), []
        while not decompressor.eof:
            if not (block := unread or file.read(_BLOCK)):
                return
            try:
                parts.append(decompressor.decompress(block))
            except zlib.error:
                return
            unread = decompressor.unused_data
        yield file.tell() - len(unread), b"".join(parts)
