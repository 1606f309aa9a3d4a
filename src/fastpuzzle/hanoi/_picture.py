"""How discs look in SVG."""

from fastpuzzle._draw.colours import INK
from fastpuzzle._stacks.picture import Pegs


class Discs(Pegs):
    name, wording, spacing = "discs", "move disc {} from peg {} to peg {}", 5.4

    @staticmethod
    def widths(labels: int) -> list[float]:
        return [round(1 + 4 * (disc + 1) / labels, 2) for disc in range(labels)]

    def ball(self, colour: str, width: float) -> str:
        wide, high = width * self.size, 0.94 * self.size
        return (
            f'<rect x="{-wide / 2:g}" y="{-high / 2:g}" width="{wide:g}" height="{high:g}" '
            f'rx="{high / 2:g}" fill="{colour}" stroke="{INK}"/>'
        )
