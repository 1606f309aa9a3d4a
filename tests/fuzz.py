"""Coverage-guided fuzzing of the parsers. Any exception but a PuzzleError is a fault.

pip install atheris
python tests/fuzz.py -max_total_time=600 -timeout=10 -max_len=300 CORPUS_FOLDER
"""

import contextlib
import csv
import io
import json
import sys
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["fastpuzzle"]):
    import fastpuzzle as fp
    from fastpuzzle import dango, slide, solve_file
    from fastpuzzle.dango import apply as apply_dango
    from fastpuzzle.slide import apply as apply_slide

SEEDS = {
    0: [
        "8 6 7/2 5 4/3 0 1",
        "array([[1, 2],\n [3, 0]])",
        "# c\n2x2\n1,2\n3,x",
        "0xdab6531480c2e79f",
        "ABC/D_E/GHF",
        "3x2:1-2-3-4--5",
        "+--+--+\n| 1|  |\n+--+--+\n| 3| 2|",
        "2 3\n  1  2  3\n  4     5",
        "ant bee/_ t9",
        "0 -1/2 1",
    ],
    1: ["123/321/\t/133/212", "[['a', 1], []]\t[[], [1, \"a\"]]", "赤白 緑 なし\tr g/b/-"],
    2: ["6 5 4", "U2L", "[[0, 2], [1, 2]] 0to1"],
    3: [
        "T\nid;board\n1;1 2/0 3\n",
        ",0,1,2,3\n0,1,2,0,3\n",
        'sep=,\n"1 2\n0 3",x\n',
        "2\n1 2\n0 3",
        "2 2 2\n1 2\n0 3\n\n1 2\n3 0\n",
        "Case 1:\n1 2\n0 3\nCase 2:\n1 2\n3 0\n",
        "id tiles  n\n 1 1 2 0 3  7\n 2 1 2 3 0  9\n",
        "n,board\n#,(s)\n1,AB/C_\n",
        '{"board": "1 2/0 3", "a": [NaN, 1e400]}\n// c\n{"b": {"c": "\\ud83d"}},\n{',
        '```json\n[{"board": [[1, 2], [0, 3]]},\n "1 0/3 2"]\n```',
        '{"goal": "first", "id": [1, 2], "board": ["1 2/0 3", [1, 0, 3, 2]]}',
        '{"board": {"0": "1 2/0 3"}, "id": {"0": 1}}',
        '{"columns": ["board"], "index": [7], "data": [["1 2/0 3"]]}',
        '[[[1, 2, 0, 3], [3]], ["1 0/3 2", []]]',
    ],
    4: ['start,goal,capacity\n1/2/,2/1/,"1,2,3"\n', "1/2/\t2/1/\n"],
    5: ["0 1/3 2", "id,board\n1,0 1/3 2\n", "0 1\n3 2\n\n0 1\n2 3\n"],
    6: ['from,to,bottom_first\n"[[1,0],[0]]","[[0,0],[1]]",yes\n', "12 0 0,1 2 0\n"],
    7: ["tubes,rules\nRG/GR/,ball\n", "1,2;2,1;\n", 'level\n"{""tubes"": [[1], [1]]}"\n'],
    8: [
        "RGRG/GRGR/",
        "a b\nb a\n\n",
        '{"tubes": [[1, 2], [2, 1], [0, 0]], "capacity": 2}',
        '[{"a": [1, 2], "capacity": 2}, {"a": [2, 1]}, {"a": []}]',
    ],
    9: ['{"task": {"start": "1 2/0 3", "metric": "multi"}, "a": [1, {"b": 0.5}]}\n{"task": 1}'],
}


def board(data):
    written = slide.format(data.decode(errors="replace"))
    try:
        assert slide.format(apply_slide(written, [])) == written
    except fp.PuzzleError as error:
        raise AssertionError(f"{written!r} does not read back") from error


def skewers(data):
    start, _, goal = data.decode(errors="replace").partition("\t")
    written = dango.format(start, bottom_first=False)
    assert dango.format(written, bottom_first=False) == written
    dango.is_solvable(start, goal, capacity=4, bottom_first=True)


def level(data):
    written = fp.tubes.format(data.decode(errors="replace"), bottom_first=False)
    fp.solve_tubes(written, rules="ball", bottom_first=False, time_limit=0.01)


def moves(data):
    text = data.decode(errors="replace")
    for notation in ("numbers", "blank", "tile"):
        with contextlib.suppress(fp.PuzzleError):
            apply_slide("1 2 3/4 5 6/7 8 0", text, notation=notation)
    apply_dango("123/321/", text)


def table(data, **options):
    output = io.StringIO()
    summary = solve_file(io.BytesIO(data), output, time_limit=0.01, threads=1, **options)
    rows = list(csv.reader(io.StringIO(output.getvalue(), newline="")))
    assert len(rows) == summary.rows + 1
    assert len(set(map(len, rows))) == 1


def typed_outputs(data):
    options = {"column": "task.start", "time_limit": 0.01, "threads": 1}
    summary = solve_file(io.BytesIO(data), output := io.BytesIO(), format="jsonl", **options)
    records = [json.loads(line, parse_constant=int) for line in output.getvalue().splitlines()]
    assert len(records) == summary.rows
    solve_file(io.BytesIO(data), io.BytesIO(), format="parquet", **options)


def one_input(data):
    tables = {}, {"puzzle": "dango", "capacity": 3}, {"blank": 3}, {"puzzle": "dango", "empty": 0}
    tables += ({"puzzle": "tubes", "rules": "water"},)
    targets = board, skewers, moves, *(partial(table, **options) for options in tables), level
    targets += (typed_outputs,)
    with contextlib.suppress(fp.PuzzleError):
        targets[sum(data[:1]) % len(targets)](data[1:])


if __name__ == "__main__":
    corpus = Path(sys.argv[-1])
    corpus.mkdir(exist_ok=True)
    for target, texts in SEEDS.items():
        for number, text in enumerate(texts):
            (corpus / f"seed-{target}-{number}").write_bytes(bytes([target]) + text.encode())
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
