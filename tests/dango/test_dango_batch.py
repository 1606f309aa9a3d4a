"""Batches of dango problems."""

import pandas as pd
import pytest
from helpers import DANGO_GOAL, DANGO_START

import fastpuzzle as fp
from fastpuzzle import dango


def test_dango_batch():
    batch = fp.solve_dango_batch([DANGO_START, "1/2/3", DANGO_GOAL], DANGO_GOAL)
    assert batch.lengths.tolist() == [16, -1, 0]
    assert batch.codes.tolist() == [16 * source + target for source, target in batch[0]]
    with pytest.raises(fp.InvalidInputError, match="goal"):
        fp.solve_dango_batch([DANGO_START])


def test_the_compiled_reader_has_no_default_that_the_parser_lacks():
    starts = ["123/321/"] * 40 + ["RG/B/", [[1], [2], []], "120/330/210"]
    goals = ["/133/212"] * 40 + ["BGR//", [[2], [1], []], "210/330/120"]
    assert dango.solve_batch(starts, goals=goals).lengths.tolist()[39:] == [16, -1, -1, -1]
    assert dango.solve_batch(starts, goals=goals, capacity=3).status[41] == "invalid"


def test_the_states_of_a_batch_read_back():
    states, _, remaining = dango.solve_batch(["123/321/"], "/133/212").states()
    assert dango.solve_batch(states, "/133/212").lengths.tolist() == remaining.tolist()


def test_a_frames_columns_are_found_as_in_a_file():
    problems = pd.DataFrame({"from": ["1/2/"] * 2, "to": ["2/1/"] * 2, "capacity": [3, "1,1,1"]})
    assert [s.capacity for s in fp.solve_dango_batch(problems)] == [(3, 3, 3), (1, 1, 1)]
