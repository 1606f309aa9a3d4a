"""Where two conventions are both common, there is no default. What a level shows is obeyed."""

import json
import re

import numpy as np
import pytest
from helpers import at_a_terminal, lengths, posix, solved

import fastpuzzle as fp
from fastpuzzle import tubes

LEVEL, LISTS = "112/233/231/", [[1, 1, 2], [2, 3, 3], [2, 3, 1], []]  # top ball first
MOVES = tubes.solve(LEVEL, rules="water").moves
ORDER_IS_NEEDED = "--bottom-first or --top-first"


@pytest.mark.parametrize(
    "level",
    [
        LISTS,
        json.dumps(LISTS),
        {"tubes": LISTS},
        ["112", "233", "231", ""],
        "112;233;231;",
        "112|233|231|",
        "112\n233\n231\n-",
        np.array([*LISTS[:3], [None] * 3]),
    ],
    ids=repr,
)
def test_a_level_that_does_not_show_its_order_needs_it(level):
    for call in (tubes.solve, lambda level, **options: tubes.solve_batch([level], **options)[0]):
        with pytest.raises(fp.InvalidInputError, match=ORDER_IS_NEEDED):
            call(level, rules="water")
        assert call(level, rules="water", bottom_first=False).moves == MOVES


def test_a_file_is_refused_before_any_row_is_solved(cli, tmp_path):
    (tmp_path / "pack.json").write_text(json.dumps({"levels": [{"tubes": LISTS}] * 3}))
    batch = "tubes", "batch", tmp_path / "pack.json", "--rules", "water"
    code, output, errors = cli(*batch)
    assert (code, output, ORDER_IS_NEEDED in errors) == (2, "", True)
    assert cli(*batch, "--top-first")[1].count(f"optimal,{len(MOVES)},") == 3


def test_a_late_row_without_its_order_is_invalid():
    batch = tubes.solve_batch([LEVEL] * 50 + [LISTS], rules="water")
    assert batch.status.tolist() == ["optimal"] * 50 + ["invalid"]


def test_an_option_goes_before_the_padding():
    level = [[1, 2, 0], [2, 1, 2], [1, 0, 0], [0, 0, 0]]
    assert tubes.solve(level, rules="ball", empty=0, bottom_first=False).start[0] == [1, 2]
    assert tubes.format(level, empty=0) == "21/212/1/"


@pytest.mark.parametrize(
    ("level", "count"),
    [("12;21;", 3), ("12;21;-;", 3), ("12;21;00;", 3), ("12/21/00/", 3), ("12/21/-/", 4)],
)
def test_a_closing_separator_adds_no_tube_where_empty_tubes_are_written(level, count):
    assert len(tubes.apply(level, [], rules="ball", empty=0, bottom_first=False)) == count


def test_a_pack_without_its_empty_tubes_is_refused():
    with pytest.raises(fp.InvalidInputError, match="every tube is full"):
        solved("tubes,capacity,spare\nRG/GR,2,2\nAB/BA,2,1\n", puzzle="tubes", rules="ball")


def test_colours_that_begin_with_a_hash_are_no_comment():
    content = "# a comment\n#f00 #0f0/#0f0 #f00/\n#1234 a note\n#ff0000,#00ff00/#00ff00,#ff0000/\n"
    assert lengths(content, puzzle="tubes", rules="ball") == ["3", "3"]


@pytest.mark.parametrize(("first", "names"), [(0, "0123"), (1, "1234"), ("A", "ABCD")])
def test_count_from_names_the_stacks_in_all_that_is_written(first, names, cli):
    written = " ".join(f"{names[source]}to{names[target]}" for source, target in MOVES)
    flags = "--rules", "water", "--count-from", first
    output = cli("tubes", "solve", LEVEL, *flags, "--steps")[1]
    assert (f"tubes count from {first}" in output, output.splitlines()[-1]) == (True, written)
    assert "   ".join(names) in output
    facts = json.loads(cli("tubes", "solve", LEVEL, *flags, "--json")[1])
    assert (facts["count_from"], facts["moves"]) == (first, list(map(list, MOVES)))
    assert cli("tubes", "replay", LEVEL, written, *flags)[0] == 0

    options = {"rules": "water", "count_from": first}
    solution = tubes.solve(LEVEL, **options)
    assert (solution.moves, solution.count_from) == (MOVES, first)
    assert json.dumps(list(names), separators=(",", ":")) in solution.html()
    assert re.findall(r'font-size="13"[^>]*>(\w)<', tubes.picture(LEVEL, **options)) == list(names)
    for answer in (written, written.replace("to", " -> "), MOVES, solution):
        assert tubes.grade(LEVEL, answer, **options).verdict == "shortest"
    with pytest.raises(fp.IllegalMoveError, match=f"tube {names[3]} is empty"):
        tubes.apply(LEVEL, [(3, 0)], **options)


def test_answers_that_plainly_count_from_1_are_refused():
    answer = " ".join(f"{source + 1}-{target + 1}" for source, target in MOVES)
    with pytest.raises(fp.InvalidInputError, match="--count-from 1"):
        tubes.grade_batch([LEVEL] * 2, [answer, "1-2"], rules="water")
    verdicts = [tubes.grade(LEVEL, answer, rules="water", count_from=n).verdict for n in (0, 1)]
    assert verdicts == ["illegal", "shortest"]
    assert tubes.grade_batch([LEVEL] * 2, [answer, "0-3"], rules="water").verdict[0] == "illegal"


@posix
@pytest.mark.parametrize("level", [LEVEL, "BC/CBA/BCA/A"])
def test_solve_draws_the_stacks_at_a_terminal(level, cli):
    arguments = ["tubes", "solve", level, "--rules", "water"]
    assert "\\_/" in at_a_terminal(arguments, b"", NO_COLOR="1")[1]
    assert "\\_/" not in cli(*arguments)[1]


def test_a_word_for_no_ball_may_stand_for_a_whole_list():
    assert tubes.solve([*LISTS[:-1], "empty"], rules="water", bottom_first=False).moves == MOVES
