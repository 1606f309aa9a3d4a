"""Boards in every form of file get their own answers, and a damaged board never gets one."""

import io
import random
import shlex
import string

import pytest
from helpers import as_grid, read_csv, scrambled, shared_path, shared_rows

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle.cli import main

ANY, SQUARE = [(3, 3), (4, 4), (2, 3), (3, 4), (4, 2), (5, 5)], [(3, 3), (4, 4), (5, 5)]
WORDS = [
    "ant",
    "bee",
    "cat",
    "dog",
    "eel",
    "fox",
    "gnu",
    "hen",
    "ibis",
    "jay",
    "kite",
    "lark",
    "mole",
    "newt",
    "owl",
]

# How the tiles 0 to n-1 are spelled, and the option that goes with it.
SPELLINGS = {
    "numbers": lambda n: ([str(tile) for tile in range(n)], None),
    "x": lambda n: (["x", *map(str, range(1, n))], None),
    "n": lambda n: ([str(n), *map(str, range(1, n))], None),
    "from 0": lambda n: ([str(n - 1), *map(str, range(n - 1))], n - 1),
    "minus one": lambda n: (["-1", *map(str, range(n - 1))], None),
    "letters": lambda n: (["_", *string.ascii_uppercase[: n - 1]], None),
    "words": lambda n: (["_", *WORDS[: n - 1]], None),
    "base 36": lambda n: (list((string.digits + string.ascii_uppercase)[:n]), None),
    "gap": lambda n: (["", *map(str, range(1, n))], None),
}
NUMBERS = ["numbers", "x", "n", "from 0", "minus one"]
NAMES = [*NUMBERS, "letters", "words"]


def joined(grid, cell=" ", row="\n"):
    return row.join(map(cell.join, grid))


def flat(grid, cell=" "):
    return joined(grid, cell, cell)


def aligned(grid, form=">3"):
    return "\n".join("".join(format(cell, form) for cell in row) for row in grid)


def drawn(grid, corner="+", rule="-", bar="|"):
    border = corner + (rule * 6 + corner) * len(grid[0])
    rows = [bar + "".join(f"{cell:^6}{bar}" for cell in row) for row in grid]
    return "\n".join([border, *(f"{row}\n{border}" for row in rows)])


def each(write, between="\n", top=lambda grids: ""):
    return lambda grids: (
        top(grids) + between.join(write(grid, n) for n, grid in enumerate(grids, 1)) + "\n"
    )


def count(grids):
    return f"{len(grids)}\n"


def size_and_count(grids):
    return f"{len(grids[0][0])} {len(grids[0])} {len(grids)}\n"


def cell_names(grids):
    return "id," + ",".join(f"t{n}" for n in range(len(grids[0]) * len(grids[0][0]))) + ",cost\n"


