"""Workbooks, in and out."""

import datetime
import io
import json
import re
import sys
import zipfile

import pytest
from helpers import read_csv, solved

import fastpuzzle as fp

calamine, xlsxwriter = map(pytest.importorskip, ("python_calamine", "xlsxwriter"))

BOARD, FLAT = "1 2 3/4 0 5/7 8 6", [1, 2, 3, 4, 0, 5, 7, 8, 6]
TABLE = [["id", "board"], [1, BOARD], [2, BOARD]]


def workbook(rows=None, corner=(0, 0), **sheets):
    options = {"strings_to_formulas": False, "default_date_format": "yyyy-mm-dd hh:mm"}
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as book:
        for name, own in ({"Sheet1": rows} if rows is not None else sheets).items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(own):
                sheet.write_row(corner[0] + number, corner[1], row)
    return file.getvalue()


def with_part(content, name, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        for part in old.namelist():
            data = old.read(part)
            new.writestr(
                part, change(data) if part.endswith(name) else data, zipfile.ZIP_DEFLATED, 1
            )
    return file.getvalue()


def cells_in(path, sheet=0):
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
    return book.get_sheet_by_index(sheet, load_merged_cells=False).to_python()


@pytest.mark.parametrize(
    "rows",
    [
        TABLE,
        [[BOARD], [BOARD]],
        [[123405786], [123405786]],
        [FLAT, FLAT],
        [[tile or None for tile in FLAT]] * 2,
        [["id", *(f"pos{n}" for n in range(9))], [1, *FLAT], [2, *FLAT]],
        [
            ["My\nboards"],
            [],
            ["id", "board"],
            ["#", "(text)"],
            [1, BOARD],
            [],
            ["# done"],
            [2, BOARD],
        ],
        [[1, 2, 3], [4, 0, 5], [7, 8, 6], [], [1, 2, 3], [4, 5, 6], [0, 7, 8]],
    ],
    ids=["table", "column", "numbers", "cells", "gaps", "named cells", "titles", "grids"],
)
@pytest.mark.parametrize("corner", [(0, 0), (2, 3)])
def test_sheets_are_read_as_csv_is(rows, corner):
    found = solved(workbook(rows, corner), goal="last")[0]
    assert [row["length"] for row in found] == ["2", "2"]


def test_one_grid_is_one_board():
    assert [row["moves"] for row in solved(workbook([[1, 2, 3], [4, None, 5], [7, 8, 6]]))[0]] == [
        "5 6"
    ]


def test_rows_obey_their_options_and_lose_no_cell():
    rows = [["board", "metric"], *[["123456078", None]] * 700, ["123456078", "multi", None, "note"]]
    found = solved(workbook(rows))[0]
    assert [(row["length"], row["column4"]) for row in found[-2:]] == [("2", ""), ("1", "note")]


def test_a_board_that_became_a_date_is_named():
    rows = [["start", "goal"], [datetime.date(2003, 1, 2), "1/2/3"]]
    assert "looks like a date" in solved(workbook(rows), puzzle="dango")[0][0]["message"]


def test_cells_keep_their_types(tmp_path):
    day, moment = datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3, 4)
    row = [BOARD, "007", 7, 0.5, True, day, moment]
    (source := tmp_path / "in").write_bytes(workbook([["board", *"abcdef"], row]))
    for name in ("out.xlsx", "out.jsonl"):
        fp.solve_file(source, tmp_path / name)
    written = cells_in(tmp_path / "out.xlsx")[1]
    assert written == [*row, "optimal", 2, "5 6", ""]
    assert written[4] is True
    line = (tmp_path / "out.jsonl").read_text()
    assert '"a": "007", "b": 7, "c": 0.5, "d": true, "e": "2020-01-02", ' in line
    pq = pytest.importorskip("pyarrow.parquet")
    fp.solve_file(source, tmp_path / "out.parquet")
    assert list(pq.read_table(tmp_path / "out.parquet").to_pylist()[0].values())[:7] == row


def test_times_from_pandas_stay_times(tmp_path):
    pd, _ = map(pytest.importorskip, ("pandas", "pyarrow"))
    moment = datetime.datetime(2020, 1, 2, 3, 4)
    frame = pd.DataFrame({"board": [BOARD], "at": pd.Series([moment], dtype="datetime64[ns]")})
    fp.solve_file(io.BytesIO(frame.to_parquet()), tmp_path / "out.xlsx")
    assert cells_in(tmp_path / "out.xlsx")[1][1] == moment


def test_an_error_value_is_kept():
    def with_error(xml):
        return xml.replace(b'<c r="A2"><v>1</v>', b'<c r="A2" t="e"><v>#N/A</v>')

    assert solved(with_part(workbook(TABLE), "sheet1.xml", with_error))[0][0]["id"] == "#N/A"


