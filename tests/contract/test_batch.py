"""Many problems at once: lists, frames, executors, files and the pipe."""

import io
import json
import pickle
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest
from cases import cases, every_puzzle, puzzles_with, solvable, through_json
from helpers import read_csv

import fastpuzzle as fp

with_goals = puzzles_with(lambda domain_type: "goal" in domain_type.options_type.declared)


def starts_of(rows):
    return [row.start for row in rows]


def check(batch, rows):
    assert batch.status.tolist() == [row.status for row in rows]
    assert batch.lengths.tolist() == [-1 if row.length is None else row.length for row in rows]
    assert [batch[n].moves if ok else None for n, ok in enumerate(batch.ok)] == [
        row.moves for row in rows
    ]


@every_puzzle
def test_a_batch_has_the_references_solutions(puzzle):
    for case in cases(puzzle, 20):
        rows = [case, *case.others(12 if case.length else 1)]
        batch = case.call("solve_batch", starts_of(rows))
        check(batch, rows)
        check(pickle.loads(pickle.dumps(batch)), rows)
        for n, row in enumerate(rows[:3]):
            codes = batch.codes[batch.offsets[n] : batch.offsets[n + 1]]
            assert batch.first_codes[n] == (codes[0] if row.length else -1)
            if row.length is None:
                assert (len(codes), type(batch.error(n))) == (0, fp.UnsolvableError)
            else:
                assert (batch[n], batch[n].codes) == (row.ask("solve"), codes.tobytes())


@every_puzzle
def test_containers_give_the_same_results(puzzle):
    for case in solvable(puzzle, 4):
        rows = case.others(10)
        texts = [row.ask("format") for row in rows]
        for starts in (
            iter(starts_of(rows)),
            tuple(row.position for row in rows),
            np.array(texts),
            pd.Series(texts, index=range(10, 0, -1)),
            pd.DataFrame({"id": range(10), "start": texts}),
            pd.DataFrame({"start": starts_of(rows)}),
        ):
            check(case.call("solve_batch", starts), rows)


@every_puzzle
def test_a_bad_row_spoils_only_itself(puzzle):
    [case] = solvable(puzzle, 1)
    batch = case.call("solve_batch", [case.start, None, "", [[]], case.start])
    for kept in (batch, pickle.loads(pickle.dumps(batch))):
        assert kept.status.tolist() == ["optimal", *["invalid"] * 3, "optimal"]
        assert kept[-1].moves == case.moves
        with pytest.raises(fp.InvalidInputError):
            kept[1]
    assert "5, 2 optimal, 3 invalid" in repr(batch)


@every_puzzle
def test_an_empty_batch(puzzle):
    for starts in ([], iter(()), pd.DataFrame()):
        batch = solvable(puzzle, 1)[0].call("solve_batch", starts)
        assert (len(batch), batch.offsets.tolist(), batch.status.tolist()) == (0, [0], [])


@with_goals
def test_each_row_may_have_its_goal_and_its_options(puzzle):
    rows = [case for case in cases(puzzle) if "goal" in case.keywords]
    solve_batch = rows[0].module.solve_batch
    check(solve_batch(pd.DataFrame([{"start": row.start} | row.keywords for row in rows])), rows)
    options = rows[0].problem.options
    rows = [row for row in rows if row.problem.options == options]
    goals = [row.keywords["goal"] for row in rows]
    check(solve_batch(starts_of(rows), goals=goals, **options), rows)
    for container in (list, iter):
        with pytest.raises(fp.InvalidInputError, match="goals"):
            solve_batch(container(starts_of(rows) * 2), goals=goals, **options)


@puzzles_with(lambda domain_type: "count_solutions" in domain_type.options_type.declared)
def test_a_batch_counts_shortest_solutions(puzzle):
    for case in solvable(puzzle, 6):
        rows = case.others(8)
        batch = case.call("solve_batch", [*starts_of(rows), None], count_solutions=True)
        assert batch.shortest_paths.tolist() == [*(row.count_solutions() for row in rows), -1]


@every_puzzle
def test_progress_comes_from_the_calling_thread(puzzle):
    [case], calls = solvable(puzzle, 1), []
    starts = starts_of(case.others(50))
    case.call("solve_batch", starts, progress=lambda *a: calls.append((*a, threading.get_ident())))
    assert calls[-1] == (50, 50, threading.get_ident())


@pytest.fixture(scope="module", params=["threads", "processes"])
def executor(request):
    in_threads = request.param == "threads"
    with ThreadPoolExecutor(2) if in_threads else ProcessPoolExecutor(1, get_context("spawn")) as e:
        yield e


@every_puzzle
def test_any_executor(puzzle, executor):
    for case, in_flight in zip(solvable(puzzle, 2), (None, 1), strict=True):
        rows, options = case.others(100), {"executor": executor, "in_flight": in_flight}
        check(case.call("solve_batch", starts_of(rows), **options), rows)
        answers = [case.moves, case.moves[:1], case.illegal_moves[:1]]
        grades = case.call("grade_batch", [case.start] * 3, answers, **options)
        assert grades.verdict.tolist() == ["shortest", "unfinished", "illegal"]


@every_puzzle
def test_states_lists_every_position_on_the_solutions(puzzle):
    def unpadded(state):
        return [[piece for piece in line if piece not in (-1, "", None)] for line in state]

    for case in solvable(puzzle, 6):
        rows = case.others(6)
        states, numbers, remaining = case.call("solve_batch", [*starts_of(rows), None]).states()
        assert list(zip(map(unpadded, states.tolist()), numbers, remaining, strict=True)) == [
            (state, number, row.length - played)
            for number, row in enumerate(rows)
            if row.length is not None
            for played, state in enumerate(row.states(row.moves))
        ]


@every_puzzle
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_a_file_is_solved_and_then_graded(puzzle, suffix, tmp_path):
    if suffix == "parquet":
        pytest.importorskip("pyarrow")
    for number, case in enumerate(solvable(puzzle, 3)):
        rows, answers = case.others(15), tmp_path / f"{number}.{suffix}"
        source = pd.DataFrame({"start": [row.ask("format") for row in rows]}).to_csv(index=False)
        options = {"puzzle": puzzle} | case.keywords
        assert fp.solve_file(io.StringIO(source), answers, **options).rows == 15
        fp.grade_file(answers, graded := io.StringIO(), prefix="graded_", **options)
        for row, found in zip(rows, read_csv(graded.getvalue()), strict=True):
            assert found["status"] == row.status
            if row.length is not None:
                assert (found["length"], found["graded_verdict"]) == (str(row.length), "shortest")
                assert suffix != "csv" or found["moves"] == row.text(row.moves)


@every_puzzle
def test_the_pipe_answers_each_request_by_its_own_options(puzzle, cli):
    rows = cases(puzzle)
    requests = [{"id": n, "start": row.start} | row.keywords for n, row in enumerate(rows)]
    typed = "".join(json.dumps(request) + "\n" for request in [*requests, {"start": [[]]}])
    *replies, last = map(json.loads, cli(puzzle, "batch", "-", typed=typed)[1].splitlines())
    assert [(r["id"], r["status"], r["length"], r["moves"]) for r in replies] == [
        (n, row.status, row.length, through_json(row.moves)) for n, row in enumerate(rows)
    ]
    assert (last["status"], bool(last["message"])) == ("invalid", True)
