"""What to run instead, for a command line that names no puzzle."""

import shlex
from collections.abc import Mapping, Sequence
from itertools import takewhile

import click

from fastpuzzle._model.errors import PuzzleError
from fastpuzzle._registry import PUZZLES, domain_type_of


def likely_commands(groups: Mapping[str, click.Command], words: Sequence[str]) -> list[str]:
    """Suggest commands for a verb or a bare position. Any other word gets no suggestion."""
    verbs = {name: getattr(groups[name], "commands", {}) for name in PUZZLES}
    has_verb = any(words[0] in known for known in verbs.values())
    verb, *rest = words if has_verb else ("solve", *words)
    puzzles = [name for name in PUZZLES if verb in verbs[name]]
    readers = [name for name in puzzles if _parses(name, rest)]
    readers = readers or [name for name in puzzles if _reads(name, rest)]
    if not has_verb and not readers:
        return []
    options = {word.partition("=")[0] for word in rest if word.startswith("--")} - {"--help"}
    puzzles = [name for name in puzzles if options <= _options(verbs[name][verb])] or puzzles
    puzzles = [name for name in puzzles if name in readers] or puzzles
    return [" ".join(["fastpuzzle", name, verb, *map(_quoted, rest)]) for name in puzzles]


def _quoted(word: str) -> str:
    """Double quotes work on Windows too, and will do where no shell expands anything in them."""
    if shlex.quote(word) != word and set(word).isdisjoint('"$`\\!'):
        return f'"{word}"'
    return shlex.quote(word)


def _options(command: click.Command) -> set[str]:
    return {name for option in command.params for name in (*option.opts, *option.secondary_opts)}


def _positions(words: Sequence[str]) -> list[str]:
    return list(takewhile(lambda word: not word.startswith("-"), words))


def _parses(name: str, words: Sequence[str]) -> bool:
    """Whether the words before any option are a whole problem of that puzzle."""
    domain_type, given = domain_type_of(name), _positions(words)
    has_goal = domain_type.usage.goal_is_argument and len(given) == 2
    start, goal = given if has_goal else (" ".join(given), None)
    try:
        domain_type.parse(start, domain_type.options_type(), goal)
    except PuzzleError:
        return False
    return True


def _reads(name: str, words: Sequence[str]) -> bool:
    """Whether the words begin with a position of that puzzle, and with its goal if it needs one."""
    if not (given := _positions(words)):
        return False
    domain_type = domain_type_of(name)
    sniffer = domain_type.sniffer(domain_type.options_type())
    if sniffer.needs_goal and len(given) < 2 and "--goal" not in words:
        return False
    return sniffer.is_position(given[0]) or sniffer.is_position(" ".join(given))
