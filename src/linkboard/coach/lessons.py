"""Judging a lesson's steps by what they achieve, so that every right answer counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from linkboard.catalog.exercises import NOT_YOUR_WIN, Attempt, Lesson, own_fault, own_veto
from linkboard.catalog.ruleset import Ruleset
from linkboard.core.errors import IllegalMove
from linkboard.game.game import Game, ruleset_of, states_of, view_of
from linkboard.game.navigation import game_after

# A goal returns None if it is met, and otherwise a sentence on what is wrong, which may be empty.


def _any(_after: Game, _learner: int) -> str | None:
    return None


def _plays(after: Game, _learner: int, *steps: str) -> str | None:
    return None if after.steps[-1] in steps else ""


def _wins(after: Game, learner: int) -> str | None:
    if after.outcome is None:
        return f"After {after.steps[-1]} you have not won yet."
    return None if after.outcome.player == learner else NOT_YOUR_WIN


_COMMON_GOALS: dict[str, Callable[..., str | None]] = {"any": _any, "plays": _plays, "wins": _wins}


@dataclass
class Progress:
    """A page of a lesson, played up to the learner's next step."""

    lesson: Lesson
    game: Game
    learner: int
    steps_made: int = 0

    @classmethod
    def after(cls, lesson: Lesson, steps: Sequence[str]) -> "Progress":
        """The page after these steps, of either player."""
        game = Game(lesson.game, setup=lesson.setup, to_move=lesson.to_move)
        for step in lesson.steps:
            game.play(step)
        progress = cls(lesson, game, game.player_to_move or 0)
        for step in steps:
            if game.player_to_move == progress.learner:
                progress.steps_made += 1
            game.play(step)
        return progress

    @property
    def is_done(self) -> bool:
        """Whether the page asks no more of the learner."""
        has_met_all = self.steps_made >= len(self.lesson.goals) and not self.lesson.to_the_end
        return has_met_all or self.game.outcome is not None

    def _attempt(self, after: Game) -> Attempt[Ruleset]:
        ruleset = ruleset_of(after)
        step = after.steps[-1]
        color = self.game.to_move or ""
        cell = ruleset.notation.cell_of(step) or ""
        return Attempt(ruleset, color, step, cell, view_of(after), states_of(after))

    def _fault(self, after: Game, attempt: Attempt[Ruleset], goal: str, *words: str) -> str | None:
        if goal in _COMMON_GOALS:
            return _COMMON_GOALS[goal](after, self.learner, *words)
        return own_fault(attempt.ruleset.info.name, goal, attempt, *words)

    def objection(self, step: str) -> str | None:
        """Why a step is wrong, or None if it is right. An illegal one is refused."""
        after = game_after(self.game, [step])
        attempt = self._attempt(after)
        # The lesson has goals for each of the learner's steps. The last ones serve from then on.
        lesson = self.lesson
        goals_of_step = lesson.goals[min(self.steps_made, len(lesson.goals) - 1)]
        # A goal is written as its name, and then any words that it takes.
        goals = [goal.split() for goal in goals_of_step.split(",")]
        goal_names = [name for name, *_ in goals]
        if veto := own_veto(attempt.ruleset.info.name, attempt, goal_names):
            return veto
        for name, *words in goals:
            fault = self._fault(after, attempt, name, *words)
            if fault is not None:
                return f"{fault} {lesson.advice}".strip()
        return None

    def example(self) -> str:
        """A right step: from the page's own answer, for as long as that still serves."""
        legal = self.game.legal_moves()
        preferred = (step for step in self.lesson.answer if step in legal)
        for step in (*preferred, *legal):
            if self.objection(step) is None:
                return step
        raise IllegalMove("no step meets this page's goal from here, so start it again")

    def play(self, step: str) -> list[str]:
        """Play a right step, and then those of the page's replies that are legal. Returns them."""
        game = self.game
        replies = []
        game.play(step)
        self.steps_made += 1
        for reply in self.lesson.replies:
            if game.player_to_move == 1 - self.learner and reply in game.legal_moves():
                game.play(reply)
                replies.append(reply)
        return replies
