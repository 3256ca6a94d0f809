"""Best-first proof search, which always works on the proof that looks smallest.

Each position has a cost, like a proof number: the nodes that its proof still needs. The attacker's
is that of its cheapest step, and the defender's is the sum over all of its steps. A network guesses
the cost of a new position. As in df-pn, the search goes depth first, and turns back when a cost
passes the limit at which another step would be cheaper.

A position also has a size: that of its whole proof, including the part that is done.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from linkboard.catalog.ruleset import Ruleset
from linkboard.game.game import Game
from linkboard.learning.graph import gather_steps
from linkboard.learning.predictor import Predictor, predict, predictor_for
from linkboard.learning.weights import Weights
from linkboard.native import advice
from linkboard.native.chance import mix
from linkboard.native.intrinsics import scratch, widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.node_counter import NodeCounter, exhausted, is_stopped
from linkboard.native.rule_hooks import (
    MAX_STEPS,
    NO_STEP,
    ONGOING,
    PIE_OFF,
    Position,
    State,
    StepList,
    is_bidding,
    mover,
    play,
    restore,
    save,
)
from linkboard.native.structs import F64, I64, Array, Records, allocate, uninitialized
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.proof_search import ProofSearch, Ranking
from linkboard.solver.query import Query, answer_for, key_for
from linkboard.solver.result import DISPROVEN, NO_ANSWER, PROVEN, UNDECIDED
from linkboard.solver.table import Entry, ProofTable, effort_of, look_up, store

# How costs are guessed: from the number of steps, by the network that plays, or by two networks
# that have learnt the sizes of proofs.
_BY_COUNTING, _BY_VALUE, _BY_LEARNT_COST = range(3)

_MOST_COST = 2.0**80
UNPROVABLE = 2.0**90
"""The cost where the depth ran out, or the steps that the game let the attacker try."""
_DISPROVEN_COST = 2.0**100
# A lone step gets this cost until it has been looked at, so that it is always looked at.
_UNSEEN_COST = 1e-3

STEP_FACTOR = 1.3
"""Each of the attacker's steps multiplies the cost, so a line that only promises is given up."""
WORK_SHARE = 0.3
"""By learnt costs, an open position costs at least this share of the nodes that it has had."""
# The search stays with a step until it costs this many times the next best.
_PATIENCE = 1.3
# Without this margin, rounding could send the search down and up again with nothing done.
_ROUNDING_MARGIN = 1.001

# These are all logarithms of costs.
_LEAST_GUESS = 0.7
_MOST_GUESS = 50.0
_MOST_HANDICAP = 20.0
_GUESS_WHEN_EVEN = 8.0
_GUESS_SAVED_BY_LEAD = 1.0
"""For each unit of the attacker's log-odds, when guessing by value."""
# How strongly a step's logit moves its share of the cost.
_ATTACK_SHARPNESS = 0.5
_DEFENCE_SHARPNESS = 0.7

_KILLER_SLOTS = 1 << 14
_KILLER_DISCOUNT = 0.25
# A longer list of steps uses killers, and a shorter one is searched for mirror images.
_SHORT_LIST = 12


class Guides(NamedTuple):
    """What one thread needs to run the networks. There is one for each side's turn."""

    attack: Predictor
    defence: Predictor


class BestFirstQuery(Query):
    """A query, with this search's settings and work space."""

    guessing: I64
    killers: Annotated[Array, "i4", _KILLER_SLOTS]


class Frame:
    """One ply of the search. `best` is an index into `steps`, as the three arrays are indexed."""

    cost: F64
    proof_size: F64
    best: I64
    steps: StepList
    keys: Annotated[Array, "i8", MAX_STEPS]
    costs: Annotated[Array, "f8", MAX_STEPS]
    proof_sizes: Annotated[Array, "f8", MAX_STEPS]


class KillerSlots(NamedTuple):
    """Where to keep the step that won after the attacker's previous step."""

    against_this_reply: int
    against_any_reply: int


