"""Hard boards of 17 to 25 cells, with proof, on two threads."""

import json
import os
import statistics
import sys
from contextlib import closing

import pytest
from helpers import read_csv, shared_path, shared_rows
from measuring import PRINT_PEAK, Worker, against, python, shown

import fastpuzzle as fp
from fastpuzzle._runtime import table_cache

FIFTY = "korf_felner50.csv"
SOLVER = """
import json, sys, time
import fastpuzzle as fp
for line in sys.stdin:
    board, options = json.loads(line)
    fp.slide.prepare((len(board), len(board[0])), options["goal"])
    started = time.perf_counter()
    solution = fp.solve_slide(board, threads=2, time_limit=None, **options)
    seconds = time.perf_counter() - started
    print(json.dumps([seconds, solution.nodes, solution.directions("blank")]), flush=True)
"""

# The command, with a note of when each board's planned iterations begin and end.
BATCH = """
import json, sys, time
from fastpuzzle.cli import main
from fastpuzzle.slide._search.planner.planner import Planner
boards, iterate = {}, Planner.iterate
def noted(self, usual, goal_cells, threshold, earlier_nodes, deadline):
    begun = time.perf_counter()
    verdict = iterate(self, usual, goal_cells, threshold, earlier_nodes, deadline)
    board = " ".join(map(str, goal_cells))
    seconds = boards.get(board, [0])[0] + time.perf_counter() - begun
    boards[board] = seconds, earlier_nodes + verdict.nodes
    return verdict
Planner.iterate = noted
started = time.perf_counter()
main(["slide", "batch", SOURCE, "-o", OUTPUT, "--goal", "first", "--ties", "any", "-j", "2",
      "--time-limit", "none"])
print(json.dumps([time.perf_counter() - started, boards]))
"""


@pytest.fixture
def ours():
    with closing(Worker(SOLVER, sys.executable)) as worker:
        yield worker


@pytest.fixture
def theirs(release, tmp_path):
    if not release:
        pytest.skip("needs --release")
    environment = os.environ | {"FASTPUZZLE_CACHE_DIR": str(tmp_path / "release")}
    environment.pop("PYTHONPATH", None)  # it could lead the release's Python to this checkout
    with closing(Worker(SOLVER, release, env=environment)) as worker:
        yield worker


def in_turns_with_release(boards, goal, ours, theirs, report, name):
    """Returns the moves."""
    turns = [(theirs, {}), (ours, {}), (ours, {"ties": "any"})]
    answers = [
        [worker.ask([board, {"goal": goal} | options]) for worker, options in turns]
        for board in boards
    ]
    assert all(old[2] == new[2] and len(old[2]) == len(tied[2]) for old, new, tied in answers)
    old, *totals = (
        [sum(answer[figure] for answer in column) for figure in (0, 1)]
        for column in zip(*answers, strict=True)
    )
    for (seconds, nodes), suffix in zip(totals, ("", ', `ties="any"`'), strict=True):
        measured = f"{shown(seconds)}, {old[1] / nodes:.1f}× fewer nodes"
        report(name + suffix, measured, against(seconds, old[0], "the release's"))
    return [new[2] for _, new, _ in answers]


@pytest.mark.parametrize("shape", [(3, 6), (4, 5)])
def test_random_boards(shape, ours, theirs, report):
    for board in fp.slide.generate(40, shape, seed=2).tolist():  # others, to pay for the tables
        ours.ask([board, {"goal": "last"}])
    boards = fp.slide.generate(20, shape, seed=1).tolist()
    name = f"20 random {shape[0]}x{shape[1]} boards, 2 threads"
    in_turns_with_release(boards, "last", ours, theirs, report, name)


@pytest.mark.usefixtures("hours")
def test_korf_and_felners_fifty(tmp_path, report):
    source, output = shared_path(FIFTY), tmp_path / "solved.csv"
    script = f"SOURCE, OUTPUT = {str(source)!r}, {str(output)!r}{BATCH}{PRINT_PEAK}"
    figures, peak = python(script).stdout.splitlines()
    total, by_board = json.loads(figures)
    rows = read_csv(output.read_text())
    assert [row["length"] for row in rows] == [row["shortest"] for row in rows]
    assert len(rows) == 50
    boards = sorted((*by_board[row["board"]], row["id"]) for row in rows)
    seconds, nodes, numbers = zip(*boards, strict=True)
    median = statistics.median(seconds)
    tables = sum(table.size for table in table_cache.stored_tables() if "5x5" in table.name)
    report(
        '5x5, Korf and Felner\'s fifty in one `batch`, `ties="any"`, 2 threads',
        f"{total / 60:.0f} min, {sum(nodes) / 1e9:.0f} billion nodes, {float(peak) / 1e3:.1f} GB "
        f"of memory, {tables / 1e9:.2f} GB of tables; the median board {median:.0f} s, "
        f"the hardest (number {numbers[-1]}) {seconds[-1]:.0f} s",
    )


@pytest.fixture
def thirty(hours):
    """The easier of the fifty, with the release's moves. The fifty have left all their tables."""
    boards = {row["id"]: fp.slide.apply(row["board"], []) for row in shared_rows(FIFTY)}
    rows = shared_rows("korf_felner30_release.csv")
    return [(boards[row["id"]], row["blank_moves"]) for row in rows]


def test_every_third_of_the_thirty(thirty, ours, theirs, report):
    boards, moves = zip(*thirty[::3], strict=True)
    name = "5x5, every third of their thirty easier boards, 2 threads"
    assert in_turns_with_release(boards, "first", ours, theirs, report, name) == list(moves)


def test_the_rest_of_the_thirty_get_the_releases_moves(thirty, ours):
    del thirty[::3]
    for board, moves in thirty:
        assert ours.ask([board, {"goal": "first"}])[2] == moves
