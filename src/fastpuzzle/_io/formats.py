"""Choosing an output's format, from the option or from the file's extension."""

from typing import NamedTuple

from fastpuzzle._io.detect.readings import checked_delimiter
from fastpuzzle._io.source import File, path_of
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.fields import FORMATS, FormatName

_BY_EXTENSION: dict[str, FormatName] = {name: name for name in FORMATS}
_BY_EXTENSION |= {"ndjson": "jsonl", "pq": "parquet", "parq": "parquet"}
_PACKED = {"parquet": "Parquet", "xlsx": "a workbook"}
_MARKUP = frozenset({"svg", "html", "htm", "xml"})
_NOT_WRITTEN = frozenset(
    """
    xlsm xlsb xls ods numbers docx doc odt rtf pdf json yaml yml toml
    feather arrow ipc orc avro npy npz pkl pickle h5 hdf5 mat rds rdata sav dta db sqlite duckdb
    zip bz2 xz zst lz4 7z tar tgz svgz png jpg jpeg gif webp bmp tif tiff eps mp4 webm
    """.split()  # noqa: SIM905
)


class Format(NamedTuple):
    name: FormatName = "csv"
    is_gzipped: bool = False
    delimiter: str | None = None  # if it is not the format's own

    @property
    def is_text(self) -> bool:
        """Whether it has a line for each row, so that it can be gzipped and resumed."""
        return self.name not in _PACKED

    @property
    def has_lists(self) -> bool:
        """Whether a cell may be a list."""
        return self.name in ("jsonl", "parquet")

    @property
    def is_binary(self) -> bool:
        return self.is_gzipped or not self.is_text

    @property
    def setting(self) -> str | None:
        """The format's name in the resume file. Plain CSV has none."""
        return None if self[:2] == Format()[:2] else self.name + ".gz" * self.is_gzipped

    def with_delimiter(self, wanted: str | None) -> "Format":
        if wanted is None:
            return self
        if self.name not in ("csv", "tsv"):
            raise InvalidInputError(f"--output-delimiter applies to CSV, and not to {self.name}")
        mark = checked_delimiter(wanted)
        if not mark.isascii() or mark.isalnum():
            raise InvalidInputError(f"the output's delimiter must be an ASCII sign, not {mark!r}")
        return self._replace(delimiter=None if (self.name, mark) == ("csv", ",") else mark)

    def check_resumable(self) -> None:
        if not self.is_text:
            raise InvalidInputError(
                f"{_PACKED[self.name]} cannot be resumed, as it has its index at its end; for a "
                "run that may be interrupted, write .jsonl or .csv"
            )


def choose_format(destination: File | None, wanted: object = None) -> Format:
    """Choose the `wanted` format, or else that of the extension. An unknown one gets CSV."""
    if wanted is not None and (not isinstance(wanted, str) or wanted not in FORMATS):
        raise InvalidInputError(f"format must be one of {', '.join(FORMATS)}, not {brief(wanted)}")
    extensions = _extensions(destination)
    is_gzipped = extensions[-1] == "gz"
    extension = extensions[-1 - is_gzipped]
    if wanted is None and extension in _NOT_WRITTEN | _MARKUP:
        raise InvalidInputError(
            f"a .{extension} file cannot be written; name the output .csv, .tsv, .xlsx, .jsonl or "
            ".parquet"
        )
    name = _BY_EXTENSION.get(str(wanted or extension), "csv")
    if name in _PACKED and is_gzipped:
        raise InvalidInputError(f"{_PACKED[name]} is compressed inside, so leave out the .gz")
    return Format(name, is_gzipped)


def has_a_row_a_line(file: File) -> bool:
    """Whether the extension suggests that counting line ends would count the rows."""
    extension = _extensions(file)[-1]
    return (
        extension not in ("gz", "bz2", "xz", "zst", "json")
        and _BY_EXTENSION.get(extension) not in _PACKED
    )


def format_of_setting(setting: object) -> Format | None:
    """The format that a resume file names, or None if we do not know it."""
    formats = (Format(name, is_gzipped) for name in FORMATS for is_gzipped in (False, True))
    return next((each for each in formats if each.setting == setting), None)


def check_picture_name(destination: File, kind: str) -> None:
    """Refuse an extension that does not suit an "SVG" or "HTML" picture. An SVG may be .html."""
    extension = _extensions(destination)[-1]
    if extension in {"gz", *_NOT_WRITTEN, *_BY_EXTENSION} or (kind, extension) == ("HTML", "svg"):
        raise InvalidInputError(f"the picture is {kind}, so a .{extension} file cannot be written")


def _extensions(destination: File | None) -> list[str]:
    """The file's extensions in lower case, with "" in front so that there are at least two."""
    path = path_of(destination)
    return ["", "", *(path.name.lower().split(".")[1:] if path else ())]
