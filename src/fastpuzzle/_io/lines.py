"""A file, a pipe or a gzip stream as bytes, and as text."""

import gzip
import io
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeAlias

from fastpuzzle._io.detect.encoding import Decoder, refuse_by_bytes, refuse_by_text
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.errors import InvalidInputError, LimitError

File: TypeAlias = str | os.PathLike[str] | IO[Any]

LONGEST_ROW = 32 << 20
_BLOCK = 256 << 10


def path_of(file: File | None) -> Path | None:
    """None for an open file or for "-", the standard stream."""
    return Path(file) if isinstance(file, str | os.PathLike) and file != "-" else None


def row_too_long(line: int) -> LimitError:
    return LimitError(f"the row at line {line} is longer than the limit of 32 MiB")


class Bytes:
    """An open file's content, unpacked if it is gzipped.

    Attributes:
        first: its first block, after which `read` goes on.
        was_text: the file gave text, which is UTF-8 here.
    """

    def __init__(self, file: IO[Any], wants_fingerprint: bool = False, taken: bytes = b"") -> None:
        """`taken` has been read from the file already."""
        self._file, self._is_at_start = file, _place_in(file) == len(taken)
        raw = _Raw(file, wants_fingerprint, taken)
        self.fingerprint, self.was_text = raw.fingerprint, raw.was_text
        self.check_unchanged = raw.check_unchanged
        self._stream: io.BufferedIOBase = io.BufferedReader(raw)
        self._is_gzipped = raw.start.startswith(b"\x1f\x8b")
        if self._is_gzipped:
            self._stream = gzip.GzipFile(fileobj=self._stream)
        self.first = self.read(_BLOCK)

    def read(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InvalidInputError(f"the gzip data is damaged: {error}") from None

    @contextmanager
    def rewindable(self, may_be_gzipped: bool) -> Iterator[IO[bytes]]:
        """The file itself if it can be read again, and else a temporary copy of its content."""
        if self._is_at_start and not self.was_text and (may_be_gzipped or not self._is_gzipped):
            yield self._file
            return
        from tempfile import TemporaryFile

        with TemporaryFile() as copy:
            copy.writelines(chain([self.first], iter(partial(self.read, _BLOCK), b"")))
            copy.flush()
            yield copy

    def again(self, rewindable: IO[bytes]) -> "Bytes":
        self.check_unchanged()
        rewindable.seek(0)
        return Bytes(rewindable)


class Text:
    """It is read once: by iterating, in blocks that end at line ends, or else as `pieces`.

    Attributes:
        start: the first piece, which costs no further reading.
    """

    def __init__(self, content: Bytes, encoding: str | None) -> None:
        self._read, self.head_is_all = content.read, len(content.first) < _BLOCK
        refuse_by_bytes(content.first)
        self.decoder = Decoder(None if content.was_text else encoding, content.first)
        self.start = self._decoded(content.first, 1).removeprefix("\N{BYTE ORDER MARK}")
        self._line = 1  # that the latest piece begins in
        self._blocks = self._whole_lines()

    @cached_property
    def head(self) -> str:
        """The first block."""
        return next(self._blocks, "")

    def __iter__(self) -> Iterator[str]:
        yield self.head
        yield from self._blocks

    def pieces(self) -> Iterator[str]:
        piece, is_last = self.start, self.head_is_all
        yield piece
        while not is_last:
            self._line += piece.count("\n") or piece.count("\r")
            is_last = len(block := self._read(_BLOCK)) < _BLOCK
            yield (piece := self._decoded(block, self._line))

    def _decoded(self, block: bytes, line: int) -> str:
        is_last = len(block) < _BLOCK
        text = self.decoder.decode(block, is_last, line)
        return text.removesuffix("\x1a") if is_last else text  # DOS's end of file

    def _whole_lines(self) -> Iterator[str]:
        open_line: list[str] = []
        for text in self.pieces():
            # A CR at the very end may be half of a CRLF.
            end = max(text.rfind("\n"), text.rfind("\r", 0, len(text) - 1)) + 1
            if self.head_is_all:
                end = len(text)
            if end:
                yield "".join([*open_line, text[:end]])
                open_line = []
            open_line.append(text[end:])
            if len(open_line) * _BLOCK > LONGEST_ROW + _BLOCK:
                raise row_too_long(self._line)
        if rest := "".join(open_line):
            yield rest


class _Raw(io.RawIOBase):
    """Any open file as bytes, with a look at its start. It notices if the file is rewritten.

    Attributes:
        fingerprint: if it is wanted, the hash of the whole file, which what is read must match.
    """

    def __init__(self, file: IO[Any], wants_fingerprint: bool, taken: bytes) -> None:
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
        start = taken or file.read(2)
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
        if not data and self._digest and self._digest.hexdigest() != self.fingerprint:
            raise _changed()
        self.check_unchanged()
        buffer[:size], self._waiting = data[:size], data[size:]
        return size

    def check_unchanged(self) -> None:
        if self._stamp and _stamp_of(self._file) != self._stamp:
            raise _changed()

    @staticmethod
    def _encoded(data: str | bytes) -> bytes:
        return data.encode("utf-8", "replace") if isinstance(data, str) else data


def _changed() -> InvalidInputError:
    return InvalidInputError("the input changed while it was being read; run again")


def _place_in(file: IO[Any]) -> int | None:
    """None unless it can go back."""
    with suppress(OSError, AttributeError, ValueError):
        return file.tell() if file.seekable() else None
    return None


def _stamp_of(file: IO[Any]) -> tuple[int, int] | None:
    """What any write to a file on disk changes."""
    with suppress(OSError, AttributeError, ValueError):
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_size, status.st_mtime_ns
    return None


@contextmanager
def open_file(source: File) -> Iterator[IO[Any]]:
    if path := path_of(source):
        with path.open("rb") as opened:
            yield opened
        return
    file: Any = getattr(sys.stdin, "buffer", sys.stdin) if source == "-" else source
    if not hasattr(file, "read"):
        raise InvalidInputError(f"expected a path or an open file, not {type(source).__name__}")
    yield file


def read_whole(source: File, longest: int, any_text: bool = False) -> str:
    """All of a small file. Text that cannot be one board, such as JSON, needs `any_text`."""
    with open_file(source) as file:
        text, whole = Text(Bytes(file), None), ""
        if not any_text:
            refuse_by_text(text.start)
        for piece in text.pieces():
            whole += piece
            if len(whole) > longest:
                raise LimitError(f"the file is longer than the limit of {longest:,} characters")
        return whole
