"""The reading that explains most of a file is taken, and a fault is named in that reading."""

import io
import pickle

import numpy as np
import pytest
from helpers import CELLS, lengths, solved

import fastpuzzle as fp


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2,3,1,0,5,6,7,8,8", "duplicate tile 8"),
        ("p1,1,2,3,4,5,6,7,8,9,10,11,12,13,2,15,0", "duplicate tile 2"),
        ("1,2,3,4;5,6,7,8;9,10,11,12;13,14,14,0", "duplicate tile 14"),
        ("1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15 31", "a 4x4 board and one number more"),
        ("1 2 3 4 5 6 8 9 10 11 12 13 14 15 0", "a 4x4 board less one cell"),
        ("1,2,3,4,5,6,7,0,8,8", "a 3x3 board and one number more"),
        ("1234\n5678\n?A0C\nDEBF", "holds '?'"),
        ("ant bee ant _/eel fox gnu dog/ibis jay kite hen", "duplicate tile 'ant'"),
        ("A B C D E F G _ H H", "duplicate tile 'H'"),
        (f"{CELLS[0]},31\n{CELLS[2]},4\n1,2,3,4,0,6,7,8,5", "where its board ends"),
        ("1 2 3 4 # 6 7 8 0", "cell 5 holds '#'"),
        ("1 2 3\n4 5 6\n# 8 0", "column 1 holds '#'"),
        ("1,2,3,0,#REF!,5,6,7,8", "cell 5 holds '#REF!'"),
        ("1 2 3\n4 5 6\n7 8", "row 3 has 2 cells"),
        ("id," + ",".join("abcdefghi") + f"\n2,{CELLS[0]}\n3,1,2,3,0", "4 of the board's 9 cells"),
        (f"{CELLS[0]},31\n{CELLS[2]},4\n1,2,3,4,5,6,7,0,8,8,1", "where its board ends"),
        ("board,note\n12/30,a\n12/30,b\n1 2 3 4,5 6 7 8 0,c", "where its board ends"),
        ("1 2 3\n4 5 6\n7 0 8\n\n1 2 3\n4 5 6\n0 7 8\n\n1 2 3\n4 5 6", "says 3x3"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_last_board_is_named_in_its_likeliest_reading(content, message):
    row = solved(content)[0][-1]
    assert (row["status"], message in row["message"]) == ("invalid", True), row["message"]


GRIDS = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 0 15\n"


def test_a_header_that_lost_its_first_number_is_no_board():
    assert lengths(f",1,2,3,4,5,6,7,8,cost\n{CELLS[1]},21\n{CELLS[1]},17\n") == ["1", "1"]


def test_four_cells_of_a_quoted_board_are_no_board():
    assert lengths('p0\t"[5, 0, 3, 2, 1, 6, 4, 7, 8]"\t14\n') == ["9"]


def test_stacked_grids_beyond_the_first_block():
    assert lengths(f"9000\n{GRIDS * 9000}") == ["1"] * 9000


def test_stacked_grids_keep_their_titles():
    rows, _ = solved(f"Board\n{GRIDS}Board\n{GRIDS}")
    assert [(row["title"], row["length"]) for row in rows] == [("Board", "1")] * 2


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Puzzle 1\n  1  2\n  3  4\n     5\nPuzzle 2\n  1  2\n  3  4\n  5   \n", "1,0"),
        ("Puzzle 1\n1 2 3\n4 5 0\n7\nPuzzle 2\n1 2 3\n4 5 6\n0 7 8\n", ",2"),
        ("1 2 3\n4 0 5\n\n1 2 3\n4 5 6\n0 7 8\n\n1 2 3\n4 0 6\n7 5 8\n", ",2,2"),
        ("1 2 3\n4 5 6\n0 7 8\n\n1 2 3\n4 0 5\n\n1 2 3\n4 0 6\n7 5 8\n", "2,,2"),
        (f"1 2 3\n4 0 6\n7 5 8\n\n{GRIDS}\n1 2\n0 3\n", "2,1,1"),
        ("2\n3\n1 2 3\n4 0 6\n7 5 8\n2\n1 2\n0 3\n", "2,1"),
        ("3 3\n1-2-3\n4-5-0\n7-8-6\n3 3\n1-2-3\n4-5-6\n0-7-8\n", "1,2"),
        ("Mine\n\n2x3\n[1, 2, 3]\n[0, 4, 5]\n\n2x3\n[1, 2, 3]\n[4, 0, 5]\n", "2,1"),
        ("Puzzle 1\n1 x 3\n4 2 5\n7 8 6\nPuzzle 2\n1 2 3\n4 5 6\n7 x 8\n", "3,1"),
        (f"Final exam\n{GRIDS}", "1"),
        (f"# goal: 1 to 15\n{GRIDS}{GRIDS}", "1,1"),
        ("2\n1 1 2 3 4 0 6 7 5 8\n2 1 2 3 4 5 6 0 7 8\n", "2,2"),
        ("1 2 3 4 0 6 7 5 8 9\n1 2 3 4 5 6 0 7 8 2\n", "2,2"),
        ("9  1,2,3,4,0,6,7,5,8  4\n10  1,2,3,4,5,6,7,0,8  9\n", "2,1"),
        ("1. 1 2 3 4 0 6 7 5 8\n", "2"),
        ("31,1,2,3,4,0,6,7,5,8\n", "2"),
        ("id,a,b,c,d,e,f,g,h,i\n2,1,2,3,4,0,6,7,5,8\n", "2"),
        ("".join(f"{n} {GRIDS.replace(chr(10), ' ').replace('14', last)}\n"
                 for n, last in enumerate(["14", "14", "12"])), "1,1,"),
    ],
    ids=lambda value: value[:16],
)  # fmt: skip
def test_mixtures_of_forms(content, expected):
    assert lengths(content, goal="last") == expected.split(",")