# The table. An entry's content is the cost and the size, as two 32-bit floats.


@jit
def _answer_at(cost: float) -> int:
    if cost == 0:
        return PROVEN
    return DISPROVEN if cost >= _DISPROVEN_COST else UNDECIDED


@inline
def _recall(table: Records[Entry], key: int) -> tuple[bool, float, float]:
    """Whether the table has a position, and its cost and size."""
    known = look_up(table, key)
    word = scratch(1)
    word[0] = known.content
    halves = word.view(np.float32)
    return known.answer != NO_ANSWER, float(halves[0]), float(halves[1])


@jit
def _effort_if_proven(frame: Frame) -> int:
    """The effort of a finished proof is its size, in which shared parts count each time."""
    if frame.cost != 0:
        return 0
    return effort_of(int(min(frame.proof_size, 2.0**60)))


@inline
def _remember(table: Records[Entry], key: int, frame: Frame, nodes: int) -> None:
    word = scratch(1)
    halves = word.view(np.float32)
    halves[0] = frame.cost
    halves[1] = frame.proof_size
    effort = max(effort_of(nodes), _effort_if_proven(frame))
    store(table, key, _answer_at(frame.cost), effort, word[0])


# Guessing the costs of a new position and its steps.


@jit
def _guess_by_network(
    state: State, guides: Guides, query: BestFirstQuery, steps: StepList, attacking: bool
) -> float:
    output = predict(state, guides.attack if attacking else guides.defence, steps, keeps_all=True)
    if query.guessing == _BY_LEARNT_COST:
        return output
    attackers_lead = output if attacking else -output
    return _GUESS_WHEN_EVEN - _GUESS_SAVED_BY_LEAD * attackers_lead


@jit
def _list_and_guess(
    state: State, guides: Guides, query: BestFirstQuery, steps: StepList, attacking: bool
) -> float:
    """List the steps, with logits as their weights, and guess the logarithm of the cost."""
    if query.guessing != _BY_COUNTING and state.pie == PIE_OFF and not is_bidding(state):
        is_thorough = True
        gather_steps(state, steps, is_thorough)
        # A proof may leave out some of the attacker's steps, but none of the defender's.
        if attacking or steps.complete:
            if steps.count == 1:
                return 0.0
            return _guess_by_network(state, guides, query, steps, attacking)
    steps.count = 0
    steps.complete = True
    may_leave_out_steps = False
    advice.proof_steps(state, guides.attack.evaluators[0], steps, may_leave_out_steps, MAX_PLY)
    advice.offer_swap(state, steps)
    for index in range(steps.count):
        steps.weights[index] = math.log(steps.weights[index] + 1e-9)
    return math.log(steps.count)


@jit
def _guess_step_costs(frame: Frame, attacking: bool) -> None:
    """An unlikely step is dear to the attacker. The defender's steps share the position's cost."""
    steps = frame.steps
    highest_logit = -_MOST_COST
    for index in range(steps.count):
        highest_logit = max(highest_logit, steps.weights[index])
    total = 0.0
    for index in range(steps.count):
        behind = highest_logit - steps.weights[index]
        handicap = _ATTACK_SHARPNESS * behind if attacking else -_DEFENCE_SHARPNESS * behind
        frame.costs[index] = math.exp(min(handicap, _MOST_HANDICAP))
        total += frame.costs[index]
    for index in range(steps.count):
        cost = frame.cost * frame.costs[index]
        frame.costs[index] = frame.proof_sizes[index] = cost if attacking else 1.0 + cost / total
    if steps.count == 1:
        frame.costs[0] = frame.proof_sizes[0] = _UNSEEN_COST


@jit
def _killer_slots(frames: Records[Frame], ply: int, reply: int) -> KillerSlots:
    previous_step = NO_STEP
    if ply >= 2:
        earlier = frames[ply - 2]
        previous_step = widened(earlier.steps.steps[earlier.best])
    hashed = mix(previous_step)
    return KillerSlots(mix(hashed ^ reply) & (_KILLER_SLOTS - 1), hashed & (_KILLER_SLOTS - 1))


