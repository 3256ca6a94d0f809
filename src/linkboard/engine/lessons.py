"""Judging a lesson's steps by what they achieve, so that every right answer counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from linkboard.catalog.exercises import Attempt, Lesson, own_goal
from linkboard.catalog.ruleset import spoken_list
from linkboard.core.errors import IllegalMove
from linkboard.engine.solving import exact_steps
from linkboard.game.game import Game, ruleset_of, view_of


def _any(_after: Game, _player: int) -> str | None:
    return None


def _plays(after: Game, _player: int, *steps: str) -> str | None:
    return None if after.steps[-1] in steps else ""


def _numbered(after: Game, _player: int, number: str) -> str | None:
    step = after.steps[-1]
    found = after.board.numbers.get(step)
    if found is None:
        return "That would end your turn early."
    return None if found == int(number) else f"That cell is numbered {found}, not {number}."


def _wins(after: Game, player: int) -> str | None:
    if after.outcome is None:
        return f"After {after.steps[-1]} you have not won yet."
    return None if after.outcome.player == player else "That ends the game, but not with your win."


def _keeps_the_win(after: Game, player: int) -> str | None:
    """For a game with a referee, which knows at once who has won after a declaration."""
    if after.outcome:
        return _wins(after, player)
    if after.phase != "challenge":
        return "You have not declared, so nothing is won yet."
    winner, steps = exact_steps(after) or (None, [])
    if winner == player:
        return None
    if after.player_to_move == player:
        return f"After {after.steps[-1]} the chain can no longer be cut."
    cuts = spoken_list(steps[:-1])
    return f"That chain could be broken, by {cuts}." if cuts else "That leaves you with no chain."


_GOALS: dict[str, Callable[..., str | None]] = {
    goal.__name__[1:]: goal for goal in (_any, _plays, _numbered, _wins, _keeps_the_win)
}


def needs_the_referee(lesson: Lesson) -> bool:
    """Whether judging the page runs the engine's compiled code."""
    return any("keeps_the_win" in goals for goals in lesson.goals)


@dataclass
class Progress:
    """A page, played up to the learner's next step."""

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
            progress.steps_made += game.player_to_move == progress.learner
            game.play(step)
        return progress

    @property
    def is_done(self) -> bool:
        """Whether the page asks no more of the learner."""
        has_met_all = self.steps_made >= len(self.lesson.goals) and not self.lesson.to_the_end
        return has_met_all or self.game.outcome is not None

    def _fault(self, after: Game, name: str, *words: str) -> str | None:
        if name in _GOALS:
            return _GOALS[name](after, self.learner, *words)
        ruleset, step = ruleset_of(after), after.steps[-1]
        cell = ruleset.cell_of(step)
        if cell is None:
            return ""
        attempt = Attempt(ruleset, self.game.to_move or "", step, cell, view_of(after))
        return own_goal(ruleset.info.name, name)(attempt, *words)

    def objection(self, step: str) -> str | None:
        """Why a step is wrong, or None if it is right. An illegal one is refused."""
        after, lesson = self.game.copy(), self.lesson
        after.play(step)
        goals = lesson.goals[min(self.steps_made, len(lesson.goals) - 1)]
        if after.phase == "challenge" and "keeps_the_win" not in goals:
            return "This step needs no declaration: just build."
        faults = (self._fault(after, *goal.split()) for goal in goals.split(","))
        fault = next((fault for fault in faults if fault is not None), None)
        return None if fault is None else f"{fault} {lesson.advice}".strip()

    def example(self) -> str:
        """A right step: from the page's own answer, for as long as that still serves."""
        legal = self.game.legal_moves()
        preferred = (step for step in self.lesson.answer if step in legal)
        for step in (*preferred, *legal):
            if self.objection(step) is None:
                return step
        raise IllegalMove("no step meets this page's goal from here, so start it again")

    def play(self, step: str) -> list[str]:
        """Play a right step. Gives the replies, less any that the learner's steps have shut out."""
        game, replies = self.game, list[str]()
        game.play(step)
        self.steps_made += 1
        for reply in self.lesson.replies:
            if game.player_to_move == 1 - self.learner and reply in game.legal_moves():
                game.play(reply)
                replies.append(reply)
        return replies
