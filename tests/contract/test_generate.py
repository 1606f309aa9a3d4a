"""Random problems."""

import json

import numpy as np
import pytest
import reference
from cases import Case, every_puzzle, puzzles_with, solvable, through_json
from helpers import read_csv

import fastpuzzle as fp


def generated(case, n, **sampling):
    """Problems with the goal and the rules of a case, each as the reference sees it."""
    made = case.call("generate", n, **case.problem.size, **sampling)
    rows = []
    for item in made.tolist() if isinstance(made, np.ndarray) else made:
        start, goal = map(reference.frozen, item) if isinstance(item, tuple) else (item, None)
        problem = case.problem._replace(start=reference.frozen(start))
        if goal not in (None, problem.goal):
            assert problem.goal is None, "the goal that was given is not kept"
            rows.append(Case.of(case.puzzle, problem._replace(goal=goal, is_goal=goal.__eq__)))
        elif problem.start in case.steps:
            rows.append(case.at(start))
        else:
            rows.append(Case.of(case.puzzle, problem))
    return rows


def two_lengths(case):
    """Two lengths in a row that random problems have."""
    found = {row.length for row in generated(case, 16, seed=0)}
    longer = max(length for length in found if length - 1 in found)
    return range(longer - 1, longer + 1)


def ends(rows):
    return [(row.position, row.problem.goal) for row in rows]


@every_puzzle
def test_problems_are_solvable_and_shorter_runs_are_prefixes(puzzle):
    for case in solvable(puzzle, 6):
        rows = generated(case, 8, seed=5)
        assert [row.status for row in rows] == ["optimal"] * 8
        assert ends(generated(case, 3, seed=5, threads=1)) == ends(rows)[:3]
        assert ends(generated(case, 8, seed=6)) != ends(rows)


@every_puzzle
def test_lengths_are_exact_and_take_turns(puzzle):
    for case in solvable(puzzle, 4):
        lengths = two_lengths(case)
        rows = generated(case, 3, length=lengths[1], seed=1)
        assert [row.length for row in rows] == [lengths[1]] * 3
        rows = generated(case, 5, length=lengths, seed=1)
        assert [row.length for row in rows] == ([*lengths] * 3)[:5]
        assert ends(generated(case, 3, length=lengths, seed=1)) == ends(rows)[:3]


@every_puzzle
def test_unique_problems_differ(puzzle):
    case = max(solvable(puzzle), key=lambda case: case.length)
    assert len(set(ends(generated(case, 12, unique=True, seed=1)))) == 12


@puzzles_with(lambda domain_type: "walk" in domain_type.usage.sampling)
def test_a_walk_bounds_the_length(puzzle):
    for case in solvable(puzzle, 4):
        assert 0 < max(row.length for row in generated(case, 6, walk=3, seed=1)) <= 3


@every_puzzle
@pytest.mark.parametrize(("name", "value"), [("n", -1), ("length", -1), ("seed", "x")])
def test_faulty_requests_are_refused(puzzle, name, value):
    with pytest.raises(fp.InvalidInputError, match=f"{name} must be"):
        generated(solvable(puzzle, 1)[0], **{"n": 1, name: value})


@every_puzzle
def test_the_command_writes_the_same_problems_and_they_read_back(puzzle, cli):
    for case in solvable(puzzle, 4):
        lengths = two_lengths(case)
        span, rows = f"{lengths[0]}-{lengths[-1]}", generated(case, 4, length=lengths, seed=3)
        code, table, _ = cli(*case.command("generate", 4, length=span, seed=3, **case.problem.size))
        assert (code, [int(row["par"]) for row in read_csv(table)]) == (0, [*lengths] * 2)
        out = cli(puzzle, "batch", "-", "--format", "jsonl", typed=table)[1]
        found = [json.loads(line)["moves"] for line in out.splitlines()]
        assert found == through_json([row.moves for row in rows])