@jit
def _favour_killers(query: BestFirstQuery, frame: Frame, slots: KillerSlots) -> None:
    """Most of a wide choice of replies make no difference, and lose to the same steps."""
    if frame.steps.count <= _SHORT_LIST:
        return
    for index in range(frame.steps.count):
        step = frame.steps.steps[index]
        if step == query.killers[slots.against_this_reply]:
            frame.costs[index] = frame.cost * _KILLER_DISCOUNT**2
        elif step == query.killers[slots.against_any_reply]:
            frame.costs[index] = frame.cost * _KILLER_DISCOUNT


@jit
def _drop_mirror_images(frame: Frame) -> None:
    """Steps that lead to one key need only one proof."""
    steps = frame.steps
    kept = 0
    for index in range(steps.count):
        is_new = True
        for other in range(kept):
            if frame.keys[other] == frame.keys[index]:
                is_new = False
        if is_new:
            steps.steps[kept] = steps.steps[index]
            steps.weights[kept] = steps.weights[index]
            frame.keys[kept] = frame.keys[index]
            frame.costs[kept] = frame.costs[index]
            frame.proof_sizes[kept] = frame.proof_sizes[index]
            kept += 1
    steps.count = kept


@jit
def _cost_and_size_of(state: State, query: BestFirstQuery, result: int) -> tuple[float, float]:
    answer = answer_for(state, query, result)
    if answer == PROVEN:
        return 0.0, 1.0
    cost = _DISPROVEN_COST if answer == DISPROVEN else UNPROVABLE
    return cost, cost


@inline
def _use_known_step_costs(
    state: State, query: BestFirstQuery, table: Records[Entry], frame: Frame, here: Position
) -> None:
    """A step that ends the game needs no guess, and nor does one that the table has."""
    for index in range(frame.steps.count):
        play(state, frame.steps.steps[index])
        frame.keys[index] = key_for(state, query)
        if state.result != ONGOING:
            cost, size = _cost_and_size_of(state, query, state.result)
            frame.costs[index] = cost
            frame.proof_sizes[index] = size
        restore(state, here)
    if frame.steps.count <= _SHORT_LIST:
        _drop_mirror_images(frame)
    for index in range(frame.steps.count):
        is_known, cost, size = _recall(table, frame.keys[index])
        if is_known:
            frame.costs[index] = cost
            frame.proof_sizes[index] = size


# Choosing the step to work on.


@jit
def _choose_attack(frame: Frame, limit: float) -> float:
    """Choose the cheapest step, and of proven ones the smallest."""
    best = 0
    second_cost = _DISPROVEN_COST
    for index in range(1, frame.steps.count):
        cost = frame.costs[index]
        is_smaller_proof = cost == 0 and frame.proof_sizes[index] < frame.proof_sizes[best]
        if cost < frame.costs[best] or is_smaller_proof:
            second_cost = frame.costs[best]
            best = index
        else:
            second_cost = min(second_cost, cost)
    cost = frame.costs[best]
    if cost < UNPROVABLE:
        cost = min(STEP_FACTOR * cost, _MOST_COST)
    frame.best = best
    frame.cost = cost if frame.steps.complete else min(cost, UNPROVABLE)
    frame.proof_size = 1.0 + frame.proof_sizes[best]
    return min(limit / STEP_FACTOR, _PATIENCE * second_cost)


@jit
def _choose_defence(frame: Frame, limit: float) -> float:
    """Choose the dearest step, which is the likeliest to hold, and of equal ones the largest."""
    best = 0
    total_cost = 0.0
    total_size = 1.0
    for index in range(frame.steps.count):
        cost = frame.costs[index]
        total_cost += cost
        total_size += frame.proof_sizes[index]
        is_larger = frame.proof_sizes[index] > frame.proof_sizes[best]
        if cost > frame.costs[best] or (cost == frame.costs[best] and is_larger):
            best = index
    dearest = frame.costs[best]
    frame.best = best
    frame.cost = dearest if dearest >= UNPROVABLE else min(total_cost, _MOST_COST)
    frame.proof_size = min(total_size, _DISPROVEN_COST)
    return float(limit - (total_cost - dearest))


