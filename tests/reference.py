"""A plain breadth-first solver for all puzzles. It shares no code with the package.

To put a new puzzle under the tests in contract/, write its rules here, and add a maker of small
problems to `MAKERS` at the end.
"""

from collections import deque
from collections.abc import Callable
from functools import cache
from itertools import chain, islice, product
from typing import NamedTuple


def slide_moves(board):
    """(tile, board after it) for the blank going up, down, left and right."""
    row, col = next((r, line.index(0)) for r, line in enumerate(board) if 0 in line)
    for to_row, to_col in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
        if 0 <= to_row < len(board) and 0 <= to_col < len(board[0]):
            after = [list(line) for line in board]
            tile = after[to_row][to_col]
            after[row][col], after[to_row][to_col] = tile, 0
            yield tile, frozen(after)


def push_moves(board):
    """((direction, steps, furthest tile), board after it), by direction and then by steps."""
    row, col = next((r, line.index(0)) for r, line in enumerate(board) if 0 in line)
    for direction, (down, right) in zip("UDLR", ((-1, 0), (1, 0), (0, -1), (0, 1)), strict=True):
        after, r, c, steps = [list(line) for line in board], row, col, 0
        while 0 <= r + down < len(board) and 0 <= c + right < len(board[0]):
            tile, steps = after[r + down][c + right], steps + 1
            after[r][c], r, c = tile, r + down, c + right
            after[r][c] = 0
            yield (direction, steps, tile), frozen(after)


def step_moves(board):
    """As `push_moves`, for pushes of one tile."""
    return ((move, after) for move, after in push_moves(board) if move[1] == 1)


SLIDE_RULES = {"single": step_moves, "multi": push_moves}


def meets(board, goal):
    """Whether the board agrees with the goal in every cell that does not hold "?"."""
    pairs = zip(chain(*board), chain(*goal), strict=True)
    return all(wanted in ("?", held) for held, wanted in pairs)


def paths_to_any(start, goal, rules):
    """Every shortest path to a board that meets the goal, in dictionary order."""
    layers, seen = [{frozen(start)}], {frozen(start)}
    while layers[-1] and not (useful := {board for board in layers[-1] if meets(board, goal)}):
        layers.append({after for board in layers[-1] for _, after in rules(board)} - seen)
        seen |= layers[-1]
    distance = dict.fromkeys(useful, 0)
    for steps, layer in enumerate(reversed(layers[:-1]), 1):
        useful = {after for board in useful for _, after in rules(board)} & layer
        distance |= dict.fromkeys(useful, steps)
    return shortest_paths(frozen(start), distance, rules) if distance else iter(())


@cache
def dango_rules(capacities):
    def dango_moves(skewers):
        """((from, to), skewers after it), in order. The top ball is first."""
        for source, balls in enumerate(skewers):
            for target, onto in enumerate(skewers):
                if source != target and balls and len(onto) < capacities[target]:
                    after = list(skewers)
                    after[source], after[target] = balls[1:], balls[:1] + onto
                    yield (source, target), tuple(after)

    return dango_moves


def capacities_of(tubes, capacity):
    return [capacity] * len(tubes) if isinstance(capacity, int) else capacity


@cache
def tubes_rules(rules, capacity):
    def tubes_moves(tubes):
        """((from, to), tubes after it), in order. The top ball is first."""
        for source, balls in enumerate(tubes):
            for target, onto in enumerate(tubes):
                if source == target or not balls or onto[:1] not in ((), balls[:1]):
                    continue
                left, moved = balls, onto
                while left[:1] == balls[:1] and len(moved) < capacities_of(tubes, capacity)[target]:
                    left, moved = left[1:], left[:1] + moved
                    if rules == "ball":
                        break
                if moved != onto:
                    after = list(tubes)
                    after[source], after[target] = left, moved
                    yield (source, target), tuple(after)

    return tubes_moves


def hanoi_moves(pegs):
    """((from, to), pegs after it), in order. The top disc is first."""
    for source, discs in enumerate(pegs):
        for target, onto in enumerate(pegs):
            if discs and (not onto or discs[0] < onto[0]):
                after = list(pegs)
                after[source], after[target] = discs[1:], discs[:1] + onto
                yield (source, target), tuple(after)


def hanoi_position(peg_of_disc, pegs):
    """The discs count from 1, and `peg_of_disc` begins with the smallest."""
    return tuple(
        tuple(disc for disc, own in enumerate(peg_of_disc, 1) if own == peg) for peg in range(pegs)
    )


def is_sorted(tubes, capacity):
    """Where capacities differ, a colour must also be in one tube."""
    heights, colours = capacities_of(tubes, capacity), [tube[0] for tube in tubes if tube]
    return (len(set(heights)) == 1 or len(set(colours)) == len(colours)) and all(
        not tube or list(tube).count(tube[0]) == height
        for tube, height in zip(tubes, heights, strict=True)
    )


def sort_tubes(start, rules, capacity):
    """The first shortest path, or None. Tubes in another order are as far from sorted."""

    def unordered(tubes):
        return tuple(sorted(zip(capacities_of(tubes, capacity), tubes, strict=True)))

    queue, seen = deque([(frozen(start), [])]), {unordered(frozen(start))}
    while queue:
        tubes, path = queue.popleft()
        if is_sorted(tubes, capacity):
            return path
        for move, after in tubes_rules(rules, capacity)(tubes):
            if (key := unordered(after)) not in seen:
                seen.add(key)
                queue.append((after, [*path, move]))
    return None


def frozen(position):
    return tuple(map(tuple, position))


