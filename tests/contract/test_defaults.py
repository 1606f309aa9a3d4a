"""Where two conventions are both common, there is no default. What a position shows is obeyed."""

import copy
import json
import pickle
import re

import numpy as np
import pytest
from helpers import DANGO_GOAL, DANGO_START, at_a_terminal, lengths, posix, solved

import fastpuzzle as fp
from fastpuzzle import dango, slide, tubes
from fastpuzzle._search import ida

LEVEL, LISTS = "112/233/231/", [[1, 1, 2], [2, 3, 3], [2, 3, 1], []]  # top ball first
TURNED = [tube[::-1] for tube in LISTS]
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


def test_only_the_games_own_set_has_defaults():
    assert len(fp.solve_dango(DANGO_START, DANGO_GOAL)) == 16
    assert fp.solve_dango_batch([DANGO_START], DANGO_GOAL).lengths.tolist() == [16]
    for solve in (
        dango.solve,
        lambda start, goal, **more: dango.solve_batch([start], goal, **more),
    ):
        with pytest.raises(fp.InvalidInputError, match="--capacity"):
            solve("RG/B/", "BGR//")
        with pytest.raises(fp.InvalidInputError, match=ORDER_IS_NEEDED):
            solve(DANGO_START, DANGO_GOAL, capacity=4)
    with pytest.raises(fp.InvalidInputError, match="--capacity"):
        dango.generate(1, "RGB")


def test_the_compiled_reader_has_no_default_that_the_parser_lacks():
    starts = ["123/321/"] * 40 + ["RG/B/", [[1], [2], []], "120/330/210"]
    goals = ["/133/212"] * 40 + ["BGR//", [[2], [1], []], "210/330/120"]
    assert dango.solve_batch(starts, goals=goals).lengths.tolist()[39:] == [16, -1, -1, -1]
    assert dango.solve_batch(starts, goals=goals, capacity=3).status[41] == "invalid"


@pytest.mark.parametrize("keep", [copy.deepcopy, lambda p: pickle.loads(pickle.dumps(p))])
@pytest.mark.parametrize("bottom_first", [False, True])
def test_a_position_that_we_return_knows_its_order(bottom_first, keep):
    solution = tubes.solve(
        TURNED if bottom_first else LISTS, rules="water", bottom_first=bottom_first
    )
    for position in (solution.start, tubes.apply(solution.start, [], rules="ball")):
        assert tubes.solve(keep(position), rules="water", bottom_first=not bottom_first) == solution
    london = dango.solve("RG/B/", "BGR//", capacity=(3, 2, 1), bottom_first=bottom_first)
    assert dango.solve(keep(london.start), london.goal) == london
    assert dango.solve_batch(london.states(), london.goal).lengths.tolist()[:2] == [
        len(london),
        len(london) - 1,
    ]
    assert dango.solve(dango.format(london.start), london.goal).moves == london.moves


@pytest.mark.parametrize("sign", [0, "_", "empty", None])
@pytest.mark.parametrize("step", [1, -1])
def test_padding_shows_the_order_and_the_heights(sign, step):
    def padded(stacks, heights):
        return [
            ([sign] * (h - len(s)) + list(s))[::step] for s, h in zip(stacks, heights, strict=True)
        ]

    pairs = [("RGB", "", ""), ("BGR", "", "")], [("RG", "B", ""), ("G", "BR", "")]
    starts, goals = ([padded(pair[end], (3, 2, 1)) for pair in pairs] for end in (0, 1))
    expected = [dango.solve(*map("/".join, pair), capacity=(3, 2, 1)).moves for pair in pairs]
    assert dango.solve(starts[1], goals[1], empty=sign).moves == expected[1]
    with pytest.raises(fp.InvalidInputError, match=ORDER_IS_NEEDED):
        dango.solve(starts[0], goals[0], empty=sign)
    assert [s.moves for s in dango.solve_batch(starts, goals=goals, empty=sign)] == expected
    level = ["AB", "BAB", "A", ""]
    solution = tubes.solve(padded(level, [3] * 4), rules="ball", empty=sign)
    assert solution.moves == tubes.solve("/".join(level), rules="ball").moves


