"""A review as a reader gets it: its sentences, and a record with them as comments."""

from collections.abc import Sequence

from linkboard.coach.findings import Mistake, Standing
from linkboard.engine.findings import describe_value
from linkboard.game.game import Game, names_in
from linkboard.game.navigation import game_after, turns_in
from linkboard.records.captions import names_given
from linkboard.records.lbr import turn_text
from linkboard.records.record import Record, Turn

_PREFIX = "Review: "
"""It starts each line that a review adds to a comment, so that the next can replace them."""


def names_of_players(record: Record) -> list[str]:
    """Each player's name, or else the colour that they hold at the end."""
    return names_in(record.game, names_given(record))


def advice_on(mistake: Mistake, standings: Sequence[Standing]) -> str:
    """A sentence on what was better."""
    was_proven = any(each.proven for each in standings if each.turns == mistake.turn - 1)
    is_sure = mistake.proven or (was_proven and mistake.better_value == 1)
    better = describe_value(mistake.better_value, is_sure)
    doubt = " The scores are unsettled." if mistake.unsettled else ""
    return f"Better was {turn_text(mistake.better, is_open=False)} ({better}).{doubt}"


def _score_in_words(standing: Standing, name: str) -> str:
    verb = " has a proven" if standing.proven else "'s score is"
    doubt = ", unsettled" if standing.unsettled else ""
    return f"{name}{verb} {describe_value(standing.value, standing.proven)}{doubt}."


def _replace_note(turn: Turn, *sentences: str) -> None:
    theirs = [line for line in turn.comment.splitlines() if not line.startswith(_PREFIX)]
    # A name may hold a line break, and the note must stay on the one line that has the prefix.
    note = " ".join(" ".join(sentences).split())
    turn.comment = "\n".join([*theirs, _PREFIX + note])


def _add_line(parent: Turn, turns: list[list[str]], last_played: Turn) -> None:
    """Add whichever of these turns the tree lacks. The game itself gets no longer.

    So a line that goes on after the `last_played` turn does so from a variation that repeats it.
    """
    for steps in turns:
        goes_on = steps is not turns[-1]
        alike = [turn for turn in parent.children if turn.steps == steps]
        if goes_on and last_played in alike:
            alike.remove(last_played)
        if not alike:
            alike.append(Turn(steps))
            parent.children += alike
        parent = alike[0]


def _add_lines(line: list[Turn], start: Game, mistake: Mistake) -> None:
    """Add the punishment and the better line. `line` is the main line, from the root."""
    earlier = line[: mistake.turn]
    before = game_after(start, [step for turn in earlier for step in turn.steps])
    for steps in (mistake.better_line or mistake.better, mistake.played + mistake.punishment):
        turns = turns_in(before, steps)
        _add_line(earlier[-1], turns, last_played=line[-1])


def annotate(record: Record, standings: Sequence[Standing], mistakes: Sequence[Mistake]) -> None:
    """Add a comment to each turn, and each mistake's lines as variations. Earlier notes stay."""
    line = [record.root, *record.main_line()]
    first_name, _ = names_of_players(record)
    mistake_at = {mistake.turn: mistake for mistake in mistakes}
    standing_at = {standing.turns: standing for standing in standings}
    for number, turn in enumerate(line):
        if (standing := standing_at.get(number)) is None:
            continue
        score = _score_in_words(standing, first_name)
        if mistake := mistake_at.get(number):
            turn.mark = turn.mark or "?"
            _replace_note(turn, standing.note, score, mistake.why, advice_on(mistake, standings))
            _add_lines(line, record.start, mistake)
        else:
            _replace_note(turn, standing.note, score)
