"""The web page, in headless Chromium. Each test acts only as a user can."""

import re
import sys

import pytest
from helpers import ROOT, headless_chromium, made_solvable, shuffled
from serving import HARD_BOARD, serving

import fastpuzzle as fp

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "has_touch": True}
both_sizes = pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])

BOARD = "#puzzle=slide&start=1,2,3/4,0,5/7,8,6&goal=last"
LEVEL = "#puzzle=tubes&start=green,red,red/red,green,green/&capacity=3,3,3&rules=water"
PHOTO = {
    "name": "photo.svg",
    "mimeType": "image/svg+xml",
    "buffer": b'<svg xmlns="http://www.w3.org/2000/svg" width="60" height="30"/>',
}


@pytest.fixture(scope="module")
def browser():
    with headless_chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, client):
    """Opens the page. It must fetch only from its server, throw nothing and run no markup."""
    pages, heard = [], []

    def open_page(address="", device=PHONE, link=client.link):
        pages.append(page := browser.new_page(**device))
        page.requests, origin = [], link.partition("?")[0]
        page.on("request", lambda request: page.requests.append(request))
        page.on("request", lambda asked: origin in asked.url or heard.append(asked.url))
        page.on("console", lambda m: "status of 4" in m.text or heard.append(m.text))
        page.on("pageerror", lambda error: heard.append(error))
        page.goto(link + address)
        expect(page.locator("#position .piece, #headline:not(:empty)").first).to_be_visible()
        return page

    yield open_page
    for page in pages:
        heard += filter(None, [page.evaluate("window.ran")])
        page.close()
    assert heard == []


def button(page, name):
    """Find a button by its name, or by the start of its name up to a comma or a colon."""
    return page.get_by_role("button", name=re.compile(f"^{re.escape(name)}($|[,:])"))


def tap(page, *names):
    for name in names:
        button(page, name).tap()


def tap_tiles(page, *tiles):
    for tile in tiles:
        page.get_by_role("button", name=re.compile(f": {tile}$")).tap()


def paint(page, noun, stacks):
    """Tapping the same place again would repaint it, so each tap is on the stack's top place."""
    for number, stack in enumerate(stacks, 1):
        for colour in stack:
            tap(page, colour)
            button(page, f"{noun} {number}").last.tap()


def says(page, words):
    expect(page.locator("#status")).to_contain_text(words)


def follow(page, solution):
    """Step through the player, and return its instructions."""
    expect(page.locator("header")).to_have_text(rf"{len(solution)} moves proven shortest")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    instructions = []
    for _ in solution:
        instructions.append(page.text_content("#instruction"))
        page.tap("#next")
    expect(page.locator("#instruction")).to_have_text("done")
    return instructions


def stack_moves(instructions):
    """The page counts stacks from 1."""
    numbers = (re.findall(r"\d+", words)[-2:] for words in instructions)
    return [(int(source) - 1, int(target) - 1) for source, target in numbers]


@both_sizes
def test_tiles_by_taps(device, visit):
    page = visit(device=device)
    tap(page, "Fewer rows", "Fewer columns")
    expect(page.locator("#position .piece")).to_have_count(9)
    tap_tiles(page, 1, 2)
    says(page, "This has no solution.")
    expect(button(page, "Solve")).to_be_disabled()
    tap_tiles(page, 8, 6)
    says(page, "Ready to solve.")
    tap(page, "Solve")
    solution = fp.solve_slide("2 1 3/4 5 8/7 6 0")
    assert [int(words.split()[1]) for words in follow(page, solution)] == solution.moves


@both_sizes
def test_tubes_by_taps(device, visit):
    page, level = visit(device=device), [["green", "red", "red"], ["red", "green", "green"], []]
    tap(page, "Tubes", *["Fewer tubes"] * 4, "Fewer places", "Balls")
    paint(page, "tube", level[:1])
    says(page, "'red' has 2 balls")
    expect(button(page, "red")).to_have_accessible_name("red, 2 so far")
    paint(page, "tube", [[], ["red", "blue"]])
    tap(page, "Erase a ball", "tube 2, place 2")
    paint(page, "tube", [[], ["green", "green"]])
    tap(page, "Solve")
    solution = fp.solve_tubes(level, rules="ball", bottom_first=True)
    assert stack_moves(follow(page, solution)) == solution.moves


