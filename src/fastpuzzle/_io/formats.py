"""Choosing an output's format, from the option or from the file's extension."""

from typing import NamedTuple

from fastpuzzle._io.source import File, path_of
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.fields import FORMATS, FormatName

_BY_EXTENSION: dict[str, FormatName] = {name: name for name in FORMATS}
_BY_EXTENSION |= {"ndjson": "jsonl", "pq": "parquet", "parq": "parquet"}
_MARKUP = frozenset({"svg", "html", "htm", "xml"})
_NOT_WRITTEN = frozenset(
    """
    xlsx xlsm xlsb xls ods numbers docx doc odt rtf pdf json yaml yml toml
    feather arrow ipc orc avro npy npz pkl pickle h5 hdf5 mat rds rdata sav dta db sqlite duckdb
    zip bz2 xz zst lz4 7z tar tgz svgz png jpg jpeg gif webp bmp tif tiff eps mp4 webm
    """.split()  # noqa: SIM905
)


class Format(NamedTuple):
    name: FormatName = "csv"
    is_gzipped: bool = False

    @property
    def is_binary(self) -> bool:
        return self.is_gzipped or self.name == "parquet"

    @property
    def setting(self) -> str | None:
        """The format's name in the resume file. Plain CSV has none."""
        return None if self == Format() else self.name + ".gz" * self.is_gzipped


def choose_format(destination: File | None, wanted: object = None) -> Format:
    """Choose the `wanted` format, or else that of the extension. An unknown one gets CSV."""
    if wanted is not None and (not isinstance(wanted, str) or wanted not in FORMATS):
        raise InvalidInputError(f"format must be one of {', '.join(FORMATS)}, not {brief(wanted)}")
    extensions = _extensions(destination)
    is_gzipped = extensions[-1] == "gz"
    extension = extensions[-1 - is_gzipped]
    if wanted is None and extension in _NOT_WRITTEN | _MARKUP:
        raise InvalidInputError(
            f"a .{extension} file cannot be written; name the output .csv, .tsv, .jsonl or .parquet"
        )
    name = _BY_EXTENSION.get(str(wanted or extension), "csv")
    if name == "parquet" and is_gzipped:
        raise InvalidInputError("Parquet is compressed inside, so leave out the .gz")
    return Format(name, is_gzipped)


def has_a_row_a_line(file: File) -> bool:
    """Whether the extension suggests that counting line ends would count the rows."""
    extension = _extensions(file)[-1]
    return (
        extension not in ("gz", "bz2", "xz", "zst", "json")
        and _BY_EXTENSION.get(extension) != "parquet"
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
