"""Stacks drawn for the terminal. Widths are in the terminal's cells."""

from collections.abc import Hashable, Sequence

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from fastpuzzle._draw.colours import colours_of, ink_on
from fastpuzzle._model.text import printable
from fastpuzzle._stacks.encoding import StateEncoding

_TERMINAL_WIDTH = 80


def draw_pegs(encoding: StateEncoding, position: bytes, goal: bytes | None) -> Text:
    lines = _lines(encoding, position)
    if goal is not None:
        for number, goal_line in enumerate(_lines(encoding, goal)):
            lines[number] += Text("   goal:" if not number else " " * 8, "dim") + goal_line
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _lines(encoding: StateEncoding, position: bytes) -> list[Text]:
    """Draw the pegs upright, above their names."""
    names = [printable(str(label)) for label in encoding.labels]
    styles = _styles(encoding.labels)
    width = 2 + max([1, *map(cell_len, names)])
    stacks = encoding.stacks(position)
    balls = sum(map(len, stacks))

    def cell(words: str, style: str = "") -> Text:
        spare = width - cell_len(words)
        return Text.assemble(" " * (1 + spare // 2), (words, style), " " * (spare - spare // 2))

    def place(peg: int, level: int) -> Text:
        if level >= len(stacks[peg]):
            return cell("|" * (level < encoding.capacities[peg]), "dim")
        ball = stacks[peg][level]
        return cell(f"({names[ball]})", styles[ball])

    levels = reversed(range(min(max(encoding.capacities), max(balls, 3))))
    lines = [Text.assemble(*(place(s, level) for s in range(len(stacks)))) for level in levels]
    return [*lines, Text.assemble(*(map(cell, encoding.names)))]


def draw_tubes(encoding: StateEncoding, position: bytes) -> Text:
    """Draw the tubes upright, above their names, on as many shelves as they need."""
    names = [printable(str(label)) for label in encoding.labels]
    styles, stacks = _styles(encoding.labels), encoding.stacks(position)
    width = max([1, *map(cell_len, names)])

    def place(tube: int, level: int) -> Text:
        if level >= encoding.capacities[tube]:
            return Text(" " * (width + 3))
        inside = Text(" " * width)
        if level < len(stacks[tube]):
            ball = stacks[tube][level]
            inside = Text(set_cell_size(names[ball], width), styles[ball])
        return Text.assemble(" ", ("|", "dim"), inside, ("|", "dim"))

    shelves = -(-len(stacks) // max(1, _TERMINAL_WIDTH // (width + 3)))
    on_a_shelf = -(-len(stacks) // shelves)
    lines: list[Text] = []
    for first in range(0, len(stacks), on_a_shelf):
        lines += [Text()] if first else []
        tubes = range(len(stacks))[first : first + on_a_shelf]
        for level in reversed(range(max(encoding.capacities[tube] for tube in tubes))):
            lines.append(Text.assemble(*(place(tube, level) for tube in tubes)))
            lines[-1].rstrip()
        lines.append(Text(f" \\{'_' * width}/" * len(tubes), "dim"))
        lines.append(
            Text("".join(f" {encoding.names[tube]:^{width + 2}}" for tube in tubes).rstrip())
        )
    return Text("\n").join(lines)


def _styles(labels: Sequence[Hashable]) -> list[str]:
    return [f"{ink_on(colour)} on {colour}" for colour in colours_of(labels)]
