"""Whole-space tables, and start-up."""

import json
import timeit

import reference
from helpers import HARDEST_3X3
from measuring import in_turns, python, shown, time_and_peak

import fastpuzzle as fp
from fastpuzzle._runtime import table_store


def test_3x3_batch(timed, report):
    boards = fp.slide.generate(1_000_000, seed=1)
    each = timed(lambda: fp.solve_slide_batch(boards, threads=2), rounds=9) / len(boards)
    report("3x3, a million from an array, 2 threads", f"{shown(each)} a board")


def test_3x3_table(timed, report):
    took = timed(lambda: (table_store.drop_all("whole"), fp.slide.prepare((3, 3))), rounds=21)
    report("3x3 table", shown(took))


def test_one_3x3_board(timed, report):
    text, goal = json.dumps(HARDEST_3X3), fp.slide.goal((3, 3))
    calls = [lambda: fp.solve_slide(HARDEST_3X3).moves, lambda: json.loads(text)]
    ours, parsing = in_turns(
        [lambda call=call: timeit.timeit(call, number=10_000) for call in calls], 9
    )
    plain = timed(lambda: reference.solve(HARDEST_3X3, goal, reference.slide_moves))
    compared = (
        f"{plain / ours * 1e4:,.0f}× the reference's rate; {ours / parsing:.1f}× `json.loads`"
    )
    report("3x3, one call with `.moves`", shown(ours / 1e4), compared)


def test_import(report):
    scripts = {
        "imports NumPy": "import numpy",
        "imports fastpuzzle": "import fastpuzzle",
        "also solves a 3x3 board": f"import fastpuzzle; fastpuzzle.solve_slide({HARDEST_3X3})",
    }
    numpy, *ours = in_turns([lambda code=code: python(code) for code in scripts.values()], 41)
    for work, took in zip(list(scripts)[1:], ours, strict=True):
        report(f"A process that {work}", shown(took), f"{took / numpy:.2f}× one that imports NumPy")


def test_3x4_analysis(report):
    took, peak = time_and_peak("from fastpuzzle.slide import analyze", "analyze((3, 4), threads=2)")
    report(
        "3x4, all 239,500,800 boards, 2 threads",
        f"{shown(took)}, {peak:.0f} MB",
    )


def test_dango_analysis(timed, report):
    took = timed(fp.dango.analyze, rounds=101)
    (listed,) = in_turns([lambda: fp.dango.analyze().hardest], 101)
    measured = f"{shown(took)}; {shown(listed)} with `.hardest`"
    report("Dango, all 810,000 pairs", measured)
