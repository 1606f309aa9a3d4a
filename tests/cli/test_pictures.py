"""Stills, animations, cards and the files that hold them. test_player.py has the browser."""

import pickle
import re
from xml.etree import ElementTree

import pytest
from helpers import read_csv

import fastpuzzle as fp
from fastpuzzle import dango, slide, tubes
from fastpuzzle._model.solution import scene_of

RED, GREEN, BLUE = "#d62828", "#17853b", "#2360d4"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def pieces(picture):
    """Each piece's mark and colour, from the top left."""
    found = []
    for piece in ElementTree.fromstring(picture).findall("{*}g"):
        x, y = map(float, re.findall(r"[\d.]+", piece.get("transform")))
        found.append((y, x, piece[1].text, piece[0].get("fill")))
    return [piece[2:] for piece in sorted(found)]


def size(picture):
    return ElementTree.fromstring(picture).get("viewBox")


@pytest.mark.parametrize(
    ("picture", "marks"),
    [
        (lambda: slide.picture("8 6 7/2 5 4/3 0 1"), "86725431"),
        (lambda: slide.picture("CAB_ED", shape=(2, 3)), "CABED"),
        (lambda: slide.picture("R G/R 0", goal="R R/G 0"), "RGR"),
        (lambda: dango.picture("12/3/", capacity=3, bottom_first=True), "213"),
        (lambda: tubes.picture("RG/GR/"), "RGGR"),
    ],
)
def test_a_still_shows_the_position_and_no_move(picture, marks):
    still = picture()
    assert "".join(mark for mark, _ in pieces(still)) == marks
    assert not re.search("animate|move", still)
    assert still._repr_svg_() == still
    assert type(pickle.loads(pickle.dumps(still))) is str


@pytest.mark.parametrize("names", [("red", "green", "blue"), ("RED", "Green", "blue"), "RGB"])
def test_balls_that_name_a_colour_have_it(names):
    still = dango.picture([list(names), [], []], capacity=(3, 2, 1), bottom_first=False)
    assert pieces(still) == [("R", RED), ("G", GREEN), ("B", BLUE)]


def test_a_name_that_is_not_known_gets_no_colour_and_a_letter_for_its_mark():
    names = ["rot", "blau", "light purple", "light brown", "紫", "🟣"]
    marks, colours = zip(*pieces(dango.picture([names[:3], names[3:], []])), strict=True)
    assert (sorted(marks), len(set(colours))) == (list("abcdef"), 1)
    channels = bytes.fromhex(colours[0][1:])
    assert max(channels) - min(channels) < 16


def test_a_ball_looks_the_same_in_every_position():
    first, second, third = "#102030", "grey", "green"
    start, goal = (
        dango.picture(position, capacity=3, bottom_first=False)
        for position in ([[first, second], [third], []], [[], [third, second, first], []])
    )
    assert (size(start), sorted(pieces(start))) == (size(goal), sorted(pieces(goal)))
    assert ("a", first) in pieces(start)
    assert [
        mark
        for mark, _ in pieces(dango.picture([[second, third], []], capacity=3, bottom_first=False))
    ] == ["b", "a"]


@pytest.mark.parametrize(
    ("solve", "words"),
    [
        (lambda: fp.solve_slide("0 1/3 2"), ["slide 1 left", "slide 2 up"]),
        (lambda: fp.solve_slide("2 0/1 3", "0 2/1 3"), ["slide 2 right"]),
        (lambda: fp.solve_slide("1 2/3 0", "1 0/3 2"), ["slide 2 down"]),
        (lambda: fp.solve_slide("1 2 3/0 4 5", metric="multi"), ["push 5 left (2 tiles)"]),
        (lambda: fp.solve_dango("RG//", "G//R", capacity=3), ["move R from skewer 0 to skewer 2"]),
        (lambda: fp.solve_tubes("RR/R", rules="water"), ["pour R from tube 0 into tube 1"]),
    ],
)
def test_moves_in_words(solve, words):
    assert list(scene_of(solve()).instructions()) == words


def test_only_a_proof_is_called_one():
    unproven = fp.solve_slide(slide.generate(1, (6, 6), seed=1)[0], optimal=False, effort=0)
    standing = f"unproven: the shortest has at least {unproven.lower_bound}"
    assert standing in ElementTree.fromstring(unproven.svg()).itertext()
    assert (standing in unproven.html(), "proven shortest" in unproven.html()) == (True, False)
    assert "unproven" not in fp.solve_slide("0 1/3 2").svg()


@pytest.mark.parametrize(
    ("moves", "standing"),
    [
        ("3", "the goal is reached, by a shortest solution"),
        ("3 3 3", "the goal is reached, 2 more than needed; the shortest has 1"),
        ("1", "the goal is not reached"),
    ],
)
def test_the_pictures_of_a_replay_say_how_it_ends(moves, standing, cli, folder):
    cli("slide", "replay", "1 2/0 3", moves, "--svg", "s.svg", "--html", "s.html")
    assert all(f">{standing}<" in (folder / name).read_text() for name in ("s.svg", "s.html"))


