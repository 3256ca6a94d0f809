"""What the engines know about Span."""

from linkboard.catalog.span.rules import BLACK, WHITE, SpanState, open_stacks
from linkboard.learning import graph
from linkboard.learning.board_graph import BoardTables, describe_board
from linkboard.learning.graph import Graph
from linkboard.learning.side_fills import add_side_fills
from linkboard.native import advice, facts
from linkboard.native.advice import Evaluator, offer
from linkboard.native.chance import mix
from linkboard.native.intrinsics import lowest_bit, popcount
from linkboard.native.jit import jit
from linkboard.native.rule_hooks import StepList, implements

# Mirror images of one position seldom both arise once this many balls are down.
_MIRRORED_BALLS = 10


@implements(advice.verdict, SpanState)
def verdict(state: SpanState) -> int:
    return facts.settled_result(state)


@implements(advice.candidates, SpanState)
def candidates(state: SpanState, evaluator: Evaluator, out: StepList) -> None:
    """Points that will be hidden come last. The others go by how much they touch."""
    stacks = open_stacks(state)
    while stacks:
        stack = lowest_bit(stacks)
        point = state.point_at[stack, state.heights[stack]]
        touching = state.touching[stack]
        free = popcount(touching & ~(state.owned[WHITE] | state.owned[BLACK]))
        weight = 1.0 + free + 0.5 * state.centrality[stack]
        offer(out, point, weight if state.stays_visible[point] else 0.5)
        stacks &= stacks - 1


@implements(advice.proof_steps, SpanState)
def proof_steps(
    state: SpanState, evaluator: Evaluator, out: StepList, attacking: bool, depth: int
) -> None:
    candidates(state, evaluator, out)


@implements(graph.describe, SpanState)
def describe(state: SpanState, tables: BoardTables, steps: StepList, graph: Graph) -> None:
    describe_board(state, tables, steps, graph)
    add_side_fills(tables, state.stones_key, graph)


@jit
def mirrored_key(state: SpanState) -> int:
    """The same for all four mirror images of a position."""
    least = 0
    for image in range(4):
        key, stacks = 0, state.visible
        while stacks:
            stack = lowest_bit(stacks)
            held = (state.owned[WHITE] >> stack & 1) + 2 * (state.owned[BLACK] >> stack & 1)
            key ^= mix(state.mirrors[image, stack] << 8 | state.heights[stack] << 2 | held)
            stacks &= stacks - 1
        least = key if image == 0 else min(least, key)
    return mix(least ^ state.color ^ state.pie << 1)


@implements(advice.proof_key, SpanState)
def proof_key(state: SpanState) -> int:
    """The colour of a ball that will be hidden makes no difference, so it is left out."""
    if popcount(state.owned[WHITE] | state.owned[BLACK]) <= _MIRRORED_BALLS:
        return mirrored_key(state)
    shape = mix(state.rising) ^ state.falling
    return (
        mix(mix(mix(shape) ^ state.owned[WHITE]) ^ state.owned[BLACK])
        ^ state.color
        ^ state.pie << 1
    )
