"""What a person at a terminal sees, and a pipe does not."""

import re

import pytest
from helpers import at_a_terminal, posix, problem_of

import fastpuzzle as fp
from fastpuzzle.cli.previous import read_previous

HARDEST = "867254301"
MOVES = list(map(str, fp.solve_slide(HARDEST).moves))


def screen_of(*arguments, columns=80):
    code, screen = at_a_terminal(arguments, b"", NO_COLOR="1", COLUMNS=str(columns))
    assert code == 0
    return screen.splitlines()


@posix
def test_a_long_solution_comes_in_numbered_groups(cli):
    assert screen_of("slide", "solve", HARDEST)[2:] == [
        "31 moves (optimal)",
        f"moves  1-10: {' '.join(MOVES[:5])}   {' '.join(MOVES[5:10])}",
        f"moves 11-20: {' '.join(MOVES[10:15])}   {' '.join(MOVES[15:20])}",
        f"moves 21-30: {' '.join(MOVES[20:25])}   {' '.join(MOVES[25:30])}",
        f"moves 31-31: {MOVES[30]}",
        "note: to follow it move by move, add --steps, or --html FILE for a player",
    ]
    assert cli("slide", "solve", HARDEST)[1:] == (
        "goal: 'last' (1 2 3/4 5 6/7 8 0)\nnotation: the tiles to slide\n"
        f"31 moves (optimal)\n{' '.join(MOVES)}\n",
        "",
    )


@posix
@pytest.mark.parametrize(
    "question",
    [
        ["slide", HARDEST],
        ["slide", HARDEST, "--notation", "blank"],
        ["slide", "1 4 7/2 0 8/3 6 5", "--notation", "tile", "--metric", "multi"],
        ["slide", "HFG/BED/C_A"],
        ["tubes", "ABCD/EFAB/CDEF/FEDC/BAFE/DCBA//", "--rules", "ball"],
    ],
)
def test_the_groups_can_be_pasted_back(question, cli):
    puzzle, *rest = question
    lines = screen_of(puzzle, "solve", *rest, columns=30)
    pasted = "\n".join(line for line in lines if line.startswith("moves "))
    assert pasted.count("\n") >= 4
    code, out, _ = cli(puzzle, "replay", rest[0], pasted, *rest[1:])
    assert (code, out.endswith("by a shortest solution.\n")) == (0, True)


@posix
def test_a_whole_screen_serves_as_the_previous_solution():
    screen = "\n".join(screen_of("slide", "solve", HARDEST))
    problem = problem_of("slide", HARDEST)
    assert read_previous(problem, screen) == fp.solve_slide(HARDEST)


@posix
def test_compact_directions_stay_compact():
    compact = fp.solve_slide(HARDEST).directions("blank", compact=True)
    assert compact in screen_of("slide", "solve", HARDEST, "--compact")


@posix
def test_steps_say_which_way_the_tile_goes(cli):
    question = "slide", "solve", "0 1/3 2", "--steps", "--notation", "blank"
    titles = [line for line in screen_of(*question) if line.startswith("move ")]
    assert titles == ["move 1: slide 1 left", "move 2: slide 2 up"]
    assert re.findall("move .*", cli(*question)[1]) == ["move 1: R", "move 2: D"]


@pytest.mark.parametrize(
    ("words", "commands"),
    [
        (["solve", "1 2/0 3", "--steps"], ['slide solve "1 2/0 3" --steps']),
        (["solve", *"1203"], ["slide solve 1 2 0 3"]),
        (["867254301"], ["slide solve 867254301"]),
        (["solve", "123/321/", "/133/212"], ["dango solve 123/321/ /133/212"]),
        (["solve", "RG/GR/", "--rules=water"], ["tubes solve RG/GR/ --rules=water"]),
        (["batch", "a.csv", "--metric", "multi"], ["slide batch a.csv --metric multi"]),
        (["analyze"], ["slide analyze", "dango analyze", "hanoi analyze"]),
        (["nonsense"], []),
    ],
)
def test_a_command_without_its_puzzle_points_to_the_right_one(words, commands, cli):
    code, out, err = cli(*words)
    assert (code, out, re.findall("^  fastpuzzle (.*)", err, re.MULTILINE)) == (2, "", commands)


@posix
def test_a_board_typed_at_the_terminal_ends_at_the_first_ctrl_d():
    code, screen = at_a_terminal(["slide", "solve", "-"], b"1 2\n0 3\n\x04")
    assert (code, "1 move (optimal)" in screen) == (0, True)
