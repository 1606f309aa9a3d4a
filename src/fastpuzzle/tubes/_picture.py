"""Tubes drawn: as a scene, and for the terminal."""

from itertools import accumulate
from typing import TYPE_CHECKING

from fastpuzzle._draw.colours import FAINT
from fastpuzzle._model.text import printable
from fastpuzzle._stacks.encoding import Move
from fastpuzzle._stacks.picture import StackScene, Stand, terminal_styles
from fastpuzzle.tubes._rules import Problem, Setup

if TYPE_CHECKING:
    from rich.text import Text

_TERMINAL_WIDTH = 80


class _Tubes(Stand):
    name, wording = "tubes", "move {} from tube {} to tube {}"

    def holder(self, x: float, top: float) -> str:
        half, corner = 0.55 * self.size, 0.3 * self.size
        left, right, floor = x - half, x + half, self.floor + 1
        return (
            f'<path d="M{left:g} {top:g}V{floor - corner:g}Q{left:g} {floor:g} {left + corner:g} '
            f"{floor:g}H{right - corner:g}Q{right:g} {floor:g} {right:g} {floor - corner:g}"
            f'V{top:g}" fill="#eef3f6" stroke="#6b7c88" stroke-width="2" stroke-linecap="round"/>'
        )


class _Glasses(_Tubes):
    name, wording = "glasses", "pour {} from tube {} into tube {}"

    def ball(self, colour: str) -> str:
        """A measure of water."""
        half = self.size / 2
        return (
            f'<rect x="{-half:g}" y="{-half:g}" width="{self.size:g}" height="{self.size:g}" '
            f'rx="5" fill="{colour}" stroke="{FAINT}"/>'
        )


def tubes_scene(problem: Problem, moves: list[Move]) -> StackScene:
    setup, start = problem
    amounts = map(setup.amount, accumulate(moves, setup.after, initial=start), moves)
    return StackScene(
        name=f"A {setup.rules.title()} Sort level",
        rules=setup.describe(),
        stand=_Glasses if setup.rules == "water" else _Tubes,
        ball_size=36,
        rack=setup.rack,
        heights=setup.rack.capacities,
        start=start,
        goal=_sorted(problem),
        is_one_goal=False,
        transfers=list(zip(moves, amounts, strict=True)),
    )


def _sorted(problem: Problem) -> bytes:
    """The full tubes by name, and then the empty ones, which gives away nothing of a solution."""
    (rack, _), start = problem
    tubes, capacity = len(rack.capacities), problem.setup.capacity
    balls = sorted(start[tubes:], key=lambda ball: (str(rack.labels[ball]), ball))
    heights = (max(0, min(capacity, len(balls) - tube * capacity)) for tube in range(tubes))
    return bytes([*heights, *balls])


def draw_in_terminal(setup: Setup, position: bytes) -> "Text":
    """The tubes upright, above their names, on as many shelves as they need."""
    from rich.cells import cell_len, set_cell_size
    from rich.text import Text

    names = [printable(str(label)) for label in setup.rack.labels]
    styles, stacks = terminal_styles(setup.rack.labels), setup.rack.stacks(position)
    width = max([1, *map(cell_len, names)])

    def place(stack: bytes, level: int) -> Text:
        inside = Text(" " * width)
        if level < len(stack):
            ball = stack[level]
            inside = Text(set_cell_size(names[ball], width), styles[ball])
        return Text.assemble(" ", ("|", "dim"), inside, ("|", "dim"))

    shelves = -(-len(stacks) // max(1, _TERMINAL_WIDTH // (width + 3)))
    on_a_shelf = -(-len(stacks) // shelves)
    lines: list[Text] = []
    for first in range(0, len(stacks), on_a_shelf):
        lines += [Text()] if first else []
        tubes = range(len(stacks))[first : first + on_a_shelf]
        for level in reversed(range(setup.capacity)):
            lines.append(Text.assemble(*(place(stacks[tube], level) for tube in tubes)))
        lines.append(Text(f" \\{'_' * width}/" * len(tubes), "dim"))
        lines.append(
            Text("".join(f" {setup.rack.names[tube]:^{width + 2}}" for tube in tubes).rstrip())
        )
    return Text("\n").join(lines)
