"""Every form of a board gives the clean form's tiles, or a message that names the cause."""

import contextlib

import numpy as np
import pytest
from helpers import HARDEST_3X3, boards
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle.slide._bulk import read_clean_board
from fastpuzzle.slide._text.boards import board_from_text
from fastpuzzle.slide._text.labels import Convention

SHAPES = [(2, 2), (2, 3), (3, 3), (4, 2), (4, 4), (3, 5), (6, 6)]


def read(value, **options):
    return slide.apply(value, [], **options)


def joined(board, cell, row):
    return row.join(cell.join(map(str, line)) for line in board)


FORMS = {
    "format": slide.format,
    "tuples": lambda board: tuple(map(tuple, board)),
    "floats": lambda board: np.array(board, np.float32),
    "fortran order": lambda board: np.asfortranarray(np.array(board, ">i2")),
    "strided": lambda board: np.repeat(np.array(board, np.uint64), 2, axis=1)[:, ::2],
    "rows of arrays": lambda board: list(np.array(board)),
    "strings": lambda board: [[str(tile or " ") for tile in row] for row in board],
    "none": lambda board: [[tile or None for tile in row] for row in board],
    "nan": lambda board: np.array([[tile or np.nan for tile in row] for row in board]),
    "minus one": lambda board: [[tile or -1 for tile in row] for row in board],
    "n": lambda board: [[tile or np.size(board) for tile in row] for row in board],
    "bars": lambda board: joined(board, " ", " | "),
    "semicolons": lambda board: joined(board, ",", ";"),
    "tabs": lambda board: joined(board, "\t", "\r\n"),
    "trailing commas": lambda board: joined(board, ", ", ",\n") + ",\n",
    "empty blank": lambda board: joined([[t or "" for t in row] for row in board], ",", "/"),
    "x": lambda board: joined([[t or "X" for t in row] for row in board], " ", "/"),
    "printed list": str,
    "printed strings": lambda board: str([[str(tile or " ") for tile in row] for row in board]),
    "printed scalars": lambda board: str([list(row) for row in np.array(board)]),
    "printed array": lambda board: str(np.array(board)),
    "printed floats": lambda board: str(np.array(board, float)),
    "array repr": lambda board: repr(np.array(board, np.uint8)),
    "full width": lambda board: "".join(
        chr(ord(c) + 0xFEE0) if c != " " else "\u3000" for c in joined(board, " ", "/")
    ),
    "grid file": lambda board: (
        f"# title\n{len(board)}x{len(board[0])}\n " + joined(board, "  ", " # note\n") + "\n\n"
    ),
}


@pytest.mark.parametrize("form", FORMS)
@given(board=boards(SHAPES))
def test_forms_round_trip(form, board):
    assert read(FORMS[form](board)) == board


@given(boards(SHAPES), st.sampled_from([" ", ",", ", ", ";", "\t"]))
def test_flat_forms_round_trip(board, separator):
    flat = [tile for row in board for tile in row]
    for value in (flat, separator.join(map(str, flat)), str(tuple(flat)), np.array(flat)):
        assert read(value, shape=np.shape(board)) == board


@pytest.mark.parametrize(
    "value",
    ["867254301", 867254301, 867254301.0, "867/254/301", "8672543 1", "867/254/3 1", "867254391",
     " 867254301 ", "'867254301", "8,6,7,2,5,4,3,0,1,", ["867", "254", "301"], "3\n867\n254\n301",
     "8 6 7/2 5 4/3   1", "8 6 7/2 5 4/3 0 1/", "8.0 6 7 2 5 4 3 _ 1", "[8 6 7; 2 5 4; 3 0 1]"],
)  # fmt: skip
def test_ways_to_write_one_board(value):
    assert read(value) == HARDEST_3X3


@pytest.mark.parametrize(
    "value",
    ["12345678 ", "1,2,3,4,5,6,7,8,", "1 2 3/4 5 6/7 8 9", "1,2,3,4,5,6,7,8,9,", "123456789 "],
)
def test_boards_that_end_in_the_blank(value):
    assert read(value) == slide.goal((3, 3))


def test_hexadecimal():
    assert slide.format("0xdab6531480c2e79f") == "13 10 11 6/5 3 1 4/8 0 12 2/14 7 9 15"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("1 2 3/4 5 6/7 8 8", "tile 8 appears 2 times, and there is no blank"),
        ([[1, 1], [3, 0]], "tile 1 appears 2 times, and tile 2 is missing"),
        ([[1, 0], [3, 0]], "2 blanks"),
        ([[1, 2, 3], [4, 0]], "row 2 has 2 cells but row 1 has 3"),
        ([[1, 2], [65539, 0]], "tile 65539 at row 2, column 1 is out of range"),
        ([[1, 2.5], [3, 0]], "row 1, column 2 holds 2.5"),
        ([[True, 2], [3, 0]], "bool"),
        (np.ones((3, 3), complex), "dtype is complex128"),
        (np.zeros((2, 3, 3)), "solve_slide_batch"),
        ("1 2 3 4 5 0", "--shape"),
        ("3,1,2,7,5,6,,8,4,9", "one number more"),
        ("12345678", "ambiguous.*leading 0"),
        ("8.67254E+08", "spreadsheet"),
        ("4\n1 2 3\n4 5 6\n7 8 0", "size line says 4x4"),
        ([[1, 2, 3, 0]], "smallest is 2x2"),
        ("[[1, 2], [3, 0]", "brackets"),
        ("[" * 100_000, "nested too deep"),
        ("", "empty"),
        (None, "empty"),
        ({1: 2}, "dict"),
        (b"867254301", "bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(value, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        read(value)


def test_size_limits_are_named():
    for value in (range(101 * 101), range(10**30), [[0, 1]] * 101, "1 " * 100_000):
        with pytest.raises(fp.LimitError, match="100x100"):
            read(value)


def test_a_column_of_nine_digits_restores_a_leading_zero():
    batch = fp.solve_slide_batch([12345678, 102345678], "first")
    assert batch.lengths.tolist() == [0, 1]
    assert fp.solve_slide_batch(["12345678"], "first").status[0] == "invalid"


@given(boards(SHAPES[:4]), st.lists(st.sampled_from([" ", ",", "/", "", "0"]), min_size=8))
def test_the_compiled_reader_agrees_with_the_parser(board, marks):
    for gaps in (marks, [" "] * 8, [" ", " ", "/"] * 3, [""] * 8):
        tiles = [str(tile) for row in board for tile in row]
        text = tiles[0] + "".join(map("".join, zip(gaps, tiles[1:], strict=False)))
        if clean := read_clean_board(text):
            assert board_from_text(text, Convention()) == clean


@given(boards(SHAPES[:4]))
def test_the_compiled_reader_takes_every_clean_form(board):
    tiles, cols = tuple(tile for row in board for tile in row), len(board[0])
    for gap in " ,":
        rows = [gap.join(map(str, row)) for row in board]
        assert read_clean_board("/".join(rows)) == read_clean_board(board) == (tiles, cols, None)
        assert read_clean_board(gap.join(rows)) == read_clean_board(tiles) == (tiles, 0, None)
    if len(tiles) == 9:
        assert read_clean_board("".join(map(str, tiles))) == (tiles, 0, None)


@given(st.text("0123456789 ,;/|[]()x#.-\n\t'", max_size=30))
def test_any_text_is_a_board_or_a_puzzle_error(text):
    with contextlib.suppress(fp.PuzzleError):
        tiles = sorted(tile for row in read(text) for tile in row)
        assert tiles == list(range(len(tiles)))
