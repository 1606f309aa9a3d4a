"""Timing things against each other on a machine whose speed drifts."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from helpers import shared_rows

import fastpuzzle as fp

# Appended to a script. The peak that the system reports for a child includes its parent's.
PRINT_PEAK = """
import re
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024 / 1e6)
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


class Figure(NamedTuple):
    work: str
    measured: str
    compared: str = ""
    to_release: str = ""  # shown in the terminal, and left out of the page


def compiled(name, folder, *flags):
    """The program that this C++ file beside the benchmarks makes."""
    if not (compiler := shutil.which("c++")):
        pytest.skip(f"needs a C++ compiler for {name}")
    source, program = Path(__file__).with_name(name), folder / Path(name).stem
    usual = ["-O3", "-march=native", "-std=c++17"]
    subprocess.run([compiler, *usual, *flags, source, "-o", program], check=True)
    return program


class Baseline:
    """baseline.cpp, kept running so that its turns alternate with ours."""

    def __init__(self, program, solved_board):
        line_by_line = ["stdbuf", "-oL"] if shutil.which("stdbuf") else []
        self._process = subprocess.Popen([*line_by_line, program], **PIPES)
        self.start_up = seconds(lambda: self.lengths([solved_board]))

    def lengths(self, boards):
        self._process.stdin.writelines(" ".join(map(str, np.ravel(b))) + "\n" for b in boards)
        self._process.stdin.flush()
        return [int(self._process.stdout.readline()) for _ in boards]

    def close(self):
        self._process.communicate()


class Worker:
    """A script, kept running, that answers each line of JSON with one."""

    def __init__(self, script, interpreter, **options):
        self._process = subprocess.Popen([interpreter, "-c", script], **PIPES, **options)

    def ask(self, question):
        print(json.dumps(question), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())

    def close(self):
        self._process.communicate()


def against(ours, theirs, rival="`baseline.cpp`'s"):
    return f"{theirs / ours:.2f}× {rival} rate"


def against_release(ours, *theirs):
    """`theirs` has the release's seconds, if there is a release."""
    return "".join(f"{each / ours:.2f}× its rate" for each in theirs)


def with_cache(folder):
    """The environment of a process that has its own tables, be it ours or the release's."""
    environment = os.environ | {"FASTPUZZLE_CACHE_DIR": str(folder)}
    environment.pop("PYTHONPATH", None)  # it could lead the release's Python to this checkout
    return environment


def clocked(function, *arguments, **options):
    """The seconds of one call, and its result."""
    started = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - started, result


def seconds(function):
    return clocked(function)[0]


def in_turns(functions, rounds):
    """The median seconds of each function, taken in alternation."""
    times = [[seconds(function) for function in functions] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def python(code, interpreter=sys.executable, **options):
    return subprocess.run([interpreter, "-c", code], check=True, capture_output=True, **options)


def time_and_peak(set_up, work, **options):
    """The seconds of `work` in a new process, and that process's peak megabytes."""
    script = (
        f"import time\n{set_up}\nt = time.perf_counter()\n{work}\nprint(time.perf_counter() - t)"
    )
    return [float(word) for word in python(script + PRINT_PEAK, **options).stdout.split()]


def run(verb, source, output, **options):
    """Seconds and peak megabytes, in a new process. Importing a format's library counts."""
    work = f"{verb}({str(source)!r}, {str(output)!r}, threads=2, **{options})"
    return time_and_peak(f"from fastpuzzle import {verb}", work)


def medians(*runs, rounds=7):
    """Of the seconds and the megabytes of each, taken in turns."""
    return np.median([[each() for each in runs] for _ in range(rounds)], axis=0)


def shown(duration):
    units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
    unit, size = next((pair for pair in units if duration >= 0.9995 * pair[1]), units[-1])
    return f"{duration / size:.3g} {unit}"


def public_boards(name, goal="last"):
    """The rows, and their boards turned so that the goal is "last", for any solver to take."""
    rows = shared_rows(name)
    boards = np.array([fp.slide.apply(row["board"], []) for row in rows])
    if goal == "first":
        boards = -boards[:, ::-1, ::-1] % boards[0].size
    return rows, boards
