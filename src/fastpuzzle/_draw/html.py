"""Self-contained HTML: the player, and cards to print. The pages' sources are in web/.

Pages are ASCII, so that they survive being saved in any encoding. Their policy lets them fetch
nothing, and run only our own script.
"""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

from fastpuzzle._draw.colours import ink_on
from fastpuzzle._model.scene import Scene
from fastpuzzle._model.text import printable

_IMPORT = re.compile(r"^import [^;]*;\n", re.MULTILINE)
_START = 'new Player(new {view}View(JSON.parse(byId("scene").textContent))).start(true);'


class Card(NamedTuple):
    scene: Scene
    verdict: str  # for the key, such as "5 moves (optimal)"
    moves: str


def look(name: object, mark: str, colour: str) -> list[str]:
    """A piece's name, mark and colours, in the form that the scripts in web/ take."""
    return [printable(str(name)), printable(mark), colour, ink_on(colour)]


def player(scene: Scene, standing: str, mistakes: Mapping[int, str]) -> str:
    """Write the page that plays a scene."""
    shown: dict[str, Any] = scene.as_json() | {"mistakes": mistakes}
    # The files become one inline module, so their imports of each other are removed.
    sources = (source(f"{name}.js") for name in ("pieces", "player", shown["view"]))
    script = _IMPORT.sub("", "".join(sources)) + _START.format(view=shown["view"].title())
    data = json.dumps(shown, separators=(",", ":")).replace("<", "\\u003c")
    body = player_markup(shown["title"], standing, shown["notes"])
    body += f'<script id="scene" type="application/json">{data}</script>\n'
    return _page(shown["title"], source("player.css"), body, script)


def player_markup(title: str = "", standing: str = "", notes: Sequence[str] = ()) -> str:
    """Write the elements that the player's scripts need."""
    return Template(source("player.html")).substitute(
        title=_text(title), standing=_text(standing), notes=_items(notes)
    )


def cards(dealt: Iterable[Card], notes: Sequence[str]) -> str:
    """Write a page of puzzles to print. The solutions are in a key, which begins a new page."""
    fronts, key = [], []
    for number, (scene, verdict, moves) in enumerate(dealt, 1):
        figures = "".join(
            f"<figure><figcaption>{_text(caption)}</figcaption>{still}</figure>"
            for caption, still in scene.stills()
        )
        fronts.append(f"<article><h2>{number}</h2>{figures}</article>")
        key.append(f"<tr><th>{number}</th><td>{_text(verdict)}</td><td>{_text(moves)}</td></tr>")
    body = Template(source("cards.html")).substitute(
        cards="\n".join(fronts),
        notes=_items(notes),
        key="\n".join(key),
    )
    return _page("Puzzle cards", source("cards.css"), body)


def _page(title: str, styles: str, body: str, script: str = "") -> str:
    page = Template(source("page.html")).substitute(
        title=_text(title),
        styles=styles,
        styles_hash=_hash(styles),
        script_hash=_hash(script),
        body=body + (f'<script type="module">{script}</script>' if script else ""),
    )
    return page.encode("ascii", "xmlcharrefreplace").decode()


def source(name: str) -> str:
    """Return the text of a file in web/."""
    return (files("fastpuzzle._draw") / "web" / name).read_text("ascii")


def _hash(source: str) -> str:
    return b64encode(sha256(source.encode()).digest()).decode()


def _items(notes: Sequence[str]) -> str:
    return "".join(f"<li>{_text(note)}</li>" for note in notes)


def _text(words: str) -> str:
    return escape(printable(words))
