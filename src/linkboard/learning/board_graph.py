"""The `Graph` of a position on any of the common boards.

Each empty cell is a node, and so is each whole group, so that one layer reaches from end to end of
a chain. Then comes a node for each word that the mover may say.
"""

from typing import Annotated

from linkboard.learning.graph import Graph, add_context, add_edge, end_node, feature_ranges
from linkboard.native.advice import Evaluator
from linkboard.native.grid import MAX_CELLS, SLOTS
from linkboard.native.intrinsics import highest_bit, popcount, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import State, StepList, list_stones
from linkboard.native.structs import I16, Array
from linkboard.native.vectors import store

EMPTY, OWN, ENEMY, OFF = range(4)
"""What a cell holds, as the mover sees it."""

MAX_LINKS = 12 * MAX_CELLS
MAX_PATTERNS, PATTERN_CELLS = 4, 6
PATTERNS = 4**PATTERN_CELLS
MAX_GOALS, FARTHEST = 8, 7
PLACE_CLASSES = (FARTHEST + 1) ** 2
_SIZES, _MOST_GROUPS, _MOST_GOALS, _MOST_CORNERS, _WORDS = 16, 3, 3, 2, 8
_JOINS, _REACHES = (_MOST_GROUPS + 1) * _SIZES, (_MOST_GOALS + 1) * (_MOST_CORNERS + 1)
_PATTERN_CLASSES = (PATTERNS + 4 ** (PATTERN_CELLS // 2)) // 2

(_KIND, _WORD, _PLACE, _JOIN, _SIZE, _LIBERTIES, _REACH, _COLOR, _EMPTIES, _PATTERN, FEATURES) = (
    feature_ranges(
        4, _WORDS, 2 * PLACE_CLASSES, 2 * _JOINS, 2 * _SIZES, 2 * _SIZES, 4 * _REACHES, 2, _SIZES,
        _PATTERN_CLASSES,
    )
)  # fmt: skip
_PLAYABLE = 3
_COMMON_SLOTS = 7


class BoardTables(Evaluator):
    """What the graph needs to know of a board, and from `contents` on, work space.

    Cell c touches `neighbors[first_neighbor[c]:first_neighbor[c + 1]]`. Each of its `patterns` is
    six cells whose contents make one feature. `goals[color]` has a bit for each side that a cell
    lies on, of those that count for that colour, and `place_classes` say how far off they are.
    """

    cell_count: I16
    pattern_count: I16
    has_rings: I16
    goal_count: I16
    first_neighbor: Annotated[Array, "i2", MAX_CELLS + 1]
    neighbors: Annotated[Array, "i2", MAX_LINKS]
    patterns: Annotated[Array, "i2", MAX_CELLS, MAX_PATTERNS, PATTERN_CELLS]
    pattern_classes: Annotated[Array, "i2", PATTERNS]
    goals: Annotated[Array, "i2", 2, MAX_CELLS]
    corners: Annotated[Array, "i1", MAX_CELLS]
    place_classes: Annotated[Array, "i2", 2, MAX_CELLS, 2]
    contents: Annotated[Array, "i1", SLOTS]
    empty_count: I16
    board_nodes: I16
    """How many nodes are empty cells, and how many are those or groups."""
    node_of: Annotated[Array, "i2", MAX_CELLS]
    members: Annotated[Array, "i2", MAX_CELLS]
    first_member: Annotated[Array, "i2", MAX_CELLS + 1]
    node_goals: Annotated[Array, "i2", 2, MAX_CELLS]
    """For the mover and then the other, the sides that a node lies on."""
    node_corners: Annotated[Array, "i2", MAX_CELLS]
    spare: StepList


@jit
def size_class(count: int) -> int:
    """0 to 15: each count up to 4, and then two classes to a doubling."""
    return min(count if count < 4 else highest_bit(count * count), _SIZES - 1)


@jit
def read_contents(state: State, tables: BoardTables) -> None:
    """Fill `contents`. A colour's own side reads as a stone of that colour."""
    for cell in range(tables.cell_count):
        tables.contents[cell] = EMPTY
    tables.contents[MAX_CELLS + 2] = OFF
    for color in range(2):
        tables.spare.count, content = 0, OWN + (color ^ state.color)
        list_stones(state, color, tables.spare)
        for index in range(tables.spare.count):
            tables.contents[tables.spare.steps[index]] = content
        tables.contents[MAX_CELLS + color] = content


@jit
def pattern_at(tables: BoardTables, cell: int, number: int) -> int:
    """The contents of one of a cell's patterns, in base 4."""
    pattern = 0
    for index in range(PATTERN_CELLS):
        pattern |= tables.contents[tables.patterns[cell, number, index]] << 2 * index
    return pattern


@jit
def content_of(tables: BoardTables, node: int) -> int:
    """What a node of the board holds."""
    return int(tables.contents[tables.members[tables.first_member[node]]])


@jit
def size_of(tables: BoardTables, node: int) -> int:
    """How many cells a node of the board stands for."""
    return int(tables.first_member[node + 1] - tables.first_member[node])


@inline
def _gather_group(tables: BoardTables, node: int, found: int) -> int:
    """Add to `members` the rest of the group of its last cell. Returns how many it then holds."""
    done = found - 1
    while done < found:
        cell = tables.members[done]
        done += 1
        for link in range(tables.first_neighbor[cell], tables.first_neighbor[cell + 1]):
            near = tables.neighbors[link]
            if tables.contents[near] == tables.contents[cell] and tables.node_of[near] < 0:
                tables.node_of[near], tables.members[found] = node, near
                found += 1
    return found


@jit
def find_groups(state: State, tables: BoardTables) -> None:
    """Number the nodes of the board, and list each one's cells."""
    read_contents(state, tables)
    node = 0
    for cell in range(tables.cell_count):
        is_empty = tables.contents[cell] == EMPTY
        tables.node_of[cell] = node if is_empty else -1
        tables.members[node], tables.first_member[node] = cell, node
        node += is_empty
    tables.empty_count = found = node
    for cell in range(tables.cell_count):
        if tables.node_of[cell] < 0:
            tables.node_of[cell], tables.members[found] = node, cell
            tables.first_member[node] = found
            node, found = node + 1, _gather_group(tables, node, found + 1)
    tables.board_nodes, tables.first_member[node] = node, found


@jit
def _link_nodes(tables: BoardTables, color: int, graph: Graph) -> None:
    """Join each empty cell to its neighbours' nodes, once each, and note what each node lies on."""
    seen_by = scratch(MAX_CELLS)
    for node in range(tables.board_nodes):
        seen_by[node] = -1
    for node in range(tables.board_nodes):
        own = other = corners = 0
        content = content_of(tables, node)
        for member in range(tables.first_member[node], tables.first_member[node + 1]):
            cell = tables.members[member]
            own, other = own | tables.goals[color, cell], other | tables.goals[1 - color, cell]
            corners += tables.corners[cell]
            for link in range(tables.first_neighbor[cell], tables.first_neighbor[cell + 1]):
                near = tables.neighbors[link]
                source, theirs = tables.node_of[near], tables.contents[near]
                # Written without branches: on a crowded board they could not be predicted.
                add_edge(graph, source, 3 * content + theirs)
                graph.edge_count -= (seen_by[source] == node) | (content * theirs != 0)
                seen_by[source] = node
        tables.node_goals[0, node], tables.node_goals[1, node] = own, other
        tables.node_corners[node] = corners
        end_node(graph)


@jit
def _reach_class(goals: int, corners: int) -> int:
    return min(popcount(goals), _MOST_GOALS) * (_MOST_CORNERS + 1) + min(corners, _MOST_CORNERS)


@inline
def _describe_cell(tables: BoardTables, color: int, graph: Graph, node: int) -> None:
    """For each side, the group that its stone would make here. Then the cell's surroundings."""
    cell, features = tables.members[node], graph.features[node]
    for side in range(2):
        groups, size = 0, 1
        goals, corners = widened(tables.node_goals[side, node]), widened(tables.node_corners[node])
        for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
            source, joins = graph.sources[edge], -int(graph.kinds[edge] == OWN + side)
            groups, size = groups - joins, size + (joins & size_of(tables, source))
            goals |= joins & tables.node_goals[side, source]
            corners += joins & tables.node_corners[source]
        features[1 + side] = (
            _JOIN + side * _JOINS + min(groups, _MOST_GROUPS) * _SIZES + size_class(size)
        )
        features[3 + side] = _REACH + side * _REACHES + _reach_class(goals, corners)
        features[5 + side] = _PLACE + side * PLACE_CLASSES + tables.place_classes[color, cell, side]
    for number in range(tables.pattern_count):
        pattern = pattern_at(tables, cell, number)
        features[_COMMON_SLOTS + number] = _PATTERN + tables.pattern_classes[pattern]


@inline
def _describe_group(tables: BoardTables, graph: Graph, node: int) -> None:
    side, features = content_of(tables, node) - OWN, graph.features[node]
    liberties = graph.first_edge[node + 1] - graph.first_edge[node]
    reach = _reach_class(tables.node_goals[side, node], tables.node_corners[node])
    features[0] = _KIND + OWN + side
    features[1] = _SIZE + side * _SIZES + size_class(size_of(tables, node))
    features[2] = _LIBERTIES + side * _SIZES + size_class(liberties)
    features[3] = _REACH + (2 + side) * _REACHES + reach


@jit
def _mark_steps(tables: BoardTables, steps: StepList, graph: Graph) -> None:
    for index in range(steps.count):
        step = steps.steps[index]
        if step < 0:
            graph.step_nodes[index] = graph.node_count
            store(graph.features, graph.node_count, 0)
            graph.features[graph.node_count, 0] = _WORD + min(-1 - step, _WORDS - 1)
            end_node(graph)
        else:
            node = graph.step_nodes[index] = tables.node_of[step]
            if node < tables.empty_count:
                graph.features[node, 0] = _KIND + _PLAYABLE


@jit
def describe_board(state: State, tables: BoardTables, steps: StepList, graph: Graph) -> None:
    """Make the graph, with the features that need no knowledge of the game's goal."""
    find_groups(state, tables)
    _link_nodes(tables, state.color, graph)
    for node in range(tables.board_nodes):
        store(graph.features, node, 0)
        if node < tables.empty_count:
            graph.features[node, 0] = _KIND + EMPTY
            _describe_cell(tables, state.color, graph, node)
        else:
            _describe_group(tables, graph, node)
    _mark_steps(tables, steps, graph)
    graph.slots_used, graph.scale = _COMMON_SLOTS + tables.pattern_count, 2.0 / tables.cell_count
    add_context(graph, _COLOR + state.color)
    add_context(graph, _EMPTIES + size_class(tables.empty_count))
