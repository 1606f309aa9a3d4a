"""One form for all levels that differ only in the order of their tubes and in their colours."""

from fastpuzzle.tubes._rules import Level


def canonical_form(level: Level) -> bytes:
    """Put the tubes in the order that gives the least text, and number colours as they appear.

    The order is built a tube at a time, and every order that ties so far is followed. Tubes that
    share a colour with an earlier one come first. Once there is no such tube, the remaining tubes
    of all tied orders are recoloured copies of each other, so one order is enough.
    """
    encoding, form = level.encoding, b""
    tubes = list(zip(encoding.capacities, encoding.stacks(level.start), strict=True))
    orders = {(b"", tuple(sorted(tubes)))}  # each has the colours so far, and the other tubes
    for _ in tubes:
        colours, rest = next(iter(orders))
        if not any(set(balls) & set(colours) for _, balls in rest):
            orders = {(colours, rest)}
        steps = []
        for colours, rest in orders:
            for index, (capacity, balls) in enumerate(rest):
                known = bytes(dict.fromkeys(colours + balls))
                is_apart = len(known) == len(colours) + len(set(balls))
                text = bytes([is_apart, capacity, len(balls), *map(known.index, balls)])
                steps.append((text, known, rest, index))
        least = min(steps)[0]
        orders = {(known, r[:i] + r[i + 1 :]) for text, known, r, i in steps if text == least}
        form += least
    return form
