"""Best-first proof search, which always works on the proof that looks smallest.

Each position has a cost: the nodes that its proof still needs. The attacker's is that of its
cheapest step, and the defender's the sum over all of its steps. A network guesses the cost of a new
position. As in df-pn, the search goes depth first, and turns back when a cost passes the limit at
which another step would be cheaper.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from linkboard.learning.graph import Graph, gather_steps, make_graph
from linkboard.learning.network import Network, logit_of, run
from linkboard.native import advice
from linkboard.native.advice import Evaluator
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
from linkboard.native.structs import F64, I64, Array, Records
from linkboard.search.ordering import MAX_PLY
from linkboard.solver.query import Question, answer_for, key_for
from linkboard.solver.table import (
    FORCED,
    NOTHING,
    STOPPED,
    UNDECIDED,
    Entry,
    effort_of,
    look_up,
    store,
)

BY_COUNTING, BY_VALUE, BY_COST = range(3)
"""How costs are guessed: with no network, with the one that plays, or with two that learnt them."""

MOST_COST, UNPROVABLE, LOST = 2.0**80, 2.0**90, 2.0**100
"""A position is unprovable where the steps tried, or the depth, ran out."""
STEP_FACTOR = 1.3
"""Each of the attacker's steps multiplies the cost, so a line that only promises is given up."""
WORK_SHARE = 0.3
"""By learnt costs, an open position costs at least this share of the nodes that it has had."""
_PATIENCE = 1.3
# Without it, rounding could send the search down and up again with nothing done.
_MARGIN = 1.001
_ATTACK_SHARPNESS, _DEFENCE_SHARPNESS = 0.5, 0.7
_LEAST_GUESS, _MOST_GUESS, _MOST_HANDICAP = 0.7, 50.0, 20.0
# With the network that plays: a cost's logarithm in an even position, and its fall with log-odds.
_EVEN_COST, _LEAD_COST = 3.0, 0.3
_KILLERS, _KILLER_COST = 1 << 14, 0.25
_UNSEEN, _MOST_COMPARED = 1e-3, 12


class Guides(NamedTuple):
    """What one thread needs to put a position to the networks, by whose turn it is."""

    evaluators: Records[Evaluator]
    graphs: Records[Graph]
    attack: Network
    defence: Network


class CostQuestion(Question):
    """`guess` says how costs are guessed. For `killers`, see `_killer_slots`."""

    guess: I64
    killers: Annotated[Array, "i4", _KILLERS]


class Frame:
    """One ply. `whole` is the size of the proof, with the part that is done."""

    cost: F64
    whole: F64
    best: I64
    steps: StepList
    keys: Annotated[Array, "i8", MAX_STEPS]
    costs: Annotated[Array, "f8", MAX_STEPS]
    sizes: Annotated[Array, "f8", MAX_STEPS]


@jit
def _answer_at(cost: float) -> int:
    return FORCED if cost == 0 else STOPPED if cost >= LOST else UNDECIDED


@inline
def _recall(table: Records[Entry], key: int) -> tuple[bool, float, float]:
    """Whether the table has a position, and its cost and size."""
    words = scratch(1)
    answer, _, words[0] = look_up(table, key)
    halves = words.view(np.float32)
    return answer != NOTHING, float(halves[0]), float(halves[1])


@jit
def _effort_in(frame: Frame) -> int:
    """That of a finished proof is its size, in which shared parts count each time."""
    return effort_of(int(min(frame.whole, 2.0**60))) if frame.cost == 0 else 0


@inline
def _remember(table: Records[Entry], key: int, frame: Frame, nodes: int) -> None:
    words = scratch(1)
    halves = words.view(np.float32)
    halves[0], halves[1] = frame.cost, frame.whole
    store(table, key, _answer_at(frame.cost), max(effort_of(nodes), _effort_in(frame)), words[0])


@jit
def _guess_by_network(
    state: State, guides: Guides, question: CostQuestion, steps: StepList, attacking: bool
) -> float:
    """The logarithm of the cost. Each step's weight becomes its logit."""
    graph, network = guides.graphs[0], guides.attack if attacking else guides.defence
    make_graph(state, guides.evaluators[0], steps, graph)
    output = run(network, graph)
    for index in range(steps.count):
        steps.weights[index] = logit_of(network, graph.step_nodes[index])
    if question.guess == BY_COST:
        return output
    return _EVEN_COST - _LEAD_COST * (output if attacking else -output)


@jit
def _guess(
    state: State, guides: Guides, question: CostQuestion, steps: StepList, attacking: bool
) -> float:
    """List the steps, with logits as their weights, and guess the logarithm of the cost."""
    if question.guess != BY_COUNTING and state.pie == PIE_OFF and not is_bidding(state):
        gather_steps(state, steps, True)
        if steps.count == 1 and (attacking or steps.complete):
            return 0.0
        if attacking or steps.complete:
            return _guess_by_network(state, guides, question, steps, attacking)
    steps.count, steps.complete = 0, True
    advice.proof_steps(state, guides.evaluators[0], steps, False, MAX_PLY)
    advice.offer_swap(state, steps)
    for index in range(steps.count):
        steps.weights[index] = math.log(steps.weights[index] + 1e-9)
    return math.log(steps.count)


