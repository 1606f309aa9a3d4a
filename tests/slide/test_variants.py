"""Pushes, open cells and repeated labels: every method against the reference, and each other."""

import math
import pickle
from collections import Counter

import numpy as np
import pytest
import reference
from helpers import shared_rows
from variants import METRICS, as_reference, check_reaches, random_question, table_kernel

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.slide._domain import SlideDomain
from fastpuzzle.slide._goals import goal_of
from fastpuzzle.slide._groups import run_of
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._search.checksums import PINNED
from fastpuzzle.slide._search.ida.tiers import manhattan_kernel
from fastpuzzle.slide._search.variants import relabellings, small, tiers
from fastpuzzle.slide._search.variants.boundaries import boundary_kernel
from fastpuzzle.slide._search.variants.space import VariantSpace
from fastpuzzle.slide._search.variants.tables import spec_for
from fastpuzzle.slide._variant import distinct_tiles

each_metric = pytest.mark.parametrize("metric", METRICS)


def check_against_reference(start, goal, metric):
    paths = list(reference.paths_to_any(start, goal, reference.SLIDE_RULES[metric]))
    assert slide.is_solvable(start, goal) == bool(paths)
    batch = slide.solve_batch([start], goals=[goal], metric=metric)
    if not paths:
        assert batch.status[0] == "unsolvable"
        with pytest.raises(fp.UnsolvableError):
            slide.solve(start, goal, metric=metric)
        return
    solution = slide.solve(start, goal, metric=metric)
    assert (as_reference(solution), solution.optimal) == (paths[0], True)
    assert (batch[0], batch.lengths[0], solution.lower_bound) == (solution, *[len(paths[0])] * 2)
    check_reaches(solution, start, goal)
    assert list(map(as_reference, slide.all_solutions(start, goal, metric=metric))) == paths
    assert slide.count_solutions(start, goal, metric=metric) == len(paths)
    firsts = list(dict.fromkeys(path[0] for path in paths if path))
    assert slide.best_moves(start, goal, metric=metric) == [tile for _, _, tile in firsts]
    mask = slide.best_moves_batch([start], goal, metric=metric)[0]
    assert mask.tolist() == [any(move[0] == letter for move in firsts) for letter in "UDLR"]


@each_metric
@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 2)])
def test_any_tiny_board_agrees_with_the_reference(shape, metric):
    for seed in range(80):
        check_against_reference(*random_question(shape, seed), metric)


@each_metric
@pytest.mark.parametrize(
    "shape", [(2, 4), (3, 3), (5, 2), (3, 4), (2, 7), (5, 3), (4, 4), (2, 8), (5, 5), (6, 7)]
)
def test_scrambled_boards_agree_with_the_reference(shape, metric):
    walk = 9 if metric == "single" else 6 if math.prod(shape) <= 16 else 4
    for seed in range(8):
        start, goal = random_question(shape, seed, walk=walk, metric=metric)
        check_against_reference(start, goal, metric)


def runs_with_variants(shape, metric, count, **options):
    for seed in range(count):
        start, goal = random_question(shape, seed, metric=metric, **options)
        checked = SlideOptions(goal=goal)
        board = SlideDomain.parse(start, checked).start
        target = goal_of(board, checked.rules.goal)
        if target.can_be_reached_by(board) and (run := run_of(board, target, metric)).variant:
            yield run


def first_path(kernels, run):
    attempt = ida.solve(kernels, run.goal_cells[0], math.inf)
    return attempt.codes, attempt.lower_bound


def by_breadth(run, pool):
    assert small.is_small(run.variant)
    return first_path([small.distance_kernel(run.variant, pool.token, ida.UNLIMITED)], run)


