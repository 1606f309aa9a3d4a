"""The options that say what a move is and how tubes are written, and a level's own."""

from collections.abc import Hashable, Mapping

from fastpuzzle._balls.lists import check_label
from fastpuzzle._balls.options import own_option, read_capacity, read_order
from fastpuzzle._model.batch import Rows
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.options import flag
from fastpuzzle._model.text import plain
from fastpuzzle.tubes._rules import RULE_SETS, TUBE, Rules, RuleSet

OWN_OPTIONS = "rules", "capacity", "bottom_first"  # which a row or a JSON object may have


def check_rules(
    rules: object, capacity: object = None, bottom_first: object = False, empty: Hashable = None
) -> Rules:
    if empty is not None:
        check_label(empty)
    return Rules(
        None if rules is None else _rule_set(rules),
        None if capacity is None else _capacity(capacity),
        flag("bottom_first", bottom_first),
        empty,
    )


def missing_rules() -> InvalidInputError:
    return InvalidInputError(
        'the rules are missing: give rules="ball" (--rules ball) if a move takes one ball, or '
        'rules="water" if it pours the whole top run'
    )


def rules_of_row(rows: Rows, row: int, rules: Rules) -> Rules:
    return with_own({name: own_option(rows, name, row) for name in OWN_OPTIONS}, rules)


def with_own(own: Mapping[str, object], rules: Rules) -> Rules:
    """A level's own values go before the options."""
    rule_set, capacity, order = map(own.get, OWN_OPTIONS)
    return Rules(
        rules.rules if rule_set is None else _rule_set(rule_set),
        rules.capacity if capacity is None else _capacity(capacity),
        rules.bottom_first if order is None else read_order(order),
        rules.empty,
    )


def _rule_set(value: object) -> RuleSet:
    name = plain(value).strip().lower() if isinstance(value, str) else None
    if name not in RULE_SETS:
        raise InvalidInputError(f'rules must be "ball" or "water", not {brief(value)}')
    return RULE_SETS[RULE_SETS.index(name)]


def _capacity(value: object) -> int:
    capacity = read_capacity(value, TUBE)
    if isinstance(capacity, int):
        return capacity
    if len(set(capacity)) != 1:
        raise InvalidInputError(f"all tubes have one capacity, so it cannot be {brief(value)}")
    return capacity[0]