def distances_from(origin, rules, until=None):
    """The distance of every position, or of all up to the layer of `until`."""
    distance = {origin: 0}
    queue = deque([origin])
    while queue and until not in distance:
        position = queue.popleft()
        for _, after in rules(position):
            if after not in distance:
                distance[after] = distance[position] + 1
                queue.append(after)
    return distance


all_distances = cache(distances_from)


def shortest_paths(start, distance, rules):
    """Every shortest path, in dictionary order."""
    if distance[start] == 0:
        yield []
    for move, after in rules(start):
        if distance.get(after) == distance[start] - 1:
            for rest in shortest_paths(after, distance, rules):
                yield [move, *rest]


def solve(start, goal, rules, *, whole_space=False):
    """The first shortest path, or None. `whole_space` keeps the search for later calls."""
    start, goal = frozen(start), frozen(goal)
    distance = all_distances(goal, rules) if whole_space else distances_from(goal, rules, start)
    return next(shortest_paths(start, distance, rules)) if start in distance else None


def replay(start, moves, rules):
    """The position after the moves. An illegal move raises KeyError."""
    position = frozen(start)
    for move in moves:
        position = dict(rules(position))[move]
    return [list(line) for line in position]


class Problem(NamedTuple):
    """A problem so small that every position which its start can reach may be listed."""

    start: tuple
    goal: tuple | None  # None if the puzzle is given none
    options: dict  # the keywords of `solve`
    size: dict  # the further keywords with which `generate` makes problems of the same set
    rules: Callable  # yields (move, position after it), in the order that breaks ties
    is_goal: Callable
    words: dict  # how each move is written; some of them must be illegal in every position


def slide_problem(chance):
    rows, cols = chance.choice([(2, 2), (2, 3), (2, 3), (3, 2)])
    cells, metric = rows * cols, chance.choice(["single", "single", "multi"])

    def grid(tiles):
        return frozen(tiles[first : first + cols] for first in range(0, cells, cols))

    def rules(board):
        return ((tile, after) for (*_, tile), after in SLIDE_RULES[metric](board))

    start, tiles = (chance.sample(range(cells), cells) for _ in range(2))
    goal = chance.choice([None, grid(tiles), grid(tiles), grid(["?", "?", *tiles[2:]])])
    wanted = goal or grid([*range(1, cells), 0])
    words = {tile: str(tile) for tile in range(1, cells)}
    options, size = {"metric": metric}, {"shape": f"{rows}x{cols}"}
    return Problem(grid(start), goal, options, size, rules, lambda b: meets(b, wanted), words)


def stack_problem(chance, start, goal, options, size, rules, is_goal):
    """Choose an order and names for the stacks. The arguments have the top piece first."""
    bottom_first, names = chance.random() < 0.5, chance.choice(["012345", "123456", "ABCDEF"])

    def turned(stacks):
        return frozen(stack[:: -1 if bottom_first else 1] for stack in stacks)

    count_from = int(names[0]) if names.isdigit() else names[0]
    return Problem(
        turned(start),
        goal and turned(goal),
        options | {"bottom_first": bottom_first, "count_from": count_from},
        size,
        lambda stacks: ((move, turned(after)) for move, after in rules(turned(stacks))),
        lambda stacks: is_goal(turned(stacks)),
        {(a, b): f"{names[a]}to{names[b]}" for a, b in product(range(len(start)), repeat=2)},
    )


def dealt_onto(chance, balls, capacities):
    places = [stack for stack, capacity in enumerate(capacities) for _ in range(capacity)]
    places, balls = chance.sample(places, len(balls)), iter(chance.sample(balls, len(balls)))
    return frozen(islice(balls, places.count(stack)) for stack in range(len(capacities)))


def dango_problem(chance):
    capacities = chance.choice([(3, 3), (3, 2, 1), (3, 3, 3), (2, 3, 2), (2, 1, 2, 2)])
    balls = chance.choice(["RGB", "RRGB", "RRGGB"])
    start, goal = (dealt_onto(chance, balls, capacities) for _ in range(2))
    options, size = {"capacity": capacities}, {"balls": balls, "skewers": len(capacities)}
    return stack_problem(chance, start, goal, options, size, dango_rules(capacities), goal.__eq__)


def tubes_problem(chance):
    colours, capacity, spare = chance.choice([(2, 3, 2), (2, 4, 1), (3, 2, 1), (3, 3, 1)])
    rules, heights = chance.choice(["ball", "water"]), [capacity] * colours
    heights.append(chance.choice([0, 0, capacity]))
    start = dealt_onto(chance, "ABC"[:colours] * capacity, heights + [0] * (spare - 1))
    if chance.random() < 0.3:  # a further tube for one ball
        start, capacity, spare = (*start, ()), (*[capacity] * len(start), 1), spare + 1
    options, size = {"rules": rules, "capacity": capacity}, {"colours": colours, "spare": spare}
    moves = tubes_rules(rules, capacity)
    return stack_problem(
        chance, start, None, options, size, moves, lambda t: is_sorted(t, capacity)
    )


def hanoi_problem(chance):
    discs, pegs = chance.choice([(3, 3), (4, 3), (5, 3), (3, 4), (4, 4), (3, 5), (2, 6)])
    start, other = (hanoi_position(chance.choices(range(pegs), k=discs), pegs) for _ in range(2))
    goal = chance.choice([None, other, other])
    wanted, size = goal or hanoi_position([pegs - 1] * discs, pegs), {"discs": discs, "pegs": pegs}
    return stack_problem(chance, start, goal, {}, size, hanoi_moves, wanted.__eq__)


# Each makes a `Problem` from a `random.Random`. The problem may be unsolvable.
MAKERS = {
    "slide": slide_problem,
    "dango": dango_problem,
    "tubes": tubes_problem,
    "hanoi": hanoi_problem,
}
