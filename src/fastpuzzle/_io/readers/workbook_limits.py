"""Refusing a workbook that is small on disk and huge in memory.

calamine holds a whole sheet as one rectangle, with a copy of the text in each cell. Its own limit
allows gigabytes, and it ends the process if it cannot get them. So the XML is measured first.
"""

import re
from array import array
from collections.abc import Iterator
from typing import IO
from zipfile import ZipFile, ZipInfo

import numpy as np

from fastpuzzle._io.source import LONGEST_ROW
from fastpuzzle._model import Int64
from fastpuzzle._model.errors import InvalidInputError, LimitError

_MAX_BYTES, _MAX_CELLS = 1 << 30, 20_000_000
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,7})"[^<>]*+(?<!/)>')
_SHARED_CELL = re.compile(rb"\st=.s\b[^<>]*+>\s*<(?:\w+:)?v>([0-9]{1,9})")
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")


def check_limits(file: IO[bytes]) -> None:
    with ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InvalidInputError("this document is no .xlsx workbook; save it as one, or as CSV")
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        _check(size := sum(part.file_size for part in parts), 0)
        lengths, cells = _shared_lengths(archive, parts), 0
        for part in parts:
            height = width = 0
            for block in _blocks(archive, part):
                if places := _FILLED_CELL.findall(block):
                    height = max(height, int(places[-1][1]))
                    width = max(width, *map(_column_number, {letters for letters, _ in places}))
                shared = np.fromiter(map(int, _SHARED_CELL.findall(block)), np.intp)
                size += int(lengths.take(shared, mode="clip").sum())
                _check(size, cells + height * width)
            cells += height * width


def _shared_lengths(archive: ZipFile, parts: list[ZipInfo]) -> Int64:
    """Measure the texts that cells share. This pass is quick, so it also counts the cells."""
    ends, read, cells = array("q", [0]), 0, 0
    for part in parts:
        for block in _blocks(archive, part):
            if part.filename.endswith("/sharedStrings.xml"):
                ends.extend(read + end.end() for end in _SHARED_TEXT_END.finditer(block))
                read += len(block)
            cells += block.count(b"</c>")
            _check(0, max(cells, len(ends)))
    return np.diff(ends, append=read)


def _check(size: int, cells: int) -> None:
    if size > _MAX_BYTES:
        raise LimitError("the workbook unpacks to more than the limit of 1 GiB; save it as CSV")
    if cells > _MAX_CELLS:
        raise LimitError(
            f"the workbook is past the limit of {_MAX_CELLS:,} cells, up to each sheet's last row "
            "and column; delete any stray cells far from the table, or save it as CSV"
        )


def _blocks(archive: ZipFile, part: ZipInfo) -> Iterator[bytes]:
    """Yield a part's XML in blocks. Each ends before a closing tag, so that no cell is cut."""
    with archive.open(part) as xml:
        rest = b""
        while more := xml.read(1 << 20):
            block, tag, rest = (rest + more).rpartition(b"</")
            if len(rest := tag + rest) > LONGEST_ROW:
                raise LimitError("a cell of the workbook is longer than the limit of 32 MiB")
            yield block
        yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))
