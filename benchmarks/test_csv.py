"""The main job: a CSV file in, and a CSV file out."""

import csv
import filecmp
import statistics
import sys

import numpy as np
from measuring import against, seconds, shown, time_and_peak

import fastpuzzle as fp

ROWS = 1_000_000


def solve(source, output, puzzle, release=None):
    """Seconds and peak megabytes, in a new process."""
    verb, interpreter = ("solve_csv", release) if release else ("solve_file", sys.executable)
    work = f"{verb}({str(source)!r}, {str(output)!r}, puzzle={puzzle!r}, threads=2)"
    return time_and_peak(f"from fastpuzzle import {verb}", work, interpreter=interpreter)


def copy(source, destination):
    with source.open(newline="") as old, destination.open("w", newline="") as new:
        csv.writer(new).writerows(csv.reader(old))


def race(source, puzzle, release, rounds):
    """Our median seconds and megabytes, and the comparisons."""
    output, other = source.with_name("out.csv"), source.with_name("other.csv")
    turns = []
    for _ in range(rounds):
        turns.append([*solve(source, output, puzzle), seconds(lambda: copy(output, other))])
        if release:
            turns[-1].append(solve(source, other, puzzle, release)[0])
            assert filecmp.cmp(output, other, shallow=False)
    took, peak, copying, *released = map(statistics.median, zip(*turns, strict=True))
    compared = [against(took, theirs, "the release's") for theirs in released]
    compared.append(f"{took / copying:.2f} of the time that `csv` takes to copy the output")
    return took, peak, "; ".join(compared)


def test_3x3(release, tmp_path, report):
    boards = fp.slide.generate(ROWS, seed=1).reshape(-1, 9).tolist()
    rows = "".join(f"{n},{' '.join(map(str, board))}\n" for n, board in enumerate(boards))
    source = tmp_path / "in.csv"
    source.write_text("id,board\n" + rows)
    took, peak, compared = race(source, "slide", release, rounds=5)
    report("3x3, a million rows, CSV to CSV, 2 threads", f"{shown(took)}, {peak:.0f} MB", compared)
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
    took, peak, compared = race(source, "dango", release, rounds=1 if release else 5)
    report(
        "Dango, a million rows, CSV to CSV, 2 threads", f"{shown(took)}, {peak:.0f} MB", compared
    )
