"""The commands, their output and their exit codes."""

import json
import subprocess
import sys

import pytest
from helpers import COMMAND, ROOT, at_a_terminal, posix, read_csv, shared_path, shared_rows
from rich.cells import cell_len

import fastpuzzle as fp

HARDEST = "8 6 7/2 5 4/3 0 1"


def test_solve_shows_the_goal_and_the_moves(cli):
    code, out, _ = cli("slide", "solve", HARDEST)
    assert (code, out.splitlines()[0]) == (0, "goal: 'last' (1 2 3/4 5 6/7 8 0)")
    assert out.endswith(f"31 moves (optimal)\n{' '.join(map(str, fp.solve_slide(HARDEST)))}\n")
    code, out, _ = cli("dango", "solve", "123/321/", "/133/212")
    assert (
        "capacity: 3,3,3; each skewer lists its top ball first; skewers count from 0\n16 moves"
        in out
    )


@pytest.mark.parametrize(
    ("arguments", "code", "facts"),
    [
        (["slide", "solve", "-1 1/3 2"], 0, {"status": "optimal", "length": 2, "moves": [1, 2]}),
        (["slide", "solve", -1, 1, 3, 2, "--notation", "tile"], 0, {"moves": "LU"}),
        (["slide", "solve", "-"], 0, {"moves": [3], "goal": [[1, 2], [3, 0]]}),
        (
            ["slide", "solve", "0 3/2 1", "--all"],
            0,
            {"solutions": [[2, 1, 3, 2, 1, 3], [3, 1, 2, 3, 1, 2]]},
        ),
        (
            ["slide", "solve", "2 1/3 0"],
            1,
            {"status": "unsolvable", "length": None, "goal": [[1, 2], [3, 0]]},
        ),
        (["slide", "solve", "1 1/3 0"], 2, {"status": "invalid"}),
        (
            ["dango", "solve", "-/1", "--goal", "1/-", "--capacity", "1,2"],
            0,
            {"moves": [[1, 0]], "capacity": [1, 2]},
        ),
        (
            ["dango", "solve", "12//", "2//1", "--bottom-first", "--capacity=3"],
            0,
            {"length": 3, "bottom_first": True},
        ),
        (["slide", "replay", "0 1/3 2", "1 2"], 0, {"reached": True, "shortest": 2}),
        (
            ["slide", "replay", "0 1/3 2", "D", "--notation", "blank"],
            1,
            {"reached": False, "remaining": 3},
        ),
        (
            ["dango", "replay", "1//", "//1", "0>1 1-2", "--capacity=3"],
            0,
            {"length": 2, "shortest": 1},
        ),
        (
            ["slide", "analyze", "--shape", "2x2"],
            0,
            {"states": 12, "counts": [1, 2, 2, 2, 2, 2, 1]},
        ),
        (
            ["dango", "analyze", "--balls", "RGB", "--capacity", "3,2,1"],
            0,
            {"states": 36, "diameter": 8},
        ),
    ],
)
def test_json(cli, arguments, code, facts):
    result = cli(*arguments, "--json", typed="2\n1 2\n0 3\n")
    assert result[0] == code
    assert facts.items() <= json.loads(result[1]).items()


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["slide", "solve", "2 1/3 0"], 1, "unsolvable"),
        (["slide", "solve", "board.txt"], 2, "no file 'board.txt'"),
        (["slide", "solve", HARDEST, "--time-limit", "soon"], 2, "--time-limit"),
        (["slide", "solve", HARDEST, "--bogus"], 2, "--bogus"),
        (["slide", "solve", HARDEST, "--svg", "absent/s.svg"], 2, "No such file"),
        (["slide", "replay", HARDEST, "5 6 1"], 2, "move 3 (index 2) is illegal: tile 1"),
        (["slide", "batch", "absent.csv"], 2, "absent.csv: No such file"),
        (["slide", "batch", "-", "--encoding", "hex"], 2, "unknown encoding"),
        (["slide", "generate", "--length", 40], 2, "0 to 31"),
        (["slide", "analyze", "4x4"], 1, "12 cells"),
        (["slide", "play", "1 2/3 0"], 2, "already solved"),
        (["slide", "play", "2 1/3 0"], 1, "unsolvable"),
        (["dango", "solve", "123/321/"], 2, "give one goal"),
    ],
)
def test_faults_have_a_message_and_a_code(cli, arguments, code, message):
    result = cli(*arguments)
    assert result[0] == code
    assert message in result[2]


