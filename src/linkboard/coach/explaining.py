"""The coach's sentences: on a mistake, and on a threat.

A sentence states a fact only if it has been computed. What rests on a search without a proof names
the engine. Where there is nothing to say, the text is empty.
"""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from linkboard.catalog.wording import spoken_list
from linkboard.coach.examiner import Continuation, Examiner
from linkboard.coach.findings import Drawing
from linkboard.coach.remarks import (
    REMARKS_A_SENTENCE,
    cells_or_words,
    joined,
    name_of_turn,
    remarks_on,
    sentences,
)
from linkboard.coach.threats import (
    Threat,
    chance_in,
    defences_in,
    if_mover_passed,
    is_ordinary,
    threat_in,
    threats_in_forced_run,
)
from linkboard.game.game import Game, phase_of, ruleset_of, status_of, view_of
from linkboard.game.navigation import game_after, turns_in

_DEFENCES_NAMED = 3
_AT_ONCE = "wins at once"
_LEAD = 0.6
"""From this score on, a player is said to be ahead."""


@dataclass(frozen=True)
class Explanation:
    """Some sentences, and the threat that they speak of."""

    words: str
    threat: Drawing


def _mover(game: Game) -> str:
    """The mover's colour, unless the colours are still being bid for."""
    if phase_of(game).is_bidding or game.to_move is None:
        return "the opponent"
    return game.to_move.title()


# Mistakes.


def _threat_ignored(before: Game, after: Game) -> Threat | None:
    """A threat that a turn left as near as it was. A slow one is not ignored by a forcing turn."""
    threat = threat_in(before)
    chance = chance_in(after)
    if not (threat and chance and chance.goal.aim == threat.goal.aim):
        return None
    own_threat = threat_in(after)
    is_overtaken = own_threat and own_threat.is_immediate and not chance.is_immediate
    return None if is_overtaken or len(chance.steps) > len(threat.steps) else threat


def _cell_opened(before: Game, step: str) -> str | None:
    """The cell of a reply that was not legal until the turn before it."""
    notation = ruleset_of(before).notation
    is_new = if_mover_passed(before, lambda passed: step not in passed.legal_moves())
    return notation.cell_of(step) if is_new and not notation.start_of(step) else None


def _result_of(game: Game, line: Continuation) -> str:
    """What a line is proven to do for the mover, to follow a subject. It may be nothing."""
    score = line.score.seen_by(game.player_to_move)
    if not score.proven or score.is_loss:
        return ""
    if not score.is_win:
        return "holds the draw"
    after = game_after(game, turns_in(game, line.steps)[0])
    if after.outcome or phase_of(after).is_settled:
        return _AT_ONCE
    threats = threats_in_forced_run(game, line.steps)
    return f"wins by a forced run of {threats} threats" if threats > 1 else "wins by force"


def _play_in_words(game: Game, line: Continuation, most_remarks: int) -> str:
    """A clause on a line's first turn. Unless the line is proven, it is the engine's play."""
    turn = turns_in(game, line.steps)[0]
    result = _result_of(game, line)
    starting = "from" if result.endswith("threats") else "with"
    lead = f"{_mover(game)} {result} {starting}" if result else "the engine would play"
    play = f"{lead} {name_of_turn(game, turn)}"
    if remarks := joined(remarks_on(game, turn), most_remarks):
        return f"{play}, which {remarks}"
    is_ahead = line.score.seen_by(game.player_to_move).value >= _LEAD
    return f"{play}, and it thinks {_mover(game)} is ahead" if is_ahead and not result else play


def _drawn(game: Game, steps: list[str], threat: Threat) -> Drawing:
    """These steps, and those of a threat's stones that already stand."""
    stones = game.stones
    return Drawing(steps, [stone for stone in threat.goal.stones if stone in stones])


def _drawing_of(game: Game, turn: list[str]) -> Drawing:
    """A turn, and after it the steps of any threat that it makes or brings nearer."""
    chance = chance_in(game)
    if chance and chance.steps == turn:
        return _drawn(game, turn, chance)
    threat = threat_in(game_after(game, turn))
    if threat is None or (chance and len(chance.steps) <= len(threat.steps)):
        return Drawing(turn)
    return _drawn(game, turn + threat.steps, threat)


def _win_at_once(game: Game) -> Threat | None:
    chance = chance_in(game)
    return chance if chance and chance.is_immediate else None


