"""JSON, JSON Lines, Parquet, TSV and gzip, in and out."""

import csv
import datetime
import decimal
import gzip
import io
import json
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from helpers import boards, posix, read_csv, solved
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle._io import resume
from fastpuzzle._io import source as input_source
from fastpuzzle._io.readers import json_records

pa, pq = map(pytest.importorskip, ("pyarrow", "pyarrow.parquet"))

BOARD, FLAT = "1 2 3/4 0 5/7 8 6", [1, 2, 3, 4, 0, 5, 7, 8, 6]
INPUTS = "csv", "tsv", "json", "jsonl", "parquet", "jsonl.gz", "parquet.gz"
OUTPUTS = "csv", "tsv", "jsonl", "parquet", "csv.gz", "tsv.gz", "jsonl.gz"
TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)


def is_typed(format):
    return not format.startswith(("csv", "tsv"))


def as_cell(value):
    is_text = value is None or isinstance(value, str)
    return value or "" if is_text else json.dumps(value, ensure_ascii=False)


def encoded(rows, format):
    if format.endswith(".gz"):
        return gzip.compress(encoded(rows, format[:-3]))
    if format == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), file := io.BytesIO(), row_group_size=1000)
        return file.getvalue()
    if is_typed(format):
        text = "\n".join(map(json.dumps, rows)) if format == "jsonl" else json.dumps(rows, indent=1)
        return text.encode()
    writer = csv.writer(text := io.StringIO(), delimiter="," if format == "csv" else "\t")
    writer.writerows([rows[0], *([as_cell(row[key]) for key in rows[0]] for row in rows)])
    return text.getvalue().encode()


