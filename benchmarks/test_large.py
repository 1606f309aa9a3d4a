"""Hints, 5x5 with proof, and large dango."""

import statistics

import pytest
from helpers import shared_rows
from measuring import against, clocked, public_boards, seconds, shown

import fastpuzzle as fp
from fastpuzzle._runtime import table_cache
from fastpuzzle._search.escalation import account_for


def test_hints(empty_cache, monkeypatch, report):
    cases = {
        "4x4 at effort 0": (
            fp.slide.generate(200, (4, 4), seed=1),
            {"optimal": False, "effort": 0},
        ),
        "5x5 at effort 0": (
            fp.slide.generate(200, (5, 5), seed=1),
            {"optimal": False, "effort": 0},
        ),
        "5x5 of 30 moves, shortest": (fp.slide.generate(200, (5, 5), length=30, seed=1), {}),
    }
    monkeypatch.setenv("FASTPUZZLE_CACHE_DIR", str(empty_cache / "still empty"))
    for name, (boards, options) in cases.items():
        times = [clocked(fp.solve_slide, b, build_tables=False, **options)[0] for b in boards]
        measured = f"{shown(statistics.mean(times))}; the slowest of 200, {shown(max(times))}"
        report(f"No tables, {name}", measured)


@pytest.mark.usefixtures("empty_cache")
def test_shortest_5x5(baseline_5x5, report):
    building = seconds(lambda: fp.slide.prepare((5, 5)))
    size = sum(table.size for table in table_cache.stored_tables() if "5x5" in table.name)
    report("5x5 tables, 2 threads", f"{shown(building)}, {size / 1e6:.0f} MB on disk")
    rows, boards = public_boards("korf_felner50.csv", "first")
    chosen = [number - 1 for number in (25, 38, 40)]
    cases = {"with those tables alone": False, "free to build more": True}
    for name, build_tables in cases.items():
        account_for.cache_clear()  # or one case's searches would pay for tables in the next
        ours = theirs = nodes = 0
        for at in chosen:
            took, solution = clocked(
                fp.solve_slide, boards[at], threads=2, build_tables=build_tables
            )
            assert len(solution) == int(rows[at]["shortest"])
            ours, nodes = ours + took, nodes + solution.nodes
            theirs += clocked(baseline_5x5.lengths, [boards[at]])[0]
        report(
            f"5x5, Korf and Felner's 25, 38 and 40, 2 threads, {name}",
            f"{shown(ours)}, {nodes / 1e6:.0f} million nodes",
            against(ours, theirs),
        )


def test_sorting_tubes(report):
    times = {True: [], False: []}
    for row in shared_rows("sorting_tubes.csv"):
        took, solution = clocked(
            fp.solve_dango, row["start"], row["goal"], capacity=int(row["capacity"]), threads=1
        )
        assert row["shortest"] in ("", str(len(solution)))
        times[bool(row["shortest"])].append(took)
    took = sum(times[True])
    measured = f"{shown(took)}; the 3 that ballsort-hog2 does not solve, {shown(sum(times[False]))}"
    report(
        "Dango, 217 sorting problems, 1 thread",
        measured,
    )