def explain_fault(before: Game, played: list[str], punishment: Continuation) -> Explanation:
    """A sentence on what a turn allowed."""
    after = game_after(before, played)
    if after.outcome:
        return Explanation(status_of(after), Drawing())
    reply = turns_in(after, punishment.steps)[0]
    verdict = phase_of(after).if_won
    if verdict and punishment.score.seen_by(after.player_to_move).is_win:
        outcome = f"{_mover(after)} wins with {name_of_turn(after, reply)}"
        return Explanation(f"{verdict.clause.capitalize()}, and {outcome}.", Drawing(reply))

    win = _win_at_once(after)
    if win:
        reply = win.steps
    fault = ""
    if ignored := _threat_ignored(before, after):
        fault = f"does not stop {ignored.color.title()}'s threat to {ignored.goal.aim}"
    elif opened := _cell_opened(before, reply[0]):
        fault = f"opens {opened}"

    if win:
        aim = "win" if ignored else win.goal.aim
        outcome = f"{_mover(after)} can {aim} with {name_of_turn(after, reply)}"
    else:
        outcome = _play_in_words(after, punishment, 1 if fault else REMARKS_A_SENTENCE)
    words = f"This {fault}, and {outcome}." if fault else f"Now {outcome}."
    return Explanation(words, _drawing_of(after, reply))


def _denials(after: Game, punishment: Continuation, better_turn: list[str]) -> Iterator[str]:
    """A remark on the places of the reply to a mistake that the better turn takes, if any."""
    if after.outcome:
        return
    win = _win_at_once(after)
    reply = win.steps if win else turns_in(after, punishment.steps)[0]
    cells_of = ruleset_of(after).notation.cells_of
    taken = set(cells_of(better_turn))
    denied = [step for step in reply if taken.intersection(cells_of([step]))]
    if not denied:
        return
    if len(reply) == len(better_turn) == 1:
        yield "takes that place first"
    else:
        yield f"denies {_mover(after)} {spoken_list(cells_or_words(after, denied))}"


def _merits(before: Game, better: Continuation, after: Game, punishment: Continuation) -> str:
    """A sentence on what the better turn does. The mistake itself leads to `after`."""
    turn = turns_in(before, better.steps)[0]
    result = _result_of(before, better)
    if result == _AT_ONCE and before.to_move and is_ordinary(before):
        won = view_of(game_after(before, turn))
        aim = ruleset_of(before).commentary.goal_in(won, before.to_move).aim
        return f"Instead, {name_of_turn(before, turn)} would {aim} at once."
    remarks = itertools.chain(remarks_on(before, turn), _denials(after, punishment, turn))
    parts = [part for part in (result, joined(remarks)) if part]
    return f"Instead, {name_of_turn(before, turn)} {': it '.join(parts)}." if parts else ""


def explain_mistake(
    before: Game, played: list[str], punishment: Continuation, better: Continuation
) -> Explanation:
    """What a mistake allowed, and what the better turn does. That starts the `better` line."""
    fault = explain_fault(before, played, punishment)
    merits = _merits(before, better, game_after(before, played), punishment)
    return Explanation(sentences(fault.words, merits), fault.threat)


# Threats.


def _defences_in_words(game: Game) -> str:
    defences = defences_in(game)
    if defences is None:
        return ""
    if not defences:
        return "There is no defence."
    if len(defences) > _DEFENCES_NAMED:
        return f"There are {len(defences)} defences."
    subject = "defence is" if len(defences) == 1 else "defences are"
    return f"The only {subject} {spoken_list(defences)}."


def _threat_in_words(game: Game, threat: Threat) -> str:
    steps = spoken_list(cells_or_words(game, threat.steps))
    return f"{threat.color.title()} threatens to {threat.goal.aim} with {steps}."


def _explain_pass(examiner: Examiner, game: Game, passed: Game) -> Explanation:
    if threat := chance_in(passed):
        defences = _defences_in_words(game) if threat.is_immediate else ""
        words = sentences(_threat_in_words(game, threat), defences)
        return Explanation(words, _drawn(game, threat.steps, threat))
    line = examiner.line_from(passed, examiner.search(passed))
    words = f"If {_mover(game)} passes, {_play_in_words(passed, line, REMARKS_A_SENTENCE)}."
    return Explanation(words, _drawing_of(passed, turns_in(passed, line.steps)[0]))


def explain_threat(examiner: Examiner, game: Game) -> Explanation:
    """What the other player would do if the mover passed."""
    explanation = if_mover_passed(game, functools.partial(_explain_pass, examiner, game))
    return explanation or Explanation("", Drawing())
