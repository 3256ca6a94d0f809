import math

import pytest

from linkboard.solver import schedule
from linkboard.solver.schedule import Method, Situation, Slot, Stage

WIDE_OPEN = Situation(is_wide_open=True)
MIDDLE = Situation()
MONOTONE = Situation(is_monotone=True)
ENDING = Situation(is_ending=True)
WIDE_OPEN_ENDING = Situation(is_wide_open=True, is_ending=True)
WIDE_OPEN_MONOTONE = Situation(is_wide_open=True, is_monotone=True)
MONOTONE_ENDING = Situation(is_monotone=True, is_ending=True)
ALWAYS = math.inf

# The situation, threads and seconds; and then the first try's seconds, the seconds for which the
# engine has a thread of its own, and the stages, with each method's threads and weight.
PLANS = [
    (WIDE_OPEN, 1, 60, 0.05, 0, ["engine 1; jobs 0.8; depth first 0.2"]),
    (WIDE_OPEN, 2, 60, 0.05, ALWAYS, ["jobs 0.8; depth first 0.2"]),
    (WIDE_OPEN, 4, 60, 0.05, ALWAYS, ["jobs×3 0.8; depth first 0.2"]),
    (WIDE_OPEN, 4, 0.3, 0.03, ALWAYS, ["jobs 0.8; depth first 0.2"]),
    (WIDE_OPEN_ENDING, 2, 60, 0.05, ALWAYS, ["jobs 0.8; depth first 0.2"]),
    (WIDE_OPEN_MONOTONE, 2, 60, 0.05, ALWAYS, ["jobs 0.8; depth first 0.2"]),
    (MIDDLE, 1, 60, 0.5, 0, ["engine 1; depth first 1"]),
    (MIDDLE, 2, 60, 0.5, ALWAYS, ["depth first 1"]),
    (MIDDLE, 4, 60, 0.5, ALWAYS, ["jobs×3 1"]),
    (MIDDLE, 4, 2, 0.2, ALWAYS, ["jobs×3 1"]),
    (MONOTONE, 1, 60, 0.5, 0, ["engine 0.125; depth first 1"]),
    (MONOTONE, 2, 60, 0.5, 2, ["depth first 1 for 2 s", "engine 0.125; jobs×2 1"]),
    (MONOTONE, 4, 60, 0.5, 2, ["jobs×3 1 for 2 s", "engine 0.125; jobs×4 1"]),
    (MONOTONE, 4, 2.5, 0.25, 2, ["jobs×3 1 for 2 s", "engine 0.125; depth first 1"]),
    (ENDING, 1, 60, 0.5, 0, ["depth first 1"]),
    (ENDING, 2, 60, 0.5, 0, ["jobs×2 1"]),
    (ENDING, 2, 0.5, 0.05, 0, ["depth first 1"]),
    (MONOTONE_ENDING, 4, 60, 0.5, 0, ["jobs×4 1"]),
]


def written(stage):
    slots = []
    for slot in stage.slots:
        threads = f"×{slot.threads}" if slot.threads > 1 else ""
        slots.append(f"{slot.method.value}{threads} {slot.weight:g}")
    limit = "" if stage.seconds == ALWAYS else f" for {stage.seconds:g} s"
    return "; ".join(slots) + limit


@pytest.mark.parametrize(("situation", "threads", "seconds", "first", "engine", "stages"), PLANS)
def test_the_plan(situation, threads, seconds, first, engine, stages):
    plan = schedule.plan(situation, threads, seconds)
    assert plan.first_try_seconds == pytest.approx(first)
    assert plan.engine_thread_seconds == engine
    assert [written(stage) for stage in plan.stages] == stages


@pytest.mark.parametrize(
    ("weights", "round_number", "seconds_left", "turns"),
    [
        ([0.8, 0.2], 0, 60, [0.16, 0.04]),
        ([0.8, 0.2], 3, 60, [1.28, 0.32]),
        ([1, 0.8, 0.2], 0, 60, [0.1, 0.08, 0.02]),
        # A round that would leave less than itself takes the rest.
        ([0.8, 0.2], 3, 3, [2.4, 0.6]),
        ([0.8, 0.2], 5000, 1, [0.8, 0.2]),
        # A method on its own is never interrupted.
        ([1], 0, 60, [60]),
    ],
)
def test_the_turns_of_a_round(weights, round_number, seconds_left, turns):
    stage = Stage(ALWAYS, tuple(Slot(Method.JOBS, weight) for weight in weights))
    assert schedule.turn_seconds(stage, round_number, seconds_left) == pytest.approx(turns)


@pytest.mark.parametrize(
    ("seconds_worked", "seconds_left", "seconds"),
    [(0, 60, 0.05), (8, 60, 1), (100, 60, 2), (100, 0.3, 0.3)],
)
def test_jobs_grow_with_the_work_done(seconds_worked, seconds_left, seconds):
    assert schedule.job_seconds(seconds_worked, seconds_left) == seconds


@pytest.mark.parametrize(("run_seconds", "seconds"), [(ALWAYS, 2), (60, 2), (4, 0.5)])
def test_a_short_run_in_a_folder_still_has_several_jobs(run_seconds, seconds):
    assert schedule.job_seconds_in_a_long_run(run_seconds) == seconds


@pytest.mark.parametrize(("score", "shares"), [(0.5, (0.155, 0.155)), (1, (1.03, 0.03))])
def test_the_likelier_winner_gets_more_jobs_but_never_all(score, shares):
    assert schedule.player_shares(score) == pytest.approx(shares)