def test_text_stays_text(tmp_path):
    texts = [
        "=1+1",
        "{=1}",
        "+1",
        "@a",
        "http://a.example",
        "<r><t>a</t></r>",
        " a\n",
        "_x0041_",
        "007",
    ]
    records = [{"=name": text, "board": BOARD} for text in [*texts, 2**60, [1]]]
    fp.solve_file(io.StringIO(json.dumps(records)), output := tmp_path / "out.xlsx")
    assert [row[0] for row in cells_in(output)] == ["=name", *texts, str(2**60), "[1]"]
    assert not re.search(
        b"<f[ >]|hyperlink", zipfile.ZipFile(output).read("xl/worksheets/sheet1.xml")
    )


def test_the_sheet_with_positions_is_found():
    content = workbook(Notes=[["Made today"]], Empty=[], Boards=TABLE)
    rows, summary = solved(content)
    assert (len(rows), "sheet: 'Boards'" in summary.notes) == (2, True)


def test_several_sheets_of_positions_need_a_choice():
    content = workbook(Easy=TABLE, Notes=[["a"]], Grid=[[1, 2], [0, 3]])
    with pytest.raises(fp.InvalidInputError, match="'Easy', 'Grid'; choose one with --sheet"):
        solved(content)
    assert [len(solved(content, sheet=sheet)[0]) for sheet in ("easy", "Grid", 3, "1")] == [
        2,
        1,
        1,
        2,
    ]
    with pytest.raises(fp.InvalidInputError, match="no sheet 'Hard'; the sheets are 'Easy'"):
        solved(content, sheet="Hard")
    with pytest.raises(fp.InvalidInputError, match="only to a workbook"):
        solved(BOARD, sheet=1)


@pytest.mark.parametrize("puzzle", ["slide", "dango", "tubes --rules ball --colours 3", "hanoi"])
def test_what_we_write_reads_back(puzzle, cli, tmp_path):
    (name, *options), made, out = puzzle.split(), tmp_path / "a.xlsx", tmp_path / "b.xlsx"
    assert cli(name, "generate", 3, *options, "--length", 5, "--seed", 1, "-o", made)[0] == 0
    assert cli(name, "batch", made, "-o", out)[0] == 0
    graded = read_csv(cli(name, "grade", out, "--prefix", "_")[1])
    assert [(row["_verdict"], row["par"]) for row in graded] == [("shortest", "5")] * 3


def test_a_full_sheet_goes_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr("fastpuzzle._io.writers.workbook._MAX_ROWS", 3)
    fp.solve_file(io.BytesIO(workbook([*TABLE, [3, BOARD]])), output := tmp_path / "out.xlsx")
    assert [[row[0] for row in cells_in(output, n)] for n in (0, 1)] == [["id", 1, 2], ["id", 3]]


def test_a_text_that_no_cell_holds_is_never_cut(tmp_path):
    text = f"board,note\n{BOARD},a\n{BOARD},{'x' * 40_000}\n"
    with pytest.raises(fp.LimitError, match="row 3 has 40,000 characters under 'note'"):
        fp.solve_file(io.StringIO(text), tmp_path / "out.xlsx")
    assert [row[1] for row in cells_in(tmp_path / "out.xlsx.partial")] == ["note", "a"]


@pytest.mark.parametrize(
    ("part", "change", "message"),
    [
        ("sheet1.xml", lambda xml: xml.replace(b'r="B3"', b'r="XFD1048576"'), "20,000,000 cells"),
        (
            "sheet1.xml",
            lambda xml: xml.replace(b"</row>", b" " * (34 << 20) + b"</row>", 1),
            "32 MiB",
        ),
        ("sheet1.xml", lambda xml: xml[:-200], "cannot be read"),
        ("workbook.xml", lambda xml: b"", "cannot be read"),
    ],
)
def test_faulty_workbooks_are_refused(part, change, message):
    with pytest.raises(fp.PuzzleError, match=message):
        solved(with_part(workbook(TABLE), part, change))


def test_a_text_counts_for_each_cell_that_shares_it(monkeypatch):
    monkeypatch.setattr("fastpuzzle._io.readers.workbook_limits._MAX_BYTES", 1 << 20)
    assert len(solved(workbook([[BOARD, "x" * 30_000], *[[BOARD, "y"]] * 99]))[0]) == 100
    with pytest.raises(fp.LimitError, match="unpacks to more"):
        solved(workbook([[BOARD, "x" * 30_000]] * 100))


@pytest.mark.parametrize(
    ("module", "ours"), [("python_calamine", "readers"), ("xlsxwriter", "writers")]
)
def test_without_the_extra(module, ours, tmp_path, monkeypatch):
    content = workbook(TABLE)
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, f"fastpuzzle._io.{ours}.workbook", raising=False)
    with pytest.raises(fp.InvalidInputError, match=r'pip install "\.\[excel\]"'):
        fp.solve_file(io.BytesIO(content), tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())
