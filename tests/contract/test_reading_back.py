"""What we write reads back, and a right file is never refused."""

import io
import itertools
import random

import numpy as np
import pytest
from helpers import read_csv, shuffled

import fastpuzzle as fp
from fastpuzzle import dango, slide, tubes


def slide_flags(chance):
    shape = chance.choice(["2x2", "2x3", "3x2", "3x3", "3x4"])
    cells = int(shape[0]) * int(shape[2])
    letters = " ".join(["R", "R", *"GLGBUBDGRB"][: cells - 1]) + " _"
    flags = chance.choice(
        [
            [],
            ["--goal", chance.choice(["first", "snail", "last", "row", "fringe"])],
            ["--blank", chance.choice([cells - 1, cells, 2, 1, -1, "x"])],
            ["--blank", 2, "--goal", "last"],
            ["--goal", letters],
            ["--goal", " ".join([*"ABCDEFGHIJK"[: cells - 1], "_"])],
        ]
    )
    return ["--shape", shape, *flags, *chance.choice([[], ["--metric", "multi"]])]


def stack_flags(chance):
    order = chance.choice([[], ["--bottom-first"], ["--top-first"]])
    return order + chance.choice([[], ["--count-from", 1], ["--count-from", "A"]])


def dango_flags(chance):
    sets = [
        [],
        ["--balls", "RGB", "--capacity", "3,2,1"],
        ["--balls", "red,green,blue", "--capacity", 2],
        ["--balls", "001122", "--capacity", 4],
        ["--balls", "NONE", "--capacity", 4],
        ["--balls", "0001x", "--capacity", 2, "--skewers", 4],
        ["--goal", "12/3//", "--capacity", 2],
    ]
    return chance.choice(sets) + stack_flags(chance)


def tubes_flags(chance):
    colours = chance.choice([3, "012", "red,dark blue,green", "NOE", "#f00,#0f0,#00f"])
    flags = ["--rules", chance.choice(["ball", "water"]), "--colours", colours]
    return [*flags, "--capacity", chance.choice([3, 4]), *stack_flags(chance)]


FLAGS = {"slide": slide_flags, "dango": dango_flags, "tubes": tubes_flags}
WRITING = [[], ["--notation", "tile"], ["--notation", "blank"], ["--compact"]]


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("puzzle", FLAGS)
def test_what_generate_writes_is_solved_and_graded_with_no_options(puzzle, seed, cli, tmp_path):
    chance = random.Random(f"{puzzle} {seed}")
    formats = ["csv", "tsv", "jsonl", "csv.gz", "parquet"]
    made, answers = (tmp_path / f"{name}.{chance.choice(formats)}" for name in ("made", "answers"))
    if ".parquet" in (made.suffix, answers.suffix):
        pytest.importorskip("pyarrow")
    count, has_par = chance.choice([1, 2, 40]), puzzle == "tubes" or chance.random() < 0.6
    flags = FLAGS[puzzle](chance) + (["--length", "1-2"] * has_par if puzzle != "tubes" else [])
    assert cli(puzzle, "generate", count, *flags, "--seed", seed, "-o", made)[0] == 0
    writing = chance.choice(WRITING) if puzzle == "slide" else []
    code, _, errors = cli(puzzle, "batch", made, *writing, "-o", answers)
    assert code == 0, errors
    graded = read_csv(cli(puzzle, "grade", answers, *writing)[1])
    assert [row["fastpuzzle_verdict"] for row in graded] == ["shortest"] * count
    assert not has_par or all(row["par"] == row["fastpuzzle_shortest"] for row in graded)


def test_generated_positions_need_no_options_in_python():
    for start, goal in dango.generate(9, "1123", capacity=(4, 2, 1), length=5, bottom_first=True):
        assert len(dango.solve(start, goal)) == 5
    levels = tubes.generate(9, 4, rules="water", bottom_first=True, seed=1)
    assert tubes.solve_batch(levels).lengths.tolist() == [level.par for level in levels]


def is_refused(text, **options):
    """No time is given to search, as the first rows are judged before any is solved."""
    summary = fp.solve_file(io.StringIO(text), io.StringIO(), time_limit=0, threads=1, **options)
    return summary.counts["invalid"] > 0


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 3), (2, 5), (3, 4), (4, 4), (5, 5), (9, 9)])
def test_right_files_of_boards_are_never_refused(shape):
    chance = random.Random(str(shape))
    for seed in range(260):
        count = chance.choice([1, 1, 2, 3, 5, 8, 20, 70]) if seed else 1000
        walk = chance.choice([None, "any order", chance.randint(0, 12), chance.randint(10, 90)])
        goal = chance.choice([None, None, None, "first", "snail"])
        if walk == "any order":
            boards = np.array([shuffled(*shape, chance.random()) for _ in range(count)])
        else:
            boards = slide.generate(count, shape, goal=goal, walk=walk, seed=seed)
        if seed % 20:
            assert len(slide.estimate(boards, goal, heuristic="misplaced")) == count
        else:
            text = "\n".join(["board", *map(slide.format, boards)])
            assert not is_refused(text, goal=goal, build_tables=False)


def test_boards_that_depend_on_each_other_are_no_evidence():
    in_order = np.array(list(itertools.islice(itertools.permutations(range(9)), 2000)))
    solvable = in_order[fp.solve_slide_batch(in_order).ok]
    one_game = fp.solve_slide(solvable[0]).states()[:8]
    for boards in (solvable, one_game, [solvable[0]] * 50):
        assert fp.solve_slide_batch(boards).ok.all()


@pytest.mark.parametrize("balls", ["112233", "001122", "RGB", "012", "0011x"])
def test_right_files_of_skewers_are_never_refused(balls):
    chance = random.Random(balls)
    for seed in range(100):
        capacity = None if len(balls) == 6 else chance.choice([(3, 2, 1), 2, 3])
        count, walk = chance.choice([1, 2, 5, 40]), chance.choice([None, 1, 2])
        pairs = dango.generate(count, balls, capacity=capacity, walk=walk, seed=seed)
        rows = [",".join(map(dango.format, pair)) for pair in pairs]
        assert not is_refused("\n".join(["start,goal", *rows]), puzzle="dango", capacity=capacity)


@pytest.mark.parametrize("colours", ["012", "ABCD"])
def test_right_files_of_levels_are_never_refused(colours):
    chance = random.Random(colours)
    for seed in range(60):
        levels = tubes.generate(chance.choice([1, 2, 9]), colours, rules="ball", seed=seed)
        played = [chance.choice(tubes.solve(level).states()) for level in levels]
        text = "\n".join(["tubes", *map(tubes.format, played)])
        assert not is_refused(text, puzzle="tubes", rules="water")