@jit
def _choose(frame: Frame, limit: float, attacking: bool) -> float:
    """Set the frame's best step, cost and size from its steps'. Returns the best step's limit."""
    return _choose_attack(frame, limit) if attacking else _choose_defence(frame, limit)


# The search.


@inline
def _has_known_cost(
    state: State, query: BestFirstQuery, table: Records[Entry], frame: Frame, key: int, ply: int
) -> bool:
    """Whether the table has a position or the game settles it. If so, the frame has its cost."""
    is_known, frame.cost, frame.proof_size = _recall(table, key)
    if is_known:
        return True
    result = advice.known_result(state)
    if result != ONGOING:
        frame.cost, frame.proof_size = _cost_and_size_of(state, query, result)
        return True
    if ply == MAX_PLY:
        frame.cost = frame.proof_size = UNPROVABLE
        return True
    return False


@inline
def _take_childs_cost(frame: Frame, child: Frame) -> None:
    frame.costs[frame.best] = child.cost
    frame.proof_sizes[frame.best] = child.proof_size


@jit
def _prove(  # noqa: C901
    state: State,
    guides: Guides,
    query: BestFirstQuery,
    table: Records[Entry],
    frames: Records[Frame],
    saved: Records[Position],
    counter: NodeCounter,
    ply: int,
    key: int,
    limit: float,
) -> None:
    """Work on a position until its cost is 0 or passes the limit, and leave that in its frame."""
    frame = frames[ply]
    is_root = ply == 0
    spent_before = widened(counter.spent)
    counter.spent += 1

    # 1. Stop at a position that is proven, or known to be too dear. The root is searched even
    #    then, since its best step is wanted too.
    is_known = is_root or _has_known_cost(state, query, table, frame, key, ply)
    if not is_root and is_known and (frame.cost == 0 or frame.cost > limit or ply == MAX_PLY):
        return

    # 2. Guess the cost. A new position that looks too dear is only noted.
    attacking = mover(state) == query.attacker
    guess = _list_and_guess(state, guides, query, frame.steps, attacking)
    frame.cost = frame.proof_size = math.exp(min(max(guess, _LEAST_GUESS), _MOST_GUESS))
    if not is_known and frame.cost > limit and frame.steps.count > 1:
        _remember(table, key, frame, nodes=1)
        return

    # 3. Give each step a cost.
    has_learnt_costs = query.guessing == _BY_LEARNT_COST
    save(state, saved[ply])
    _guess_step_costs(frame, attacking)
    slots = _killer_slots(frames, ply, state.last_step)
    if attacking and not has_learnt_costs:
        _favour_killers(query, frame, slots)
    _use_known_step_costs(state, query, table, frame, saved[ply])
    _choose(frame, limit, attacking)

    # 4. At an open root, visit every step once, so that no cost that it reports is a guess.
    if is_root and frame.cost != 0 and (has_learnt_costs or not attacking):
        for index in range(frame.steps.count):
            if frame.costs[index] != 0 and not is_stopped(counter):
                frame.best = index
                child_key = frame.keys[index]
                play(state, frame.steps.steps[index])
                _prove(state, guides, query, table, frames, saved, counter, ply + 1, child_key, 0.0)
                restore(state, saved[ply])
                _take_childs_cost(frame, frames[ply + 1])

    # 5. Work on the best step, again and again. Earlier visits count as work on this position too.
    earlier_nodes = (1 << look_up(table, key).effort) >> 1
    while True:
        child_limit = _choose(frame, limit, attacking)
        if frame.cost != 0 and has_learnt_costs:
            nodes = earlier_nodes + counter.spent - spent_before
            frame.cost = max(frame.cost, WORK_SHARE * nodes)
        is_open = 0 < frame.cost < UNPROVABLE
        must_stop = frame.cost > limit or exhausted(counter)
        best_cost = frame.costs[frame.best]
        if not is_open or (must_stop and best_cost != _UNSEEN_COST):
            break
        child_limit = _ROUNDING_MARGIN * max(child_limit, best_cost)
        child_key = frame.keys[frame.best]
        play(state, frame.steps.steps[frame.best])
        _prove(state, guides, query, table, frames, saved, counter, ply + 1, child_key, child_limit)
        restore(state, saved[ply])
        _take_childs_cost(frame, frames[ply + 1])

    # 6. Store the cost, and the step if it wins.
    _remember(table, key, frame, earlier_nodes + counter.spent - spent_before)
    if attacking and frame.cost == 0 and frame.steps.count > 1:
        query.killers[slots.against_this_reply] = frame.steps.steps[frame.best]
        query.killers[slots.against_any_reply] = frame.steps.steps[frame.best]


