"""Files as people save them give the clean file's answers, or a message that names the cause."""

import bz2
import csv
import gzip
import io
import lzma

import pandas as pd
import pytest
from helpers import CELLS, lengths, shared_path, shared_rows, solved
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp

SLIDE = "id,board\n1,8 6 7 2 5 4 3 0 1\n2,1 2 3 4 5 6 7 0 8\n3,0 1 3 4 2 5 7 8 6\n"
DANGO = "id,start,goal\n1,123/321/,/133/212\n2,11/22/33,1/122/33\n3,11/22/33,122/1/33\n"
LENGTHS = {"slide": ["31", "1", "4"], "dango": ["16", "1", "10"]}


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


VARIANTS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "sep line": lambda text: "sep=|\n" + text.replace(",", "|"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "bom": lambda text: text.encode("utf-8-sig"),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "gzip": lambda text: gzip.compress(text.encode()),
    "capitals": str.upper,
    "title": lambda text: "Puzzles for 2026/12, week 1/2\n\n" + text,
    "padded title": lambda text: "Puzzle,,\n,,\n" + text,
    "comments": lambda text: '# made by a script, "v2\n#\n' + text,
    "commented header": lambda text: "# " + text,
    "empty rows": lambda text: text.replace("\n", "\n\n,,\n"),
    "trailing separators": lambda text: text.replace("\n", ",,\n"),
    "spaces": lambda text: text.replace(",", " , "),
    "quotes": lambda text: each_line(text, lambda line: '"' + line.replace(",", '","') + '"'),
    "spaced quotes": lambda text: each_line(
        text, lambda line: '"' + line.replace(",", '" , "') + '" '
    ),
    "unnamed index": lambda text: text.removeprefix("id"),
    "no header": lambda text: text.partition("\n")[2],
    "other names": lambda text: text.replace("board", "tiles").replace("start,goal", "a,b"),
    "pandas header": lambda text: ",0" + ",1" * ("goal" in text) + text[text.index("\n") :],
    "two lines in a cell": lambda text: text.replace("\n2,", '\n"two\nlines",'),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("puzzle", "clean"), [("slide", SLIDE), ("dango", DANGO)], ids=LENGTHS)
def test_variants_and_their_output_give_the_clean_answers(puzzle, clean, variant):
    content = VARIANTS[variant](clean)
    assert lengths(content, puzzle=puzzle) == LENGTHS[puzzle]
    output = io.BytesIO()
    fp.solve_file(
        io.BytesIO(content.encode() if isinstance(content, str) else content), output, puzzle=puzzle
    )
    assert lengths(output.getvalue(), puzzle=puzzle) == LENGTHS[puzzle]


@pytest.mark.parametrize(
    "lines",
    [
        CELLS,
        [cells.replace(",", ";") for cells in CELLS],
        [cells + "," for cells in CELLS],
        [cells.replace("0", "") for cells in CELLS],
        [f"[{cells}]" for cells in CELLS],
        [f'"{cells}"' for cells in CELLS],
        ["board", *CELLS],
        ["board", "867254301", "123456708", "13425786"],
        [",".join(f"pos{n}" for n in range(9)), *CELLS],
        ["a,b,c,d,e,f,g,h,i", *CELLS],
        ["0.0,1.0,2.0,３,4,5,6,7,8,cost", *(f"{cells},1" for cells in CELLS)],
        [",".join(f"{int(cell):.2e}" for cell in cells.split(",")) for cells in CELLS],
        ["0,1,2,3,4,5,6,7,8,cost", *(f"{cells},9" for cells in CELLS[:2]), CELLS[2] + ",4"],
        [",0,1,2,3,4,5,6,7,8", *(f"{n},{cells}" for n, cells in enumerate(CELLS))],
        [f"{n},{cells},easy" for n, cells in enumerate(CELLS)],
        ["id;board", *(f"{n};{cells}" for n, cells in enumerate(CELLS))],
        ["puzzle,state", *(f'p{n},"{cells}"' for n, cells in enumerate(CELLS))],
        ["8,6,7;2,5,4;3,0,1", "1,2,3;4,5,6;7,0,8", "0,1,3;4,2,5;7,8,6"],
        [CELLS[0], "1,2,0,3", CELLS[2]],
        [f'0.5\t"{cells}"\tup_left\t2026-01-02' for cells in CELLS],
        [f"7,{cells},{extra}" for cells, extra in zip(CELLS, ["", "", "12"], strict=True)],
    ],
    ids=lambda lines: lines[0],
)
def test_layouts_of_boards(lines):
    assert lengths("\n".join(lines)) == LENGTHS["slide"]


