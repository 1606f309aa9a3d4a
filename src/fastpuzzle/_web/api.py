"""An endpoint that takes the pipe's JSON: one request, or a list of them."""

from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import Request as HttpRequest
from starlette.responses import Response

from fastpuzzle._io.json_parser import parse_value
from fastpuzzle._io.request import Request
from fastpuzzle._io.verbs import Verb, reply_to, results_of
from fastpuzzle._model.errors import PuzzleError
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._web import caps
from fastpuzzle._web.workers import Workers, read_body


@dataclass
class JsonEndpoint:
    """One verb of one puzzle. `blank` is a request without members, under the server's caps."""

    blank: Request
    name: str
    verb: Verb
    workers: Workers

    async def post(self, request: HttpRequest) -> Response:
        body = await read_body(request, caps.MAX_JSON_BYTES)
        reply = await self.workers.run(lambda: self._reply(body), request, caps.MAX_JSON_SECONDS)
        return Response(reply, media_type="application/json")

    def _reply(self, body: bytes) -> str:
        try:
            value = parse_value(body.decode("utf-8-sig").strip() or "null", 1)
        except (PuzzleError, UnicodeError) as error:
            raise HTTPException(400, f"the body must be JSON in UTF-8: {error}") from None
        requests = value if isinstance(value, list) else [value]
        if not all(isinstance(members, dict) for members in requests):
            raise HTTPException(400, 'each request must be an object, such as {"start": ...}')
        caps.check_requests(requests, self.blank.options, self.name)
        replies, size, token = [], 0, CancelToken()
        for members in requests:
            token.check()
            results = results_of(self.blank._replace(members=members), self.verb)
            replies.append(reply_to(members, results))
            caps.check_reply(size := size + len(replies[-1]))
        return f"[{', '.join(replies)}]" if isinstance(value, list) else replies[0]
