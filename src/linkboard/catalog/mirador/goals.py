"""What Mirador's lesson asks of a placement, and why one falls short."""

import itertools
from collections.abc import Collection
from typing import TypeAlias

from linkboard.catalog.exercises import NOT_YOUR_WIN, Attempt
from linkboard.catalog.mirador.ruleset import Mirador
from linkboard.catalog.mirador.survey import Link
from linkboard.catalog.ruleset import spoken_list

Placement: TypeAlias = Attempt[Mirador]


def _links(attempt: Placement, one: str, other: str) -> list[Link]:
    stones = attempt.after.stones
    links = attempt.ruleset.survey(stones)[stones[one]].links
    return [link for link in links if set(link.ends) == {one, other}]


def _unseen(attempt: Placement, other: str) -> str:
    (x, y), (other_x, other_y) = (attempt.ruleset.places[at] for at in (attempt.cell, other))
    if min(abs(x - other_x), abs(y - other_y)) < 2:
        return f"Another mirador stands between {other} and {attempt.cell}."
    return f"A mirador at {attempt.cell} shares no row or column with {other}."


def seen_by(attempt: Placement, other: str) -> str | None:
    """It is on one of the other's lines of sight."""
    links = _links(attempt, attempt.cell, other)
    if not links:
        return _unseen(attempt, other)
    at_a_corner = f"That touches {other} at a corner. It is a link too, but not by sight."
    return None if any(link.squares for link in links) else at_a_corner


def _fewest_cuts(attempt: Placement, links: list[Link]) -> list[str]:
    """Where Blue could build to cut every one of these lines; nowhere, if that cannot be done."""
    choices = itertools.product(*(link.cutters for link in links))
    builds = (dict.fromkeys(cells, "blue") for cells in choices)
    legal = (build for build in sorted(builds, key=len) if not attempt.ruleset.setup_fault(build))
    return list(next(legal, {}))


def secured_to(attempt: Placement, other: str) -> str | None:
    """It has a link to the other that nothing can cut."""
    links = _links(attempt, attempt.cell, other)
    if not links:
        return _unseen(attempt, other)
    cuts = spoken_list(_fewest_cuts(attempt, links))
    return f"Blue could still build at {cuts}, and cut that link." if cuts else None


def touches(attempt: Placement, other: str) -> str | None:
    """It meets the other at a corner."""
    is_touching = any(not link.squares for link in _links(attempt, attempt.cell, other))
    return None if is_touching else f"That does not touch {other} at a corner."


def parts(attempt: Placement, one: str, other: str) -> str | None:
    """Two enemy miradors no longer see each other along a row."""
    rows = " and row ".join(str(link.line + 1) for link in _links(attempt, one, other))
    return f"Blue still sees along row {rows}." if rows else None


def sees_the_right(attempt: Placement) -> str | None:
    """It looks along a row all the way to the right side."""
    is_clear = _links(attempt, attempt.cell, "right")
    return None if is_clear else f"From {attempt.cell}, both rows to the right side are blocked."


def rises_from(attempt: Placement, other: str, *rows: str) -> str | None:
    """It stands one of these numbers of rows above the other."""
    rise = attempt.ruleset.places[attempt.cell][1] - attempt.ruleset.places[other][1]
    if str(rise) in rows:
        return None
    way = f"{abs(rise)} {'row' if abs(rise) == 1 else 'rows'} {'above' if rise > 0 else 'below'}"
    return f"That is {way if rise else 'level with'} {other}."


def beyond(attempt: Placement, other: str) -> str | None:
    """It stands clear to the right of the other."""
    gain = attempt.ruleset.places[attempt.cell][0] - attempt.ruleset.places[other][0]
    return None if gain >= 2 else f"That has not got past {other}."


def keeps_the_win(attempt: Placement) -> str | None:
    """It declares, or goes on with a challenge, and the referee says that the learner wins."""
    after, ruleset = attempt.after, attempt.ruleset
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
    cuts = spoken_list(ruleset.notation.names_of(exact.codes[:-1]))
    return f"That chain could be broken, by {cuts}." if cuts else "That leaves you with no chain."


JUDGE_WORDS = (keeps_the_win,)


def veto(attempt: Placement, goals: Collection[str]) -> str | None:
    """A declaration would end a page that is only about building."""
    is_unwanted = attempt.after.phase == "challenge" and keeps_the_win.__name__ not in goals
    return "This step needs no declaration: just build." if is_unwanted else None
