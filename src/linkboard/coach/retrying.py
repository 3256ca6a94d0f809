"""Judging another try at a position in which a review found a mistake."""

from dataclasses import dataclass, field

from linkboard.coach.examiner import Examiner
from linkboard.coach.explaining import explain_fault
from linkboard.coach.findings import Mistake
from linkboard.coach.remarks import note_on
from linkboard.coach.review import smallest_loss
from linkboard.core.errors import IllegalMove
from linkboard.engine.findings import describe_value
from linkboard.game.game import Game
from linkboard.game.navigation import game_after, turns_in
from linkboard.records.lbr import turn_text


@dataclass(frozen=True)
class Retried:
    """Whether a try is good, and why. If it is not, the `punishment` follows it."""

    is_good: bool
    words: str
    punishment: list[str] = field(default_factory=list)


def judge_retry(examiner: Examiner, before: Game, mistake: Mistake, turn: list[str]) -> Retried:
    """A turn is good if the review would not call it a mistake, and it is nearer to the better."""
    after = game_after(before, turn)
    if len(turns_in(before, turn)) != 1 or after.player_to_move == before.player_to_move:
        raise IllegalMove("a try is one whole turn")
    if sorted(turn) == sorted(mistake.better):
        choice = f"The review's choice is {turn_text(mistake.better, is_open=False)}."
        note = note_on(examiner, before, turn)
        return Retried(is_good=True, words=f"{choice} {note}".strip())

    searched = examiner.search_hard(after)
    score = searched.score.seen_by(before.player_to_move)
    least_good = mistake.better_value - min(smallest_loss(mistake.better_value), mistake.loss / 2)
    value = describe_value(score.value, score.proven)
    verdict = f"That is a proven {value}." if score.proven else f"The engine gives that {value}."
    if sorted(turn) == sorted(mistake.played):
        verdict = "That is what was played."
    elif score.value >= least_good:
        note = note_on(examiner, before, turn)
        return Retried(is_good=True, words=f"Good. {verdict} {note}".strip())
    punishment = examiner.line_from(after, searched)
    fault = explain_fault(before, turn, punishment)
    return Retried(is_good=False, words=f"{verdict} {fault.words}", punishment=punishment.steps)
