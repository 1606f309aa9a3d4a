"""What `generate` writes is read back with no options."""

import random

import pytest
from helpers import read_csv

WRITING = [[], ["--notation", "tile"], ["--notation", "blank"], ["--compact"]]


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


def hanoi_flags(chance):
    sets = [
        [],
        ["--discs", 2],
        ["--discs", 3, "--pegs", 4],
        ["--discs", 3, "--pegs", 6],
        ["--discs", 11],
        ["--goal", "0/1/2/"],
        ["--goal", "[[10], [20], [30]]"],
        ["--goal", "1/0/2", "--empty", "none"],
    ]
    return chance.choice(sets) + stack_flags(chance)


FLAGS = {"slide": slide_flags, "dango": dango_flags, "tubes": tubes_flags, "hanoi": hanoi_flags}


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
