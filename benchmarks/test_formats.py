"""JSON, Parquet and workbooks, against CSV and against the libraries that read and write them."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from measuring import medians, run, shown, time_and_peak

import fastpuzzle as fp

ROWS = 1_000_000
COPY = """
rows = CalamineWorkbook.from_path({0!r}).get_sheet_by_index(0, load_merged_cells=False).iter_rows()
with Workbook({1!r}, {{"constant_memory": True}}) as book:
    sheet = book.add_worksheet()
    for number, row in enumerate(rows):
        sheet.write_row(number, 0, row)
"""


@pytest.fixture(scope="module")
def boards():
    return fp.slide.generate(ROWS, seed=1).reshape(-1, 9).tolist()


@pytest.fixture(scope="module")
def texts(boards):
    return [" ".join(map(str, board)) for board in boards]


@pytest.fixture
def against_csv(texts, tmp_path, report):
    """Time some jobs, each (name, source, output), in turns with the same boards in CSV."""
    (csv := tmp_path / "in.csv").write_text(
        "id,board\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts))
    )

    def race(*jobs):
        files = [(csv, "out.csv"), *(job[1:] for job in jobs)]
        runs = [lambda s=s, o=o: run("solve_file", s, tmp_path / o) for s, o in files]
        (in_csv, _), *found = medians(*runs)
        for (name, *_), (took, peak) in zip(jobs, found, strict=True):
            report(name, f"{shown(took)}, {peak:.0f} MB", f"{took / in_csv:.2f}× the time for CSV")

    return race


@pytest.fixture
def longer(tmp_path, report):
    def once(name, source, output):
        took, peak = run("solve_file", source, tmp_path / output)
        report(name, f"{shown(took)}, {peak:.0f} MB")

    return once


def test_json(boards, texts, against_csv, longer, tmp_path):
    as_text = [f'{{"id": {n}, "board": "{text}"}}' for n, text in enumerate(texts)]
    as_lists = [f'{{"id": {n}, "board": {board}}}' for n, board in enumerate(boards)]
    (text := tmp_path / "text.jsonl").write_text("\n".join(as_text))
    (lists := tmp_path / "lists.jsonl").write_text("\n".join(as_lists))
    (array := tmp_path / "array.json").write_text("[" + ",\n".join(as_lists) + "]")
    against_csv(
        ("JSON Lines to JSON Lines, boards as text", text, "out.jsonl"),
        ("JSON Lines to JSON Lines, boards as lists", lists, "out.jsonl"),
        ("JSON Lines to CSV, boards as lists", lists, "out.csv"),
        ("One JSON array to JSON Lines, boards as lists", array, "out.jsonl"),
    )
    lists.write_text("\n".join(as_lists * 10))
    longer("JSON Lines to JSON Lines, ten million rows of lists", lists, "out.jsonl")


def test_parquet(boards, texts, against_csv, longer, tmp_path):
    as_text = pa.table({"id": np.arange(ROWS), "board": texts})
    as_lists = as_text.set_column(1, "board", pa.array(boards, pa.list_(pa.int8())))
    pq.write_table(as_text, text := tmp_path / "text.parquet")
    pq.write_table(as_lists, lists := tmp_path / "lists.parquet")
    against_csv(
        ("Parquet to Parquet, boards as text", text, "out.parquet"),
        ("Parquet to Parquet, boards as lists", lists, "out.parquet"),
    )
    pq.write_table(pa.concat_tables([as_text] * 10), text)
    longer("Parquet to Parquet, ten million rows of text", text, "out.parquet")


def test_workbooks(texts, longer, tmp_path, report):
    source, output = tmp_path / "in.xlsx", tmp_path / "out.xlsx"

    def write(rows):
        with xlsxwriter.Workbook(source) as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["id", *range(rows)])
            sheet.write_column(0, 1, ["board", *texts[:rows]])

    def copy(path):
        imports = "from python_calamine import CalamineWorkbook\nfrom xlsxwriter import Workbook\n"
        return time_and_peak("", imports + COPY.format(str(path), str(tmp_path / "copy.xlsx")))

    write(100_000)
    (took, peak), (of_output, _), (of_input, _) = medians(
        lambda: run("solve_file", source, output),
        lambda: copy(output),
        lambda: copy(source),
        rounds=5,
    )
    report(
        "Workbook to workbook, 100,000 rows",
        f"{shown(took)}, {peak:.0f} MB",
        f"{took / of_output:.2f}× the time that calamine and XlsxWriter take to copy the output, "
        f"and {took / of_input:.2f}× the input",
    )
    longer("Workbook to CSV, 100,000 rows", source, "out.csv")
    write(ROWS)
    longer("Workbook to workbook", source, "out.xlsx")
