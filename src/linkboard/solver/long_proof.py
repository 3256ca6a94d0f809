"""A proof made of many short jobs, so that workers can share it and a run can go on later."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

from linkboard.checker.proof_file import StoredProof
from linkboard.game.game import Game, ruleset_of
from linkboard.search.budget import POLL_SECONDS, Budget
from linkboard.solver.jobs import Finding, Job, Workers
from linkboard.solver.proof_tree import ProofNode, ProofTree
from linkboard.solver.prover import is_wide_open
from linkboard.solver.result import DISPROVEN, PROVEN, Proof


class _Leaf(NamedTuple):
    """A position that has been taken for a job, with its path to the root of its tree."""

    tree: ProofTree
    path: list[ProofNode]


class LongProof:
    """A `ProofTree` for each player who may have to be asked about.

    The two trees share the work in the ratio of `player_shares`. For `leaf_nodes`, see `Job`.
    """

    def __init__(
        self,
        start: Game,
        player_shares: tuple[float, float] = (1.0, 1.0),
        leaf_nodes: float | None = math.inf,
        on_finding: Callable[[Finding], None] = lambda _: None,
    ) -> None:
        ruleset = ruleset_of(start)
        self.nodes = 0
        self._start = start
        self._player_shares = player_shares
        self._leaf_nodes = leaf_nodes
        self._can_draw = ruleset.traits.can_draw
        mover = start.player_to_move or 0
        attackers = [mover]
        # With no draws one query would be enough, but a best-first search is poor at disproving.
        if self._can_draw or is_wide_open(ruleset, start):
            attackers.append(1 - mover)
        self._trees = {player: ProofTree(start, player, on_finding) for player in attackers}
        self._running: dict[Future[list[Finding]], _Leaf] = {}

    def recall(self, finding: Finding) -> None:
        """Take in something that an earlier run found."""
        self._trees[finding.attacker].recall(finding)
        self.nodes += finding.nodes

    @property
    def seconds(self) -> float:
        """The work so far, added up over the workers."""
        return sum(tree.seconds for tree in self._trees.values())

    def _deciding_trees(self) -> list[ProofTree]:
        """The tree that shows a win, or both if they show a draw. Until then there are none."""
        trees = list(self._trees.values())
        for tree in trees:
            if tree.root.answer == PROVEN:
                return [tree]
            if tree.root.answer == DISPROVEN and not self._can_draw:
                return [tree]
        is_drawn = all(tree.root.answer == DISPROVEN for tree in trees)
        return trees if is_drawn else []

    def _open_trees(self) -> list[ProofTree]:
        if self._deciding_trees():
            return []
        return [tree for tree in self._trees.values() if not tree.root.is_answered]

    @property
    def is_over(self) -> bool:
        """Whether there is nothing more to search."""
        return not self._open_trees()

    def seconds_left(self) -> float:
        """A rough guess at the work to come."""
        trees = self._open_trees()
        if trees and trees[0].root.cost:
            # A search by costs ends with one player's win, so only the likelier one counts.
            trees = [max(trees, key=lambda tree: self._player_shares[tree.attacker])]
        return sum(tree.seconds_left() for tree in trees)

    def _next_leaf(self, job_seconds: float) -> _Leaf | None:
        """A leaf from whichever tree is furthest behind its share of the work."""

        def work_for_its_share(tree: ProofTree) -> float:
            running = sum(leaf.tree is tree for leaf in self._running.values())
            seconds = tree.seconds + job_seconds * (1 + running)
            return seconds / self._player_shares[tree.attacker]

        for tree in sorted(self._open_trees(), key=work_for_its_share):
            # Looking for a leaf brings a tree up to date, which may finish the proof.
            if self.is_over:
                return None
            if path := tree.take():
                return _Leaf(tree, path)
        return None

    def _fill(self, workers: Workers, job_seconds: float) -> None:
        while len(self._running) < workers.size:
            leaf = self._next_leaf(job_seconds)
            if leaf is None:
                return
            line = leaf.path[0].line
            job = Job(leaf.tree.attacker, line, job_seconds, self._leaf_nodes, self.nodes)
            self._running[workers.submit(job)] = leaf

    def work(self, workers: Workers, budget: Budget, job_seconds: Callable[[], float]) -> None:
        """Keep the workers busy until the proof or the budget ends. Some jobs may still run."""
        while not self.is_over and (seconds_left := budget.seconds_left):
            self._fill(workers, job_seconds())
            ended = wait(self._running, min(seconds_left, POLL_SECONDS), FIRST_COMPLETED).done
            self._take_in(ended)
            if budget.on_progress:
                budget.on_progress(self.nodes)

    def collect(self, seconds: float | None = None) -> None:
        """Wait for the jobs that `work` has left running, or for those that end in time."""
        self._take_in(wait(self._running, seconds).done)

    def _take_in(self, futures: Iterable[Future[list[Finding]]]) -> None:
        for future in futures:
            leaf = self._running.pop(future)
            findings = future.result()
            self.nodes += sum(finding.nodes for finding in findings)
            leaf.tree.give_back(leaf.path, findings)

    def result(self) -> Proof | None:
        """Who wins, and the mover's best step, if that has been proven."""
        trees = self._deciding_trees()
        if not trees:
            return None
        if len(trees) == 2:
            winner = None
        elif trees[0].root.answer == PROVEN:
            winner = trees[0].attacker
        else:
            winner = 1 - trees[0].attacker
        steps = [step for tree in trees if tree.root.finding for step in tree.root.finding.steps]
        # A mover who loses has no step that succeeds.
        return Proof(winner, (steps or self._start.legal_moves())[:1])

    def to_store(self) -> StoredProof | None:
        """The proof as a file holds it, if it is finished."""
        strategies = [tree.strategy(can_draw=self._can_draw) for tree in self._deciding_trees()]
        if not strategies:
            return None
        return StoredProof(self._start, strategies, self.nodes, self.seconds)
