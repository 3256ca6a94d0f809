"""A game's lesson and puzzles, from `lesson.toml`, `goals.py` and `puzzles.json` in its folder."""

import importlib
import json
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeAlias, TypeVar

from linkboard import catalog
from linkboard.core.view import View

Rules = TypeVar("Rules")


@dataclass(frozen=True)
class Lesson:
    """One page of a lesson: a position, what to do there, and what to say when it is done.

    `goals` has an entry for each of the learner's steps: the goals that it must meet, with commas
    between them. With `to_the_end` the last entry holds until the game is over. `answer` is one
    right way, `replies` the other player's steps, and `advice` follows the reason for a refusal.
    `marks` is the cells that the text speaks of.
    """

    title: str
    text: str
    game: str
    goals: list[str]
    answer: list[str]
    then: str
    advice: str = ""
    replies: list[str] = field(default_factory=list)
    to_the_end: bool = False
    steps: list[str] = field(default_factory=list)
    setup: dict[str, list[str]] | None = None
    to_move: str | None = None
    overlays: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Attempt(Generic[Rules]):
    """A learner's legal step, and the position after it. `cell` is where it put a stone."""

    ruleset: Rules
    color: str
    step: str
    cell: str
    after: View


Goal: TypeAlias = Callable[..., str | None]
"""Given an attempt and the words after the goal's name: why the attempt fails, if it does."""


@dataclass(frozen=True)
class Puzzle:
    """A position that the mover wins in `turns` turns of their own, by one of `winning`."""

    game: str
    steps: list[str]
    winning: list[str]
    turns: int
    grade: int


def lessons_of(name: str) -> list[Lesson]:
    """The pages of a game's lesson; none if it has no lesson."""
    lesson, pages = tomllib.loads(catalog.file_of(name, "lesson.toml") or "page = []"), []
    for page in lesson["page"]:
        listed = page.keys() & {"answer", "replies", "steps", "marks"}
        lists = {key: page[key].split() for key in listed}
        setup = {color: cells.split() for color, cells in page.get("setup", {}).items()}
        sentences = page.keys() & {"text", "then", "advice"}
        words = {key: " ".join(page[key].split()) for key in sentences}
        pages.append(
            Lesson(**{"game": lesson["game"]} | page | lists | words | {"setup": setup or None})
        )
    return pages


def own_goal(name: str, goal: str) -> Goal:
    """One of the goals that only this game's lesson sets."""
    found: Goal = getattr(importlib.import_module(f"{catalog.__name__}.{name}.goals"), goal)
    return found


def puzzles_of(name: str) -> list[Puzzle]:
    """A game's puzzles, easiest first."""
    stored = json.loads(catalog.file_of(name, "puzzles.json") or "[]")
    return [Puzzle(**puzzle | {"steps": puzzle["steps"].split()}) for puzzle in stored]
