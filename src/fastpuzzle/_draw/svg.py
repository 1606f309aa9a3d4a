"""Self-contained SVG: pieces that stand still, or glide along tracks in a loop."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TypeAlias

from fastpuzzle._draw.colours import INK, PAPER
from fastpuzzle._model.errors import LimitError
from fastpuzzle._model.text import printable

Point: TypeAlias = tuple[float, float]
Track: TypeAlias = list[tuple[float, Point]]  # (time in moves, place)

MAX_DRAWN_MOVES = 20_000
MARGIN, CAPTION = 16, 28

_SECONDS_PER_MOVE = 0.5
_PAUSE = 2  # the pause at either end of the loop, measured in moves
_NOTE_SIZE, _NOTE_LINE, _NOTE_LETTER = 13, 22, 7.2


class Picture(str):
    """The text of an SVG, which a notebook shows as a picture."""

    __slots__ = ()

    def _repr_svg_(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        """A notebook that is not trusted shows this in place of the picture."""
        return f"<SVG picture, {len(self):,} characters>"

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)  # a pickle must name no private class


def check_drawable(moves: int) -> None:
    if moves > MAX_DRAWN_MOVES:
        raise LimitError(
            f"a picture holds at most {MAX_DRAWN_MOVES:,} moves, not {moves:,}; "
            "the player (--html) holds any number"
        )


def label(words: object, place: Point, size: float, anchor: str = "middle", ink: str = INK) -> str:
    return (
        f'<text x="{place[0]:g}" y="{place[1] + 0.35 * size:g}" font-size="{size:g}" '
        f'text-anchor="{anchor}" fill="{ink}">{escape(printable(str(words)))}</text>'
    )


def caption(words: str, left: float) -> str:
    return label(words, (left, MARGIN + 8), 15, "start")


def piece(drawing: str, track: Track, moves: int) -> str:
    """Animate a drawing along its track. A viewer without animation shows it at its start."""
    x, y = track[0][1]
    motion = ""
    if len(track) > 1:
        total = moves + 2 * _PAUSE
        frames = [(-_PAUSE, track[0][1]), *track[1:], (moves + _PAUSE, track[-1][1])]
        times = ";".join(f"{(time + _PAUSE) / total:.6f}" for time, _ in frames)
        places = ";".join(f"{x:g} {y:g}" for _, (x, y) in frames)
        motion = (
            f'<animateTransform attributeName="transform" type="translate" values="{places}" '
            f'keyTimes="{times}" dur="{total * _SECONDS_PER_MOVE:g}s" repeatCount="indefinite"/>'
        )
    return f'<g transform="translate({x:g} {y:g})">{drawing}{motion}</g>'


def glide(track: Track, step: int, points: Sequence[Point]) -> None:
    """Add move number `step` to a track. The piece passes through these points during that move."""
    stops = [track[-1][1], *points]
    track += [(step + 0.85 * index / len(points), point) for index, point in enumerate(stops)]


def document(size: Point, title: str, parts: Iterable[str], notes: Sequence[str] = ()) -> str:
    """Put the parts into an SVG document, with a line for each note below them."""
    width = max([size[0], *(round(2 * MARGIN + _NOTE_LETTER * len(note)) for note in notes)])
    height = size[1] + len(notes) * _NOTE_LINE
    lines = (
        label(note, (MARGIN, size[1] + 2 + line * _NOTE_LINE), _NOTE_SIZE, "start")
        for line, note in enumerate(notes)
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
            f'viewBox="0 0 {width:g} {height:g}" role="img" font-family="sans-serif">',
            f"<title>{escape(printable(title))}</title>",
            f'<rect class="paper" width="100%" height="100%" rx="10" fill="{PAPER}"/>',
            *parts,
            *lines,
            "</svg>\n",
        ]
    )
