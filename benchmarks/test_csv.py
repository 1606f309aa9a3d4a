"""The main job: a CSV file in, and a CSV file out."""

import csv
import filecmp
import statistics
import sys

import numpy as np
from measuring import against_release, seconds, shown, time_and_peak

import fastpuzzle as fp

ROWS = 1_000_000


def solve(source, output, puzzle, interpreter=sys.executable):
    """Seconds and peak megabytes, in a new process."""
    work = f"solve_file({str(source)!r}, {str(output)!r}, puzzle={puzzle!r}, threads=2)"
    return time_and_peak("from fastpuzzle import solve_file", work, interpreter=interpreter)


def copy(source, destination):
    with source.open(newline="") as old, destination.open("w", newline="") as new:
        csv.writer(new).writerows(csv.reader(old))


def race(source, puzzle, release, rounds):
    """Our median time and memory, and the comparisons."""
    output, other = source.with_name("out.csv"), source.with_name("other.csv")
    turns = []
    for _ in range(rounds):
        turns.append([*solve(source, output, puzzle), seconds(lambda: copy(output, other))])
        if release:
            turns[-1].append(solve(source, other, puzzle, release)[0])
            assert filecmp.cmp(output, other, shallow=False)
    took, peak, copying, *released = map(statistics.median, zip(*turns, strict=True))
    compared = f"{took / copying:.2f} of the time that `csv` takes to copy the output"
    return f"{shown(took)}, {peak:.0f} MB", compared, against_release(took, *released)


def test_3x3(release, tmp_path, report):
    boards = fp.slide.generate(ROWS, seed=1).reshape(-1, 9).tolist()
    rows = "".join(f"{n},{' '.join(map(str, board))}\n" for n, board in enumerate(boards))
    source = tmp_path / "in.csv"
    source.write_text("id,board\n" + rows)
    report("3x3, a million rows, CSV to CSV, 2 threads", *race(source, "slide", release, rounds=5))
    source.write_text("id,board\n" + rows * 10)
    longer, higher = solve(source, tmp_path / "out.csv", "slide")
    report("3x3, ten million rows", f"{shown(longer)}, {higher:.0f} MB")


def test_dango(release, tmp_path, report):
    positions = sorted({fp.dango.format(start) for start, _ in fp.dango.generate(20_000, seed=1)})
    pairs = np.random.default_rng(1).choice(positions, (ROWS, 2)).tolist()
    source = tmp_path / "in.csv"
    source.write_text(
        "id,start,goal\n" + "".join(f"{n},{a},{b}\n" for n, (a, b) in enumerate(pairs))
    )
    figures = race(source, "dango", release, rounds=5)
    report("Dango, a million rows, CSV to CSV, 2 threads", *figures)
