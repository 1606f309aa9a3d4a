"""What to run instead, for a command line that names no puzzle."""

import shlex
from collections.abc import Mapping, Sequence
from itertools import takewhile

import click

from fastpuzzle._puzzles import PUZZLES, open_puzzle


def likely_commands(groups: Mapping[str, click.Command], words: Sequence[str]) -> list[str]:
    """For `solve ...` and the like, or a bare position. There is none for any other word."""
    verbs = {name: getattr(groups[name], "commands", {}) for name in PUZZLES}
    has_verb = any(words[0] in known for known in verbs.values())
    verb, *rest = words if has_verb else ("solve", *words)
    puzzles = [name for name in PUZZLES if verb in verbs[name]]
    readers = [name for name in puzzles if _reads(name, verbs[name][verb], rest)]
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


def _reads(name: str, command: click.Command, words: Sequence[str]) -> bool:
    """Whether the words begin with a position of that puzzle, and with its goal if it needs one."""
    given = list(takewhile(lambda word: not word.startswith("-"), words))
    taken = [each.nargs for each in command.params if isinstance(each, click.Argument)]
    if not given or (len(given) > sum(taken) and -1 not in taken):
        return False
    appearance = open_puzzle(name).sniffer
    if appearance.needs_goal and len(given) < 2 and "--goal" not in words:
        return False
    return appearance.is_position(given[0]) or appearance.is_position(" ".join(given))
