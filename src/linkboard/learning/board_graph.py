"""The `Graph` of a position on any of the common boards, with the features that all of them share.

Each empty cell is a node, and so is each whole group, so that one layer reaches from end to end of
a chain. The empty cells come first, then the groups, and then a node for each word, such as `end`,
that the mover may say.
"""

from typing import Annotated

from linkboard.boards.geometry import FIRST_MOVE, MAX_CELLS
from linkboard.learning.features import NO_FEATURE, FeatureLayout
from linkboard.learning.graph import Graph, add_context, add_edge, end_node
from linkboard.native.advice import Evaluator
from linkboard.native.intrinsics import highest_bit, popcount, scratch, widened
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import State, StepList, list_stones
from linkboard.native.structs import I16, Array
from linkboard.native.vectors import store

# What a cell holds, as the mover sees it. A stone is `OWN + whose`.
EMPTY = 0
OWN = 1
ENEMY = 2
OFF = 3
CONTENTS = 3
"""How many of those a cell on the board can hold."""

# Three cells past the largest board stand for what lies beyond an edge.
FIRST_SIDE = MAX_CELLS
SECOND_SIDE = MAX_CELLS + 1
OFF_BOARD = MAX_CELLS + 2

MAX_LINKS = 8 * MAX_CELLS
MAX_GOALS = 8

