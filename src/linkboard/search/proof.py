"""Proof search: can one player, the attacker, force a win within some number of steps?

It is a depth-first AND/OR search. A draw counts for the defender, so a position's value takes a
question about each player. Who is to move is read from the state, never from the depth.

In a monotone game each answer comes with a zone: the empty cells that its strategy needs. A step
outside the zone of a refuted sibling fails to the same strategy, and is never tried.
"""

from typing import Annotated

from linkboard.compiled import advice
from linkboard.compiled.advice import Evaluator
from linkboard.compiled.contract import (
    CUT_SHORT,
    DRAWN,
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
from linkboard.compiled.intrinsics import highest_bit
from linkboard.compiled.jit import entry, inline, jit
from linkboard.compiled.meter import Meter, exhausted, is_stopped
from linkboard.compiled.structs import F64, I32, I64, Array, Flag, Records
from linkboard.search.ordering import (
    MAX_PLY,
    Memory,
    bring_forward,
    remember,
    weigh_by_memory,
    weigh_by_playouts,
)
from linkboard.search.proof_table import (
    FORCED,
    NOTHING,
    STOPPED,
    UNDECIDED,
    Entry,
    entry_for,
    settles,
)

EVERYWHERE = -1
ZONE_SLOTS = 512
_DEFENDING = 0x5851F42D4C957F2D
_FEWEST_STEPS_TO_SAMPLE = 7
_GROWTH, _WIDEST = 1.3, 32


class Frame:
    """One ply. `zone` and `best` are its findings; `live` is the steps not yet refuted."""

    zone: I64
    live: I64
    best: I32
    steps: StepList


class Question:
    """What is asked, how to search, and the answer. `salt` keeps apart different `zone_bits`."""

    attacker: I64
    depth: I64
    answer: I64
    skipped_steps: Flag
    looks_ahead: Flag
    ordering_playouts: F64
    salt: I64
    zone_bits: Annotated[Array, "i8", ZONE_SLOTS]
    memory: Memory
    spare: StepList


@jit
def _answer_for(state: State, question: Question, result: int) -> int:
    if result == CUT_SHORT:
        return UNDECIDED
    return FORCED if result < DRAWN and result ^ state.swapped == question.attacker else STOPPED


@inline
def _key(state: State, question: Question) -> int:
    return advice.proof_key(state) ^ question.salt ^ _DEFENDING * (mover(state) ^ question.attacker)


@jit
def _bit(question: Question, step: int) -> int:
    return int(question.zone_bits[step & (ZONE_SLOTS - 1)])


@jit
def _gather(
    state: State,
    evaluator: Evaluator,
    question: Question,
    frame: Frame,
    attacking: bool,
    depth: int,
    meter: Meter,
) -> None:
    steps = frame.steps
    steps.count, steps.complete = 0, True
    advice.proof_steps(state, evaluator, steps, attacking, depth)
    if attacking:
        advice.narrow_attack(state, steps, depth, meter)
    advice.offer_swap(state, steps)
    question.skipped_steps |= not steps.complete
    frame.zone, frame.live = 0, EVERYWHERE
    frame.best = steps.steps[0] if steps.count else NO_STEP


@jit
def _look_ahead(
    state: State,
    question: Question,
    table: Records[Entry],
    frame: Frame,
    here: Position,
    wanted: int,
    meter: Meter,
) -> bool:
    """Put first a step that is already known to give the mover what it wants, if there is one."""
    steps, found = frame.steps, False
    for index in range(steps.count):
        if is_stopped(meter):
            break
        play(state, steps.steps[index])
        result = advice.known_result(state)
        if result != ONGOING:
            answer = _answer_for(state, question, result)
        else:
            key = _key(state, question)
            known = entry_for(table, key)
            answer = known.answer if known.key == key else NOTHING
        restore(state, here)
        if answer == wanted:
            steps.weights[index], found = 1e9 if result == ONGOING else 2e9, True
            if result != ONGOING:
                break
    return found


@inline
def _order(
    state: State,
    evaluator: Evaluator,
    question: Question,
    table: Records[Entry],
    frame: Frame,
    here: Position,
    ply: int,
    hint: int,
    meter: Meter,
) -> None:
    steps = frame.steps
    wanted = FORCED if mover(state) == question.attacker else STOPPED
    if steps.count < 2 or (
        question.looks_ahead and _look_ahead(state, question, table, frame, here, wanted, meter)
    ):
        return
    if question.ordering_playouts > 0 and steps.count >= _FEWEST_STEPS_TO_SAMPLE:
        # A wrong first choice costs a whole subtree, so the care taken grows as subtrees do.
        count = 1 + int(question.ordering_playouts * _GROWTH ** min(steps.count, _WIDEST))
        weigh_by_playouts(state, evaluator, here, steps, question.spare, count, meter)
    else:
        weigh_by_memory(question.memory, state.color, ply, hint, steps)


@jit
def _store(
    table: Records[Entry], key: int, frame: Frame, answer: int, depth: int, nodes: int
) -> None:
    slot = entry_for(table, key)
    slot.key, slot.zone, slot.step = key, frame.zone, frame.best
    slot.depth, slot.answer, slot.effort = depth, answer, 1 + highest_bit(nodes | 1)


@jit
def _zone_of_verdict(state: State, question: Question) -> int:
    cells, zone = question.spare, 0
    cells.count = 0
    if not advice.verdict_cells(state, cells):
        return EVERYWHERE
    for index in range(cells.count):
        zone |= _bit(question, cells.steps[index])
    return zone


@inline
def _quick_answer(state: State, question: Question, frame: Frame, ply: int, depth: int) -> int:
    """The answer if it needs no search, else `NOTHING`. The root is searched, to find its step."""
    result = advice.known_result(state) if ply else state.result
    if result != ONGOING:
        frame.zone = 0 if state.result != ONGOING else _zone_of_verdict(state, question)
        return _answer_for(state, question, result)
    return UNDECIDED if depth <= 0 else NOTHING


@jit
def _prove(
    state: State,
    evaluator: Evaluator,
    question: Question,
    table: Records[Entry],
    frames: Records[Frame],
    saved: Records[Position],
    meter: Meter,
    ply: int,
) -> int:
    frame, depth, began = frames[ply], question.depth - ply, meter.spent + 0
    meter.spent += 1
    # 1. See whether the game, its verdict or the table already has the answer.
    answer = _quick_answer(state, question, frame, ply, depth)
    if answer != NOTHING:
        return answer
    key = _key(state, question)
    known = entry_for(table, key)
    if ply and settles(known, key, depth):
        frame.zone = known.zone
        return int(known.answer)
    # 2. List the steps, and order them.
    attacking = mover(state) == question.attacker
    zoned = state.pie == PIE_OFF and not is_bidding(state)
    save(state, saved[ply])
    _gather(state, evaluator, question, frame, attacking, depth, meter)
    if is_stopped(meter):
        return NOTHING
    hint = known.step if known.key == key else NO_STEP
    _order(state, evaluator, question, table, frame, saved[ply], ply, hint, meter)
    # 3. Try each until one gives the mover what it wants.
    answer = (STOPPED if frame.steps.complete else UNDECIDED) if attacking else FORCED
    for index in range(frame.steps.count):
        step = bring_forward(frame.steps, index)
        if frame.live & _bit(question, step) == 0:
            continue
        play(state, step)
        below = _prove(state, evaluator, question, table, frames, saved, meter, ply + 1)
        restore(state, saved[ply])
        if below == NOTHING or exhausted(meter):
            return NOTHING
        zone = frames[ply + 1].zone if zoned and below != UNDECIDED else EVERYWHERE
        if (below == FORCED) == attacking:
            answer, frame.best, frame.zone = below, step, zone | _bit(question, step)
            remember(
                question.memory, state.color, ply, step, 1.0 + highest_bit(meter.spent - began) ** 2
            )
            break
        answer = UNDECIDED if below == UNDECIDED else answer
        frame.best = step if index == 0 else frame.best
        frame.live &= zone
        frame.zone |= zone
    _store(table, key, frame, answer, depth, meter.spent - began)
    return answer


@entry
def ask(
    states: Records[State],
    evaluators: Records[Evaluator],
    questions: Records[Question],
    table: Records[Entry],
    frames: Records[Frame],
    saved: Records[Position],
    meters: Records[Meter],
) -> None:
    """Answer the question, or leave `NOTHING` if the meter runs out. The state is unchanged."""
    question = questions[0]
    question.answer, question.depth = NOTHING, min(question.depth, MAX_PLY - 1)
    if meters[0].limit:
        question.answer = _prove(
            states[0], evaluators[0], question, table, frames, saved, meters[0], 0
        )