@pytest.mark.parametrize(
    "grid",
    ["1 2 3 4\n5 6 7 0\n", "# goal\n1 2\n3 0", "# one\n2x4\n1 2 3 4\n5 6 7 0", "1,2,3,4\n5,6,7,0"],
)
def test_a_grid_is_one_board(grid):
    assert lengths(grid) == ["0"]


def test_a_faulty_grid_is_one_invalid_board():
    rows, _ = solved("1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 14 0\n")
    assert [row["status"] for row in rows] == ["invalid"]


def test_part_of_a_board_is_not_taken_for_a_smaller_one():
    content = "1,2,3,4,5,0\n1,2,3,4,0,5\n1,2,3,4,0,5\n"
    rows, _ = solved(content)
    assert all("--shape" in row["message"] for row in rows)
    assert lengths(content, shape=(2, 3)) == ["0", "1", "1"]


@pytest.mark.parametrize(
    "content",
    ["1 2 3 4 5 6 7 8 8\n1 2/0 3", "oops\n1 2/0 3", "1,oops\n2,1 2/0 3",
     "id,board\nx,oops\n2,1 2/0 3",
     "1,2,3,4,5,6,7,8,8\n" + CELLS[1], "1,2,3\n" + CELLS[1], "1,2,3,4,5,6,7,8\n" + CELLS[1],
     "#DIV/0!,2,3,4,5,6,7,8,0\n" + CELLS[1], "about 1,2,3,4,5,6,7,8,0\n" + CELLS[1]],
)  # fmt: skip
def test_a_bad_first_row_is_kept(content):
    assert lengths(content) == ["", "1"]


def test_control_characters_are_spaces_to_every_reader_of_numbers():
    assert lengths(",0\x1f,1,2,3\n0,1,2,0,3\n") == ["1"]