def test_batch_writes_rows_and_a_summary(cli):
    code, out, err = cli("slide", "batch", "-", "--notation", "blank", typed="1 2/0 3\n2 1/3 0\n")
    assert out.startswith(
        "board,status,length,moves,message\n1 2/0 3,optimal,1,R,\n2 1/3 0,unsolvable,,,"
    )
    assert (code, "1 optimal, 1 unsolvable" in err, "goal: 'last'" in err) == (0, True, True)
    assert cli("slide", "batch", "-", typed="1 2/0 3\n1 1/3 0\n")[0] == 1


@pytest.mark.parametrize(
    "arguments",
    [["slide", "--goal", "snail"], ["slide", "--shape", "2x4", "--goal", "1 0 2 3 4 5 6 7"],
     ["dango", "--balls", "red green blue", "--capacity", "3,2,1"]],
)  # fmt: skip
def test_batch_reads_what_generate_writes(cli, arguments):
    problems = cli(arguments[0], "generate", 20, "--length", 5, "--seed", 1, *arguments[1:])[1]
    assert [
        row["length"] for row in read_csv(cli(arguments[0], "batch", "-", typed=problems)[1])
    ] == ["5"] * 20


@pytest.mark.parametrize("notation", ["numbers", "blank", "tile"])
def test_replay_reads_what_solve_writes(cli, notation):
    solved = cli("slide", "solve", HARDEST, "--steps", "--notation", notation)[1]
    code, out, _ = cli("slide", "replay", HARDEST, solved.splitlines()[-1], "--notation", notation)
    assert (code, out.splitlines()[:-1]) == (0, solved.splitlines()[:-2])
    assert out.endswith("31 moves: the goal is reached, by a shortest solution.\n")


def test_analyze_lists_every_position(cli, tmp_path):
    assert (
        "hardest: 1 board\n  0 3/2 1"
        in cli("slide", "analyze", "2x2", "--csv", tmp_path / "b.csv")[1]
    )
    assert read_csv((tmp_path / "b.csv").read_text())[-1] == {"board": "0 3/2 1", "distance": "6"}
    rows = read_csv(cli("dango", "analyze", "/133/212", "--csv", "-")[1])
    assert len(rows) == 900
    assert {"position": "123/321/", "distance": "16", "shortest_paths": "8"} in rows
    assert "51 parts" in cli("dango", "analyze", "1122334", "--capacity=3")[1]


def test_full_width_labels_line_up(cli):
    out = cli("dango", "solve", "赤A/緑/", "赤A//緑", "--steps", "--capacity=3")[1]
    assert {
        cell_len(line[: line.index("(緑)")]) % 5 for line in out.splitlines() if "(緑)" in line
    } == {1}


@pytest.mark.parametrize(
    ("board", "typed"),
    [
        ("0 1 3/4 2 5/7 8 6", ["6", "7", "3"]),  # past the edge, from a corner
        ("1 2 0/4 5 3/7 8 6", ["4"]),  # round to the next row
        ("1 2 3/0 4 5/7 8 6", ["3"]),  # round to the row before
        ("1 2 3/4 0 5/7 8 6", ["0", "9", "-1", "2.5", "up", ""]),
    ],
)
def test_play_refuses_what_cannot_move(cli, board, typed):
    code, out, _ = cli("slide", "play", board, typed="\n".join(typed) + "\n")
    assert (code, out.splitlines()[-1]) == (0, "Stopped after 0 moves.")


def test_play_does_not_repeat_the_last_move(cli):
    out = cli("slide", "play", "1 2 3/4 5 6/0 7 8", typed="7\n1\nundo\nundo\nhint\n4\n4\n7\n8\n")[1]
    for reply in ("tile 1 is not beside", "Undone", "nothing to undo", "Hint: 7"):
        assert reply in out
    assert out.endswith("Congratulations! Solved in 4 moves; the shortest has 2.\n")


def test_play_deals_only_solvable_unsolved_boards(cli):
    for seed in range(60):
        code, out, _ = cli("slide", "play", "--shape", "2x2", "--seed", seed, typed="solve\n")
        assert code == 0
        assert "A solution from here" in out


