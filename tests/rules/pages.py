"""Helpers that put the pages of a lesson on the plain referees."""

import copy

import linkboard as lb
from linkboard.catalog.exercises import lessons_of
from tests.plain import referee_for


def lesson_on(name, title):
    """The page of a game's lesson that has this title."""
    (lesson,) = (lesson for lesson in lessons_of(name) if lesson.title == title)
    return lesson


def after(plain, *steps):
    """A copy of a plain referee, with these steps played on."""
    plain = copy.copy(plain)
    plain.stones = dict(plain.stones)
    plain.covered = list(getattr(plain, "covered", ()))
    for step in steps:
        plain.play(step)
    return plain


def plain_page(lesson):
    """The position in which a page starts."""
    plain = referee_for(lb.Game(lesson.game).spec)
    if lesson.setup:
        plain.set_up(lesson.setup, lesson.to_move or plain.colors[0])
    return after(plain, *lesson.steps)


def lines(plain, mirador, other):
    """The empty squares on each line from a mirador to a friend or a side."""
    links = plain.links(plain.stones[mirador])
    return [crossed for *ends, crossed in links if ends == [mirador, other]]


def is_hidden(plain, cell):
    """Whether a point of Span will be buried."""
    level, x, y = plain.points[cell]
    return (level + 2, x, y) in plain.points.values()