@every_puzzle
def test_excluded_problems_are_left_out(puzzle, cli, tmp_path):
    case = max(solvable(puzzle), key=lambda case: case.length)
    for sampling in ({}, {"unique": True}, {"length": two_lengths(case)[1]}):
        first = case.call("generate", 1, **case.problem.size, seed=1, **sampling)
        plain = ends(generated(case, 30 if "unique" not in sampling else 6, seed=1, **sampling))
        rest = ends(generated(case, 3, seed=1, exclude=first, **sampling))
        assert plain[0] not in rest
        assert set(rest) <= set(plain)
    words = case.command("generate", 4, seed=1, **case.problem.size)
    assert cli(*words, "-o", tmp_path / "train.jsonl")[0] == 0
    train, test = (
        read_csv(cli(*words, *more)[1]) for more in ([], ["--exclude", tmp_path / "train.jsonl"])
    )
    (tmp_path / "test.csv").write_text(cli(*words, "--exclude", tmp_path / "train.jsonl")[1])
    both = [f"--exclude={tmp_path / name}" for name in ("train.jsonl", "test.csv")]
    assert read_csv(cli(*words, *both)[1])[0] not in train + test
    assert (len(test), [row for row in test if row in train]) == (4, [])
    with pytest.raises(fp.InvalidInputError, match=r"exclude\[0\]: "):
        generated(case, 1, exclude=["nonsense"])


@pytest.mark.parametrize(
    ("generate", "arguments", "count_at"),
    [
        (fp.slide.generate, {"shape": (2, 3)}, lambda: fp.slide.analyze((2, 3)).counts),
        (fp.slide.generate, {"shape": (4, 4)}, lambda: [1, 2, 4, 10, 24]),
        (fp.hanoi.generate, {"discs": 3, "goal": "//123"}, lambda: fp.hanoi.analyze(3).counts),
    ],
    ids=["2x3", "4x4", "hanoi"],
)
def test_a_length_that_runs_out_leaves_its_turns_to_the_others(generate, arguments, count_at):
    module, counts = fp.hanoi if "discs" in arguments else fp.slide, count_at()[:5]
    options = arguments | {"length": range(5), "unique": True, "seed": 1}

    def lengths_of(n):
        made = generate(n, **options)
        return module.solve_batch(
            [each[0] for each in made] if module is fp.hanoi else made
        ).lengths

    expected = [length for turn in range(99) for length in range(5) if turn < counts[length]]
    for n in (3, 7, len(expected)):
        assert lengths_of(n).tolist() == expected[:n]
    with pytest.raises(fp.InvalidInputError, match=f"all the lengths give only {len(expected)}"):
        generate(len(expected) + 1, **options)


def test_the_par_column_follows_lengths_that_run_out(cli):
    for words in (["slide"], ["dango", "--goal=123/321/"]):
        table = cli(words[0], "generate", 30, "--length=0-5", "--unique", *words[1:])[1]
        rows = read_csv(cli(words[0], "batch", "-", typed=table)[1])
        assert [row["par"] for row in rows] == [row["length"] for row in rows]
        assert [row["par"] for row in rows].count("0") == 1


def test_excluding_everything_is_an_error():
    near = fp.slide.generate(2, length=1, unique=True)
    for unique in (False, True):
        with pytest.raises(fp.InvalidInputError, match="0 such problems are not excluded"):
            fp.slide.generate(1, length=1, exclude=near, unique=unique)


@puzzles_with(lambda domain_type: "walk" in domain_type.usage.sampling)
def test_the_walks_of_a_range_take_turns(puzzle):
    case = max(solvable(puzzle), key=lambda case: case.length)
    mixed = ends(generated(case, 9, walk=range(0, 6, 2), seed=1))
    for turn, walk in enumerate(range(0, 6, 2)):
        assert mixed[turn::3] == ends(generated(case, 9, walk=walk, seed=1))[turn::3]
