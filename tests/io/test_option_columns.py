"""A column that sets an option for its row, or that seems to."""

import json

import pandas as pd
import pytest
from helpers import as_csv, as_lines, as_parquet, lengths, read_csv, solved

import fastpuzzle as fp
from fastpuzzle import dango, slide

pytest.importorskip("pyarrow")

BOARD = "0 1 2/4 5 3/7 8 6"  # 4 moves, or 2 pushes


def test_an_empty_cell_leaves_the_commands_option():
    content = f"board,Metric\n{BOARD},single\n{BOARD},\n{BOARD},MULTI\n"
    assert (lengths(content), lengths(content, metric="multi")) == (list("442"), list("422"))


@pytest.mark.parametrize(
    ("name", "cells"),
    [("shape", ["circle", ""]), ("metric", ["manhattan", "misplaced"]), ("optimal", [4, 1])],
)
def test_a_column_without_a_value_of_the_option_is_ordinary(name, cells):
    rows = [{"board": BOARD, name: cell} for cell in cells]
    written, summary = solved(as_csv(rows))
    assert [row["length"] for row in written] == ["4", "4"]
    assert f"column '{name}' is an ordinary column, and does not set {name}" in summary.notes
    assert fp.solve_slide_batch(pd.DataFrame(rows)).lengths.tolist() == [4, 4]


def test_a_faulty_cell_makes_its_row_invalid():
    rows = solved(f"board,metric\n{BOARD},multi\n{BOARD},mutli\n")[0]
    assert [row["status"] for row in rows] == ["optimal", "invalid"]
    assert "metric must be" in rows[1]["message"]


@pytest.mark.parametrize("date", ["3/2/2001", "2001-02-03 00:00:00", "3-Feb"])
def test_a_capacity_that_became_a_date_is_named(date):
    [row] = solved(f"start,goal,capacity\n123/321/,/133/212,{date}\n", puzzle="dango")[0]
    assert (row["status"], "looks like a date" in row["message"]) == ("invalid", True)


def test_a_column_with_the_place_of_the_blank_is_refused():
    boards = slide.generate(20, seed=1)
    rows = [{"board": slide.format(board), "blank": board.argmin()} for board in boards]
    with pytest.raises(fp.InvalidInputError, match="holds the place of each board's 0"):
        solved(as_csv(rows))


def on_every_path(puzzle, row, cli):
    """The length that each path gives, or else its message."""

    def outcome(solve):
        try:
            return solve()
        except fp.InvalidInputError as error:
            return str(error)

    for content in (as_csv([row]), as_lines([row]), as_parquet([row])):
        yield outcome(lambda content=content: int(lengths(content, puzzle=puzzle)[0]))
    yield outcome(lambda: len(getattr(fp, puzzle).solve_batch(pd.DataFrame([row]))[0]))
    reply = json.loads(cli(puzzle, "batch", "-", typed=json.dumps(row) + "\n")[1])
    yield reply["message"] or reply["length"]


@pytest.mark.parametrize(
    ("puzzle", "extra", "expected"),
    [
        ("slide", {"Ziel": "1 0 2/4 5 3/7 8 6"}, "--goal-column"),
        ("slide", {"target": "1 0 2/4 5 3/7 8 6"}, 1),
        ("slide", {"target": "row"}, 3),
        ("slide", {"target": 31, "history": "1 2 3 4"}, 4),
        ("tubes", {"tubeCapacity": 4}, "'tubeCapacity' seems to set capacity"),
        ("tubes", {"tubeCapacity": 3, "capacity": 3}, 3),
        ("tubes", {"locked": "[2]"}, "'locked' seems to lock tubes"),
        ("tubes", {"order": "bottom to top"}, "'order' seems to set bottom_first"),
        ("tubes", {"locked": False, "order": 7, "block": 2, "mode": "easy", "empty": 1}, 3),
    ],
)
def test_a_column_that_would_change_the_answer_is_never_passed_over(puzzle, extra, expected, cli):
    row = {"slide": {"board": BOARD}, "tubes": {"tubes": "112/221/", "rules": "water"}}[puzzle]
    for found in on_every_path(puzzle, row | extra, cli):
        assert found == expected or expected in found


def test_either_goal_option_settles_a_second_column_of_positions():
    content = f"Start,Ziel\n{BOARD},1 0 2/4 5 3/7 8 6\n"
    assert (lengths(content, goal_column="Ziel"), lengths(content, goal="last")) == (["1"], ["4"])
    frame = pd.DataFrame(read_csv(content))
    assert fp.solve_slide_batch(frame, goals=frame["Ziel"]).lengths.tolist() == [1]


@pytest.mark.parametrize(
    ("puzzle", "text", "expected"),
    [
        ("tubes", "tubes,bottom_first\nRGG/RGR//,t\nRGG/RGR//,N\n", ["5", "4"]),
        ("tubes", "tubes,bottom_first\nRGG/RGR//,WAHR\n", [""]),
        ("tubes", "tubes,rules\nRRG/GGR/,water sort\n", [""]),
        ("slide", "board,metric\n0 1 2/4 5 3/7 8 6,MTM\n", [""]),
        ("slide", "board,goal,goal_type\n1 2 5/3 4 0/6 7 8,first,first\n", ["3"]),
    ],
)
def test_an_option_in_other_words_is_not_passed_over(puzzle, text, expected):
    options = {"rules": "ball"} if puzzle == "tubes" else {}
    assert lengths(text, puzzle=puzzle, **options) == expected


@pytest.mark.parametrize(
    ("puzzle", "text", "advice"),
    [
        ("dango", "start,goal,top_first\n123/321/,/133/212,0\n", "or --top-first"),
        ("slide", "board,goal_type\n1 2 5/3 4 0/6 7 8,first\n", "give --goal"),
    ],
)
def test_an_option_under_another_name_is_refused(puzzle, text, advice):
    with pytest.raises(fp.InvalidInputError, match=advice):
        solved(text, puzzle=puzzle)


def test_an_explicit_option_is_never_overridden_in_silence(cli):
    heights = (2, 2, 2, 2)
    assert dango.analyze("12", capacity=heights).states == 20
    for call in (
        lambda: dango.analyze("12", skewers=3, capacity=heights),
        lambda: dango.generate(1, skewers=3, capacity=heights),
        lambda: dango.generate(1, skewers=3, goal="1/2//", capacity=3),
        lambda: dango.generate(1, "112233", start="1/2/", capacity=3),
        lambda: fp.solve_slide_batch(["12/03"], "last", goals=["12/03"]),
        lambda: fp.solve_slide_batch(pd.DataFrame({"board": ["12/03"], "goal": ["12/30"]}), "last"),
    ):
        with pytest.raises(fp.InvalidInputError):
            call()
    for arguments in (
        "dango generate --skewers 3 --capacity 2,2,2,2",
        "dango analyze 1/2// --skewers 3 --capacity 3",
        "dango play 1/2/ 2/1/ --balls 123 --capacity 3",
        "slide analyze 2x2 --shape 3x3",
        "tables build 2x2 --shape 4x4",
    ):
        assert cli(*arguments.split())[0] == 2
