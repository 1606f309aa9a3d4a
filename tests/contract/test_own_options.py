"""A row's own options mean the same in a call, a frame, a file of any format and the pipe."""

import csv
import io
import json
import random

import pytest
from helpers import dealt, lengths, read_csv, solved

import fastpuzzle as fp
from fastpuzzle import dango, slide, tubes
from fastpuzzle._registry import PUZZLES, domain_type_of
from fastpuzzle.cli import fastpuzzle_command

pd = pytest.importorskip("pandas")
pytest.importorskip("pyarrow")

BOARD = "0 1 2/4 5 3/7 8 6"  # 4 moves, or 2 pushes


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


MAKERS = {"slide": slide_row, "dango": dango_row, "tubes": tubes_row}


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


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list({key: None for row in rows for key in row}))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def as_parquet(rows):
    """A column has one type, so one of numbers and words holds text."""
    frame = pd.DataFrame(rows, dtype=object)
    for name in {"blank", "count_from", "empty", "capacity"}.intersection(frame):
        frame[name] = [None if pd.isna(cell) else str(cell) for cell in frame[name]]
    return frame.to_parquet()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("puzzle", MAKERS)
def test_every_path_gives_the_same_results(puzzle, seed, cli):
    chance = random.Random(f"{puzzle} {seed}")
    rows = [MAKERS[puzzle](chance) for _ in range(chance.choice([3, 60, 300]))]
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


def test_an_empty_cell_leaves_the_commands_option():
    content = f"board,Metric\n{BOARD},single\n{BOARD},\n{BOARD},MULTI\n"
    assert (lengths(content), lengths(content, metric="multi")) == (list("442"), list("422"))


@pytest.mark.parametrize(
    ("name", "cells"),
    [("shape", ["circle", ""]), ("metric", ["manhattan", "misplaced"]), ("optimal", [4, 1])],
)
def test_a_column_without_a_value_of_the_option_is_ordinary(name, cells):
    rows = [{"board": BOARD, name: cell} for cell in cells]
    written, summary = solved(as_csv(rows))
    assert [row["length"] for row in written] == ["4", "4"]
    assert f"column '{name}' is an ordinary column, and does not set {name}" in summary.notes
    assert fp.solve_slide_batch(pd.DataFrame(rows)).lengths.tolist() == [4, 4]


def test_a_faulty_cell_makes_its_row_invalid():
    rows = solved(f"board,metric\n{BOARD},multi\n{BOARD},mutli\n")[0]
    assert [row["status"] for row in rows] == ["optimal", "invalid"]
    assert "metric must be" in rows[1]["message"]


@pytest.mark.parametrize("date", ["3/2/2001", "2001-02-03 00:00:00", "3-Feb"])
def test_a_capacity_that_became_a_date_is_named(date):
    [row] = solved(f"start,goal,capacity\n123/321/,/133/212,{date}\n", puzzle="dango")[0]
    assert (row["status"], "looks like a date" in row["message"]) == ("invalid", True)


def test_a_column_with_the_place_of_the_blank_is_refused():
    boards = slide.generate(20, seed=1)
    rows = [{"board": slide.format(board), "blank": board.argmin()} for board in boards]
    with pytest.raises(fp.InvalidInputError, match="holds the place of each board's 0"):
        solved(as_csv(rows))


def on_every_path(puzzle, row, cli):
    """The length that each path gives, or else its message."""

    def outcome(solve):
        try:
            return solve()
        except fp.InvalidInputError as error:
            return str(error)

    for content in (as_csv([row]), as_lines([row]), as_parquet([row])):
        yield outcome(lambda content=content: int(lengths(content, puzzle=puzzle)[0]))
    yield outcome(lambda: len(getattr(fp, puzzle).solve_batch(pd.DataFrame([row]))[0]))
    reply = json.loads(cli(puzzle, "batch", "-", typed=json.dumps(row) + "\n")[1])
    yield reply["message"] or reply["length"]


@pytest.mark.parametrize(
    ("puzzle", "extra", "expected"),
    [
        ("slide", {"Ziel": "1 0 2/4 5 3/7 8 6"}, "--goal-column"),
        ("slide", {"target": "1 0 2/4 5 3/7 8 6"}, 1),
        ("slide", {"target": "row"}, 3),
        ("slide", {"target": 31, "history": "1 2 3 4"}, 4),
        ("tubes", {"tubeCapacity": 4}, "'tubeCapacity' seems to set capacity"),
        ("tubes", {"tubeCapacity": 3, "capacity": 3}, 3),
        ("tubes", {"locked": "[2]"}, "'locked' seems to lock tubes"),
        ("tubes", {"order": "bottom to top"}, "'order' seems to set bottom_first"),
        ("tubes", {"locked": False, "order": 7, "block": 2, "mode": "easy", "empty": 1}, 3),
    ],
)
def test_a_column_that_would_change_the_answer_is_never_passed_over(puzzle, extra, expected, cli):
    row = {"slide": {"board": BOARD}, "tubes": {"tubes": "112/221/", "rules": "water"}}[puzzle]
    for found in on_every_path(puzzle, row | extra, cli):
        assert found == expected or expected in found


def test_either_goal_option_settles_a_second_column_of_positions():
    content = f"Start,Ziel\n{BOARD},1 0 2/4 5 3/7 8 6\n"
    assert (lengths(content, goal_column="Ziel"), lengths(content, goal="last")) == (["1"], ["4"])
    frame = pd.DataFrame(read_csv(content))
    assert fp.solve_slide_batch(frame, goals=frame["Ziel"]).lengths.tolist() == [1]


def test_a_row_may_ask_for_its_count_of_solutions():
    frame = pd.DataFrame({"start": ["123/321/"] * 2, "count_solutions": [True, False]})
    assert dango.solve_batch(frame, "/133/212").shortest_paths.tolist() == [8, -1]


def test_heights_that_differ_are_refused_in_a_request(cli):
    request = {"tubes": "112/221/", "rules": "water", "capacities": [3, 3, 2]}
    reply = json.loads(cli("tubes", "batch", "-", typed=json.dumps(request) + "\n")[1])
    assert (reply["status"], "one capacity" in reply["message"]) == ("invalid", True)
    with pytest.raises(fp.InvalidInputError, match="one capacity"):
        tubes.solve(request)
