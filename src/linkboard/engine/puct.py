"""PUCT: tree search with a network's priors and values, which proves results as it goes.

A node's value is worked out afresh from its edges on each visit. So a position that is reached in
two ways serves both, and a step that is proven to lose drops out of the mean at once.

A new node has edges for only its likeliest steps, and is widened when the search wants another. So
little memory is used, and no step is ruled out.

Threads share one tree. Each holds its lock except while it judges a position, which is nearly all
of its time. An edge with a thread below it counts as a loss meanwhile, so the next goes elsewhere.

The network is too slow to meet the pie rule in the tree. `bidding.py` settles the colours first.
"""

import math

from linkboard.engine.tree import (
    CERTAIN,
    DRAW,
    LOSS,
    MAX_DEPTH,
    NO_NODE,
    ROOT_EDGE,
    UNPROVEN,
    WIN,
    Tree,
    TreeNode,
    Workspace,
    add_node,
    bonus_for_proof,
    clear_edges,
    has_room,
    lock,
    prove_by_edges,
    prove_by_result,
    prove_last_steps,
    score_of_proof,
    slot_for,
    unlock,
)
from linkboard.learning.graph import gather_steps
from linkboard.learning.predictor import Predictor, predict
from linkboard.native import advice
from linkboard.native.chance import mix
from linkboard.native.intrinsics import widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.node_counter import NodeCounter, exhausted
from linkboard.native.rule_hooks import (
    MAX_STEPS,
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

NO_EDGE = -1
_FIRST_EDGES = 8
_WIDENING_FACTOR = 4
_LEAST_PRIOR = 1e-9
# Each step of the root gets at least this share of the visits, times the square root of its prior.
_FORCED_VISIT_SHARE = 0.025
_NOISE_LEVELS = 1024
# Scores are never negative, so these two cannot be mistaken for one.
_NO_ESTIMATE = -1.0
_NO_ROOM = -1.0


@jit
def _predict(state: State, predictor: Predictor, workspace: Workspace, is_thorough: bool) -> float:
    """The network's score for the mover. `workspace.spare` gets the steps, with their priors.

    A lone step is always followed, so its position needs no estimate.
    """
    out = workspace.spare
    gather_steps(state, out, is_thorough)
    if out.count == 1:
        out.weights[0] = 1.0
        return _NO_ESTIMATE
    log_odds = predict(state, predictor, out, keeps_all=is_thorough)

    highest = -CERTAIN
    for index in range(out.count):
        random_bits = mix(state.seed ^ state.stones_key ^ out.steps[index])
        noise = (random_bits & (_NOISE_LEVELS - 1)) / _NOISE_LEVELS
        out.weights[index] = workspace.sharpness * out.weights[index] + workspace.jitter * noise
        highest = max(highest, out.weights[index])
    # The softmax turns the logits into priors.
    total = 0.0
    for index in range(out.count):
        out.weights[index] = math.exp(out.weights[index] - highest) + _LEAST_PRIOR
        total += out.weights[index]
    for index in range(out.count):
        out.weights[index] /= total
    return 1.0 / (1.0 + math.exp(-log_odds))


@jit
def _likeliest(out: StepList) -> int:
    best = 0
    for index in range(1, out.count):
        if out.weights[index] > out.weights[best]:
            best = index
    return best


@jit
def _drop(out: StepList, index: int) -> None:
    """Take a step out of a list, by moving the last one into its place."""
    out.count -= 1
    out.steps[index] = out.steps[out.count]
    out.weights[index] = out.weights[out.count]


@jit
def _add_edges(tree: Tree, workspace: Workspace, node: TreeNode, most: int) -> None:
    """Give edges to the likeliest steps in `workspace.spare`. The node's edges must be the last."""
    out = workspace.spare
    usage = tree.usage[0]
    takes_all = out.count <= most
    for _ in range(min(most, out.count)):
        index = out.count - 1 if takes_all else _likeliest(out)
        edge = usage.edge_count
        tree.step[edge] = out.steps[index]
        tree.prior[edge] = out.weights[index]
        clear_edges(tree, edge, 1)
        _drop(out, index)
        usage.edge_count += 1
    node.edge_count = usage.edge_count - node.first_edge
    node.complete = out.complete and takes_all
    node.next_prior = 0.0 if takes_all else out.weights[_likeliest(out)]


@jit
def _add_position(tree: Tree, workspace: Workspace, key: int, estimate: float) -> int:
    """The node of a position that has just been predicted, or `NO_NODE` if there is no room.

    Another thread may have added it in the meantime.
    """
    slot = slot_for(tree, key)
    if tree.table[slot] == NO_NODE and has_room(tree):
        tree.table[slot] = add_node(tree, key)
        node = tree.nodes[tree.table[slot]]
        node.estimate = estimate
        _add_edges(tree, workspace, node, _FIRST_EDGES)
        if not node.complete:
            # A thorough look may yet find another step.
            node.next_prior = max(node.next_prior, _LEAST_PRIOR)
    return int(tree.table[slot])


@jit
def _widen(
    state: State, predictor: Predictor, tree: Tree, workspace: Workspace, node: TreeNode, more: int
) -> None:
    """Move a node's edges to the end of the tree, where there is room to add up to `more`."""
    unlock(tree)
    _predict(state, predictor, workspace, is_thorough=True)
    lock(tree)
    if not has_room(tree):
        return
    out = workspace.spare
    usage = tree.usage[0]
    new_first_edge = usage.edge_count
    for old in range(node.first_edge, node.first_edge + node.edge_count):
        new = usage.edge_count
        usage.edge_count += 1
        tree.step[new] = tree.step[old]
        tree.target[new] = tree.target[old]
        tree.proof[new] = tree.proof[old]
        tree.length[new] = tree.length[old]
        tree.pending[new] = tree.pending[old]
        tree.prior[new] = tree.prior[old]
        tree.visits[new] = tree.visits[old]
        tree.total[new] = tree.total[old]
        # Another thread may have this edge on its path, and must be able to find it again.
        tree.target[old] = -new
        for index in range(out.count):
            if out.steps[index] == tree.step[old]:
                _drop(out, index)
                break
    node.first_edge = new_first_edge
    _add_edges(tree, workspace, node, more)


@jit
def _edge_at(tree: Tree, workspace: Workspace, depth: int) -> int:
    """An edge of the path, wherever `_widen` has moved it to since."""
    while tree.target[workspace.edges[depth]] < 0:
        workspace.edges[depth] = -tree.target[workspace.edges[depth]]
    return int(workspace.edges[depth])


@jit
def value_of(node: TreeNode) -> float:
    """A node's score for its mover."""
    return node.total / node.visits if node.visits else node.estimate


@jit
def _select(tree: Tree, workspace: Workspace, node: TreeNode) -> int:
    """The edge to follow, or `NO_EDGE` if a step that has none yet looks better."""
    edges = range(node.first_edge, node.first_edge + node.edge_count)
    prior_tried = 0.0
    for edge in edges:
        prior_tried += tree.prior[edge] if tree.visits[edge] else 0.0
    value = value_of(node)
    # Near a sure result all values are close, and the steps must be told apart more finely.
    doubt = 0.25 + 1.5 * math.sqrt(abs(value * (1.0 - value)))
    untried_value = value - doubt * workspace.first_play_penalty * math.sqrt(prior_tried)
    spread = doubt * workspace.exploration * math.sqrt(node.visits + 1.0)

    best = NO_EDGE
    # With no step left to add, even a proven loss must beat `NO_EDGE`.
    highest = untried_value + spread * node.next_prior if node.next_prior else -4 * CERTAIN
    for edge in edges:
        visits = tree.visits[edge] + tree.pending[edge]
        score = tree.total[edge] / visits if visits else untried_value
        score += spread * tree.prior[edge] / (1.0 + visits)
        score += bonus_for_proof(tree.proof[edge])
        if score >= highest:
            best = edge
            highest = score
    return best


@jit
def _forced_visit(tree: Tree, root: TreeNode) -> int:
    """An edge of the root that has had less than its least share of the visits, or `NO_EDGE`.

    A first look is often wrong about a forcing step. With a small prior it would get no second.
    """
    for edge in range(root.first_edge, root.first_edge + root.edge_count):
        visits = tree.visits[edge] + tree.pending[edge]
        share = (visits + 1.0) / (_FORCED_VISIT_SHARE * root.visits + 1e-9)
        if share * share <= tree.prior[edge] and tree.proof[edge] == UNPROVEN:
            return edge
    return NO_EDGE


@jit
def _revalue(tree: Tree, workspace: Workspace, node: TreeNode) -> float:
    """Average the edges' values by their visits. Returns the node's new value."""
    weight = 0.0
    total = 0.0
    prior_lost = 0.0
    for edge in range(node.first_edge, node.first_edge + node.edge_count):
        if tree.proof[edge] == WIN:
            weight = total = CERTAIN
        elif tree.proof[edge] == LOSS:
            prior_lost += tree.prior[edge]
        else:
            lean = math.sqrt(tree.visits[edge]) if workspace.leans_on_best else 1.0
            weight += lean * tree.visits[edge]
            total += lean * tree.total[edge]
    if node.estimate != _NO_ESTIMATE:
        # The network's estimate counts as one visit, less whatever it hoped of steps that lose.
        weight += 1.0
        total += node.estimate * max(0.0, 1.0 - prior_lost)
    value = max(total / max(weight, 1.0), 0.5 if node.can_draw else 0.0)
    node.visits += 1.0
    node.total = value * node.visits
    return value


@inline
def _follow_new_edge(
    state: State, predictor: Predictor, tree: Tree, workspace: Workspace, depth: int
) -> float:
    """Link or prove an edge that has just been played for the first time.

    If it leads to a new node, returns the estimate for the player who took it.
    """
    player = workspace.movers[depth]
    key = advice.search_key(state)
    number = tree.table[slot_for(tree, key)]
    if state.result == ONGOING and number != NO_NODE:
        tree.target[workspace.edges[depth]] = number
        return _NO_ESTIMATE

    unlock(tree)
    result = advice.known_result(state)
    estimate = _NO_ESTIMATE
    if result == ONGOING:
        estimate = _predict(state, predictor, workspace, is_thorough=False)
    lock(tree)

    edge = _edge_at(tree, workspace, depth)
    if result != ONGOING:
        prove_by_result(state, tree, edge, result, player)
        # This score is used only for a game that is cut short, which proves nothing.
        return 0.5
    tree.target[edge] = _add_position(tree, workspace, key, estimate)
    if estimate == _NO_ESTIMATE or player == mover(state):
        return estimate
    return 1.0 - estimate


@inline
def _descend(
    state: State, predictor: Predictor, tree: Tree, workspace: Workspace, first_edge: int
) -> tuple[int, float]:
    """Play down to a new position or a proof. Returns the last edge's depth and its score."""
    edge = first_edge
    depth = 0
    while has_room(tree) and depth < MAX_DEPTH - 1:
        node = tree.nodes[tree.target[_edge_at(tree, workspace, depth)]]
        if edge == NO_EDGE:
            edge = _select(tree, workspace, node)
        if edge == NO_EDGE:
            more = (_WIDENING_FACTOR - 1) * node.edge_count
            _widen(state, predictor, tree, workspace, node, more)
            continue
        depth += 1
        workspace.edges[depth] = edge
        workspace.movers[depth] = mover(state)
        tree.pending[edge] += 1
        score = _NO_ESTIMATE
        if tree.proof[edge] == UNPROVEN:
            play(state, tree.step[edge])
            if tree.target[edge] == NO_NODE:
                score = _follow_new_edge(state, predictor, tree, workspace, depth)
                edge = workspace.edges[depth]
        if tree.proof[edge] != UNPROVEN:
            return depth, score_of_proof(tree.proof[edge])
        if score != _NO_ESTIMATE:
            return depth, score
        edge = NO_EDGE
    return depth, _NO_ROOM


@inline
def _back_up(tree: Tree, workspace: Workspace, last: int, score: float) -> None:
    for depth in range(last, 0, -1):
        edge = workspace.edges[depth]
        edge_above = workspace.edges[depth - 1]
        node = tree.nodes[tree.target[edge_above]]
        is_same_mover = workspace.movers[depth] == workspace.movers[depth - 1]
        if tree.proof[edge] != UNPROVEN:
            score = score_of_proof(tree.proof[edge])
            node.can_draw |= tree.proof[edge] == DRAW
            prove_by_edges(tree, node, edge_above, is_same_mover)
        tree.visits[edge] += 1.0
        tree.total[edge] = score * tree.visits[edge]
        value = _revalue(tree, workspace, node)
        score = value if is_same_mover else 1.0 - value


@jit
def open_root(
    state: State, predictor: Predictor, start: Position, tree: Tree, workspace: Workspace
) -> TreeNode:
    """Begin a search, which must end with `unlock`.

    Returns the state's node, which then has an edge for every step.
    """
    save(state, start)
    workspace.edges[0] = ROOT_EDGE
    workspace.movers[0] = mover(state)
    key = advice.search_key(state)
    lock(tree)
    number = widened(tree.table[slot_for(tree, key)])
    if number == NO_NODE:
        estimate = _predict(state, predictor, workspace, is_thorough=False)
        number = _add_position(tree, workspace, key, estimate)
    clear_edges(tree, ROOT_EDGE, 1)
    tree.target[ROOT_EDGE] = number
    root = tree.nodes[number]
    if root.next_prior:
        _widen(state, predictor, tree, workspace, root, MAX_STEPS)
    prove_last_steps(state, start, tree, root)
    return root


@jit
def simulate(
    state: State, predictor: Predictor, start: Position, tree: Tree, workspace: Workspace, edge: int
) -> bool:
    """Go down once by this edge of the root, or with `NO_EDGE` by the best, and back up.

    Returns False if the tree is full.
    """
    depth, score = _descend(state, predictor, tree, workspace, edge)
    restore(state, start)
    for level in range(1, depth + 1):
        tree.pending[_edge_at(tree, workspace, level)] -= 1
    if score == _NO_ROOM:
        return False
    _back_up(tree, workspace, depth, score)
    return True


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
    state = states[0]
    start = starts[0]
    workspace = workspaces[0]
    counter = counters[0]
    if counter.limit == 0:
        return
    root = open_root(state, predictor, start, tree, workspace)
    # There is always one simulation, so that there is always a best step.
    while tree.proof[ROOT_EDGE] == UNPROVEN and (counter.spent == 0 or not exhausted(counter)):
        if not simulate(state, predictor, start, tree, workspace, _forced_visit(tree, root)):
            break
        counter.spent += 1
    unlock(tree)
