"""Arrays for learning: estimates, the positions on solutions, ranges of lengths, and counts."""

import pickle
from collections import Counter
from itertools import chain, combinations

import numpy as np
import pytest
import reference
from helpers import boards, manhattan, read_csv, scrambled, shared_rows, shuffled
from hypothesis import given
from hypothesis import strategies as st

import fastpuzzle as fp
from fastpuzzle import dango, slide, tubes

HEURISTICS = "misplaced", "manhattan", "linear-conflict", "pattern"


def misplaced(board, goal):
    return sum(0 != tile != own for tile, own in zip(chain(*board), chain(*goal), strict=True))


def linear_conflict(board, goal):
    """Two moves for each of the fewest tiles whose leaving puts the rest of a line in order."""
    extra = 0
    lines, own_lines = ([*grid, *zip(*grid, strict=True)] for grid in (board, goal))
    for line, own in zip(lines, own_lines, strict=True):
        places = [own.index(tile) for tile in line if tile and tile in own]
        subsets = chain(*(combinations(places, size) for size in range(len(places) + 1)))
        extra += len(places) - max(len(kept) for kept in subsets if list(kept) == sorted(kept))
    return manhattan(board, goal) + 2 * extra


@given(boards([(2, 2), (3, 3), (2, 5), (4, 4), (5, 3), (6, 6)]), st.integers(0, 99))
def test_classic_heuristics_match_plain_python(goal, seed):
    states = [shuffled(len(goal), len(goal[0]), seed), scrambled(goal, 9, seed), goal]
    for heuristic, plain in zip(HEURISTICS, (misplaced, manhattan, linear_conflict), strict=False):
        wanted = [plain(board, goal) for board in states]
        assert slide.estimate(states, goal, heuristic=heuristic).tolist() == wanted
        wanted = [plain(goal, own) for own in states]
        assert slide.estimate([goal] * 3, goals=states, heuristic=heuristic).tolist() == wanted


@pytest.mark.parametrize(
    ("shape", "goal", "walk"),
    [
        ((3, 3), "snail", None),
        ((3, 4), "first", None),
        ((6, 2), "snail", None),
        pytest.param((4, 4), "last", None, marks=pytest.mark.large_tables),
        ((6, 6), "last", 25),
    ],
)
def test_estimates_never_exceed_the_length(shape, goal, walk):
    batch = fp.solve_slide_batch(slide.generate(150, shape, goal=goal, walk=walk, seed=1), goal)
    states, _, remaining = batch.states()
    estimates = [slide.estimate(states, goal, heuristic=name) for name in HEURISTICS]
    assert (np.diff([*estimates, remaining], axis=0) >= 0).all()
    assert (estimates[3] == remaining).all() == (shape == (3, 3))
    assert (estimates[3] > estimates[2]).any() == (shape != (6, 6))


@pytest.mark.parametrize(
    ("shape", "options"),
    [((3, 3), {"metric": "multi"}), ((3, 4), {"metric": "multi"}), ((4, 4), {"goal": "row"})],
)
def test_estimates_of_variants(shape, options):
    starts = slide.generate(100, shape, seed=1, **options)
    estimates = slide.estimate(starts, **options)
    assert (estimates <= fp.solve_slide_batch(starts, **options).lengths).all()
    assert estimates.mean() > 5
    with pytest.raises(fp.InvalidInputError, match='use heuristic="pattern"'):
        slide.estimate(starts, heuristic="manhattan", **options)


def test_one_board_or_a_faulty_one():
    assert slide.estimate("867254301") == slide.estimate([[8, 6, 7], [2, 5, 4], [3, 0, 1]]) == 31
    assert slide.estimate(["1 2/0 3", "1 1/2 0", "2 1/3 0"]).tolist() == [1, -1, 4]
    with pytest.raises(fp.InvalidInputError, match="heuristic must be"):
        slide.estimate([], heuristic="best")


def listed(batch):
    rows = [row for row in range(len(batch)) if batch.ok[row]]
    walks = [(row, batch[row].states()) for row in rows]
    return [(s, row, len(walk) - 1 - n) for row, walk in walks for n, s in enumerate(walk)]


