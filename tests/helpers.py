"""Positions and data for the tests."""

import csv
import io
import json
import os
import random
import select
import shutil
import string
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
import reference
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle._registry import domain_type_of

ROOT = Path(__file__).resolve().parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"
COMMAND = [sys.executable, "-m", "fastpuzzle"]
CHROMIUMS = (
    *("chromium", "chromium-browser", "google-chrome", "chrome", "msedge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, pipes or links")

HARDEST_3X3 = [[8, 6, 7], [2, 5, 4], [3, 0, 1]]
CELLS = ["8,6,7,2,5,4,3,0,1", "1,2,3,4,5,6,7,0,8", "0,1,3,4,2,5,7,8,6"]  # 31, 1 and 4 moves
DANGO_START, DANGO_GOAL = [[1, 2, 3], [3, 2, 1], []], [[], [1, 3, 3], [2, 1, 2]]
# Board 1 of R. Korf's hundred (1985): 57 moves to the goal "first".
KORF_1 = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"
# One of the 17 boards that need 80 moves (R. Gasser; R. Korf and P. Schultze).
ANTIPODE = "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1"


def problem_of(puzzle, start, **options):
    """The engine's own form of a problem."""
    domain_type = domain_type_of(puzzle)
    return domain_type.parse(start, domain_type.options_type(**options))


def shared_path(name):
    if not (SHARED_DATA / name).exists():
        pytest.skip(f"the public data set {name} is not beside this checkout")
    return SHARED_DATA / name


def shared_rows(name):
    return read_csv(shared_path(name).read_text())


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def solved(content, **options):
    """The rows and the summary for a file with this content."""
    output = io.BytesIO()
    source = io.BytesIO(content.encode() if isinstance(content, str) else content)
    summary = fp.solve_file(source, output, **options)
    return read_csv(output.getvalue().decode()), summary


def lengths(content, **options):
    return [list(row.values())[-3] for row in solved(content, **options)[0]]


def as_grid(tiles, cols):
    return [list(tiles[first : first + cols]) for first in range(0, len(tiles), cols)]


def scrambled(goal, steps, seed):
    """A random walk by the reference's rules, never undoing the last move."""
    generator, board, last = random.Random(seed), reference.frozen(goal), None
    for _ in range(steps):
        last, board = generator.choice([m for m in reference.slide_moves(board) if m[0] != last])
    return [list(row) for row in board]


def shuffled(rows, cols, seed):
    return as_grid(random.Random(seed).sample(range(rows * cols), rows * cols), cols)


def dealt(colours, capacity, spare, seed):
    """A shuffled level as text. It may be unsolvable."""
    balls = list(string.ascii_uppercase[:colours]) * capacity
    random.Random(seed).shuffle(balls)
    return "/".join(map("".join, as_grid(balls, capacity))) + "/" * spare


HARD_LEVEL = dealt(16, 6, 3, 0)  # too hard to prove under ball rules


def made_solvable(board):
    """For the goal "last", by swapping two tiles if need be."""
    board = np.array(board)
    if not fp.slide.is_solvable(board):
        pair = np.flatnonzero(board)[:2]
        board.flat[pair] = board.flat[pair[::-1]]
    return board


def manhattan(board, goal):
    cells, goal_cells = (
        np.divmod(np.argsort(side, None)[1:], len(goal[0])) for side in (board, goal)
    )
    return int(np.abs(np.subtract(cells, goal_cells)).sum())


def chi_square(observed, expected):
    observed, expected = np.array(observed), np.array(expected)
    return ((observed - expected) ** 2 / expected).sum()


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list({key: None for row in rows for key in row}))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def as_parquet(rows):
    """A column has one type, so one of numbers and words holds text."""
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(rows, dtype=object)
    for name in {"blank", "count_from", "empty", "capacity"}.intersection(frame):
        frame[name] = [None if pd.isna(cell) else str(cell) for cell in frame[name]]
    return frame.to_parquet()


def check_all_solutions(module, start, goal, rules, **options):
    origin = reference.frozen(start)
    distance = reference.distances_from(reference.frozen(goal), rules, origin)
    expected = list(reference.shortest_paths(origin, distance, rules))
    assert [solution.moves for solution in module.all_solutions(start, goal, **options)] == expected
    assert module.count_solutions(start, goal, **options) == len(expected)
    firsts = list(dict.fromkeys(path[0] for path in expected if path))
    assert module.best_moves(start, goal, **options) == firsts


