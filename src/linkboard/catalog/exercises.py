"""A game's lesson and puzzles, from `lesson.toml` and `puzzles.json` in its folder."""

import json
import tomllib
from dataclasses import dataclass, field

from linkboard.catalog import file_of


@dataclass(frozen=True)
class Lesson:
    """One page of a lesson: a position, what to do there, and what to say when it is done.

    Each entry of `play` is one step: its alternatives with `|` between them, or `*` for any. The
    learner makes those of the player who moves first, and the page makes the other's.
    """

    title: str
    text: str
    game: str
    play: list[str]
    then: str
    steps: list[str] = field(default_factory=list)
    setup: dict[str, list[str]] | None = None
    to_move: str | None = None
    overlays: list[str] = field(default_factory=list)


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
    lesson, pages = tomllib.loads(file_of(name, "lesson.toml") or "page = []"), []
    for page in lesson["page"]:
        lists = {key: page[key].split() for key in ("play", "steps") if key in page}
        setup = {color: cells.split() for color, cells in page.get("setup", {}).items()}
        words = {key: " ".join(page[key].split()) for key in ("text", "then")}
        pages.append(
            Lesson(**{"game": lesson["game"]} | page | lists | words | {"setup": setup or None})
        )
    return pages


def puzzles_of(name: str) -> list[Puzzle]:
    """A game's puzzles, easiest first."""
    stored = json.loads(file_of(name, "puzzles.json") or "[]")
    return [Puzzle(**puzzle | {"steps": puzzle["steps"].split()}) for puzzle in stored]
