"""What a turn does, as phrases that are each a computed fact, and as a note made of them."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence

from linkboard.catalog.commentary import Change
from linkboard.coach.examiner import Examiner
from linkboard.coach.threats import (
    chance_in,
    defences_in,
    forced_run_in,
    if_mover_passed,
    is_ordinary,
    threat_in,
)
from linkboard.game.game import Game, phase_of, ruleset_of
from linkboard.game.navigation import game_after

REMARKS_A_SENTENCE = 2


def cells_or_words(game: Game, steps: Sequence[str]) -> Sequence[str]:
    """The cells of some steps, or the steps themselves if they fill none. A move stays whole."""
    notation = ruleset_of(game).notation
    named = (step if notation.start_of(step) else notation.cell_of(step) for step in steps)
    return list(filter(None, named)) or steps


def name_of_turn(game: Game, turn: Sequence[str]) -> str:
    """A turn as one noun: its cells, or its words if it has no cell."""
    return ",".join(cells_or_words(game, turn))


def joined(remarks: Iterable[str], most: int = REMARKS_A_SENTENCE) -> str:
    """The first few remarks as one phrase. No more than those are worked out."""
    return ", and ".join(itertools.islice(remarks, most))


def sentences(*texts: str) -> str:
    """Those of the texts that are not empty, one after another."""
    return " ".join(text for text in texts if text)


def _defence_by(before: Game, after: Game) -> Iterator[str]:
    threat = threat_in(before)
    if threat is None or not threat.is_immediate or not is_ordinary(after):
        return
    chance = chance_in(after)
    if chance and chance.is_immediate:
        return
    defences = defences_in(before)
    verb = "is the only way to stop" if defences and len(defences) == 1 else "stops"
    yield f"{verb} {threat.color.title()}'s threat to {threat.goal.aim}"


def _attack_by(after: Game, *, names_step: bool) -> Iterator[str]:
    threat = threat_in(after)
    if threat is None or not threat.is_immediate:
        return
    step = f" with {name_of_turn(after, threat.steps)}" if names_step else ""
    if defences_in(after) == []:
        yield f"makes an unstoppable threat to {threat.goal.aim}{step}"
    else:
        yield f"threatens to {threat.goal.aim}{step}"


def remarks_on(before: Game, turn: list[str], *, names_step: bool = True) -> Iterator[str]:
    """The facts about a turn, from the most telling. Each is to follow the word "This"."""
    ruleset = ruleset_of(before)
    after = game_after(before, turn)
    mover = before.player_to_move or 0
    if ruleset.chooses_colors(turn[0]):
        yield f"takes over {after.player_colors[mover].title()}"
        return
    if phase_of(before).is_bidding or phase_of(before).is_settled or phase_of(after).is_settled:
        return
    if after.player_to_move == 1 - mover:
        yield from _defence_by(before, after)
        yield from _attack_by(after, names_step=names_step)
    colors = before.player_colors
    change = Change(colors[mover], colors[1 - mover], before.stones, after.stones)
    if change.placed:
        yield from ruleset.commentary.remarks(change)


def _run_threatened_by(examiner: Examiner, after: Game) -> Iterator[str]:
    if threat_in(after):
        return
    if run := if_mover_passed(after, functools.partial(forced_run_in, examiner)):
        yield f"threatens a forced run that starts at {name_of_turn(after, run[:1])}"


def note_on(examiner: Examiner, before: Game, turn: list[str]) -> str:
    """A sentence or two on what a turn did."""
    after = game_after(before, turn)
    if after.outcome:
        return ""
    remarks = itertools.chain(_run_threatened_by(examiner, after), remarks_on(before, turn))
    first = joined(remarks)
    second = joined(remarks)
    return sentences(first and f"This {first}.", second and f"It also {second}.")
