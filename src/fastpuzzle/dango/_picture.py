"""Skewers drawn: as a scene, and for the terminal."""

from typing import TYPE_CHECKING

from fastpuzzle._model.text import printable
from fastpuzzle._stacks.encoding import Move, describe_capacity
from fastpuzzle._stacks.picture import StackScene, Stand, terminal_styles
from fastpuzzle.dango._rules import Problem, Setup

if TYPE_CHECKING:
    from rich.text import Text


class _Skewers(Stand):
    name, wording = "skewers", "move {} from skewer {} to skewer {}"

    def holder(self, x: float, top: float) -> str:
        return (
            f'<path d="M{x:g} {self.floor:g}V{top:g}" stroke="#b08d57" stroke-width="4" '
            'stroke-linecap="round"/>'
        )


def skewers_scene(problem: Problem, moves: list[Move]) -> StackScene:
    setup, start, goal = problem
    return StackScene(
        name="A dango puzzle",
        rules=f"capacity {describe_capacity(setup.capacities)}",
        stand=_Skewers,
        ball_size=44,
        rack=setup,
        heights=_drawn_heights(setup, start),
        start=start,
        goal=goal,
        is_one_goal=True,
        transfers=[(move, 1) for move in moves],
    )


def _drawn_heights(setup: Setup, position: bytes) -> list[int]:
    """A very tall skewer is cut off above the height of all the balls."""
    balls = len(position) - len(setup.capacities)
    return [min(capacity, max(balls + 1, 5)) for capacity in setup.capacities]


def draw_in_terminal(setup: Setup, position: bytes, goal: bytes | None) -> "Text":
    from rich.text import Text

    lines = _lines(setup, position)
    if goal is not None:
        for number, goal_line in enumerate(_lines(setup, goal)):
            lines[number] += Text("   goal:" if not number else " " * 8, "dim") + goal_line
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _lines(setup: Setup, position: bytes) -> "list[Text]":
    """The skewers upright, above their names. Widths are in the terminal's cells."""
    from rich.cells import cell_len
    from rich.text import Text

    names = [printable(str(label)) for label in setup.labels]
    styles = terminal_styles(setup.labels)
    width = 2 + max([1, *map(cell_len, names)])
    stacks = setup.stacks(position)
    balls = sum(map(len, stacks))

    def cell(words: str, style: str = "") -> Text:
        spare = width - cell_len(words)
        return Text.assemble(" " * (1 + spare // 2), (words, style), " " * (spare - spare // 2))

    def place(skewer: int, level: int) -> Text:
        if level >= len(stacks[skewer]):
            return cell("|" * (level < setup.capacities[skewer]), "dim")
        ball = stacks[skewer][level]
        return cell(f"({names[ball]})", styles[ball])

    levels = reversed(range(min(max(setup.capacities), max(balls, 3))))
    lines = [Text.assemble(*(place(s, level) for s in range(len(stacks)))) for level in levels]
    return [*lines, Text.assemble(*(map(cell, setup.names)))]