# A writer, with the shapes and spellings that it takes, and the fewest boards that it needs.
FORMS = {
    "lines": (each(lambda g, n: flat(g)), SQUARE, NAMES, 1),
    "commas": (each(lambda g, n: flat(g, ",")), SQUARE, [*NAMES, "gap"], 1),
    "tabs": (each(lambda g, n: flat(g, "\t")), SQUARE, NAMES, 1),
    "slashes": (each(lambda g, n: joined(g, " ", "/")), ANY, NAMES, 1),
    "semicolons": (each(lambda g, n: joined(g, ",", ";")), ANY, NAMES, 1),
    "lists": (each(lambda g, n: f"[{flat(g, ', ')}]"), SQUARE, NAMES, 1),
    "nested": (each(lambda g, n: f"[[{joined(g, ',', '],[')}]]"), ANY, NAMES, 1),
    "characters": (each(lambda g, n: flat(g, "")), SQUARE, ["base 36", "letters"], 1),
    "character rows": (each(lambda g, n: joined(g, "", "/")), ANY, ["base 36", "letters"], 1),
    "hyphens": (each(lambda g, n: flat(g, "-")), SQUARE, ["numbers", "x", "letters"], 1),
    "underscores": (each(lambda g, n: flat(g, "_")), SQUARE, NUMBERS, 1),
    "game ids": (each(lambda g, n: f"{len(g[0])}x{len(g)}:{flat(g, ',')}"), ANY, NUMBERS, 1),
    "column": (each(lambda g, n: f"{n},{joined(g, ' ', '/')},ok", top=lambda _: "id,board,a\n"),
               ANY, NAMES, 1),
    "spread": (each(lambda g, n: f"{n},{flat(g, ',')},{n + 4}", top=cell_names), SQUARE, NAMES, 1),
    "bare spread": (each(lambda g, n: f"{n},{flat(g, ',')},{n + 4}"), SQUARE, NUMBERS, 3),
    "numbered": (each(lambda g, n: f"{n:>2}   {flat(g)}"), SQUARE, NUMBERS, 3),
    "length after": (each(lambda g, n: f"{flat(g)} {n + 6}"), SQUARE, NUMBERS, 3),
    "korf": (each(lambda g, n: f"{n:>3}  {aligned([flat(g).split()])}  {n + 4} {n + 9} 276,361",
                  top=lambda _: "NUMBER INITIAL STATE ESTIMATE ACTUAL NODES\n"),
             SQUARE, NUMBERS, 3),
    "aligned table": (each(lambda g, n: f"p{n}   {joined(g, ' ', '/'):<80}  very hard",
                           top=lambda _: "Set 1\n\nname  tiles  own note\n"), ANY, NAMES, 3),
    "counted lines": (each(lambda g, n: flat(g), top=count), SQUARE, NAMES, 1),
    "sized lines": (each(lambda g, n: flat(g), top=size_and_count), ANY, NUMBERS, 1),
    "grids": (each(lambda g, n: joined(g)), ANY, [*NUMBERS, "letters"], 1),
    "grids with gaps": (each(lambda g, n: joined(g), "\n\n"), ANY, [*NUMBERS, "letters"], 1),
    "comma grids": (each(lambda g, n: joined(g, ","), "\n\n"), ANY, NUMBERS, 1),
    "double spaced": (each(lambda g, n: joined(g, " ", "\n\n"), "\n\n"), ANY, NUMBERS, 1),
    "ruled grids": (each(lambda g, n: joined(g), "\n-------\n"), ANY, NUMBERS, 1),
    "counted grids": (each(lambda g, n: joined(g), top=count), ANY, NUMBERS, 1),
    "counted gaps": (each(lambda g, n: "\n" + joined(g), top=count), ANY, NUMBERS, 1),
    "sized grids": (each(lambda g, n: joined(g), top=size_and_count), ANY, NUMBERS, 1),
    "size lines": (each(lambda g, n: f"{len(g)} {len(g[0])}\n{joined(g)}"), ANY[:4], NUMBERS, 1),
    "side lines": (each(lambda g, n: f"{len(g)}\n{aligned(g)}"), SQUARE, NUMBERS, 1),
    "titled grids": (each(lambda g, n: f"Puzzle {n}:\n{joined(g)}", "\n\n"), SQUARE, NUMBERS, 1),
    "character grids": (each(lambda g, n: joined(g, ""), "\n\n"), ANY, ["base 36", "letters"], 1),
    "printed arrays": (each(lambda g, n: f"[[{joined(g, ' ', ']' + chr(10) + ' [')}]]"),
                       ANY, NUMBERS, 1),
    "right aligned": (each(lambda g, n: aligned(g), "\n\n"), ANY, ["numbers", "gap"], 1),
    "left aligned": (each(lambda g, n: aligned(g, "<4"), "\n\n"), ANY, ["numbers", "gap"], 1),
    "drawn": (each(lambda g, n: drawn(g), "\n\n"), ANY, [*NUMBERS, "gap", "letters"], 1),
    "box drawn": (each(lambda g, n: drawn(g, "┼", "─", "│")), ANY, ["numbers", "gap"], 1),
}  # fmt: skip