def test_an_option_goes_before_the_padding():
    level = [[1, 2, 0], [2, 1, 2], [1, 0, 0], [0, 0, 0]]
    assert tubes.solve(level, rules="ball", empty=0, bottom_first=False).start[0] == [1, 2]
    assert tubes.format(level, empty=0) == "21/212/1/"


@pytest.mark.parametrize("word", ["empty", "(empty)", "none", "None", "EMPTY"])
def test_words_for_no_ball_are_never_colours(word):
    for level in (
        f"112/233/231/{word}",
        f"1 1 2\n2 3 3\n2 3 1\n{word}\n",
        f"[[1,1,2],[2,3,3],[2,3,1],[{word}]]",
        [*LISTS[:3], [word]],
        [*LISTS[:3], [word] * 3],
    ):
        assert tubes.solve(level, rules="water", bottom_first=False).moves == MOVES
    starts = [f"123/321/{word}", [*DANGO_START[:2], [word]]]
    batch = dango.solve_batch(starts, goals=[f"{word}/133/212", [[word], *DANGO_GOAL[1:]]])
    assert batch.lengths.tolist() == [16, 16]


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


@pytest.mark.parametrize("names", ["012", "123", "ABC"])
def test_text_that_numbers_its_stacks_sets_count_from(names):
    def lines(noun, stacks):
        return "\n".join(
            f"{noun} {name}: {stack}" for name, stack in zip(names, stacks, strict=True)
        )

    level = tubes.solve(lines("Tube", ["R G", "G R", ""]), rules="ball", bottom_first=False)
    pegs = lines("Peg", ["R G", "B", ""]), lines("Peg", ["G", "B", "R"])
    london = dango.solve(*pegs, capacity=3, bottom_first=False)
    assert (str(level.count_from), str(london.count_from)) == (names[0], names[0])
    assert (len(level), london.moves) == (3, [(0, 2)])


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


@pytest.mark.parametrize(
    ("blank", "goal", "expected"),
    [
        (3, None, "1 2 3/4 5 6"),
        (3, "last", "1 2 4/5 6 3"),
        (1, None, "1 2 3/4 5 6"),
        (6, None, "1 2 3/4 5 6"),
    ],
)
def test_a_numbered_blank_keeps_its_own_place(blank, goal, expected):
    start = slide.apply(
        expected, "DU" if blank == 1 and not goal else [], blank=blank, notation="blank"
    )
    solution = slide.solve(start, goal, blank=blank)
    assert (slide.format(solution.goal, blank=blank), len(solution)) == (expected, 0)
    assert slide.solve_batch([start], goal, blank=blank)[0] == solution


@pytest.mark.parametrize("titles", [("", ""), ("Start:\n", "Goal:\n")])
def test_a_second_grid_is_the_goal_of_solve_and_stops_batch(titles, cli, tmp_path):
    path = tmp_path / "problem.txt"
    path.write_text("{}1 2\n0 3\n\n{}0 2\n1 3\n".format(*titles))
    facts = json.loads(cli("slide", "solve", path, "--json")[1])
    assert (facts["goal"], facts["moves"]) == ([[0, 2], [1, 3]], [1])
    code, _, errors = cli("slide", "batch", path)
    assert (code, "--goal" in errors) == (2, True)


def test_pandas_split_layout_is_named():
    with pytest.raises(fp.InvalidInputError, match='orient="split"'):
        solved(json.dumps({"columns": ["board"], "index": [0], "data": [["1 2/0 3"]]}))


