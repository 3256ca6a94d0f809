"""How a compiled search counts its work, and learns that it must stop."""

from linkboard.native.intrinsics import poll
from linkboard.native.jit import jit
from linkboard.native.structs import I64, Records, allocate


class NodeCounter:
    """A search's count of its work. `poll` reads `stop`, so that comes first."""

    stop: I64
    spent: I64
    limit: I64


@jit
def is_stopped(counter: NodeCounter) -> bool:
    """Whether the time is up. Work within one node asks this, which leaves node counts alone."""
    return poll(counter) != 0


@jit
def exhausted(counter: NodeCounter) -> bool:
    """Whether the search must stop now."""
    return counter.spent >= counter.limit or is_stopped(counter)


def idle_counter() -> Records[NodeCounter]:
    """A counter with nothing to spend: a search called with it only gets compiled."""
    return allocate(NodeCounter)
