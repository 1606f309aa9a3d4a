"""A Dask scheduler as an executor."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from typing import Any

from fastpuzzle._shared.dask_executor import DaskExecutor
from fastpuzzle._shared.errors import InvalidInputError

_CONNECT_SECONDS = 10


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many chunks keep its present workers busy."""
    try:
        import distributed
    except ImportError:
        raise InvalidInputError(
            'a scheduler needs Dask: in the fastpuzzle folder, run pip install ".[dask]"'
        ) from None
    with _quiet(), _connected(distributed, address) as connection:
        yield connection


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for each thing that a lost scheduler breaks. Our error says it once."""
    log = logging.getLogger("distributed")
    loggers = [
        log,
        *(
            other
            for name, other in list(log.manager.loggerDict.items())
            if name.startswith("distributed.") and isinstance(other, logging.Logger) and other.level
        ),
    ]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


@contextmanager
def _connected(distributed: Any, address: str) -> Iterator[tuple[Executor, int]]:
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TimeoutError) as error:
        raise ConnectionError(f"cannot reach the Dask scheduler at {address}: {error}") from None
    try:
        threads = sum(client.nthreads().values())
        if not threads:
            logging.getLogger("fastpuzzle").warning("waiting for a worker to join %s", address)
        yield DaskExecutor(client, pure=False), max(8, 2 * threads)
    except (
        CancelledError,
        distributed.KilledWorker,
        distributed.client.ClosedClientError,
    ) as error:
        lost = ConnectionError(f"the Dask cluster at {address} dropped the work: {error!r}")
        for note in getattr(error, "__notes__", ()):
            lost.add_note(note)
        raise lost from None
    finally:
        client.close()
