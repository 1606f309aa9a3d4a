"""Ball Sort and Water Sort."""

import io
import statistics
import subprocess
from collections import Counter

import pytest
from helpers import dealt, read_csv, shared_path, shared_rows
from measuring import against, clocked, compiled, in_turns, seconds, shown

import fastpuzzle as fp
from fastpuzzle import tubes


@pytest.fixture(scope="module")
def plain_a_star(tmp_path_factory):
    return compiled("tubes.cpp", tmp_path_factory.mktemp("tubes"))


@pytest.mark.parametrize("name", ["ball_sort.csv", "water_sort.csv"])
def test_public_levels(name, plain_a_star, report):
    content, outputs = shared_path(name).read_bytes(), {}

    def ours():
        outputs["ours"] = io.StringIO()
        fp.solve_file(io.BytesIO(content), outputs["ours"], puzzle="tubes", threads=1)

    def theirs():
        outputs["theirs"] = subprocess.check_output([plain_a_star], input=content).decode()

    our_time, their_time = in_turns([ours, theirs], 3)
    lengths = [row["length"] or "-1" for row in read_csv(outputs["ours"].getvalue())]
    assert lengths == [line.split(",")[1] for line in outputs["theirs"].splitlines()]
    game = name.removesuffix(".csv").replace("_", " ").title()
    report(
        f"{len(lengths):,} public {game} levels, CSV to CSV, 1 thread",
        f"{shown(our_time)}, {shown(our_time / len(lengths))} a level",
        against(our_time, their_time, "`tubes.cpp`'s"),
    )


@pytest.mark.parametrize("rules", ["water", "ball"])
def test_generating(rules, report):
    alone, together = in_turns(
        [lambda t=t: tubes.generate(1000, 12, rules=rules, seed=1, threads=t) for t in (1, 2)], 3
    )
    report(
        f"generating 1,000 levels of 12 colours with par, {rules} rules, 1 thread",
        shown(alone),
        f"{shown(together)} on 2 threads",
    )


def test_hard_levels(report):
    rows = shared_rows("tubes_hard.csv")
    known = [row for row in rows if row["shortest"]]
    took = sum(seconds(lambda r=r: tubes.solve(r["tubes"], rules=r["rules"])) for r in known)
    report(f"{len(known)} large levels whose length `tubes.cpp` finds", shown(took))
    others = [row["tubes"] for row in rows if not row["shortest"]]
    times, found = zip(
        *(clocked(tubes.solve, level, rules="ball", optimal=False) for level in others), strict=True
    )
    report(
        f"the {len(others)} that it does not, without proof",
        f"{shown(statistics.mean(times))} a level, at most {shown(max(times))}",
        f"{sum(solution.optimal for solution in found)} are proven all the same",
    )


@pytest.mark.parametrize("size", [(12, 4, 2), (16, 6, 3), (20, 8, 3), (20, 8, 2)], ids=str)
def test_solvability(size, report):
    levels = [dealt(*size, seed) for seed in range(50)]
    times, answers = zip(*(clocked(tubes.is_solvable, level) for level in levels), strict=True)
    report(
        "`is_solvable`, 50 deals: {} colours, capacity {}, {} spare".format(*size),
        f"median {shown(statistics.median(times))}, at most {shown(max(times))}",
        f"{Counter(answers)[True]} are solvable",
    )


def test_length_without_proof(report):
    levels = [dealt(16, 5, 3, seed) for seed in range(20)]
    took, exact = clocked(tubes.solve_batch, levels, rules="ball", threads=1)
    proven = [level for level, ok in zip(levels, exact.ok, strict=True) if ok]
    report(
        "20 deals: 16 colours, capacity 5, 3 spare; ball rules, 1 thread",
        f"{shown(took / len(levels))} a level",
        f"{len(proven)} are proven",
    )
    for effort in (0, 5):
        options = {"rules": "ball", "optimal": False, "effort": effort, "threads": 1}
        took, rough = clocked(tubes.solve_batch, proven, **options)
        report(
            f"the same without proof, effort {effort}",
            f"{shown(took / len(proven))} a level",
            f"{rough.lengths.sum() / exact.lengths[exact.ok].sum() - 1:.1%} over the shortest",
        )
