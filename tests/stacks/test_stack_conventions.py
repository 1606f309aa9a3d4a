"""The order, the padding and the names of stacks, which the stack puzzles read alike."""

import copy
import io
import pickle
import random

import pytest
from helpers import DANGO_GOAL, DANGO_START

import fastpuzzle as fp
from fastpuzzle import dango, tubes

LEVEL, LISTS = "112/233/231/", [[1, 1, 2], [2, 3, 3], [2, 3, 1], []]  # top ball first
TURNED = [tube[::-1] for tube in LISTS]
ORDER_IS_NEEDED = "--bottom-first or --top-first"
MOVES = tubes.solve(LEVEL, rules="water").moves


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


def listed(batch):
    rows = [row for row in range(len(batch)) if batch.ok[row]]
    walks = [(row, batch[row].states()) for row in rows]
    return [(s, row, len(walk) - 1 - n) for row, walk in walks for n, s in enumerate(walk)]


@pytest.mark.parametrize("bottom_first", [False, True])
@pytest.mark.parametrize(
    ("puzzle", "labels", "padding"),
    [("dango", [0, 1, 1, 2], -1), ("ball", "ABC", ""), ("water", [(1,), 2, "c"], None)],
)
def test_states_of_stacks(puzzle, labels, padding, bottom_first):
    options = {"bottom_first": bottom_first}
    if puzzle == "dango":
        options["capacity"] = 3, 2, 2
        starts, goals = zip(*dango.generate(60, labels, seed=1, **options), strict=True)
        batch = fp.solve_dango_batch(["?", *starts], goals=["?", *goals], **options)
    else:
        levels = tubes.generate(60, labels, rules=puzzle, seed=1, **options)
        batch = fp.solve_tubes_batch(["?", *levels], rules=puzzle, **options)
    states, rows, remaining = batch.states()

    def padded(stack):
        room = [padding] * (states.shape[2] - len(stack))
        return stack + room if bottom_first else room + stack

    wanted = [(list(map(padded, state)), row, left) for state, row, left in listed(batch)]
    assert list(zip(states.tolist(), rows, remaining, strict=True)) == wanted


def test_generated_positions_need_no_options_in_python():
    for start, goal in dango.generate(9, "1123", capacity=(4, 2, 1), length=5, bottom_first=True):
        assert len(dango.solve(start, goal)) == 5
    levels = tubes.generate(9, 4, rules="water", bottom_first=True, seed=1)
    assert tubes.solve_batch(levels).lengths.tolist() == [level.par for level in levels]


def is_refused(text, **options):
    """No time is given to search, as the first rows are judged before any is solved."""
    summary = fp.solve_file(io.StringIO(text), io.StringIO(), time_limit=0, threads=1, **options)
    return summary.counts["invalid"] > 0


@pytest.mark.parametrize("balls", ["112233", "001122", "RGB", "012", "0011x"])
def test_right_files_of_skewers_are_never_refused(balls):
    chance = random.Random(balls)
    for seed in range(100):
        capacity = None if len(balls) == 6 else chance.choice([(3, 2, 1), 2, 3])
        count, walk = chance.choice([1, 2, 5, 40]), chance.choice([None, 1, 2])
        pairs = dango.generate(count, balls, capacity=capacity, walk=walk, seed=seed)
        rows = [",".join(map(dango.format, pair)) for pair in pairs]
        assert not is_refused("\n".join(["start,goal", *rows]), puzzle="dango", capacity=capacity)


@pytest.mark.parametrize("colours", ["012", "ABCD"])
def test_right_files_of_levels_are_never_refused(colours):
    chance = random.Random(colours)
    for seed in range(60):
        levels = tubes.generate(chance.choice([1, 2, 9]), colours, rules="ball", seed=seed)
        played = [chance.choice(tubes.solve(level).states()) for level in levels]
        text = "\n".join(["tubes", *map(tubes.format, played)])
        assert not is_refused(text, puzzle="tubes", rules="water")


@pytest.mark.parametrize(
    ("module", "ends", "options"),
    [
        (dango, ([[3, 2, 1], [], []], [[], [], [3, 2, 1]]), {"capacity": 3}),
        (tubes, ([[1, 2], [2, 1], []],), {"rules": "ball"}),
    ],
    ids=["dango", "tubes"],
)
def test_a_named_line_may_hold_a_list(module, ends, options):
    texts = ["\n".join(f"Stack {n}: {stack}" for n, stack in enumerate(end)) for end in ends]
    expected = module.solve(*ends, bottom_first=True, **options)
    assert module.solve(*texts, bottom_first=True, **options).moves == expected.moves