@both_sizes
def test_the_tower_of_london_by_taps(device, visit):
    page = visit(device=device)
    start, goal = [["green", "red"], ["blue"], []], [["red"], ["green"], ["blue"]]
    tap(page, "Dango", "Make a skewer shorter", "skewer 2, place 1", *["skewer 3, place 1"] * 2)
    paint(page, "skewer", start)
    says(page, "different balls")
    tap(page, "Goal")
    paint(page, "skewer", goal)
    tap(page, "Solve")
    solution = fp.solve_dango(start, goal, capacity=(3, 2, 1), bottom_first=True)
    assert stack_moves(follow(page, solution)) == solution.moves


@both_sizes
def test_hanoi_by_taps(device, visit):
    page = visit(device=device)
    tap(page, "Hanoi", "peg 2", "peg 1", "peg 3", "disc 1", "peg 2", "Solve")
    solution = fp.solve_hanoi([[3], [4, 1], [2]])
    assert stack_moves(follow(page, solution)) == solution.moves


def test_tiles_by_keyboard(visit):
    page = visit(device=DESKTOP)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def tab_to(name):
        for _ in range(30):
            press("Tab")
            if button(page, name).evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {name}")

    tab_to("Fewer rows")
    press("Enter", "Space")
    expect(page.locator("#position .piece")).to_have_count(8)
    tab_to("Row 1, column 1")
    press("Enter", "ArrowRight", "Enter", "ArrowDown", "Space", "ArrowLeft", "Space")
    expect(button(page, "Row 2, column 1")).to_have_accessible_name("Row 2, column 1: 6")
    says(page, "Ready to solve.")
    tab_to("Solve")
    press("Enter")
    solution = fp.solve_slide("2 1 3 4/6 5 7 0")
    expect(page.locator("h1")).to_have_text(f"{len(solution)} moves")
    press("ArrowRight")
    expect(page.locator("#instruction")).to_contain_text(f"slide {solution[1]} ")
    press("End")
    expect(page.locator("#instruction")).to_have_text("done")


def test_mine_looks_different_and_the_address(visit):
    page = visit(BOARD)
    tap(page, "Solve", "Next →", "Mine looks different")
    says(page, "Ready to solve.")
    assert page.url.endswith("#puzzle=slide&start=1,2,3/4,5,0/7,8,6&goal=last")
    tap_tiles(page, "blank", 3)
    tap(page, "Solve")
    expect(page.locator("h1")).to_have_text("2 moves")
    shared = visit("#" + page.url.partition("#")[2])
    expect(shared.locator("#instruction")).to_have_text("slide 3 up")
    page.go_back()
    expect(button(page, "Row 1, column 3")).to_have_accessible_name("Row 1, column 3: blank")


def test_another_goal(visit):
    page = visit("#puzzle=slide&start=1,0,2/3,4,5/6,7,8&goal=last")
    page.get_by_role("combobox", name="Goal").select_option("first")
    tap(page, "Goal")
    expect(button(page, "Row 1, column 1")).to_have_accessible_name("Row 1, column 1: blank")
    tap_tiles(page, "blank", 3)
    tap(page, "Solve")
    assert follow(page, [1, 3]) == ["slide 1 right", "slide 3 up"]


def test_hidden_colours(visit):
    page = visit("#puzzle=tubes&start=///&capacity=3,3,3,3&rules=ball")
    paint(page, "tube", [["hidden", "hidden", "red"], ["hidden", "hidden", "blue"]])
    says(page, "as far as the colours show")
    expect(button(page, "Play")).to_be_disabled()
    tap(page, "Solve")
    expect(page.locator("#standing")).to_contain_text("up to the next hidden colour; winnable")
    expect(page.locator("#instruction")).to_have_text("move red from tube 1 to tube 3")
    tap(page, "Next →", "Enter what shows now")
    says(page, "Paint the colour that shows at the top of tube 1.")
    tap(page, "blue", "tube 1, place 2")
    says(page, "Ready to solve")


def test_a_large_board_gets_an_unproven_solution(visit):
    start = "/".join(",".join(map(str, row)) for row in made_solvable(shuffled(8, 8, 1)))
    page = visit(f"#puzzle=slide&start={start}&mode=solve")
    expect(page.locator("#standing")).to_contain_text("unproven: the shortest has at least")


