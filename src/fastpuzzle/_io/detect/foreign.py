"""Recognising formats that we do not read, so that the error can name the format."""

import re
from typing import AnyStr

from fastpuzzle._model.errors import InvalidInputError

PARQUET = rb"PAR1[\x15\x00]"
WORKBOOK = rb"(?=PK\x03\x04).*?PK\x03\x04.{26}(?:xl/|\[Content_Types\])"
JSON_OBJECTS = r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:'

_SAVE = "save it as CSV or .xlsx"
_BATCH = "give it to batch, which reads its records"
_UNPACK = "unpack it first; of packed files, only gzip, bzip2, xz and Zstandard are read"
_BY_FIRST_BYTES = [
    (
        rb"\x93NUMPY|PK\x03\x04.{26}[^\x00]{1,200}?\.npy",
        "a NumPy file (.npy, .npz)",
        "load it with numpy.load, and pass the array to solve_slide_batch",
    ),
    (WORKBOOK, "an Excel workbook", _BATCH),
    (rb"PK\x03\x04", "a zip archive, or a workbook such as .ods", _SAVE),
    (rb"\xd0\xcf\x11\xe0", "an old Excel workbook (.xls), or one with a password", _SAVE),
    (
        rb"\x80[\x02-\x05][\x95\]}(c]|\([ld]p[01]\r?\n|\]q\x00",
        "a Python pickle",
        "load it in Python if you trust it, and pass the positions to a batch function",
    ),
    (PARQUET, "a Parquet file", _BATCH),
    (rb"ARROW1\x00|\xff{4}..\x00\x00\x10\x00", "an Arrow or Feather file", "write it as Parquet"),
    (rb"\x89HDF", "an HDF5 file", _SAVE),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", _SAVE),
    (rb"SQLite format 3\x00", "an SQLite database", _SAVE),
    (rb"%PDF-", "a PDF document", "copy the positions into a text file"),
    (rb"\{\\rtf", "a rich text (RTF) document", "save it as plain text"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", "type the position as text"),
    (rb"7z\xbc\xaf", "a 7-Zip archive", _UNPACK),
    (rb".{257}ustar[\x00 ]", "a tar archive", _UNPACK),
]
_BY_FIRST_TEXT = [
    (
        r"(?:\s*;[^\n]*\n)*+\s*\(\s*define\s*\(",
        "PDDL",
        "write the position as text, such as 1 2 3/4 0 5/7 8 6",
    ),
    (r"\s*(?:\[\s*)?\{\s*'[^'\n]*'\s*:", "a Python dict", "write it as JSON, with json.dumps"),
    (r"\s*<(?:\?xml|!doctype|html|table|(\w+)[\s>].*(?:</\1>|<\w+ \w+=))", "XML or HTML", _SAVE),
]
_YAML = r"(?:[\w-]+:.*\n|---\s)*?[\w-]+:\s+- (?:\[|- |\w+: |.+\n *- )", "YAML", "write it as JSON"


def refuse_by_bytes(start: bytes) -> None:
    _refuse(start, _BY_FIRST_BYTES, re.DOTALL)


def refuse_by_text(start: str, takes_json: bool = False) -> None:
    json = [] if takes_json else [(JSON_OBJECTS, "JSON with named fields", _BATCH)]
    _refuse(start, json + _BY_FIRST_TEXT, re.IGNORECASE | re.DOTALL)


def refuse_yaml(start: str) -> None:
    """Call this once the text has proved unreadable. A plain list under a title is YAML too."""
    _refuse(start, [_YAML], re.NOFLAG)


def _refuse(start: AnyStr, formats: list[tuple[AnyStr, str, str]], flags: re.RegexFlag) -> None:
    for pattern, name, advice in formats:
        if re.match(pattern, start[:8192], flags):
            raise InvalidInputError(f"this is {name}, which is not read; {advice}")
