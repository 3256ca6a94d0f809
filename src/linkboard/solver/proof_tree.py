"""The upper part of a long proof, as an AND/OR tree whose leaves are jobs.

A job that finds no answer lists its position's steps, and those become the next leaves. The tree
says which leaf to search next, and carries each answer up towards the root.
"""

import hashlib
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from linkboard.checker.proof_file import Strategy
from linkboard.game.canonical import CanonicalForms
from linkboard.game.game import Game, ruleset_of
from linkboard.game.navigation import go_to
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.best_first import STEP_FACTOR, WORK_SHARE
from linkboard.solver.jobs import Finding
from linkboard.solver.result import DISPROVEN, NO_ANSWER, PROVEN, UNDECIDED

_ANSWERS = (NO_ANSWER, PROVEN, DISPROVEN, UNDECIDED)


@dataclass(slots=True, eq=False)
class ProofNode:
    """A position. It has no `finding` until it has been searched."""

    line: str
    is_attacking: bool
    finding: Finding | None = None
    children: dict[int, "ProofNode"] = field(default_factory=dict)
    """By the index of their step in the finding. Each is made when it is first needed."""
    cost: float | None = None
    seconds: float = 0.0
    nodes: int = 0
    """These two are all the work that has gone into the position and its children."""
    is_being_searched: bool = False

    @property
    def answer(self) -> int:
        """Whether the attacker forces a win, as far as that is known."""
        return self.finding.answer if self.finding else NO_ANSWER

    @property
    def is_answered(self) -> bool:
        """Whether it needs no more search."""
        return self.answer != NO_ANSWER

    @property
    def wanted(self) -> int:
        """The answer that the mover wants."""
        return PROVEN if self.is_attacking else DISPROVEN

    def step_cost(self, index: int) -> float:
        """The cost of a step. Costs rise as they are searched, so a late attack is handicapped."""
        assert self.finding
        child = self.children.get(index)
        cost = self.finding.costs[index] if child is None or child.cost is None else child.cost
        return cost * (1 + index) ** 2 if self.is_attacking else cost

    def open_steps(self) -> list[int]:
        """The indices of the steps with no answer, in the order to try them."""
        assert self.finding
        children = self.children
        indices = [
            index
            for index in range(len(self.finding.steps))
            if index not in children or not children[index].is_answered
        ]
        if not self.finding.costs:
            return indices
        indices.sort(key=self.step_cost, reverse=not self.is_attacking)
        if not self.line and not self.is_attacking:
            # The root needs every one of its defences, and the easy ones show how much is left.
            indices.sort(key=lambda index: children[index].seconds if index in children else 0)
        return indices

    def update_cost(self) -> None:
        """Add up the steps' costs, as the best-first search does."""
        if self.finding is None or not self.finding.costs:
            return
        costs = [self.step_cost(index) for index in self.open_steps()]
        if costs:
            cost = STEP_FACTOR * costs[0] if self.is_attacking else sum(costs)
            self.cost = max(cost, WORK_SHARE * self.nodes)

    def seems_to_need_every_step(self) -> bool:
        """Whether the mover is expected to fail, so that no search of a step would be wasted."""
        assert self.finding
        if self.finding.costs:
            return not self.is_attacking
        return any(child.is_answered for child in self.children.values())

    def seconds_to(self, answer: int, known: "dict[ProofNode, float]") -> float:
        """A guess at the work that is left, if this is the answer. `known` saves repeated work."""
        if self.finding is None or self.is_answered:
            return 0.0
        if self in known:
            return known[self]
        open_steps = self.open_steps()
        needed = open_steps[:1] if answer == self.wanted else open_steps
        needed_children = (self.children.get(index) for index in needed)
        begun = [child for child in needed_children if child and child.finding]
        left_in_begun = [child.seconds_to(answer, known) for child in begun]

        # A step that has not been begun is taken to need as much as the mean of its siblings.
        totals = [child.seconds + left for child, left in zip(begun, left_in_begun, strict=True)]
        totals += [child.seconds for child in self.children.values() if child.is_answered]
        usual = statistics.fmean(totals) if totals else self.finding.seconds
        # A choice that has long been in doubt is likely to stay so for as long again.
        rivals = [index for index in open_steps[len(needed) :] if index in self.children]
        doubt = sum(self.children[index].seconds for index in rivals)
        known[self] = sum(left_in_begun) + usual * (len(needed) - len(begun)) + doubt
        return known[self]


def _extended(line: str, step: str) -> str:
    return f"{line} {step}".strip()


