"""Wide, long and repetitive input takes bounded memory, or is refused."""

import datetime
import io

import pytest
from helpers import as_lines, solved

import fastpuzzle as fp
from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.readers import open_input
from fastpuzzle._io.source import Bytes
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._text.sniffer import BoardSniffer

pa, pq = map(pytest.importorskip, ("pyarrow", "pyarrow.parquet"))

BOARD = "1 2 3/4 0 5/7 8 6"


def parquet(**columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("wrap", [str, lambda text: [{"content": text}]], ids=["text", "nested"])
def test_a_repeated_text_in_parquet_comes_in_small_chunks(wrap):
    prompts = [wrap("short")] * 100 + [wrap("x" * 20_000)] * 900
    content = Bytes(io.BytesIO(parquet(board=[BOARD] * 1000, prompt=prompts)))
    with open_input(content, None, BoardSniffer(SlideOptions()), Hints()) as rows:
        assert 20 < len(rows.take(1000)) < 200


def test_the_row_limit_holds_for_parquet(monkeypatch):
    monkeypatch.setattr("fastpuzzle._io.readers.parquet.LONGEST_ROW", 1000)
    with pytest.raises(fp.LimitError, match="longer than the limit"):
        solved(parquet(board=[BOARD] * 99, note=["a"] * 98 + ["x" * 2000]))


@pytest.mark.parametrize(
    "column",
    [
        pa.array([3_000_000], pa.date32()),
        pa.array([[3_000_000]], pa.list_(pa.date32())),
        pa.array([10**15], pa.timestamp("ms", "UTC")),
        pa.array([0], pa.timestamp("ms", "No/Where")),
        pa.array([{"at": 1}], pa.struct([("at", pa.timestamp("ns", "No/Where"))])),
        pa.array([datetime.timedelta(1)]),
    ],
    ids=lambda column: str(column.type),
)
@pytest.mark.parametrize("format", ["parquet", "csv", "jsonl", "xlsx"])
def test_any_time_passes_through(column, format):
    content = parquet(board=[BOARD], when=column)
    assert fp.solve_file(io.BytesIO(content), output := io.BytesIO(), format=format).ok
    if format == "parquet":
        assert pq.read_table(output)["when"] == pq.read_table(io.BytesIO(content))["when"]


def test_boards_may_be_bytes_in_parquet():
    assert solved(parquet(tiles=[BOARD.encode()]))[0][0]["length"] == "2"


def test_a_folder_is_refused_by_name(cli, tmp_path):
    code, _, errors = cli("slide", "batch", tmp_path)
    assert (code, "This is a folder" in errors) == (2, True)


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_too_many_columns_are_refused(form):
    record = {"board": BOARD} | {f"k{n}x": "a" for n in range(30_000)}
    text = f"{','.join(record)}\n{','.join(record.values())}\n"
    with pytest.raises(fp.LimitError, match="30,000 columns"):
        solved(text if form == "csv" else as_lines([record]))
