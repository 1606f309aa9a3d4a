"""Clean rows take a compiled path, and all others the parser. The two must agree on everything."""

import csv
import io
import pickle
from contextlib import contextmanager
from unittest import mock

import numpy as np
import pytest
from helpers import as_grid
from hypothesis import given, settings
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle import dango, slide
from fastpuzzle._io import source as input_source
from fastpuzzle._io._scan import Lines, TableBuilder
from fastpuzzle._io.cells import TextCells
from fastpuzzle._io.chunk import Chunk
from fastpuzzle._io.formats import Format
from fastpuzzle._io.listing import write_listing
from fastpuzzle._io.records import Records
from fastpuzzle._model.column import TextColumn
from fastpuzzle._model.sniffer import Columns
from fastpuzzle._stacks.pair_text import write_pair
from fastpuzzle.dango import _batch
from fastpuzzle.slide import _groups
from fastpuzzle.slide._bulk import read_clean_board
from fastpuzzle.slide._text.boards import board_from_text
from fastpuzzle.slide._text.labels import Convention


@contextmanager
def parser_alone():
    def nothing(column, _symbols, _list_type):
        return TextColumn.of([""] * len(column))

    with (
        mock.patch.object(Records, "scan_into", return_value=0),
        mock.patch.object(_groups, "_read_in_bulk", return_value=None),
        mock.patch.object(_batch, "_as_symbols", nothing),
    ):
        yield


def solved(text, **options):
    """The output, and the summary or the error."""
    output = io.StringIO()
    try:
        summary = fp.solve_file(io.BytesIO(text.encode()), output, threads=1, **options)
    except fp.PuzzleError as error:
        return output.getvalue(), str(error)
    return output.getvalue(), (summary.counts, summary.notes)


def outcomes(batch):
    return [
        str(batch.error(row)) if not ok else repr((s := batch[row], s.start, s.goal, s.capacity))
        for row, ok in enumerate(batch.ok)
    ]


def damaged(text, generator, share):
    pieces = ['"', '""', ",", ";", "\t", " ", "\n", "\r", "\r\n", "#", "/", "0", "é", "=", "\0", ""]
    return "".join(
        generator.choice(pieces) + c * generator.randrange(2) if generator.random() < share else c
        for c in text
    )


def as_csv(rows, generator):
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=generator.choice(",;\t|"),
        quoting=generator.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=generator.choice(["\n", "\r\n", "\r"]),
    ).writerows(rows)
    return text.getvalue()


@settings(max_examples=400)
@given(st.text('a1,,""  #\n\r\0é', max_size=14), st.integers(1, 3), st.booleans())
def test_a_row_that_is_scanned_is_what_the_csv_module_reads(text, width, skips_spaces):
    text = "x," * (width - 1) + "x\n" + text
    builder = TableBuilder(width)
    added = builder.scan(Lines([text]), 99, ord(","), True, skips_spaces)
    reader = csv.reader(io.StringIO(text, newline=""), strict=True, skipinitialspace=skips_spaces)
    assert added
    data, bounds = builder.finish()
    all_cells = TextColumn(data, bounds[:-1], bounds[1:] - 1)
    for cells in as_grid(list(all_cells), width):
        expected = next(reader)
        assert (cells, "") == (expected[:width], "".join(expected[width:]))


