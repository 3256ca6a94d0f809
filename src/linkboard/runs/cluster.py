"""A Dask cluster as a pool of workers. If a worker dies, Dask itself runs its jobs again."""

import asyncio
import contextlib
import importlib.metadata
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from typing import Any, NamedTuple

from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.extras import require

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 60
_HOW_TO_RESUME = "With --out, the same command goes on"


class Cluster(NamedTuple):
    """A connection to a cluster. `size` is how many jobs it can run at once."""

    executor: Executor
    size: int
    is_connected: Callable[[], bool]


def _check_workers(client: Any) -> None:
    """Wait for a worker, and refuse any with another version, which might give other results."""
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise LinkboardError(f"no worker joined the cluster in {_WORKER_SECONDS} s") from None
    ours = importlib.metadata.version("linkboard")
    versions = client.run(importlib.metadata.version, "linkboard", on_error="return")
    for worker, theirs in versions.items():
        if theirs != ours:
            raise LinkboardError(f"the worker at {worker} needs Linkboard {ours} installed")


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Turn logging off, since Dask logs a traceback for each try at a scheduler that has gone."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(before)


async def _try_address(address: str) -> None:
    """Open a bare connection and close it again, to test an address before a client gets it.

    Dask's client would start a cluster for an empty address, and cannot close after a bad one.
    """
    from distributed import Security, comm

    options = Security().get_connection_args("client")
    connection = await comm.connect(address, _CONNECT_SECONDS, **options)
    await connection.close()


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
def cluster_at(address: str) -> Iterator[Cluster]:
    """The cluster behind a scheduler's address. Dask's errors in the block become refusals."""
    require("distributed", "dask")
    from distributed import KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError

    gone = LinkboardError(f"the scheduler at {quoted(address)} has gone. {_HOW_TO_RESUME}")
    with _quietly(), contextlib.closing(_connect(address)) as client:
        try:
            _check_workers(client)
            threads = int(sum(client.nthreads().values()))
        except (OSError, ClosedClientError, CancelledError):
            raise gone from None
        try:
            executor = client.get_executor(pure=False)
            yield Cluster(executor, threads, is_connected=lambda: client.status == "running")
        except KilledWorker:
            raise LinkboardError(
                f"a game killed each worker that played it. {_HOW_TO_RESUME}"
            ) from None
        except (ClosedClientError, CommClosedError, CancelledError):
            raise gone from None
