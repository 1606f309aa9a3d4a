"""The colours of pieces. No picture relies on them alone: each piece has a mark too."""

import re
from collections.abc import Hashable, Sequence
from itertools import cycle

INK, PAPER, FAINT = "#22272e", "#fbf8f1", "#d9d2c2"

# Spare colours are given out in this order.
_NAMES = {
    "#d62828": "r red 赤",
    "#ffffff": "w white 白",
    "#17853b": "g green 緑",
    "#2360d4": "b blue 青",
    "#f7d938": "y yellow 黄",
    "#8340c2": "purple",
    "#f79a3e": "o orange",
    "#7fe0e0": "cyan",
    "#c4b49a": "tan",
    "#f9b4d6": "pink",
    "#b9bec4": "gray grey",
    "#84522a": "brown",
    "#c0ee52": "lime",
    "#ee6fdc": "magenta",
    "#4fb0a5": "teal",
    "#a9a94f": "olive",
    "#8d92f0": "indigo",
    "#c8f5dc": "mint",
    "#ff8a70": "coral",
    "#cde6fb": "sky",
    "#e0a92e": "gold",
    "#c9a6e4": "violet",
    "#fbe7c0": "beige",
    "#33373d": "black",
}
_BY_NAME = {name: colour for colour, names in _NAMES.items() for name in names.split()}
_HEX = re.compile("#(?:[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})")
_NO_NAME = re.compile("[A-Za-z]|[A-Za-z]?-?[0-9.]+")
_NEUTRAL = "#e9e6df"
_DARKEST_UNDER_INK = 0.22  # the luminance at which white has the better contrast


def palette() -> list[str]:
    """Name each of our colours. No two names begin with the same three letters."""
    return [next(name for name in names.split() if len(name) > 1) for names in _NAMES.values()]


def named_colour(label: Hashable) -> str | None:
    """The colour that a label names: one of ours, one of CSS, or hexadecimal without opacity."""
    name = re.sub("[ _-]", "", str(label).lower())
    if name in _BY_NAME or len(name) < 3:
        return _BY_NAME.get(name)
    import webcolors

    try:
        return (
            webcolors.normalize_hex(name[:7])
            if _HEX.fullmatch(name)
            else webcolors.name_to_hex(name)
        )
    except ValueError:
        return None


def colours_of(labels: Sequence[Hashable]) -> list[str]:
    """Give each label the colour that it names. Numbers and single letters get spare colours.

    Any other label may name a colour that we do not know, such as "rot". It gets a neutral one.
    """
    names = [str(label) for label in labels]
    named = set(map(named_colour, names))
    spare = cycle([colour for colour in _NAMES if colour not in named] or _NAMES)
    colours = {
        name: named_colour(name) or (next(spare) if _NO_NAME.fullmatch(name) else _NEUTRAL)
        for name in sorted(set(names))
    }
    return [colours[name] for name in names]


def ink_on(colour: str) -> str:
    """The colour of text that can be read on this background."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > _DARKEST_UNDER_INK else "#ffffff"
