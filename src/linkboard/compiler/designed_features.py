"""What a network and an observation are told about a designer's game.

Beyond the board, that is whatever the rules remember, and a node for each move of a stone.
"""

from linkboard.compiler.definition import MOST_NUMBERS, MOST_SETS
from linkboard.compiler.designed_state import (
    REMEMBERED,
    DesignedState,
    bit_in,
    starts_set,
)
from linkboard.compiler.values import FIRST_STRING, NONE
from linkboard.learning import graph, move_nodes, side_fills
from linkboard.learning.board_graph import BoardTables, describe_board
from linkboard.learning.features import FeatureLayout
from linkboard.learning.graph import Graph, add_context, add_slot
from linkboard.native import rule_hooks
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList, implements
from linkboard.native.structs import Array

_END_OF_STRINGS = FIRST_STRING + 128

# An observation holds numbers of one byte.
_OBSERVED_NONE = -128
_MOST_OBSERVED = 127


@jit
def _remembered_number(state: DesignedState, slot: int) -> int:
    """A slot as a number from 0 up. Strings count from 1, and None and negative numbers are 0."""
    value = state.slots[slot]
    if value < _END_OF_STRINGS:
        return int(value - FIRST_STRING + 1)
    return max(int(value), 0)


@inline
def _observed_number(state: DesignedState, slot: int) -> int:
    """A slot as an observation has it, which tells None and negative numbers from 0."""
    value = state.slots[slot]
    if value == NONE:
        return _OBSERVED_NONE
    if _END_OF_STRINGS <= value < 0:
        return max(int(value), -_MOST_OBSERVED)
    return min(_remembered_number(state, slot), _MOST_OBSERVED)


@implements(rule_hooks.describe_more, DesignedState)
def describe_more(state: DesignedState, squares: Array, planes: Array) -> None:
    """A plane for each thing that the rules remember."""
    slot = REMEMBERED
    for plane in range(len(planes)):
        is_set = starts_set(state, slot)
        background = 0 if is_set else _observed_number(state, slot)
        for square in range(planes.shape[1]):
            planes[plane, square] = background
        if is_set:
            for cell in range(state.board_cells):
                planes[plane, squares[cell]] = bit_in(state, slot, cell)
        slot += state.set_words if is_set else 1


_NUMBER_VALUES = 32

FEATURES = FeatureLayout(side_fills.FEATURES)
_NUMBER = FEATURES.add("remembered_number", MOST_NUMBERS * 2 * _NUMBER_VALUES)  # Each one's value.
_IN_SET = FEATURES.add("remembered_set", MOST_SETS * 2)  # That a node has a cell in each set.
_MOVES = FEATURES.add("move", move_nodes.FEATURE_COUNT)


@implements(graph.describe, DesignedState)
def describe(state: DesignedState, tables: BoardTables, steps: StepList, graph: Graph) -> None:
    """The board, and whatever the rules remember, so that a designer can add features that way."""
    describe_board(state, tables, steps, graph)
    side_fills.add_side_fills(tables, state.stones_key, graph)
    if state.has_moves:
        move_nodes.add_move_nodes(tables, state.color, steps, _MOVES, graph)
    _add_remembered(state, tables, graph)


@inline
def _add_remembered(state: DesignedState, tables: BoardTables, graph: Graph) -> None:
    """What is remembered may favour either colour, so each mover has its own features for it."""
    sets = 0
    numbers = 0
    slot = REMEMBERED
    while slot < state.slots_used:
        is_set = starts_set(state, slot)
        if is_set and sets < MOST_SETS:
            node_slot = add_slot(graph)
            feature = _IN_SET + 2 * sets + state.color
            for cell in range(state.board_cells):
                if bit_in(state, slot, cell):
                    graph.features[tables.node_of[cell], node_slot] = feature
            sets += 1
        elif not is_set and numbers < MOST_NUMBERS:
            value = min(_remembered_number(state, slot), _NUMBER_VALUES - 1)
            add_context(graph, _NUMBER + (2 * numbers + state.color) * _NUMBER_VALUES + value)
            numbers += 1
        slot += state.set_words if is_set else 1