@each_metric
@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((2, 3), {}),
        ((4, 2), {}),
        ((3, 3), {}),
        ((2, 5), {}),
        ((3, 4), {"colours": 3}),
        ((4, 4), {"colours": 2, "max_open": 4}),
        ((5, 4), {"colours": 2, "max_open": 0, "walk": 18}),
    ],
)
def test_the_table_search_agrees_with_the_breadth_first_one(shape, options, metric):
    runs = [
        r for r in runs_with_variants(shape, metric, 10, **options) if small.is_small(r.variant)
    ]
    assert len(runs) >= 3
    with ThreadPool(3) as pool:
        for run in runs:
            expected = by_breadth(run, pool)
            for hard_nodes in (ida.UNLIMITED, 0):
                assert first_path([table_kernel(run.variant, pool, hard_nodes)], run) == expected


@each_metric
@pytest.mark.parametrize("shape", [(2, 4), (3, 3)])
def test_the_searches_without_colours_agree_with_the_breadth_first_one(shape, metric):
    pool, relabelled = ThreadPool(1), 0

    def plain(goal_blank):
        return [manhattan_kernel(shape, goal_blank, pool.token, ida.UNLIMITED)]

    for run in runs_with_variants(shape, metric, 25):
        variant, expected = run.variant, by_breadth(run, pool)
        assert first_path([boundary_kernel(variant, pool.token, ida.UNLIMITED)], run) == expected
        if metric == "single" and relabellings.count_plain_goals(variant) <= 720:
            kernel = relabellings.RelabellingKernel(pool.token, ida.UNLIMITED, variant, plain)
            assert first_path([kernel], run) == expected
            relabelled += 1
    assert relabelled >= 5 * (metric == "single")


@each_metric
@pytest.mark.parametrize("shape", [(4, 4), (3, 5), (8, 2), (5, 5), (4, 8)])
def test_tables_agree_with_the_boundaries_on_larger_boards(shape, metric):
    with ThreadPool(2) as pool:
        for run in runs_with_variants(shape, metric, 4, walk=16 if metric == "single" else 9):
            expected = first_path([boundary_kernel(run.variant, pool.token, ida.UNLIMITED)], run)
            assert first_path([table_kernel(run.variant, pool, 1000)], run) == expected


@pytest.mark.parametrize("goal", ["1 2 3/4 4 4/1 1 0", "1 ? ?/2 3 ?", "1 2/2 0/? ?/3 3"])
def test_every_entry_of_a_table(goal):
    """With pushes, an entry is one push more than the nearest board of its state and row."""
    target = SlideOptions(goal=goal).rules.goal
    for metric in METRICS:
        variant, pool = target.variant(metric), ThreadPool(1)
        space, (rows, cols) = VariantSpace(variant), variant.shape
        numbers = small.search_from_goals(space, variant).layer_numbers(pool, math.inf)
        distances = (numbers - 1).reshape(rows, cols, -1)
        expected = distances.reshape(rows * cols, -1)
        if metric == "multi":
            expected = distances.min(axis=1) + 1
        assert spec_for(variant).build(pool).tolist() == expected.T.ravel().tolist()


def test_goals_that_mirror_each_other_share_the_pinned_tables():
    for corner in (0, 3, 12, 15):
        largest = tiers.AbstractionTiers(distinct_tiles((4, 4), corner, "multi")).specs[-1]
        assert {spec.name for spec in largest} == {name for name in PINNED if "multi" in name}


def published_counts(shape):
    rows = shared_rows("multi_tile_distance_counts.csv")
    return [int(row["count"]) for row in rows if (int(row["rows"]), int(row["cols"])) == shape]


@pytest.mark.parametrize(
    "shape",
    [
        *[(2, 2), (2, 3), (2, 4), (3, 3), (2, 5)],
        *(pytest.param(shape, marks=pytest.mark.large_tables) for shape in [(3, 4), (2, 6)]),
    ],
)
def test_pushes_by_distance_are_as_published(shape):
    published = published_counts(shape)  # first, as it may skip
    assert slide.analyze(shape, metric="multi", time_limit=None).counts == published


