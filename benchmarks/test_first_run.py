"""What a new user waits for: a new process, with an empty cache, on the default threads."""

import filecmp
import shutil

import numpy as np
import pytest
from measuring import PRINT_PEAK, against_release, clocked, python, shown, with_cache

import fastpuzzle as fp


@pytest.fixture
def first_run(interpreters, tmp_path):
    """Time a script in turns. Each interpreter has its own OUTPUT, and they must be equal."""

    def once(number, interpreter, work):
        cache, output = tmp_path / "cache", tmp_path / f"{number}.csv"
        output.write_text("")
        script = f"import fastpuzzle as fp\nOUTPUT = {str(output)!r}\n{work}{PRINT_PEAK}"
        took, done = clocked(python, script, interpreter, env=with_cache(cache))
        size = sum(path.stat().st_size for path in cache.glob("*")) / 1e6
        shutil.rmtree(cache, ignore_errors=True)
        assert filecmp.cmp(output, tmp_path / "0.csv", shallow=False)
        return took, float(done.stdout), size

    def run(work, rounds):
        turns = [[once(*each, work) for each in enumerate(interpreters)] for _ in range(rounds)]
        (took, peak, size), *theirs = np.median(turns, axis=0)
        return (
            f"{shown(took)}, {peak:.0f} MB, {size:.0f} MB on disk",
            "",
            "".join(f"{against_release(took, t)}, {peak / p:.2f}× its peak" for t, p, _ in theirs),
        )

    return run


@pytest.fixture
def solving(tmp_path):
    """Write boards to a file, and return the script that solves it."""

    def script(boards):
        source = tmp_path / "in.csv"
        source.write_text("board\n" + "".join(f"{fp.slide.format(board)}\n" for board in boards))
        return f"fp.solve_file({str(source)!r}, OUTPUT, puzzle='slide', time_limit=None)"

    return script


@pytest.mark.parametrize("count", [1, 10, 30, 100, 300, 1000, 3000, 5000, 20_000])
def test_random_4x4(count, solving, first_run, report):
    figures = first_run(solving(fp.slide.generate(count, (4, 4), seed=1)), rounds=5)
    report(f"4x4, {count:,} random, CSV to CSV", *figures)


@pytest.mark.parametrize("metric", ["single", "multi"])
def test_prepare(metric, first_run, report):
    figures = first_run(f"fp.slide.prepare((4, 4), metric={metric!r})", rounds=5)
    report(f"`prepare((4, 4))`{' for pushes' * (metric == 'multi')}", *figures)


@pytest.mark.parametrize("seed", [1, 2, 3])  # a few boards take most of the time
@pytest.mark.parametrize(("count", "shape", "walk"), [(20, (4, 5), None), (8, (5, 5), 220)])
def test_hard_boards(count, shape, walk, seed, solving, first_run, report):
    figures = first_run(solving(fp.slide.generate(count, shape, walk=walk, seed=seed)), rounds=1)
    boards = f"after walks of {walk}" if walk else "random"
    report(f"{shape[0]}x{shape[1]}, {count} {boards}, seed {seed}, CSV to CSV", *figures)