@settings(max_examples=50)
@given(st.randoms(use_true_random=True), st.sampled_from([0, 0.002, 0.02]))
def test_both_paths_give_the_same_file(generator, share):
    seed, options = generator.randrange(999), {}
    if generator.random() < 0.5:
        boards = slide.generate(90, (2, 3), seed=seed).reshape(-1, 6).tolist()
        spread = generator.random() < 0.3
        names = [f"pos{cell}" for cell in range(6)] if spread else ["board"]
        rows = [
            board if spread else [generator.choice(" ,").join(map(str, board))] for board in boards
        ]
        if generator.random() < 0.3:
            names.append("goal")
            rows = [[*row, generator.choice(["first", "last", "1 2 3/4 0 5"])] for row in rows]
        options = {"shape": (2, 3), "notation": generator.choice(["numbers", "blank"])}
    else:
        names = ["start", "goal", "capacity", "bottom_first"]
        rules = (["", "3", "3,3,4", "2", "x"], ["", "true", "0", "maybe"])
        rows = [
            [*write_pair(*pair), *map(generator.choice, rules)]
            for pair in dango.generate(90, seed=seed)
        ]
        options = {"puzzle": "dango", "time_limit": 5}
    notes = ["", "a", "-1", "=1", 'say "so"', "two\nlines", "１", " +x"]
    padding = [""] * generator.randrange(2)
    rows = [[*names, "note"], *([*row, generator.choice(notes), *padding] for row in rows)]
    text = as_csv(rows, generator)
    text = text[: len(text) // 2] + damaged(text[len(text) // 2 :], generator, share)
    with mock.patch.object(input_source, "_BLOCK", generator.choice([700, 1 << 18])):
        quick = solved(text, **options)
        with parser_alone():
            assert solved(text, **options) == quick


BALLS = [
    "112233", "001122", "000123", "NONE", "RRGGB", "RED", "TAN", "rgb", "aab", "012019", "010203",
    "1920", "NA", "10T0", [1, 2, "none"],
    [1, 1, 2, 0], [1, "1", True], ["red", "red", "/", "é"], [(1, 2), 1.0, 1], [-1, 999, 1000],
]  # fmt: skip


@settings(max_examples=80)
@given(
    st.randoms(use_true_random=True),
    st.sampled_from([None, 0, "0", "A", 1.0]),
    st.sampled_from([None, False, True]),
)
def test_both_paths_read_the_same_skewers(generator, empty, bottom_first):
    def dealt(balls, skewers):
        balls = generator.sample(list(balls), len(balls)) if generator.random() < 0.6 else [*balls]
        cuts = sorted(generator.choices(range(len(balls) + 1), k=skewers - 1))
        stacks = [balls[a:b] for a, b in zip([0, *cuts], [*cuts, len(balls)], strict=True)]
        if generator.random() < 0.3:
            return generator.choice([list, tuple])(stacks)
        return damaged("/".join("".join(map(str, stack)) for stack in stacks), generator, 0.01)

    sets = [(generator.choice(BALLS), generator.choice([1, 2, 3, 3, 3, 4])) for _ in range(60)]
    starts, goals = ([dealt(*each) for each in sets] for _ in range(2))
    options = {"empty": empty, "bottom_first": bottom_first, "threads": 1}
    options["capacity"] = generator.choice([None, 2, 3, 4, 100, (4, 3, 2)])
    starts[:0] = goals[:0] = [None] * 32  # so that no ambiguous row stops the batch
    quick = fp.solve_dango_batch(starts, goals=goals, **options)
    with parser_alone():
        assert outcomes(fp.solve_dango_batch(starts, goals=goals, **options)) == outcomes(quick)


@pytest.mark.parametrize("text", ["01/02/03", "1/2/2019", "2019/1/2", "RED//", "ab/c/"])
def test_dates_and_words_are_never_clean(text):
    assert fp.solve_dango_batch([text], text, capacity=4).status.tolist() == ["invalid"]


def test_clean_rows_never_reach_the_parser():
    pairs = dango.generate(300, seed=1)
    starts, goals = zip(*pairs, strict=True)
    skewers = "start,goal\n" + "".join("{},{}\n".format(*write_pair(*pair)) for pair in pairs)
    boards = '"id","board"\r\n' + '"a","1,2,3,4,5,6,7,0,8"\r\n' * 300
    with (
        mock.patch.object(_batch, "read_row", side_effect=AssertionError),
        mock.patch.object(_groups, "_read_row", side_effect=AssertionError),
        mock.patch(
            "fastpuzzle._io.readers.text.RowFitter.fitted", side_effect=lambda cells: cells
        ) as parsed,
    ):
        assert fp.solve_dango_batch(starts, goals=goals).ok.all()
        assert solved(skewers, puzzle="dango")[1][0]["optimal"] == 300
        assert solved(boards)[1][0]["optimal"] == 300
    assert parsed.call_count <= 4  # the row after each header, for the sample and for the run


def test_a_frame_may_have_more_capacities_than_are_read_in_bulk():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"start": "123//", "goal": "//123", "capacity": [*range(1, 300)] * 9})
    batch = fp.solve_dango_batch(frame, threads=1)
    assert [batch.ok[row] and batch[row].capacity[0] for row in range(len(frame))] == [
        height > 2 and height for height in frame.capacity
    ]


def test_a_chunk_travels_with_only_its_own_rows():
    columns = [TextCells(TextColumn.of([f"{name}{row}" for row in range(1000)])) for name in "aé"]
    part = Chunk(range(1000), 2, columns.__getitem__, {1: "x", 501: "y"})[500:502]
    data = pickle.dumps(part)
    rows = pickle.loads(data).problems(Columns((0,), (1, 0)))
    assert len(data) < 1000
    assert (list(rows.starts), list(rows.goals)) == (["a500", "y"], ["é500,a500", "é501,a501"])


@given(st.lists(st.text(max_size=12), min_size=1, max_size=6), st.data())
def test_spelling_joins_the_names(names, data):
    runs = data.draw(st.lists(st.lists(st.integers(0, len(names) - 1), max_size=4), max_size=4))
    symbols = np.array([symbol for run in runs for symbol in run], np.uint32)
    offsets = np.cumsum([0, *map(len, runs)], dtype=np.int64)
    for joint in ("", " "):
        spelled = TextColumn.of(names).spell(symbols, offsets, bool(joint))
        assert list(spelled) == [joint.join(names[symbol] for symbol in run) for run in runs]


def test_every_space_before_a_formula_is_seen():
    spaces = [chr(code) for code in range(0x10000) if chr(code).isspace()] + ["\ufeff", "\u200b"]
    cells = [start + "=1" for start in [*spaces, "", "\0", "＝", "＋", "－", "＠"]]
    write_listing([[cells]], Format(), (file := io.BytesIO()).write)
    written = io.StringIO(file.getvalue().decode(), newline="")
    assert next(csv.reader(written)) == ["'" + cell for cell in cells]


@settings(max_examples=300)
@given(st.randoms(use_true_random=False))
def test_a_list_that_is_scanned_is_what_the_parser_reads(generator):
    tiles = generator.sample(range(6), 6)
    text = str(generator.choice([tiles, as_grid(tiles, 2), as_grid(tiles, 3)]))
    assert read_clean_board(text)
    for _ in range(generator.randrange(3)):
        at = generator.randrange(len(text))
        text = text[:at] + generator.choice([*"[], 0", ""]) + text[at + generator.randrange(2) :]
    if clean := read_clean_board(text):
        assert clean == board_from_text(text, Convention())
