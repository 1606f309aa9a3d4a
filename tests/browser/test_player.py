"""The player and the cards, in headless Chromium."""

import re

import numpy as np
import pytest
from helpers import (
    DANGO_GOAL,
    DANGO_START,
    HARDEST_3X3,
    headless_chromium,
    made_solvable,
    scrambled,
    shuffled,
)

import fastpuzzle as fp
from fastpuzzle._model.solution import scene_of

PHONE = {"width": 360, "height": 640}
MARKUP = [
    "</script><script>window.ran=1</script>",
    "<img src=x onerror=window.ran=1>",
    "<!--$x&amp;",
]
SOLUTIONS = {
    "board": lambda: fp.solve_slide(HARDEST_3X3),
    "letters": lambda: fp.solve_slide("BCE/A_D"),
    "pushes to a row": lambda: fp.solve_slide(shuffled(4, 4, 1), "row", metric="multi"),
    "alike": lambda: fp.solve_slide("R G 0/G R B", "R R G/G B 0"),
    "dango": lambda: fp.solve_dango(DANGO_START, DANGO_GOAL),
    "london": lambda: fp.solve_dango("RG/B/", "BGR//", capacity=(3, 2, 1), bottom_first=True),
    "water": lambda: fp.solve_tubes("RRGB/GGBR/BBRG//", rules="water"),
    "balls": lambda: fp.solve_tubes("RRG/GGR/", rules="ball"),
    "short tube": lambda: fp.solve_tubes("RG/GR/", rules="ball", capacity=(2, 2, 1)),
    "hanoi": lambda: fp.solve_hanoi([[4, 1], [3, 2], []]),
    "markup": lambda: fp.solve_dango(
        [MARKUP, [], []], [[], MARKUP[::-1], []], capacity=3, bottom_first=False
    ),
}
# What the eye sees: the pieces that have a mark, row by row or stack by stack, with their names.
SEEN = """id => {
    const name = (piece) => (piece.textContent ? piece.title : null);
    const groups = [...document.querySelectorAll(`#${id} .holder`)].map((each) => each.children);
    const pieces = document.querySelectorAll(`#${id} .piece`);
    const rows = Map.groupBy(pieces, (piece) => Math.round(piece.offsetTop));
    return (groups.length ? groups : [...rows.values()]).map((group) => [...group].map(name));
}"""
STATUS = "[step.value, counter.textContent, instruction.textContent]"  # ids name their elements


