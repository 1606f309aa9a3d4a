"""Hidden balls, and the hint that one more tube would help."""

import json
import random
from itertools import chain, permutations

import pytest
import reference
from helpers import dealt

import fastpuzzle as fp
from fastpuzzle import tubes

both_rules = pytest.mark.parametrize("rules", ["ball", "water"])
TOPS = "R???/G???/B???/R???//"


def small_level(seed):
    """(the level as it is seen, the balls that are hidden, the capacity). Top balls come first."""
    chance = random.Random(seed)
    capacity = chance.choice([3, 3, (3, 3, 3, 2, 1), (3, 3, 3, 1, 1)])
    heights = [3] * 4 if capacity == 3 else list(capacity)
    in_use = chance.choice([3, len(heights)])
    level = reference.dealt_onto(chance, "AAABBBCCC", heights[:in_use])
    level += ((),) * (len(heights) - in_use)
    shown = [chance.randint(1, 3) for _ in level]
    seen = [[*tube[:n], *"?" * len(tube[n:])] for tube, n in zip(level, shown, strict=True)]
    return seen, [*chain(*(tube[n:] for tube, n in zip(level, shown, strict=True)))], capacity


def filled(seen, filling):
    balls = iter(filling)
    return [[next(balls) if ball == "?" else ball for ball in tube] for tube in seen]


def ways_to_uncover(seen, moving):
    """A path to each position in which a hidden ball has just come to the top."""
    queue, reached = [(reference.frozen(seen), [])], set()
    for position, path in queue:
        for move, after in moving(position):
            if after[move[0]][:1] == ("?",):
                yield [*path, move]
            elif after not in reached:
                reached.add(after)
                queue.append((after, [*path, move]))


@both_rules
def test_advice_keeps_about_the_most_fillings_solvable(rules):
    """The reference tries every way on every filling. The sample may be off by a little."""
    kinds = set()
    for seen, hidden, capacity in map(small_level, range(400)):
        if len(set(hidden)) < 2 or len(hidden) > 4:
            continue
        moving, fillings = reference.tubes_rules(rules, capacity), set(permutations(hidden))
        verdicts = {}

        def chance_after(moves, seen=seen, moving=moving, fillings=fillings, known=verdicts):
            ends = [reference.replay(filled(seen, each), moves, moving) for each in fillings]
            for end in set(map(reference.frozen, ends)) - known.keys():
                known[end] = tubes.is_solvable(end, **options)  # noqa: B023
            return sum(known[reference.frozen(end)] for end in ends) / len(ends)

        options = {"rules": rules, "capacity": capacity, "bottom_first": False}
        ways = list(ways_to_uncover(seen, moving))
        if not ways and not chance_after([]):
            kinds.add("lost")
            with pytest.raises(fp.UnsolvableError, match="no moves uncover a hidden ball"):
                tubes.advise(seen, **options)
            continue
        advice = tubes.advise(seen, **options)
        if not ways:
            assert chance_after(advice.moves) > 0
            continue
        before, after = (
            reference.replay(seen, m, moving) for m in (advice.moves[:-1], advice.moves)
        )
        assert ["?"] not in [tube[:1] for tube in before]
        assert after[advice.uncovers][0] == "?"
        assert advice.chance == pytest.approx(chance_after(advice.moves), abs=0.12)
        assert chance_after(advice.moves) >= max(map(chance_after, ways)) - 0.12
        kinds.add(advice.chance == 1)
    assert kinds == {"lost", True, False}


def test_the_same_level_and_seed_give_the_same_advice():
    seen = [[tube[0], *"???"] if tube else [] for tube in dealt(12, 4, 2, 1).split("/")]
    options = {"rules": "water", "bottom_first": False}
    assert tubes.advise(seen, **options) == tubes.advise(seen, seed=0, threads=1, **options)
    upright = [tube[::-1] for tube in seen]
    assert tubes.advise(upright, rules="water", bottom_first=True) == tubes.advise(seen, **options)
    assert len({tubes.advise("A??/B??/C??/", rules="ball", seed=s).chance for s in range(5)}) > 1


@pytest.mark.parametrize(
    ("seen", "known"),
    [("RGR?/GRGR/", "RGRG/GRGR/"), ("RG??/RGRR//", "RGGG/RGRR//"), ("R?/R?/", "RX/RX/")],
)
def test_a_level_with_one_filling_is_solved(seen, known):
    moves = tubes.solve(known, rules="ball").moves
    assert tubes.solve(seen, rules="ball").moves == moves
    assert tubes.advise(seen, rules="ball") == fp.Advice(moves, 1.0, None)


@pytest.mark.parametrize("verb", ["solve", "is_solvable", "best_moves", "difficulty"])
def test_other_verbs_name_advise(verb):
    with pytest.raises(fp.InvalidInputError, match="12 hidden balls, .* tubes advise"):
        getattr(tubes, verb)(TOPS, rules="water")


def test_a_level_may_be_won_without_uncovering_a_ball():
    advice = tubes.advise("AA?/BBB?/A", capacity=(4, 4, 1), rules="ball")
    assert advice == fp.Advice([(2, 0)], pytest.approx(0.5, abs=0.1), None)


def test_a_level_upside_down_is_refused():
    with pytest.raises(fp.InvalidInputError, match="top ball of tube 0 is hidden, .* --top-first"):
        tubes.advise(TOPS, rules="water", bottom_first=True)


def test_advice_keeps_to_the_time_limit():
    with pytest.raises(fp.LimitError, match="time limit"):
        tubes.advise(TOPS, rules="water", time_limit=0)


def test_the_command(cli):
    advice = tubes.advise(TOPS, rules="ball", seed=3)
    words = "tubes", "advise", TOPS, "--rules=ball", "--seed=3", "--count-from=1"
    code, text, _ = cli(*words)
    [(source, target)] = advice.moves
    assert (code, text.splitlines()[-1]) == (0, f"{source + 1}to{target + 1}")
    reply = json.loads(cli(*words, "--json")[1])
    assert (reply["moves"], reply["chance"]) == ([[source, target]], advice.chance)
    assert reply["start"][0] == [*"R???"]
    code, text, _ = cli(
        "tubes", "advise", "AA?/AB?/BB?/", "--rules=ball", "--capacity=3,3,3,1", "--json"
    )
    assert (code, json.loads(text)["status"]) == (1, "unsolvable")


def test_unsolvable_says_whether_one_more_tube_would_do():
    endings = set()
    for seed in range(30):
        level = list(map(list, dealt(4, 3, 0, seed).split("/")))
        helps = reference.sort_tubes([*level, []], "water", 3) is not None
        with pytest.raises(fp.UnsolvableError) as caught:
            tubes.solve(level, rules="ball", capacity=3, bottom_first=False)
        ending = "would make it solvable" if helps else "would not be enough"
        assert str(caught.value).endswith(f"; one more empty tube {ending}")
        endings.add(ending)
    assert len(endings) == 2
