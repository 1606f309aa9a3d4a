"""A colour for each kind of ball, for pictures and terminals alike."""

from collections.abc import Hashable, Sequence
from itertools import cycle

_RED, _WHITE, _GREEN, _BLUE, _YELLOW = "#ef8a8a", "#ffffff", "#8fcf8f", "#8fbbea", "#f3d96b"
_PALETTE = (_RED, _WHITE, _GREEN, _BLUE, _YELLOW, "#c9a6e4", "#f5b06e", "#7fd6d0", "#c4b49a")
_BY_NAME = {
    name: colour
    for colour, names in {
        _RED: "r red 赤",
        _WHITE: "w white 白",
        _GREEN: "g green 緑",
        _BLUE: "b blue 青",
        _YELLOW: "y yellow 黄",
    }.items()
    for name in names.split()
}


def ball_colours(labels: Sequence[Hashable]) -> list[str]:
    """A label that names a colour gets it. The others go by their order as text."""
    names = [str(label).lower() for label in labels]
    named = {_BY_NAME[name] for name in names if name in _BY_NAME}
    spare = cycle(colour for colour in _PALETTE if colour not in named)
    colours = {name: _BY_NAME.get(name) or next(spare) for name in sorted(set(names))}
    return [colours[name] for name in names]
