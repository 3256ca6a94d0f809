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

AnyRuleset = TypeVar("AnyRuleset")

NOT_YOUR_WIN = "That ends the game, but not with your win."

_LISTS_OF_STEPS = ("answer", "replies", "steps", "marks")
"""The keys of a page that its file writes as one string, with spaces between the steps."""
_PROSE = ("text", "then", "advice")
"""The keys of a page whose text its file may break over several lines."""


@dataclass(frozen=True)
class Lesson:
    """One page of a lesson: a position, what to do there, and what to say when it is done."""

    title: str
    text: str
    game: str
    goals: list[str]
    """For each of the learner's steps, the goals that it must meet, with commas between them."""
    answer: list[str]
    """One right way through the page."""
    then: str
    """What is said when the page is done."""
    advice: str = ""
    """What is said after the reason why a step is refused."""
    replies: list[str] = field(default_factory=list)
    """The other player's steps."""
    to_the_end: bool = False
    """The last entry of `goals` holds for every step until the game is over."""
    needs_engine: bool = False
    """A goal runs the engine's compiled code, which may first have to be compiled."""
    steps: list[str] = field(default_factory=list)
    """The steps that lead to the page's position, after any `setup`."""
    setup: dict[str, list[str]] | None = None
    to_move: str | None = None
    overlays: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    """The cells that the text speaks of."""


@dataclass(frozen=True)
class Attempt(Generic[AnyRuleset]):
    """A learner's legal step, and the position after it."""

    ruleset: AnyRuleset
    color: str
    step: str
    cell: str
    """Where the step put a stone, or empty if it placed nothing."""
    after: View
    states: Records[Any]


Goal: TypeAlias = Callable[..., str | None]
"""A function in a game's `goals.py`.

It is given an attempt and the words that follow its name in the lesson. It returns why the attempt
fails, or None if the attempt meets the goal.
"""


@dataclass(frozen=True)
class Puzzle:
    """A position that the mover wins in `turns` turns of their own, by any step in `winning`."""

    game: str
    steps: list[str]
    winning: list[str]
    turns: int
    grade: int


def _read_page(page: dict[str, Any], usual_game: str) -> Lesson:
    fields = {"game": usual_game, **page}
    for key in page.keys() & _LISTS_OF_STEPS:
        fields[key] = page[key].split()
    for key in page.keys() & _PROSE:
        fields[key] = " ".join(page[key].split())
    setup = {color: cells.split() for color, cells in page.get("setup", {}).items()}
    fields["setup"] = setup or None
    return Lesson(**fields)


def lessons_of(name: str) -> list[Lesson]:
    """The pages of a game's lesson, or none if it has no lesson."""
    text = catalog.file_of(name, "lesson.toml")
    if not text:
        return []
    lesson = tomllib.loads(text)
    return [_read_page(page, lesson["game"]) for page in lesson["page"]]


@functools.cache
def _goals_module(name: str) -> ModuleType | None:
    module = f"{catalog.__name__}.{name}.goals"
    return importlib.import_module(module) if importlib.util.find_spec(module) else None


def own_fault(name: str, goal: str, attempt: Attempt[Any], *words: str) -> str | None:
    """Why an attempt fails a goal in the game's own `goals.py`, or None if it meets the goal.

    Most goals judge only where a stone went. So a step that places nothing fails them, with an
    empty reason, unless the module lists the goal in `GOALS_THAT_JUDGE_WORDS`.
    """
    module = _goals_module(name)
    judge: Goal = getattr(module, goal)
    if not attempt.cell and judge not in getattr(module, "GOALS_THAT_JUDGE_WORDS", ()):
        return ""
    return judge(attempt, *words)


def own_veto(name: str, attempt: Attempt[Any], goals: Collection[str]) -> str | None:
    """What the game's `veto`, if it has one, says against a step before its goals are judged."""
    veto: Goal | None = getattr(_goals_module(name), "veto", None)
    return veto(attempt, goals) if veto else None


def puzzles_of(name: str) -> list[Puzzle]:
    """A game's puzzles, easiest first."""
    text = catalog.file_of(name, "puzzles.json")
    if not text:
        return []
    puzzles = []
    for fields in json.loads(text):
        fields["steps"] = fields["steps"].split()
        puzzles.append(Puzzle(**fields))
    return puzzles
