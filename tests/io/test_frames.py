"""pandas, polars and Arrow work alike."""

import pytest
from helpers import run_python

import fastpuzzle as fp

GRIDS = [[[1, 2, 3], [4, 0, 5], [7, 8, 6]], None, [[1, 2, 3], [4, 5, 6], [7, 0, 8]]]
FLAT = [grid and [tile for row in grid for tile in row] for grid in GRIDS]
TEXTS = [grid and fp.slide.format(grid) for grid in GRIDS]
KINDS = "pandas", "pandas on Arrow", "pandas from Arrow", "polars", "lazy", "table", "batch"


@pytest.fixture(params=KINDS)
def frame_of(request):
    if request.param == "pandas":
        return pytest.importorskip("pandas").DataFrame
    if request.param in ("polars", "lazy"):
        pl = pytest.importorskip("polars")
        return pl.DataFrame if request.param == "polars" else pl.LazyFrame
    pa, pd = map(pytest.importorskip, ("pyarrow", "pandas"))
    return {
        "pandas on Arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
        "pandas from Arrow": lambda columns: pa.table(columns).to_pandas(),
        "table": pa.table,
        "batch": pa.record_batch,
    }[request.param]


@pytest.mark.parametrize("boards", [GRIDS, FLAT, TEXTS, [123405786, None, 123456708]])
def test_a_column_of_boards(frame_of, boards):
    frame = frame_of({"id": [7, 8, 9], "tiles": boards, "moves": [[5, 6], None, [7]]})
    assert fp.solve_slide_batch(frame).lengths.tolist() == [2, -1, 1]
    assert fp.slide.grade_batch(frame).verdict.tolist() == ["shortest", "invalid", "unfinished"]
    if not hasattr(type(frame), "collect"):
        assert fp.solve_slide_batch(frame["tiles"]).lengths.tolist() == [2, -1, 1]
        assert fp.slide.grade_batch(frame["tiles"], frame["moves"]).length.tolist() == [2, -1, 1]


def test_a_column_for_each_cell_with_null_for_the_blank(frame_of):
    cells = {f"pos{n}": [FLAT[0][n] or None, FLAT[2][n] or None] for n in range(9)}
    batch = fp.solve_slide_batch(frame_of(cells | {"goal": ["last", TEXTS[2]]}))
    assert batch.lengths.tolist() == [2, 0]


def test_stacks_with_options_of_their_own(frame_of):
    starts, goals = [[[1, 2], [], []]] * 2, [[[], [], [1, 2]]] * 2
    frame = frame_of({"start": starts, "goal": goals, "capacity": [None, 1]})
    assert fp.solve_dango_batch(frame, capacity=3, bottom_first=False).lengths.tolist() == [3, -1]
    frame = frame_of({"level": ["RRG/GGR/"] * 2, "rules": ["water", "ball"], "reply": ["0to2"] * 2})
    assert fp.tubes.grade_batch(frame, moves_column="reply").remaining.tolist() == [2, 4]


def test_a_missing_category_is_no_other():
    pa = pytest.importorskip("pyarrow")
    table = pa.table({"board": pa.array(TEXTS).dictionary_encode()})
    for boards in (table, table["board"], table["board"].chunk(0), table.to_pandas()):
        assert fp.solve_slide_batch(boards).lengths.tolist() == [2, -1, 1]


def test_pandas_may_repeat_a_name():
    frame = pytest.importorskip("pandas").DataFrame([[1, 2, TEXTS[0]]], columns=["a", "a", 7])
    assert fp.solve_slide_batch(frame, columns="7").lengths.tolist() == [2]


def test_lists_and_csv_need_none_of_them():
    code = """
import io, sys
sys.modules.update(dict.fromkeys(["pandas", "polars", "pyarrow", "narwhals"]))
import fastpuzzle as fp
print(fp.slide.grade_batch(["1 2/0 3"], ["3"]).verdict[0])
fp.solve_file(io.StringIO("1 2/0 3"), io.BytesIO(), format="jsonl")
fp.solve_file(io.StringIO("1 2/0 3"), io.BytesIO(), format="parquet")
"""
    done = run_python(code)
    assert done.stdout == "shortest\n"
    assert "InvalidInputError: Parquet needs pyarrow" in done.stderr
