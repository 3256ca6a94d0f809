"""A Dask cluster as a pool of workers. Dask itself plays again the games of a worker that dies."""

import contextlib
import importlib.metadata
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from typing import Any

from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.extras import require

_CONNECT_SECONDS, _WORKER_SECONDS = 5, 60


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
def cluster_at(address: str) -> Iterator[tuple[Executor, int]]:
    """The pool behind a scheduler's address, and its size."""
    require("distributed", "dask")
    import distributed

    try:
        if not address.strip():
            raise ValueError("Dask would start a cluster of its own")
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError):
        raise LinkboardError(f"no Dask scheduler answers at {quoted(address)}") from None
    with contextlib.closing(client):
        try:
            yield client.get_executor(pure=False), _threads_of(client)
        except (distributed.KilledWorker, distributed.client.ClosedClientError, CancelledError):
            raise LinkboardError("the cluster failed. The same command goes on") from None