@pytest.mark.parametrize("game", [["slide"], ["slide", "--shape", "6x6"], ["dango", "--length", 9]])
def test_a_whole_game_through_a_pipe(cli, game):
    arguments = [game[0], "play", "--seed", "1", *map(str, game[1:])]
    moves = cli(*arguments, typed="solve\n")[1].rpartition(": ")[2].split()
    played = subprocess.run(
        [*COMMAND, *arguments], input="\n".join(moves), capture_output=True, text=True
    )
    assert (played.returncode, played.stderr) == (0, "")
    assert f"Congratulations! Solved in {len(moves)} moves" in played.stdout


@posix
def test_a_whole_game_at_a_terminal():
    up, left = b"\x1b[A", b"\x1b[D"
    code, screen = at_a_terminal(["slide", "play", "1 2 0/4 5 3/7 8 6"], left + up + b"9\x7f6\n")
    assert (code, "Nothing can move that way" in screen, "\x1b[32m" in screen) == (0, True, True)
    assert "Solved in 2 moves" in screen
    code, screen = at_a_terminal(
        ["dango", "play", "1//", "//1", "--capacity=3"], b"0 1\n\x04", NO_COLOR="1"
    )
    assert (code, "Stopped after 1 move" in screen) == (0, True)
    assert not any(f"\x1b[{kind}" in screen for kind in "349")


@posix
def test_progress_shows_only_at_a_terminal(tmp_path):
    arguments = [
        "slide",
        "batch",
        str(ROOT / "examples" / "boards.csv"),
        "-o",
        str(tmp_path / "o.csv"),
    ]
    assert "solving" in at_a_terminal(arguments, b"")[1]
    assert (
        "solving"
        not in subprocess.run([*COMMAND, *arguments], capture_output=True, text=True).stderr
    )


@posix
def test_a_closed_pipe_and_a_full_disk_give_no_traceback():
    command = [*COMMAND, "slide", "generate", "200000"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 2)
    if sys.platform == "linux":
        result = subprocess.run([*command, "-o", "/dev/full"], capture_output=True, text=True)
        assert (result.returncode, result.stderr) == (2, "error: No space left on device\n")


def test_real_files(cli):
    for row in shared_rows("real_files.csv"):
        arguments = [
            row["command"],
            shared_path(f"real_files/{row['file']}"),
            "--goal",
            row["goal"],
        ]
        if row["command"] == "solve":
            result = json.loads(cli("slide", *arguments, "--json")[1])
            found = [result["status"] if result["length"] is None else str(result["length"])]
        else:
            found = [r["length"] or r["status"] for r in read_csv(cli("slide", *arguments)[1])]
        assert found == row["shortest"].split(), row["file"]


def test_dango_play_takes_its_start_from_standard_input(cli):
    code, output, _ = cli("dango", "play", "-", "2/1/", "--capacity=3", typed="1/2/")
    assert (code, "Stopped after 0 moves" in output) == (0, True)


@pytest.mark.parametrize(
    "command",
    [
        "slide solve 12/03 --goal absent.txt",
        "slide replay 12/03 absent.txt",
        "tubes replay RG/GR/ absent.txt --rules ball",
    ],
)
def test_a_missing_file_is_told_in_json(command, cli):
    assert json.loads(cli(*command.split(), "--json")[1])["status"] == "invalid"


def test_json_is_one_object_though_the_picture_fails(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("fastpuzzle._draw.svg.MAX_DRAWN_MOVES", 0)
    code, out, _ = cli("slide", "solve", "12/03", "--json", "--svg", tmp_path / "s.svg")
    assert (code, json.loads(out)["status"]) == (1, "optimal")


def test_a_dango_goal_may_be_a_file_for_every_command(cli, tmp_path):
    (goal := tmp_path / "goal.txt").write_text("/133/212")
    assert ",optimal,16," in cli("dango", "batch", "-", "--goal", goal, typed="123/321/")[1]
    assert ",/133/212," in cli("dango", "generate", "--goal", goal)[1]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["1 2 3/4 5 6/7 0 8", "1 2 3/4 5 6/7 8 0"], "give it after --goal"),
        (["RATE/YOUR/MIND/PLA_"], "only if the goal repeats it"),
        (["1 23/4 5 6/7 0 8"], "row 1 has 2 cells but row 2 has 3"),
    ],
)
def test_a_first_try_is_pointed_onwards(words, advice, cli):
    assert advice in cli("slide", "solve", *words)[2]