def expected_grade(start, moves, rules, distance):
    """The fields of the grade but its message. `distance` is None where the goal is lost."""
    position, illegal_at = start, None
    for index, move in enumerate(moves):
        if (after := dict(rules(position)).get(move)) is None:
            illegal_at = index
            break
        position = after
    shortest, remaining = distance(start), distance(position)
    verdict = "unfinished" if remaining != 0 else "longer" if len(moves) > shortest else "shortest"
    return (
        "illegal" if illegal_at is not None else verdict,
        len(moves),
        shortest,
        remaining,
        illegal_at,
    )


def answer_to(start, rules, distance, any_move, generator):
    """Right, longer, unfinished or illegal, by chance."""
    moves, position = [], start
    for _ in range(generator.choice([0, 0, 1, 4])):
        if legal := list(rules(position)):
            move, position = generator.choice(legal)
            moves.append(move)
    while left := distance(position):
        closer = [step for step in rules(position) if distance(step[1]) == left - 1]
        move, position = generator.choice(closer)
        moves.append(move)
    if generator.random() < 0.4:
        cut = generator.randint(0, len(moves))
        moves[cut:] = generator.choice([[], [any_move(), *moves[cut:]]])
    return moves


def styled(words, generator):
    """As people and models write a list."""
    numbered = list(enumerate(words, 1))
    return generator.choice(
        [
            " ".join(words),
            ", ".join(words) + "." * bool(words),
            "\n".join(f"{n}. {word}" for n, word in numbered),
            " ".join(f"{n}) {word}" for n, word in numbered),
            "\n".join(f"Step {n}: **{word}**" for n, word in numbered),
            "\n".join(f"- {word}" for word in words),
            "Answer: " * bool(words) + ", then ".join(words),
            list(words),
        ]
    )


def garbled(answer, generator):
    text = answer if isinstance(answer, str) else " ".join(map(str, answer))
    return text + generator.choice([" banana", " ?", "\nI hope that helps"])


def check_grades(grades, wanted, are_garbled):
    verdicts = {grade.verdict for grade in grades}
    assert {"shortest", "longer", "unfinished", "illegal", "unreadable"} == verdicts
    for grade, fields, is_garbled in zip(grades, wanted, are_garbled, strict=True):
        assert astuple(grade)[:5] == (
            ("unreadable", None, fields[2], None, None) if is_garbled else fields
        )
        assert grade.message or grade.verdict not in ("illegal", "unreadable")


def run_python(code, **options):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=300, **options
    )


def at_a_terminal(arguments, keys, **variables):
    import pty

    ours, theirs = pty.openpty()
    environment = (
        {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"} | variables
    )
    process = subprocess.Popen(
        [*COMMAND, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )
    screen = b""
    while select.select([ours], [], [], 0.05)[0] or process.poll() is None:
        if select.select([ours], [], [], 0)[0]:
            screen += os.read(ours, 1 << 16)
        if keys and screen.endswith((b": ", b"Ctrl-D:\r\n")):
            os.write(ours, keys)
            keys = b""
    os.close(ours)
    os.close(theirs)
    return process.returncode, screen.decode()


@contextmanager
def headless_chromium():
    driver = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
    if not (program := next(filter(None, map(shutil.which, CHROMIUMS)), None)):
        pytest.skip("the browser tests need Chromium, Chrome or Edge")
    with driver.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@st.composite
def boards(draw, shapes):
    rows, cols = draw(st.sampled_from(shapes))
    return as_grid(draw(st.permutations(range(rows * cols))), cols)


@st.composite
def dango_problems(draw, max_skewers=4, max_balls=6):
    """(start, goal, capacities), which may be unsolvable."""
    capacities = tuple(draw(st.lists(st.integers(1, 4), min_size=2, max_size=max_skewers)))
    balls = draw(st.lists(st.integers(1, 5), min_size=1, max_size=min(max_balls, sum(capacities))))

    def position():
        places = draw(st.permutations([s for s, c in enumerate(capacities) for _ in range(c)]))
        skewers = [[] for _ in capacities]
        for ball, skewer in zip(draw(st.permutations(balls)), places, strict=False):
            skewers[skewer].append(ball)
        return skewers

    return position(), position(), capacities
