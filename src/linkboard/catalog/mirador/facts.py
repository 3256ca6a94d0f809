"""What the checker of proofs takes as part of Mirador's rules."""

from linkboard.catalog.mirador.referee import is_sound
from linkboard.catalog.mirador.state import CHALLENGE, MiradorState
from linkboard.native import facts
from linkboard.native.intrinsics import widened
from linkboard.native.rule_hooks import ONGOING, implements


@implements(facts.settled_result, MiradorState)
def settled_result(state: MiradorState) -> int:
    """Only the challenger plays after a declaration, so the referee's answer is the result."""
    if state.phase != CHALLENGE:
        return ONGOING
    challenger = widened(state.color)
    declarer = 1 - challenger
    return declarer if is_sound(state, declarer) else challenger
