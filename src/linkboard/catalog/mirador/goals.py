"""The goals of Mirador's lesson. Each says why a step falls short, or gives None if it does not.

In the lesson the learner plays Green.
"""

import itertools
from collections.abc import Collection
from typing import TypeAlias

from linkboard.catalog.exercises import NOT_YOUR_WIN, Attempt
from linkboard.catalog.mirador.ruleset import Mirador
from linkboard.catalog.mirador.survey import Link
from linkboard.catalog.wording import spoken_list
from linkboard.core.text import counted

Placement: TypeAlias = Attempt[Mirador]


def _links(attempt: Placement, one: str, other: str) -> list[Link]:
    """The links between a mirador and a friend or a side, after the attempt."""
    stones = attempt.after.stones
    survey = attempt.ruleset.survey(stones)[stones[one]]
    return [link for link in survey.links if set(link.ends) == {one, other}]


def _offset_from(attempt: Placement, other: str) -> tuple[int, int]:
    """How many columns to the right of another mirador the new one is, and how many rows above."""
    places = attempt.ruleset.geometry.places
    x, y = places[attempt.cell]
    other_x, other_y = places[other]
    return x - other_x, y - other_y


def _why_unlinked(attempt: Placement, other: str) -> str:
    right, up = _offset_from(attempt, other)
    if abs(right) < 2 or abs(up) < 2:
        return f"Another mirador stands between {other} and {attempt.cell}."
    return f"A mirador at {attempt.cell} shares no row or column with {other}."


def seen_by(attempt: Placement, other: str) -> str | None:
    """The new mirador must be on one of the other's lines of sight."""
    links = _links(attempt, attempt.cell, other)
    if not links:
        return _why_unlinked(attempt, other)
    if any(link.squares for link in links):
        return None
    return f"That touches {other} at a corner. It is a link too, but not by sight."


def _fewest_cuts(attempt: Placement, links: list[Link]) -> list[str]:
    """Where Blue could build to cut every one of these links, or nowhere if Blue cannot."""
    one_cutter_each = itertools.product(*(link.cutters for link in links))
    builds = [dict.fromkeys(cells, "blue") for cells in one_cutter_each]
    for build in sorted(builds, key=len):
        if not attempt.ruleset.setup_fault(build):
            return list(build)
    return []


def secured_to(attempt: Placement, other: str) -> str | None:
    """The new mirador must have a link to the other that nothing can cut."""
    links = _links(attempt, attempt.cell, other)
    if not links:
        return _why_unlinked(attempt, other)
    cuts = _fewest_cuts(attempt, links)
    if not cuts:
        return None
    return f"Blue could still build at {spoken_list(cuts)}, and cut that link."


def touches(attempt: Placement, other: str) -> str | None:
    """The new mirador must meet the other at a corner."""
    if any(not link.squares for link in _links(attempt, attempt.cell, other)):
        return None
    return f"That does not touch {other} at a corner."


def parts(attempt: Placement, one: str, other: str) -> str | None:
    """These two enemy miradors must no longer see each other along a row."""
    rows = [str(link.line + 1) for link in _links(attempt, one, other)]
    if not rows:
        return None
    return f"Blue still sees along row {' and row '.join(rows)}."


def sees_the_right(attempt: Placement) -> str | None:
    """The new mirador must look along a row all the way to the right side."""
    if _links(attempt, attempt.cell, "right"):
        return None
    return f"From {attempt.cell}, both rows to the right side are blocked."


def rises_from(attempt: Placement, other: str, *rows: str) -> str | None:
    """The new mirador must stand one of these numbers of rows above the other."""
    _, rise = _offset_from(attempt, other)
    if str(rise) in rows:
        return None
    if rise == 0:
        return f"That is level with {other}."
    way = "above" if rise > 0 else "below"
    return f"That is {counted(abs(rise), 'row')} {way} {other}."


def beyond(attempt: Placement, other: str) -> str | None:
    """The new mirador must stand clear to the right of the other."""
    gain, _ = _offset_from(attempt, other)
    return None if gain >= 2 else f"That has not got past {other}."


def keeps_the_win(attempt: Placement) -> str | None:
    """The step must declare, or go on with a challenge, and the referee must find that it wins."""
    after = attempt.after
    ruleset = attempt.ruleset
    if after.outcome:
        return None if after.winner == attempt.color else NOT_YOUR_WIN
    if after.phase != "challenge":
        return "You have not declared, so nothing is won yet."
    exact = ruleset.solving.exact_line(attempt.states)
    assert exact, "the referee decides every challenge"
    if ruleset.info.colors[exact.winner] == attempt.color:
        return None
    if after.to_move == attempt.color:
        return f"After {attempt.step} the chain can no longer be cut."
    cuts = ruleset.notation.cells_of(ruleset.notation.names_of(exact.codes))
    if not cuts:
        return "That leaves you with no chain."
    return f"That chain could be broken, by {spoken_list(cuts)}."


GOALS_THAT_JUDGE_WORDS = (keeps_the_win,)


def veto(attempt: Placement, goals: Collection[str]) -> str | None:
    """Refuse a declaration on a page that is only about building, since it would end the game."""
    if attempt.after.phase == "challenge" and keeps_the_win.__name__ not in goals:
        return "This step needs no declaration: just build."
    return None
