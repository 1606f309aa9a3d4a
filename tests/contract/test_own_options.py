"""A row's own options mean the same in a call, a frame, a file of any format and the pipe."""

import io
import json
import random

import pandas as pd
import pytest
import reference
from helpers import (
    as_csv,
    as_lines,
    as_parquet,
    dealt,
    solved,
)

import fastpuzzle as fp
from fastpuzzle import dango, slide
from fastpuzzle._registry import PUZZLES, domain_type_of
from fastpuzzle.cli import fastpuzzle_command

pytest.importorskip("pyarrow")


def some(chance, **choices):
    """Each option is left out half of the time."""
    return {name: chance.choice(of) for name, of in choices.items() if chance.random() < 0.5}


def slide_row(chance):
    shape, seed = chance.choice([(2, 2), (2, 3), (3, 2), (3, 3), (2, 6)]), chance.randrange(10**6)
    own = some(chance, blank=[0, -1, 1, 3, "_"], metric=["single", "multi"], optimal=[True, False])
    own |= some(chance, notation=["numbers", "blank", "tile"], compact=[True, False])
    own |= some(chance, time_limit=[30, 45.5], build_tables=[True])
    own |= some(chance, effort=[4, 6]) if own.get("optimal") is False else {}
    [board] = slide.generate(1, shape, blank=own.get("blank"), walk=14, seed=seed).tolist()
    if chance.random() < 0.1:
        board[0], board[1] = board[1], board[0]  # which may make it unsolvable
    rows = [" ".join(map(str, row)) for row in board]
    if shape[0] != shape[1] and chance.random() < 0.5:
        return {"board": " ".join(rows), "shape": "{}x{}".format(*shape)} | own
    return {"board": "/".join(rows)} | own


def stack_options(chance):
    return some(chance, count_from=[0, 1, "A"], bottom_first=[True, False], empty=[0, "x"])


def as_text(stacks, own):
    """As a list if the row gives its order. An empty stack may hold the label for no ball."""
    if "empty" in own and "capacity" in own:
        stacks = [stack or [own["empty"]] for stack in stacks]
    stacks = [list(map(str, stack)) for stack in stacks]
    return json.dumps(stacks) if "bottom_first" in own else "/".join(map("".join, stacks))


def dango_row(chance):
    balls, capacity = chance.choice(
        [("112233", None), ("RGB", "3,2,1"), ("RGB", "2"), ("1123", "3")]
    )
    own = stack_options(chance) | ({"capacity": capacity} if capacity else {})
    [pair] = dango.generate(1, balls, capacity=capacity, seed=chance.randrange(10**6))
    return dict(zip(("start", "goal"), (as_text(end, own) for end in pair), strict=True)) | own


def tubes_row(chance):
    own = stack_options(chance) | some(chance, capacity=[3], ties=["first"], optimal=[True])
    level = dealt(3, 3, chance.choice([1, 2]), chance.randrange(10**6)).split("/")
    return {"tubes": as_text(level, own), "rules": chance.choice(["ball", "water"])} | own


def hanoi_row(chance):
    own, discs, pegs = stack_options(chance), chance.randint(1, 5), chance.choice([3, 3, 4, 5])
    padding = [own["empty"]] if "empty" in own else []

    def position():
        stacks = reference.hanoi_position(chance.choices(range(pegs), k=discs), pegs)
        stacks = [stack[:: -1 if own.get("bottom_first") else 1] for stack in stacks]
        return as_text([stack or padding for stack in stacks], own)

    return {"start": position(), "goal": position()} | own


MAKERS = {"slide": slide_row, "dango": dango_row, "tubes": tubes_row, "hanoi": hanoi_row}


def by_call(puzzle, row):
    """The status, the solution, its moves as text, and its moves as a list."""
    own = dict(row)
    positions = [own.pop(key) for key in ("board", "tubes", "start", "goal") if key in own]
    notation, is_compact = own.pop("notation", "numbers"), own.pop("compact", False)
    try:
        solution = getattr(fp, puzzle).solve(*positions, **own)
    except fp.UnsolvableError:
        return "unsolvable", None, "", None
    if puzzle != "slide":
        names = {0: range(9), 1: range(1, 9), "A": "ABCDEFGH"}[own.get("count_from", 0)]
        text = " ".join(f"{names[source]}to{names[target]}" for source, target in solution)
        return "optimal", solution, text, list(map(list, solution))
    if notation == "numbers" and not is_compact:
        return "optimal", solution, " ".join(map(str, solution)), solution.moves
    of = "blank" if notation == "numbers" else notation
    steps = solution.directions(of)
    if solution.metric == "multi":
        pushes = [steps[i:].removesuffix(steps[i:].lstrip(steps[i])) for i in range(len(steps))]
        steps = [push for i, push in enumerate(pushes) if not i or steps[i - 1] != push[0]]
    listed = [f"{run[0]}{len(run)}" if is_compact and run[1:] else run for run in steps]
    return "optimal", solution, solution.directions(of, is_compact), listed


@pytest.mark.parametrize("count", [3, 60, 300])
@pytest.mark.parametrize("puzzle", MAKERS)
def test_every_path_gives_the_same_results(puzzle, count, cli):
    chance = random.Random(f"{puzzle} {count}")
    rows = [MAKERS[puzzle](chance) for _ in range(count)]
    statuses, solutions, texts, lists = zip(*(by_call(puzzle, row) for row in rows), strict=True)
    counts = [None if solution is None else len(solution) for solution in solutions]

    batch = getattr(fp, puzzle).solve_batch(pd.DataFrame(rows))
    assert batch.status.tolist() == list(statuses)
    assert [batch[row] if ok else None for row, ok in enumerate(batch.ok)] == list(solutions)

    def check(results):
        found = [(result["status"], result["length"], result["moves"]) for result in results]
        assert found == list(zip(statuses, counts, lists, strict=True))

    for content in (as_csv(rows), as_lines(rows), as_parquet(rows)):
        written = solved(content, puzzle=puzzle)[0]
        assert [(r["status"], r["moves"]) for r in written] == list(
            zip(statuses, texts, strict=True)
        )
        fp.solve_file(io.BytesIO(content), output := io.BytesIO(), puzzle=puzzle, format="jsonl")
        check(map(json.loads, output.getvalue().splitlines()))
    check(map(json.loads, cli(puzzle, "batch", "-", typed=as_lines(rows).decode())[1].splitlines()))


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("puzzle", MAKERS)
def test_grade_reads_the_moves_that_each_row_was_given(puzzle, format):
    chance = random.Random(puzzle + format)
    rows = [MAKERS[puzzle](chance) for _ in range(150)]
    answers, grades = io.BytesIO(), io.StringIO()
    summary = fp.solve_file(io.BytesIO(as_csv(rows)), answers, puzzle=puzzle, format=format)
    graded = fp.grade_file(io.BytesIO(answers.getvalue()), grades, puzzle=puzzle)
    assert graded.counts["shortest"] == summary.counts["optimal"] > 100


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_each_option_is_a_keyword_and_a_flag(puzzle):
    options = domain_type_of(puzzle).options_type.declared.values()
    declared = {option.name: option for option in options if option.role != "set"}
    assert declared.keys() <= fp.solve_file.__kwdefaults__.keys()
    flags = {
        parameter.name for parameter in fastpuzzle_command.commands[puzzle].commands["batch"].params
    }
    assert declared.keys() - flags <= ({"build_tables"} if puzzle != "slide" else set())
