"""What every proof search is asked: can one player, the attacker, force a win?

A draw counts for the defender, so a position's value takes a question about each player. Who is to
move is read from the state, never from the depth.
"""

from linkboard.native import advice
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import CUT_SHORT, DRAWN, State, mover
from linkboard.native.structs import I64
from linkboard.solver.table import FORCED, STOPPED, UNDECIDED

_DEFENDING = 0x5851F42D4C957F2D


class Question:
    """With the answer come the mover's best `step` in its light, and the `effort` that it took.

    Searches with a different `salt` can share a table without meeting.
    """

    attacker: I64
    depth: I64
    salt: I64
    step: I64
    effort: I64


@jit
def answer_for(state: State, question: Question, result: int) -> int:
    """The answer in a position with this result."""
    if result == CUT_SHORT:
        return UNDECIDED
    return FORCED if result < DRAWN and result ^ state.swapped == question.attacker else STOPPED


@inline
def key_for(state: State, question: Question) -> int:
    """The table's key for this question about a position."""
    return advice.proof_key(state) ^ question.salt ^ _DEFENDING * (mover(state) ^ question.attacker)