@pytest.mark.parametrize("options", [{}, {"metric": "multi"}, {"goal": "row"}, {"blank": 5}])
def test_states_of_boards(options):
    starts = slide.generate(700, (2, 3), seed=1, **options).tolist()
    starts[3:5] = "x", [[2, 1, 3], [4, 5, 0]]
    batch = fp.solve_slide_batch(starts, **options)
    assert list(zip(*(each.tolist() for each in batch.states()), strict=True)) == listed(batch)


def test_states_keep_each_rows_labels_and_order():
    batch = fp.solve_slide_batch(["1 2/0 3", "A B/_ C", "0 2/1 3"])
    assert list(zip(*(each.tolist() for each in batch.states()), strict=True)) == listed(batch)
    assert [len(each) for each in fp.solve_slide_batch(["x"]).states()] == [0, 0, 0]
    with pytest.raises(fp.InvalidInputError, match="one size"):
        fp.solve_slide_batch(["1 2/0 3", "123456708"]).states()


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


@pytest.mark.parametrize(
    ("shape", "lengths"), [((3, 3), range(10, 21)), ((4, 4), range(30, 9, -10))]
)
def test_a_range_of_lengths(shape, lengths):
    starts = slide.generate(100, shape, length=lengths, unique=True, seed=1)
    assert fp.solve_slide_batch(starts).lengths.tolist() == ([*lengths] * 100)[:100]
    assert len(np.unique(starts, axis=0)) == 100
    assert (slide.generate(7, shape, length=lengths, unique=True, seed=1) == starts[:7]).all()


def test_ranges_on_the_command_line(cli):
    code, out, _ = cli("dango", "generate", 9, "--length", "2-4", "--seed", 1)
    rows = read_csv(out)
    assert (code, [len(fp.solve_dango(r["start"], r["goal"])) for r in rows]) == (0, [2, 3, 4] * 3)
    out = cli("slide", "generate", 6, "--length", "10-12")[1]
    assert Counter(len(fp.solve_slide(r["board"])) for r in read_csv(out)) == {10: 2, 11: 2, 12: 2}
    assert "from 0 to 31" in cli("slide", "generate", 9, "--length", "30-33")[2]


def test_counts_of_shortest_solutions(cli):
    options, rules = {"capacity": (3, 2, 1)}, reference.dango_rules((3, 2, 1))
    problems = dango.generate(50, "RGB", count_solutions=True, seed=1, **options)
    assert [p[:2] for p in problems] == dango.generate(50, "RGB", seed=1, **options)
    starts, goals, counts = zip(*problems, strict=True)
    for start, goal, count in problems:
        distance = reference.all_distances(reference.frozen(goal), rules)
        assert (
            len(list(reference.shortest_paths(reference.frozen(start), distance, rules))) == count
        )
    batch = fp.solve_dango_batch(
        [*starts, "?"], goals=[*goals, "?"], count_solutions=True, **options
    )
    assert pickle.loads(pickle.dumps(batch)).shortest_paths.tolist() == [*counts, -1]
    assert fp.solve_dango_batch(starts, goals=goals, **options).shortest_paths is None
    dealing = "--balls", "RGB", "--capacity", "3,2,1", "--seed", 1, "--count-solutions"
    rows = read_csv(cli("dango", "generate", 50, *dealing)[1])
    assert tuple(int(row["shortest_paths"]) for row in rows) == counts


def test_counts_for_the_tower_of_london(cli):
    rows = shared_rows("tower_of_london.csv")
    typed = "start,goal\n" + "".join("{start},{goal}\n".format(**row) for row in rows)
    out = cli("dango", "batch", "-", "--capacity", "1,2,3", "--count-solutions", typed=typed)[1]
    assert [row["shortest_paths"] for row in read_csv(out)] == [r["shortest_paths"] for r in rows]


def test_one_faulty_board_is_not_taken_for_a_batch_of_its_rows():
    with pytest.raises(fp.InvalidInputError, match="duplicate tile 15"):
        slide.estimate([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 15, 15, 0]])
    assert slide.estimate([[1, 2, 3, 0], [1, 2, 0, 3]]).tolist() == [0, 1]
