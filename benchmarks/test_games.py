"""What players and game makers ask for: advice, reviews, difficulty and short tubes."""

import random
import statistics

import pytest
import reference
from helpers import dealt
from measuring import clocked, seconds, shown

import fastpuzzle as fp
from fastpuzzle import tubes

GAME = {"rules": "water", "capacity": 4, "bottom_first": False}


def wins(level, choose):
    """Play with all but the top balls hidden. `choose` gives the next moves, or None."""
    hidden = [max(0, len(tube) - 1) for tube in level]
    while True:
        seen = [tube[: len(tube) - n] + ["?"] * n for tube, n in zip(level, hidden, strict=True)]
        if (
            len({ball for tube, n in zip(level, hidden, strict=True) if n for ball in tube[-n:]})
            < 2
        ):
            return tubes.is_solvable(level)  # the counts tell the rest
        if (moves := choose(seen)) is None:
            return False
        level = tubes.apply(level, moves, **GAME)
        hidden = [min(n, max(0, len(tube) - 1)) for tube, n in zip(level, hidden, strict=True)]


def any_way_to_uncover(seen, chance):
    """A random move that uncovers a ball, or else a random one of the shortest ways to do so."""
    layer = {reference.frozen(seen): []}
    reached, rules = set(layer), reference.tubes_rules("water", 4)
    while layer:
        steps = [(after, [*path, move]) for p, path in layer.items() for move, after in rules(p)]
        if ways := [path for after, path in steps if after[path[-1][0]][:1] == ("?",)]:
            return chance.choice(ways)
        layer = {after: path for after, path in steps if after not in reached}
        reached |= layer.keys()
    return None


@pytest.mark.parametrize("colours", [9, 12])
def test_hidden_balls(colours, report):
    levels, times = tubes.generate(200, colours, rules="water", seed=1), []
    chance = random.Random(1)

    def advised(seen):
        try:
            took, advice = clocked(tubes.advise, seen, **GAME)
        except fp.UnsolvableError:
            return None
        times.append(took)
        return advice.moves

    ours = statistics.mean(wins(level, advised) for level in levels)
    plain = statistics.mean(
        wins(level, lambda s: any_way_to_uncover(s, chance)) for level in levels
    )
    report(
        f"200 solvable levels of {colours} colours and 2 spare tubes, only the top balls shown",
        f"following `advise` wins {ours:.1%}",
        f"any move that uncovers a ball wins {plain:.1%}",
    )
    report(
        "one `advise` in those games",
        f"{shown(statistics.mean(times))}, at most {shown(max(times))}",
    )


@pytest.mark.parametrize("size", [(12, 4, 2), (20, 8, 4)], ids=str)
def test_difficulty(size, report):
    times = [seconds(lambda s=seed: tubes.difficulty(dealt(*size, s))) for seed in range(200)]
    report(
        "`difficulty`, 200 deals: {} colours, capacity {}, {} spare".format(*size),
        f"{shown(statistics.mean(times))} a level, at most {shown(max(times))}",
    )


@pytest.mark.parametrize("rules", ["water", "ball"])
def test_a_short_tube(rules, report):
    levels, capacity = [dealt(12, 4, 3, seed) for seed in range(200)], (*[4] * 14, 1)
    took, batch = clocked(tubes.solve_batch, levels, rules=rules, capacity=capacity, threads=1)
    report(
        f"200 deals of 12 colours with 2 spare tubes and one for a single ball, {rules} rules",
        f"{shown(took / len(levels))} a level",
        f"{batch.ok.sum()} are proven",
    )


@pytest.mark.usefixtures("prepared")
def test_reviewing(report):
    chance, times = random.Random(1), []
    for board in fp.slide.generate(100, (4, 4), seed=1):
        moves, position = [], board
        while len(moves) + len(rest := fp.solve_slide(position)) < 100:
            moves.append(chance.choice([rest[0], *fp.slide.legal_moves(position)]))
            position = fp.slide.apply(position, moves[-1:])
        times.append(seconds(lambda b=board, game=moves + rest.moves: fp.slide.review(b, game)))
    report(
        "`review` of 100 solves of a random 4x4 board, each of about 100 moves",
        f"{shown(statistics.mean(times))} a solve, at most {shown(max(times))}",
    )
