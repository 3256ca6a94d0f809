"""The questions that serve any game, a designer's too.

What would the opponent do if you passed? Which steps stop that? And what is forced?
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from linkboard.catalog.commentary import Goal
from linkboard.coach.examiner import Examiner
from linkboard.core.errors import BadRules
from linkboard.engine.one_ply import safe_steps, win_in_one
from linkboard.game.game import (
    Game,
    phase_of,
    ruleset_of,
    states_of,
    turn_is_open,
    view_of,
    with_other_to_move,
)
from linkboard.game.navigation import game_after, turns_in
from linkboard.native.rule_hooks import PLAY

T = TypeVar("T")


class Threat(NamedTuple):
    """A way for a colour to win, in steps that the other colour must prevent."""

    color: str
    steps: list[str]
    goal: Goal

    @property
    def is_immediate(self) -> bool:
        """Whether it wins in one step."""
        return len(self.steps) == 1


def is_ordinary(game: Game) -> bool:
    """Whether the game is at the start of a turn of ordinary play."""
    return phase_of(game) == ruleset_of(game).phases[PLAY] and not turn_is_open(game)


def if_mover_passed(game: Game, ask: Callable[[Game], T]) -> T | None:
    """The answer to a question about the position after a pass, or None if a pass means nothing."""
    if not is_ordinary(game):
        return None
    try:
        passed = with_other_to_move(game)
        return None if passed.outcome else ask(passed)
    except BadRules:
        # A designer's rules may rightly assume that nobody passes.
        return None


def chance_in(game: Game) -> Threat | None:
    """The mover's win in one step, or else their game's own plan."""
    if game.to_move is None or not is_ordinary(game):
        return None
    ruleset = ruleset_of(game)
    commentary = ruleset.commentary
    if step := win_in_one(ruleset, states_of(game)):
        won = view_of(game_after(game, [step]))
        return Threat(game.to_move, [step], commentary.goal_in(won, game.to_move))
    plan = commentary.plan_of(game.stones, game.to_move)
    return Threat(game.to_move, plan.cells, plan.goal) if plan else None


def threat_in(game: Game) -> Threat | None:
    """What the mover is threatened with, of all that takes no search to find."""
    return if_mover_passed(game, chance_in)


def defences_in(game: Game) -> list[str] | None:
    """Every step that leaves the other player no win in one.

    It is None if a step may be followed by more of the same turn, since those could defend too.
    """
    safe = safe_steps(ruleset_of(game), states_of(game))
    later = game.copy()
    for step in safe:
        later.play(step)
        if later.player_to_move == game.player_to_move:
            return None
        later.undo()
    return safe


def threats_in_forced_run(game: Game, steps: list[str]) -> int:
    """How many threats the mover makes, if a line is a forced run. If it is not, 0.

    In a *forced run* each threat has one defence at most, and the last has none.
    """
    later = game.copy()
    for number, turn in enumerate(turns_in(game, steps)):
        later = game_after(later, turn)
        if number % 2 == 1:
            continue
        threat = threat_in(later)
        defences = defences_in(later) if threat and threat.is_immediate else None
        if defences is None or len(defences) > 1:
            return 0
        if not defences:
            return number // 2 + 1
        if defences != steps[len(later.steps) - len(game.steps) :][:1]:
            return 0
    return 0


def forced_run_in(examiner: Examiner, game: Game) -> list[str]:
    """The steps of a forced run that the mover has, if the engine's win is one."""
    if not ruleset_of(game).traits.deepens:
        return []
    searched = examiner.search(game)
    if not searched.score.seen_by(game.player_to_move).is_win:
        return []
    steps = examiner.line_from(game, searched).steps
    return steps if threats_in_forced_run(game, steps) else []
