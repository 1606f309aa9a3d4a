"""JSON as other programs write it: its layouts, its nested keys and its odd values."""

import contextlib
import io
import json

import pytest
from helpers import as_lines, lengths, solved
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle._io._measure import measure

BOARD, GRID = "1 2 3/4 0 5/7 8 6", [[1, 2, 3], [4, 0, 5], [7, 8, 6]]
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text('"\\[]{}:, é\n1', max_size=6),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text('a":', max_size=2), inner, max_size=3)
    ),
    max_leaves=8,
)


def written(text, format, **options):
    fp.solve_file(io.StringIO(text), output := io.BytesIO(), format=format, **options)
    return output.getvalue()


def keys_in(value):
    if isinstance(value, dict):
        return len(value) + keys_in(list(value.values()))
    return sum(map(keys_in, value)) if isinstance(value, list) else 0


@given(VALUES, st.sampled_from([None, 1]), st.sampled_from(["", ", 1", "]", "\n{"]))
def test_a_value_is_measured_as_it_is_parsed(value, indent, rest):
    text = json.dumps(value, indent=indent)
    assert measure(f"[ {text}{rest}", 2) == (2 + len(text), keys_in(value))


@given(st.lists(VALUES, min_size=1, max_size=4), st.sampled_from([None, 1]), st.booleans())
def test_any_value_passes_through(values, indent, is_ascii):
    records = [{"board": BOARD, "note": [value]} | {"same": value} for value in values]
    text = json.dumps(records, indent=indent, ensure_ascii=is_ascii)
    lines = written(text, "jsonl", column="board").splitlines()
    assert [json.loads(line)["same"] for line in lines] == values
    rows = solved(text, column="board", raw_cells=True)[0]
    assert [row["note"] for row in rows] == [json.dumps([v], ensure_ascii=False) for v in values]


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table", "values"])
@pytest.mark.parametrize("index", [[0, 1], ["a", "b"], [7, 3]])
@pytest.mark.parametrize("board", [BOARD, GRID])
def test_the_layouts_of_pandas(orient, index, board):
    frame = pytest.importorskip("pandas").DataFrame({"id": [5, 6], "board": [board] * 2}, index)
    rows = solved(frame.to_json(orient=orient))[0]
    assert [(row.get("id") or row["column1"], row["length"]) for row in rows] == [
        ("5", "2"),
        ("6", "2"),
    ]
    if index != [0, 1] and orient not in ("records", "values"):
        assert [row["index"] for row in rows] == list(map(str, index))


@pytest.mark.parametrize(
    ("puzzle", "document", "expected"),
    [
        ("slide", {"columns": ["board"], "data": [{"board": BOARD}]}, ["2"]),
        ("slide", [[[1, 2, 3, 4, 0, 5, 7, 8, 6], [5, 6]]], ["2"]),
        ("dango", {"from": ["123/321/"] * 2, "to": ["/133/212"] * 2}, ["16", "16"]),
        ("tubes", {"levels": ["AB/BA/"] * 2}, ["3", "3"]),
        ("tubes", {"level": {"tubes": "AB/BA/"}}, ["3"]),
        ("tubes", {"level": {"0": "AB/BA/", "1": "AB/BA/"}}, ["3", "3"]),
        ("tubes", {"bottles": [{"balls": balls} for balls in ([1, 2], [2, 1], [])]}, ["3"]),
    ],
)
def test_one_record_or_several(puzzle, document, expected):
    options = {"rules": "ball", "bottom_first": False} if puzzle == "tubes" else {}
    assert lengths(json.dumps(document), puzzle=puzzle, **options) == expected


def test_a_row_of_a_faulty_board_is_never_solved():
    board = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 14, 0]]
    with contextlib.suppress(fp.InvalidInputError):
        assert not any(lengths(json.dumps([board] * 2)))


def test_labels_that_repeat_in_pandas_lose_nothing():
    split = {"columns": ["id", "board"], "index": [0, 0], "data": [[5, BOARD], [6, BOARD]]}
    rows = solved(json.dumps(split))[0]
    assert [(row["index"], row["id"]) for row in rows] == [("0", "5"), ("0", "6")]
    with pytest.raises(fp.InvalidInputError, match="a name twice"):
        solved(json.dumps(split | {"columns": ["board", "board"]}))


