"""How a compiled search counts its work, and learns that it must stop."""

from linkboard.native.intrinsics import poll
from linkboard.native.jit import jit
from linkboard.native.structs import I64, Records, allocate


class NodeCounter:
    """The nodes that a search has `spent` of its `limit`.

    Another thread sets `stop` to end the search. It must be the first field, which `poll` reads.
    """

    stop: I64
    spent: I64
    limit: I64


@jit
def is_stopped(counter: NodeCounter) -> bool:
    """Whether the search has been told to stop. Slow work inside one node should ask this."""
    return poll(counter) != 0


@jit
def exhausted(counter: NodeCounter) -> bool:
    """Whether the search has spent its nodes or has been told to stop."""
    return counter.spent >= counter.limit or is_stopped(counter)


def idle_counter() -> Records[NodeCounter]:
    """A counter with no nodes to spend. Call a search with it to compile the search."""
    return allocate(NodeCounter)
