"""What the engines know about Hex with no network: priors from shape, bridges, and playouts."""

from linkboard.catalog.hex.bridges import has_bridged_chain
from linkboard.catalog.hex.speed import BLACK, MAX_SIZE, HexState, spans
from linkboard.native import advice
from linkboard.native.advice import Evaluator
from linkboard.native.grid_policy import fill_defending_bridges, offer_by_shape, owner_of
from linkboard.native.intrinsics import scratch
from linkboard.native.rule_hooks import ONGOING, StepList, implements


@implements(advice.candidates, HexState)
def candidates(state: HexState, evaluator: Evaluator, out: StepList) -> None:
    offer_by_shape(state, out)


@implements(advice.proof_steps, HexState)
def proof_steps(
    state: HexState, evaluator: Evaluator, out: StepList, attacking: bool, depth: int
) -> None:
    offer_by_shape(state, out)


@implements(advice.verdict, HexState)
def verdict(state: HexState) -> int:
    """Only the last stone can have completed a chain of bridges."""
    last_mover = 1 - state.color
    return last_mover if has_bridged_chain(state, last_mover) else ONGOING


@implements(advice.evaluate, HexState)
def evaluate(state: HexState, evaluator: Evaluator, spare: StepList) -> float:
    """Black's score in one playout, in which both colours defend their bridges."""
    fill_defending_bridges(state)
    rows = scratch(MAX_SIZE)
    for row in range(state.board_size):
        bits = 0
        for column in range(state.board_size):
            is_black = state.cells[row * state.board_size + column] == BLACK
            bits |= int(is_black) << column
        rows[row] = bits
    return 1.0 if spans(rows, state.board_size) else 0.0


@implements(advice.owner, HexState)
def owner(state: HexState, step: int) -> int:
    return owner_of(state, step)
