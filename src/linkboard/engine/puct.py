"""Tree search with a network's priors and values, which proves results as it goes.

A node's value is worked out afresh from its edges on each visit. So a position that is reached in
two ways serves both, and a step that is proven to lose drops out of the mean at once.

The network is too slow to meet the pie rule in the tree. `engine/bidding.py` settles the colours.
"""

import math

from linkboard.engine.tree import (
    DRAW,
    LOSS,
    MAX_DEPTH,
    NO_NODE,
    ROOT_EDGE,
    UNPROVEN,
    WIN,
    Node,
    Tree,
    Workspace,
    clear_edges,
    has_room,
    prove_by_edges,
    prove_by_result,
    prove_last_steps,
    score_of_proof,
    slot_for,
)
from linkboard.learning.graph import gather_steps, make_graph
from linkboard.learning.network import logit_of, run
from linkboard.learning.predictor import Predictor
from linkboard.native import advice
from linkboard.native.chance import mix
from linkboard.native.jit import entry, inline, jit
from linkboard.native.node_counter import NodeCounter, exhausted
from linkboard.native.rule_hooks import (
    ONGOING,
    Position,
    State,
    StepList,
    mover,
    play,
    restore,
    save,
)
from linkboard.native.structs import Records

ANY_EDGE = -1
_FIRST_EDGES, _WIDENING, _EVERY_EDGE = 8, 4, 1 << 20
_DUE = 0.025
"""The least share of the visits that a step of the root gets, over the root of its prior."""
_CERTAIN, _LEAST_PRIOR = 1e9, 1e-9
_NO_ESTIMATE, _NO_ROOM = -1.0, -1.0


@jit
def _consult(state: State, predictor: Predictor, workspace: Workspace, is_thorough: bool) -> float:
    """Fill `workspace.spare` with the steps and their priors. A lone step needs no estimate."""
    out, graph = workspace.spare, predictor.graphs[0]
    gather_steps(state, out, is_thorough)
    if out.count == 1:
        out.weights[0] = 1.0
        return _NO_ESTIMATE
    make_graph(state, predictor.evaluators[0], out, graph)
    lead, highest, total = run(predictor.network, graph), -_CERTAIN, 0.0
    for index in range(out.count):
        noise = (mix(state.seed ^ state.stones_key ^ out.steps[index]) & 1023) / 1024
        logit = logit_of(predictor.network, graph.step_nodes[index])
        out.weights[index] = workspace.sharpness * logit + workspace.jitter * noise
        highest = max(highest, out.weights[index])
    for index in range(out.count):
        out.weights[index] = math.exp(out.weights[index] - highest) + _LEAST_PRIOR
        total += out.weights[index]
    for index in range(out.count):
        out.weights[index] /= total
    return 1.0 / (1.0 + math.exp(-lead))


@jit
def _likeliest(out: StepList) -> int:
    best = 0
    for index in range(1, out.count):
        best = index if out.weights[index] > out.weights[best] else best
    return best


@jit
def _drop(out: StepList, index: int) -> None:
    out.count -= 1
    out.steps[index], out.weights[index] = out.steps[out.count], out.weights[out.count]


@jit
def _add_edges(tree: Tree, workspace: Workspace, node: Node, most: int) -> None:
    """Give edges to the likeliest steps in `workspace.spare`. The node's edges are the tree's last."""
    out = workspace.spare
    takes_all = out.count <= most
    for _ in range(min(most, out.count)):
        index, edge = out.count - 1 if takes_all else _likeliest(out), workspace.edge_count
        tree.step[edge], tree.prior[edge] = out.steps[index], out.weights[index]
        clear_edges(tree, edge, 1)
        _drop(out, index)
        workspace.edge_count += 1
    node.edge_count, node.complete = (
        workspace.edge_count - node.first_edge,
        out.complete and takes_all,
    )
    node.next_prior = 0.0 if takes_all else out.weights[_likeliest(out)]


@jit
def _add_node(state: State, predictor: Predictor, tree: Tree, workspace: Workspace) -> int:
    number, node = workspace.node_count, tree.nodes[workspace.node_count]
    workspace.node_count += 1
    node.key, node.visits, node.total, node.can_draw = advice.search_key(state), 0.0, 0.0, False
    node.estimate, node.first_edge = (
        _consult(state, predictor, workspace, False),
        workspace.edge_count,
    )
    _add_edges(tree, workspace, node, _FIRST_EDGES)
    if not node.complete:
        # A thorough look may yet find another step.
        node.next_prior = max(node.next_prior, _LEAST_PRIOR)
    return number


