"""A node for each move of a stone, added to the graph of a board.

It has an edge from the stone's group, and one from the cell or group where the move ends. A group's
node says nothing of any one stone, so the move's own features describe both of its cells.
"""

from linkboard.boards.geometry import FIRST_MOVE
from linkboard.learning.board_graph import CONTENTS, ENEMY, OWN, PLACE_CLASSES, BoardTables
from linkboard.learning.features import NO_FEATURE
from linkboard.learning.graph import MAX_EDGES, MAX_NODES, Graph, add_edge, end_node
from linkboard.native.jit import inline, jit
from linkboard.native.rule_hooks import StepList
from linkboard.native.vectors import store

_START = 0
_END = 1
_FIRST_EDGE_KIND = CONTENTS * CONTENTS
"""The board's own edges have the kinds below this."""
_COUNTS = 7
"""A cell has from 0 to one less than this many neighbours of a colour. More count as that."""

# The features of one of a move's two cells.
_CONTENT = 0
_NEIGHBORS = _CONTENT + CONTENTS
_PLACES = _NEIGHBORS + _COUNTS**2
_FEATURES_A_CELL = _PLACES + PLACE_CLASSES
_SLOTS_A_CELL = 3

FEATURE_COUNT = 2 * _FEATURES_A_CELL


@inline
def _neighbors_class(tables: BoardTables, cell: int, moved: int) -> int:
    """How many friends and enemies touch a cell, not counting the stone that is `moved`."""
    friends = 0
    enemies = 0
    for link in range(tables.first_neighbor[cell], tables.first_neighbor[cell + 1]):
        near = tables.neighbors[link]
        friends += int(tables.contents[near] == OWN and near != moved)
        enemies += int(tables.contents[near] == ENEMY)
    return min(friends, _COUNTS - 1) * _COUNTS + min(enemies, _COUNTS - 1)


@jit
def add_move_nodes(
    tables: BoardTables, color: int, steps: StepList, first_feature: int, graph: Graph
) -> None:
    """Moves for which the graph has no more room keep the node of the cell where they end."""
    for index in range(steps.count):
        is_full = graph.node_count == MAX_NODES or graph.edge_count + 2 > MAX_EDGES
        if steps.steps[index] < FIRST_MOVE or is_full:
            continue
        start, end = divmod(steps.steps[index] - FIRST_MOVE, tables.cell_count)
        node = graph.node_count
        graph.step_nodes[index] = node
        store(graph.features, node, NO_FEATURE)
        for which in (_START, _END):
            cell = start if which == _START else end
            first = first_feature + which * _FEATURES_A_CELL
            features = graph.features[node, which * _SLOTS_A_CELL :]
            features[0] = first + _NEIGHBORS + _neighbors_class(tables, cell, start)
            features[1] = first + _PLACES + tables.place_classes[color, cell, 0]
            features[2] = first + _CONTENT + tables.contents[cell]
            add_edge(graph, tables.node_of[cell], _FIRST_EDGE_KIND + which)
        end_node(graph)
