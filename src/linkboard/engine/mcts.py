"""Monte Carlo tree search that proves wins, losses and draws as it goes.

A value is passed around as player 0's score, and each edge turns it to its own mover's. So runs
of steps by one player, and exchanges of colours, need no special case.

With `workspace.plain` set this is textbook UCT on the bare rules, the baseline for matches.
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
    add_node,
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
    is_bidding,
    mover,
    play,
    playout,
    restore,
    save,
)
from linkboard.native.structs import Records

_CERTAIN = 1e9
_NO_RAVE = -2


@jit
def _gather_plainly(state: State, workspace: Workspace) -> None:
    """Every step, shuffled, since UCT tries the untried ones in order."""
    out = workspace.spare
    out.count, out.complete = 0, False
    advice.plain_steps(state, out)
    advice.weigh_equally(out)
    advice.offer_swap(state, out)
    for index in range(1, out.count):
        other = random_below(state, index + 1)
        out.steps[index], out.steps[other] = out.steps[other], out.steps[index]


@inline
def _expand(state: State, evaluator: Evaluator, tree: Tree, workspace: Workspace) -> int:
    """The node for this position, made now if need be; `NO_NODE` if the tree is full."""
    key = advice.search_key(state)
    slot = slot_for(tree, key)
    if tree.table[slot] == NO_NODE and has_room(tree, workspace):
        if workspace.plain:
            _gather_plainly(state, workspace)
        else:
            advice.gather_candidates(state, evaluator, workspace.spare)
        tree.table[slot] = add_node(tree, workspace, key, workspace.spare)
    return int(tree.table[slot])


@inline
def _score_plainly(tree: Tree, workspace: Workspace, node: Node) -> None:
    visits, totals = tree.visits[node.first_edge :], tree.total[node.first_edge :]
    spread = workspace.exploration * math.sqrt(math.log(node.visits))
    for index in range(node.edge_count):
        workspace.scores[index] = (totals[index] + spread * math.sqrt(visits[index])) / visits[
            index
        ]


@inline
def _score(tree: Tree, workspace: Workspace, node: Node) -> None:
    """Blend each step's results with its RAVE record and the node's mean, then add its prior."""
    first, limit = node.first_edge, workspace.rave_visits
    visits, totals, priors = tree.visits[first:], tree.total[first:], tree.prior[first:]
    rave_visits, rave_totals, proofs = (
        tree.rave_visits[first:],
        tree.rave_total[first:],
        tree.proof[first:],
    )
    untried = (node.total + 0.5) / (node.visits + 1.0)
    spread = workspace.exploration * math.sqrt(node.visits + 1.0)
    for index in range(node.edge_count):
        trust = limit / (limit + rave_visits[index] + 1.0)
        guess = 1.0 if visits[index] == 0 or limit > 0 else 0.0
        total = totals[index] + trust * rave_totals[index] + guess * untried
        value = total / (visits[index] + trust * rave_visits[index] + guess)
        proof = proofs[index]
        certainty = _CERTAIN * (int(proof == WIN) - int(proof == DRAW) - 2 * int(proof == LOSS))
        workspace.scores[index] = value + spread * priors[index] / (1.0 + visits[index]) + certainty


@inline
def _select(tree: Tree, workspace: Workspace, node: Node) -> int:
    if not workspace.plain:
        _score(tree, workspace, node)
    elif node.visits < node.edge_count:
        return node.first_edge + int(node.visits)
    else:
        _score_plainly(tree, workspace, node)
    best, highest = 0, workspace.scores[0]
    for index in range(1, node.edge_count):
        if workspace.scores[index] > highest:
            best, highest = index, workspace.scores[index]
    return node.first_edge + best


@inline
def _descend(state: State, evaluator: Evaluator, tree: Tree, workspace: Workspace) -> int:
    """Play down the tree to a leaf or a proven edge. Returns the depth of the last edge."""
    edge, depth = ROOT_EDGE, 0
    while tree.proof[edge] == UNPROVEN and state.result == ONGOING and depth < MAX_DEPTH - 1:
        if tree.target[edge] == NO_NODE:
            if edge != ROOT_EDGE and tree.visits[edge] < workspace.expand_after:
                break
            tree.target[edge] = _expand(state, evaluator, tree, workspace)
            if tree.target[edge] == NO_NODE:
                break
        edge = _select(tree, workspace, tree.nodes[tree.target[edge]])
        depth += 1
        # RAVE finds what is good for a colour, which misleads while colours may change hands.
        bidding = state.pie == PIE_COMING or is_bidding(state)
        workspace.edges[depth], workspace.movers[depth] = edge, mover(state)
        workspace.colors[depth] = _NO_RAVE if bidding else state.color
        if workspace.plain and tree.visits[edge] == 0:
            tree.step[edge] = advice.plain_form(state, tree.step[edge])
        play(state, tree.step[edge])
    return depth


@inline
def _judge_leaf(
    state: State, evaluator: Evaluator, tree: Tree, workspace: Workspace, depth: int
) -> float:
    """Player 0's score at the end of the path."""
    edge, player = workspace.edges[depth], workspace.movers[depth]
    if workspace.plain:
        score = advice.score_of(
            state.result if state.result != ONGOING else playout(state, workspace.spare)
        )
        return 1.0 - score if state.swapped else score
    if tree.visits[edge] == 0 and tree.proof[edge] == UNPROVEN:
        result = advice.known_result(state)
        if result != ONGOING:
            prove_by_result(state, tree, edge, result, player)
    proof = tree.proof[edge]
    if proof != UNPROVEN:
        return 1.0 - score_of_proof(proof) if player else score_of_proof(proof)
    score = 0.5 if state.result == CUT_SHORT else advice.evaluate(state, evaluator, workspace.spare)
    return 1.0 - score if state.swapped else score


