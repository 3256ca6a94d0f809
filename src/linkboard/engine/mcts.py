"""Monte Carlo tree search with playouts and RAVE, which proves wins, losses and draws as it goes.

A value is passed around as player 0's score, and each edge turns it to its own mover's. So runs
of steps by one player, and exchanges of colours, need no special case.

With `workspace.plain` set, this is textbook UCT on the bare rules, the baseline for matches.
"""

import math

from linkboard.engine.tree import (
    DRAW,
    MAX_DEPTH,
    NO_NODE,
    ROOT_EDGE,
    UNPROVEN,
    Tree,
    TreeNode,
    Workspace,
    add_node,
    bonus_for_proof,
    clear_edges,
    has_room,
    prove_by_edges,
    prove_by_result,
    prove_last_steps,
    score_of_proof,
    slot_for,
)
from linkboard.native import advice
from linkboard.native.advice import Evaluator
from linkboard.native.chance import random_below
from linkboard.native.jit import entry, inline, jit
from linkboard.native.node_counter import NodeCounter, exhausted
from linkboard.native.rule_hooks import (
    CUT_SHORT,
    ONGOING,
    PIE_COMING,
    Position,
    State,
    StepList,
    is_bidding,
    mover,
    play,
    playout,
    restore,
    save,
)
from linkboard.native.structs import Records

# No step is ever owned by this colour, so RAVE credits none.
_NO_COLOR = -2


@jit
def _list_shuffled(state: State, out: StepList) -> None:
    """List every step in random order, since plain UCT takes the untried ones in order."""
    out.count = 0
    out.complete = False
    advice.plain_steps(state, out)
    advice.weigh_equally(out)
    advice.offer_swap(state, out)
    for index in range(1, out.count):
        other = random_below(state, index + 1)
        out.steps[index], out.steps[other] = out.steps[other], out.steps[index]


@jit
def _add_edges(tree: Tree, workspace: Workspace, node: TreeNode, steps: StepList) -> None:
    """Give the newest node an edge for each step, with the weights scaled to priors."""
    tree.usage[0].edge_count += steps.count
    node.edge_count = steps.count
    node.complete = steps.complete
    total_weight = 0.0
    for index in range(steps.count):
        total_weight += steps.weights[index]
    scale = 1.0 / total_weight
    codes = tree.step[node.first_edge :]
    priors = tree.prior[node.first_edge :]
    for index in range(steps.count):
        codes[index] = steps.steps[index]
        priors[index] = steps.weights[index] * scale
    clear_edges(tree, node.first_edge, steps.count)


@inline
def _expand(state: State, evaluator: Evaluator, tree: Tree, workspace: Workspace) -> int:
    """The node for this position, made now if need be; `NO_NODE` if the tree is full."""
    key = advice.search_key(state)
    slot = slot_for(tree, key)
    if tree.table[slot] == NO_NODE and has_room(tree):
        if workspace.plain:
            _list_shuffled(state, workspace.spare)
        else:
            advice.gather_candidates(state, evaluator, workspace.spare)
        number = add_node(tree, key)
        _add_edges(tree, workspace, tree.nodes[number], workspace.spare)
        tree.table[slot] = number
    return int(tree.table[slot])


@inline
def _score_by_ucb(tree: Tree, workspace: Workspace, node: TreeNode) -> None:
    visits = tree.visits[node.first_edge :]
    totals = tree.total[node.first_edge :]
    spread = workspace.exploration * math.sqrt(math.log(node.visits))
    for index in range(node.edge_count):
        hopeful_total = totals[index] + spread * math.sqrt(visits[index])
        workspace.scores[index] = hopeful_total / visits[index]


@inline
def _score_with_priors(tree: Tree, workspace: Workspace, node: TreeNode) -> None:
    """Blend each step's results with its RAVE record and the node's mean, then add its prior."""
    first = node.first_edge
    visits = tree.visits[first:]
    totals = tree.total[first:]
    priors = tree.prior[first:]
    proofs = tree.proof[first:]
    rave_visits = tree.rave_visits[first:]
    rave_totals = tree.rave_total[first:]
    rave_limit = workspace.rave_visits
    mean = (node.total + 0.5) / (node.visits + 1.0)
    spread = workspace.exploration * math.sqrt(node.visits + 1.0)
    for index in range(node.edge_count):
        rave_weight = rave_limit / (rave_limit + rave_visits[index] + 1.0)
        mean_weight = 1.0 if visits[index] == 0 or rave_limit > 0 else 0.0
        total = totals[index] + rave_weight * rave_totals[index] + mean_weight * mean
        value = total / (visits[index] + rave_weight * rave_visits[index] + mean_weight)
        exploration = spread * priors[index] / (1.0 + visits[index])
        workspace.scores[index] = value + exploration + bonus_for_proof(proofs[index])


@inline
def _select(tree: Tree, workspace: Workspace, node: TreeNode) -> int:
    """The edge to follow. Plain UCT tries every step once before it tries any again."""
    if not workspace.plain:
        _score_with_priors(tree, workspace, node)
    elif node.visits < node.edge_count:
        return node.first_edge + int(node.visits)
    else:
        _score_by_ucb(tree, workspace, node)
    best = 0
    highest = workspace.scores[0]
    for index in range(1, node.edge_count):
        if workspace.scores[index] > highest:
            best = index
            highest = workspace.scores[index]
    return node.first_edge + best


