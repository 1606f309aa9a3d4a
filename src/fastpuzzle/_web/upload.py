"""Solving a file that is dropped on the page. The server keeps nothing of it.

The body is the file, and the query has the options. The reply is JSON Lines, sent as the work goes
on. A line has `csv`, the next piece of the output, or `rows`, how many rows are done. The last line
has `summary`, or `message` if the work ended early. The rows that were sent are then still good.
"""

import asyncio
import io
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request as HttpRequest
from starlette.types import Receive, Scope, Send

from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.job import Job, run_job
from fastpuzzle._io.json_values import as_json
from fastpuzzle._io.request import Request
from fastpuzzle._io.source import Bytes
from fastpuzzle._model.errors import PuzzleError, brief
from fastpuzzle._model.option import Option, Switch, parse_text, unchecked
from fastpuzzle._model.options import Options
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import WAIT_SLICE
from fastpuzzle._web import caps
from fastpuzzle._web.workers import Workers, read_body

_text_option = partial(Option, "problem", None, unchecked, parse=parse_text)


class _Reading(Options):
    """How the file is laid out. None of these names anything on the server."""

    column = _text_option("The column that holds the positions: a name, or a number from 1.")
    goal_column = _text_option("The column that holds the goals.")
    header = Switch[bool | None]("problem", None, "Whether the first row names the columns.")
    delimiter = _text_option("The character between the cells, or tab.")
    sheet = _text_option("The workbook's sheet: a name, or a number from 1.")
    encoding = _text_option("The file's encoding, such as cp1252, if it is not UTF-8.")


_READING = {name: each for name, each in _Reading.declared.items() if name in vars(_Reading)}


def options_for_files(options: Options) -> dict[str, Option[Any]]:
    """Return the options that the query may set, by name."""
    own = {name: each for name, each in options.declared.items() if each.role != "set"}
    return {name: own[name] for name in own if name not in ("threads", "build_tables")} | _READING


@dataclass
class UploadEndpoint:
    """An ASGI application for one puzzle. `blank` has its options under the server's caps."""

    blank: Request
    workers: Workers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, lines = HttpRequest(scope, receive), _Lines(send)
        body = await read_body(request, caps.MAX_FILE_BYTES)
        work = partial(self._solve, body, dict(request.query_params), lines)
        try:
            last = {"summary": await self.workers.run(work, request, caps.MAX_FILE_SECONDS)}
        except HTTPException as error:
            if not lines.has_begun:
                raise
            last = {"message": error.detail}
        with suppress(TimeoutError):  # a client that reads nothing must not keep its place
            await asyncio.wait_for(lines.send(last, is_last=True), caps.MAX_BODY_SECONDS)

    def _solve(self, body: bytes, query: dict[str, str], lines: "_Lines") -> str:
        def progress(rows: int, _total: int | None) -> None:
            lines.send_from_thread({"rows": rows})
            caps.check_count(rows, caps.MAX_FILE_ROWS, "rows")

        output = _Output(lambda text: lines.send_from_thread({"csv": text}))
        try:
            if Bytes(io.BytesIO(body)).is_compressed:  # it could have any size
                raise HTTPException(415, "the file is compressed; unpack it first")
            caps.check_count(body.count(b"\n") - 1, caps.MAX_FILE_ROWS, "lines")
            narrow = partial(caps.check_count, most=caps.MAX_FILE_COLUMNS, what="columns")
            job = self._job(query)._replace(progress=progress, is_saved=True, check_columns=narrow)
            return str(run_job(job, io.BytesIO(body), output))  # type: ignore[arg-type]
        except PuzzleError as error:
            message = "; ".join([str(error), *getattr(error, "__notes__", ())])
            raise HTTPException(422, message) from None

    def _job(self, query: dict[str, str]) -> Job:
        query.pop("token", None)
        for name in query.keys() - options_for_files(self.blank.options).keys():
            raise HTTPException(400, f"there is no option {brief(name)}")
        reading = _Reading().for_row({name: query.pop(name) for name in _READING.keys() & query})
        goal = {"goal": query.pop("goal")} if "goal" in query else {}
        options = self.blank.options.for_row(query).replace(**goal)
        hints = Hints(**{name: reading.given.get(name) for name in Hints._fields})
        return Job(self.blank.domain_type, options, hints, reading.encoding)


class _Lines:
    """The lines of one reply. Its status is sent with the first, so an early error can be a 4xx."""

    def __init__(self, send: Send) -> None:
        self._send, self._loop, self.has_begun = send, asyncio.get_running_loop(), False

    async def send(self, event: object, is_last: bool = False) -> None:
        if not self.has_begun:
            self.has_begun, headers = True, [(b"content-type", b"application/jsonl")]
            await self._send({"type": "http.response.start", "status": 200, "headers": headers})
        line = as_json(event, is_ascii=True).encode() + b"\n"
        await self._send({"type": "http.response.body", "body": line, "more_body": not is_last})

    def send_from_thread(self, event: object) -> None:
        """Wait until the client has room for the line, so that no output piles up here."""
        sending = asyncio.run_coroutine_threadsafe(self.send(event), self._loop)
        token = CancelToken()
        while wait([sending], WAIT_SLICE).not_done:
            token.check()


class _Output(io.TextIOBase):
    """A text file that hands on all that is written to it."""

    def __init__(self, take: Callable[[str], None]) -> None:
        self._take, self._size = take, 0

    def write(self, text: str) -> int:
        self._size += len(text)
        caps.check_reply(self._size)
        self._take(text)
        return len(text)
