"""What researchers and other programs ask for: the pipe, arrays and grading."""

import json
import statistics
import subprocess
import sys
from itertools import count

import numpy as np
from measuring import PIPES, clocked, medians, run, seconds, shown

import fastpuzzle as fp

ROWS = 1_000_000


def million_boards():
    boards = fp.slide.generate(ROWS, seed=1).reshape(-1, 9)
    return boards, [" ".join(map(str, board)) for board in boards.tolist()]


def test_the_pipe(report):
    boards = fp.slide.generate(5000, seed=1).reshape(-1, 9).tolist()
    command = [sys.executable, "-m", "fastpuzzle", "slide", "batch", "-"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **PIPES) as process:

        def ask(request):
            print(json.dumps(request), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["status"] == "optimal"

        first = seconds(lambda: ask({"board": boards[0]}))
        for kind, own in (
            ("", {}),
            (" with a goal and options", {"goal": "last", "optimal": True}),
        ):
            times = [clocked(ask, {"id": n, "board": b} | own)[0] for n, b in enumerate(boards)]
            slow = shown(np.quantile(times, 0.99))
            measured = f"median {shown(statistics.median(times))}; 99% within {slow}"
            report(
                f"3x3, a request{kind} and its reply",
                measured,
                f"the first: {shown(first)}" * (not own),
            )


def test_states_and_estimates(prepared, report):
    boards = fp.slide.generate(10_000, (4, 4), seed=1)
    solving, batch = clocked(fp.solve_slide_batch, boards, threads=2)
    listing, (states, _, _) = clocked(batch.states)
    work = f"4x4, the {len(states):,} positions on 10,000 solutions"
    report(work, shown(listing), f"{listing / solving:.3f} of the time to solve, on 2 threads")
    names = "misplaced", "manhattan", "linear-conflict", "pattern"
    times = [clocked(fp.slide.estimate, states, heuristic=name, threads=2)[0] for name in names]
    each = ", ".join(f"{n} {shown(t / len(states))}" for n, t in zip(names, times, strict=True))
    report("their estimates, for each, 2 threads", each)
    took = seconds(lambda: fp.slide.generate(10_000, (4, 4), length=range(20, 41), seed=1))
    report("generating 10,000 4x4 boards of lengths 20 to 40, 2 threads", shown(took))


def spoilt(moves, kind):
    """A quarter each are right, longer, unfinished, and nearly always illegal."""
    return [moves, moves[:1] * 2 + moves, moves[:-3], moves[:5] + moves[6:]][kind % 4]


def test_grading(tmp_path, report):
    boards, texts = million_boards()
    batch = fp.solve_slide_batch(boards)
    names = {"U": "Up", "D": "Down", "L": "Left", "R": "Right"}
    arrows = str.maketrans("UDLR", "↑↓←→")
    forms = {
        "a numbered list of arrows": (
            "blank",
            lambda s, n: " ".join(
                map("{}. {}".format, count(1), spoilt(s.directions("blank"), n).translate(arrows))
            ),
        ),
        "tiles": ("numbers", lambda s, n: " ".join(map(str, spoilt(s.moves, n)))),
        "words": (
            "blank",
            lambda s, n: ", ".join(map(names.get, spoilt(s.directions("blank"), n))) + ".",
        ),
    }
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    for form, (notation, write) in forms.items():
        rows = (f'{n},{texts[n]},"{write(s, n)}"\n' for n, s in enumerate(batch))
        source.write_text("id,board,moves\n" + "".join(rows), "utf-8")
        (solving, _), (took, peak) = medians(
            lambda: run("solve_file", source, output),
            lambda: run("grade_file", source, output, notation=notation),  # noqa: B023
        )
        work = f"grading a million 3x3 answers in {form}, CSV to CSV, 2 threads"
        report(
            work,
            f"{shown(took)}, {peak:.0f} MB",
            f"{took / solving:.2f}× the time to solve that file",
        )
