"""Hard boards of 17 to 25 cells, with proof, on two threads."""

import json
import statistics
import sys
from contextlib import ExitStack, closing

import pytest
from helpers import read_csv, shared_path, shared_rows
from measuring import PRINT_PEAK, Worker, against_release, python, shown, with_cache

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
def theirs(release, tmp_path_factory):
    """The release's worker in a list, which is empty without --release."""
    environment = with_cache(tmp_path_factory.getbasetemp() / "release")
    with ExitStack() as stack:
        yield [
            stack.enter_context(closing(Worker(SOLVER, interpreter, env=environment)))
            for interpreter in filter(None, [release])
        ]


def measure(boards, goal, workers, report, name):
    """Time the workers in turns, of which ours is the first. Return the moves."""
    moves = {}
    for ties, suffix in (("first", ""), ("any", ', `ties="any"`')):
        options = {"goal": goal, "ties": ties}
        answers = [[worker.ask([board, options]) for worker in workers] for board in boards]
        moves[ties] = [own[2] for own, *_ in answers]
        assert ties == "any" or all(each[2] == row[0][2] for row in answers for each in row)
        times = [sum(answer[0] for answer in own) for own in zip(*answers, strict=True)]
        nodes = sum(own[1] for own, *_ in answers)
        measured = f"{shown(times[0])}, {nodes / 1e6:,.0f} million nodes"
        report(name + suffix, measured, "", against_release(*times))
    assert list(map(len, moves["any"])) == list(map(len, moves["first"]))
    return moves["first"]


@pytest.mark.parametrize("shape", [(3, 6), (4, 5)])
def test_random_boards(shape, ours, theirs, report):
    for board in fp.slide.generate(40, shape, seed=2).tolist():  # others, to pay for the tables
        for worker in (ours, *theirs):
            worker.ask([board, {"goal": "last"}])
    boards = fp.slide.generate(20, shape, seed=1).tolist()
    name = f"20 random {shape[0]}x{shape[1]} boards, 2 threads"
    measure(boards, "last", [ours, *theirs], report, name)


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


def test_every_third_of_the_thirty(thirty, ours, report):
    boards, moves = zip(*thirty[::3], strict=True)
    name = "5x5, every third of their thirty easier boards, 2 threads"
    assert measure(boards, "first", [ours], report, name) == list(moves)


def test_the_rest_of_the_thirty_get_the_releases_moves(thirty, ours):
    del thirty[::3]
    for board, moves in thirty:
        assert ours.ask([board, {"goal": "first"}])[2] == moves
