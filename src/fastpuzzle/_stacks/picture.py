"""Stacks of balls drawn, as SVG and for the player. A ball has a mark as well as a colour."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

from fastpuzzle._draw import svg
from fastpuzzle._draw.colours import INK, colours_of, ink_on, named_colour
from fastpuzzle._draw.svg import CAPTION, MARGIN
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.errors import plural
from fastpuzzle._model.text import printable
from fastpuzzle._stacks.encoding import Move, StateEncoding

Transfer: TypeAlias = tuple[Move, int]  # with the number of balls that it takes

_GAP, _BELOW_FLOOR = 32, 40
_SMALL_BALL = 28
_LONGEST_MARK = 3
_LETTERS = [first + last for first in ("", *ascii_lowercase) for last in ascii_lowercase]


class Legend(NamedTuple):
    """A mark and a colour for each label. Marks are first letters, or else a, b, c and so on."""

    marks: list[str]
    colours: list[str]
    notes: list[str]  # on the marks that neither a label nor a colour explains

    @classmethod
    def of(cls, labels: Sequence[Hashable]) -> Self:
        names = [str(label) for label in labels]
        order = sorted(range(len(names)), key=lambda ball: (names[ball], repr(labels[ball])))
        choices = [names] if all(len(name) <= _LONGEST_MARK - 1 for name in names) else []
        if all(name.replace(" ", "").isalpha() or name == "?" for name in names):
            lengths = range(1, _LONGEST_MARK + 1)
            choices += ([name[:length].title() for name in names] for length in lengths)
        # Numbers and capitals could be taken for the names of the stacks.
        choices.append([_LETTERS[order.index(ball)] for ball in range(len(names))])
        marks = next(marks for marks in choices if len(set(marks)) == len(names))
        notes = [
            f"{marks[ball]} = {names[ball][:40]}"
            for ball in order
            if marks is choices[-1] and not named_colour(names[ball])
        ]
        return cls(marks, colours_of(labels), notes)


class Stand(ABC):
    """Draws a row of pegs or tubes on a floor, for balls of one size."""

    name: ClassVar[str]  # as the player's styles know it
    wording: ClassVar[str]  # of a move
    spacing: ClassVar = 1.35  # between stacks, in balls

    def __init__(self, heights: Sequence[int], left: float, floor: float, size: float) -> None:
        self._heights, self._left, self.floor, self.size = heights, left, floor, size
        self.width = len(heights) * self.spacing * size

    @abstractmethod
    def holder(self, x: float, top: float) -> str:
        """Draw one empty peg or tube."""

    @staticmethod
    def widths(labels: int) -> list[float]:
        """Give the width of each label's pieces, in balls."""
        return [1] * labels

    def ball(self, colour: str, width: float) -> str:
        """Draw a piece around the origin."""
        radius = self.size * 0.48
        return f'<circle r="{radius:g}" fill="{colour}" stroke="{INK}" stroke-width="1.2"/>'

    def draw(
        self,
        encoding: StateEncoding,
        position: bytes,
        legend: Legend,
        transfers: Sequence[Transfer] = (),
    ) -> list[str]:
        parts = [
            f'<path d="M{self._left:g} {self.floor + 2:g}h{self.width:g}" '
            f'stroke="{INK}" stroke-width="3"/>'
        ]
        for stack, height in enumerate(self._heights):
            x, top = self._place(stack, height - 0.35)
            parts += self.holder(x, top), svg.label(encoding.names[stack], (x, self.floor + 16), 13)
        for ball, track in self._tracks(encoding.stacks(position), transfers):
            mark, colour = legend.marks[ball], legend.colours[ball]
            size = round(self.size * (0.45 if len(mark) < 2 else 0.36), 1)
            drawing = self.ball(colour, self.widths(len(legend.marks))[ball]) + svg.label(
                mark, (0, 0), size, ink=ink_on(colour)
            )
            parts.append(svg.piece(drawing, track, len(transfers)))
        return parts

    def _tracks(
        self, stacks: list[bytes], transfers: Sequence[Transfer]
    ) -> list[tuple[int, svg.Track]]:
        piles = [
            [(ball, [(0.0, self._place(stack, level))]) for level, ball in enumerate(balls)]
            for stack, balls in enumerate(stacks)
        ]
        above = max(self._heights) + 0.3
        for step, ((source, target), balls) in enumerate(transfers):
            for _ in range(balls):
                piles[target].append(piles[source].pop())
                way = [(source, above), (target, above), (target, len(piles[target]) - 1)]
                svg.glide(piles[target][-1][1], step, [self._place(*stop) for stop in way])
        return [ball for pile in piles for ball in pile]

    def _place(self, stack: int, level: float) -> svg.Point:
        x = self._left + (stack + 0.5) * self.spacing * self.size
        return round(x, 1), round(self.floor - (level + 0.5) * self.size, 1)


