"""Proof search for monotone games, in which each answer comes with its strategy's zone.

In a monotone game a stone never hurts its colour. A strategy's zone is the empty cells that it
needs, as bits of one word. If a strategy refutes one step, it refutes every step outside its zone,
so those are never tried. The loser's stones do not matter to a strategy either. So the table keeps
a strategy under the winner's stones alone, and it serves wherever its zone is still empty.

Zones do not apply while the colours may change hands. There, this is a plain depth-first search.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from linkboard.catalog.ruleset import Ruleset
from linkboard.game.canonical import zones_for
from linkboard.game.game import Game
from linkboard.learning.predictor import Predictor, predict, predictor_for
from linkboard.learning.weights import Weights
from linkboard.native import advice
from linkboard.native.chance import mix
from linkboard.native.facts import EVERYWHERE, ZONE_CELLS, Zones, cells_of, gather_threats, is_zoned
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
from linkboard.native.structs import I64, Array, Records, allocate, uninitialized
from linkboard.search.ordering import MAX_PLY, History, note_cutoff, pick_next, weigh_by_history
from linkboard.solver.proof_search import (
    ProofSearch,
    Ranking,
    ranked_by_weight,
)
from linkboard.solver.query import Query, answer_for, key_for
from linkboard.solver.result import DISPROVEN, NO_ANSWER, PROVEN
from linkboard.solver.table import (
    BUCKET_SIZE,
    Entry,
    ProofTable,
    add_entry,
    bucket_of,
    effort_of,
    read,
)

# Within this search an answer is the mover's: whether the player to move gets what it wants.
_MOVER_SUCCEEDS = PROVEN
_MOVER_FAILS = DISPROVEN

_HIGHEST_LOGIT = 40
_KNOWN_STEP_WEIGHT = 1e30


class ZoneQuery(Query):
    """A query, with this search's settings and work space."""

    numbered_cells: I64
    """A bit for each cell that a zone can hold."""
    network_steps: I64
    """The fewest steps that are worth ordering by the network."""
    history: History


class Frame:
    """One ply of the search."""

    stones: Annotated[Array, "i8", 2]
    """Each colour's stones."""
    zone: I64
    """The cells that the refutations so far need. With an answer, the winner's whole zone."""
    unrefuted: I64
    """The cells on which the mover may yet succeed."""
    steps: StepList


class KnownZone(NamedTuple):
    """A strategy from the table. An `effort` of zero means that there is none."""

    zone: int
    effort: int


@inline
def _must_win(state: State, query: ZoneQuery, color: int) -> bool:
    """The attacker must win, while a draw is enough for the defender."""
    return (color ^ state.swapped) == query.attacker


@inline
def _movers_answer(state: State, query: ZoneQuery, result: int) -> int:
    attacker_wins = answer_for(state, query, result) == PROVEN
    return _MOVER_SUCCEEDS if attacker_wins == (mover(state) == query.attacker) else _MOVER_FAILS


@inline
def _empty_cells(query: ZoneQuery, frame: Frame) -> int:
    return int(query.numbered_cells & ~(frame.stones[0] | frame.stones[1]))


@inline
def _strategy_key(state: State, query: ZoneQuery, color: int, stones: int, to_move: bool) -> int:
    """The key of the strategies for a colour with these stones."""
    flags = color | (int(to_move) << 1) | (int(_must_win(state, query, color)) << 2)
    return mix(mix(stones ^ query.salt) ^ flags)


@inline
def _smallest_zone(table: Records[Entry], key: int, empty: int) -> KnownZone:
    """Of the strategies under a key whose zones are still empty, the one that needs least."""
    smallest = EVERYWHERE
    its_effort = 0
    first = bucket_of(table, key)
    for index in range(first, first + BUCKET_SIZE):
        answer, effort, zone = read(table[index], key)
        if answer != NO_ANSWER and (zone & ~empty) == 0 and popcount(zone) <= popcount(smallest):
            smallest = zone
            its_effort = effort
    return KnownZone(smallest, its_effort)


