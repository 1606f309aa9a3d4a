"""Every form of skewers gives the clean form's answer, or a message that names the cause."""

from itertools import product
from unittest import mock

import pytest
from helpers import DANGO_GOAL, DANGO_START
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle import dango
from fastpuzzle._stacks import pair_text
from fastpuzzle._stacks.padding import is_padding
from fastpuzzle.dango._options import DangoOptions
from fastpuzzle.dango._parse import read_problem


@pytest.mark.parametrize(
    ("start", "goal"),
    [
        ("123/321/", "/133/212"),
        (" 123 / 321 / - ", "'-/133/212"),
        ("[[1, 2, 3], [3, 2, 1], []]", "((), (1, 3, 3), (2, 1, 2))"),
        ("[['a','b','c'],[c,b,a],[]]", '[[], ["a","c","c"], ["b","a","b"]]'),
        ("RWG/GWR/_", "./RGG/WRW"),
        ("RWG/GWR/-", "-/RGG/WRW"),
        ("red white green/green white red/", "/red green green/white red white"),
        ("red,white,green/green,white,red/", "/red, green, green/white red white"),
        ("赤白緑 緑白赤 なし", "なし　赤緑緑　白赤白"),
        ("🔴⚪️🟢/🟢⚪️🔴/", "/🔴🟢🟢/⚪️🔴⚪️"),
        ("１２３／３２１／", "- 133 212"),
        (["123", "321", ""], DANGO_GOAL),
        (DANGO_START, "/133/212"),
    ],
)
def test_ways_to_write_one_problem(start, goal):
    assert fp.solve_dango(start, goal).moves == fp.solve_dango(DANGO_START, DANGO_GOAL).moves


def test_start_and_goal_are_read_by_one_rule():
    assert fp.solve_dango("red/green/blue", "red green//blue", capacity=3).start == [
        ["red"],
        ["green"],
        ["blue"],
    ]


@pytest.mark.parametrize("keywords", [{}, {"capacity": 3, "bottom_first": False}])
def test_positions_read_alone_agree_with_those_read_together(keywords):
    texts = [
        *["123/321/", "- 133 212", "1 2 3/3 2 1/", "1,2/3,3/2,1", "12/3 3/21", "120/330/210"],
        *["[[1, 2, 3], [3, 2, 1], []]", '[["1", "3"], ["3", "2"], ["1", "2"]]', "[[1, 2], [3"],
        *["red/green/blue", "red green//blue", "RED/RED/", "ab/ba/", "a b/b a/", "12\n33\n21"],
        *["1/2/3", "12/3/", "2024-01-02", "1 2|3 3/2 1", "", "1/" * 40],
    ]
    options = DangoOptions(**keywords)

    def outcome(read, *positions):
        try:
            return read(*positions, options)
        except fp.PuzzleError as error:
            return type(error), str(error)

    for start, goal in product(texts, repeat=2):
        with mock.patch.object(pair_text, "_read_alone", return_value=None):
            together = outcome(read_problem, start, goal)
        assert outcome(read_problem, start, goal) == together


def test_digits_are_never_names():
    assert fp.solve_dango("/21/3", "/3/21", capacity=(1, 2, 3)).start == [[], ["2", "1"], ["3"]]


@pytest.mark.parametrize(
    ("start", "goal", "message"),
    [
        ("red/green/blue", "blue/red/green", "ambiguous.*list form"),
        ("1/2/2003", "3/2/1", "date"),
        ("2003-01-02", "3/2/1", "date"),
        ("01/02/03", "02/01/03", "date"),
        ("1234//", "//1234", "skewer 0 of the start is overfull"),
        ("12/3/", "12/3", "3 skewers but the goal has 2"),
        ("12/3/", "12/4/", "'3': 1 in the start, 0 in the goal"),
        ([[[1]], []], [[], [[1]]], "not hashable"),
        ([1, 2], [2, 1], "list of balls for skewer 0"),
        ("[" * 50_000, "1/", "nested too deep"),
        ("RG;B;", "B;;RG", "split skewers with /"),
        ("3 3|2|2 1 1", "3 1 3|1 2|2", "split skewers with /"),
        ("1 2;3 4", "3 2;1 4", "split skewers with /"),
        ("R;G/B/", "G;R/B/", "';' is not a ball"),
        (["R|G", "B", ""], ["G|R", "B", ""], "is not a ball"),
        ("", "1/", "empty"),
        (None, "1/", "list of skewers"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(start, goal, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        fp.solve_dango(start, goal, capacity=3)


def test_capacity_must_fit_the_skewers():
    with pytest.raises(fp.InvalidInputError, match="2 heights for 3 skewers"):
        fp.solve_dango("1//", "//1", capacity=(1, 2))
    with pytest.raises(fp.InvalidInputError, match="write 3,2,1"):
        fp.solve_dango("1//", "//1", capacity="321")


def test_size_limits_are_named():
    with pytest.raises(fp.LimitError, match="16 skewers"):
        dango.legal_moves([[1]] * 17)
    with pytest.raises(fp.LimitError, match="64 balls"):
        dango.legal_moves([[1] * 33] * 2, capacity=40)


LABELS = (
    st.integers(-5, 300)
    | st.sampled_from(["a", "e", "R", "a-b", "/", "[", "'", "red", "なし", "赤", "３"])
    | st.text(max_size=4)
).filter(lambda label: not is_padding(label, None))


@given(st.lists(st.lists(LABELS, max_size=3), min_size=1, max_size=4))
def test_format_reads_back(skewers):
    back = dango.apply(
        dango.format(skewers, bottom_first=False), [], capacity=3, bottom_first=False
    )
    assert [list(map(str, s)) for s in back] == [list(map(str, s)) for s in skewers]


@pytest.mark.parametrize("sign", ";|")
def test_separator_is_a_ball_only_in_the_list_form(sign):
    options = {"capacity": 3, "bottom_first": False}
    batch = dango.solve_batch([f"R{sign}G/B/"] * 3, [f"G{sign}R/B/"] * 3, **options)
    assert list(batch.status) == ["invalid"] * 3
    with pytest.raises(fp.InvalidInputError, match="split the names with commas"):
        dango.analyze(balls=sign.join("RGB"), capacity=3)
    start = [[sign, "R"], [], []]
    assert len(dango.solve(dango.format(start, **options), [["R"], [sign], []], **options)) == 1