def test_pairs_of_a_board_and_its_solution():
    assert lengths(json.dumps([[GRID, [5, 6]]] * 2)) == ["2", "2"]
    with pytest.raises(fp.InvalidInputError, match="ambiguous"):
        solved(json.dumps([[GRID, GRID]] * 2))


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("form", ["jsonl", "parquet", "pipe", "its own output"])
def test_a_nested_start_brings_the_keys_beside_it(form, count, cli, tmp_path):
    task = {"start": "123456078", "goal": "123456780", "metric": "multi"}
    records = [{"data": {"task": task}}] * count
    source, chosen = tmp_path / "in", ["--column", "data.task.start"]
    source.write_bytes(as_lines(records))
    if form == "parquet":
        pa, pq = map(pytest.importorskip, ("pyarrow", "pyarrow.parquet"))
        pq.write_table(pa.Table.from_pylist(records), source)
    elif form == "its own output":
        source.write_text(cli("slide", "batch", source, *chosen, "--prefix", "old_")[1])
    typed = source.read_text() if form == "pipe" else ""
    output = cli(
        "slide", "batch", "-" if typed else source, *chosen, "--format", "jsonl", typed=typed
    )[1]
    assert [json.loads(line)["moves"] for line in output.splitlines()] == [[8]] * count


def test_what_json_lacks_becomes_null_or_text():
    line = f'{{"board": "{BOARD}", "a": [NaN, -Infinity,], "b": "NaN", "c": "\\ud83d"}}\n'
    [record] = map(json.loads, written(line, "jsonl").splitlines())
    assert list(record.values())[1:5] == [[None, None], "NaN", "\\ud83d", "optimal"]


@pytest.mark.parametrize("number", ["1700000000.123456789", "1e400", "1e-400", "1" * 30])
def test_no_number_is_changed(number, cli):
    line = f'{{"board": "{BOARD}", "a": {number}}}\n'
    assert number in written(line, "jsonl").decode()
    assert solved(line)[0][0]["a"] == number
    assert number in cli("slide", "batch", "-", typed=line)[1]
    pq = pytest.importorskip("pyarrow.parquet")
    assert pq.read_table(io.BytesIO(written(line, "parquet")))["a"].to_pylist() == [number]


@pytest.mark.parametrize(
    "values",
    [
        [[True, 0.5]],
        [{"a": True}, {"a": 0.5}],
        [[2**60], [0.5]],
        [[1], {"a": 1}],
        [{}],
        [{f"k{n}": n for n in range(1001)}],
    ],
    ids=lambda values: str(values)[:24],
)
def test_nested_values_of_no_one_type_are_text_in_parquet(values):
    pq = pytest.importorskip("pyarrow.parquet")
    text = as_lines([{"board": BOARD, "a": value} for value in values]).decode()
    found = pq.read_table(io.BytesIO(written(text, "parquet")))["a"].to_pylist()
    assert found == list(map(json.dumps, values))


def test_a_nested_key_that_comes_twice_is_a_fault():
    rows = solved(f'{{"board": "{BOARD}"}}\n{{"a": [{{"b:": 1, "b:": 2}}]}}')[0]
    assert rows[1]["message"] == "line 2 has the key 'b:' twice"


@pytest.mark.parametrize(
    ("puzzle", "problem", "length"),
    [
        ("slide", {"title": "a", "initial_state": GRID, "goal_state": "123045786"}, 1),
        ("slide", {"board": "123456078", "metric": "multi"}, 1),
        ("dango", {"start": "RG/B/", "goal": "BGR//", "capacity": [3, 2, 1]}, 5),
        ("hanoi", {"start": [[2, 1], [], []]}, 3),
        ("tubes", {"tubes": "RRG/GGR/", "rules": "water"}, 3),
    ],
)
def test_solve_takes_one_problem(puzzle, problem, length, cli, tmp_path):
    (path := tmp_path / "one.json").write_text(json.dumps(problem, indent=2))
    assert json.loads(cli(puzzle, "solve", path, "--json")[1])["length"] == length


def test_solve_refuses_several_problems_or_two_goals(cli):
    assert "to batch" in cli("slide", "solve", "-", typed=json.dumps([{"board": BOARD}] * 2))[2]
    problem = json.dumps({"board": BOARD, "goal": BOARD})
    assert "goal of its own" in cli("slide", "solve", problem, "--goal", "first")[2]


def test_the_parts_of_one_record_are_not_rows(cli, tmp_path):
    path = tmp_path / "one.json"
    path.write_text('{"task": {"board": "1 2 3/4 5 6/0 7 8"}, "settings": {"metric": "multi"}}')
    code, _, errors = cli("slide", "batch", path)
    assert (code, "--column" in errors) == (2, True)
