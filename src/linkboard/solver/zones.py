"""Proof search for monotone games, in which each answer comes with its strategy's zone.

A step outside the zone of a refuted sibling fails to the same strategy, and is never tried. Nor do
the loser's stones matter to a strategy, so the table knows it by the winner's stones alone, and it
serves wherever its zone is empty.
"""

import math
from typing import Annotated

from linkboard.learning.graph import make_graph
from linkboard.learning.network import logit_of, run
from linkboard.learning.predictor import Predictor
from linkboard.native import advice
from linkboard.native.chance import mix
from linkboard.native.facts import EVERYWHERE, Zones, cells_of, gather_threats, is_zoned
from linkboard.native.intrinsics import highest_bit, popcount, widened
from linkboard.native.jit import entry, inline, jit
from linkboard.native.node_counter import NodeCounter, exhausted
from linkboard.native.rule_hooks import (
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
from linkboard.native.structs import I64, Array, Records
from linkboard.search.ordering import Memory, bring_forward, remember, weigh_by_memory
from linkboard.solver.query import Question, answer_for, key_for
from linkboard.solver.table import (
    FORCED,
    NOTHING,
    STOPPED,
    WAYS,
    Entry,
    add_entry,
    bucket_of,
    effort_of,
    read,
)

_WON, _LOST = FORCED, STOPPED
"""What a search returns here: whether the mover gets what it wants."""


class ZoneQuestion(Question):
    """`numbered` has a bit for each cell that the zones number."""

    numbered: I64
    network_steps: I64
    memory: Memory


class Frame:
    """One ply. `live` is the steps not yet refuted, and `zone` what the refutations need.

    Once the ply has an answer, `zone` is that of the winner's strategy.
    """

    held: Annotated[Array, "i8", 2]
    zone: I64
    live: I64
    steps: StepList


@inline
def _must_win(state: State, question: ZoneQuestion, color: int) -> bool:
    return color ^ state.swapped == question.attacker


@inline
def _key(state: State, question: ZoneQuestion, color: int, stones: int, moves: bool) -> int:
    """Where the strategies of a colour with these stones are kept, if it `moves` first or not."""
    kind = color | int(moves) << 1 | int(_must_win(state, question, color)) << 2
    return mix(mix(stones ^ question.salt) ^ kind)


@inline
def _smallest_zone(table: Records[Entry], key: int, empty: int) -> tuple[int, int]:
    """The smallest zone under a key that is still empty, and its effort; or an effort of 0."""
    first, best, its_effort = bucket_of(table, key), EVERYWHERE, 0
    for index in range(first, first + WAYS):
        answer, effort, zone = read(table[index], key)
        if answer != NOTHING and zone & ~empty == 0 and popcount(zone) <= popcount(best):
            best, its_effort = zone, effort
    return best, its_effort


@inline
def _meet_threat(frame: Frame, zone: int) -> None:
    """The mover must play inside a threat's zone."""
    if frame.live & ~zone:
        frame.live &= zone
        frame.zone |= zone


@jit
def _find_known(
    state: State, question: ZoneQuestion, table: Records[Entry], frame: Frame, empty: int
) -> int:
    """What the table knows of this position: the answer, or else perhaps a threat."""
    for color in (widened(state.color), 1 - state.color):
        key = _key(state, question, color, frame.held[color], color == state.color)
        zone, effort = _smallest_zone(table, key, empty)
        if effort:
            frame.zone, question.effort = zone, effort
            return _WON if color == state.color else _LOST
    return NOTHING


@jit
def _find_threats(
    state: State, question: ZoneQuestion, zones: Zones, frame: Frame, is_root: bool
) -> int:
    """Narrow the live steps by the other colour's threats, and see if the mover has one."""
    color = widened(state.color)
    gather_threats(state, 1 - color, _must_win(state, question, 1 - color), zones)
    if zones.is_unstoppable:
        frame.zone = zones.threats[0]
        return _LOST
    # Playing in a captured cell is as bad as passing, which some other step must show to lose.
    if frame.live & ~zones.captured:
        frame.live &= ~zones.captured
        frame.zone |= zones.captured
    for index in range(zones.count):
        _meet_threat(frame, zones.threats[index])
    if frame.live and not is_root:
        gather_threats(state, color, _must_win(state, question, color), zones)
    else:
        zones.count = 0
    for index in range(zones.count):
        if index == 0 or popcount(zones.threats[index]) < popcount(frame.zone):
            frame.zone = zones.threats[index]
    return _WON if zones.count else NOTHING if frame.live else _LOST


@jit
def _look_ahead(
    state: State, question: ZoneQuestion, zones: Zones, table: Records[Entry], frame: Frame
) -> int:
    """The live step that the table knows to succeed in the smallest zone, or `NO_STEP`."""
    color, best, least = widened(state.color), NO_STEP, 65
    empty = question.numbered & ~(frame.held[0] | frame.held[1])
    for index in range(frame.steps.count):
        bit = zones.bits[frame.steps.steps[index]]
        if bit & frame.live:
            key = _key(state, question, color, frame.held[color] | bit, False)
            zone, effort = _smallest_zone(table, key, empty & ~bit)
            if effort and popcount(zone) < least:
                best, least = frame.steps.steps[index], popcount(zone)
    return best


@jit
def _order(
    state: State, predictor: Predictor, question: ZoneQuestion, steps: StepList, ply: int
) -> None:
    if steps.count < question.network_steps or state.pie != PIE_OFF or is_bidding(state):
        weigh_by_memory(question.memory, state.color, ply, NO_STEP, steps)
        return
    graph = predictor.graphs[0]
    make_graph(state, predictor.evaluators[0], steps, graph)
    run(predictor.network, graph)
    for index in range(steps.count):
        steps.weights[index] = math.exp(
            min(logit_of(predictor.network, graph.step_nodes[index]), 40)
        )


@jit
def _list_steps(
    state: State,
    predictor: Predictor,
    question: ZoneQuestion,
    zones: Zones,
    table: Records[Entry],
    frame: Frame,
    ply: int,
) -> None:
    steps, zoned = frame.steps, is_zoned(state, zones)
    steps.count = 0
    advice.proof_steps(state, predictor.evaluators[0], steps, True, question.depth)
    advice.offer_swap(state, steps)
    known = _look_ahead(state, question, zones, table, frame) if zoned else NO_STEP
    if known == NO_STEP and frame.live & (frame.live - 1):
        _order(state, predictor, question, steps, ply)
    for index in range(steps.count):
        steps.weights[index] = 1e30 if steps.steps[index] == known else steps.weights[index]


@inline
def _quick_answer(
    state: State,
    question: ZoneQuestion,
    zones: Zones,
    table: Records[Entry],
    frame: Frame,
    ply: int,
) -> int:
    """The answer if it needs no search, else `NOTHING`. A root that is won needs its step."""
    if not is_zoned(state, zones):
        frame.live, frame.zone = EVERYWHERE, EVERYWHERE
        result = advice.known_result(state) if ply else ONGOING
        if result != ONGOING:
            is_forced = answer_for(state, question, result) == FORCED
            return _WON if is_forced == (mover(state) == question.attacker) else _LOST
        for answer in (_WON, _LOST):
            if ply and _smallest_zone(table, key_for(state, question) ^ answer, 0)[1]:
                return answer
        return NOTHING
    empty = question.numbered & ~(frame.held[0] | frame.held[1])
    answer = _find_known(state, question, table, frame, empty)
    if answer == _LOST or (answer == _WON and ply):
        return answer
    frame.live, frame.zone = empty, 0
    other = 1 - state.color
    threat, effort = _smallest_zone(
        table, _key(state, question, other, frame.held[other], True), empty
    )
    if effort:
        _meet_threat(frame, threat)
    return _find_threats(state, question, zones, frame, ply == 0)


@inline
def _store(
    state: State,
    question: ZoneQuestion,
    zones: Zones,
    table: Records[Entry],
    frame: Frame,
    answer: int,
    nodes: int,
) -> None:
    if is_zoned(state, zones):
        winner = state.color ^ int(answer == _LOST)
        key = _key(state, question, winner, frame.held[winner], answer == _WON)
        zone = widened(frame.zone)
    else:
        key, zone, frame.zone = key_for(state, question) ^ answer, 0, EVERYWHERE
    if not _smallest_zone(table, key, zone)[1]:
        add_entry(table, key, answer, effort_of(nodes), zone)


@jit
def _prove(
    state: State,
    predictor: Predictor,
    question: ZoneQuestion,
    zones: Zones,
    table: Records[Entry],
    frames: Records[Frame],
    saved: Records[Position],
    counter: NodeCounter,
    ply: int,
) -> int:
    frame, below, began, player = frames[ply], frames[ply + 1], widened(counter.spent), mover(state)
    counter.spent += 1
    if state.result != ONGOING:
        frame.zone, is_forced = 0, answer_for(state, question, state.result) == FORCED
        return _WON if is_forced == (player == question.attacker) else _LOST
    answer = _quick_answer(state, question, zones, table, frame, ply)
    if answer != NOTHING:
        _store(state, question, zones, table, frame, answer, 1)
        return answer
    _list_steps(state, predictor, question, zones, table, frame, ply)
    save(state, saved[ply])
    answer, color, zoned = _LOST, widened(state.color), is_zoned(state, zones)
    for index in range(frame.steps.count):
        step = bring_forward(frame.steps, index)
        bit = zones.bits[step] if step >= 0 else 0
        if zoned and not frame.live & bit:
            continue
        below.held[color], below.held[1 - color] = frame.held[color] | bit, frame.held[1 - color]
        play(state, step)
        found = _prove(state, predictor, question, zones, table, frames, saved, counter, ply + 1)
        is_good = (found == _WON) == (mover(state) == player)
        restore(state, saved[ply])
        if found == NOTHING or exhausted(counter):
            return NOTHING
        if is_good:
            answer, frame.zone, question.step = _WON, below.zone | bit, step
            remember(
                question.memory, color, ply, step, 1.0 + highest_bit(counter.spent - began) ** 2
            )
            break
        frame.live &= below.zone if zoned else EVERYWHERE
        frame.zone |= below.zone
    _store(state, question, zones, table, frame, answer, counter.spent - began)
    return answer


@entry
def ask(
    states: Records[State],
    predictor: Predictor,
    questions: Records[ZoneQuestion],
    numberings: Records[Zones],
    table: Records[Entry],
    frames: Records[Frame],
    saved: Records[Position],
    counters: Records[NodeCounter],
) -> int:
    """Answer the question, or give `NOTHING` if the counter runs out. The state is unchanged."""
    state, question, zones, root, counter = (
        states[0],
        questions[0],
        numberings[0],
        frames[0],
        counters[0],
    )
    if counter.limit == 0:
        return NOTHING
    for color in range(2):
        root.held[color] = cells_of(state, color, zones, root.steps)
    question.effort, began = 0, widened(counter.spent)
    if is_zoned(state, zones):
        _find_known(state, question, table, root, question.numbered & ~root.held[0] & ~root.held[1])
    effort, root.steps.count = widened(question.effort), 0
    answer = _prove(state, predictor, question, zones, table, frames, saved, counter, 0)
    question.effort = max(effort, effort_of(counter.spent - began))
    if answer == _LOST:
        if root.steps.count == 0:
            advice.proof_steps(state, predictor.evaluators[0], root.steps, True, question.depth)
        question.step = bring_forward(root.steps, 0)
    if answer == NOTHING:
        return NOTHING
    return FORCED if (answer == _WON) == (mover(state) == question.attacker) else STOPPED
