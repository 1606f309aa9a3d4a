"""Writing goals and pushes, and reading the answers, in Python, files and commands."""

import json
import re

import pytest
from helpers import read_csv, solved

import fastpuzzle as fp
from fastpuzzle import slide

BOARD = "0 1 2/4 5 3/7 8 6"
COLOURS, MIXED = "R R G/R G G/B B _", "R R G/_ R G/B B G"


@pytest.mark.parametrize(
    "goal",
    [
        "row",
        " Row ",
        "1 2 3/? ? ?/? ? ?",
        "123/???/???",
        "123??????",
        "1,2,3,?,?,?,?,?,?",
        "1 2 3\n? ? ?\n? ? ?",
        "[[1, 2, 3], ['?', '?', '?'], ['?', '?', '?']]",
        [[1, 2, 3], ["?"] * 3, ["?"] * 3],
        slide.goal((3, 3), "row"),
    ],
)
def test_ways_to_ask_for_the_first_row(goal):
    solution = slide.solve(BOARD, goal)
    assert (solution.moves, solution.goal) == ([1, 2, 3], [[1, 2, 3], [4, 5, 0], [7, 8, 6]])


@pytest.mark.parametrize("blank", ["0", "_", "x", "9", "-1"])
def test_a_blank_that_is_shown_must_end_there(blank):
    assert slide.solve(BOARD, f"1 2 3/? ? ?/? ? {blank}").moves == [1, 2, 3, 6]


def test_partial_goals_take_the_boards_labels():
    assert slide.goal((2, 3), "fringe", blank=5) == [[0, 1, 2], [3, "?", "?"]]
    assert slide.solve("8 0 1/3 4 2/6 7 5", "row", blank=8).moves == [0, 1, 2]
    assert slide.solve("_AB/DEC/GHF", "ABC/???/???").moves == ["A", "B", "C"]
    assert slide.solve("_ x y/a b z", "x y z/? ? ?").moves == ["x", "y", "z"]
    assert slide.solve("x A B/D E C", "A B ?/? x ?").goal[1][1] == "x"
    assert slide.solve("1 2/? 3", "1 2/3 ?", blank="?").moves == [3]


