"""What courses and datasets ask for: textbook searches, one estimate, and unbiased boards."""

import statistics
import subprocess
import sys
from functools import partial

import pytest
from helpers import HARDEST_3X3
from measuring import clocked, seconds, shown

from fastpuzzle import slide


def test_compare(report):
    command = [sys.executable, "-m", "fastpuzzle", "slide", "compare", slide.format(HARDEST_3X3)]
    times = [seconds(partial(subprocess.check_output, command)) for _ in range(5)]
    report("`compare` on the hardest 8-puzzle, in a new process", shown(statistics.median(times)))


@pytest.mark.usefixtures("prepared")
@pytest.mark.parametrize("side", [3, 4])
def test_one_estimate(side, report):
    boards, times = slide.generate(5000, (side, side), seed=1).tolist(), []
    for name in ("manhattan", "pattern"):
        each = [clocked(slide.estimate, board, heuristic=name)[0] for board in boards]
        times.append(f"{name} {shown(statistics.median(each))}")
    report(f"`estimate` of one {side}x{side} board", ", ".join(times))


@pytest.mark.usefixtures("prepared")
def test_bias(report):
    boards = slide.generate(2_000_000, (4, 4), seed=1)
    lengths, distances = (
        slide.solve_batch(boards).lengths,
        slide.estimate(boards, heuristic="manhattan"),
    )
    for length in (32, 36, 41, 52, 64):
        took, made = clocked(slide.generate, 2000, (4, 4), length=length, seed=2)
        ours, uniform = slide.estimate(made, heuristic="manhattan"), distances[lengths == length]
        report(
            f"generating 2,000 4x4 boards of length {length}",
            f"{shown(took)}; mean distance {ours.mean():.1f}",
            f"{uniform.mean():.1f} for {len(uniform):,} uniform boards",
        )