@pytest.mark.parametrize(("options", "seconds"), [({}, 0.2), ({"time_limit": 0.01}, 0.01)])
def test_an_answer_that_is_no_solution_gets_a_brief_search(options, seconds, monkeypatch):
    limits, solve_rows = [], ida.solve_rows

    def spy(kernels, states, time_limit, *rest, **more):
        limits.append(time_limit)
        return solve_rows(kernels, states, time_limit, *rest, **more)

    monkeypatch.setattr(ida, "solve_rows", spy)
    [board] = slide.generate(1, (6, 6), seed=1)
    grade = slide.grade(board, "no idea", **options)
    assert (grade.verdict, grade.shortest, set(limits)) == ("unreadable", None, {seconds})


@pytest.mark.parametrize("sign", "_-.")
def test_signs_that_are_never_colours_pad_skewers_too(sign):
    start, goal = (text.replace("_", sign) for text in ("_RG/_B/_", "BGR/__/_"))
    for capacity in ("3,2,1", 3):
        bare = dango.solve("RG/B/", "BGR//", capacity=capacity)
        assert dango.solve(start, goal, capacity=capacity) == bare
        assert dango.solve_batch([start], goal, capacity=capacity)[0] == bare


def test_the_states_of_a_batch_read_back():
    states, _, remaining = dango.solve_batch(["123/321/"], "/133/212").states()
    assert dango.solve_batch(states, "/133/212").lengths.tolist() == remaining.tolist()


def test_one_padded_position_shows_the_heights_or_is_refused():
    start, goal = [[1, 2, None, None], [3, 3, None, None], [2, 1, None, None]], DANGO_START
    assert dango.solve(start, goal).capacity == dango.solve(goal, start).capacity == (4, 4, 4)
    for unclear in ([[1, 2, 3, None], [3, 2, 1], []], [[1, 2, 3, None], [3, 2, 1], [None]]):
        for other in (start, goal):
            with pytest.raises(fp.InvalidInputError, match="--capacity"):
                dango.solve(unclear, other)


def test_a_plain_copy_beside_a_bottom_first_position_needs_its_order():
    [(start, goal)] = dango.generate(1, length=7, seed=1, bottom_first=True)
    with pytest.raises(fp.InvalidInputError, match=ORDER_IS_NEEDED):
        dango.solve(start, list(goal))
    assert len(dango.solve(start, list(goal), bottom_first=True)) == 7


def test_a_word_for_no_ball_may_stand_for_a_whole_list():
    assert tubes.solve([*LISTS[:-1], "empty"], rules="water", bottom_first=False).moves == MOVES


@pytest.mark.parametrize(
    ("puzzle", "text", "expected"),
    [
        ("tubes", "tubes,bottom_first\nRGG/RGR//,t\nRGG/RGR//,N\n", ["5", "4"]),
        ("tubes", "tubes,bottom_first\nRGG/RGR//,WAHR\n", [""]),
        ("tubes", "tubes,rules\nRRG/GGR/,water sort\n", [""]),
        ("slide", "board,metric\n0 1 2/4 5 3/7 8 6,MTM\n", [""]),
        ("slide", "board,goal,goal_type\n1 2 5/3 4 0/6 7 8,first,first\n", ["3"]),
    ],
)
def test_an_option_in_other_words_is_not_passed_over(puzzle, text, expected):
    options = {"rules": "ball"} if puzzle == "tubes" else {}
    assert lengths(text, puzzle=puzzle, **options) == expected


@pytest.mark.parametrize(
    ("puzzle", "text", "advice"),
    [
        ("dango", "start,goal,top_first\n123/321/,/133/212,0\n", "or --top-first"),
        ("slide", "board,goal_type\n1 2 5/3 4 0/6 7 8,first\n", "give --goal"),
    ],
)
def test_an_option_under_another_name_is_refused(puzzle, text, advice):
    with pytest.raises(fp.InvalidInputError, match=advice):
        solved(text, puzzle=puzzle)