@pytest.mark.parametrize(
    ("board", "goal", "message"),
    [
        ("1 2 3/4 5 5/7 8 0", "last", "duplicate tile 5"),
        ("1 2 3/4 5 5/7 8 0", "row", "duplicate tile 5"),
        ("1 2 3/4 5 5/7 8 0", "1 2 3/4 5 6/7 8 0", "duplicate tile 5"),
        ("1 2 3/4 5 5/7 8 0", "5 ? ?/? ? ?/? ? ?", "duplicate tile 5"),
        ("1 1 3/4 5 5/7 8 0", "1 1 3/4 5 6/7 8 0", "duplicate tile 5"),
        (BOARD, "1 1 3/4 5 6/7 8 0", "the goal has the tile 1 2 times, but the board only once"),
        ("1 1 1/2 2 0", "1 1 2/2 2 0", "the tile 2 3 times, but the board only 2 times"),
        ("A B/C _", "A Z/? ?", "the goal has the tile 'Z', which the board has not"),
        ("A a/B _", "A A/B _", "duplicate tile 'A'"),
        (BOARD, "1 2 33/? ? ?/? ? ?", "in the goal, tile 33 .* is out of range"),
        (BOARD, "1 0 0/? ? ?/? ? ?", "in the goal, there are 2 blanks"),
        (BOARD, "1 2 3/? ? ?", "the board is 3x3 but the goal is 2x3"),
        ("1 2 3/? ? ?/? ? 0", "row", "allowed only in a goal"),
        ("-1 0 1/3 4 2/6 7 5", "0 1 2/? ? ?/? ? ?", "name the blank"),
        ("1 2 3/4 ? 6/7 8 0", "row", "allowed only in a goal"),
        ("1 1 2/2 0 1", "2 2 ?/? ? ?", "may repeat only if the goal repeats it"),
        (BOARD, "3 ? ?", "in the goal, a board needs at least 4 cells"),
        (BOARD, [[1, 0, 0], ["?"] * 3, ["?"] * 3], "in the goal, there are 2 blanks"),
        (BOARD, "rows", "give last, first, snail, row, fringe or a board"),
    ],
)
def test_slips_are_caught(board, goal, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        slide.solve(board, goal)
    assert slide.solve_batch([board], goals=[goal]).status.tolist() == ["invalid"]


def test_a_sign_for_the_blank_is_a_tile_if_the_start_has_it():
    assert slide.solve("F O X/A B _", "X ? ?/? ? ?").goal[0][0] == "X"
    assert slide.solve("F O X/A B _", "X F ?/? ? ?").goal[0][:2] == ["X", "F"]
    assert slide.solve("1 2 3/4 5 0", "x ? ?/? ? ?").goal[0][0] == 0
    assert slide.solve("6 1 1/2 3 0", "6 1 1/? ? ?").moves == []
    assert slide.solve("x o x/o _ x", "x x x/o o _").goal[0] == ["x"] * 3
    assert slide.solve("1 1 2/2 6 3", "1 1 2/2 3 6").moves == [3]


def test_the_metric_is_checked():
    with pytest.raises(fp.InvalidInputError, match='metric must be "single" or "multi"'):
        slide.solve(BOARD, metric="mtm")
    with pytest.raises(fp.InvalidInputError, match="metric does not apply to the dango"):
        solved("start,goal\n1/,/1\n", puzzle="dango", metric="multi")


def test_two_alike_tiles_lift_the_parity():
    assert not slide.is_solvable("RATE/YOUZ/MIND/PLB_", "RATE/YOUZ/MIND/PBL_")
    solution = slide.solve("RATE/YOUR/MIND/PLA_", "RATE/YOUR/MIND/PAL_")
    assert solution.optimal
    assert (
        slide.format(solution.states()[-1], goal=solution.goal) == "R A T E/Y O U R/M I N D/P A L _"
    )


def test_pushes_are_played_by_tile_or_direction():
    end = slide.goal((3, 3))
    assert slide.legal_moves(BOARD, metric="multi") == [4, 7, 1, 2]
    assert slide.apply(BOARD, [2, 6], metric="multi") == end
    assert slide.apply(BOARD, "R2DD", metric="multi", notation="blank") == end
    for moves, notation, fault in [
        ("2 7", "numbers", r"move 2 \(index 1\).*not in line"),
        ("R2D3", "blank", r"move 2 \(index 1\).*too short there for the blank to go D3"),
    ]:
        with pytest.raises(fp.InvalidInputError, match=fault):
            slide.apply(BOARD, moves, metric="multi", notation=notation)
    with pytest.raises(fp.InvalidInputError, match="not beside"):
        slide.apply(BOARD, [2])


def test_a_label_that_could_be_either_tile_is_refused():
    assert slide.apply(MIXED, ["B"], goal=COLOURS)[2] == ["_", "B", "G"]
    with pytest.raises(fp.InvalidInputError, match="2 tiles that can move are labelled R"):
        slide.apply(MIXED, ["R"], goal=COLOURS)


def test_each_row_of_a_file_may_have_its_own_kind_of_goal():
    content = (
        f"board,target\n{BOARD},last\n{BOARD},1 2 3/? ? ?/? ? ?\n{BOARD},row\n{MIXED},{COLOURS}\n"
        f"{MIXED},last\n{BOARD},1 2 ?/? ? ?/? ? ?\n"
    )
    rows, summary = solved(content, metric="multi")
    assert [(row["length"], row["moves"]) for row in rows] == [
        ("2", "2 6"),
        ("2", "2 3"),
        ("2", "2 3"),
        ("2", "RRD"),
        ("", ""),
        ("1", "2"),
    ]
    assert "duplicate tile" in rows[4]["message"]
    assert "where the blank goes, in the rows whose labels repeat" in str(summary)
    rows, _ = solved(content, notation="tile", compact=True)
    assert [row["moves"] for row in rows] == ["L2U2", "L2U", "L2U", "L2U", "", "L2"]


def test_runs_do_not_join_across_rows():
    content = "board\n" + "1 2 3/4 5 6/0 7 8\n" * 2 + "1 2 3/4 5 6/7 8 0\n"
    assert [row["moves"] for row in solved(content, compact=True)[0]] == ["R2", "R2", ""]
    assert [row["moves"] for row in solved(content, metric="multi")[0]] == ["8", "8", ""]


def test_solve_says_what_its_moves_mean(cli):
    _, out, _ = cli("slide", "solve", BOARD, "--metric", "multi")
    assert out.endswith("notation: the furthest tile of each push\n2 moves (optimal)\n2 6\n")
    _, out, _ = cli("slide", "solve", BOARD, "--metric", "multi", "--compact", "--steps")
    assert "notation: where the blank goes\n" in out
    assert re.findall("move .*", out) == ["move 1: R2", "move 2: D2"]
    _, out, _ = cli("slide", "solve", MIXED, "--goal", COLOURS)
    assert out.endswith("where the blank goes, as labels repeat\n3 moves (optimal)\nRRD\n")
    facts = json.loads(cli("slide", "solve", BOARD, "--goal", "row", "--json")[1])
    assert (facts["goal"], facts["moves"]) == (slide.goal((3, 3), "row"), [1, 2, 3])


@pytest.mark.parametrize(
    ("board", "moves", "options", "verdict"),
    [
        (BOARD, "2 6", ["--metric", "multi"], "2 moves: the goal is reached, by a shortest"),
        (BOARD, "1 2 3 6", ["--metric", "multi"], "2 moves: the goal is reached, by a shortest"),
        (BOARD, "1 2 3 6", ["--goal", "row"], "4 moves: the goal is reached, 1 more than needed"),
        (BOARD, "1 2", ["--goal", "fringe"], "From here, the shortest has 1"),
        (MIXED, "RRD", ["--goal", COLOURS], "3 moves: the goal is reached, by a shortest"),
        ("1 2/0 1", "1", ["--goal", "1 2/1 0"], None),
        ("2 2/0 1", "1", ["--goal", "2 2/1 0"], "1 move: the goal is reached, by a shortest"),
    ],
)
def test_replay(cli, board, moves, options, verdict):
    _, out, errors = cli("slide", "replay", board, moves, *options)
    assert verdict in out if verdict else "so give directions" in errors


def test_play_counts_pushes(cli):
    _, out, _ = cli("slide", "play", BOARD, "--metric", "multi", typed="hint\n1\n2\n8\n6\n")
    assert "Hint: 2 (then 1 more move)" in out
    assert "tile 8 is not in line with the blank" in out
    assert "Solved in 2 moves; the shortest has 2" in out
    _, out, _ = cli("slide", "play", MIXED, "--goal", COLOURS, typed="hint\nr\nu\nd\nR\nD\n")
    assert "Hint: R" in out
    assert "Solved in 5 moves; the shortest has 3" in out
    _, out, _ = cli("slide", "play", "--goal", "row", "--length", 2, "--seed", 1, typed="solve\n")
    assert "? ? ?" in out
    assert "A solution from here, in 2 moves" in out


@pytest.mark.parametrize("goal", ["fringe", COLOURS, "A B ?/? ? ?/? ? _"])
def test_batch_reads_what_generate_writes(cli, goal):
    _, boards, _ = cli("slide", "generate", 9, "--goal", goal, "--length", 4, "--metric", "multi")
    code, out, _ = cli("slide", "batch", "-", "--metric", "multi", typed=boards)
    assert (code, [row["length"] for row in read_csv(out)]) == (0, ["4"] * 9)


def test_analyze_lists_boards_that_batch_agrees_with(cli):
    options = ["--goal", "1 1 2/? ? ?", "--metric", "multi"]
    _, table, _ = cli("slide", "analyze", "2x3", "--csv", "-", *options)
    rows = read_csv(cli("slide", "batch", "-", *options, typed=table)[1])
    assert len(rows) == 180
    assert all(row["distance"] == row["length"] for row in rows)


@pytest.mark.parametrize("options", [["--metric", "multi"], ["--goal", "fringe"]])
def test_previous_needs_the_start_where_moves_cannot_be_undone(cli, tmp_path, options):
    board = slide.format(slide.generate(1, (6, 6), seed=1)[0])
    command = ["slide", "solve", board, "--no-optimal", "--json", *options]
    (earlier := tmp_path / "earlier.json").write_text(cli(*command, "--effort", 3)[1])
    again = json.loads(cli(*command, "--effort", 0, "--previous", earlier)[1])
    assert again["length"] <= json.loads(earlier.read_text())["length"]
    assert "solve --json" in cli(*command, "--previous", "1 2")[2]


def test_a_picture_shows_pushes_and_open_cells():
    picture = slide.solve(BOARD, "row", metric="multi").svg()
    assert (picture.count(">?<"), "2 moves" in picture) == (6, True)
    first, second, third = re.findall('keyTimes="([^"]*)"', picture)
    assert first == second != third


def test_tables_are_built_for_a_metric(cli, cache):
    code, out, _ = cli("tables", "build", "3x4", "--metric", "multi")
    assert (code, bool(list(cache.glob("slide-*-multi-*.table")))) == (0, True)
    assert "DAMAGED" not in cli("tables", "verify")[1]
    assert "needs no stored table" in cli("tables", "build", "4x4", "--goal", "row")[1]
    assert "tables" in out
