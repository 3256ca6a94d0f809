"""Driving `puct` or `mcts` from Python, and reading the trees.

With a network, threads share one tree. Playouts are too quick for that, so there each has its own.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkboard.catalog.ruleset import Ruleset
from linkboard.core.tuning import Tuning
from linkboard.engine import mcts, puct
from linkboard.engine.findings import MAX_LINES, Analysis, Line, is_unsettled
from linkboard.engine.tree import (
    DRAW,
    LOSS,
    MAX_DEPTH,
    NO_NODE,
    ROOT_EDGE,
    UNPROVEN,
    WIN,
    Tree,
    Workspace,
    clear,
    clear_if_crowded,
    new_tree,
)
from linkboard.learning.predictor import Predictor, predictor_for
from linkboard.learning.weights import Weights
from linkboard.native.advice import Evaluator
from linkboard.native.chance import seed_from
from linkboard.native.node_counter import idle_counter
from linkboard.native.rule_hooks import Position, State
from linkboard.native.structs import Array, Records, allocate, duplicate
from linkboard.search.budget import BudgetTracker, Search, all_cores

MAX_LINE_STEPS = 12
# A network has no chance in it, so without noise in its logits every seed would play one game.
_JITTER = 0.3
# With that little noise its likeliest games still repeat, which would spoil a sample of games.
_VARIED_JITTER = 1.0
# A search of a few nodes has fewer close choices for the noise to tip, so it needs more.
_FEW_NODES = 30
_VARIED_JITTER_FOR_FEW_NODES = 1.5
# The score is noted after a quarter of a search, and again after half. Each is a share of the rest.
_CHECKPOINT_SHARES = (1 / 4, 1 / 3)
_LEAST_SECONDS_FOR_CHECKPOINTS = 0.02
_ORDER_OF_PROOFS = {WIN: 0, UNPROVEN: 1, DRAW: 2, LOSS: 3}
_SCORE_OF_PROOF = {WIN: 1.0, DRAW: 0.5, LOSS: 0.0}


class _Thread(NamedTuple):
    tree: Tree
    workspaces: Records[Workspace]
    starts: Records[Position]
    predictor: Predictor | None


@dataclass
class _RootStep:
    """One step's figures, added up over the trees. Its line is read from `edge` of `tree`."""

    tree: Tree
    edge: int
    visits: float = 0.0
    total: float = 0.0
    proof: int = UNPROVEN

    @property
    def sort_key(self) -> tuple[int, int, float]:
        """Wins come first, from the quickest. Losses come last, from the slowest."""
        length = int(self.tree.length[self.edge])
        by_length = {WIN: length, LOSS: -length}.get(self.proof, 0)
        return _ORDER_OF_PROOFS[self.proof], by_length, -self.visits

    @property
    def value(self) -> float:
        if self.proof != UNPROVEN:
            return _SCORE_OF_PROOF[self.proof]
        return self.total / self.visits if self.visits else 0.5


def _edges_after(tree: Tree, edge: int) -> range:
    if tree.target[edge] == NO_NODE:
        return range(0)
    node = tree.nodes[tree.target[edge]]
    return range(node.first_edge, node.first_edge + node.edge_count)


def _preferences(tree: Tree, edges: range) -> Array:
    """Higher is better: by proof, then by its length, then by visits, and last by prior."""
    part = slice(edges.start, edges.stop)
    proofs = tree.proof[part]
    sign = (proofs == WIN).astype(float) - (proofs == LOSS)
    for_proof = sign * (1e12 - 1e8 * tree.length[part])
    preferences: Array = for_proof + tree.visits[part] + 0.5 * tree.prior[part]
    return preferences


def _principal_variation(tree: Tree, edge: int) -> Iterator[int]:
    """The steps expected from an edge on. A proven line is followed as far as the tree has it."""
    for _ in range(MAX_LINE_STEPS if tree.proof[edge] == UNPROVEN else MAX_DEPTH):
        yield int(tree.step[edge])
        edges = _edges_after(tree, edge)
        if not edges:
            return
        edge = edges[int(np.argmax(_preferences(tree, edges)))]
        if tree.visits[edge] == 0 and tree.proof[edge] == UNPROVEN:
            return


