"""Levels as people write them, in calls, files and commands."""

import json

import numpy as np
import pytest
from helpers import dealt, lengths, read_csv, solved
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle import tubes
from fastpuzzle._stacks.text import WORDS_FOR_NONE

LEVEL = "RGRG/GRGR/"
MOVES = fp.solve_tubes(LEVEL, rules="ball").moves
NUMBERS = [[1, 2, 1, 2], [2, 1, 2, 1], []]


@pytest.mark.parametrize(
    "level",
    [
        NUMBERS,
        tuple(map(tuple, NUMBERS)),
        ["RGRG", "GRGR", ""],
        json.dumps(NUMBERS, indent=2),
        {"id": 7, "tubes": NUMBERS, "palette": ["red", "green"]},
        json.dumps({"level": 12, "Bottles": NUMBERS}),
        json.dumps({"anything": NUMBERS}),
        json.dumps({"tubes": LEVEL}),
        {"bottles": [{"id": n, "layers": tube, "locked": False} for n, tube in enumerate(NUMBERS)]},
        json.dumps([{"balls": tube, "capacity": 4} for tube in NUMBERS]),
        "[[1,2,1,2],[2,1,2,1],[null,null,null,null]]",
        "RGRG/GRGR/-",
        "RGRG/GRGR/....",
        "RGRG;GRGR;",
        "RGRG|GRGR|",
        "abab/baba/\n",
        "10,2,10,2; 2,10,2,10; ",
        "red green red green / green red green red / _",
        "#f00 #0f0 #f00 #0f0\n#0f0 #f00 #0f0 #f00\n-\n",
        "# level 1\r\nRGRG\r\n\r\nGRGR\r\n\r\n-\r\n\r\n",
        "Tube 1: red tan red tan\nTube 2: tan red tan red\nTube 3:\n",
        "[1, 2, 1, 2]\n[2, 1, 2, 1]\n[]\n",
        "1. R G R G\n2. G R G R\n3.",
        "dark red, sky blue, dark red, sky blue/sky blue, dark red, sky blue, dark red/",
        "RGRG/GRGR/____",
        {"tubes": LEVEL, "emptyTubes": 1, "numTubes": 3},
        "RGRG;\nGRGR;\n;\n",
        "🔴🟢🔴🟢/🟢🔴🟢🔴/",
        "ＲＧＲＧ／ＧＲＧＲ／",
    ],
    ids=lambda level: repr(level)[:20],
)
def test_forms(level):
    assert fp.solve_tubes(level, rules="ball", bottom_first=False).moves == MOVES


def test_padding_and_the_order_of_the_balls():
    padded = np.array([[1, 2, 2], [2, 1, 0], [1, 0, 0]])
    solution = fp.solve_tubes(padded, rules="water", empty=0, bottom_first=True)
    assert solution.start == [[1, 2, 2], [2, 1], [1]]
    assert solution.moves == fp.solve_tubes("221/12/1", rules="water").moves
    batch = fp.solve_tubes_batch(np.stack([padded] * 2), rules="water", empty=0, bottom_first=True)
    assert list(batch) == [solution] * 2


def test_a_generated_level_keeps_its_order():
    for level in tubes.generate(6, 5, rules="water", seed=1, bottom_first=True):
        assert len(tubes.solve(level, rules="water")) == level.par
        assert len(tubes.solve(tubes.format(level), rules="water")) == level.par


def test_rules_that_make_no_difference_may_be_left_out():
    assert tubes.is_solvable({"tubes": LEVEL, "rules": "ball"})
    assert tubes.legal_moves("RG/GR/-/__") == [(0, 2), (0, 3), (1, 2), (1, 3)]


def test_an_object_brings_its_own_options():
    level = {"tubes": ["AA", "BA", "AB", ""], "capacity": 2, "rules": "water", "bottomFirst": True}
    solution = fp.solve_tubes(json.dumps(level))
    assert (solution.rules, solution.capacity, solution.bottom_first) == ("water", 2, True)
    assert fp.solve_tubes_batch([level])[0] == solution


