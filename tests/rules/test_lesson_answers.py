"""Every legal step on every page of every lesson, and what is said of it, by the plain referees."""

import copy
import re
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from linkboard.catalog.exercises import lessons_of
from linkboard.coach.lessons import Progress
from tests.plain.challenge import can_break
from tests.plain.mirador import clash
from tests.rules.pages import after, is_hidden, lines, plain_page
from tests.support import every_game


class Offset(NamedTuple):
    right: int
    up: int


@dataclass
class Try:
    """A learner's step, with the plain referee before and after it."""

    step: str
    before: object
    after: object

    @property
    def color(self):
        return self.before.color

    @property
    def cell(self):
        return next(iter(self.after.stones.keys() - self.before.stones.keys()), None)

    @property
    def has_won(self):
        if not self.after.result:
            return False
        _color, player, _reason = self.after.outcome()
        return player == self.before.player

    def offset_from(self, other):
        x, y = self.after.places[self.cell]
        other_x, other_y = self.after.places[other]
        return Offset(right=x - other_x, up=y - other_y)

    def lines_to(self, other):
        return lines(self.after, self.cell, other)


def is_secure(tried, other):
    """Whether the new mirador has lines to the other, and Blue's builds cannot cut them all."""
    between = [(tried.cell, other, crossed) for crossed in tried.lines_to(other)]
    # With its two ends tied to the sides, the link is a whole chain for the solver to break.
    linked = copy.copy(tried.after)
    linked.links = lambda _: [(tried.cell, "left", []), *between, (other, "right", [])]
    return bool(between) and not can_break(linked, "blue", [("left", "right")])


def keeps_the_win(tried):
    plain = tried.after
    if plain.result or plain.phase != "challenge":
        return tried.has_won
    return can_break(plain, plain.color) == (plain.color == tried.color)


def winning_replies(plain):
    """The steps with which the mover wins at once."""
    winning = set()
    for step in plain.legal():
        winner, _reason = after(plain, step).result or (None, None)
        if winner == plain.color:
            winning.add(step)
    return winning


def level_of(tried):
    """The level of the pyramid on which a ball of Span was put, from 0."""
    level, _x, _y = tried.after.points[tried.cell]
    return level


def crosses_a_seam(plain, cell):
    return any((a, b) != (0, 0) for _, a, b in plain.links[cell])


# What each goal of a page means.
GOALS = {
    "any": lambda tried: True,
    "plays": lambda tried, *steps: tried.step in steps,
    "wins": lambda tried: tried.has_won,
    "seen_by": lambda tried, other: any(tried.lines_to(other)),
    "secured_to": is_secure,
    "touches": lambda tried, other: [] in tried.lines_to(other),
    "parts": lambda tried, one, other: not lines(tried.after, one, other),
    "sees_the_right": lambda tried: bool(tried.lines_to("right")),
    "rises_from": lambda tried, other, *rows: str(tried.offset_from(other).up) in rows,
    "beyond": lambda tried, other: tried.offset_from(other).right >= 2,
    "keeps_the_win": keeps_the_win,
    "defends": lambda tried: not winning_replies(tried.after),
    "stacked": lambda tried: level_of(tried) > 0,
    "stays_in_sight": lambda tried: not is_hidden(tried.after, tried.cell),
    "settles": lambda tried: tried.color in tried.after.winners(),
    "numbered": lambda tried, mark: tried.step in tried.before.marked(mark),
    "on_the_edge": lambda tried: crosses_a_seam(tried.after, tried.cell),
}


def meets(tried, goals):
    if tried.step.endswith("declare") and goals != "keeps_the_win":
        return False
    return all(GOALS[name](tried, *words) for name, *words in map(str.split, goals.split(",")))


def with_builds(plain, color, listed):
    """The position once a colour has built at each place that a sentence lists."""
    plain = copy.copy(plain)
    for cell in re.split(", | and ", listed):
        assert cell in plain.placements(color)
        plain.stones = plain.stones | {cell: color}
    return plain


def cuts_that_link(tried, listed, goals):
    cut = with_builds(tried.after, "blue", listed)
    others = re.findall(r"secured_to (\w+)", goals)
    return any(tried.lines_to(other) and not lines(cut, tried.cell, other) for other in others)


def shares_a_line(tried, other):
    return min(map(abs, tried.offset_from(other))) < 2


def is_blocked_by_a_mirador(tried, other):
    alone = copy.copy(tried.after)
    alone.stones = dict.fromkeys((tried.cell, other), tried.color)
    return lines(alone, tried.cell, other) and not tried.lines_to(other)


def rows_seen(tried, goals):
    """The rows along which the two miradors of a `parts` goal still see each other."""
    _, one, other = goals.split()
    first_squares = [crossed[0] for crossed in lines(tried.after, one, other)]
    rows = sorted(y + 1 for _, y in first_squares)
    return " and row ".join(map(str, rows))


def lies_under(plain, cell, cover):
    level, x, y = plain.points[cell]
    return plain.points[cover] == (level + 2, x, y)


