"""What the engines know about Span: an order for its steps, and which positions play alike."""

from linkboard.catalog.span.rules import BLACK, MIRROR_IMAGES, WHITE, SpanState, open_stacks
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
# This is less than the weight of any point that stays visible.
_HIDDEN_WEIGHT = 0.5


@implements(advice.verdict, SpanState)
def verdict(state: SpanState) -> int:
    return facts.settled_result(state)


@implements(advice.candidates, SpanState)
def candidates(state: SpanState, evaluator: Evaluator, out: StepList) -> None:
    """Points that will be hidden come last. The others gain from free neighbours and the centre."""
    free_stacks = ~(state.owned[WHITE] | state.owned[BLACK])
    stacks = open_stacks(state)
    while stacks:
        stack = lowest_bit(stacks)
        point = state.point_at[stack, state.heights[stack]]
        free_neighbours = popcount(state.touching[stack] & free_stacks)
        weight = 1.0 + free_neighbours + 0.5 * state.centrality[stack]
        offer(out, point, weight if state.stays_visible[point] else _HIDDEN_WEIGHT)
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
def _mirrored_key(state: SpanState) -> int:
    """A hash of the balls that is the same for all four mirror images of a position."""
    least = 0
    for image in range(MIRROR_IMAGES):
        key = 0
        stacks = state.visible
        while stacks:
            stack = lowest_bit(stacks)
            is_white = (state.owned[WHITE] >> stack) & 1
            is_black = (state.owned[BLACK] >> stack) & 1
            content = (state.heights[stack] << 2) | (is_black << 1) | is_white
            key ^= mix((state.mirrors[image, stack] << 8) | content)
            stacks &= stacks - 1
        least = key if image == 0 else min(least, key)
    return least


@implements(advice.proof_key, SpanState)
def proof_key(state: SpanState) -> int:
    """The colour of a ball that will be hidden makes no difference, so it is left out."""
    turn = state.color ^ (state.pie << 1)
    if popcount(state.owned[WHITE] | state.owned[BLACK]) <= _MIRRORED_BALLS:
        return mix(_mirrored_key(state) ^ turn)
    shape = mix(mix(state.rising) ^ state.falling)
    with_white = mix(shape ^ state.owned[WHITE])
    with_both = mix(with_white ^ state.owned[BLACK])
    return with_both ^ turn
