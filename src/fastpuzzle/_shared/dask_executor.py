"""A Dask client as an executor whose futures always end.

Dask's own leaves a future pending for ever if fetching its result raises.
"""

from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from typing import Any


class DaskExecutor(Executor):
    def __init__(self, client: Any, **options: Any) -> None:
        self._client, self._options = client, options

    def submit(self, task: Any, /, *arguments: Any, **keywords: Any) -> Future[Any]:
        theirs = self._client.submit(task, *arguments, **(self._options | keywords))
        # A lost scheduler ends the futures that exist, but not those made while it is sought.
        if self._client.status != "running":
            raise ConnectionError("the connection to the Dask scheduler is lost")
        ours: Future[Any] = Future()
        ours.add_done_callback(partial(_pass_on_cancelling, theirs))
        theirs.add_done_callback(partial(_fetch, ours))
        return ours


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
