"""What a player enters: lines from a pipe, or at a terminal also arrow keys."""

import codecs
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import click

from fastpuzzle.cli.terminal import is_terminal

_LONGEST_LINE = 1 << 16
_KEY = re.compile(r"\x1b[\[O][0-9;]*[A-Za-z~]|[\xe0\x00][HPKM]|.", re.DOTALL)
# An arrow key sends one of these beginnings, and then a letter for up, down, left or right.
_ARROW_CODES = {"\x1b[": "ABDC", "\x1bO": "ABDC", "\xe0": "HPKM", "\x00": "HPKM"}
_ARROWS = {
    start + end: "UDLR"[way] for start, ends in _ARROW_CODES.items() for way, end in enumerate(ends)
}


class Entry(NamedTuple):
    text: str
    is_arrow: bool = False  # then the text is U, D, L or R


@contextmanager
def entries() -> Iterator[Iterator[Entry]]:
    """They end with the input."""
    if not is_terminal(sys.stdin):
        lines = iter(lambda: sys.stdin.buffer.readline(_LONGEST_LINE), b"")
        yield (_echoed(line.decode(errors="replace").strip()) for line in lines)
    else:
        with _single_keys() as read:
            yield _edited(key for keys in iter(read, "") for key in _KEY.findall(keys))


def _echoed(text: str) -> Entry:
    click.echo(text if text.isprintable() else ascii(text))
    return Entry(text)


def _edited(keys: Iterator[str]) -> Iterator[Entry]:
    line = ""
    for key in keys:
        if key == "\x04":
            return
        if key in _ARROWS or key in "\r\n":
            click.echo()
            yield Entry(_ARROWS[key], is_arrow=True) if key in _ARROWS else Entry(line.strip())
            line = ""
        elif key in "\x7f\b":
            click.echo("\b \b" * bool(line), nl=False)
            line = line[:-1]
        elif key.isprintable():
            click.echo(key, nl=False)
            line += key


@contextmanager
def _single_keys() -> Iterator[Callable[[], str]]:
    if sys.platform == "win32":
        yield click.getchar
        return
    import termios
    import tty

    # click.getchar would drop what is typed between two calls.
    terminal = sys.stdin.fileno()
    settings = termios.tcgetattr(terminal)
    decoder = codecs.getincrementaldecoder(sys.stdin.encoding)("replace")

    def read() -> str:
        try:
            data = os.read(terminal, 4096)
        except OSError:  # the terminal has gone
            return ""
        return decoder.decode(data) or "\x00" * bool(data)

    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        yield read
    finally:
        with suppress(termios.error):
            termios.tcsetattr(terminal, termios.TCSANOW, settings)
