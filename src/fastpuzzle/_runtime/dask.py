"""A Dask client as an executor whose futures always end.

Dask's own leaves a future pending for ever if fetching its result raises.
"""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from fastpuzzle._model.errors import missing_extra
from fastpuzzle._runtime.memory import obey_worker_limit

_CONNECT_SECONDS = 10


class DaskExecutor(Executor):
    def __init__(self, client: Any, **options: Any) -> None:
        self._client, self._options = client, options

    def submit(self, task: Any, /, *arguments: Any, **keywords: Any) -> Future[Any]:
        theirs = self._client.submit(_on_worker, task, *arguments, **(self._options | keywords))
        # A lost scheduler ends the futures that exist, but not those made while it is sought.
        if self._client.status != "running":
            raise ConnectionError("the connection to the Dask scheduler is lost")
        ours: Future[Any] = Future()
        ours.add_done_callback(partial(_pass_on_cancelling, theirs))
        theirs.add_done_callback(partial(_fetch, ours))
        return ours


def _on_worker(task: Any, *arguments: Any, **keywords: Any) -> Any:
    from distributed import get_worker

    obey_worker_limit(get_worker().memory_manager.memory_limit)
    return task(*arguments, **keywords)


def dependable(executor: Executor) -> Executor:
    """The executor itself, unless it is Dask's."""
    kind = type(executor)
    if (kind.__module__, kind.__name__) == ("distributed.cfexecutor", "ClientExecutor"):
        with suppress(KeyError):
            return DaskExecutor(vars(executor)["_client"], **vars(executor)["_kwargs"])
    return executor


def _fetch(ours: Future[Any], theirs: Any) -> None:
    with suppress(InvalidStateError):  # it was cancelled meanwhile
        try:
            result = theirs.result()
        except BaseException as error:
            if theirs.status != "error" or isinstance(error, CancelledError):
                error = ConnectionError(f"the Dask cluster dropped the work: {error!r:.200}")
            ours.set_exception(error)
        else:
            ours.set_result(result)


def _pass_on_cancelling(theirs: Any, ours: Future[Any]) -> None:
    if ours.cancelled():
        theirs.release()  # which does not wait, as cancelling does, for a scheduler that is gone


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many chunks keep its present workers busy."""
    try:
        import distributed
    except ImportError:
        raise missing_extra("a scheduler", "distributed", "dask") from None
    with _quiet():
        try:
            client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TimeoutError) as error:
            why = f"cannot reach the Dask scheduler at {address}: {error}"
            raise ConnectionError(why) from None
        losses = CancelledError, distributed.KilledWorker, distributed.client.ClosedClientError
        try:
            threads = sum(client.nthreads().values())
            if not threads:
                logging.getLogger("fastpuzzle").warning("waiting for a worker to join %s", address)
            yield DaskExecutor(client, pure=False), max(8, 2 * threads)
        except losses as error:
            lost = ConnectionError(f"the Dask cluster at {address} dropped the work: {error!r}")
            lost.__notes__ = getattr(error, "__notes__", [])
            raise lost from None
        finally:
            client.close()


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for each thing that a lost scheduler breaks. Our error says it once."""
    names = [
        name for name in list(logging.root.manager.loggerDict) if name.startswith("distributed.")
    ]
    levels = {log: log.level for log in map(logging.getLogger, ["distributed", *names])}
    for log in levels:
        log.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for log, level in levels.items():
            log.setLevel(level)
