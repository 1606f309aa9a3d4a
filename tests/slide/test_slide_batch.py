"""Batches of boards: arrays, iterables, frames and executors."""

import pickle
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest
from helpers import HARDEST_3X3, shuffled

import fastpuzzle as fp
from fastpuzzle import slide

BOARDS = np.array([shuffled(3, 3, seed) for seed in range(3000)])
FLAT = BOARDS.reshape(-1, 9)


def test_arrays_of_results():
    batch = fp.solve_slide_batch(["1 2/0 3", "2 1/3 0", "1 1/3 0", "1 2/3 0", "0 1/3 2"])
    assert batch.status.tolist() == ["optimal", "unsolvable", "invalid", "optimal", "optimal"]
    assert batch.lengths.tolist() == [1, -1, -1, 0, 2]
    assert batch.ok.tolist() == [True, False, False, True, True]
    assert (batch.codes.tolist(), batch.offsets.tolist()) == ([3, 3, 1], [0, 1, 1, 1, 1, 3])
    assert batch.first_codes.tolist() == [3, -1, -1, -1, 3]
    assert batch[-1].moves == pickle.loads(pickle.dumps(batch))[4].moves == [1, 2]
    assert "5, 3 optimal, 1 unsolvable, 1 invalid" in repr(batch)
    with pytest.raises(fp.UnsolvableError):
        batch[1]
    with pytest.raises(fp.InvalidInputError, match="tile 1"):
        batch[2]
    with pytest.raises(IndexError):
        batch[5]


def same(batch, other):
    fields = ("lengths", "status", "codes", "offsets")
    return all(np.array_equal(getattr(batch, f), getattr(other, f)) for f in fields)


@pytest.mark.parametrize(
    "states",
    [FLAT, FLAT.astype(np.float16), FLAT.astype(">u8"), np.asfortranarray(BOARDS), list(BOARDS),
     BOARDS.tolist(), FLAT.astype(str), pd.DataFrame(FLAT), pd.DataFrame(FLAT).astype("Int8"),
     pd.Series([int("".join(map(str, row))) for row in FLAT], index=range(3000, 0, -1))],
    ids=range(10),
)  # fmt: skip
def test_containers_give_the_same_answers(states):
    assert same(fp.solve_slide_batch(states), fp.solve_slide_batch(BOARDS, threads=1))


@pytest.mark.parametrize(
    ("dtype", "value"), [("i8", 65537), ("i8", -2), ("u8", 2**64 - 1), ("f8", 0.5), ("f8", np.inf)]
)
def test_a_value_out_of_range_spoils_only_its_row(dtype, value):
    boards = np.array([HARDEST_3X3] * 3, dtype)
    boards[1, 2, 1] = value
    batch = fp.solve_slide_batch(boards)
    assert batch.lengths.tolist() == [31, -1, 31]
    assert "row 3, column 2" in str(batch.error(1))


def test_a_wrong_dtype_is_named():
    assert "dtype is bool" in str(fp.solve_slide_batch(np.ones((2, 9), bool)).error(0))


def test_shapes_and_goals_may_differ_by_row():
    states = ["1 2/3 0", HARDEST_3X3, "1 2 3/4 5 0", "1 2/3 0"]
    batch = fp.solve_slide_batch(iter(states), goals=["1 2 0 3", "last", "1 2 0/4 5 3", "bad"])
    assert batch.lengths.tolist() == [1, 31, 1, -1]
    assert batch[2].goal == [[1, 2, 0], [4, 5, 3]]


def test_an_array_of_goals():
    batch = fp.solve_slide_batch(BOARDS[:200], goals=BOARDS[200:400])
    for row in np.flatnonzero(batch.ok):
        assert batch[row] == fp.solve_slide(BOARDS[row], BOARDS[200 + row])
    assert 60 < batch.ok.sum() < 140


def test_an_empty_array():
    batch = fp.solve_slide_batch(np.empty((0, 9), int))
    assert (len(batch), batch.offsets.tolist(), batch.status.tolist()) == (0, [0], [])


@pytest.mark.parametrize(("states", "total"), [(BOARDS, 3000), (iter(BOARDS), None)])
def test_progress_comes_from_the_calling_thread(states, total):
    calls = []
    fp.solve_slide_batch(states, progress=lambda *a: calls.append((*a, threading.get_ident())))
    assert calls == sorted(calls, key=lambda call: call[0])
    assert calls[-1] == (3000, total, threading.get_ident())


def test_frame_columns_are_found_as_in_a_file():
    frame = pd.DataFrame({"id": [7, 8], "a": ["1 2/0 3", "1 2/3 0"], "b": ["1 2/3 0"] * 2})
    with pytest.raises(fp.InvalidInputError, match="ambiguous.*'a'.*'b'"):
        fp.solve_slide_batch(frame)
    assert fp.solve_slide_batch(frame, "last", columns="a").lengths.tolist() == [1, 0]
    named = frame.rename(columns={"a": "Goal", "b": "State"})
    assert [s.moves for s in fp.solve_slide_batch(named)] == [[3], []]
    cells = pd.DataFrame(FLAT).add_prefix("pos").assign(cost=9).reset_index()
    assert same(fp.solve_slide_batch(cells), fp.solve_slide_batch(FLAT))


def test_a_chunk_that_an_executor_loses_is_sent_again():
    class Forgetful(ThreadPoolExecutor):
        losses = 2

        def submit(self, task, *arguments):
            self.losses -= 1
            return super().submit(task, *arguments) if self.losses < 0 else super().submit(int, "")

    with Forgetful(2) as executor:
        assert same(fp.solve_slide_batch(BOARDS, executor=executor), fp.solve_slide_batch(BOARDS))
        executor.losses = 1000
        with pytest.raises(ValueError, match="invalid literal"):
            fp.solve_slide_batch(BOARDS, executor=executor)


def listed(batch):
    rows = [row for row in range(len(batch)) if batch.ok[row]]
    walks = [(row, batch[row].states()) for row in rows]
    return [(s, row, len(walk) - 1 - n) for row, walk in walks for n, s in enumerate(walk)]


@pytest.mark.parametrize("options", [{}, {"metric": "multi"}, {"goal": "row"}, {"blank": 5}])
def test_states_of_boards(options):
    starts = slide.generate(700, (2, 3), seed=1, **options).tolist()
    starts[3:5] = "x", [[2, 1, 3], [4, 5, 0]]
    batch = fp.solve_slide_batch(starts, **options)
    assert list(zip(*(each.tolist() for each in batch.states()), strict=True)) == listed(batch)


def test_states_keep_each_rows_labels_and_order():
    batch = fp.solve_slide_batch(["1 2/0 3", "A B/_ C", "0 2/1 3"])
    assert list(zip(*(each.tolist() for each in batch.states()), strict=True)) == listed(batch)
    assert [len(each) for each in fp.solve_slide_batch(["x"]).states()] == [0, 0, 0]
    with pytest.raises(fp.InvalidInputError, match="one size"):
        fp.solve_slide_batch(["1 2/0 3", "123456708"]).states()


def test_an_array_goes_to_other_processes():
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert same(fp.solve_slide_batch(BOARDS, executor=executor), fp.solve_slide_batch(BOARDS))
