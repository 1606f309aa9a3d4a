"""Stored results open in every later release. The files in pickles/ are never made again."""

import io
import pickle
from pathlib import Path

import pytest
from helpers import run_python
from pickles.results import results

import fastpuzzle as fp

STORED = sorted(Path(__file__).with_name("pickles").glob("*.pickle"))


def contents(result):
    """All that a user can read from it, but for messages and times."""
    if isinstance(result, fp.Solution):
        return type(result), result, result.states(), result.optimal, result.lower_bound
    if isinstance(result, fp.Batch):
        arrays = result.lengths, result.status, result.codes, result.offsets, result.first_codes
        rows = [
            type(result.error(row)) if not ok else result[row] for row, ok in enumerate(result.ok)
        ]
        return [array.tolist() for array in (*arrays, result.lower_bounds)], rows, len(result.nodes)
    if isinstance(result, fp.Stacks):
        return result, vars(result)
    if isinstance(result, fp.Analysis):
        return result.states, result.counts, result.parts, result.hardest
    if isinstance(result, fp.Summary):
        return result.counts, result.ok
    return [(type(error), str(error), vars(error)) for error in result]


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_stored_results_open_whole(path):
    stored, fresh = pickle.loads(path.read_bytes()), results()
    assert len(stored) >= 8
    for name, result in stored.items():
        assert contents(result) == contents(fresh[name]), name


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_they_open_before_fastpuzzle_is_imported(path):
    code = f"import pickle; print(pickle.load(open({str(path)!r}, 'rb'))['slide'].moves)"
    assert run_python(code).stdout == "[5, 2, 1]\n"


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        if module.startswith("fastpuzzle"):
            assert (module, name in fp.__all__) == ("fastpuzzle", True), (module, name)
        assert "numpy." not in module  # its private modules differ between NumPy 1 and 2
        return super().find_class(module, name)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_new_pickles_name_only_public_classes(protocol):
    """So do results of format 1, once they are stored again."""
    for before in (results(), pickle.loads(STORED[0].read_bytes())):
        after = PublicOnly(io.BytesIO(pickle.dumps(before, protocol))).load()
        assert list(map(contents, after.values())) == list(map(contents, before.values()))
        assert str(after["dango batch"].error(2)) == str(before["dango batch"].error(2))


def test_a_later_format_is_refused():
    with pytest.raises(fp.InvalidInputError, match="newer fastpuzzle .* format 4"):
        fp.solve_slide_batch([]).__setstate__((4,))
