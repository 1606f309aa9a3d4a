"""Boards drawn: as SVG, for the player, and for the terminal."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from fastpuzzle._draw import svg
from fastpuzzle._draw.colours import FAINT, colours_of, ink_on
from fastpuzzle._draw.svg import CAPTION, MARGIN
from fastpuzzle._model.errors import plural
from fastpuzzle.slide._goals import ANY_TILE, Goal
from fastpuzzle.slide._rules import (
    Board,
    Grid,
    Metric,
    blank_steps,
    directions,
    ends_of_moves,
    length_of,
    runs_of,
    shape_text,
    slid_labels,
)

if TYPE_CHECKING:
    from rich.text import Text

_GAP = 28
_ROW_COLOURS = ("#f2b84b", "#9ccfb0", "#9cc3e6", "#eba7a0", "#c7b3e0")  # by goal row
_SPARE_COLOUR = "#ece7da"  # of a tile that the goal does not ask for
_TILE_WAYS = ("down", "up", "right", "left")  # by the code of the blank's step


class BoardScene:
    """A `Scene`. Its boards hold tiles by number, and one more number stands for any tile."""

    def __init__(
        self, start: Board, goal: Goal, codes: bytes = b"", metric: Metric = "single"
    ) -> None:
        self._start, self._codes, self._metric = start, codes, metric
        self._names = [*map(str, start.all_labels), ANY_TILE]
        self._colours = [*_tile_colours(goal), _SPARE_COLOUR]
        self._goal = [
            len(start.tiles) if cell in goal.open_cells else tile
            for cell, tile in enumerate(goal.board.tiles)
        ]
        self._side = max(24, min(56, 400 // max(start.shape)))
        self._length = length_of(codes, metric)
        self._name = f"A {shape_text(start.shape)} sliding puzzle"
        self._title = f"{self._name}: {plural(self._length, 'move')}"

    def picture(self) -> str:
        return svg.Picture(self._still(list(self._start.tiles)))

    def stills(self) -> list[tuple[str, str]]:
        return [("start", self.picture()), ("goal", self._still(self._goal))]

    def animation(self, standing: str | None) -> str:
        svg.check_drawable(self._length)
        (rows, cols), side = self._start.shape, self._side
        small, top = side * 0.6, MARGIN + CAPTION
        goal_left = MARGIN + max(cols * side, 100) + _GAP
        parts = [
            svg.caption(plural(self._length, "move"), MARGIN),
            svg.caption("goal", goal_left),
            *self._board(list(self._start.tiles), (MARGIN, top), side, self._codes),
            *self._board(self._goal, (goal_left, top), small),
        ]
        size = goal_left + cols * small + MARGIN, top + rows * side + MARGIN
        return svg.document(size, self._title, parts, [standing] if standing else [])

    def player(self, standing: str, mistakes: Mapping[int, str] = {}) -> str:
        from fastpuzzle._draw import html

        return html.player(self, standing, mistakes)

    def as_json(self) -> dict[str, Any]:
        from fastpuzzle._draw import html

        notes = ["a push of several tiles is one move"] * (self._metric == "multi")
        notes += [f"{ANY_TILE} is any tile"] * (len(self._start.tiles) in self._goal)
        return {
            "view": "board",
            "title": self._title,
            "notes": notes,
            "looks": list(map(html.look, self._names, self._names, self._colours)),
            "cols": self._start.cols,
            "start": self._start.tiles,
            "goal": self._goal,
            "steps": directions(self._codes, "blank"),
            "pushes": self._metric == "multi",
        }

    def instructions(self) -> Iterator[str]:
        """board.js has the same wording, as a page could not hold a million instructions."""
        labels = slid_labels(self._start, self._codes, self._metric)
        for label, run in zip(labels, runs_of(self._codes, self._metric), strict=True):
            words = f"{label} {_TILE_WAYS[run[0]]}"
            yield f"push {words} ({len(run)} tiles)" if len(run) > 1 else f"slide {words}"

    def _still(self, tiles: list[int]) -> str:
        (rows, cols), side = self._start.shape, self._side
        size = cols * side + 2 * MARGIN, rows * side + 2 * MARGIN
        names = [self._names[tile] if tile else "blank" for tile in tiles]
        words = "; ".join(" ".join(names[row * cols : (row + 1) * cols]) for row in range(rows))
        parts = self._board(tiles, (MARGIN, MARGIN), side)
        return svg.document(size, f"{self._name}: {words}", parts)

    def _board(
        self, tiles: list[int], corner: svg.Point, side: float, codes: bytes = b""
    ) -> list[str]:
        (rows, cols), (left, top) = self._start.shape, corner

        def place(cell: int) -> svg.Point:
            return left + cell % cols * side, top + cell // cols * side

        tracks = [[(0.0, place(cell))] for cell in range(len(tiles))]
        standing_on, ends = list(tracks), ends_of_moves(codes, self._metric)
        steps = blank_steps(self._start.tiles.index(0), cols, codes)
        for move, (blank, cell) in zip((ends.cumsum() - ends).tolist(), steps, strict=True):
            svg.glide(standing_on[cell], move, [place(blank)])
            standing_on[blank] = standing_on[cell]
        tray = (
            f'<rect x="{left - 2:g}" y="{top - 2:g}" width="{cols * side + 4:g}" '
            f'height="{rows * side + 4:g}" rx="6" fill="{FAINT}"/>'
        )
        return [tray] + [
            svg.piece(self._tile(tile, side), track, self._length)
            for tile, track in zip(tiles, tracks, strict=True)
            if tile
        ]

    def _tile(self, tile: int, side: float) -> str:
        name, colour, inset = self._names[tile], self._colours[tile], side / 28
        type_size = side * (0.45 if len(name) < 3 else min(0.33, 1.5 / len(name)))
        return (
            f'<rect x="{inset:.3g}" y="{inset:.3g}" width="{side - 2 * inset:.4g}" '
            f'height="{side - 2 * inset:.4g}" rx="{side / 9:.3g}" fill="{colour}"/>'
        ) + svg.label(name, (side / 2, side / 2), round(type_size, 1), ink=ink_on(colour))


def _tile_colours(goal: Goal) -> list[str]:
    """Colour each tile by its row in the goal, or by its label where labels repeat."""
    board, labels = goal.board, goal.board.all_labels
    colours = {
        labels[tile]: _ROW_COLOURS[cell // board.cols % len(_ROW_COLOURS)]
        for cell, tile in enumerate(board.tiles)
        if tile and cell not in goal.open_cells
    }
    if board.repeated_labels:
        colours = dict(zip(colours, colours_of(list(colours)), strict=True))
    return [colours.get(label, _SPARE_COLOUR) for label in labels]


def draw_in_terminal(position: Grid, goal: Goal, beside_goal: bool) -> "Text":
    from rich.cells import cell_len
    from rich.text import Text

    blank, *tiles = goal.board.all_labels
    width = max(cell_len(str(tile)) for tile in tiles)

    def cell(tile: object) -> str:
        name = "." if tile == blank else str(tile)
        return " " * (1 + width - cell_len(name)) + name

    lines: list[Text] = []
    for row, goal_row in zip(position, goal.grid(), strict=True):
        line = Text(" ")
        for tile, wanted in zip(row, goal_row, strict=True):
            style = "dim" if tile == blank else "green" if tile == wanted else "bold"
            line.append(cell(tile), style)
        if beside_goal:
            line.append("    goal:" if not lines else " " * 9, "dim")
            line.append("".join(map(cell, goal_row)), "dim")
        lines.append(line)
    return Text("\n").join(lines)
