"""Each backend on 10,000 random 4x4 boards, with warm tables."""

import os
import random

import pytest
from measuring import Worker, against_release, shown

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


@pytest.mark.usefixtures("prepared")
@pytest.mark.parametrize("backend", list(filter(runs_here, BACKENDS)))
def test_backend(backend, interpreters, report):
    solvers = [Solver(interpreter, backend) for interpreter in interpreters]
    for seed in range(PARTS):
        in_some_order = random.Random(seed).sample(solvers, len(solvers))
        assert len({solver.solve(seed) for solver in in_some_order}) == 1
    for solver in solvers:
        solver.close()
    times = [solver.seconds for solver in solvers]
    report(
        f"4x4, 10,000 random, 1 thread, the `{backend}` kernel",
        f"{shown(times[0] / PARTS / BOARDS)} a board",
        "",
        against_release(*times),
    )