@jit
def _widen(
    state: State, predictor: Predictor, tree: Tree, workspace: Workspace, node: Node, more: int
) -> None:
    """Move a node's edges to the end of the tree, and add up to `more`."""
    _consult(state, predictor, workspace, True)
    out, first = workspace.spare, workspace.edge_count
    for old in range(node.first_edge, node.first_edge + node.edge_count):
        new = workspace.edge_count
        tree.step[new], tree.target[new] = tree.step[old], tree.target[old]
        tree.proof[new], tree.length[new] = tree.proof[old], tree.length[old]
        tree.prior[new], tree.visits[new] = tree.prior[old], tree.visits[old]
        tree.total[new] = tree.total[old]
        workspace.edge_count += 1
        for index in range(out.count):
            if out.steps[index] == tree.step[old]:
                _drop(out, index)
                break
    node.first_edge = first
    _add_edges(tree, workspace, node, more)


@jit
def value_of(node: Node) -> float:
    """A node's score for its mover."""
    return node.total / node.visits if node.visits else node.estimate


@jit
def _select(tree: Tree, workspace: Workspace, node: Node) -> int:
    """The edge to follow, or `ANY_EDGE` if a step that has none yet looks better."""
    edges, tried = range(node.first_edge, node.first_edge + node.edge_count), 0.0
    for edge in edges:
        tried += tree.prior[edge] if tree.visits[edge] else 0.0
    value = value_of(node)
    # Near a sure result all values are close, and the steps must be told apart more finely.
    doubt = 0.25 + 1.5 * math.sqrt(abs(value * (1.0 - value)))
    untried = value - doubt * workspace.first_play_penalty * math.sqrt(tried)
    spread = doubt * workspace.exploration * math.sqrt(node.visits + 1.0)
    best = ANY_EDGE
    highest = untried + spread * node.next_prior if node.next_prior else -4 * _CERTAIN
    for edge in edges:
        visits, proof = tree.visits[edge], tree.proof[edge]
        score = tree.total[edge] / visits if visits else untried
        score += spread * tree.prior[edge] / (1.0 + visits)
        score += _CERTAIN * (int(proof == WIN) - int(proof == DRAW) - 2 * int(proof == LOSS))
        if score >= highest:
            best, highest = edge, score
    return best


@jit
def _neglected(tree: Tree, root: Node) -> int:
    """A step of the root that has had less than its due, or `ANY_EDGE`.

    A first look is often wrong about a forcing step. With a small prior it would get no second.
    """
    for edge in range(root.first_edge, root.first_edge + root.edge_count):
        share = (tree.visits[edge] + 1.0) / (_DUE * root.visits + 1e-9)
        if share * share <= tree.prior[edge] and tree.proof[edge] == UNPROVEN:
            return edge
    return ANY_EDGE


@jit
def _revalue(tree: Tree, node: Node) -> float:
    """Average the edges' values, leaning on the most visited. Returns the node's new value."""
    weight = total = lost = 0.0
    for edge in range(node.first_edge, node.first_edge + node.edge_count):
        if tree.proof[edge] == WIN:
            weight = total = _CERTAIN
        elif tree.proof[edge] == LOSS:
            lost += tree.prior[edge]
        else:
            lean = math.sqrt(tree.visits[edge])
            weight, total = weight + lean * tree.visits[edge], total + lean * tree.total[edge]
    if node.estimate != _NO_ESTIMATE:
        weight, total = weight + 1.0, total + node.estimate * max(0.0, 1.0 - lost)
    value = max(total / max(weight, 1.0), 0.5 * node.can_draw)
    node.visits += 1.0
    node.total = value * node.visits
    return value


@inline
def _reach(
    state: State, predictor: Predictor, tree: Tree, workspace: Workspace, depth: int
) -> float:
    """Follow a new edge. Returns the score of the player who took it, if the walk ends there."""
    edge, player = workspace.edges[depth], workspace.movers[depth]
    slot = slot_for(tree, advice.search_key(state))
    if state.result != ONGOING or tree.table[slot] == NO_NODE:
        result = advice.known_result(state)
        if result != ONGOING:
            prove_by_result(state, tree, edge, result, player)
            return 0.5
        tree.table[slot] = tree.target[edge] = _add_node(state, predictor, tree, workspace)
        estimate = tree.nodes[tree.target[edge]].estimate
        is_own = estimate == _NO_ESTIMATE or player == mover(state)
        return float(estimate if is_own else 1.0 - estimate)
    tree.target[edge] = tree.table[slot]
    return _NO_ESTIMATE


