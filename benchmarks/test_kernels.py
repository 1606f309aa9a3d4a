"""Each backend on 10,000 random 4x4 boards, in turns with the release's loop for the same CPUs."""

import os
import random
import sys
from pathlib import Path

import pytest
from measuring import Worker, against, shown

from fastpuzzle.slide._search.ida.backends import BACKENDS, runs_here

PARTS, BOARDS = 20, 500
SOLVER = f"""
import sys, time, zlib, fastpuzzle as fp
fp.slide.prepare((4, 4))
for line in sys.stdin:
    boards = fp.slide.generate({BOARDS}, (4, 4), seed=int(line))
    started = time.perf_counter()
    batch = fp.solve_slide_batch(boards, threads=1)
    print([time.perf_counter() - started, zlib.crc32(batch.codes)], flush=True)
"""


class Solver(Worker):
    def __init__(self, interpreter, cpu):
        super().__init__(SOLVER, interpreter, env=os.environ | {"FASTPUZZLE_CPU": cpu})
        self.seconds = 0
        self.solve(PARTS)  # warms it, and does not count
        self.seconds = 0

    def solve(self, seed):
        """A checksum of the moves."""
        seconds, checksum = self.ask(seed)
        self.seconds += seconds
        return checksum


def released_loop(backend):
    """Its `avx512` loop needs more of the CPU than ours, and otherwise falls back on `bmi2`."""
    flags = Path("/proc/cpuinfo").read_text().split()
    if backend == "avx512" and {"avx512_vbmi2", "avx512_vpopcntdq"} <= set(flags):
        return backend
    return "bmi2" if backend.startswith("avx") else "portable"


@pytest.mark.usefixtures("prepared")
@pytest.mark.parametrize("backend", list(filter(runs_here, BACKENDS)))
def test_backend(backend, release, report):
    solvers = [Solver(sys.executable, backend)]
    solvers += [Solver(release, released_loop(backend))] if release else []
    for seed in range(PARTS):
        in_some_order = random.Random(seed).sample(solvers, len(solvers))
        assert len({solver.solve(seed) for solver in in_some_order}) == 1
    for solver in solvers:
        solver.close()
    ours, *theirs = (solver.seconds for solver in solvers)
    report(
        f"4x4, 10,000 random, 1 thread, the `{backend}` kernel",
        f"{shown(ours / PARTS / BOARDS)} a board",
        *(against(ours, each, f"the release's `{released_loop(backend)}`") for each in theirs),
    )