@pytest.fixture(scope="module")
def browser():
    with headless_chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page. It must then fetch nothing, log nothing and run no markup."""
    pages, heard = [], []

    def open_page(html, **device):
        path = tmp_path / f"{len(pages)}.html"
        path.write_text(html, "ascii")
        pages.append(page := browser.new_page(**device))
        page.on("console", lambda message: heard.append(message.text))
        page.on("pageerror", lambda event: heard.append(event))
        page.on("dialog", lambda event: heard.append(event))
        page.on("request", lambda asked: asked.url == path.as_uri() or heard.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        heard += filter(None, (frame.evaluate("window.ran") for frame in page.frames))
        page.close()
    assert heard == []


def as_seen(solution, position):
    if isinstance(solution, fp.SlideSolution):
        return [[None if tile in (0, "_") else str(tile) for tile in row] for row in position]
    pieces = sum(map(len, position))  # a peg of the Tower of Hanoi has room for all
    heights = np.broadcast_to(getattr(solution, "capacity", pieces), len(position)).tolist()
    return [
        [*map(str, stack[:: 1 if solution.bottom_first else -1]), *[None] * (height - len(stack))]
        for stack, height in zip(position, heights, strict=True)
    ]


def made(page):
    return int(page.input_value("#step"))


@pytest.mark.parametrize("name", SOLUTIONS)
def test_every_position_forwards_and_back(name, visit):
    solution = SOLUTIONS[name]()
    page, states = visit(solution.html()), solution.states()
    words = [*scene_of(solution).instructions(), "done"]
    last = len(solution)
    assert last > 2
    assert page.text_content("#standing") == "proven shortest"
    for turn, step in enumerate([*range(last), *range(last, -1, -1)]):
        position, number, counter, instruction = page.evaluate(
            f"[({SEEN})('position'), ...{STATUS}]"
        )
        assert position == as_seen(solution, states[step])
        assert f"{number} {counter}".startswith(f"{step} of {last} made")
        assert re.sub(r"(?<=\S) \([a-z]\)", "", instruction) == words[step]  # but for a ball's mark
        page.keyboard.press("ArrowRight" if turn < last else "ArrowLeft")
    assert made(page) == 0
    assert page.locator("img, script:not([type])").count() == 0


@pytest.mark.parametrize(
    ("name", "goal", "marked"),
    [
        ("board", [["1", "2", "3"], ["4", "5", "6"], ["7", "8", None]], [["5", "down"]]),
        ("london", [list("BGR"), [None] * 2, [None]], [["B", "lifted"], ["", "landing"]]),
        (
            "water",
            [["B"] * 4, ["G"] * 4, ["R"] * 4, [None] * 4, [None] * 4],
            [["R", "lifted"]] * 2 + [["", "landing"]] * 2,
        ),
    ],
)
def test_the_goal_is_shown_and_the_next_move_marked(name, goal, marked, visit):
    page = visit(SOLUTIONS[name]().html())
    assert page.evaluate(SEEN, "goal") == goal
    roles = "pieces => pieces.map((piece) => [piece.textContent, piece.dataset.next])"
    assert page.eval_on_selector_all(".piece[data-next]", roles) == marked


def test_buttons_keys_and_the_slider(visit):
    solution = SOLUTIONS["board"]()
    page = visit(solution.html())
    for act, step in [
        (lambda: page.click("#next"), 1),
        (lambda: page.keyboard.press("PageDown"), 11),
        (lambda: page.click("#back"), 10),
        (lambda: page.fill("#slider", "25"), 25),
        (lambda: page.keyboard.press("ArrowRight"), 26),
        (page.reload, 26),
        (lambda: (page.fill("#step", "7"), page.keyboard.press("Enter")), 7),
        (lambda: page.keyboard.press("End"), 31),
        (lambda: page.keyboard.press("ArrowRight"), 31),
        (lambda: page.keyboard.press("Home"), 0),
    ]:
        act()
        seen = page.evaluate(SEEN, "position"), made(page), page.input_value("#slider")
        assert seen == (as_seen(solution, solution.states()[step]), step, str(step))


def test_play_keeps_its_speed_pauses_and_stops_at_the_end(visit):
    page = visit(SOLUTIONS["board"]().html())
    page.clock.install(time=0)
    page.clock.pause_at(100)
    page.select_option("#speed", "4")
    page.click("#play")
    page.clock.run_for(2100)
    assert (made(page), page.text_content("#play")) == (9, "Pause")
    page.keyboard.press("Space")
    page.clock.run_for(1000)
    assert (made(page), page.text_content("#play")) == (9, "Play")
    page.click("#play")
    page.clock.run_for(6000)
    assert (made(page), page.text_content("#play")) == (31, "Play")
    page.click("#play")
    assert made(page) == 0


def test_taps_and_swipes(visit):
    page = visit(SOLUTIONS["board"]().html(), viewport=PHONE, has_touch=True, is_mobile=True)
    session = page.context.new_cdp_session(page)

    def swipe(start, end):
        for kind, places in (("Start", [start]), ("Move", [180]), ("Move", [end]), ("End", [])):
            points = [{"x": x, "y": 200} for x in places]
            session.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )
        return made(page)

    page.tap("#position")
    assert [made(page), swipe(260, 100), swipe(100, 260)] == [1, 2, 1]


def test_the_mistakes_of_a_replay_are_marked(visit, cli, tmp_path):
    path = tmp_path / "replay.html"
    cli("slide", "replay", "1 2 3/4 0 5/7 8 6", "4 4 5 3 3 6", "--html", path)
    page, seen = visit(path.read_text()), []
    for _ in range(3):
        seen.append((made(page), page.text_content("#mistake")))
        page.click("#next-mistake")
    first = 0, "This wastes 2 moves; better: slide 5 left"
    assert seen == [first, (3, "This wastes 2 moves; better: slide 6 up"), first]
    assert page.locator(".mark").count() == 2
    assert not visit(fp.solve_slide(HARDEST_3X3).html()).is_visible("#review")


@pytest.mark.parametrize("viewport", [PHONE, {"width": 640, "height": 360}], ids=["up", "sideways"])
def test_all_of_it_fits_a_phone(viewport, visit):
    level = fp.tubes.generate(1, rules="water", seed=1)[0]
    scene = scene_of(fp.solve_tubes(level, rules="water"))
    remark = "wastes 2 moves; better: pour A from tube 10 into tube 12"
    page = visit(scene.player("the goal is reached", {0: remark}), viewport=viewport)
    boxes = [each.bounding_box() for each in page.locator(".tray, button, select, input").all()]
    assert len(boxes) == 9
    for box in boxes:
        assert 0 <= box["x"] < box["x"] + box["width"] <= viewport["width"]
        assert 0 <= box["y"] < box["y"] + box["height"] <= viewport["height"]


@pytest.mark.parametrize(
    ("device", "paper", "glides"),
    [
        ({}, "rgb(251, 248, 241)", 1),
        ({"color_scheme": "dark", "reduced_motion": "reduce"}, "rgb(22, 25, 29)", 0),
    ],
)
def test_the_theme_and_reduced_motion(device, paper, glides, visit):
    page = visit(SOLUTIONS["dango"]().html(), **device)
    look = """() => {
        document.getElementById("next").click();
        return [getComputedStyle(document.body).backgroundColor, document.getAnimations().length];
    }"""
    assert page.evaluate(look) == [paper, glides]


def test_a_large_board_is_seen_through_a_window(visit):
    solution = fp.solve_slide(made_solvable(shuffled(100, 100, 1)), optimal=False, effort=0)
    page, steps = visit(solution.html()), solution.directions("blank")
    assert page.text_content("#standing").startswith("unproven: the shortest has at least ")
    assert page.evaluate("document.querySelectorAll('*').length") < 300

    def check(board):
        top, bottom, left, right = map(int, re.findall(r"\d+", page.text_content("#window")))
        window = np.array(board)[top - 1 : bottom, left - 1 : right].tolist()
        assert page.evaluate(SEEN, "position") == as_seen(solution, window)
        return window

    page.keyboard.press("End")
    assert (check(solution.goal)[-1][-1], made(page)) == (0, len(solution))
    page.fill("#slider", "30000")
    assert 0 in np.array(
        check(board := fp.slide.apply(solution.start, steps[:30000], notation="blank"))
    )
    page.click("canvas", position={"x": 1, "y": 1})
    assert check(board)[0] == board[0][:10]
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    assert (check(board)[0], made(page)) == (board[5][5:15], 30000)


def test_the_list_of_speeds_keeps_its_keys(visit):
    page = visit(fp.solve_slide(HARDEST_3X3).html())
    page.focus("#speed")
    page.keyboard.press("End")
    assert (page.input_value("#speed"), made(page)) == ("8", 0)


def test_a_notebook_that_is_exported_or_not_trusted():
    assert "\n" not in fp.solve_slide(HARDEST_3X3)._repr_html_()
    assert re.fullmatch(r"<SVG picture, [\d,]+ characters>", repr(fp.slide.picture(HARDEST_3X3)))


@pytest.mark.parametrize(
    ("picture", "name"),
    [
        (lambda: fp.slide.picture("1 2/0 3"), "A 2x2 sliding puzzle: 1 2; blank 3"),
        (
            lambda: fp.dango.picture("RG/B/", capacity=3),
            "A dango puzzle. From the bottom, 0: G R; 1: B; 2: empty",
        ),
    ],
)
def test_a_picture_tells_a_screen_reader_its_position(picture, name, visit):
    page = visit('<link rel="icon" href="data:,">' + picture())
    assert page.get_by_role("img", name=name, exact=True).count() == 1


def test_a_solved_position_has_nothing_to_play(visit):
    page = visit(fp.solve_slide("1 2/3 0", metric="multi").html())
    page.click("#play")
    assert (page.text_content("#counter"), page.text_content("#instruction")) == (
        "of 0 made",
        "done",
    )


def test_a_notebook_has_players_that_keep_apart(visit):
    solutions = SOLUTIONS["markup"](), fp.solve_slide(scrambled(fp.slide.goal((4, 4)), 9, 1))
    page = visit('<link rel="icon" href="data:,">' + "".join(s._repr_html_() for s in solutions))
    first, second = page.frames[1:]
    second.click("#next")
    assert first.evaluate(SEEN, "position") == as_seen(solutions[0], solutions[0].start)
    assert second.evaluate(SEEN, "position") == as_seen(solutions[1], solutions[1].states()[1])


def test_cards_print_with_the_key_on_a_page_of_its_own(visit, cli, tmp_path):
    london = "--balls", "red,<i>,blue", "--capacity", "3,2,1", "--seed", 1
    assert cli("dango", "generate", 2, *london, "--cards", tmp_path / "cards.html")[0] == 0
    page = visit((tmp_path / "cards.html").read_text())
    boxes = [picture.bounding_box() for picture in page.locator("article svg").all()]
    assert (len(boxes), len({(box["width"], box["height"]) for box in boxes})) == (4, 1)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 2
    assert page.locator("i").count() == 0