@inline
def _descend(state: State, evaluator: Evaluator, tree: Tree, workspace: Workspace) -> int:
    """Play down the tree to a leaf or a proven edge. Returns the depth of the last edge."""
    edge = ROOT_EDGE
    depth = 0
    while tree.proof[edge] == UNPROVEN and state.result == ONGOING and depth < MAX_DEPTH - 1:
        if tree.target[edge] == NO_NODE:
            if edge != ROOT_EDGE and tree.visits[edge] < workspace.expand_after:
                break
            tree.target[edge] = _expand(state, evaluator, tree, workspace)
            if tree.target[edge] == NO_NODE:
                break
        edge = _select(tree, workspace, tree.nodes[tree.target[edge]])
        depth += 1
        workspace.edges[depth] = edge
        workspace.movers[depth] = mover(state)
        # RAVE finds what is good for a colour, which misleads while colours may change hands.
        colors_may_change = state.pie == PIE_COMING or is_bidding(state)
        workspace.colors[depth] = _NO_COLOR if colors_may_change else state.color
        if workspace.plain and tree.visits[edge] == 0:
            tree.step[edge] = advice.plain_form(state, tree.step[edge])
        play(state, tree.step[edge])
    return depth


@inline
def _for_player_0(state: State, first_colors_score: float) -> float:
    return 1.0 - first_colors_score if state.swapped else first_colors_score


@inline
def _evaluate_leaf(
    state: State, evaluator: Evaluator, tree: Tree, workspace: Workspace, depth: int
) -> float:
    """Player 0's score at the end of the path."""
    if workspace.plain:
        result = playout(state, workspace.spare) if state.result == ONGOING else state.result
        return _for_player_0(state, advice.score_of(result))
    edge = workspace.edges[depth]
    player = workspace.movers[depth]
    if tree.visits[edge] == 0 and tree.proof[edge] == UNPROVEN:
        known_result = advice.known_result(state)
        if known_result != ONGOING:
            prove_by_result(state, tree, edge, known_result, player)
    if tree.proof[edge] != UNPROVEN:
        score = score_of_proof(tree.proof[edge])
        return score if player == 0 else 1.0 - score
    if state.result == CUT_SHORT:
        return 0.5
    score = advice.evaluate(state, evaluator, workspace.spare)
    return _for_player_0(state, score)


@inline
def _credit_rave(state: State, tree: Tree, node: TreeNode, color: int, score: float) -> None:
    """Credit the score to every step that the mover's colour got to play sooner or later."""
    steps = tree.step[node.first_edge :]
    visits = tree.rave_visits[node.first_edge :]
    totals = tree.rave_total[node.first_edge :]
    for index in range(node.edge_count):
        # This is 1 or 0. A branch on it would be mispredicted half of the time.
        played = 1.0 * (advice.owner(state, steps[index]) == color)
        visits[index] += played
        totals[index] += played * score


@inline
def _back_up(state: State, tree: Tree, workspace: Workspace, last: int, value: float) -> None:
    # A proven leaf has had no playout, so RAVE has nothing to learn from it.
    with_rave = workspace.rave_visits > 0 and tree.proof[workspace.edges[last]] == UNPROVEN
    for depth in range(last, 0, -1):
        edge = workspace.edges[depth]
        edge_above = workspace.edges[depth - 1]
        node = tree.nodes[tree.target[edge_above]]
        score = value if workspace.movers[depth] == 0 else 1.0 - value
        tree.visits[edge] += 1.0
        tree.total[edge] += score
        node.can_draw |= tree.proof[edge] == DRAW
        if node.can_draw and score < 0.5:
            # A proven draw is not searched again, but the mover can always fall back on it.
            score = value = 0.5
        node.visits += 1.0
        node.total += score
        if with_rave:
            _credit_rave(state, tree, node, workspace.colors[depth], score)
        if tree.proof[edge] != UNPROVEN:
            is_same_mover = workspace.movers[depth] == workspace.movers[depth - 1]
            prove_by_edges(tree, node, edge_above, is_same_mover)


@entry
def search(
    states: Records[State],
    evaluators: Records[Evaluator],
    starts: Records[Position],
    tree: Tree,
    workspaces: Records[Workspace],
    counters: Records[NodeCounter],
) -> None:
    """Search from the state, leaving it as it was, until it is proven or the counter runs out."""
    state = states[0]
    evaluator = evaluators[0]
    start = starts[0]
    workspace = workspaces[0]
    counter = counters[0]
    if counter.limit == 0:
        return
    save(state, start)
    clear_edges(tree, ROOT_EDGE, 1)
    workspace.edges[0] = ROOT_EDGE
    workspace.movers[0] = mover(state)
    tree.target[ROOT_EDGE] = _expand(state, evaluator, tree, workspace)
    if not workspace.plain:
        prove_last_steps(state, start, tree, tree.nodes[tree.target[ROOT_EDGE]])
    # There is always one iteration, so that there is always a best step.
    while tree.proof[ROOT_EDGE] == UNPROVEN and (counter.spent == 0 or not exhausted(counter)):
        # 1. Follow the most promising steps, growing the tree by at most one position.
        depth = _descend(state, evaluator, tree, workspace)
        # 2. Score where they lead: by a proof if there is one, or else by the game's evaluation.
        value = _evaluate_leaf(state, evaluator, tree, workspace, depth)
        # 3. Carry the score and any new proof back to the root.
        _back_up(state, tree, workspace, depth, value)
        restore(state, start)
        counter.spent += 1
