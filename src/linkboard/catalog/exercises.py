"""A game's lesson and puzzles, from `lesson.toml`, `goals.py` and `puzzles.json` in its folder."""

import functools
import importlib
import importlib.util
import json
import tomllib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, Generic, TypeAlias, TypeVar

from linkboard import catalog
from linkboard.core.view import View
from linkboard.native.structs import Records

Rules = TypeVar("Rules")

NOT_YOUR_WIN = "That ends the game, but not with your win."


@dataclass(frozen=True)
class Lesson:
    """One page of a lesson: a position, what to do there, and what to say when it is done.

    `goals` has an entry for each of the learner's steps: the goals that it must meet, with commas
    between them. With `to_the_end` the last entry holds until the game is over. `answer` is one
    right way, `replies` the other player's steps, and `advice` follows the reason for a refusal.
    `marks` is the cells that the text speaks of. `needs_engine` says that a goal runs the engine's
    compiled code, which may first have to be compiled.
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
    needs_engine: bool = False
    steps: list[str] = field(default_factory=list)
    setup: dict[str, list[str]] | None = None
    to_move: str | None = None
    overlays: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Attempt(Generic[Rules]):
    """A learner's legal step, and the position after it. `cell` is where it put any stone."""

    ruleset: Rules
    color: str
    step: str
    cell: str
    after: View
    states: Records[Any]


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


@functools.cache
def _goals_of(name: str) -> ModuleType | None:
    module = f"{catalog.__name__}.{name}.goals"
    return importlib.import_module(module) if importlib.util.find_spec(module) else None


def own_fault(name: str, goal: str, attempt: Attempt[Any], *words: str) -> str | None:
    """Why an attempt fails a goal in the game's own `goals.py`, if it does.

    A step that places nothing fails with no reason given, unless the goal is in `JUDGE_WORDS`.
    """
    goals = _goals_of(name)
    judge: Goal = getattr(goals, goal)
    return (
        judge(attempt, *words) if attempt.cell or judge in getattr(goals, "JUDGE_WORDS", ()) else ""
    )


def own_veto(name: str, attempt: Attempt[Any], goals: Collection[str]) -> str | None:
    """What the game's `veto`, if it has one, says against a step before its goals are judged."""
    veto: Goal | None = getattr(_goals_of(name), "veto", None)
    return veto(attempt, goals) if veto else None


def puzzles_of(name: str) -> list[Puzzle]:
    """A game's puzzles, easiest first."""
    stored = json.loads(catalog.file_of(name, "puzzles.json") or "[]")
    return [Puzzle(**puzzle | {"steps": puzzle["steps"].split()}) for puzzle in stored]