@inline
def _meet_threat(frame: Frame, zone: int) -> None:
    """The mover must play inside a threat's zone."""
    if frame.unrefuted & ~zone:
        frame.unrefuted &= zone
        frame.zone |= zone


@jit
def _answer_by_table(state: State, query: ZoneQuery, table: Records[Entry], frame: Frame) -> int:
    """The answer, if the table has a strategy for either colour. Its zone goes in the frame."""
    empty = _empty_cells(query, frame)
    for color in (widened(state.color), 1 - state.color):
        to_move = color == state.color
        key = _strategy_key(state, query, color, frame.stones[color], to_move)
        known = _smallest_zone(table, key, empty)
        if known.effort:
            frame.zone = known.zone
            query.effort = known.effort
            return _MOVER_SUCCEEDS if to_move else _MOVER_FAILS
    return NO_ANSWER


@jit
def _answer_by_threats(
    state: State, query: ZoneQuery, zones: Zones, frame: Frame, is_root: bool
) -> int:
    """Narrow the mover's choice by the other colour's threats, and see if it has one itself."""
    color = widened(state.color)
    gather_threats(state, 1 - color, _must_win(state, query, 1 - color), zones)
    if zones.is_unstoppable:
        frame.zone = zones.threats[0]
        return _MOVER_FAILS
    # Playing in a captured cell is as bad as passing. Some other step must show that passing fails.
    if frame.unrefuted & ~zones.captured:
        frame.unrefuted &= ~zones.captured
        frame.zone |= zones.captured
    for index in range(zones.count):
        _meet_threat(frame, zones.threats[index])
    if frame.unrefuted == 0:
        return _MOVER_FAILS
    if is_root:
        # A threat does not say which step to play.
        return NO_ANSWER
    gather_threats(state, color, _must_win(state, query, color), zones)
    for index in range(zones.count):
        if index == 0 or popcount(zones.threats[index]) < popcount(frame.zone):
            frame.zone = zones.threats[index]
    return _MOVER_SUCCEEDS if zones.count else NO_ANSWER


@inline
def _answer_without_zones(state: State, query: ZoneQuery, table: Records[Entry]) -> int:
    result = advice.known_result(state)
    if result != ONGOING:
        return _movers_answer(state, query, result)
    for answer in (_MOVER_SUCCEEDS, _MOVER_FAILS):
        if _smallest_zone(table, key_for(state, query) ^ answer, 0).effort:
            return answer
    return NO_ANSWER


@inline
def _answer_without_search(
    state: State,
    query: ZoneQuery,
    zones: Zones,
    table: Records[Entry],
    frame: Frame,
    is_root: bool,
) -> int:
    """The answer, if it is already known. A root that succeeds is searched, to find its step."""
    if not is_zoned(state, zones):
        frame.unrefuted = frame.zone = EVERYWHERE
        return NO_ANSWER if is_root else _answer_without_zones(state, query, table)
    answer = _answer_by_table(state, query, table, frame)
    if answer == _MOVER_FAILS or (answer == _MOVER_SUCCEEDS and not is_root):
        return answer
    empty = _empty_cells(query, frame)
    frame.unrefuted = empty
    frame.zone = 0
    # A strategy that the other colour would have, if it were to move, is a threat.
    other = 1 - state.color
    threat_key = _strategy_key(state, query, other, frame.stones[other], to_move=True)
    threat = _smallest_zone(table, threat_key, empty)
    if threat.effort:
        _meet_threat(frame, threat.zone)
    return _answer_by_threats(state, query, zones, frame, is_root)


@jit
def _step_known_to_succeed(
    state: State, query: ZoneQuery, zones: Zones, table: Records[Entry], frame: Frame
) -> int:
    """Of the steps that the table knows to succeed, that with the smallest zone, or `NO_STEP`."""
    color = widened(state.color)
    empty = _empty_cells(query, frame)
    best = NO_STEP
    fewest_cells = ZONE_CELLS + 1
    for index in range(frame.steps.count):
        cell = zones.bits[frame.steps.steps[index]]
        if cell & frame.unrefuted:
            key = _strategy_key(state, query, color, frame.stones[color] | cell, to_move=False)
            known = _smallest_zone(table, key, empty & ~cell)
            if known.effort and popcount(known.zone) < fewest_cells:
                best = frame.steps.steps[index]
                fewest_cells = popcount(known.zone)
    return best