def deal(form, generator):
    """Grids of words, the moves that solve each, the words, and the blank to name."""
    _, shapes, spellings, fewest = FORMS[form]
    spelling = generator.choice(spellings)
    shape = generator.choice([s for s in shapes if spelling != "words" or s != (5, 5)])
    words, blank = SPELLINGS[spelling](shape[0] * shape[1])
    # Boards near the goal have lines such as 1 2 3 4, which are boards themselves.
    boards = [
        scrambled(slide.goal(shape), generator.choice([2, 7, 16]), generator.random())
        for _ in range(generator.choice([n for n in (1, 2, 3, 4, 9) if n >= fewest]))
    ]
    names = [str(tile) for tile in range(len(words))] if spelling == "base 36" else words
    moves = [" ".join(names[tile] for tile in fp.solve_slide(board)) for board in boards]
    return [[[words[tile] for tile in row] for row in b] for b in boards], moves, words, blank


def damaged(grid, words, boards, generator):
    cells = [cell for row in grid for cell in row]
    place = generator.randrange(len(cells))
    is_one_character = max(map(len, words)) == 1
    others = [word for word in words if word != cells[place]]
    strays = ["?"] if is_one_character else ["?", "77", "2.5", "#N/A"]
    if not is_one_character and (boards > 2 or "ant" not in words):  # or it is a word like any
        strays.append("oops")
    cells[place] = generator.choice(others if generator.random() < 0.7 else strays)
    return as_grid(cells, len(grid[0]))


def answers(text, blank=None):
    output = io.StringIO()
    fp.solve_file(io.StringIO(text), output, goal="last", blank=blank, threads=1)
    rows = [list(row.values()) for row in read_csv(output.getvalue())]
    return [row[-2] if row[-4] == "optimal" else row[-4] for row in rows]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_read(form):
    generator = random.Random(form)
    for _ in range(8):
        grids, moves, _, blank = deal(form, generator)
        text = FORMS[form][0](grids)
        assert answers(text, blank) == moves, text


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_board_is_never_answered(form):
    generator = random.Random(form)
    for _ in range(16):
        grids, moves, words, blank = deal(form, generator)
        victim = generator.randrange(len(grids))
        grids[victim], moves[victim] = (
            damaged(grids[victim], words, len(grids), generator),
            "invalid",
        )
        text = FORMS[form][0](grids)
        try:
            found = answers(text, blank)
        except fp.InvalidInputError:
            found = ["invalid"]
        # With one or two boards there may be too little to go by, and then none is answered.
        assert found == moves or (len(grids) < 3 and set(found) == {"invalid"}), text


def listed_files(table):
    try:
        return shared_rows(table)
    except pytest.skip.Exception as absent:
        return [pytest.param({"file": table}, marks=pytest.mark.skip(reason=absent.msg))]


def batch_results(capsys, puzzle, path, *options):
    code = main([puzzle, "batch", str(path), *options])
    output, errors = capsys.readouterr()
    rows = [list(row.values()) for row in read_csv(output)]
    return "refused" if code == 2 else " ".join(row[-3] or row[-4] for row in rows), errors


@pytest.mark.parametrize("row", listed_files("more_files.csv"), ids=lambda row: row["file"])
def test_forms_found_in_public(row, capsys):
    path, options = shared_path("more_files") / row["file"], shlex.split(row["options"])
    found, _ = batch_results(capsys, row["puzzle"], path, *options)
    assert found == row["lengths"]
    for option in {"--blank", "--empty"} & set(options):
        value = options[1]
        assert f"give {option} {value}" in batch_results(capsys, row["puzzle"], path)[1]


@pytest.mark.parametrize("row", listed_files("real_files.csv"), ids=lambda row: row["file"])
def test_files_as_their_owners_saved_them(row, capsys):
    path = shared_path("real_files") / row["file"]
    found, _ = batch_results(capsys, "slide", path, "--goal", row["goal"])
    assert found == row["shortest"]
    if row["command"] == "solve":
        main(["slide", "solve", str(path), "--goal", row["goal"]])
        assert row["shortest"] in "".join(capsys.readouterr())