class Pegs(Stand):
    name, wording = "skewers", "move {} from skewer {} to skewer {}"

    def holder(self, x: float, top: float) -> str:
        return (
            f'<path d="M{x:g} {self.floor:g}V{top:g}" stroke="#b08d57" stroke-width="4" '
            'stroke-linecap="round"/>'
        )


@dataclass
class StackScene:
    """The `Scene` of any stack puzzle."""

    name: str
    rules: str
    stand: type[Stand]
    ball_size: float
    encoding: StateEncoding
    heights: Sequence[int]  # as they are drawn
    start: bytes
    goal: bytes
    is_one_goal: bool  # or else the goal's stacks may stand in any order
    transfers: Sequence[Transfer]

    def picture(self) -> str:
        return svg.Picture(self._still(self.start))

    def stills(self) -> list[tuple[str, str]]:
        return [("start", self.picture()), (self._goal_caption, self._still(self.goal))]

    def animation(self, standing: str | None) -> str:
        svg.check_drawable(len(self.transfers))
        floor = MARGIN + CAPTION + (max(self.heights) + 1.3) * self.ball_size
        stand = self.stand(self.heights, MARGIN, floor, self.ball_size)
        right = MARGIN + max(stand.width, 100)
        parts = [
            svg.caption(plural(len(self.transfers), "move"), MARGIN),
            *stand.draw(self.encoding, self.start, self._legend, self.transfers),
        ]
        if self.is_one_goal:
            stand = self.stand(
                self.heights, right + _GAP, floor, min(_SMALL_BALL, 0.8 * self.ball_size)
            )
            parts.append(svg.caption("goal", right + _GAP))
            parts += stand.draw(self.encoding, self.goal, self._legend)
            right += _GAP + max(stand.width, 40)
        notes = [*filter(None, [standing]), self.rules, *self._legend.notes]
        return svg.document((right + MARGIN, floor + _BELOW_FLOOR), self._title, parts, notes)

    def player(self, standing: str, mistakes: Mapping[int, str] = {}) -> str:
        from fastpuzzle._draw import html

        return html.player(self, standing, mistakes)

    def as_json(self) -> dict[str, Any]:
        from fastpuzzle._draw import html

        marks, colours, notes = self._legend
        names = [
            f"{label} ({mark})" if mark.islower() and mark != str(label) else str(label)
            for label, mark in zip(self.encoding.labels, marks, strict=True)
        ]
        moves = zip(self.transfers, self._instructions(names), strict=True)
        return {
            "view": "stacks",
            "title": self._title,
            "notes": [self.rules, *notes],
            "looks": list(map(html.look, self.encoding.labels, marks, colours)),
            "holders": self.stand.name,
            "spacing": self.stand.spacing,
            "widths": self.stand.widths(len(marks)),
            "heights": self.heights,
            "names": self.encoding.names,
            "start": list(map(list, self.encoding.stacks(self.start))),
            "goal": list(map(list, self.encoding.stacks(self.goal))),
            "goalCaption": self._goal_caption,
            "moves": [[*move, balls, words] for (move, balls), words in moves],
        }

    def instructions(self) -> Iterator[str]:
        return self._instructions(list(map(str, self.encoding.labels)))

    def _instructions(self, names: list[str]) -> Iterator[str]:
        position, stacks = self.start, self.encoding.names
        for move, balls in self.transfers:
            name = names[self.encoding.stacks(position)[move[0]][-1]]
            yield self.stand.wording.format(printable(name), stacks[move[0]], stacks[move[1]])
            position = self.encoding.transferred(position, move, balls)

    def _still(self, position: bytes) -> str:
        floor = MARGIN + (max(self.heights) + 0.2) * self.ball_size
        stand = self.stand(self.heights, MARGIN, floor, self.ball_size)
        parts = stand.draw(self.encoding, position, self._legend)
        size = stand.width + 2 * MARGIN, floor + _BELOW_FLOOR
        labels, stacks = self.encoding.labels, self.encoding.stacks(position)
        words = "; ".join(
            f"{name}: {' '.join(str(labels[ball]) for ball in stack) or 'empty'}"
            for name, stack in zip(self.encoding.names, stacks, strict=True)
        )
        title = f"{self.name}. From the bottom, {words}"
        return svg.document(size, title, parts, self._legend.notes)

    @cached_property
    def _legend(self) -> Legend:
        return Legend.of(self.encoding.labels)

    @property
    def _title(self) -> str:
        return f"{self.name}: {plural(len(self.transfers), 'move')}"

    @property
    def _goal_caption(self) -> str:
        return "goal" if self.is_one_goal else "goal, in any order"