@inline
def _credit_as_first(state: State, tree: Tree, node: Node, color: int, score: float) -> None:
    """Credit the score to every step that the mover's colour got to play sooner or later."""
    first = node.first_edge
    steps, visits, totals = tree.step[first:], tree.rave_visits[first:], tree.rave_total[first:]
    for index in range(node.edge_count):
        played = 1.0 * (advice.owner(state, steps[index]) == color)
        visits[index] += played
        totals[index] += played * score


@inline
def _back_up(state: State, tree: Tree, workspace: Workspace, last: int, value: float) -> None:
    with_rave = workspace.rave_visits > 0 and tree.proof[workspace.edges[last]] == UNPROVEN
    for depth in range(last, 0, -1):
        edge, above = workspace.edges[depth], workspace.edges[depth - 1]
        node = tree.nodes[tree.target[above]]
        score = 1.0 - value if workspace.movers[depth] else value
        tree.visits[edge] += 1.0
        tree.total[edge] += score
        node.can_draw |= tree.proof[edge] == DRAW
        if node.can_draw and score < 0.5:
            # A proven draw is not searched again, but the mover can always fall back on it.
            score = value = 0.5
        node.visits += 1.0
        node.total += score
        if with_rave:
            _credit_as_first(state, tree, node, workspace.colors[depth], score)
        if tree.proof[edge] != UNPROVEN:
            prove_by_edges(
                tree, node, above, workspace.movers[depth] == workspace.movers[depth - 1]
            )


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
    state, start, workspace, counter = states[0], starts[0], workspaces[0], counters[0]
    evaluator = evaluators[0]
    if counter.limit == 0:
        return
    save(state, start)
    clear_edges(tree, ROOT_EDGE, 1)
    workspace.edges[0], workspace.movers[0] = ROOT_EDGE, mover(state)
    tree.target[ROOT_EDGE] = _expand(state, evaluator, tree, workspace)
    if not workspace.plain:
        prove_last_steps(state, start, tree, tree.nodes[tree.target[ROOT_EDGE]])
    while tree.proof[ROOT_EDGE] == UNPROVEN and not (counter.spent and exhausted(counter)):
        # 1. Follow the most promising steps, growing the tree by at most one position.
        depth = _descend(state, evaluator, tree, workspace)
        # 2. Score where they lead: by a proof if there is one, or else by the game's evaluation.
        value = _judge_leaf(state, evaluator, tree, workspace, depth)
        # 3. Carry the score and any new proof back to the root.
        _back_up(state, tree, workspace, depth, value)
        restore(state, start)
        counter.spent += 1
