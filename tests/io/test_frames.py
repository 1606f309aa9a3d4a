"""pandas, polars and Arrow work alike."""

import pytest
from helpers import run_python, solved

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


def test_result_columns_are_those_of_a_file():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"board": ["1 2/0 3", "2 1/3 0", "1 2/3 0", "x", "A B/_ C"]})
    for notation in (None, "tile"):
        columns = fp.solve_slide_batch(frame).columns(notation)
        rows = solved(frame.to_csv(index=False), notation=notation)[0]
        assert columns["length"] == [1, None, 0, None, 1]
        for name in ("status", "moves", "message"):
            assert frame.assign(**columns)[name].tolist() == [row[name] for row in rows]


def test_result_columns_of_stacks():
    batch = fp.solve_hanoi_batch([[[1], [], []]], count_solutions=True, count_from="A")
    assert list(batch.columns().values()) == [["optimal"], [1], ["AtoC"], [""], [1]]
    with pytest.raises(fp.InvalidInputError, match="only to sliding"):
        batch.columns(notation="tile")


def test_an_arrow_stream_and_a_dask_frame():
    pa, dask = map(pytest.importorskip, ("pyarrow", "dask.dataframe"))
    table = pa.table({"id": [1, 2], "board": ["1 2/0 3", "1 2/3 0"]})
    for frame in (table.to_reader(), dask.from_pandas(table.to_pandas(), 2)):
        assert fp.solve_slide_batch(frame).lengths.tolist() == [1, 0]
