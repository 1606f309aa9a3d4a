"""Opening an input: a file, a pipe or a compressed stream, as bytes and then as text."""

import codecs
import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, TypeAlias

from xopen import xopen

from fastpuzzle._io.detect.foreign import refuse_by_bytes, refuse_by_text
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.errors import InvalidInputError, LimitError, PuzzleError, brief

File: TypeAlias = str | os.PathLike[str] | IO[Any]

LONGEST_ROW = 32 << 20
_BLOCK = 256 << 10
_MAGIC_BYTES = 6  # xopen needs this many from its first read, to detect the compression


def path_of(file: File | None) -> Path | None:
    """The file's path. None for an open file, and for "-", which is the standard stream."""
    return Path(file) if isinstance(file, str | os.PathLike) and file != "-" else None


def row_too_long(line: int) -> LimitError:
    return LimitError(f"the row at line {line} is longer than the limit of 32 MiB")


def undecodable(line: int, encoding: str) -> InvalidInputError:
    return InvalidInputError(
        f"line {line} is not valid {encoding}; if the file is text, give its encoding with "
        "--encoding, such as cp1252 (Western Windows), utf-16 or cp932 (Japanese Windows)"
    )


@contextmanager
def refusing(what: str) -> Iterator[None]:
    """Turn a library's errors about data into an InvalidInputError that begins with `what`.

    Each library has errors of its own. One with an errno is about the system, and is left alone.
    """
    try:
        yield
    except Exception as error:
        if isinstance(error, PuzzleError | MemoryError) or getattr(error, "errno", None):
            raise
        raise InvalidInputError(f"{what}: {error!s:.300}") from None


def check_encoding(name: str | None) -> str:
    """Return Python's own name for the encoding, or refuse it. The default is UTF-8."""
    name = "utf-8" if name is None else name
    try:
        b"".decode(name), "".encode(name)  # codecs such as hex are no text encodings
        codecs.getincrementaldecoder(name)
    except (LookupError, ValueError):
        raise InvalidInputError(f"unknown encoding {brief(name)}") from None
    return codecs.lookup(name).name