def test_a_game_with_a_mistake_a_hint_undo_and_a_review(visit):
    page = visit(BOARD)
    tap(page, "Play")
    says(page, "Your turn.")
    tap_tiles(page, 1)
    says(page, "That move is not allowed.")
    tap_tiles(page, 2)
    says(page, "1 move so far.")
    tap(page, "Undo")
    says(page, "Your turn.")
    tap_tiles(page, 4)
    says(page, "1 move so far.")
    page.reload()
    tap(page, "Hint")
    says(page, "Hint: slide 4 left. You need 3 moves from here.")
    tap_tiles(page, 4, 5, 6)
    says(page, "Solved in 4 moves!")
    tap(page, "Review")
    expect(page.locator("#mistake")).to_have_text("This wastes 2 moves; better: slide 5 left")
    expect(page.locator("#standing")).to_contain_text("2 more than needed")


def test_taps_that_are_quicker_than_the_server(visit):
    page, held = visit(BOARD + "&mode=play"), []
    says(page, "Your turn.")
    page.route("**/check", lambda route: held.append(route))
    tap_tiles(page, 1, 5, 6)  # the first is illegal
    tap(page, "Hint")
    page.unroute("**/check")
    says(page, "Solved in 2 moves!")
    assert page.url.endswith("&moves=5/6")


def test_back_restores_what_a_new_size_removed(visit):
    page = visit(LEVEL)
    tap(page, "Fewer places")
    expect(page.locator("#position .piece")).to_have_count(6)
    page.go_back()
    expect(button(page, "tube 1, place 3")).to_have_accessible_name("tube 1, place 3: red")


def test_only_a_reload_or_back_resumes_a_solution(visit):
    page = visit(BOARD)
    tap(page, "Solve", "Next →", "Edit")
    page.go_back()
    expect(page.locator("#instruction")).to_have_text("slide 6 up")
    tap(page, "Edit", "Solve")
    expect(page.locator("#instruction")).to_have_text("slide 5 left")


def test_an_illegal_move_and_a_game_that_is_lost(visit):
    level = "red,blue,green/green,red,blue/blue,green,red/"
    page = visit(f"#puzzle=tubes&start={level}&capacity=3,3,3,3&rules=ball&mode=play")
    tap(page, "tube 1", "tube 2")
    says(page, "That move is not allowed. Tube 2 is full.")
    page = visit("#puzzle=tubes&start=red,blue/blue,red&capacity=2,2&rules=ball&mode=play")
    says(page, "You can no longer win.")
    expect(button(page, "Hint")).to_be_disabled()


@pytest.mark.parametrize(
    "address", [BOARD, LEVEL, "#puzzle=dango", "#puzzle=hanoi"], ids=lambda text: text[8:13]
)
def test_a_deal_is_won_by_following_the_hints(address, visit):
    page = visit(address.replace("1,2,3/4,0,5/7,8,6", "1,2/3,0"))
    tap(page, "Deal")
    says(page, "Your turn.")
    while "Solved" not in page.text_content("#headline"):
        tap(page, "Hint")
        says(page, "Hint:")
        hint = page.text_content("#headline")
        if "slide" in hint:
            tap_tiles(page, hint.split()[2])
        else:
            tap(page, *re.findall(r"(?:tube|skewer|peg) \d+", hint))
        expect(page.locator("#headline")).to_contain_text(re.compile("so far|Solved"))
    tap(page, "Review")
    expect(page.locator("#standing")).to_have_text("the goal is reached, by a shortest solution")


def test_a_photo_lies_over_the_tiles_and_stays_in_the_browser(visit):
    page = visit(BOARD)
    with page.expect_file_chooser() as chooser:
        tap(page, "Use a photo")
    chooser.value.set_files(PHOTO)
    expect(button(page, "Remove the photo")).to_be_visible()
    tap(page, "Solve")
    expect(page.locator("h1")).to_have_text("2 moves")
    image, offsets = page.locator("#position .piece").last.evaluate("""tile => {
        const style = getComputedStyle(tile, "::before");
        const inCells = (text) => parseFloat(text) / tile.getBoundingClientRect().width;
        return [style.backgroundImage, style.backgroundPosition.split(" ").map(inCells)];
    }""")
    assert image.startswith('url("blob:')
    assert offsets == pytest.approx([-1.5 - 2, -1], abs=0.01)  # the part for tile 6
    assert not any("svg" in (request.post_data or "") for request in page.requests)
    tap(page, "Edit", "Remove the photo")
    page.set_input_files("#photo-file", PHOTO | {"buffer": b"no picture"})
    says(page, "This browser cannot show that file.")


