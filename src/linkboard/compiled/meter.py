"""How a compiled search counts its work, and learns that it must stop."""

from linkboard.compiled.intrinsics import poll
from linkboard.compiled.jit import jit
from linkboard.compiled.structs import I64, Records, allocate


class Meter:
    """A search's count of its work. `poll` reads `stop`, so that comes first."""

    stop: I64
    spent: I64
    limit: I64


@jit
def is_stopped(meter: Meter) -> bool:
    """Whether the time is up. Work within one node asks this, which leaves node counts alone."""
    return poll(meter) != 0


@jit
def exhausted(meter: Meter) -> bool:
    """Whether the search must stop now."""
    return meter.spent >= meter.limit or is_stopped(meter)


def idle_meter() -> Records[Meter]:
    """A meter with nothing to spend: a search called with it only gets compiled."""
    return allocate(Meter)