@jit
def _order(state: State, predictor: Predictor, query: ZoneQuery, steps: StepList, ply: int) -> None:
    if steps.count < query.network_steps or state.pie != PIE_OFF or is_bidding(state):
        weigh_by_history(query.history, state.color, ply, NO_STEP, steps)
        return
    predict(state, predictor, steps, keeps_all=True)
    for index in range(steps.count):
        steps.weights[index] = math.exp(min(steps.weights[index], _HIGHEST_LOGIT))


@jit
def _list_steps(
    state: State,
    predictor: Predictor,
    query: ZoneQuery,
    zones: Zones,
    table: Records[Entry],
    frame: Frame,
    ply: int,
) -> None:
    steps = frame.steps
    steps.count = 0
    attacking = True
    advice.proof_steps(state, predictor.evaluators[0], steps, attacking, query.depth)
    advice.offer_swap(state, steps)
    known_step = NO_STEP
    if is_zoned(state, zones):
        known_step = _step_known_to_succeed(state, query, zones, table, frame)
    if known_step == NO_STEP and popcount(frame.unrefuted) > 1:
        _order(state, predictor, query, steps, ply)
    for index in range(steps.count):
        if steps.steps[index] == known_step:
            steps.weights[index] = _KNOWN_STEP_WEIGHT


@inline
def _store(
    state: State,
    query: ZoneQuery,
    zones: Zones,
    table: Records[Entry],
    frame: Frame,
    answer: int,
    nodes: int,
) -> None:
    """Store the winner's strategy, unless the table has one that needs no more cells."""
    if is_zoned(state, zones):
        mover_wins = answer == _MOVER_SUCCEEDS
        winner = widened(state.color) if mover_wins else 1 - state.color
        key = _strategy_key(state, query, winner, frame.stones[winner], mover_wins)
        zone = widened(frame.zone)
    else:
        key = key_for(state, query) ^ answer
        zone = 0
        frame.zone = EVERYWHERE
    if not _smallest_zone(table, key, zone).effort:
        add_entry(table, key, answer, effort_of(nodes), zone)


@jit
def _prove(
    state: State,
    predictor: Predictor,
    query: ZoneQuery,
    zones: Zones,
    table: Records[Entry],
    frames: Records[Frame],
    saved: Records[Position],
    counter: NodeCounter,
    ply: int,
) -> int:
    """The mover's answer. The zone of the strategy that gets it is left in the frame."""
    frame = frames[ply]
    spent_before = widened(counter.spent)
    counter.spent += 1

    # 1. See whether the game, the table or a threat has the answer.
    if state.result != ONGOING:
        frame.zone = 0
        return _movers_answer(state, query, state.result)
    answer = _answer_without_search(state, query, zones, table, frame, ply == 0)
    if answer != NO_ANSWER:
        _store(state, query, zones, table, frame, answer, nodes=1)
        return answer

    # 2. Try each step that no refutation has covered, until one succeeds.
    _list_steps(state, predictor, query, zones, table, frame, ply)
    save(state, saved[ply])
    player = mover(state)
    color = widened(state.color)
    zoned = is_zoned(state, zones)
    child = frames[ply + 1]
    answer = _MOVER_FAILS
    for index in range(frame.steps.count):
        step = pick_next(frame.steps, index)
        cell = zones.bits[step] if step >= 0 else 0
        if zoned and not frame.unrefuted & cell:
            continue
        child.stones[color] = frame.stones[color] | cell
        child.stones[1 - color] = frame.stones[1 - color]
        play(state, step)
        answer_after = _prove(
            state, predictor, query, zones, table, frames, saved, counter, ply + 1
        )
        succeeds = (answer_after == _MOVER_SUCCEEDS) == (mover(state) == player)
        restore(state, saved[ply])
        if answer_after == NO_ANSWER or exhausted(counter):
            return NO_ANSWER
        if succeeds:
            answer = _MOVER_SUCCEEDS
            frame.zone = child.zone | cell
            query.step = step
            credit = 1.0 + highest_bit(counter.spent - spent_before) ** 2
            note_cutoff(query.history, color, ply, step, credit)
            break
        # The refutation also refutes every step outside its zone.
        if zoned:
            frame.unrefuted &= child.zone
        frame.zone |= child.zone

    # 3. Store the strategy.
    _store(state, query, zones, table, frame, answer, counter.spent - spent_before)
    return answer


