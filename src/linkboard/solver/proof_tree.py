"""The upper part of a long proof, whose leaves are jobs: which to do next, and what is proven."""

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
from linkboard.solver.table import FORCED, NOTHING, STOPPED, UNDECIDED


@dataclass(slots=True, eq=False)
class Node:
    """A position. `children` are by the index of its finding's steps, once they are needed.

    `seconds` and `nodes` are all the work that has gone into it and its children.
    """

    line: str
    is_attacking: bool
    finding: Finding | None = None
    children: dict[int, "Node"] = field(default_factory=dict)
    cost: float | None = None
    seconds: float = 0.0
    nodes: int = 0
    is_busy: bool = False

    @property
    def answer(self) -> int:
        """Whether the attacker forces a win, or `NOTHING` so far."""
        return self.finding.answer if self.finding else NOTHING

    @property
    def wanted(self) -> int:
        """The answer that the mover wants."""
        return FORCED if self.is_attacking else STOPPED


class ProofTree:
    """Whether one player forces a win. `on_finding` is told all that is worth keeping."""

    def __init__(self, start: Game, attacker: int, on_finding: Callable[[Finding], None]) -> None:
        self.attacker, self._on_finding = attacker, on_finding
        self._game, self._opening = start.copy(), start.steps
        self._forms, self._nodes = CanonicalForms(ruleset_of(start)), dict[bytes, Node]()
        self.root, self.seconds = self._node_at(""), 0.0

    def _node_at(self, line: str) -> Node:
        """Positions that play alike share a node. The checker does not rely on this hash."""
        game = self._game
        go_to(game, self._opening + line.split())
        is_attacking = game.player_to_move == self.attacker
        if (outcome := game.outcome) or line.count(" ") > MAX_PLY:
            answer = FORCED if outcome and outcome.player == self.attacker else STOPPED
            answer = answer if outcome and outcome.reason != "limit" else UNDECIDED
            return Node(line, is_attacking, Finding(self.attacker, line, answer), cost=0.0)
        key = hashlib.blake2b(self._forms.of(game) + bytes([is_attacking]), digest_size=16).digest()
        return self._nodes.setdefault(key, Node(line, is_attacking))

    def learn(self, finding: Finding) -> bool:
        """Take in a finding, and say whether it was news."""
        node = self._node_at(finding.line)
        self.seconds += finding.seconds
        known = node.finding
        is_fuller = known and known.is_left_out and not finding.is_left_out and finding.answer
        if node.answer != NOTHING and not is_fuller:
            return False
        node.finding, node.line, node.children = finding, finding.line, {}
        node.seconds = max(node.seconds, finding.seconds)
        node.nodes = max(node.nodes, finding.nodes)
        self._price(node)
        return True

    def recall(self, finding: Finding) -> None:
        """Take in a finding from a file. One that cannot be right raises `ValueError`."""
        self._node_at(finding.line)
        legal, steps, costs = self._game.legal_moves(), finding.steps, finding.costs
        has_steps = set(steps) <= set(legal) if finding.answer else sorted(steps) == sorted(legal)
        has_costs = all(cost >= 0 for cost in costs) and len(costs) in (0, len(steps))
        if not (has_steps and has_costs and finding.answer in range(UNDECIDED + 1)):
            raise ValueError
        # A position can have a thousand steps, and many positions have the same ones.
        finding.steps = list(map(sys.intern, steps))
        self.learn(finding)

    def _child(self, node: Node, index: int) -> Node:
        if index not in node.children:
            assert node.finding
            node.children[index] = self._node_at(f"{node.line} {node.finding.steps[index]}".strip())
        return node.children[index]

    def _open_steps(self, node: Node) -> list[int]:
        """The indices of the steps with no answer, in the order to try them."""
        assert node.finding
        steps = range(len(node.finding.steps))
        left = [at for at in steps if at not in node.children or not node.children[at].answer]
        if node.finding.costs:
            left.sort(key=lambda at: self._cost(node, at), reverse=not node.is_attacking)
        if node.finding.costs and not (node.line or node.is_attacking):
            # Nothing above the root can spare any of these, and the easy ones show what is left.
            left.sort(key=lambda at: node.children[at].seconds if at in node.children else 0)
        return left

    def _cost(self, node: Node, index: int) -> float:
        """Costs rise as they are searched, so the attacker is held to its likelier steps."""
        assert node.finding
        cost = node.children[index].cost if index in node.children else None
        cost = node.finding.costs[index] if cost is None else cost
        return cost * (1 + index) ** 2 if node.is_attacking else cost

    def _price(self, node: Node) -> None:
        """Costs add up as in the best-first search."""
        if node.finding and node.finding.costs and (left := self._open_steps(node)):
            costs = [self._cost(node, index) for index in left]
            cost = STEP_FACTOR * costs[0] if node.is_attacking else sum(costs)
            node.cost = max(cost, WORK_SHARE * node.nodes)

    def _refresh(self, node: Node) -> None:
        """Bring an open node up to date with its children, which may answer it."""
        finding = node.finding
        if finding is None or finding.answer:
            return
        node.seconds = finding.seconds + sum(child.seconds for child in node.children.values())
        node.nodes = finding.nodes + sum(child.nodes for child in node.children.values())
        self._price(node)
        answers = {child.answer: index for index, child in node.children.items()}
        if node.wanted in answers:
            answer, steps = node.wanted, [finding.steps[answers[node.wanted]]]
        elif len(node.children) == len(finding.steps) and NOTHING not in answers:
            answer, steps = max(answers), []
        else:
            return
        self.add([Finding(self.attacker, node.line, answer, steps)])

    def add(self, findings: list[Finding]) -> None:
        """Take in new findings."""
        for finding in findings:
            if self.learn(finding) or finding.nodes:
                self._on_finding(finding)

    def _descend(self, node: Node, speculates: bool) -> list[Node] | None:
        """The path up from a position that is free to be searched.

        One good step is enough for the mover, so the others wait until some step has failed.
        """
        if node.finding is None:
            return None if node.is_busy else [node]
        self._refresh(node)
        for index in [] if node.answer else self._open_steps(node):
            child = self._child(node, index)
            if path := self._descend(child, speculates):
                return [*path, node]
            if child.answer:
                self._refresh(node)
            if node.answer or not (child.answer or speculates or self._needs_all(node)):
                break
        return None

    def _needs_all(self, node: Node) -> bool:
        assert node.finding
        if node.finding.costs:
            return not node.is_attacking
        return any(child.answer for child in node.children.values())

    def take(self) -> list[Node] | None:
        """A path from the next position to search, which is now busy, to the root; if any."""
        path = self._descend(self.root, False) or self._descend(self.root, True)
        if path:
            path[0].is_busy = True
        return path

    def give_back(self, path: list[Node], findings: list[Finding]) -> None:
        """Take in what the search of a path's position found."""
        path[0].is_busy = False
        self.add(findings)
        for node in path[1:]:
            self._refresh(node)

    def seconds_left(self) -> float:
        """A rough guess at the work to come: for a win, or with no costs the nearer answer."""
        answers = (FORCED,) if self.root.cost else (FORCED, STOPPED)
        return min(self._left(self.root, answer, {}) for answer in answers)

    def _left(self, node: Node, answer: int, known: dict[Node, float]) -> float:
        """A step that has not been begun is taken to need as much as the mean of its siblings."""
        if node.finding is None or node.answer:
            return 0.0
        if node not in known:
            every = self._open_steps(node)
            left = every[:1] if answer == node.wanted else every
            begun = [c for at in left if (c := node.children.get(at)) and c.finding]
            rests = [self._left(child, answer, known) for child in begun]
            wholes = [child.seconds + rest for child, rest in zip(begun, rests, strict=True)]
            wholes += [child.seconds for child in node.children.values() if child.answer]
            each = statistics.fmean(wholes) if wholes else node.finding.seconds
            # A choice that has long been in doubt is likely to stay so for as long again.
            doubt = sum(
                node.children[at].seconds for at in every[len(left) :] if at in node.children
            )
            known[node] = sum(rests) + each * (len(left) - len(begun)) + doubt
        return known[node]

    def _entries(self) -> Iterator[tuple[str, str | None]]:
        seen, waiting = set[Node](), [self.root]
        while waiting:
            node = waiting.pop()
            go_to(self._game, self._opening + node.line.split())
            if node in seen or self._game.outcome:
                continue
            seen.add(node)
            finding = node.finding
            assert finding
            if finding.is_left_out or finding.steps:
                yield node.line, None if finding.is_left_out else finding.steps[0]
            steps = [] if finding.is_left_out else finding.steps or self._game.legal_moves()
            waiting += [self._node_at(f"{node.line} {step}".strip()) for step in reversed(steps)]

    def strategy(self, can_draw: bool) -> Strategy:
        """The strategy of whichever player the root's answer favours."""
        is_forced = self.root.answer == FORCED
        player = self.attacker if is_forced else 1 - self.attacker
        return Strategy(player, is_forced or not can_draw, dict(self._entries()))
