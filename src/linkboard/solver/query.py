"""What every proof search is asked: can one player, the attacker, force a win?

A draw counts for the defender, so finding a position's value can take a query about each player.
Who is to move is read from the state, never from the depth, since a turn may have several steps.
"""

from linkboard.native import advice
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import CUT_SHORT, DRAWN, State, mover
from linkboard.native.structs import I64
from linkboard.solver.result import DISPROVEN, PROVEN, UNDECIDED

_DEFENDER_TO_MOVE_KEY = 0x5851F42D4C957F2D


class Query:
    """A query, and what the search reports besides its answer."""

    attacker: I64
    depth: I64
    salt: I64
    """It is mixed into every key, so searches with different salts can share one table."""
    step: I64
    """The search sets this to the mover's best step."""
    effort: I64
    """The search sets this to the logarithm of the nodes that the answer took."""


@jit
def answer_for(state: State, query: Query, result: int) -> int:
    """The answer in a position with this result."""
    if result == CUT_SHORT:
        return UNDECIDED
    if result < DRAWN and (result ^ state.swapped) == query.attacker:
        return PROVEN
    return DISPROVEN


@inline
def key_for(state: State, query: Query) -> int:
    """The table's key for this query about a position."""
    key = advice.proof_key(state) ^ query.salt
    return key if mover(state) == query.attacker else key ^ _DEFENDER_TO_MOVE_KEY
