"""Running compiled searches to a limit of nodes or time.

Compiled code has no clock and ignores Ctrl-C. So it runs on worker threads and polls a flag,
which the calling thread raises at the deadline, on cancellation or on any exception.
"""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace

from linkboard.compiled.intrinsics import poll
from linkboard.compiled.jit import jit
from linkboard.compiled.structs import I64, Records, allocate

MAX_NODES = 10**15
_LOOK_UP_SECONDS = 0.05


class Meter:
    """A search's count of its work. `poll` reads `stop`, so that comes first."""

    stop: I64
    spent: I64
    limit: I64


@jit
def exhausted(meter: Meter) -> bool:
    """Whether the search must stop now."""
    return meter.spent >= meter.limit or poll(meter) != 0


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

    def portion(self, share: float, node_factor: float = 1.0) -> "Budget":
        """A share of what is left, for a search whose nodes are `node_factor` times cheaper."""
        nodes = (
            self.nodes if self.nodes == MAX_NODES else max(1, int(self.nodes * share * node_factor))
        )
        seconds = self.seconds_left * share
        return replace(self, deadline=time.perf_counter() + seconds, nodes=min(nodes, MAX_NODES))


def budget_of(seconds: float | None, nodes: int | None = None) -> Budget:
    """A budget that starts now."""
    deadline = math.inf if seconds is None else time.perf_counter() + seconds
    return Budget(deadline, MAX_NODES if nodes is None else nodes)


def idle_meter() -> Records[Meter]:
    """A meter with nothing to spend: a search called with it only gets compiled."""
    return allocate(Meter)


def run(searches: Sequence[Callable[[Records[Meter]], object]], budget: Budget) -> int:
    """Run the searches side by side, sharing the nodes, until one ends. Returns the nodes spent."""
    meters = [allocate(Meter) for _ in searches]
    for meter in meters:
        meter[0].limit = max(1, budget.nodes // len(searches))
    with ThreadPoolExecutor(len(searches), "linkboard-search") as pool:
        try:
            running = [pool.submit(*job) for job in zip(searches, meters, strict=True)]
            until = "FIRST_COMPLETED" if budget.nodes == MAX_NODES else "FIRST_EXCEPTION"
            while left := budget.seconds_left:
                waiting = wait(running, min(left, _LOOK_UP_SECONDS), until)
                if waiting.done and (until == "FIRST_COMPLETED" or not waiting.not_done):
                    break
                if budget.on_progress:
                    budget.on_progress(sum(int(meter[0].spent) for meter in meters))
        finally:
            for meter in meters:
                meter[0].stop = 1
    for future in running:
        future.result()
    return sum(int(meter[0].spent) for meter in meters)
