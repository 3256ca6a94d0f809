"""A Dask cluster as a pool of workers. Dask itself plays again the games of a worker that dies."""

import asyncio
import contextlib
import importlib.metadata
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from typing import Any

from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.extras import require

_CONNECT_SECONDS, _WORKER_SECONDS = 5, 60
_WAY_ON = "With --out, the same command goes on"


def _threads_of(client: Any) -> int:
    """How many games the cluster can play at once. Another version might play other games."""
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise LinkboardError(f"no worker joined the cluster in {_WORKER_SECONDS} s") from None
    ours = importlib.metadata.version("linkboard")
    versions = client.run(importlib.metadata.version, "linkboard", on_error="return")
    for worker, theirs in versions.items():
        if theirs != ours:
            raise LinkboardError(f"the worker at {worker} needs Linkboard {ours} installed")
    return int(sum(client.nthreads().values()))


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Dask's client logs a traceback for each try at a scheduler that has gone."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(before)


async def _try_address(address: str) -> None:
    """Dask's own client starts a cluster for an empty address, and cannot close after a bad one."""
    from distributed import Security, comm

    options = Security().get_connection_args("client")
    await (await comm.connect(address, _CONNECT_SECONDS, **options)).close()


def _connect(address: str) -> Any:
    import distributed

    try:
        asyncio.run(_try_address(address))
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except TypeError:
        raise LinkboardError(
            f"{quoted(address)} needs TLS certificates in Dask's settings"
        ) from None
    except (OSError, ValueError, RuntimeError):
        raise LinkboardError(f"no Dask scheduler answers at {quoted(address)}") from None


@contextlib.contextmanager
def cluster_at(address: str) -> Iterator[tuple[Executor, int, Callable[[], bool]]]:
    """The pool behind a scheduler's address, its size, and a test of whether it is still there."""
    require("distributed", "dask")
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError

    gone = LinkboardError(f"the scheduler at {quoted(address)} has gone. {_WAY_ON}")
    with _quietly(), contextlib.closing(_connect(address)) as client:
        try:
            threads = _threads_of(client)
        except (OSError, ClosedClientError, CancelledError):
            raise gone from None
        try:
            yield client.get_executor(pure=False), threads, lambda: client.status == "running"
        except KilledWorker:
            raise LinkboardError(f"a game killed each worker that played it. {_WAY_ON}") from None
        except (ClosedClientError, CommClosedError, CancelledError):
            raise gone from None