def decoded(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    text = (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode()
    if ".jsonl" in path.name:
        return list(map(json.loads, text.split("\n")[:-1]))
    delimiter = "\t" if ".tsv" in path.name else ","
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


@pytest.fixture
def convert(folder):
    """The rows of the output for these rows, or this content, of the input."""

    def run(rows, source="jsonl", output="jsonl", verb=fp.solve_file, **options):
        content = rows.encode() if isinstance(rows, str) else encoded(rows, source)
        (folder / "in").write_bytes(content)
        verb(folder / "in", folder / f"out.{output}", **options)
        return decoded(folder / f"out.{output}")

    return run


records = st.fixed_dictionaries(
    {
        "id": st.integers(-(2**63), 2**63 - 1),
        "board": boards([(2, 2), (2, 3), (3, 3)]),
        "note": st.none() | TEXTS,
        "score": st.none() | st.floats(allow_nan=False, allow_infinity=False),
        "ok": st.booleans(),
        "tags": st.lists(TEXTS, max_size=2),
        "meta": st.fixed_dictionaries({"a": st.none() | st.integers(0, 9)}),
    }
)


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("source", INPUTS)
@settings(max_examples=6, phases=[Phase.generate])
@given(rows=st.lists(records, min_size=1, max_size=5))
def test_every_format_round_trips(convert, folder, source, output, rows):
    found = convert(rows, source, output, raw_cells=True)
    batch = fp.solve_slide_batch([row["board"] for row in rows])
    for index, (row, result) in enumerate(zip(rows, found, strict=True)):
        if not (is_typed(source) and is_typed(output)):
            row = {name: as_cell(value) for name, value in row.items()}
        moves = batch[index].moves if batch.ok[index] else None
        length = None if moves is None else len(moves)
        if not is_typed(output):
            length, moves = as_cell(length), " ".join(map(str, moves or ()))
        results = {"status": batch.status[index], "length": length, "moves": moves}
        assert result == row | results | {"message": str(batch.error(index) or "")}
    fp.grade_file(folder / f"out.{output}", folder / "graded.jsonl", prefix="_")
    assert [row["_verdict"] == "shortest" for row in decoded(folder / "graded.jsonl")] == [
        *batch.ok
    ]


@pytest.mark.parametrize("output", ["jsonl", "parquet"])
@pytest.mark.parametrize(
    ("row", "options", "moves"),
    [
        ({"board": "ABC/D_E/GHF"}, {}, ["E", "F"]),
        ({"board": "0 1/3 2"}, {"blank": 3}, [2]),
        ({"board": "123456078"}, {"notation": "tile"}, ["L", "L"]),
        ({"board": "123456078"}, {"compact": True}, ["R", "R"]),
        ({"board": "123456078"}, {"metric": "multi"}, [8]),
        ({"board": "123456078"}, {"metric": "multi", "notation": "blank"}, ["RR"]),
        ({"board": "123456078"}, {"metric": "multi", "compact": True}, ["R2"]),
        ({"board": "_ A A/B B B", "goal": "A A _/B B B"}, {"metric": "multi"}, ["RR"]),
        (
            {"start": [[1], []], "goal": [[], [1]]},
            {"puzzle": "dango", "capacity": 1, "bottom_first": True},
            [[0, 1]],
        ),
        ({"tubes": "AAB/BBA/", "rules": "water"}, {"puzzle": "tubes"}, [[0, 2], [1, 0], [1, 2]]),
    ],
)
def test_moves_are_lists_with_an_item_for_each(convert, row, options, moves, output):
    [found] = convert([row], output, output, **options)
    assert (found["moves"], found["length"]) == (moves, len(moves))


def test_a_late_row_of_words_keeps_its_moves_in_parquet(convert):
    found = convert(
        [{"board": BOARD}] * 1200 + [{"board": "A B/_ C"}, {"board": BOARD}], output="parquet"
    )
    assert [row["moves"] for row in found[-3:]] == [[5, 6], None, [5, 6]]
    assert (found[-2]["length"], found[-2]["message"][-3:]) == (1, ": C")


def test_parquet_columns_keep_their_types(tmp_path):
    columns = {
        "board": pa.array([FLAT, [0] * 9, FLAT], pa.list_(pa.uint8(), 9)),
        "when": pa.array([10**18 + 1, None, 0], pa.timestamp("ns")),
        "day": [datetime.date(2020, 1, 2)] * 3,
        "kind": pa.array(["=a", None, "b"]).dictionary_encode(),
        "price": [decimal.Decimal("1.50")] * 3,
        "blob": [b"\xff"] * 3,
        "ratio": [float("inf")] * 3,
        "tags": [[1], None, []],
    }
    pq.write_table(pa.table(columns), source := tmp_path / "in.parquet")
    for name in ("out.parquet", "out.jsonl", "out.csv"):
        fp.solve_file(source, tmp_path / name)
    table = pq.read_table(tmp_path / "out.parquet")
    assert table.schema.types[:8] == pq.read_schema(source).types
    assert table["length"].to_pylist() == [2, None, 2]
    texts = ["2001-09-09 01:46:40.000000001", "2020-01-02", "=a", "1.50", "/w=="]
    assert list(decoded(tmp_path / "out.jsonl")[0].values())[:7] == [FLAT, *texts, None]
    assert decoded(tmp_path / "out.csv")[0]["kind"] == "'=a"


@pytest.mark.parametrize(
    "row", [{"board": FLAT}, {"board": 123405786}, {f"c{n}": tile for n, tile in enumerate(FLAT)}]
)
@pytest.mark.parametrize("source", ["jsonl", "parquet"])
def test_many_rows_stay_in_order(convert, row, source):
    found = convert([{"id": -n} | row for n in range(5000)], source, source, threads=2)
    assert [(row["id"], row["moves"]) for row in found] == [(-n, [5, 6]) for n in range(5000)]


@pytest.mark.parametrize("source", ["jsonl", "parquet"])
def test_on_an_executor(convert, source):
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        found = convert([{"board": BOARD}] * 40, source, source, executor=executor)
    assert [row["length"] for row in found] == [2] * 40


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([FLAT, FLAT]),
        json.dumps([FLAT, BOARD], indent=2),
        json.dumps({"name": "pack", "puzzles": [{"tiles": FLAT}] * 2}),
        json.dumps({"boards": [BOARD] * 2}, indent=2),
        json.dumps({"state": FLAT}, indent=2) * 2,
        "```json\n" + json.dumps([{"state": FLAT}] * 2, indent=2) + "\n```",
        "// made today\n" + f'{{"state": {FLAT}}}\n# and\n' * 2,
        "\ufeff\r\n" + f'{{"state": {FLAT}}},\r\n\r\n' * 2,
    ],
)
@pytest.mark.parametrize("block", [64, 1 << 18])
def test_forms_of_json(text, block, monkeypatch):
    monkeypatch.setattr(input_source, "_BLOCK", max(block, 160 * (text[0] == "[")))
    assert [row["length"] for row in solved(text)[0]] == ["2", "2"]


def test_json_by_column(convert):
    columns = {"set": "a", "id": [1, 2], "board": ["1 2/0 3", "1 0/3 2"], "moves": ["3", "2"]}
    found = convert(json.dumps(columns), verb=fp.grade_file)
    assert [(r["set"], r["id"], r["verdict"]) for r in found] == [
        ("a", n, "shortest") for n in (1, 2)
    ]
    found = convert(json.dumps({"goal": [0, 2, 1, 3], "boards": ["1 2/0 3"] * 4}))
    assert [row["moves"] for row in found] == [[1]] * 4