@pytest.mark.large_tables
def test_every_published_4x4_length():
    rows = shared_rows("multi_tile_4x4.csv")
    batch = slide.solve_batch([row["board"] for row in rows], metric="multi", time_limit=None)
    assert batch.lengths.tolist() == [int(row["shortest"]) for row in rows]
    assert all(slide.apply(s.start, s) == slide.goal((4, 4)) for s in batch)


@each_metric
@pytest.mark.parametrize(
    ("goal", "solved"),
    [
        ("1 1 2/2 3 0", ((1, 1, 2), (2, 3, 0))),
        ("1 2 3/? ? 0", ((1, 2, 3), (4, 4, 0))),
        ("1 ?/2 ?/1 ?", ((1, 4), (2, 4), (1, 0))),
    ],
)
def test_analysis_counts_boards_that_look_alike_once(goal, solved, metric):
    rules, wanted = reference.SLIDE_RULES[metric], [row.split() for row in goal.split("/")]
    wanted = [[cell if cell == "?" else int(cell) for cell in row] for row in wanted]
    boards = reference.distances_from(solved, rules)
    expected = Counter(len(next(reference.paths_to_any(board, wanted, rules))) for board in boards)
    analysis = slide.analyze((len(solved), len(solved[0])), goal=goal, metric=metric)
    assert dict(enumerate(analysis.counts)) == expected
    assert analysis.states == len(boards)
    lengths = slide.solve_batch(analysis.hardest, goal, metric=metric).lengths
    assert lengths.tolist() == [analysis.diameter] * analysis.counts[-1]


def test_a_partial_goal_brings_larger_boards_within_reach_of_analysis():
    assert slide.analyze((4, 4), goal="row").states == math.perm(16, 5)
    with pytest.raises(fp.LimitError, match="too many positions.*520,000,000"):
        slide.analyze((5, 5), goal="fringe")
    with pytest.raises(fp.LimitError, match=r"the limit is 12 cells$"):
        slide.analyze((4, 4), metric="multi")


def test_distances_in_pushes():
    found = slide.distances("1 2 3/4 5 0", metric="multi")
    assert dict(found.items()) == reference.distances_from(
        ((1, 2, 3), (4, 5, 0)), reference.push_moves
    )
    assert (found["1 2 3/0 4 5"], "2 1 3/4 5 0" in found) == (1, False)


@each_metric
@pytest.mark.parametrize(
    ("shape", "goal", "length"),
    [
        ((3, 3), "last", 12),
        ((3, 3), "row", 9),
        ((2, 4), "A A B B/C C ? ?", 7),
        ((4, 4), "last", 11),
        ((4, 4), "fringe", 13),
        ((4, 4), "1 1 2 2/1 1 2 2/3 3 4 4/3 3 4 0", 10),
        ((6, 6), "row", 5),
    ],
)
def test_generated_boards_have_their_length(shape, goal, length, metric):
    options = {"goal": goal, "metric": metric}
    boards = slide.generate(12, shape, length=length, unique=True, seed=3, **options)
    assert slide.solve_batch(boards, **options).lengths.tolist() == [length] * 12
    assert len(set(map(str, boards.tolist()))) == 12
    fewer = slide.generate(5, shape, length=length, unique=True, seed=3, **options)
    assert fewer.tolist() == boards[:5].tolist()
    walked = slide.solve_batch(slide.generate(30, shape, walk=3, seed=3, **options), **options)
    assert walked.lengths.min() >= 0
    assert walked.lengths.max() <= 3
    assert goal != "last" or set(walked.lengths.tolist()) == {3}


@pytest.mark.parametrize(
    ("goal", "count"), [("1 1 2/2 2 0", 60), ("row", 720), ("1 2 3/4 ? ?", 360)]
)
def test_every_solvable_board_can_be_generated(goal, count):
    boards = slide.generate(count, (2, 3), goal=goal, unique=True, seed=1)
    assert len({board.tobytes() for board in boards}) == count
    assert slide.solve_batch(boards, goal).ok.all()
    with pytest.raises(fp.InvalidInputError, match=f"only {count} exist"):
        slide.generate(count + 1, (2, 3), goal=goal, unique=True)