def test_a_first_row_in_order_must_be_settled():
    content = "0,1,2,3,4,5,6,7,8\n" + CELLS[1]
    with pytest.raises(fp.InvalidInputError, match="--header or --no-header"):
        solved(content)
    assert lengths(content, header=True) == ["1"]
    assert lengths(content, header=False) == ["22", "1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("board,state\n1 2/0 3,1 2/3 0", "ambiguous.*'board'.*'state'.*--column"),
        ("name,age\nAda,36", "no column holds boards"),
        (SLIDE + '4,"1 2/0 3\n5,1 2/0 3\n', "line 5 has an unclosed quote"),
        (SLIDE + '4,"1 2/0 3\n5,"1 2/0 3"\n', "line 5 has an unclosed quote"),
        (b"PK\x03\x04\x14\x00", "save it as CSV"),
        (bytes(range(256)) * 10, "if the file is text"),
        (gzip.compress(SLIDE.encode(), mtime=0)[:-12], "compressed data is damaged"),
        (b"board\n\x81\x20\n", "line 2 is not valid utf-8.*--encoding"),
        ("", "no rows"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(content, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        solved(content)


def test_an_endless_line_is_refused():
    class Endless:
        def read(self, size):
            return b"1" * size

    with pytest.raises(fp.LimitError, match="32 MiB"):
        fp.solve_file(Endless(), io.BytesIO())


def test_large_cells_leave_the_csv_module_alone():
    limit = csv.field_size_limit()
    output = io.StringIO()
    fp.solve_file(io.StringIO(f"board,note\n1 2/0 3,{'n' * 600_000}\n1 2/3 0,\n"), output)
    assert output.getvalue().endswith("n" * 600_000 + ",optimal,1,3,\n1 2/3 0,,optimal,0,,\n")
    assert csv.field_size_limit() == limit


def test_overrides():
    content = "a|b\n1 2/0 3|1 2/3 0\n".encode("cp037")
    options = {"delimiter": "|", "encoding": "cp037"}
    assert solved(content, column="B", goal_column=1, **options)[0][0]["moves"] == "3"
    with pytest.raises(fp.InvalidInputError, match="no column 'c'"):
        solved(content, column="c", **options)


def test_formulas_are_guarded_and_other_text_is_unchanged():
    content = "=id,board,n\n007,-1 1/3 2,-5\n@x,1 2/0 3,+a\n"
    rows, _ = solved(content)
    assert [list(row.values())[:3] for row in rows] == [
        ["007", "'-1 1/3 2", "-5"],
        ["'@x", "1 2/0 3", "'+a"],
    ]
    assert "'=id" in rows[0]
    assert solved(content, raw_cells=True)[0][1]["=id"] == "@x"


@given(st.lists(st.text(st.characters(codec="utf-8", min_codepoint=9)), min_size=1))
def test_any_text_passes_through(notes):
    content = io.StringIO()
    csv.writer(content).writerows([["board", "note"], *(["1 2/0 3", note] for note in notes)])
    rows, _ = solved("\n" * 9000 + content.getvalue(), raw_cells=True)
    assert [row["note"] for row in rows] == notes


def test_a_list_in_a_quoted_cell_costs_no_other_cell_its_spaces():
    rows, _ = solved('board,tags,note\n1 2/0 3,"[""a"", ""b""]", kept\n')
    assert rows[0]["note"] == " kept"


def test_surplus_cells_are_not_lost():
    rows, _ = solved(SLIDE.replace("board", "board,note") + "4,1 2/0 3,a,b\n")
    assert (rows[3]["note"], rows[3]["length"]) == ("a,b", "1")


def test_taken_names_get_a_prefix():
    rows, summary = solved("board,length\n1 2/0 3,9\n")
    assert (rows[0]["length"], rows[0]["fastpuzzle_length"]) == ("9", "1")
    assert "prefix fastpuzzle_" in str(summary)
    assert solved(SLIDE, prefix="x_")[0][1]["x_moves"] == "8"


@pytest.mark.parametrize("rows_before", [0, 40_000])
@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("赤白緑", "cp932"),
        ("Müller", "cp1252"),
        ("лёгкая", "cp1251"),
        ("a", "utf-16"),
        ("a", "utf-16-be"),
    ],
)
def test_an_encoding_is_never_guessed(word, encoding, rows_before):
    content = ("board,note\n" + "1 2/0 3,\n" * rows_before + f"1 2/3 0,{word}\n").encode(encoding)
    with pytest.raises(fp.InvalidInputError, match="--encoding, such as cp1252.*utf-16.*cp932"):
        solved(content)
    assert solved(content, encoding=encoding)[0][-1]["note"] == word


def test_a_command_reads_the_file_of_one_position_in_an_encoding(cli, tmp_path):
    (tmp_path / "board.txt").write_text("1 2\n0 3\n", "utf-16")
    code, _, message = cli("slide", "solve", tmp_path / "board.txt")
    assert (code, "--encoding" in message) == (2, True)
    assert cli("slide", "solve", tmp_path / "board.txt", "--encoding", "utf-16")[1].endswith(
        "\n3\n"
    )


def test_boards_that_plainly_have_another_goal_are_refused():
    content = "1 0 2 3 4 5 6 7 8\n3 1 2 0 4 5 6 7 8\n"
    with pytest.raises(fp.InvalidInputError, match="--goal first .*, or --goal last"):
        solved(content)
    assert (lengths(content, goal="first"), lengths(content, goal="last")) == (
        ["1"] * 2,
        ["21"] * 2,
    )


def sheet_with_an_unsolvable_board(shape, goal):
    boards = fp.slide.generate(30, shape, goal=goal, walk=12, seed=1).reshape(30, -1)
    swapped = boards[3].nonzero()[0][:2]
    boards[3, swapped] = boards[3, swapped[::-1]]
    return boards


def as_lines(boards):
    return "\n".join(" ".join(map(str, board)) for board in boards)


@pytest.mark.parametrize("shape", [(3, 3), (4, 4)])
@pytest.mark.parametrize("goal", ["first", "snail"])
def test_an_unsolvable_board_does_not_hide_another_goal(goal, shape):
    with pytest.raises(fp.InvalidInputError, match=f"--goal {goal}"):
        solved(as_lines(sheet_with_an_unsolvable_board(shape, goal)))


@pytest.mark.parametrize("shape", [(3, 3), (4, 4)])
def test_an_unsolvable_board_does_not_hide_another_blank(shape):
    boards = sheet_with_an_unsolvable_board(shape, "last")
    assert solved(as_lines(boards))[1].counts["optimal"] == 29
    cells = boards.shape[1]
    with pytest.raises(fp.InvalidInputError, match=f"--blank {cells - 1}"):
        solved(as_lines((boards + cells - 1) % cells))


def test_long_rows_do_not_hide_another_goal():
    note = "n" * 300_000  # longer than the first block
    content = f"board,note\n1 0 2 3 4 5 6 7 8,{note}\n3 1 2 0 4 5 6 7 8,\n"
    with pytest.raises(fp.InvalidInputError, match="--goal first"):
        solved(content)


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_the_rows_before_an_error_are_written(format):
    content = "board,note\n" + "1 2/0 3,\n" * 20_000 + '1 2/0 3,"open\n'
    output = io.StringIO()
    with pytest.raises(fp.InvalidInputError, match="line 20002 has an unclosed quote"):
        fp.solve_file(io.StringIO(content), output, format=format)
    assert output.getvalue().count("optimal") == 20_000


def test_detection_reports_what_it_decided():
    assert list(solved("Title\nid;Board\n1;1 2/0 3\n")[1].notes) == [
        "goal: 'last' (1 2/3 0), the default",
        "encoding: utf-8",
        "delimiter: semicolon",
        "left out 1 title row: 'Title'",
        "header: line 2",
        "boards: column 'Board'",
    ]


def test_tower_of_london():
    rows, _ = solved(
        shared_path("tower_of_london.csv").read_bytes(), puzzle="dango", capacity=(1, 2, 3)
    )
    assert [row["length"] for row in rows] == [
        r["shortest"] for r in shared_rows("tower_of_london.csv")
    ]


@pytest.mark.parametrize("name", ["pos{cell}", "r{row}c{col}", "x{col}_y{row}"])
@pytest.mark.parametrize("column", [None, "range"])
def test_numbered_columns_are_read_in_the_order_of_their_numbers(name, column):
    names = [name.format(cell=cell, row=cell // 4, col=cell % 4) for cell in range(16)]
    boards = fp.slide.generate(12, (4, 4), length=9, seed=1).reshape(-1, 16)
    frame = pd.DataFrame(boards, columns=names)[sorted(names, key=lambda n: n[::-1])]
    column = column and f"{names[0]}..{names[-1]}"
    assert lengths(frame.to_csv(), column=column) == ["9"] * 12
    assert fp.solve_slide_batch(frame, columns=column).lengths.tolist() == [9] * 12


def test_an_empty_cell_for_the_blank_keeps_the_columns():
    frame = pd.DataFrame(fp.slide.generate(40, length=6, seed=1).reshape(-1, 9)).add_prefix("t")
    rows, _ = solved(frame.where(frame > 0).to_csv(index=False))
    assert [(len(row), row["length"]) for row in rows] == [(13, "6")] * 40


@pytest.mark.parametrize("note", ["", ",note"])
def test_heights_without_quotes_are_one_capacity(note):
    rows, _ = solved(f"start,goal,capacity{note}\nRG/B/,/RG/B,3,2,1{note}\n", puzzle="dango")
    assert (rows[0]["capacity"], rows[0]["length"]) == ("3,2,1", "7")


def test_a_header_and_one_row_are_no_grid():
    assert lengths("id,board\n1,1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n") == ["1"]


def test_a_column_of_dates_is_named_as_such():
    assert "date" in solved("start,goal\n1/2/2003,1/2/2003\n", puzzle="dango")[0][0]["message"]


@pytest.mark.parametrize("name", ["board", "tiles", "layout"])
@pytest.mark.parametrize("units", ["-,,s", "#,(cells),(ms)", "-,-,-", ",,-"])
def test_a_row_of_units_does_not_displace_the_header(name, units):
    rows, summary = solved(f"n,{name},time\n{units}\n1,1 2/0 3,0.5\n2,1 2/3 0,0.7\n")
    assert [(row[name], row["time"], row["length"]) for row in rows] == [
        ("1 2/0 3", "0.5", "1"),
        ("1 2/3 0", "0.7", "0"),
    ]
    assert "row of units" in str(summary)


@pytest.mark.parametrize("cell", [" =1+1", "\n=1+1", "\r\n@a", "\xa0+a", "  -a"])
def test_a_formula_is_guarded_behind_spaces(cell):
    assert solved(f'board,note\n1 2/0 3,"{cell}"\n')[0][0]["note"] == f"'{cell}"


@pytest.mark.parametrize("option", [{"raw_cells": "false"}, {"resume": "no"}, {"prefix": 5}])
def test_options_of_the_wrong_type_are_refused(option):
    with pytest.raises(fp.InvalidInputError, match="must be"):
        solved(SLIDE, **option)


def test_utf_32_may_be_named_with_its_byte_order():
    assert solved(SLIDE.encode("utf-32-le"), encoding="utf-32-le")[0] == solved(SLIDE)[0]
