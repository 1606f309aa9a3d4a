"""What a puzzle must supply to have its moves shown."""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol


class Scene(Protocol):
    """A start, a goal and moves. `standing` says how good the moves are known to be."""

    def picture(self) -> str:
        """The start as an SVG that shows no move."""

    def animation(self, standing: str | None) -> str:
        """An SVG that plays the moves in a loop."""

    def player(self, standing: str, mistakes: Mapping[int, str] = {}) -> str:
        """An HTML page that steps through them. `mistakes` has remarks on moves, by their index."""

    def as_json(self) -> dict[str, Any]:
        """What the player's scripts draw. Each view in _draw/web/ says what it must hold."""

    def stills(self) -> list[tuple[str, str]]:
        """The start and the goal, each with its caption, as SVGs of one size that show no move."""

    def instructions(self) -> Iterator[str]:
        """Each move in words, such as "slide 15 left"."""