@pytest.mark.parametrize(
    ("level", "options", "message"),
    [
        (LEVEL, {"rules": None}, 'the rules are missing: give rules="ball"'),
        (LEVEL, {"rules": "sand"}, 'rules must be "ball" or "water"'),
        ("RGBR/GBRG/BRGG//", {}, "not fill whole tubes of 4: 'G' has 5 balls, 'B' has 3 balls"),
        (LEVEL, {"capacity": 5}, "do not fill whole tubes of 5"),
        ("AABB/ABAB/AAAA//", {}, "if a colour fills several tubes, give --capacity 4"),
        ("RGRGG/RGR/", {}, "tube 0 is overfull: it holds 5 balls but the capacity is 4"),
        ("RGRG/GRGRR/", {"capacity": 4}, "tube 1 is overfull"),
        ("RGRG/GR??/", {}, "has 2 hidden balls, .* use tubes advise"),
        (
            "RGRG/GR?/",
            {"capacity": 4},
            "7 balls, with 2 colours seen, cannot be whole colours of 4",
        ),
        ("R??/G??/B??/R?/G", {}, "no tube holds over 3 balls, .* --capacity"),
        ("RR/R?/??/", {"capacity": 2}, "counts do not tell the hidden balls' colours"),
        ("12/21/00", {}, "with '0' as a colour, every tube is full; .* --empty 0"),
        ("12/21/00/00", {}, "do not fill whole tubes; .* --empty 0"),
        ("1_2/21/12", {}, "tube 0 has an empty place between two balls"),
        (LEVEL, {"capacity": (4, 3)}, "has 2 heights, but there are 3 tubes"),
        (
            LEVEL,
            {"capacity": (4, 3, 4)},
            "tube 1 is overfull: it holds 4 balls but the capacity is 3",
        ),
        (LEVEL, {"capacity": (4, 5, 5)}, "too few tubes have the right capacity: 'R' has 4 balls"),
        (LEVEL, {"capacity": (4, 4)}, "has 2 heights, but there are 3 tubes"),
        ("RRG?/RRB?/RG??/B???/G???//", {}, "no tube holds over 4 balls, .* check the colours"),
        ("/A/A???", {"capacity": (2, 3, 5)}, "half of the tubes or more"),
        ("RGRG/GRGR/--/--", {}, "capacity of an empty one is ambiguous"),
        ([{"balls": [1, 1]}, {"balls": [], "capacity": 1}], {}, "only some tubes state"),
        (LEVEL, {"capacity": ()}, "the capacity is an empty list"),
        ("12/21/00/0", {"capacity": (2, 2, 2, 1)}, "with '0' as a colour, .* --empty 0"),
        ([[1, 2], [2, 1], ["_"]], {}, "capacity of an empty one is ambiguous"),
        ([[1, 2, 0], [2, 1], []], {"empty": 0}, "capacity of an empty one is ambiguous"),
        ("1 2 1 2", {}, "is one tube; split tubes with /"),
        ("RGRG/GRGR/,", {}, "no colour comes twice"),
        ("//", {}, "no balls"),
        ([[1, 1]], {}, "at least two tubes"),
        ("red/red/", {}, "ambiguous whether each word is one ball"),
        ("\nRG\nGR\n", {}, "ambiguous whether the empty lines are tubes"),
        ("RG\n\nGR\n\n", {}, "ambiguous whether the empty lines are tubes"),
        ("RG/GR/\nAB/BA/\n", {}, "several lines hold several tubes each"),
        ("[[1,2],[2,1],[]]\n[[3,4],[4,3],[]]", {}, "several lists of tubes"),
        ('{"tubes": [[1,2],[2,1]], "empty_tubes": 1}', {}, "'empty_tubes' seems to count"),
        ({"tubes": "RGR/GRG/RG", "emptyTubes": "2"}, {}, "'emptyTubes' seems to count"),
        ({"tubes": "RG/GR", "spare": [[], []]}, {}, "'spare' seems to count"),
        ({"tubes": "RG/GR", "numTubes": 4}, {}, "'numTubes' seems to count"),
        ([[0, 1, 0, 1], [1, 0, 1, 0], [-1] * 4], {}, "--empty -1"),
        ("12/21/00/00/13/31", {"capacity": 2}, "--empty 0"),
        ("|RG|GR|", {}, "whether the outer . are borders"),
        ("1: RG\n3: GR\n2:", {}, "numbers are not in a row"),
        ('{"a": [[1]], "b": [[1]]}', {}, "ambiguous: 'a', 'b'"),
        ([{"balls": tube, "locked": not tube} for tube in NUMBERS], {}, "seems to lock tubes"),
        ([{"balls": tube, "height": 5} for tube in NUMBERS], {}, "'height' seems to set capacity"),
        ("4 2\nred tan\ntan red", {}, r"line 1 \('4 2'\) seems to hold counts"),
        ("# a\nT1,T2,T3\nred,tan,\ntan,red,", {}, "line 2 .* not in a column"),
        ('[{"tubes": []}]', {}, "a list of JSON objects"),
        ('{"a":' * 5000, {}, "not one JSON object"),
        ("1/2/2012", {}, "looks like a date"),
        (7, {}, "expected a list of tubes"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_fault_is_named(level, options, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        fp.solve_tubes(level, **{"rules": "ball"} | options)


@pytest.mark.parametrize(
    ("level", "message"), [("AA" + "/" * 24, "over 24 tubes"), ("AB" * 81 + "//", "over 160 balls")]
)
def test_the_limits_of_size(level, message):
    with pytest.raises(fp.LimitError, match=message):
        fp.solve_tubes(level, rules="ball")


@pytest.mark.parametrize(
    ("level", "options", "message"),
    [
        ("RG\nGR\n\n", {}, "whether the empty lines are tubes"),
        ("12/21/0/0", {}, "--empty 0"),
        ("12/21/0", {"empty": 0}, "--capacity"),
        ("012/021/000", {"empty": 0}, "whole tubes of 3"),
        ("AB/ABB/BAA/BBA/A/", {}, "give --capacity 3"),
        ("RG/GR/EE", {}, "every tube is full"),
        ({"tubes": LEVEL, "order": "bottom first"}, {}, "'order' seems to set bottom_first"),
        ({"tubes": LEVEL, "tubeCapacity": 5}, {}, "'tubeCapacity' seems to set capacity"),
        ({"tubes": LEVEL, "locked": [2]}, {}, "'locked' seems to lock tubes"),
    ],
)
def test_a_likely_misreading_is_never_answered(level, options, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        fp.tubes.legal_moves(level, rules="ball", **options)
    with pytest.raises(fp.InvalidInputError, match=message):
        fp.solve_tubes_batch([level], rules="ball", **options)[0]


@given(st.lists(st.text(min_size=1, max_size=4) | st.integers(1, 99), min_size=2, max_size=3))
def test_format_reads_back(labels):
    if len(set(map(str, labels))) == len(labels):
        level = [[label] for label in labels] + [labels[:2], labels[2:], []]
        try:
            text = tubes.format(level, bottom_first=False)
        except fp.InvalidInputError:  # a label that is no colour
            assert {*"?❓❔_.-", "??", "???", "nan", "null", *WORDS_FOR_NONE} & {
                str(x).lower() for x in labels
            }
            return
        assert tubes.format(text, bottom_first=False) == text
        assert tubes.legal_moves(text, bottom_first=False) == tubes.legal_moves(
            level, bottom_first=False
        )


@pytest.mark.parametrize(
    "content",
    [
        "RGRG/GRGR/\nRG/GR/\n",
        "RGRG;GRGR;\nRG;GR;\n",
        "tubes\n12,11,12,11/11,12,11,12/\n12,11/11,12/\n",
        'id;tubes\n1;"RGRG;GRGR;"\n2;"[[1,2],[2,1],[]]"\n',
        "level,layout,source\n1,RGRG/GRGR/,some/where\n2,RG/GR/,else/where\n",
        "7\tRGRG/GRGR/\n8\tRG/GR/\n",
        "tubes,goal\nRGRG/GRGR/,3 stars\nRG/GR/,1 star\n",
    ],
)
def test_files(content):
    assert lengths(content, puzzle="tubes", rules="ball", bottom_first=False) == ["10", "3"]


def test_a_file_with_one_tube_a_line_is_not_taken_for_levels():
    rows, _ = solved("tubes\n1 2 1 2\n2 1 2 1\nRRRR\n", puzzle="tubes", rules="ball")
    assert [row["message"].partition(";")[0][-11:] for row in rows] == ["is one tube"] * 3


def test_each_row_has_its_own_options():
    content = (
        "tubes,rules,capacity,bottom_first\n"
        "AAB/BBA/,ball,,\nAAB/BBA/,water,3,\nABB/BAA/,Ｗａｔｅｒ,,\nABB/BAA/,water,,yes\n"
        "AA/BA/AB/,ball,2,\nAB/BA/,,,\nAB/BA/,sand,,\n"
    )
    rows, summary = solved(content, puzzle="tubes")
    assert [row["length"] for row in rows] == ["5", "3", "3", "3", "3", "", ""]
    assert rows[1]["moves"] == rows[3]["moves"]
    assert "the rules are missing" in rows[5]["message"]
    assert "rules: column 'rules'" in summary.notes


def test_options_that_do_not_fit_a_batch():
    with pytest.raises(fp.InvalidInputError, match="the rules are missing"):
        solved(LEVEL, puzzle="tubes")
    with pytest.raises(fp.InvalidInputError, match="the rules are missing"):
        fp.solve_tubes_batch([LEVEL])
    with pytest.raises(fp.InvalidInputError, match="goal does not apply to the tubes puzzle"):
        solved(LEVEL, puzzle="tubes", rules="ball", goal="RRRR/GGGG/")
    with pytest.raises(fp.InvalidInputError, match="rules does not apply to the dango puzzle"):
        solved("1/,/1", puzzle="dango", rules="ball")


def test_a_batch_resumes_under_the_same_rules_only(tmp_path):
    source, output = tmp_path / "levels.csv", tmp_path / "solved.csv"
    source.write_text("".join(f"{dealt(5, 4, 2, seed)}\n" for seed in range(2000)))
    options = {"puzzle": "tubes", "rules": "ball", "threads": 1}
    fp.solve_file(source, tmp_path / "whole.csv", **options)

    def stop(_done, _total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fp.solve_file(source, output, progress=stop, **options)
    with pytest.raises(fp.InvalidInputError, match="rules was 'ball' and is now 'water'"):
        fp.solve_file(source, output, resume=True, **options | {"rules": "water"})
    assert "resumed after" in str(fp.solve_file(source, output, resume=True, **options))
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_batch_reads_what_generate_writes(cli):
    options = "--colours", "red,green,blue", "--length", "5-8", "--bottom-first"
    code, written, _ = cli("tubes", "generate", 8, "--rules", "water", "--seed", 1, *options)
    rows = read_csv(cli("tubes", "batch", "-", typed=written)[1])
    assert code == 0
    assert [(row["par"], row["length"]) for row in rows] == [(n, n) for n in "56785678"]


def test_solve_reads_its_own_json_as_a_level_and_as_previous(cli, tmp_path):
    printed = tmp_path / "solution.json"
    printed.write_text(cli("tubes", "solve", LEVEL, "--rules", "water", "--json")[1])
    facts = json.loads(printed.read_text())
    assert [facts[key] for key in ("rules", "capacity", "bottom_first")] == ["water", 4, False]
    assert json.loads(cli("tubes", "solve", printed, "--json")[1]) == facts
    later = "tubes", "solve", "GRG/GRGR/R", "--previous", printed, "--rules"
    assert "6 moves (optimal)" in cli(*later, "water")[1]
    assert "its rules is 'water', not 'ball'" in cli(*later, "ball")[2]


def test_exit_codes(cli):
    solve, replay = (
        ("tubes", "solve", "--rules=ball"),
        ("tubes", "replay", "--rules=ball", "RG/GR/"),
    )
    assert [cli(*solve, level)[0] for level in ("RG/GR/", "BC/CBA/BCA/A", "RG/??/")] == [0, 1, 2]
    assert [cli(*replay, moves)[0] for moves in ("0to2 1to0 1to2", "0to2", "0to1")] == [0, 1, 2]
    assert "2 shortest solutions" in cli(*solve, "R/R", "--all")[1]
    assert cli("tubes", "generate", "--rules=ball", "--length", "9-3")[0] == 2


def test_play_says_when_the_game_is_lost(cli):
    solution = " ".join(f"{a} {b}" for a, b in fp.solve_tubes("ABC/CBA/BCA/", rules="ball"))
    typed = f"0 3\nhint\nundo\nhint\n{solution}\n"
    _, screen, _ = cli("tubes", "play", "ABC/CBA/BCA/", "--rules", "ball", typed=typed)
    assert screen.count("You can no longer win") == 2
    assert "Undone.\n" in screen
    assert "Hint: 2to3 (then 7 more moves)" in screen
    assert "Solved in 8 moves; the shortest has 8." in screen
    assert " |C| |A| |A| | |\n \\_/ \\_/ \\_/ \\_/\n  0   1   2   3" in screen


def test_play_deals_a_level(cli):
    _, screen, _ = cli("tubes", "play", "--rules=water", "--length=12", "--seed=1", typed="solve\n")
    assert "A solution from here, in 12 moves" in screen


def test_a_generated_level_keeps_its_order_inside_an_object():
    [level] = tubes.generate(1, 4, rules="ball", seed=2, bottom_first=True)
    solution = tubes.solve({"tubes": level})
    assert solution == tubes.solve(list(level), rules="ball", bottom_first=True)
    assert tubes.solve(tubes.apply(level, solution[:1]), rules="ball").moves == solution[1:]


@pytest.mark.parametrize("name", ["level", "Levels", "puzzle"])
def test_the_header_of_a_single_column(name, cli):
    code, out, _ = cli("tubes", "batch", "-", "--rules", "water", typed=f"{name}\nRRG/GGR/\n")
    assert (code, out.count("\n"), out.startswith(f"{name},status")) == (0, 2, True)
