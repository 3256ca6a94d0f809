"""How the solver shares out its time, threads and memory.

Nothing here reads a clock or runs a search. `solve` and `run` carry out what it says, and
tests/proofs/test_schedule.py lists the plans as a table.
"""

import enum
import math
from typing import NamedTuple

ENGINE_MEMORY_SHARE = 0.25
LONGEST_JOB_SECONDS = 2.0
"""This is also the most work that a long run loses on each worker when it is stopped."""
SHORTENING_NODES = 100_000
"""For finding the shortest win, once some win is proven. Nodes make that alike on any machine."""

# The first try is a depth-first search alone. On a wide-open board it seldom succeeds.
_FIRST_TRY_SECONDS = 0.5
_FIRST_TRY_SECONDS_IF_WIDE_OPEN = 0.05
_FIRST_TRY_SHARE = 0.1
# Threads need the whole table at once, and touching that much memory takes about this long.
_LEAST_SECONDS_FOR_THREADS = 0.5
# The search by zones soon outdoes the engine, so the engine then gives its thread back.
_ENGINE_SECONDS_BESIDE_ZONES = 2.0
_ENGINE_WEIGHT_BESIDE_ZONES = 0.125
# On a wide-open board the best-first jobs find deep wins, and the depth-first search short ones.
_JOBS_WEIGHT_IF_WIDE_OPEN = 0.8
_DEPTH_FIRST_WEIGHT_IF_WIDE_OPEN = 0.2

_FIRST_ROUND_SECONDS = 0.2
_SHORTEST_JOB_SECONDS = 0.05
_FEWEST_JOBS = 8

# Before it shares jobs between the two players' proofs, the solver asks the engine who is ahead.
FORECAST_NODES = 2000
FORECAST_SHARE = 0.1
_LEAST_PLAYER_SHARE = 0.03

# Once a result is proven, its line is played out. That mostly reads the table, so even a proof that
# comes at the deadline gets a moment for it.
LINE_GRACE_SECONDS = 0.02
LONGEST_LINE_SECONDS = 5.0
LINE_SHARE_FOR_A_STEP = 0.05


class Method(enum.Enum):
    """A way to prove a result."""

    ENGINE = "engine"
    DEPTH_FIRST = "depth first"
    JOBS = "jobs"


class Situation(NamedTuple):
    """What the plan needs to know about a position and its game."""

    is_wide_open: bool = False
    is_ending: bool = False
    is_monotone: bool = False


class Slot(NamedTuple):
    """A method's part in a stage. It gets time in proportion to its weight."""

    method: Method
    weight: float
    threads: int = 1


class Stage(NamedTuple):
    """Methods that take turns, for longer in each round. `seconds` may be infinite."""

    seconds: float
    slots: tuple[Slot, ...]


class Plan(NamedTuple):
    """What `solve` does, in order, until one method has a proof."""

    first_try_seconds: float
    engine_thread_seconds: float
    """How long the engine has a thread of its own, beside the first try and the first stage."""
    stages: tuple[Stage, ...]


def _proof_searches(situation: Situation, threads: int, seconds_left: float) -> tuple[Slot, ...]:
    if seconds_left <= _LEAST_SECONDS_FOR_THREADS:
        threads = 1
    if situation.is_wide_open:
        return (
            Slot(Method.JOBS, _JOBS_WEIGHT_IF_WIDE_OPEN, threads),
            Slot(Method.DEPTH_FIRST, _DEPTH_FIRST_WEIGHT_IF_WIDE_OPEN),
        )
    if threads > 1:
        return (Slot(Method.JOBS, 1.0, threads),)
    return (Slot(Method.DEPTH_FIRST, 1.0),)


def plan(situation: Situation, threads: int, seconds: float) -> Plan:
    """The plan for one `solve`.

    Where it can, the engine has a thread from the start, so that `solve` proves whatever `analyze`
    would in the same time.
    """
    first_try = _FIRST_TRY_SECONDS_IF_WIDE_OPEN if situation.is_wide_open else _FIRST_TRY_SECONDS
    first_try = min(first_try, _FIRST_TRY_SHARE * seconds)
    seconds_left = seconds - first_try

    # In an ending the engine would only do the same search, so it is left out.
    if situation.is_ending and not situation.is_wide_open:
        searches = _proof_searches(situation, threads, seconds_left)
        return Plan(first_try, engine_thread_seconds=0.0, stages=(Stage(math.inf, searches),))

    uses_zones = situation.is_monotone and not situation.is_wide_open
    engine = Slot(Method.ENGINE, _ENGINE_WEIGHT_BESIDE_ZONES if uses_zones else 1.0)
    if threads == 1:
        in_turn = (engine, *_proof_searches(situation, threads, seconds_left))
        return Plan(first_try, engine_thread_seconds=0.0, stages=(Stage(math.inf, in_turn),))

    beside_engine = _proof_searches(situation, threads - 1, seconds_left)
    if not uses_zones:
        stage = Stage(math.inf, beside_engine)
        return Plan(first_try, engine_thread_seconds=math.inf, stages=(stage,))

    seconds_left -= _ENGINE_SECONDS_BESIDE_ZONES
    in_turn = (engine, *_proof_searches(situation, threads, seconds_left))
    stages = Stage(_ENGINE_SECONDS_BESIDE_ZONES, beside_engine), Stage(math.inf, in_turn)
    return Plan(first_try, engine_thread_seconds=_ENGINE_SECONDS_BESIDE_ZONES, stages=stages)


def turn_seconds(stage: Stage, round_number: int, seconds_left: float) -> list[float]:
    """How long each slot of a stage runs in one round. Rounds count from 0."""
    seconds = _FIRST_ROUND_SECONDS * 2.0 ** min(round_number, 64)
    is_last_round = seconds_left < 2 * seconds
    if is_last_round or len(stage.slots) == 1:
        seconds = seconds_left
    total_weight = sum(slot.weight for slot in stage.slots)
    return [seconds * slot.weight / total_weight for slot in stage.slots]


def job_seconds(seconds_worked: float, seconds_left: float) -> float:
    """The length of `solve`'s next job.

    Short jobs soon give every thread some work, and long ones waste less, so they grow.
    """
    seconds = max(_SHORTEST_JOB_SECONDS, seconds_worked / _FEWEST_JOBS)
    return min(seconds, LONGEST_JOB_SECONDS, seconds_left)


def job_seconds_in_a_long_run(run_seconds: float) -> float:
    """The length of every job of a run in a folder."""
    return min(LONGEST_JOB_SECONDS, run_seconds / _FEWEST_JOBS)


def player_shares(first_players_score: float) -> tuple[float, float]:
    """How to share jobs between the two players' proofs. The likelier winner's gets far more."""
    return (
        _LEAST_PLAYER_SHARE + first_players_score**3,
        _LEAST_PLAYER_SHARE + (1 - first_players_score) ** 3,
    )