def test_a_row_named_goal_is_refused_unless_the_goal_is_given():
    content = f"start,{CELLS[0]}\ngoal,{CELLS[1]}\n"
    with pytest.raises(fp.InvalidInputError, match="seems to be a goal.* --goal"):
        solved(content)
    assert lengths(content, goal="last") == ["31", "1"]


@pytest.mark.parametrize("separator", ", ")
def test_a_count_line_above_one_board_a_line(separator):
    boards = "\n".join(CELLS[:2]).replace(",", separator)
    assert lengths(f"2\n{boards}") == lengths(f"3\n{boards}") == ["31", "1"]  # 3 is their size
    with pytest.raises(fp.InvalidInputError, match="announces 5, but the file has 2 boards"):
        solved(f"5\n{boards}")


@pytest.mark.parametrize("grids", [2, 10_000])
def test_a_wrong_count_is_refused(grids):
    with pytest.raises(fp.InvalidInputError, match=f"announces {grids + 1:,}"):
        solved(f"{grids + 1}\n{GRIDS * grids}")
    assert solved(f"4\n{GRIDS * grids}", goal="last")[1].rows == grids  # their size


def test_several_boards_are_not_one():
    with pytest.raises(fp.InvalidInputError, match="several boards.*batch"):
        fp.solve_slide(GRIDS * 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GRIDS * 3 + "1 2 3 4\n", "do not divide into grids of 4 rows"),
        (f"Start:\n{GRIDS}Goal:\n{GRIDS}", "seems to be a goal"),
        (f"From\n{GRIDS}\nTo\n{GRIDS}", "seems to be a goal"),
        (f"# start\n{GRIDS}# end state\n{GRIDS}", "seems to be a goal"),
        ("start: 1 2 3 4 0 6 7 5 8\ngoal: 1 2 3 4 5 6 0 7 8\n", "seems to be a goal"),
        ("; tiles\n(define (problem p) (:init (at t1 p1)))", "PDDL"),
        ("{'id':1,'state':[1,2,3,5,7,6,4,0,8]}", "Python dict"),
        (pickle.dumps([[1, 2], [3, 0]]), "pickle"),
        (pickle.dumps([[1, 2], [3, 0]], 0), "pickle"),
        (b"7z\xbc\xaf\x27\x1c", "7-Zip"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_read_is_named(content, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        solved(content)


@pytest.mark.parametrize("save", [np.save, np.savez, np.savez_compressed])
def test_numpy_files_are_named(save):
    save(file := io.BytesIO(), np.arange(9))
    with pytest.raises(fp.InvalidInputError, match="NumPy"):
        solved(file.getvalue())