@jit
def _share_out(frame: Frame, cost: float, attacking: bool) -> None:
    """Guess each step's cost from its position's. An unlikely step is dear to the attacker."""
    steps, highest, total = frame.steps, -MOST_COST, 0.0
    for index in range(steps.count):
        highest = max(highest, steps.weights[index])
    for index in range(steps.count):
        behind = highest - steps.weights[index]
        handicap = _ATTACK_SHARPNESS * behind if attacking else -_DEFENCE_SHARPNESS * behind
        frame.costs[index] = math.exp(min(handicap, _MOST_HANDICAP))
        total += frame.costs[index]
    for index in range(steps.count):
        share = frame.costs[index]
        frame.costs[index] = cost * share if attacking else 1.0 + cost * share / total
        frame.sizes[index] = frame.costs[index]
    if steps.count == 1:
        frame.costs[0] = frame.sizes[0] = _UNSEEN


@jit
def _killer_slots(frames: Records[Frame], ply: int, reply: int) -> tuple[int, int]:
    """Where to keep the step that won after the attacker's last: against this reply, and any."""
    own = frames[ply - 2].steps.steps[frames[ply - 2].best] if ply > 1 else NO_STEP
    return mix(mix(own) ^ reply) & _KILLERS - 1, mix(own) & _KILLERS - 1


@jit
def _favour_killers(question: CostQuestion, frame: Frame, slots: tuple[int, int]) -> None:
    """Most of a wide choice of replies make no difference, and lose to the same steps."""
    exact, any_reply = question.killers[slots[0]], question.killers[slots[1]]
    for index in range(frame.steps.count if frame.steps.count > _MOST_COMPARED else 0):
        step = frame.steps.steps[index]
        if step == exact:
            frame.costs[index] = frame.cost * _KILLER_COST**2
        elif step == any_reply:
            frame.costs[index] = frame.cost * _KILLER_COST


@jit
def _drop_twins(frame: Frame) -> None:
    """Steps that mirror each other need one proof. A long list is not worth comparing."""
    count = 0
    for index in range(frame.steps.count):
        is_new = True
        for other in range(count if frame.steps.count <= _MOST_COMPARED else 0):
            is_new &= frame.keys[other] != frame.keys[index]
        frame.steps.steps[count], frame.keys[count] = frame.steps.steps[index], frame.keys[index]
        frame.costs[count], frame.sizes[count] = frame.costs[index], frame.sizes[index]
        frame.steps.weights[count] = frame.steps.weights[index]
        count += is_new
    frame.steps.count = count


@inline
def _recall_steps(
    state: State, question: CostQuestion, table: Records[Entry], frame: Frame, here: Position
) -> None:
    """A step that ends the game needs no guess, and nor does one that the table has."""
    for index in range(frame.steps.count):
        play(state, frame.steps.steps[index])
        frame.keys[index] = key_for(state, question)
        if state.result != ONGOING:
            frame.costs[index], frame.sizes[index] = _cost_of(state, question, state.result)
        restore(state, here)
    _drop_twins(frame)
    for index in range(frame.steps.count):
        is_known, cost, size = _recall(table, frame.keys[index])
        if is_known:
            frame.costs[index], frame.sizes[index] = cost, size


@jit
def _cost_of(state: State, question: CostQuestion, result: int) -> tuple[float, float]:
    answer = answer_for(state, question, result)
    cost = 0.0 if answer == FORCED else LOST if answer == STOPPED else UNPROVABLE
    return cost, max(cost, 1.0)


@jit
def _choose_attack(frame: Frame, limit: float) -> float:
    """Settle on the cheapest step, and of proven ones the smallest. Returns that step's limit."""
    best, second = 0, LOST
    for index in range(1, frame.steps.count):
        cost = frame.costs[index]
        if cost < frame.costs[best] or (cost == 0 and frame.sizes[index] < frame.sizes[best]):
            best, second = index, frame.costs[best]
        else:
            second = min(second, cost)
    cost = frame.costs[best]
    if cost < UNPROVABLE:
        cost = min(STEP_FACTOR * cost, MOST_COST)
    frame.cost = cost if frame.steps.complete else min(cost, UNPROVABLE)
    frame.best, frame.whole = best, 1.0 + frame.sizes[best]
    return min(limit / STEP_FACTOR, _PATIENCE * second)


@jit
def _choose_defence(frame: Frame, limit: float) -> float:
    """Settle on the dearest step, which is the likeliest to hold. Returns that step's limit."""
    best, cost, size = 0, 0.0, 1.0
    for index in range(frame.steps.count):
        cost, size = cost + frame.costs[index], size + frame.sizes[index]
        is_longer = (
            frame.costs[index] == frame.costs[best] and frame.sizes[index] > frame.sizes[best]
        )
        best = index if frame.costs[index] > frame.costs[best] or is_longer else best
    dearest = frame.costs[best]
    frame.cost = dearest if dearest >= UNPROVABLE else min(cost, MOST_COST)
    frame.best, frame.whole = best, min(size, LOST)
    return float(limit - (cost - dearest))


