"""The searches for courses, against plain Python twins."""

import heapq
import json
import math
from collections import deque
from functools import cache
from itertools import count

import pytest
import reference
from helpers import ANTIPODE, HARDEST_3X3

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle._runtime.memory import reserved

HEURISTICS = "misplaced", "manhattan", "linear-conflict", "pattern"


def successors(board, path):
    """The blank goes up, down, left and right. No move undoes the last."""
    return [(tile, after) for tile, after in reference.slide_moves(board) if [tile] != path[-1:]]


def breadth_first(start, goal, _heuristic):
    queue, reached = deque([(start, [])]), {start}
    expanded, nodes, frontier = 0, 1, 1
    while (node := queue.popleft())[0] != goal:
        expanded += 1
        for tile, after in successors(*node):
            nodes += 1
            if after not in reached:
                reached.add(after)
                queue.append((after, [*node[1], tile]))
        frontier = max(frontier, len(queue))
    return node[1], expanded, nodes, frontier


def a_star(start, goal, heuristic):
    queue, fewest, ages = [(heuristic(start), heuristic(start), 0, start, [])], {start: 0}, count(1)
    expanded, nodes, frontier = 0, 1, 1
    while True:
        *_, board, path = heapq.heappop(queue)
        if len(path) > fewest[board]:
            continue
        if board == goal:
            return path, expanded, nodes, frontier
        expanded += 1
        for tile, after in successors(board, path):
            nodes += 1
            if len(path) + 1 < fewest.get(after, math.inf):
                fewest[after], h = len(path) + 1, heuristic(after)
                heapq.heappush(queue, (fewest[after] + h, h, next(ages), after, [*path, tile]))
        frontier = max(frontier, len(queue))


def ida_star(start, goal, heuristic):
    expanded = nodes = frontier = 0

    def visit(board, path):
        nonlocal expanded, nodes, frontier
        nodes, frontier = nodes + 1, max(frontier, len(path) + 1)
        if (f := len(path) + heuristic(board)) > threshold:
            exceeding.append(f)
            return None
        if board == goal:
            return path
        expanded += 1
        found = (visit(after, [*path, tile]) for tile, after in successors(board, path))
        return next((each for each in found if each is not None), None)

    threshold, exceeding = heuristic(start), []
    while (path := visit(start, [])) is None:
        threshold, exceeding = min(exceeding), []
    return path, expanded, nodes, frontier


TWINS = {"bfs": breadth_first, "astar": a_star, "idastar": ida_star}


@pytest.mark.parametrize(
    ("algorithm", "heuristic"),
    [("bfs", "manhattan"), *((each, name) for each in ("astar", "idastar") for name in HEURISTICS)],
)
@pytest.mark.parametrize(
    ("shape", "goal", "longest"),
    [((3, 3), "last", 16), ((2, 3), "first", 21), ((4, 3), "first", 14), ((6, 5), "last", 9)],
    ids=str,
)
def test_the_counts_are_the_twins(algorithm, heuristic, shape, goal, longest):
    longest *= 2 if shape == (4, 3) and heuristic == "pattern" else 1
    estimate = cache(lambda board: slide.estimate(board, goal, heuristic=heuristic))
    target = reference.frozen(slide.goal(shape, goal))
    boards = slide.generate(longest + 1, shape, goal=goal, length=range(longest + 1), seed=1)
    for length, board in enumerate(map(reference.frozen, boards.tolist())):
        found = slide.search(board, goal, algorithm=algorithm, heuristic=heuristic)
        assert found == fp.SearchResult(*TWINS[algorithm](board, target, estimate))
        assert len(found.moves) == length


def test_labels_are_kept():
    assert slide.search("ABC/D_E/GHF").moves == ["E", "F"]


@pytest.mark.parametrize(
    ("board", "options", "error", "message"),
    [
        ("2 1/3 0", {}, fp.UnsolvableError, "cannot reach"),
        ("1 2/0 3", {"algorithm": "dfs"}, fp.InvalidInputError, 'must be "bfs", "astar" or'),
        ("1 2/0 3", {"heuristic": "euclid"}, fp.InvalidInputError, "heuristic must be"),
        (HARDEST_3X3, {"goal": "row"}, fp.InvalidInputError, "a goal without"),
        *(
            (ANTIPODE, {"algorithm": name, "time_limit": 0}, fp.LimitError, "time limit")
            for name in TWINS
        ),
    ],
)
def test_what_cannot_be_searched(board, options, error, message):
    with pytest.raises(error, match=message):
        slide.search(board, **options)


def test_the_memory_budget_is_kept_and_given_back(monkeypatch):
    before = reserved()
    monkeypatch.setenv("FASTPUZZLE_MEMORY", f"{before // 10**6 + 20}MB")
    with pytest.raises(fp.LimitError, match="memory ran out") as caught:
        slide.search(ANTIPODE, algorithm="bfs")
    assert (reserved() <= before, caught.value.best) == (True, None)


def test_compare_has_each_pair(cli):
    rows = json.loads(cli("slide", "compare", HARDEST_3X3, "--json")[1])["searches"]
    assert len({(row["algorithm"], row["heuristic"]) for row in rows}) == 9
    for row in rows:
        options = {"algorithm": row["algorithm"], "heuristic": row["heuristic"] or "manhattan"}
        assert (row["length"], row["nodes"]) == (31, slide.search(HARDEST_3X3, **options).nodes)


def test_compare_goes_on_after_a_limit(cli):
    [board] = slide.generate(1, (6, 6), length=24, seed=1)
    code, text, _ = cli("slide", "compare", slide.format(board), "--time-limit=0.05")
    lines = text.splitlines()
    assert (code, "time limit" in lines[2], lines[-1].split()[2]) == (0, True, "24")
