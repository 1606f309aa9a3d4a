"""From bytes to text: a BOM, else strict UTF-8, else strict cp932 or cp1252."""

import codecs
import re

from fastpuzzle._shared.errors import InvalidInputError, brief

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")


class Decoder:
    """Chooses at the first byte that is not ASCII, on which all the candidates agree.

    Attributes:
        name: the encoding, once it is known.
        note: what was chosen and why, unless it is plain UTF-8.
    """

    def __init__(self, encoding: str | None, first_block: bytes) -> None:
        self.name: str | None = None
        self.note: str | None = None
        self._decoder: codecs.IncrementalDecoder | None = None
        if first_block.startswith(_WORKBOOKS):
            raise InvalidInputError(
                "this is an Excel workbook (.xlsx, .xls) or a zip archive; save it as CSV"
            )
        marked = next((name for bom, name in _BOMS.items() if first_block.startswith(bom)), None)
        if encoding is not None:
            self._use(encoding, f"encoding: {encoding}, as given")
        elif marked:
            self._use(marked, f"encoding: {marked}, by its byte order mark")
        elif wide := _unmarked_utf16(first_block[:4096]):
            self._use(wide, f"encoding: {wide}")
        if not re.search("16|32$", self.name or "") and _is_binary(first_block):
            raise InvalidInputError("this is a binary file, not text; give a CSV or text file")

    def decode(self, block: bytes, final: bool, line: int) -> str:
        """`line` is the number of the line that the block begins in."""
        if self._decoder is None:
            if block.isascii():
                return block.decode("ascii")
            self._choose(block, final)
        assert self._decoder is not None
        try:
            return self._decoder.decode(block, final)
        except UnicodeError as error:
            line += block[: getattr(error, "start", 0)].count(b"\n")
            raise InvalidInputError(
                f"line {line} is not valid {self.name}; give the file's encoding with --encoding"
            ) from None

    def _use(self, name: str, note: str | None) -> None:
        try:
            b"".decode(name), "".encode(name)  # codecs such as hex are no text encodings
            self._decoder = codecs.getincrementaldecoder(name)()
        except (LookupError, ValueError):
            raise InvalidInputError(f"unknown encoding {brief(name)}") from None
        self.name, self.note = name, note

    def _choose(self, block: bytes, final: bool) -> None:
        if _decoded(block, "utf-8", final) is not None:
            self._use("utf-8", None)
            return
        japanese, western = (_decoded(block, name, final) for name in ("cp932", "cp1252"))
        if japanese is not None and western is not None:
            name, other = (
                ("cp932", "cp1252") if _reads_as_japanese(japanese) else ("cp1252", "cp932")
            )
            self._use(
                name, f"encoding: {name}, a guess; if the text looks wrong, --encoding {other}"
            )
        elif japanese is None and western is None:
            self._use("utf-8", None)  # which will name the faulty line
        else:
            name = "cp1252" if japanese is None else "cp932"
            self._use(name, f"encoding: {name}, as it is not UTF-8; --encoding overrides this")


def _decoded(block: bytes, name: str, final: bool) -> str | None:
    try:
        return codecs.getincrementaldecoder(name)().decode(block, final)
    except UnicodeError:
        return None


def _reads_as_japanese(text: str) -> bool:
    """Western accents, misread as cp932, turn into rare signs in the middle of Latin words."""
    runs = re.findall(r"([A-Za-z]?)([^\x00-\x7f]+)([A-Za-z]?)", text)
    odd = sum(
        len(run) < 3 and bool(before or after or not re.search("[\u3000-\u9fff！-～]", run))
        for before, run, after in runs
    )
    return 2 * odd <= len(runs)


def _unmarked_utf16(head: bytes) -> str | None:
    for name, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        if 4 * head[high::2].count(0) > len(head) and not _CONTROL.search(head[low::2]):
            return name
    return None


def _is_binary(block: bytes) -> bool:
    head = block[:4096]
    return len(_CONTROL.findall(head)) > len(head) // 50
