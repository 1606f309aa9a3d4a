"""Running the work of each request on a thread of its own, and cancelling it.

Searches release the GIL, so a slow request holds up no other.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from fastpuzzle._runtime.cancel import Cancelled, CancelToken, parent_token
from fastpuzzle._web import caps

Result = TypeVar("Result")


async def read_body(request: Request, most: int) -> bytes:
    """Read a body of at most so many bytes."""
    body, too_large = bytearray(), f"the body is larger than the limit of {most / 1e6:g} MB"
    if int(request.headers.get("content-length", 0)) > most:
        raise HTTPException(413, too_large)
    try:
        async with asyncio.timeout(caps.MAX_BODY_SECONDS):
            async for piece in request.stream():
                body += piece
                if len(body) > most:
                    raise HTTPException(413, too_large)
    except (TimeoutError, ClientDisconnect):
        late = f"the body did not arrive within {caps.MAX_BODY_SECONDS} seconds"
        raise HTTPException(408, late) from None
    return bytes(body)


class Workers:
    """The threads of one server. The guard admits no more requests than there are threads."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(caps.MAX_UNDER_WAY, "fastpuzzle-request")
        self._tokens: set[CancelToken] = set()

    async def run(self, work: Callable[[], Result], request: Request, seconds: float) -> Result:
        """Do the work of a request whose body has been read.

        The work is cancelled when the client closes its connection, or when the seconds are over.
        """
        token, context, loop = CancelToken(), Context(), asyncio.get_running_loop()
        context.run(parent_token.set, token)
        self._tokens.add(token)
        result = loop.run_in_executor(self._executor, context.run, work)
        closed = asyncio.ensure_future(request.receive())  # nothing else can follow the body
        try:
            events: list[asyncio.Future[object]] = [result, closed]  # type: ignore[list-item]
            happened, _ = await asyncio.wait(events, timeout=seconds, return_when="FIRST_COMPLETED")
        finally:
            token.cancel()
            closed.cancel()
            self._tokens.remove(token)
        try:
            return await result
        except Cancelled:
            late = f"the request took over {seconds:g} seconds; ask for less at a time"
            raise HTTPException(503, "the server is stopping" if happened else late) from None

    def cancel_all(self) -> None:
        for token in self._tokens:
            token.cancel()
