"""Coverage-guided fuzzing of the parsers. Any exception but a PuzzleError is a fault.

pip install atheris
python tests/fuzz.py -max_total_time=600 -timeout=10 -max_len=300 CORPUS_FOLDER
"""

import contextlib
import csv
import io
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["fastpuzzle"]):
    import fastpuzzle as fp
    from fastpuzzle import dango, slide, solve_csv
    from fastpuzzle.dango import apply as apply_dango
    from fastpuzzle.slide import apply as apply_slide

SEEDS = {
    0: [
        "8 6 7/2 5 4/3 0 1",
        "array([[1, 2],\n [3, 0]])",
        "# c\n2x2\n1,2\n3,x",
        "0xdab6531480c2e79f",
    ],
    1: ["123/321/\t/133/212", "[['a', 1], []]\t[[], [1, \"a\"]]", "赤白 緑 なし\tr g/b/-"],
    2: ["6 5 4", "U2L", "[[0, 2], [1, 2]] 0to1"],
    3: [
        "T\nid;board\n1;1 2/0 3\n",
        ",0,1,2,3\n0,1,2,0,3\n",
        'sep=,\n"1 2\n0 3",x\n',
        "2\n1 2\n0 3",
    ],
    4: ['start,goal,capacity\n1/2/,2/1/,"1,2,3"\n', "1/2/\t2/1/\n"],
}


def board(data):
    tiles = apply_slide(data.decode(errors="replace"), [])
    assert apply_slide(slide.format(tiles), []) == tiles


def skewers(data):
    start, _, goal = data.decode(errors="replace").partition("\t")
    written = dango.format(start)
    assert dango.format(written) == written
    dango.is_solvable(start, goal, capacity=4)


def moves(data):
    text = data.decode(errors="replace")
    for notation in ("numbers", "blank", "tile"):
        with contextlib.suppress(fp.PuzzleError):
            apply_slide("1 2 3/4 5 6/7 8 0", text, notation=notation)
    apply_dango("123/321/", text)


def table(data, puzzle="slide"):
    output = io.StringIO()
    summary = solve_csv(io.BytesIO(data), output, puzzle=puzzle, time_limit=0.01, threads=1)
    rows = list(csv.reader(io.StringIO(output.getvalue(), newline="")))
    assert len(rows) == summary.rows + 1
    assert len(set(map(len, rows))) == 1


def one_input(data):
    targets = board, skewers, moves, table, lambda rest: table(rest, "dango")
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
