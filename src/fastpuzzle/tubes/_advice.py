"""Advice for a level with hidden balls, by solving random fillings of them.

This is perfect information Monte Carlo sampling, as Ginsberg (2001) used it for bridge. Each way to
uncover a ball is tried on the same fillings, and the one that keeps the most solvable is chosen.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from fastpuzzle._model.advice import Advice
from fastpuzzle._model.errors import InvalidInputError, LimitError, UnsolvableError
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search.sampling import CounterRandom, Deadline
from fastpuzzle._stacks.domain import StackDomain
from fastpuzzle._stacks.encoding import Move
from fastpuzzle.tubes._rules import NO_ROOM, HiddenLevel, Level
from fastpuzzle.tubes._search import Attempt, is_solvable

_FILLINGS = 200
_MAX_PLANS = 24
_MAX_POSITIONS = 500  # that are searched for further plans, once there is one


class _Plan(NamedTuple):
    """Some moves, and the state after them."""

    moves: list[Move]
    state: bytes


def advise(
    domain: StackDomain, hidden: HiddenLevel, limits: Limits, random: CounterRandom
) -> Advice:
    """`domain` has the encoding of the level as it is seen."""
    seen, deadline, token = hidden.as_seen(), Deadline(limits.time_limit), CancelToken()
    if seen.lacks_room:
        raise InvalidInputError(NO_ROOM)
    for name, tube in zip(seen.encoding.names, seen.encoding.stacks(seen.start), strict=True):
        if _has_hidden_top(seen, tube):
            raise InvalidInputError(
                f"the top ball of tube {name} is hidden, but a game shows every top ball; write "
                "its colour, or check the order of the balls (--bottom-first or --top-first)"
            )
    plans = list(islice(_plans(domain, seen, deadline), _MAX_PLANS))
    fillings = _sampled(hidden, seen, random)
    if not plans:
        return _without_uncovering(domain, seen, fillings, limits)
    plans.sort(key=lambda plan: _preference(seen, plan))

    def stays_solvable(before: bytes, move: Move, filling: bytes) -> bool:
        """Under water rules the last move also pours any hidden balls of its colour."""
        level = seen._replace(start=domain.after(_filled(seen, before, filling), move))
        try:
            if deadline.remaining:
                return is_solvable(level, Limits(deadline.remaining), token)
        except LimitError:
            if deadline.remaining:  # it was the memory
                raise
        raise deadline.error("while solving the fillings", "as this level is large")

    best, fewest_lost = plans[0], _FILLINGS + 1
    for plan in plans:
        before, lost = domain.end(seen.start, domain.encode(plan.moves[:-1])), 0
        for filling, count in fillings.items():
            if lost >= fewest_lost:
                break
            lost += count * (not stays_solvable(before, plan.moves[-1], filling))
        if lost < fewest_lost:
            best, fewest_lost = plan, lost
    return Advice(best.moves, (_FILLINGS - fewest_lost) / _FILLINGS, best.moves[-1][0])


def _without_uncovering(
    domain: StackDomain, seen: Level, fillings: Counter[bytes], limits: Limits
) -> Advice:
    """The level can then be won only if every hidden ball has the colour that lies on it."""
    mark, tubes = bytes([_hidden_code(seen)]), seen.encoding.stacks(seen.start)
    lucky = b"".join(tube.rpartition(mark)[2][:1] * tube.count(mark) for tube in tubes)
    with suppress(UnsolvableError):
        if sorted(lucky) == sorted(next(iter(fillings))):
            level = seen._replace(start=_filled(seen, seen.start, lucky))
            attempt = Attempt(level, limits._replace(optimal=False), CancelToken())
            attempt.run()
            return Advice(domain.decode(attempt.path().codes), fillings[lucky] / _FILLINGS, None)
    raise UnsolvableError("the level cannot be solved: no moves uncover a hidden ball")


def _sampled(hidden: HiddenLevel, seen: Level, random: CounterRandom) -> Counter[bytes]:
    """Draw uniform fillings. Each lists the colours of the hidden balls in their order."""
    tubes, start = len(hidden.level.encoding.capacities), hidden.level.start
    # Colours are ordered as they are seen, so that it does not matter how the level was written.
    order = seen.start[tubes:] + start[tubes:]
    colours = np.array(sorted((start[place] for place in hidden.places), key=order.index), np.uint8)
    keys = random.below(1 << 62, range(_FILLINGS * len(colours)), 0).reshape(_FILLINGS, -1)
    return Counter(map(bytes, colours[keys.argsort(kind="stable")]))


def _filled(seen: Level, state: bytes, filling: bytes) -> bytes:
    """Hidden balls never move, so they keep their order in every state."""
    tubes, filled = len(seen.encoding.capacities), np.frombuffer(state, np.uint8).copy()
    filled[tubes:][filled[tubes:] == _hidden_code(seen)] = list(filling)
    return filled.tobytes()


def _hidden_code(seen: Level) -> int:
    return len(seen.encoding.labels) - 1


def _has_hidden_top(seen: Level, tube: bytes) -> bool:
    return tube[-1:] == bytes([_hidden_code(seen)])


def _preference(seen: Level, plan: _Plan) -> tuple[int, int]:
    """Among plans that are equally safe, keep the most tubes empty, and then take the shortest."""
    return -plan.state.count(0, 0, len(seen.encoding.capacities)), len(plan.moves)


def _plans(domain: StackDomain, seen: Level, deadline: Deadline) -> Iterator[_Plan]:
    """Yield the ways to uncover a hidden ball, by a breadth-first search. Its steps clear top runs.

    Positions count as one if they differ only in the lengths of their top runs. Such positions are
    all solvable or all not, as _beam.pyx explains. So if nothing is yielded, there is no way.
    """
    queue, reached = [_Plan([], seen.start)], {_shape(seen, seen.start)}
    has_found = False
    for searched, earlier in enumerate(queue):
        if has_found and searched > _MAX_POSITIONS:
            return
        if not deadline.remaining:
            raise deadline.error("while looking for a ball to uncover", "as this level is large")
        for source, tube in enumerate(seen.encoding.stacks(earlier.state)):
            for plan in _cleared(domain, earlier, source, len(tube.rstrip(tube[-1:]))):
                if (shape := _shape(seen, plan.state)) in reached:
                    continue
                reached.add(shape)
                if _has_hidden_top(seen, seen.encoding.stacks(plan.state)[source]):
                    has_found = True
                    yield plan
                else:
                    queue.append(plan)


def _cleared(domain: StackDomain, plan: _Plan, source: int, height: int) -> Iterator[_Plan]:
    """Yield the ways to lower a tube to this height: onto its colour, or else into empty tubes."""
    moves, state = plan
    if state[source] == height:
        yield plan
        return
    tubes, capacities = domain.encoding.stacks(state), domain.encoding.capacities
    roomy = [t for t, tube in enumerate(tubes) if t != source and len(tube) < capacities[t]]
    targets = [t for t in roomy if tubes[t][-1:] == tubes[source][-1:]]
    if targets:  # a plain tube is best, and then the one with the most room
        targets = [min(targets, key=lambda t: (len(set(tubes[t])), len(tubes[t]) - capacities[t]))]
    else:  # the first empty tube of each capacity
        targets = sorted({capacities[t]: t for t in reversed(roomy) if not tubes[t]}.values())
    for target in targets:
        further = _Plan([*moves, (source, target)], domain.after(state, (source, target)))
        yield from _cleared(domain, further, source, height)


def _shape(seen: Level, state: bytes) -> Hashable:
    """For each tube, give its capacity, what lies under its top run, and that run's colour."""
    tubes = (
        tube if _has_hidden_top(seen, tube) else tube.rstrip(tube[-1:]) + tube[-1:]
        for tube in seen.encoding.stacks(state)
    )
    return tuple(sorted(zip(seen.encoding.capacities, tubes, strict=True)))