class ProofTree:
    """Whether one player forces a win. `on_finding` is told all that is worth keeping."""

    def __init__(self, start: Game, attacker: int, on_finding: Callable[[Finding], None]) -> None:
        self.attacker = attacker
        self.seconds = 0.0
        self._on_finding = on_finding
        self._game = start.copy()
        self._opening = start.steps
        self._forms = CanonicalForms(ruleset_of(start))
        self._nodes: dict[bytes, ProofNode] = {}
        self.root = self._node_at("")

    def _go_to(self, line: str) -> Game:
        go_to(self._game, self._opening + line.split())
        return self._game

    def _answer_at_end(self, game: Game) -> int:
        if game.outcome is None or game.outcome.reason == "limit":
            return UNDECIDED
        return PROVEN if game.outcome.player == self.attacker else DISPROVEN

    def _node_at(self, line: str) -> ProofNode:
        """Positions that play alike share a node. The checker does not rely on this hash."""
        game = self._go_to(line)
        is_attacking = game.player_to_move == self.attacker
        if game.outcome or line.count(" ") > MAX_PLY:
            finding = Finding(self.attacker, line, self._answer_at_end(game))
            return ProofNode(line, is_attacking, finding, cost=0.0)
        position = self._forms.of(game) + bytes([is_attacking])
        key = hashlib.blake2b(position, digest_size=16).digest()
        return self._nodes.setdefault(key, ProofNode(line, is_attacking))

    def _child(self, node: ProofNode, index: int) -> ProofNode:
        if index not in node.children:
            assert node.finding
            node.children[index] = self._node_at(_extended(node.line, node.finding.steps[index]))
        return node.children[index]

    # Taking in findings.

    def _learn(self, finding: Finding) -> bool:
        """Take in a finding, and say whether it was news."""
        node = self._node_at(finding.line)
        self.seconds += finding.seconds
        was_left_out = node.finding is not None and node.finding.is_left_out
        stores_more = was_left_out and finding.answer != NO_ANSWER and not finding.is_left_out
        if node.is_answered and not stores_more:
            return False
        node.finding = finding
        node.line = finding.line
        node.children = {}
        node.seconds = max(node.seconds, finding.seconds)
        node.nodes = max(node.nodes, finding.nodes)
        node.update_cost()
        return True

    def _add(self, findings: list[Finding]) -> None:
        for finding in findings:
            is_news = self._learn(finding)
            # Work that found nothing new is recorded too, so that a resumed run counts it.
            if is_news or finding.nodes:
                self._on_finding(finding)

    def recall(self, finding: Finding) -> None:
        """Take in a finding from a file. One that cannot be right raises `ValueError`."""
        legal = self._go_to(finding.line).legal_moves()
        if finding.answer == NO_ANSWER:
            has_right_steps = sorted(finding.steps) == sorted(legal)
        else:
            has_right_steps = set(finding.steps) <= set(legal)
        if not has_right_steps or finding.answer not in _ANSWERS:
            raise ValueError
        if len(finding.costs) not in (0, len(finding.steps)):
            raise ValueError
        if not all(cost >= 0 for cost in finding.costs):
            raise ValueError
        # A position can have a thousand steps, and many positions have the same ones.
        finding.steps = list(map(sys.intern, finding.steps))
        self._learn(finding)

    def _refresh(self, node: ProofNode) -> None:
        """Bring an open node up to date with its children, which may answer it."""
        finding = node.finding
        if finding is None or node.is_answered:
            return
        node.seconds = finding.seconds + sum(child.seconds for child in node.children.values())
        node.nodes = finding.nodes + sum(child.nodes for child in node.children.values())
        node.update_cost()
        step_for = {child.answer: finding.steps[index] for index, child in node.children.items()}
        if node.wanted in step_for:
            self._add([Finding(self.attacker, node.line, node.wanted, [step_for[node.wanted]])])
        elif len(node.children) == len(finding.steps) and NO_ANSWER not in step_for:
            # Every step fails the mover. If one of them is only undecided, so is the position.
            answer = UNDECIDED if UNDECIDED in step_for else next(iter(step_for))
            self._add([Finding(self.attacker, node.line, answer)])

    # Handing out jobs.

    def _path_to_free_leaf(self, node: ProofNode, *, speculates: bool) -> list[ProofNode] | None:
        """The path up to this node from a position that is free to be searched.

        One good step is enough for the mover, so its other steps wait for the first, unless the
        caller `speculates`.
        """
        if node.finding is None:
            return None if node.is_being_searched else [node]
        self._refresh(node)
        if node.answer != NO_ANSWER:
            return None
        for index in node.open_steps():
            child = self._child(node, index)
            if path := self._path_to_free_leaf(child, speculates=speculates):
                return [*path, node]
            if child.is_answered:
                self._refresh(node)
                if node.is_answered:
                    return None
            elif node.is_answered or not (speculates or node.seems_to_need_every_step()):
                return None
        return None

    def take(self) -> list[ProofNode] | None:
        """The path to the root from the next position to search, if any is free. Give it back."""
        for speculates in (False, True):
            if path := self._path_to_free_leaf(self.root, speculates=speculates):
                path[0].is_being_searched = True
                return path
        return None

    def give_back(self, path: list[ProofNode], findings: list[Finding]) -> None:
        """Take in what the search of a path's first position found."""
        leaf, *ancestors = path
        leaf.is_being_searched = False
        self._add(findings)
        for node in ancestors:
            self._refresh(node)

    # Results.

    def seconds_left(self) -> float:
        """A rough guess at the work to come. A search by costs can only prove, never disprove."""
        answers = (PROVEN,) if self.root.cost else (PROVEN, DISPROVEN)
        return min(self.root.seconds_to(answer, {}) for answer in answers)

    def _strategy_steps(self) -> Iterator[tuple[str, str | None]]:
        """Each line of the strategy with its next step, or with None where the rest is left out."""
        seen: set[ProofNode] = set()
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            game = self._go_to(node.line)
            if node in seen or game.outcome:
                continue
            seen.add(node)
            assert node.finding
            if node.finding.is_left_out:
                yield node.line, None
                continue
            if node.finding.steps:
                yield node.line, node.finding.steps[0]
            steps = node.finding.steps or game.legal_moves()
            waiting += [self._node_at(_extended(node.line, step)) for step in reversed(steps)]

    def strategy(self, *, can_draw: bool) -> Strategy:
        """The strategy of whichever player the root's answer favours."""
        steps = dict(self._strategy_steps())
        if self.root.answer == PROVEN:
            return Strategy(self.attacker, must_win=True, steps=steps)
        return Strategy(1 - self.attacker, must_win=not can_draw, steps=steps)
