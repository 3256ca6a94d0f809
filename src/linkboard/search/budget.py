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
_LOOK_UP_SECONDS = 0.05
# With no clock to watch, a search this short is not worth a thread.
_BRIEF_NODES = 2048


@dataclass(frozen=True)
class Budget:
    """What a search may spend. `on_progress` is told the nodes so far, many times a second."""

    deadline: float = math.inf
    nodes: int = MAX_NODES
    cancel: threading.Event = field(default_factory=threading.Event)
    on_progress: Callable[[int], None] | None = None

    @property
    def seconds_left(self) -> float:
        """The time to the deadline, or none once the search is cancelled."""
        return 0.0 if self.cancel.is_set() else max(0.0, self.deadline - time.perf_counter())


def all_cores() -> int:
    """How many cores this process may use."""
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def budget_of(seconds: float | None, nodes: int | None = None) -> Budget:
    """A budget that starts now."""
    deadline = math.inf if seconds is None else time.perf_counter() + seconds
    return Budget(deadline, MAX_NODES if nodes is None else nodes)


Search: TypeAlias = Callable[[Records[NodeCounter]], object]


class BudgetTracker:
    """One budget, and the `nodes` that any number of searches have spent of it."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.nodes = 0

    @contextlib.contextmanager
    def portion(self, share: float, node_factor: float = 1.0) -> Iterator["BudgetTracker"]:
        """A share of what is left, for a search whose nodes are `node_factor` times cheaper."""
        budget = self.budget
        nodes = budget.nodes
        if nodes < MAX_NODES:
            nodes = min(MAX_NODES - 1, max(1, int((nodes - self.nodes) * share * node_factor)))
        deadline = time.perf_counter() + budget.seconds_left * share
        part = BudgetTracker(replace(budget, deadline=deadline, nodes=nodes))
        yield part
        self.nodes += int(part.nodes / node_factor)

    @property
    def is_spent(self) -> bool:
        """Whether the nodes or the time have run out."""
        return self.nodes >= self.budget.nodes or not self.budget.seconds_left

    def spend(self, searches: Sequence[Search]) -> None:
        """Run the searches side by side until they end or the budget does."""
        counters = [allocate(NodeCounter) for _ in searches]
        for counter in counters:
            counter[0].limit = max(1, (self.budget.nodes - self.nodes) // len(searches))
            counter[0].stop = not self.budget.seconds_left
        is_brief = counters[0][0].limit <= _BRIEF_NODES and self.budget.deadline == math.inf
        if is_brief and len(searches) == 1:
            searches[0](counters[0])
        else:
            self._watch(searches, counters)
        self.nodes += _spent(counters)

    def _watch(self, searches: Sequence[Search], counters: list[Records[NodeCounter]]) -> None:
        budget = self.budget
        # Against the clock, a thread that ends has a proof, and the others need not go on.
        enough = 1 if budget.nodes == MAX_NODES else len(searches)
        with ThreadPoolExecutor(len(searches), "linkboard-search") as pool:
            try:
                running = [pool.submit(*job) for job in zip(searches, counters, strict=True)]
                until = FIRST_COMPLETED if enough == 1 else ALL_COMPLETED
                while left := budget.seconds_left:
                    if len(wait(running, min(left, _LOOK_UP_SECONDS), until).done) >= enough:
                        break
                    if budget.on_progress:
                        budget.on_progress(self.nodes + _spent(counters))
            finally:
                for counter in counters:
                    counter[0].stop = 1
        for future in running:
            future.result()


def _spent(counters: list[Records[NodeCounter]]) -> int:
    return sum(int(counter[0].spent) for counter in counters)