class Bytes:
    """An open file's content, decompressed if need be.

    Attributes:
        first: the first block. `read` goes on after it.
        fingerprint: the hash of the whole file, if it was asked for.
        is_compressed: the file has gzip or another compression.
        was_text: the file was open in text mode, so its content is UTF-8 here.
    """

    def __init__(self, file: IO[Any], wants_fingerprint: bool = False, taken: bytes = b"") -> None:
        """`taken` is the start of the file, if the caller has read that already."""
        self._file, self._is_at_start = file, _position_in(file) == len(taken)
        raw = _Raw(file, wants_fingerprint, taken)
        self.fingerprint, self.was_text = raw.fingerprint, raw.was_text
        self.check_unchanged = raw.check_unchanged
        buffered = io.BufferedReader(raw)
        self._stream = xopen(buffered, "rb", threads=0)
        self.is_compressed = self._stream is not buffered
        self.first = self.read(_BLOCK)

    def read(self, size: int) -> bytes:
        with refusing("the compressed data is damaged") if self.is_compressed else nullcontext():
            return self._stream.read(size)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Provide the file itself if it can be read in any order, or else a temporary copy."""
        if self._is_at_start and not (self.was_text or self.is_compressed):
            yield self._file
            return
        with TemporaryFile() as copy:
            copy.writelines(chain([self.first], iter(partial(self.read, _BLOCK), b"")))
            copy.flush()
            yield copy


class Text:
    """Decoded content. Read it once: iterate for blocks of whole lines, or else call `pieces`.

    Attributes:
        start: the first piece, which is known without further reading.
        head_is_all: the first piece is the whole file.
        is_plain_utf8: the file is in UTF-8, and has no byte order mark.
    """

    def __init__(self, content: Bytes, encoding: str | None) -> None:
        self._read, self.head_is_all = content.read, len(content.first) < _BLOCK
        refuse_by_bytes(content.first)
        self.encoding = check_encoding(None if content.was_text else encoding)
        self._decoder = codecs.getincrementaldecoder(self.encoding)()
        first = self._decoded(content.first, 1)
        if first.count("\0", 0, 4096) > min(len(first), 4096) // 50:  # UTF-16, or no text at all
            raise undecodable(1, self.encoding)
        self.start = first.removeprefix("\N{BYTE ORDER MARK}")
        self.is_plain_utf8 = self.encoding == "utf-8" and self.start == first
        self._line = 1  # the line in which the latest piece begins
        self._blocks = self._whole_lines()

    @cached_property
    def head(self) -> str:
        """The first block of whole lines. Iterating yields it again."""
        return next(self._blocks, "")

    def __iter__(self) -> Iterator[str]:
        yield self.head
        yield from self._blocks

    def pieces(self) -> Iterator[str]:
        """Yield the text in pieces that may end within a line."""
        piece, is_last = self.start, self.head_is_all
        yield piece
        while not is_last:
            self._line += piece.count("\n") or piece.count("\r")
            is_last = len(block := self._read(_BLOCK)) < _BLOCK
            yield (piece := self._decoded(block, self._line))

    def _decoded(self, block: bytes, line: int) -> str:
        is_last = len(block) < _BLOCK
        try:
            text = self._decoder.decode(block, is_last)
            if self.encoding != "utf-8":
                text.encode()  # UTF-7 and its like can yield half of a surrogate pair
        except UnicodeError as error:
            line += block[: getattr(error, "start", 0)].count(b"\n")
            raise undecodable(line, self.encoding) from None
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
    """Reads any open file as bytes, and raises an error if the file changes meanwhile.

    A change shows in the file's size or time, or else in the hash of what was read.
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
        start = taken or file.read(_MAGIC_BYTES)
        self._stamp = self._size_and_time()
        self.was_text = isinstance(start, str)
        self._waiting = self._encoded(start)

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
        if self._stamp and self._size_and_time() != self._stamp:
            raise _changed()

    def _size_and_time(self) -> tuple[int, int] | None:
        return (status.st_size, status.st_mtime_ns) if (status := file_status(self._file)) else None

    @staticmethod
    def _encoded(data: str | bytes) -> bytes:
        return data.encode("utf-8", "replace") if isinstance(data, str) else data


def _changed() -> InvalidInputError:
    return InvalidInputError("the input changed while it was being read; run again")


def _position_in(file: IO[Any]) -> int | None:
    """The file's current position, or None if it cannot seek."""
    with suppress(OSError, AttributeError, ValueError):
        return file.tell() if file.seekable() else None
    return None


def file_status(file: Any) -> os.stat_result | None:
    """The status of a path or an open file, or None if that is not a regular file."""
    with suppress(OSError, AttributeError, ValueError):
        status = path.stat() if (path := path_of(file)) else os.fstat(file.fileno())
        return status if stat.S_ISREG(status.st_mode) else None
    return None


@contextmanager
def open_file(source: File) -> Iterator[IO[Any]]:
    if path := path_of(source):
        if path.is_dir():
            reason = "This is a folder; give one file, or join its files with pandas.read_parquet"
            raise IsADirectoryError(errno.EISDIR, reason, str(path))
        with path.open("rb") as opened:
            yield opened
        return
    file: Any = getattr(sys.stdin, "buffer", sys.stdin) if source == "-" else source
    if not hasattr(file, "read"):
        raise InvalidInputError(f"expected a path or an open file, not {type(source).__name__}")
    yield file


def read_whole(source: File, longest: int, encoding: str | None, takes_json: bool = False) -> str:
    """Read all of a small file. XML and the like are refused, and JSON unless `takes_json`."""
    with open_file(source) as file:
        text, whole = Text(Bytes(file), encoding), ""
        refuse_by_text(text.start, takes_json)
        for piece in text.pieces():
            whole += piece
            if len(whole) > longest:
                raise LimitError(f"the file is longer than the limit of {longest:,} characters")
        return whole