# Each reason that a lesson can give, as a pattern in which `CELL` is the learner's own step, and a
# test of what it claims. A test is given the try, the pattern's groups, and last the page's goals.
REASONS = {
    "": lambda tried, goals: "plays" in goals or tried.cell is None,
    "After CELL you have not won yet.": lambda tried, _: tried.after.result is None,
    "That ends the game, but not with your win.": (
        lambda tried, _: tried.after.result and not tried.has_won
    ),
    "This step needs no declaration: just build.": lambda tried, _: "declare" in tried.step,
    r"Another mirador stands between (\w+) and CELL.": (
        lambda tried, other, _: is_blocked_by_a_mirador(tried, other)
    ),
    r"A mirador at CELL shares no row or column with (\w+).": (
        lambda tried, other, _: not shares_a_line(tried, other) and not tried.lines_to(other)
    ),
    r"That touches (\w+) at a corner. It is a link too, but not by sight.": (
        lambda tried, other, _: tried.lines_to(other) == [[]]
    ),
    r"Blue could still build at (.+), and cut that link.": cuts_that_link,
    r"That does not touch (\w+) at a corner.": (
        lambda tried, other, _: not clash((0, 0), tried.offset_from(other), False)
    ),
    r"Blue still sees along row (.+)\.": lambda tried, rows, goals: rows == rows_seen(tried, goals),
    "From CELL, both rows to the right side are blocked.": (
        lambda tried, _: not tried.lines_to("right")
    ),
    r"That is level with (\w+).": lambda tried, other, _: tried.offset_from(other).up == 0,
    r"That is (\d+) rows? (above|below) (\w+).": lambda tried, rows, way, other, _: (
        tried.offset_from(other).up == int(rows) * (1 if way == "above" else -1)
    ),
    r"That has not got past (\w+).": lambda tried, other, _: tried.offset_from(other).right < 2,
    "You have not declared, so nothing is won yet.": lambda tried, _: tried.after.phase == "play",
    "After CELL the chain can no longer be cut.": (
        lambda tried, _: not can_break(tried.after, tried.color)
    ),
    r"That chain could be broken, by (.+)\.": lambda tried, listed, _: (
        tried.after.connected(tried.color)
        and not with_builds(tried.after, tried.after.color, listed).connected(tried.color)
    ),
    "That leaves you with no chain.": lambda tried, _: not tried.after.connected(tried.color),
    r"(\w+) would win at (.+)\.": lambda tried, color, listed, _: (
        color.lower() == tried.after.color
        and set(listed.split(" or ")) == winning_replies(tried.after)
    ),
    "The point CELL is on the base.": lambda tried, _: level_of(tried) == 0,
    r"That ball will lie under (\w+).": (
        lambda tried, cover, _: lies_under(tried.after, tried.cell, cover)
    ),
    "After CELL, your path in sight still has a gap.": (
        lambda tried, _: tried.color not in tried.after.winners()
    ),
    "That would end your turn early.": lambda tried, _: tried.after.color != tried.color,
    "That would swap the colours, and cover nothing.": lambda tried, _: tried.step == "swap",
    r"That cell is (?:numbered|marked) (\w+), not (\w+).": lambda tried, found, wanted, goals: (
        tried.after.mark(tried.cell) == found != wanted and wanted in goals
    ),
    "The cell CELL is inside the board, and touches no seam.": (
        lambda tried, _: not crosses_a_seam(tried.after, tried.cell)
    ),
}


def is_true(reason, tried, goals):
    """Whether a reason's claim holds. A reason that this file does not know counts as false."""
    for pattern, claim in REASONS.items():
        said = re.fullmatch(pattern.replace("CELL", r"(?P<cell>\S+)"), reason)
        if said and said.groupdict().get("cell", tried.step) == tried.step:
            cell_group = said.re.groupindex.get("cell")
            words = [word for group, word in enumerate(said.groups(), 1) if group != cell_group]
            return claim(tried, *words, goals)
    return False


def stages(lesson):
    """The page and its plain referee, before each step of the page's own answer."""
    progress = Progress.after(lesson, [])
    plain = plain_page(lesson)
    while not progress.is_done:
        yield progress, plain
        step = progress.example()
        plain = after(plain, step, *progress.play(step))


@pytest.mark.slow
@every_game
def test_a_page_takes_just_the_steps_that_meet_its_goal_and_gives_true_reasons(name):
    for lesson in lessons_of(name):
        for progress, plain in stages(lesson):
            goals = lesson.goals[min(progress.steps_made, len(lesson.goals) - 1)]
            for step in sorted(plain.legal()):
                tried = Try(step, plain, after(plain, step))
                objection = progress.objection(step)
                where = lesson.title, step, objection
                if objection is None:
                    assert meets(tried, goals), where
                    continue
                reason = objection.removesuffix(lesson.advice).strip()
                assert objection, where
                assert is_true(reason, tried, goals), where
                # The builds that a reason lists have just shown that the declaration fails.
                assert "could be broken" in reason or not meets(tried, goals), where
