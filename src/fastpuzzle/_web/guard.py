"""Who may ask. Every request passes this check before anything else reads it.

Any web site can make a browser send requests to this computer. The Origin header shows such a
request. A site may also point its own name at this computer, which the Host header shows. A server
that other computers can reach has any number of names, so it asks for a token instead.
"""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fastpuzzle._web import caps

LOOPBACK_NAMES = "127.0.0.1", "localhost", "[::1]"

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-cache",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


def refusal(_request: Request, error: Exception) -> Response:
    """Every reply with a 4xx or 503 status has this form."""
    assert isinstance(error, HTTPException)
    return JSONResponse({"message": error.detail}, error.status_code, error.headers)


class Guard:
    """Middleware that refuses foreign requests, and those that the server has no room for."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token, self._under_way = app, token, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, headers = Request(scope), dict(_HEADERS)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        is_work = request.method == "POST"
        self._under_way += is_work
        try:
            self._check_sender(request)
            if self._token:
                headers |= self._check_token(request, self._token)
            if is_work and self._under_way > caps.MAX_UNDER_WAY:
                busy = f"{caps.MAX_UNDER_WAY} requests are under way; try again in a moment"
                raise HTTPException(503, busy, {"retry-after": "1"})
        except HTTPException as error:
            await refusal(request, error)(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)
        finally:
            self._under_way -= is_work

    def _check_sender(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        if not self._token and (name if port.isdigit() else host) not in LOOPBACK_NAMES:
            raise HTTPException(403, "this server answers only as localhost; see --host")
        if request.headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "this server takes no requests from the pages of other sites")

    def _check_token(self, request: Request, token: str) -> dict[str, str]:
        """A link has the token. Return a header with a cookie for the requests of its page."""
        cookie = f"fastpuzzle-{request.scope['server'][1]}"  # all ports share their cookies
        in_link = request.query_params.get("token", "")
        in_header = request.headers.get("authorization", "").partition(" ")[2]
        offers = in_link, in_header, request.cookies.get(cookie, "")
        if not any(compare_digest(offer.encode(), token.encode()) for offer in offers):
            advice = "open the link that the server printed, or send Authorization: Bearer TOKEN"
            raise HTTPException(
                401, f"the token is missing or wrong; {advice}", {"www-authenticate": "Bearer"}
            )
        setting = f"{cookie}={token}; Path=/; HttpOnly; SameSite=Strict"
        return {"set-cookie": setting} if in_link else {}
