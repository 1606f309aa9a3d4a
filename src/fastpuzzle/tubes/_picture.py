"""How tubes and their contents look in SVG."""

from fastpuzzle._draw.colours import FAINT
from fastpuzzle._stacks.picture import Stand


class Tubes(Stand):
    name, wording = "tubes", "move {} from tube {} to tube {}"

    def holder(self, x: float, top: float) -> str:
        half, corner = 0.55 * self.size, 0.3 * self.size
        left, right, floor = x - half, x + half, self.floor + 1
        return (
            f'<path d="M{left:g} {top:g}V{floor - corner:g}Q{left:g} {floor:g} {left + corner:g} '
            f"{floor:g}H{right - corner:g}Q{right:g} {floor:g} {right:g} {floor - corner:g}"
            f'V{top:g}" fill="#eef3f6" stroke="#6b7c88" stroke-width="2" stroke-linecap="round"/>'
        )


class Glasses(Tubes):
    name, wording = "glasses", "pour {} from tube {} into tube {}"

    def ball(self, colour: str, width: float) -> str:
        """Draw one measure of water."""
        half = self.size / 2
        return (
            f'<rect x="{-half:g}" y="{-half:g}" width="{self.size:g}" height="{self.size:g}" '
            f'rx="5" fill="{colour}" stroke="{FAINT}"/>'
        )