def drop(page, name, text):
    make = """([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
    }"""
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(make, [name, text])})


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").tap()
    return download.value.suggested_filename, download.value.path().read_text("utf-8")


def test_a_dropped_file_is_solved(visit, cli):
    page, source = visit(device=DESKTOP), ROOT / "examples" / "boards.csv"
    drop(page, "boards.csv", source.read_text())
    expect(page.locator("#file-status")).to_contain_text("4 optimal, 1 unsolvable")
    assert downloaded(page) == ("boards-solved.csv", cli("slide", "batch", source)[1])


def test_an_ambiguous_file_is_solved_once_its_option_is_chosen(visit):
    page = visit("#puzzle=tubes")
    drop(page, "levels.csv", "tubes\nRRG/GGR/\n")
    expect(page.locator("#file-status")).to_contain_text("--rules")
    page.locator("#file-options").get_by_label("rules").select_option("water")
    tap(page, "Solve with these options")
    assert ",optimal,3," in downloaded(page)[1]


def test_a_slow_file_shows_its_progress_and_keeps_its_rows_when_stopped(visit, monkeypatch):
    """Each row gets its own chunk here, since rows that share one are reported together."""
    monkeypatch.setattr("fastpuzzle._runtime.runner._FIRST_ROWS", 1)
    monkeypatch.setattr("fastpuzzle._runtime.runner._MAX_ROWS", 1)
    page = visit()
    drop(page, "hard.csv", "board,build_tables\n" + "1 2/0 3,no\n" * 3 + f"{HARD_BOARD},no\n")
    expect(page.locator("#file-status")).to_have_text("3 rows done…")
    assert 0 < page.locator("progress").evaluate("bar => bar.position") < 1
    tap(page, "Stop")
    name, text = downloaded(page)
    assert (name, text.count(",optimal,")) == ("hard-unfinished.csv", 3)


def test_labels_stay_text(visit):
    markup = "<img src=x onerror=window.ran=1>"
    label = markup.replace("=", "%3D")
    page = visit(f"#puzzle=dango&start={label}/&goal=/{label}&capacity=1,1")
    tap(page, "Solve")
    expect(page.locator("#instruction")).to_contain_text(markup)
    drop(page, markup, f"start,goal\n{markup},x")
    expect(page.locator("#file-name")).to_have_text(markup)
    assert page.locator("img").count() == 1


@pytest.mark.parametrize(
    "address",
    [
        "#puzzle=constructor&mode=toString",
        "#puzzle=slide&start=1,2/3",
        "#puzzle=slide&start=1,1/1,1&mode=play",
        "#puzzle=tubes&start=a/b&capacity=1e9,x",
        "#puzzle=tubes&start=a/b",
        "#puzzle=dango&start=a,a/b&goal=b/a&capacity=1,1",
        "#puzzle=hanoi&start=1,2//&goal=x/&mode=review&moves=,/9",
    ],
)
def test_a_damaged_link_leaves_a_page_that_works(address, visit):
    page = visit(address)
    expect(page.locator("#status")).not_to_be_empty()
    tap(page, "Hanoi", "Clear", "Solve")
    expect(page.locator("#standing")).to_have_text("proven shortest")


def test_the_largest_sizes_can_be_dealt(visit):
    tubes = f"#puzzle=tubes&start={'/' * 23}&capacity={','.join('4' * 24)}&rules=water"
    tiles = "/".join(",".join(map(str, row)) for row in fp.slide.goal((12, 12)))
    for address in (tubes, f"#puzzle=slide&start={tiles}"):
        tap(page := visit(address), "Deal")
        says(page, "Your turn.")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_the_link_with_a_token_opens_a_page_that_works(visit):
    with serving("127.0.0.2") as client:
        page = visit(BOARD, link=client.link)
        tap(page, "Solve")
        expect(page.locator("h1")).to_have_text("2 moves")
        assert page.url.startswith(client.link)


def test_a_server_that_has_stopped(visit):
    page = visit(BOARD)
    says(page, "Ready to solve.")
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()); }")
    tap(page, "Solve")
    says(page, "The server does not answer.")