@each_metric
@pytest.mark.parametrize("shape", [(2, 6), (4, 4), (3, 7), (9, 2), (6, 6), (9, 8), (17, 16)])
def test_any_variant_is_solved_without_proof(shape, metric):
    for seed in range(12 if math.prod(shape) < 100 else 3):
        start, goal = random_question(shape, seed, max_open=[0, 2, math.prod(shape) - 1][seed % 3])
        if slide.is_solvable(start, goal):
            for limit in (0, None):
                solution = slide.solve(
                    start, goal, metric=metric, optimal=False, effort=0, time_limit=limit
                )
                check_reaches(solution, start, goal)
                assert solution.lower_bound <= len(solution)


def test_a_search_that_counts_pushes_beats_squeezing():
    boards = slide.generate(6, (6, 6), seed=2)
    pushed, stepped = (
        slide.solve_batch(boards, metric=metric, optimal=False, effort=1)
        for metric in ("multi", "single")
    )
    squeezed = sum(np.count_nonzero(np.diff(list(s.codes))) + 1 for s in stepped)
    assert pushed.lengths.tolist() == list(map(len, pushed))
    assert pushed.lengths.sum() < 0.9 * squeezed


def test_a_partial_goal_leaves_the_rest_of_a_large_board_alone():
    [board] = slide.generate(1, (40, 40), seed=1)
    solution = slide.solve(board, "row", optimal=False)
    assert solution.goal[0] == list(range(1, 41))
    assert len(solution) < 40 * 6 * 40


@each_metric
def test_a_search_that_runs_out_has_a_bound_and_a_fallback(metric):
    [board] = slide.generate(1, (6, 6), seed=1).tolist()
    with pytest.raises(fp.LimitError, match="time limit") as caught:
        slide.solve(board, "fringe", metric=metric, time_limit=0.02)
    check_reaches(caught.value.best, board, slide.goal((6, 6), "fringe"))
    assert 0 < caught.value.lower_bound <= len(caught.value.best)


@each_metric
@pytest.mark.parametrize("goal", ["last", "fringe", "1 1 1 2 2 2/" * 5 + "3 3 3 3 3 0"])
def test_a_hint_is_never_worse_than_going_back(goal, metric):
    options = {"goal": goal, "metric": metric}
    [board] = slide.generate(1, (6, 6), seed=4, **options)
    good = slide.solve(board, optimal=False, effort=3, **options)
    for _, astray in reference.SLIDE_RULES[metric](good.states()[3]):
        hint = slide.solve(astray, optimal=False, effort=0, previous=good, **options)
        assert len(hint) <= len(good) - 3 + 1
        assert reference.meets(
            slide.apply(astray, hint, goal=goal),
            slide.goal((6, 6), goal) if goal.isalpha() else good.goal,
        )
    other = {"goal": goal, "metric": "multi" if metric == "single" else "single"}
    with pytest.raises(fp.InvalidInputError, match="previous has the metric"):
        slide.solve(board, optimal=False, previous=good, **other)


def test_pushes_keep_a_byte_for_each_step_and_survive_a_pickle():
    boards = ["0 1 2/4 5 3/7 8 6", "1 2 3/4 5 6/8 7 0", "1 2 3/4 5 6/0 7 8"]
    batch = pickle.loads(pickle.dumps(slide.solve_batch(boards, metric="multi")))
    assert (batch.lengths.tolist(), batch.offsets.tolist()) == ([2, -1, 1], [0, 4, 4, 6])
    solution = pickle.loads(pickle.dumps(batch[0]))
    assert (solution.moves, solution.codes, solution.metric) == ([2, 6], b"\3\3\1\1", "multi")
    assert solution.directions("tile", compact=True) == "L2U2"
    assert solution != slide.solve(boards[0])
    partial = slide.solve(boards[0], "row")
    assert pickle.loads(pickle.dumps(partial)).goal == [[1, 2, 3], [4, 5, 0], [7, 8, 6]]