@entry
def _search(
    states: Records[State],
    predictor: Predictor,
    queries: Records[ZoneQuery],
    numberings: Records[Zones],
    table: Records[Entry],
    frames: Records[Frame],
    saved: Records[Position],
    counters: Records[NodeCounter],
) -> int:
    """Answer the query, unless the counter runs out. The state is left as it was."""
    state = states[0]
    query = queries[0]
    zones = numberings[0]
    root = frames[0]
    counter = counters[0]
    if counter.limit == 0:
        return NO_ANSWER
    for color in range(2):
        root.stones[color] = cells_of(state, color, zones, root.steps)
    root.steps.count = 0

    # If the answer is in the table, the effort to report is what it took the first time.
    query.effort = 0
    if is_zoned(state, zones):
        _answer_by_table(state, query, table, root)
    earlier_effort = widened(query.effort)
    spent_before = widened(counter.spent)
    answer = _prove(state, predictor, query, zones, table, frames, saved, counter, 0)
    query.effort = max(earlier_effort, effort_of(counter.spent - spent_before))
    if answer == NO_ANSWER:
        return NO_ANSWER

    attacking = mover(state) == query.attacker
    if answer == _MOVER_SUCCEEDS:
        return PROVEN if attacking else DISPROVEN
    # Every step fails, so the best is the one that looked best.
    if root.steps.count == 0:
        advice.proof_steps(state, predictor.evaluators[0], root.steps, True, query.depth)
    query.step = pick_next(root.steps, 0)
    return DISPROVEN if attacking else PROVEN


class ByZones(ProofSearch):
    """Drives the search. It always searches to the end of the game, whatever the query's depth."""

    query: ZoneQuery

    def __init__(self, ruleset: Ruleset, table: ProofTable, weights: Weights | None) -> None:
        evaluators = ruleset.evaluation.own_evaluator(weights)
        self._predictor = predictor_for(evaluators, weights)
        self._frames = uninitialized(Frame, MAX_PLY)
        self._queries = allocate(ZoneQuery)
        self.query = self._queries[0]
        self.query.network_steps = ruleset.tuning.network_steps if weights else MAX_PLY
        self._zones = allocate(ruleset.solving.zones_type)
        self._unnumbered_stones: dict[str, str] = {}
        super().__init__(ruleset, table)
        # `prepare` lists a game's stones, which must not be compiled on the clock.
        _ = Game(ruleset.spec).stones

    def prepare(self, game: Game, attacker: int, depth: int = MAX_PLY) -> None:
        """A large board numbers only its empty cells.

        New numbers make the table useless, so the old ones are kept while their stones still stand.
        """
        super().prepare(game, attacker, depth)
        is_small = len(self.ruleset.board.cells) <= ZONE_CELLS
        stones = {} if is_small else game.stones
        stones_still_stand = self._unnumbered_stones.items() <= stones.items()
        if not (self._zones[0].is_numbered and stones_still_stand):
            self._zones, self.query.salt = zones_for(game)
            self._unnumbered_stones = stones
            self.query.numbered_cells = np.bitwise_or.reduce(self._zones[0].bits)
        self._frames[0].steps.count = 0

    def run(self, states: Records[State], counters: Records[NodeCounter]) -> int:
        return _search(
            states,
            self._predictor,
            self._queries,
            self._zones,
            self._table.entries,
            self._frames,
            self._saved,
            counters,
        )

    def ranking(self) -> Ranking:
        return ranked_by_weight(self._frames[0].steps)
