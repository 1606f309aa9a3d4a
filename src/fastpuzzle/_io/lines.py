"""A file, a pipe or a gzip stream as blocks of whole lines."""

import gzip
import io
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeAlias

from fastpuzzle._io.detect.encoding import Decoder, refuse_by_bytes, refuse_by_text
from fastpuzzle._model.errors import InvalidInputError, LimitError

File: TypeAlias = str | os.PathLike[str] | IO[Any]

LONGEST_ROW = 32 << 20
_BLOCK = 256 << 10


def path_of(file: File | None) -> Path | None:
    """None for an open file or for "-", the standard stream."""
    return Path(file) if isinstance(file, str | os.PathLike) and file != "-" else None


def row_too_long(line: int) -> LimitError:
    return LimitError(f"the row at line {line} is longer than the limit of 32 MiB")


class Text:
    """Iterating gives blocks that end at line ends, and `head` is the first of them."""

    def __init__(
        self, read: Callable[[int], bytes], encoding: str | None, fingerprint: str | None
    ) -> None:
        self._read, self.fingerprint = read, fingerprint
        self._first = read(_BLOCK)
        refuse_by_bytes(self._first)
        self.decoder = Decoder(encoding, self._first)
        self._blocks = self._whole_lines()
        self.head = next(self._blocks, "").removeprefix("\N{BYTE ORDER MARK}")
        self.head_is_all = len(self._first) < _BLOCK

    def __iter__(self) -> Iterator[str]:
        yield self.head
        yield from self._blocks

    def _whole_lines(self) -> Iterator[str]:
        block, line = self._first, 1
        open_line: list[str] = []
        while True:
            final = len(block) < _BLOCK
            text = self.decoder.decode(block, final, line)
            if final:
                yield "".join([*open_line, text]).removesuffix("\x1a")  # DOS's end of file
                return
            # A CR at the very end may be half of a CRLF.
            end = max(text.rfind("\n"), text.rfind("\r", 0, len(text) - 1)) + 1
            if end:
                yield "".join([*open_line, text[:end]])
                line += text.count("\n") or text.count("\r")
                open_line = []
            open_line.append(text[end:])
            if len(open_line) * _BLOCK > LONGEST_ROW + _BLOCK:
                raise row_too_long(line)
            block = self._read(_BLOCK)


class _Bytes(io.RawIOBase):
    """Any open file as bytes, with a look at its start. It notices if the file is rewritten.

    Attributes:
        fingerprint: if it is wanted, the hash of the whole file, which what is read must match.
    """

    def __init__(self, file: IO[Any], wants_fingerprint: bool) -> None:
        self._file = file
        self._digest: Any = None
        self.fingerprint: str | None = None
        if wants_fingerprint:
            import xxhash

            self._digest = xxhash.xxh3_128()
            while block := file.read(1 << 20):
                self._digest.update(block)
            self.fingerprint = self._digest.hexdigest()
            self._digest.reset()
            file.seek(0)
        start = file.read(2)
        self._stamp = _stamp_of(file)
        self.was_text = isinstance(start, str)
        self.start = self._waiting = self._encoded(start)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._waiting or self._encoded(self._file.read(len(buffer)))
        size = min(len(data), len(buffer))
        if self._digest is not None:
            self._digest.update(data[:size])
        is_other = not data and self._digest and self._digest.hexdigest() != self.fingerprint
        if is_other or (self._stamp and _stamp_of(self._file) != self._stamp):
            raise InvalidInputError("the input changed while it was being read; run again")
        buffer[:size], self._waiting = data[:size], data[size:]
        return size

    @staticmethod
    def _encoded(data: str | bytes) -> bytes:
        return data.encode("utf-8", "replace") if isinstance(data, str) else data


def _stamp_of(file: IO[Any]) -> tuple[int, int] | None:
    """What any write to a file on disk changes."""
    with suppress(OSError, AttributeError, ValueError):
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_size, status.st_mtime_ns
    return None


@contextmanager
def open_text(
    source: File,
    encoding: str | None = None,
    wants_fingerprint: bool = False,
    any_text: bool = False,
) -> Iterator[Text]:
    """Text that cannot hold positions, such as JSON with named fields, needs `any_text`."""
    with ExitStack() as stack:
        file: Any = source
        if path := path_of(source):
            file = stack.enter_context(path.open("rb"))
        elif source == "-":
            file = getattr(sys.stdin, "buffer", sys.stdin)
        if not hasattr(file, "read"):
            raise InvalidInputError(f"expected a path or an open file, not {type(source).__name__}")
        raw = _Bytes(file, wants_fingerprint)
        stream: io.BufferedIOBase = io.BufferedReader(raw)
        if raw.start == b"\x1f\x8b":
            stream = stack.enter_context(gzip.GzipFile(fileobj=stream))

        def read(size: int) -> bytes:
            try:
                return stream.read(size)
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise InvalidInputError(f"the gzip data is damaged: {error}") from None

        text = Text(read, None if raw.was_text else encoding, raw.fingerprint)
        if not any_text:
            refuse_by_text(text.head)
        yield text


def read_whole(source: File, longest: int, any_text: bool = False) -> str:
    """All of a small file, such as one board."""
    with open_text(source, any_text=any_text) as text:
        whole = ""
        for block in text:
            whole += block
            if len(whole) > longest:
                raise LimitError(f"the file is longer than the limit of {longest:,} characters")
        return whole