def test_pictures_escape_their_labels(cli, folder):
    start, goal = '[["<script>", "&\\u0001"], []]', '[[], ["&\\u0001", "<script>"]]'
    code, out, _ = cli(
        "dango", "solve", start, goal, "--capacity=3", "--top-first", "--steps", "--svg", "d.svg"
    )
    picture = ElementTree.parse(folder / "d.svg").getroot()
    assert (code, "\x01" in out) == (0, False)
    assert "b = <script>" in picture.itertext()
    assert len(picture.findall(".//{*}animateTransform")) == 2


def test_a_notebook_falls_back_on_the_animation():
    picture = ElementTree.fromstring(fp.solve_slide("0 1/3 2")._repr_svg_())
    tracks = [
        motion.get("values").split(";") for motion in picture.findall(".//{*}animateTransform")
    ]
    assert [(track[0], track[-1]) for track in tracks] == [("72 44", "16 44"), ("72 100", "72 44")]


def test_a_player_survives_any_encoding(cli, folder):
    assert cli("dango", "solve", "赤/緑/", "/緑/赤", "--capacity=3", "--html", "d.html")[0] == 0
    assert (folder / "d.html").read_text("ascii") == fp.solve_dango(
        "赤/緑/", "/緑/赤", capacity=3
    ).html()


def test_the_player_is_written_when_the_animation_is_too_long(cli, folder):
    board = slide.format(slide.generate(1, (30, 30), seed=1)[0])
    quickly = "--no-optimal", "--effort", 0
    code, _, err = cli("slide", "solve", board, *quickly, "--svg", "s.svg", "--html", "s.html")
    assert (code, "--html" in err, [path.name for path in folder.iterdir()]) == (
        1,
        True,
        ["s.html"],
    )


def test_at_the_limit_the_player_has_the_best_solution(cli, folder):
    board = slide.format(slide.generate(1, (8, 8), seed=1)[0])
    assert cli("slide", "solve", board, "--time-limit", 0, "--html", "s.html")[0] == 1
    assert ">unproven: the shortest has" in (folder / "s.html").read_text()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("slide solve 12/03 --html x.svg", "the picture is HTML"),
        ("slide solve 12/03 --html x.html --svg ./x.html", "two outputs"),
        ("slide generate --cards x.pdf", "the picture is HTML"),
        ("slide generate --cards x -o x", "two outputs"),
        ("slide generate 1001 --cards x.html", "at most 1,000 cards"),
        ("tubes generate --cards x.html", "rules"),
    ],
)
def test_a_refused_picture_leaves_nothing(command, cause, cli, folder):
    code, out, err = cli(*command.split())
    assert (code, out, cause in err, list(folder.iterdir())) == (2, "", True, [])


@pytest.mark.parametrize(
    ("command", "draw", "solve"),
    [
        ("slide --length 5-9", slide.picture, lambda row: fp.solve_slide(row["board"])),
        (
            "dango --bottom-first",
            lambda start: dango.picture(start, bottom_first=True),
            lambda row: fp.solve_dango(row["start"], row["goal"], bottom_first=True),
        ),
        (
            "tubes --rules water --colours 3",
            lambda level: tubes.picture(level, rules="water"),
            lambda row: fp.solve_tubes(row["tubes"], rules="water"),
        ),
    ],
)
def test_cards_show_the_table_and_only_the_key_the_answers(command, draw, solve, cli, folder):
    puzzle, *options = command.split()
    code, table, _ = cli(puzzle, "generate", 3, *options, "--cards", "cards.html")
    fronts, _, key = (folder / "cards.html").read_text().partition('<section id="key">')
    cards, answers = re.findall("<article>.*?</article>", fronts, re.S), re.findall("<td>.*", key)
    assert (code, len(cards)) == (0, 3)
    for row, card, answer in zip(read_csv(table), cards, answers, strict=True):
        solution, (start, goal) = solve(row), re.findall("<svg.*?</svg>\n", card, re.S)
        assert (start, size(start)) == (draw(next(iter(row.values()))), size(goal))
        assert not re.search("move|animate", card)
        moves = ("to".join(map(str, m)) if puzzle != "slide" else str(m) for m in solution)
        assert f"(optimal)</td><td>{' '.join(moves)}</td>" in answer


def test_the_key_of_hard_boards_needs_no_proof(cli, folder):
    assert cli("slide", "generate", "--shape", "6x6", "--seed", 1, "--cards", "cards.html")[0] == 0
    assert " moves (unproven: the shortest" in (folder / "cards.html").read_text()


@pytest.mark.parametrize(
    ("name", "colour"),
    [
        ("sky blue", "#87ceeb"),
        ("Dark_Green", "#006400"),
        ("#00F", "#0000ff"),
        ("#0000ffff", "#0000ff"),
    ],
)
def test_the_colours_of_css_are_known(name, colour):
    still = dango.picture([[name], []], capacity=3, bottom_first=False)
    assert (pieces(still)[0][1], " = " in still) == (colour, False)


def test_a_level_without_rules_is_drawn_as_balls():
    assert tubes.picture("RG/GR/") == tubes.picture("RG/GR/", rules="ball")