def prepare_for_network(tree: Tree, workspace: Workspace, tuning: Tuning) -> None:
    """Make a tree ready for another search with a network."""
    clear_if_crowded(tree)
    workspace.exploration = tuning.network_exploration
    workspace.first_play_penalty = tuning.first_play_penalty
    workspace.leans_on_best = tuning.leans_on_best


def _prepare_for_playouts(tree: Tree, workspace: Workspace, tuning: Tuning) -> None:
    clear_if_crowded(tree)
    workspace.exploration = tuning.exploration
    workspace.rave_visits = tuning.rave_visits
    workspace.expand_after = tuning.expand_after


def _prepare_for_plain_uct(tree: Tree, workspace: Workspace, tuning: Tuning) -> None:
    """The textbook search keeps nothing from one position to the next."""
    clear(tree)
    workspace.plain = True
    workspace.exploration = tuning.plain_exploration
    workspace.expand_after = 1


class TreeSearch:
    """Trees for one ruleset. Searching later positions of a game reuses what they hold.

    - With `weights` a network judges positions, and otherwise playouts do.
    - A `plain` search is textbook UCT.
    - A `brief` search reports one line, since reading all can take longer than a weak level thinks.
    - A `varied` search gives up a little strength, so that each seed plays a game of its own.
    """

    def __init__(
        self,
        ruleset: Ruleset,
        threads: int,
        memory: int,
        evaluators: Records[Evaluator],
        weights: Weights | None = None,
        *,
        plain: bool = False,
        brief: bool = False,
        varied: bool = False,
    ) -> None:
        self._ruleset = ruleset
        self._evaluators = evaluators
        self._plain = plain
        self._brief = brief
        self._most_lines = 1 if brief else MAX_LINES
        self._varied = varied
        tree_count = 1 if weights else threads
        self._trees = [
            new_tree(memory // tree_count, with_rave=weights is None) for _ in range(tree_count)
        ]
        # A thread that waits for the tree's lock keeps a core busy, so each needs its own.
        thread_count = min(threads, all_cores()) if weights else threads
        self._threads = [
            _Thread(
                tree=self._trees[number % tree_count],
                workspaces=allocate(Workspace),
                starts=allocate(ruleset.position_type),
                predictor=predictor_for(evaluators, weights) if weights else None,
            )
            for number in range(thread_count)
        ]
        # A search with no nodes to spend only gets compiled.
        self._ready(0, ruleset.start, seed=0, jitter=0.0)(idle_counter())

    def _jitter_for(self, nodes: float) -> float:
        if not self._varied:
            return _JITTER
        return _VARIED_JITTER_FOR_FEW_NODES if nodes <= _FEW_NODES else _VARIED_JITTER

    def _ready(self, number: int, states: Records[State], seed: int, jitter: float) -> Search:
        tree, workspaces, starts, predictor = self._threads[number]
        workspace = workspaces[0]
        states = duplicate(states)
        states[0].seed = seed_from("tree", seed, number)
        if predictor:
            prepare_for_network(tree, workspace, self._ruleset.tuning)
            workspace.jitter = jitter
            workspace.sharpness = self._ruleset.tuning.sharpness
            return functools.partial(puct.search, states, predictor, starts, tree, workspaces)
        prepare = _prepare_for_plain_uct if self._plain else _prepare_for_playouts
        prepare(tree, workspace, self._ruleset.tuning)
        evaluators = duplicate(self._evaluators)
        return functools.partial(mcts.search, states, evaluators, starts, tree, workspaces)

    def search(self, states: Records[State], tracker: BudgetTracker, seed: int) -> Analysis:
        """Search an unfinished position."""
        jitter = self._jitter_for(tracker.budget.nodes)
        numbers = range(len(self._threads))
        searches = [self._ready(number, states, seed, jitter) for number in numbers]
        nodes_before = tracker.nodes
        earlier_scores = []
        is_hurried = self._brief or tracker.budget.seconds_left < _LEAST_SECONDS_FOR_CHECKPOINTS
        for share in () if is_hurried else _CHECKPOINT_SHARES:
            if tracker.budget.nodes - tracker.nodes >= len(searches) / share:
                with tracker.portion(share) as part:
                    part.spend(searches)
                earlier_scores.append(self._score_of(self._root_steps()[0]))
        tracker.spend(searches)
        return self._analysis(tracker.nodes - nodes_before, earlier_scores)

    def ranking(self, count: int) -> list[str]:
        """The steps that the latest search liked best, whether or not it tried them."""
        tree = self._trees[0]
        edges = _edges_after(tree, ROOT_EDGE)
        preferences = _preferences(tree, edges)
        if len(tree.rave_visits):
            preferences += 0.5 * (tree.rave_total[edges] + 0.5) / (tree.rave_visits[edges] + 1)
        best = np.argsort(-preferences, kind="stable")[:count]
        return self._ruleset.notation.names_of(tree.step[edges][best].tolist())

    def _root_steps(self) -> list[_RootStep]:
        """Each tree's best few steps and one proven draw, from the best over all the trees."""
        by_code: dict[int, _RootStep] = {}
        for tree in self._trees:
            edges = _edges_after(tree, ROOT_EDGE)
            best = np.argsort(-_preferences(tree, edges), kind="stable")[: 2 * self._most_lines]
            draws = np.flatnonzero(tree.proof[edges] == DRAW)
            for index in dict.fromkeys([*best, *draws[:1]]):
                edge = edges[index]
                step = by_code.setdefault(int(tree.step[edge]), _RootStep(tree, edge))
                step.visits += float(tree.visits[edge])
                step.total += float(tree.total[edge])
                if tree.proof[edge] != UNPROVEN:
                    step.tree = tree
                    step.edge = edge
                    step.proof = int(tree.proof[edge])
        ranked = sorted(by_code.values(), key=lambda step: step.sort_key)
        if ranked[0].value < 0.5:
            # A proven draw beats an open step that looks worse than a draw.
            ranked.sort(key=lambda step: step.proof != DRAW)
        return ranked

    def _score_of(self, step: _RootStep) -> float:
        return self._ruleset.tuning.calibrated(step.value) if step.proof == UNPROVEN else step.value

    def _line(self, step: _RootStep, all_visits: float) -> Line:
        steps = self._ruleset.notation.names_of(_principal_variation(step.tree, step.edge))
        return Line(steps, self._score_of(step), step.visits / all_visits, step.proof != UNPROVEN)

    def _analysis(self, nodes: int, earlier_scores: list[float]) -> Analysis:
        best, *others = self._root_steps()[: self._most_lines]
        others = [step for step in others if step.visits or step.proof in (WIN, DRAW)]
        all_visits = sum(float(tree.nodes[tree.target[ROOT_EDGE]].visits) for tree in self._trees)
        lines = [self._line(step, all_visits) for step in (best, *others)]
        is_proven = any(tree.proof[ROOT_EDGE] != UNPROVEN for tree in self._trees)
        return Analysis(
            best=lines[0].steps[0],
            value=lines[0].value,
            proven=is_proven,
            lines=lines,
            nodes=nodes,
            shares={} if self._brief else self._shares(all_visits),
            unsettled=not is_proven and is_unsettled([*earlier_scores, lines[0].value]),
        )

    def _shares(self, all_visits: float) -> dict[str, float]:
        shares: defaultdict[int, float] = defaultdict(float)
        for tree in self._trees:
            edges = _edges_after(tree, ROOT_EDGE)
            codes = tree.step[edges].tolist()
            for code, visits in zip(codes, tree.visits[edges].tolist(), strict=True):
                shares[code] += visits / all_visits
        names = self._ruleset.notation.names_of(shares)
        return {name: share for name, share in zip(names, shares.values(), strict=True) if share}