@jit
def _choose(frame: Frame, limit: float, attacking: bool) -> float:
    return _choose_attack(frame, limit) if attacking else _choose_defence(frame, limit)


@inline
def _is_answered(
    state: State, question: CostQuestion, table: Records[Entry], frame: Frame, key: int, ply: int
) -> bool:
    """Whether the table has a position or the game settles it. If so, the frame has its cost."""
    is_known, frame.cost, frame.whole = _recall(table, key)
    if is_known:
        return True
    result = advice.known_result(state)
    if result != ONGOING:
        frame.cost, frame.whole = _cost_of(state, question, result)
    elif ply == MAX_PLY:
        frame.cost = frame.whole = UNPROVABLE
    return result != ONGOING or ply == MAX_PLY


@jit
def _prove(
    state: State,
    guides: Guides,
    question: CostQuestion,
    table: Records[Entry],
    frames: Records[Frame],
    saved: Records[Position],
    counter: NodeCounter,
    ply: int,
    key: int,
    limit: float,
) -> None:
    """Work on a position until its cost is 0 or passes the limit, and leave that in its frame."""
    frame, began = frames[ply], widened(counter.spent)
    counter.spent += 1
    # 1. Stop at a position that is settled, or known to be too dear. The root needs a step too.
    is_known = ply == 0 or _is_answered(state, question, table, frame, key, ply)
    if ply and is_known and (frame.cost == 0 or frame.cost > limit or ply == MAX_PLY):
        return
    # 2. Guess the cost. A new position that looks too dear is only noted.
    attacking = mover(state) == question.attacker
    guess = _guess(state, guides, question, frame.steps, attacking)
    frame.cost = frame.whole = math.exp(min(max(guess, _LEAST_GUESS), _MOST_GUESS))
    if not is_known and frame.cost > limit and frame.steps.count > 1:
        _remember(table, key, frame, 1)
        return
    save(state, saved[ply])
    _share_out(frame, frame.cost, attacking)
    slots = _killer_slots(frames, ply, state.last_step)
    if attacking and question.guess != BY_COST:
        _favour_killers(question, frame, slots)
    _recall_steps(state, question, table, frame, saved[ply])
    # 3. At an open root, look at every step, so that the costs that it reports are their own.
    _choose(frame, limit, attacking)
    looks_at_all = not attacking or question.guess == BY_COST
    for index in range(frame.steps.count if ply == 0 and frame.cost and looks_at_all else 0):
        if frame.costs[index] and not is_stopped(counter):
            frame.best = index
            play(state, frame.steps.steps[index])
            _prove(
                state,
                guides,
                question,
                table,
                frames,
                saved,
                counter,
                ply + 1,
                frame.keys[index],
                0.0,
            )
            restore(state, saved[ply])
            frame.costs[index], frame.sizes[index] = frames[1].cost, frames[1].whole
    # 4. Work on one step after another, counting earlier visits. A lone step is always looked at.
    began -= 1 << look_up(table, key)[1] >> 1
    while True:
        room = _choose(frame, limit, attacking)
        if frame.cost and question.guess == BY_COST:
            frame.cost = max(frame.cost, WORK_SHARE * (counter.spent - began))
        best = widened(frame.best)
        is_over = frame.cost > limit or exhausted(counter)
        if not 0 < frame.cost < UNPROVABLE or (is_over and frame.costs[best] != _UNSEEN):
            break
        room = _MARGIN * max(room, frame.costs[best])
        play(state, frame.steps.steps[best])
        _prove(
            state, guides, question, table, frames, saved, counter, ply + 1, frame.keys[best], room
        )
        restore(state, saved[ply])
        frame.costs[best], frame.sizes[best] = frames[ply + 1].cost, frames[ply + 1].whole
    _remember(table, key, frame, counter.spent - began)
    if attacking and frame.cost == 0 and frame.steps.count > 1:
        question.killers[slots[0]] = question.killers[slots[1]] = frame.steps.steps[frame.best]


@entry
def ask(
    states: Records[State],
    guides: Guides,
    questions: Records[CostQuestion],
    table: Records[Entry],
    frames: Records[Frame],
    saved: Records[Position],
    counters: Records[NodeCounter],
) -> int:
    """Answer the question, or give `NOTHING` if the counter runs out. The state is unchanged.

    Either way, the first frame has each step's cost.
    """
    state, question, root, counter = states[0], questions[0], frames[0], counters[0]
    if counter.limit == 0:
        return NOTHING
    key = key_for(state, question)
    _prove(state, guides, question, table, frames, saved, counter, 0, key, 2 * MOST_COST)
    question.step = root.steps.steps[root.best]
    question.effort = _effort_in(root) or look_up(table, key)[1]
    return NOTHING if 0 < root.cost < UNPROVABLE else _answer_at(root.cost)
