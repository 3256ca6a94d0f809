"""Running compiled searches to a limit of nodes or time.

Compiled code has no clock and ignores Ctrl-C. So it runs on worker threads and polls a flag,
which the calling thread raises at the deadline, on cancellation or on any exception.
"""

import contextlib
import math
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ALL_COMPLETED, FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from linkboard.native.node_counter import NodeCounter
from linkboard.native.structs import Records, allocate

MAX_NODES = 10**15
MAX_THREADS = 256
MAX_SECONDS = 30 * 24 * 3600
DEFAULT_MEMORY_MB = 256
MEMORY_MB_BOUNDS = (4, 65536)
POLL_SECONDS = 0.05
"""How often a thread that waits for searches checks for cancellation and reports progress."""
# With no clock to watch, a search this short is not worth a thread.
_MOST_NODES_WITHOUT_A_THREAD = 2048

Search: TypeAlias = Callable[[Records[NodeCounter]], object]
"""A compiled search that is ready to run, and lacks only its node counter."""


@dataclass(frozen=True)
class Budget:
    """What a search may spend. `on_progress` is told the nodes so far, many times a second."""

    deadline: float = math.inf
    nodes: int = MAX_NODES
    cancel: threading.Event = field(default_factory=threading.Event)
    on_progress: Callable[[int], None] | None = None

    @property
    def seconds_left(self) -> float:
        """The time to the deadline, or zero once the search is cancelled."""
        if self.cancel.is_set():
            return 0.0
        return max(0.0, self.deadline - time.perf_counter())


def all_cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def budget_of(seconds: float | None, nodes: int | None = None) -> Budget:
    """A budget that starts now."""
    deadline = math.inf if seconds is None else time.perf_counter() + seconds
    return Budget(deadline, MAX_NODES if nodes is None else nodes)


class BudgetTracker:
    """One budget, and the `nodes` that any number of searches have spent of it."""

    def __init__(self, budget: Budget, whole: "BudgetTracker | None" = None) -> None:
        self.budget = budget
        self.nodes = 0
        self._whole = whole

    @property
    def is_spent(self) -> bool:
        """Whether the nodes or the time have run out."""
        return self.nodes >= self.budget.nodes or self.budget.seconds_left == 0

    @contextlib.contextmanager
    def portion(self, share: float, node_factor: float = 1.0) -> Iterator["BudgetTracker"]:
        """A share of what is left, for a search whose nodes are `node_factor` times cheaper."""
        nodes = self.budget.nodes
        if nodes < MAX_NODES:
            share_of_nodes = int((nodes - self.nodes) * share * node_factor)
            nodes = min(MAX_NODES - 1, max(1, share_of_nodes))
        deadline = time.perf_counter() + self.budget.seconds_left * share
        part = BudgetTracker(replace(self.budget, deadline=deadline, nodes=nodes), whole=self)
        yield part
        self.nodes += int(part.nodes / node_factor)

    @contextlib.contextmanager
    def clock_stopped(self) -> Iterator[None]:
        """Put off the deadline by as long as the block takes. This is for compiling."""
        began = time.perf_counter()
        yield
        self._extend(time.perf_counter() - began)

    def _extend(self, seconds: float) -> None:
        self.budget = replace(self.budget, deadline=self.budget.deadline + seconds)
        if self._whole:
            self._whole._extend(seconds)

    def spend(self, searches: Sequence[Search]) -> None:
        """Run the searches side by side until they end or the budget does."""
        nodes_each = max(1, (self.budget.nodes - self.nodes) // len(searches))
        counters = [allocate(NodeCounter) for _ in searches]
        for counter in counters:
            counter[0].limit = nodes_each
            counter[0].stop = self.budget.seconds_left == 0
        has_no_clock = self.budget.deadline == math.inf
        if len(searches) == 1 and has_no_clock and nodes_each <= _MOST_NODES_WITHOUT_A_THREAD:
            searches[0](counters[0])
        else:
            self._run_on_threads(searches, counters)
        self.nodes += _nodes_spent(counters)

    def _run_on_threads(
        self, searches: Sequence[Search], counters: list[Records[NodeCounter]]
    ) -> None:
        budget = self.budget
        # With no limit on nodes, a thread that ends has a proof, and the others need not go on.
        one_is_enough = budget.nodes == MAX_NODES
        enough = 1 if one_is_enough else len(searches)
        until = FIRST_COMPLETED if one_is_enough else ALL_COMPLETED
        with ThreadPoolExecutor(len(searches), "linkboard-search") as pool:
            try:
                running = [
                    pool.submit(search, counter)
                    for search, counter in zip(searches, counters, strict=True)
                ]
                while seconds_left := budget.seconds_left:
                    ended = wait(running, min(seconds_left, POLL_SECONDS), until).done
                    if len(ended) >= enough:
                        break
                    if budget.on_progress:
                        budget.on_progress(self.nodes + _nodes_spent(counters))
            finally:
                for counter in counters:
                    counter[0].stop = True
        for future in running:
            # This raises whatever a search raised.
            future.result()


def _nodes_spent(counters: list[Records[NodeCounter]]) -> int:
    return sum(int(counter[0].spent) for counter in counters)