def test_pandas_reads_its_frame_back(tmp_path):
    pd = pytest.importorskip("pandas")
    pd.DataFrame([[1, 2, 0, 3]], pd.RangeIndex(7, 8, name="id")).to_parquet(tmp_path / "in")
    summary = fp.solve_file(tmp_path / "in", tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet")["length"].to_dict() == {7: 1}
    assert "the pandas index 'id' is no column" in summary.notes[-1]


def test_a_faulty_record_of_stacks_is_named(convert):
    found = convert('{"tubes": "A/A"}\n{"tubes": null}\n{', puzzle="tubes", rules="ball")
    assert [row["message"][:18] for row in found] == [
        "",
        "the record has no ",
        "line 3 is not JSON",
    ]


def test_rows_of_one_board_are_not_boards():
    text = json.dumps([[1, 2, 3, 0], [5, 6, 7, 4], [9, 10, 11, 8], [13, 14, 15, 12]], indent=1)
    assert [row["length"] for row in solved(text)[0]] == ["3"]


def test_keys_and_types_may_change_late(convert):
    rows = [{"board": BOARD, "a": None, "b": 1, "c": 1}] * 12_000
    rows += [{"c": "x", "b": 0.5, "a": [1], "board": BOARD, "late": {}}]
    first, *_, last = convert(rows, output="parquet")
    assert list(first.values())[1:6] == [None, 1.0, "1", None, "optimal"]
    assert list(last.values())[1:6] == [[1], 0.5, "x", "{}", "optimal"]
    found = convert([*rows[:2000], {"board": BOARD, "goal": BOARD}])
    assert (found[0]["status"], found[-1]["length"]) == ("invalid", 0)


def test_finding_the_types_of_json_leaves_the_reading_of_its_rows_alone(convert):
    """The pass that finds Parquet's types runs after the first chunk of rows has been read."""
    found = convert([{"id": n, "board": BOARD} for n in range(40_000)], output="parquet")
    assert [row["id"] for row in found] == list(range(40_000))


def test_a_faulty_line_is_kept_as_an_invalid_row(convert):
    good, deep = json.dumps({"board": BOARD}), '{"a":' * 10_000
    faulty = ['{"board": [1,', "7", deep, good + good, '{"board":' + "[" * 40 + "]" * 40 + "}"]
    found = convert("\n".join([good, *faulty, "{}", good]), output="csv")
    assert [row["unread"] for row in found[1:-2]] == faulty
    assert [row["status"] for row in found] == ["optimal", *["invalid"] * 6, "optimal"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"board": "1 2/0 3"},\n{"board": }]', "line 2 is not JSON"),
        ('[{"board": "1 2/0 3"}', "ends within an array"),
        ('[{"board": "1 2/0 3"} {}]', "needs a comma"),
        ('[{"a":' * 100_000, "nested deeper"),
        ("[" * 100_000, "nested deeper"),
        ('{"board": [' + "[]," * 1_100_000 + "0]}", "lists and objects"),
        ('{"board": "' + "1" * 3_000_000, "longer than the limit"),
        ('[{"board": [' + "1," * 1_500_000, "longer than the limit"),
        ('{"board": 1, "board": 2}', "twice"),
        ('{"id": 1}', "no column holds boards"),
        (encoded([{"board": BOARD}], "parquet")[:-9], "Parquet file cannot be read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faulty_files_are_refused(content, message, monkeypatch):
    if "longer" in message:
        monkeypatch.setattr(json_records, "LONGEST_ROW", 1 << 20)
    with pytest.raises(fp.PuzzleError, match=message):
        solved(content)


@pytest.mark.parametrize("output", ["jsonl", "parquet"])
def test_names_that_repeat_lose_nothing(convert, output):
    [row] = convert(f"a,a,a_2,board\nx,y,z,{BOARD}\n", output=output)
    assert list(row.items())[:3] == [("a", "x"), ("a_3", "y"), ("a_2", "z")]


class InterruptError(Exception):
    pass


def interrupt(done, _total):
    if done > 1000:
        raise InterruptError


@pytest.mark.parametrize("verb", [fp.solve_file, fp.grade_file])
@pytest.mark.parametrize(
    ("source", "output"),
    [("csv", "jsonl"), ("parquet", "tsv"), ("json", "csv.gz"), ("parquet", "jsonl.gz")],
)
def test_resuming(tmp_path, source, output, verb):
    rows = [{"id": f"é\t{n}", "board": BOARD, "moves": [5, n % 9]} for n in range(20_000)]
    (tmp_path / "in").write_bytes(encoded(rows, source))
    whole, broken = tmp_path / f"whole.{output}", tmp_path / f"broken.{output}"
    counts = verb(tmp_path / "in", whole).counts
    with pytest.raises(InterruptError):
        verb(tmp_path / "in", broken, progress=interrupt)
    partial = broken.with_name(broken.name + ".partial")
    partial.write_bytes(partial.read_bytes()[:-9])
    summary = verb(tmp_path / "in", broken, resume=True)
    assert any(note.startswith("resumed after") and " 0 " not in note for note in summary.notes)
    assert (decoded(broken), summary.counts) == (decoded(whole), counts)


def test_parquet_is_not_resumed_but_keeps_its_finished_rows(tmp_path):
    (source := tmp_path / "in.csv").write_text(f"{BOARD}\n" * 50_000)
    with pytest.raises(InterruptError) as raised:
        fp.solve_file(source, tmp_path / "out.parquet", progress=interrupt)
    assert raised.value.__notes__ == ["the finished rows are in out.parquet.partial"]
    assert pq.read_table(tmp_path / "out.parquet.partial").num_rows > 1000
    with pytest.raises(fp.InvalidInputError, match="Parquet cannot be resumed"):
        fp.solve_file(source, tmp_path / "out.parquet", resume=True)


def test_parquet_that_a_full_disk_cuts_short_is_not_said_to_hold_rows(tmp_path, monkeypatch):
    def write_to_a_small_disk(file, data):
        file.write(data[: max(0, 5000 - file.tell())])
        if file.tell() >= 5000:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(resume, "write_all", write_to_a_small_disk)
    (source := tmp_path / "in.csv").write_text(f"{BOARD}\n" * 200_000)
    with pytest.raises(OSError, match="No space") as raised:
        fp.solve_file(source, tmp_path / "out.parquet")
    assert raised.value.__notes__[0].startswith("no rows were kept")
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


@posix
def test_ctrl_c_within_a_row_group_leaves_a_whole_file(tmp_path, monkeypatch):
    write, sizes = resume.write_all, []

    def interrupted(file, data):
        sizes.append(len(data))
        if len(sizes) == 5:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        write(file, data)

    monkeypatch.setattr(resume, "write_all", interrupted)
    (source := tmp_path / "in.csv").write_text(f"{BOARD}\n" * 200_000)
    with pytest.raises(KeyboardInterrupt):
        fp.solve_file(source, tmp_path / "out.parquet")
    assert 0 < pq.read_table(tmp_path / "out.parquet.partial").num_rows < 200_000


@pytest.mark.parametrize("name", ["out.parquet", "out.xlsx", "out.csv.gz", "out.jsonl"])
def test_a_run_of_the_release_finishes_as_csv(tmp_path, name):
    (source := tmp_path / "in.csv").write_text(f"{BOARD}\n" * 50_000)
    with pytest.raises(InterruptError):
        fp.solve_file(source, tmp_path / "old", progress=interrupt)
    record = json.loads((tmp_path / "old.resume").read_text())
    del record["options"]["format"], record["options"]["moves_column"]
    (tmp_path / f"{name}.resume").write_text(json.dumps(record))
    (tmp_path / "old.partial").rename(tmp_path / f"{name}.partial")
    summary = fp.solve_file(source, tmp_path / name, resume=True)
    assert "the output is csv, as the unfinished run began it so" in summary.notes
    assert (tmp_path / name).read_text().count("optimal,2,5 6,\n") == 50_000


@pytest.mark.parametrize(
    "arguments",
    [
        ["batch", "-", "-o", "a.XLS"],
        ["batch", "-", "-o", "a.json"],
        ["batch", "-", "-o", "a.csv.zst"],
        ["grade", "-", "-o", "a.parquet.gz"],
        ["grade", "-", "-o", "a.xlsx.gz"],
        ["generate", "-o", "a.npy.gz"],
        ["analyze", "2x2", "--csv", "a.xls"],
        ["solve", BOARD, "--svg", "x.png"],
    ],
)
def test_an_extension_is_a_promise(cli, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    code, out, errors = cli("slide", *arguments, typed=BOARD)
    assert (code, out, list(tmp_path.iterdir())) == (2, "", [])
    assert "cannot be written" in errors or "leave out the .gz" in errors


def test_any_other_extension_gets_csv_unless_the_format_is_given(cli, tmp_path):
    cli("slide", "batch", "-", "-o", (output := tmp_path / "a.v2"), typed=BOARD)
    assert read_csv(output.read_text())[0]["length"] == "2"
    cli("slide", "batch", "-", "-o", output, "--format", "jsonl", typed=BOARD)
    assert json.loads(output.read_text())["length"] == 2
    with pytest.raises(fp.InvalidInputError, match="not text"):
        fp.solve_file(io.StringIO(BOARD), io.StringIO(), format="parquet")


@pytest.mark.parametrize("output", OUTPUTS)
def test_generated_levels_read_back(cli, tmp_path, output):
    levels, solutions = tmp_path / f"levels.{output}", tmp_path / f"solved.{output}"
    cli("tubes", "generate", 3, "--rules", "water", "--colours", 3, "--seed", 1, "-o", levels)
    assert cli("tubes", "batch", levels, "-o", solutions)[0] == 0
    rows = decoded(solutions)
    assert [row["par"] for row in rows] == [row["length"] for row in rows]
    assert isinstance(rows[2]["par"], int) == is_typed(output)
    assert cli("slide", "generate", 0, "-o", levels)[0] == 0
    assert decoded(levels) == []


def test_comments_may_stand_anywhere_between_records():
    record = f'{{"board": "{BOARD}"}}'
    text = "[ // first\n" + f"{record}, // {'x' * 999}\n" * 900 + f"{record}]\n# the end"
    assert fp.solve_file(io.StringIO(text), io.StringIO()).counts["optimal"] == 901


@pytest.mark.parametrize(
    ("source", "output", "wanted", "expected"),
    [(";", "a.csv", None, ";"), (";", "a.tsv", None, "\t"), (";", None, None, ","),
     ("\t", "a.csv", None, ","), (";", "a.csv", ",", ","), (",", None, "tab", "\t")],
)  # fmt: skip
def test_the_delimiter_of_the_output(source, output, wanted, expected, cli, tmp_path):
    options = ["-o", tmp_path / str(output)] * bool(output) + ["--output-delimiter", wanted] * bool(
        wanted
    )
    printed = cli("slide", "batch", "-", *options, typed=f"id{source}board\n1{source}{BOARD}\n")[1]
    written = (tmp_path / output).read_text() if output else printed
    assert written.splitlines()[1].split(expected) == ["1", BOARD, "optimal", "2", "5 6", ""]


@pytest.mark.parametrize(
    "options", [{"format": "jsonl"}, {"output_delimiter": "é"}, {"output_delimiter": '"'}]
)
def test_a_delimiter_that_cannot_be_written(options):
    with pytest.raises(fp.InvalidInputError, match="delimiter"):
        solved(BOARD, **{"output_delimiter": ";"} | options)


@pytest.mark.parametrize("delimiter", [",", ";", "|"])
def test_a_resumed_run_keeps_its_delimiter(tmp_path, delimiter):
    """An earlier release began every run with commas, and noted no delimiter."""
    (source := tmp_path / "in.csv").write_text("id;board\n" + f"1;{BOARD}\n" * 50_000)
    with pytest.raises(InterruptError):
        fp.solve_file(source, tmp_path / "out", output_delimiter=delimiter, progress=interrupt)
    assert "set aside" not in str(fp.solve_file(source, tmp_path / "out", resume=True))
    assert (tmp_path / "out").read_text().count(f"optimal{delimiter}2") == 50_000


@pytest.mark.parametrize("body", [f"id,board\n1,{BOARD}", BOARD, "1 2 3\n4 0 5\n7 8 6"])
@pytest.mark.parametrize("fence", ["```", "```csv"])
def test_a_markdown_fence_is_left_out(body, fence):
    assert [row["length"] for row in solved(f"{fence}\n{body}\n```\n")[0]] == ["2"]


def test_an_empty_row_of_a_spreadsheet_divides_grids():
    assert [row["length"] for row in solved("1,2\n0,3\n,\n1,0\n3,2\n,\n1,2\n3,0\n")[0]] == [*"110"]


def test_yaml_and_xml_are_named(cli):
    level = "tubes:\n  - [a, b]\n  - [b, a]\n  - []\n"
    assert "this is YAML" in cli("tubes", "solve", "-", "--rules", "ball", typed=level)[2]
    assert "this is XML" in cli("tubes", "batch", "-", typed="<pack>\n<a>ab|ba|</a>\n</pack>")[2]
    assert len(solved(f"Boards:\n- {FLAT}\n- {FLAT}\n")[0]) == 2  # which is YAML too