@entry
def _search(
    states: Records[State],
    guides: Guides,
    queries: Records[BestFirstQuery],
    table: Records[Entry],
    frames: Records[Frame],
    saved: Records[Position],
    counters: Records[NodeCounter],
) -> int:
    """Answer the query, unless the counter runs out. The state is left as it was.

    Either way, the first frame has each step's cost.
    """
    state = states[0]
    query = queries[0]
    root = frames[0]
    if counters[0].limit == 0:
        return NO_ANSWER
    key = key_for(state, query)
    no_limit = 2 * _MOST_COST
    _prove(state, guides, query, table, frames, saved, counters[0], 0, key, no_limit)
    query.step = root.steps.steps[root.best]
    query.effort = _effort_if_proven(root) if root.cost == 0 else look_up(table, key).effort
    return NO_ANSWER if 0 < root.cost < UNPROVABLE else _answer_at(root.cost)


class BestFirst(ProofSearch):
    """Drives the search, which is for wins that lie deep in a wide tree.

    `cost_weights` stand in for the shipped networks that have learnt the sizes of proofs.
    """

    query: BestFirstQuery
    # The other searches use an entry's content differently, so this one needs keys of its own.
    _SALT = 0x14057B7EF767814F

    def __init__(
        self,
        ruleset: Ruleset,
        table: ProofTable,
        weights: Weights | None,
        cost_weights: tuple[Weights, Weights] | None = None,
    ) -> None:
        cost_weights = cost_weights or ruleset.evaluation.cost_weights
        evaluators = ruleset.evaluation.own_evaluator(weights)
        attack, defence = cost_weights or (weights, weights)
        self._guides = Guides(predictor_for(evaluators, attack), predictor_for(evaluators, defence))
        self._frames = uninitialized(Frame, MAX_PLY + 1)
        self.root = self._frames[0]
        self._queries = allocate(BestFirstQuery)
        self.query = self._queries[0]
        self.query.salt = self._SALT
        if cost_weights:
            self.query.guessing = _BY_LEARNT_COST
        else:
            self.query.guessing = _BY_VALUE if weights else _BY_COUNTING
        super().__init__(ruleset, table)

    def prepare(self, game: Game, attacker: int, depth: int = MAX_PLY) -> None:
        super().prepare(game, attacker, depth)
        self.root.cost = _MOST_COST
        self.root.steps.count = 0

    def run(self, states: Records[State], counters: Records[NodeCounter]) -> int:
        table = self._table.entries
        return _search(
            states, self._guides, self._queries, table, self._frames, self._saved, counters
        )

    def ranking(self) -> Ranking:
        """Only learnt costs are a better guide to the best step than the network's own choice."""
        steps = self.root.steps
        costs = self.root.costs[: steps.count]
        if self.query.guessing == _BY_LEARNT_COST:
            order = np.argsort(costs, kind="stable")
        else:
            order = np.argsort(-steps.weights[: steps.count], kind="stable")
        return Ranking(steps.steps[order], costs[order])
