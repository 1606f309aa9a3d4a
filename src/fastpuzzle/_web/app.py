"""The routes of the server."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import PurePath
from string import Template

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.routing import Route

from fastpuzzle._draw.html import player_markup
from fastpuzzle._io.json_values import as_json
from fastpuzzle._io.request import Request
from fastpuzzle._io.verbs import verbs_of
from fastpuzzle._registry import PUZZLES, domain_type_of
from fastpuzzle._web import caps, openapi, page
from fastpuzzle._web.api import JsonEndpoint
from fastpuzzle._web.guard import Guard, refusal
from fastpuzzle._web.upload import UploadEndpoint
from fastpuzzle._web.workers import Workers

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def make_app(workers: Workers, token: str | None) -> Starlette:
    """Make the application. With a token, it refuses every request that lacks it."""
    blanks = [Request({}, each, caps.capped_options(each)) for each in map(domain_type_of, PUZZLES)]
    setup = page.setup({blank.domain_type.name: blank.options for blank in blanks})
    routes = [
        *(route for blank in blanks for route in _puzzle_routes(blank, workers)),
        *_page_routes(),
        _fixed("/page/setup.json", as_json(setup), "application/json"),
        _fixed("/openapi.json", as_json(openapi.document(blanks, bool(token))), "application/json"),
    ]
    return Starlette(
        routes=routes,
        middleware=[Middleware(Guard, token)],
        exception_handlers={HTTPException: refusal},
    )


def _puzzle_routes(blank: Request, workers: Workers) -> Iterator[Route]:
    puzzle = blank.domain_type.name
    for_page = blank._replace(options=page.page_options(blank.options))
    groups = ("api", blank, verbs_of(blank.domain_type)), ("page", for_page, page.VERBS)
    for root, each, verbs in groups:
        for name, verb in verbs.items():
            endpoint = JsonEndpoint(each, name, verb, workers)
            yield Route(f"/{root}/{puzzle}/{name}", endpoint.post, methods=["POST"])
    yield Route(f"/page/{puzzle}/file", UploadEndpoint(blank, workers), methods=["POST"])


def _page_routes() -> list[Route]:
    """The page's files and the player's are read once, so no request ever leads to the disk."""
    own, players = files("fastpuzzle._web") / "static", files("fastpuzzle._draw") / "web"
    index = Template((own / "index.html").read_text("utf-8")).substitute(player=player_markup())
    return [_fixed("/", index, "text/html")] + [
        _fixed(f"/page/{file.name}", file.read_text("utf-8"), media_type)
        for file in (*own.iterdir(), *players.iterdir())
        if (media_type := _MEDIA_TYPES.get(PurePath(file.name).suffix))
    ]


def _fixed(path: str, text: str, media_type: str) -> Route:
    async def get(_request: HttpRequest) -> Response:
        return Response(text, media_type=media_type)

    return Route(path, get)