@inline
def _descend(
    state: State, predictor: Predictor, tree: Tree, workspace: Workspace, first: int
) -> tuple[int, float]:
    """Play down to a new position or a proof. Returns the last edge's depth and its score."""
    edge, depth = first, 0
    while has_room(tree, workspace) and depth < MAX_DEPTH - 1:
        node = tree.nodes[tree.target[workspace.edges[depth]]]
        edge = _select(tree, workspace, node) if edge == ANY_EDGE else edge
        if edge == ANY_EDGE:
            _widen(state, predictor, tree, workspace, node, (_WIDENING - 1) * node.edge_count)
            continue
        depth += 1
        workspace.edges[depth], workspace.movers[depth] = edge, mover(state)
        score = _NO_ESTIMATE
        if tree.proof[edge] == UNPROVEN:
            play(state, tree.step[edge])
            if tree.target[edge] == NO_NODE:
                score = _reach(state, predictor, tree, workspace, depth)
        if tree.proof[edge] != UNPROVEN:
            return depth, score_of_proof(tree.proof[edge])
        if score != _NO_ESTIMATE:
            return depth, score
        edge = ANY_EDGE
    return depth, _NO_ROOM


@inline
def _back_up(tree: Tree, workspace: Workspace, last: int, score: float) -> None:
    for depth in range(last, 0, -1):
        edge, above = workspace.edges[depth], workspace.edges[depth - 1]
        node, is_same = (
            tree.nodes[tree.target[above]],
            workspace.movers[depth] == workspace.movers[depth - 1],
        )
        if tree.proof[edge] != UNPROVEN:
            score = score_of_proof(tree.proof[edge])
            node.can_draw |= tree.proof[edge] == DRAW
            prove_by_edges(tree, node, above, is_same)
        tree.visits[edge] += 1.0
        tree.total[edge] = score * tree.visits[edge]
        value = _revalue(tree, node)
        score = value if is_same else 1.0 - value


@jit
def open_root(
    state: State, predictor: Predictor, start: Position, tree: Tree, workspace: Workspace
) -> Node:
    """Begin a search: the state's node, with an edge for every step."""
    save(state, start)
    clear_edges(tree, ROOT_EDGE, 1)
    workspace.edges[0], workspace.movers[0] = ROOT_EDGE, mover(state)
    slot = slot_for(tree, advice.search_key(state))
    if tree.table[slot] == NO_NODE:
        tree.table[slot] = _add_node(state, predictor, tree, workspace)
    tree.target[ROOT_EDGE] = tree.table[slot]
    root = tree.nodes[int(tree.table[slot])]
    if root.next_prior:
        _widen(state, predictor, tree, workspace, root, _EVERY_EDGE)
    prove_last_steps(state, start, tree, root)
    return root


@jit
def simulate(
    state: State, predictor: Predictor, start: Position, tree: Tree, workspace: Workspace, edge: int
) -> bool:
    """Go down once, from this edge of the root or from `ANY_EDGE`. False if the tree is full."""
    depth, score = _descend(state, predictor, tree, workspace, edge)
    restore(state, start)
    if score != _NO_ROOM:
        _back_up(tree, workspace, depth, score)
    return score != _NO_ROOM


@entry
def search(
    states: Records[State],
    predictor: Predictor,
    starts: Records[Position],
    tree: Tree,
    workspaces: Records[Workspace],
    counters: Records[NodeCounter],
) -> None:
    """Search from the state, leaving it as it was, until it is proven or the counter runs out.

    A network says the same each time that it is asked, so a full tree ends the search too.
    """
    state, start, workspace, counter = states[0], starts[0], workspaces[0], counters[0]
    if counter.limit == 0:
        return
    root = open_root(state, predictor, start, tree, workspace)
    while tree.proof[ROOT_EDGE] == UNPROVEN and not (counter.spent and exhausted(counter)):
        if not simulate(state, predictor, start, tree, workspace, _neglected(tree, root)):
            return
        counter.spent += 1