# A pattern is the contents of six cells near a cell, as a number in base 4.
MAX_PATTERNS = 4
PATTERN_CELLS = 6
PATTERNS = 4**PATTERN_CELLS
# A pattern shares its class with its reverse, and a palindrome is its own reverse.
_PALINDROMES = 4 ** (PATTERN_CELLS // 2)
_PATTERN_CLASSES = (PATTERNS + _PALINDROMES) // 2

FARTHEST = 7
"""Greater distances from a side or a corner all count as this."""
PLACE_CLASSES = (FARTHEST + 1) ** 2

SIZE_CLASSES = 16
_WORDS = 8
# A greater count of groups, of sides or of corners has the same feature as these.
_MOST_GROUPS = 3
_MOST_GOALS = 3
_MOST_CORNERS = 2
_JOIN_CLASSES = (_MOST_GROUPS + 1) * SIZE_CLASSES
_REACH_CLASSES = (_MOST_GOALS + 1) * (_MOST_CORNERS + 1)

FEATURES = FeatureLayout()
_NODE_KIND = FEATURES.add("node_kind", CONTENTS + 1)  # What a node holds, or `_PLAYABLE`.
_WORD = FEATURES.add("word", _WORDS)  # Which word a node stands for.
_PLACE = FEATURES.add("place", 2 * PLACE_CLASSES)  # A cell's two `place_classes`.
_JOINED_GROUP = FEATURES.add("joined_group", 2 * _JOIN_CLASSES)  # The group a stone would make.
_GROUP_SIZE = FEATURES.add("group_size", 2 * SIZE_CLASSES)  # A group's stones.
_LIBERTIES = FEATURES.add("liberties", 2 * SIZE_CLASSES)  # The empty cells that a group touches.
_REACH = FEATURES.add("reach", 4 * _REACH_CLASSES)  # The sides and corners that a group touches.
_COLOR = FEATURES.add("color", 2)  # The mover's colour.
_EMPTY_CELLS = FEATURES.add("empty_cells", SIZE_CLASSES)  # How many cells are empty.
_PATTERN = FEATURES.add("pattern", _PATTERN_CLASSES)  # The stones around a cell.

_PLAYABLE = CONTENTS
"""The kind of an empty cell that is one of the searched steps."""

# Where an empty cell keeps its features. Each of the middle three takes two slots.
_KIND_SLOT = 0
_JOIN_SLOTS = 1
_REACH_SLOTS = 3
_PLACE_SLOTS = 5
_PATTERN_SLOTS = 7


class BoardTables(Evaluator):
    """What the graph needs to know of a board, which `board_tables.py` fills in, and work space."""

    cell_count: I16
    pattern_count: I16
    """How many patterns each cell has: one ring for a hexagon, or four lines for a square."""
    has_rings: I16
    goal_count: I16
    """How many of the board's sides count for each colour. Those sides are the colour's goals."""
    first_neighbor: Annotated[Array, "i2", MAX_CELLS + 1]
    neighbors: Annotated[Array, "i2", MAX_LINKS]
    """Cell c touches `neighbors[first_neighbor[c] : first_neighbor[c + 1]]`."""
    patterns: Annotated[Array, "i2", MAX_CELLS, MAX_PATTERNS, PATTERN_CELLS]
    """The cells that make up each of a cell's patterns."""
    pattern_classes: Annotated[Array, "i2", PATTERNS]
    goals: Annotated[Array, "i2", 2, MAX_CELLS]
    """By colour and cell, a bit for each goal that the cell lies on."""
    corners: Annotated[Array, "i1", MAX_CELLS]
    place_classes: Annotated[Array, "i2", 2, MAX_CELLS, 2]
    """By colour and cell, a class for how far off the goals are, and one for the board's shape."""

    # The rest is work space, which describes the latest position.
    contents: Annotated[Array, "i1", OFF_BOARD + 1]
    empty_count: I16
    board_nodes: I16
    """How many nodes are empty cells or groups."""
    node_of: Annotated[Array, "i2", MAX_CELLS]
    members: Annotated[Array, "i2", MAX_CELLS]
    first_member: Annotated[Array, "i2", MAX_CELLS + 1]
    """Node n has the cells `members[first_member[n] : first_member[n + 1]]`.

    So the cell of an empty node is simply `members[n]`.
    """
    node_goals: Annotated[Array, "i2", 2, MAX_CELLS]
    """By `whose` and node, a bit for each goal that the node lies on."""
    node_corners: Annotated[Array, "i2", MAX_CELLS]
    spare: StepList


@jit
def size_class(count: int) -> int:
    """One of the `SIZE_CLASSES`: each count up to 4 has its own, and then a doubling has two."""
    size = count if count < 4 else highest_bit(count * count)
    return min(size, SIZE_CLASSES - 1)


@jit
def read_contents(state: State, tables: BoardTables) -> None:
    """Fill `contents`. What lies beyond a colour's own side reads as a stone of that colour."""
    for cell in range(tables.cell_count):
        tables.contents[cell] = EMPTY
    tables.contents[OFF_BOARD] = OFF
    stones = tables.spare
    for color in range(2):
        content = OWN + (color ^ state.color)
        stones.count = 0
        list_stones(state, color, stones)
        for index in range(stones.count):
            tables.contents[stones.steps[index]] = content
        tables.contents[FIRST_SIDE + color] = content


@jit
def pattern_at(tables: BoardTables, cell: int, number: int) -> int:
    """The contents of one of a cell's patterns, in base 4."""
    pattern = 0
    for index in range(PATTERN_CELLS):
        content = tables.contents[tables.patterns[cell, number, index]]
        pattern |= content << (2 * index)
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
def _gather_group(tables: BoardTables, node: int, start: int, member_count: int) -> int:
    """Append the group at `start` to `members` as a new node. Returns the new `member_count`."""
    tables.node_of[start] = node
    tables.first_member[node] = member_count
    tables.members[member_count] = start
    visited = member_count
    member_count += 1
    while visited < member_count:
        cell = tables.members[visited]
        visited += 1
        for link in range(tables.first_neighbor[cell], tables.first_neighbor[cell + 1]):
            near = tables.neighbors[link]
            if tables.contents[near] == tables.contents[cell] and tables.node_of[near] < 0:
                tables.node_of[near] = node
                tables.members[member_count] = near
                member_count += 1
    return member_count


@jit
def find_groups(state: State, tables: BoardTables) -> None:
    """Number the nodes of the board, and list the cells of each."""
    read_contents(state, tables)
    node = 0
    # A processor could not predict a branch here. So every cell is written as the next node, and
    # only an empty cell moves the count on.
    for cell in range(tables.cell_count):
        is_empty = tables.contents[cell] == EMPTY
        tables.node_of[cell] = node if is_empty else -1
        tables.members[node] = cell
        tables.first_member[node] = node
        node += int(is_empty)
    tables.empty_count = node
    member_count = node
    for cell in range(tables.cell_count):
        if tables.node_of[cell] < 0:
            member_count = _gather_group(tables, node, cell, member_count)
            node += 1
    tables.board_nodes = node
    tables.first_member[node] = member_count


@jit
def _link_nodes(tables: BoardTables, color: int, graph: Graph) -> None:
    """Make the board's nodes and edges, and note the goals and corners that each node lies on.

    Two nodes that touch have one edge each way, unless both are groups. An edge's kind is the pair
    of their contents, so the kind of an edge into an empty cell is what its source holds.
    """
    last_linked_to = scratch(MAX_CELLS)
    for node in range(tables.board_nodes):
        last_linked_to[node] = -1
    for node in range(tables.board_nodes):
        own_goals = 0
        enemy_goals = 0
        corners = 0
        content = content_of(tables, node)
        for member in range(tables.first_member[node], tables.first_member[node + 1]):
            cell = tables.members[member]
            own_goals |= tables.goals[color, cell]
            enemy_goals |= tables.goals[1 - color, cell]
            corners += tables.corners[cell]
            for link in range(tables.first_neighbor[cell], tables.first_neighbor[cell + 1]):
                near = tables.neighbors[link]
                source = tables.node_of[near]
                near_content = tables.contents[near]
                # On a crowded board a processor could not predict a branch here. So the edge is
                # always added, and taken back if it is not wanted.
                add_edge(graph, source, CONTENTS * content + near_content)
                is_repeat = last_linked_to[source] == node
                are_both_stones = content * near_content != EMPTY
                graph.edge_count -= int(is_repeat | are_both_stones)
                last_linked_to[source] = node
        tables.node_goals[0, node] = own_goals
        tables.node_goals[1, node] = enemy_goals
        tables.node_corners[node] = corners
        end_node(graph)


@jit
def _reach_class(goals: int, corners: int) -> int:
    return min(popcount(goals), _MOST_GOALS) * (_MOST_CORNERS + 1) + min(corners, _MOST_CORNERS)


@inline
def _describe_cell(tables: BoardTables, color: int, graph: Graph, node: int) -> None:
    """An empty cell: the group that each colour's stone would make, its place and its patterns."""
    cell = tables.members[node]
    features = graph.features[node]
    features[_KIND_SLOT] = _NODE_KIND + EMPTY
    for whose in range(2):
        groups = 0
        size = 1
        goals = widened(tables.node_goals[whose, node])
        corners = widened(tables.node_corners[node])
        for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
            source = graph.sources[edge]
            # The mask is all ones if the stone would join this neighbour. It saves a branch.
            joins = int(graph.kinds[edge] == OWN + whose)
            mask = -joins
            groups += joins
            size += mask & size_of(tables, source)
            goals |= mask & tables.node_goals[whose, source]
            corners += mask & tables.node_corners[source]
        join = min(groups, _MOST_GROUPS) * SIZE_CLASSES + size_class(size)
        reach = _reach_class(goals, corners)
        features[_JOIN_SLOTS + whose] = _JOINED_GROUP + whose * _JOIN_CLASSES + join
        features[_REACH_SLOTS + whose] = _REACH + whose * _REACH_CLASSES + reach
    for number in range(2):
        place = tables.place_classes[color, cell, number]
        features[_PLACE_SLOTS + number] = _PLACE + number * PLACE_CLASSES + place
    for number in range(tables.pattern_count):
        pattern = pattern_at(tables, cell, number)
        features[_PATTERN_SLOTS + number] = _PATTERN + tables.pattern_classes[pattern]


@inline
def _describe_group(tables: BoardTables, graph: Graph, node: int) -> None:
    content = content_of(tables, node)
    whose = content - OWN
    liberties = graph.first_edge[node + 1] - graph.first_edge[node]
    reach = _reach_class(tables.node_goals[whose, node], tables.node_corners[node])
    features = graph.features[node]
    features[_KIND_SLOT] = _NODE_KIND + content
    features[1] = _GROUP_SIZE + whose * SIZE_CLASSES + size_class(size_of(tables, node))
    features[2] = _LIBERTIES + whose * SIZE_CLASSES + size_class(liberties)
    # The first half of this block is for the groups that a stone on an empty cell would make.
    features[3] = _REACH + (2 + whose) * _REACH_CLASSES + reach


@jit
def _mark_steps(tables: BoardTables, steps: StepList, graph: Graph) -> None:
    """Find each step's node. A word, whose code is negative, is given a new node.

    A move has that of the cell where it ends, until `move_nodes` gives it one of its own.
    """
    for index in range(steps.count):
        step = steps.steps[index]
        if step < 0:
            word_node = graph.node_count
            graph.step_nodes[index] = word_node
            store(graph.features, word_node, NO_FEATURE)
            graph.features[word_node, _KIND_SLOT] = _WORD + min(-1 - step, _WORDS - 1)
            end_node(graph)
        elif step >= FIRST_MOVE:
            graph.step_nodes[index] = tables.node_of[(step - FIRST_MOVE) % tables.cell_count]
        else:
            node = tables.node_of[step]
            graph.step_nodes[index] = node
            if node < tables.empty_count:
                graph.features[node, _KIND_SLOT] = _NODE_KIND + _PLAYABLE


@jit
def describe_board(state: State, tables: BoardTables, steps: StepList, graph: Graph) -> None:
    """Make the graph, with the features that need no knowledge of how the game is won.

    Every slot that this leaves unused holds `NO_FEATURE`, ready for a game to add its own.
    """
    find_groups(state, tables)
    _link_nodes(tables, state.color, graph)
    for node in range(tables.board_nodes):
        store(graph.features, node, NO_FEATURE)
        if node < tables.empty_count:
            _describe_cell(tables, state.color, graph, node)
        else:
            _describe_group(tables, graph, node)
    _mark_steps(tables, steps, graph)
    graph.slots_used = _PATTERN_SLOTS + tables.pattern_count
    graph.scale = 2.0 / tables.cell_count
    add_context(graph, _COLOR + state.color)
    add_context(graph, _EMPTY_CELLS + size_class(tables.empty_count))
