"""What is said to the players of a game that is written on the public contract."""

import textwrap
from collections.abc import Mapping
from typing import Any

from linkboard.boards.geometry import Geometry
from linkboard.catalog.notation import Notation
from linkboard.catalog.wording import Wording, spoken_list
from linkboard.compiler.program import Program
from linkboard.core.errors import quoted
from linkboard.core.text import counted, visible
from linkboard.core.view import View
from linkboard.native.rule_hooks import ONGOING
from linkboard.rules import Rules

_LONGEST_NOTE = 200
_LONGEST_BRIEF_RULES = 1500
_STEPS_OF_WARNING = 20
"""Players are told of a limit on the game's length when it is this near."""


def missing_support(geometry: Geometry, cell: str, stones: Mapping[str, str]) -> str | None:
    """On a board where balls are stacked, why a ball cannot rest on this cell."""
    empty = [under for under in geometry.supports.get(cell, ()) if under not in stones]
    return f"{cell} needs a ball on {spoken_list(empty)} to rest on" if empty else None


def _without_markdown(page: str) -> str:
    from markdown_it import MarkdownIt

    paragraphs = []
    for block in MarkdownIt("commonmark", {"html": False}).parse(page):
        text = ""
        for token in block.children or ():
            text += " " if token.type.endswith("break") else token.content
        paragraphs.append(text)
    return " ".join(paragraphs)


def _one_line(text: object) -> str:
    """A designer's text, made safe and short enough to show beside the board."""
    return visible(" ".join(str(text or "").split()))[:_LONGEST_NOTE]


class DesignedWording(Wording):
    """The designer's own goal, rules page, note and refusals."""

    def __init__(
        self, program: Program, options: Mapping[str, str], geometry: Geometry, notation: Notation
    ) -> None:
        super().__init__(program.definition.info, options, tuple(geometry.places))
        self._definition = program.definition
        self._program = program
        self._geometry = geometry
        self._notation = notation

    @property
    def goals(self) -> tuple[str, str]:
        goal = self._definition.kind.goal or "meet the goal on the rules page"
        return (goal, goal) if isinstance(goal, str) else goal

    @property
    def brief_rules(self) -> str:
        text = _without_markdown(self._definition.rules_page)
        who_starts = f"{self.info.colors[0].title()} starts"
        if who_starts not in text:
            text = f"{who_starts}. {text}"
        return textwrap.shorten(text, _LONGEST_BRIEF_RULES, placeholder=" … The rules go on.")

    def no_such_cell(self, text: str) -> str:
        if not self._definition.has_moves:
            return super().no_such_cell(text)
        example = "-".join(self.cells[:2])
        return f"{quoted(text)} is not a step on this board; a move is written as {example}"

    def _common_fault(self, view: View, step: str) -> str | None:
        """Why a step is illegal, if the reason is one that holds in any game."""
        mover = str(view.to_move)
        if start := self._notation.start_of(step):
            is_own = view.stones.get(start) == mover
            return None if is_own else f"{mover.title()} has no stone on {start}"
        if step in self._notation.words:
            is_known = step in self._definition.kind.words
            return None if is_known else super().why_illegal(view, step)
        legal_cells = self._geometry.places.keys() & view.legal
        if self._definition.has_moves and not legal_cells:
            return f"{step} alone is not a move: pick a {mover} stone, and then where it goes"
        if step in view.stones and not legal_cells & view.stones.keys():
            return super().why_illegal(view, step)
        return missing_support(self._geometry, step, view.stones)

    def _own_fault(self, position: Any, step: str) -> str:
        """What the game's `why_illegal` says. It is given a cell, a word, or a move's two cells."""
        if "why_illegal" not in self._definition.shows:
            return ""
        cells = self._geometry.cells
        start = self._notation.start_of(step)
        end = self._notation.cell_of(step)
        own_step = (cells[start], cells[end]) if start and end else cells.get(step, step)
        with self._program.running_at(position.slots) as rules:
            return _one_line(rules.why_illegal(own_step))

    def why_illegal_at(self, position: Any, view: View, step: str) -> str:
        if fault := self._common_fault(view, step) or self._own_fault(position, step):
            return fault
        if step in view.stones:
            return self.why_illegal(view, step)
        return f"the rules do not allow {step} here"

    def _note_on_length(self, position: Any) -> str:
        """How near the game is to ending by repetition or by its limit, which no stone shows."""
        limit = self._program.limit
        repetition = self._program.repetition
        notes = []
        if repetition and position.times_seen > 1:
            result = "loses" if repetition.loses else "draws"
            notes.append(
                f"This position has come up {position.times_seen} times, "
                f"and making that {repetition.times} {result}."
            )
        if limit and limit.steps - position.length <= _STEPS_OF_WARNING:
            steps_left = counted(limit.steps - position.length, "more step")
            notes.append(f"The game is drawn after {steps_left}.")
        return " ".join(notes)

    def note_on(self, position: Any) -> str:
        own = ""
        if self._definition.kind.note is not Rules.note:
            with self._program.running_at(position.slots) as rules:
                own = _one_line(rules.note())
        on_length = self._note_on_length(position) if position.result == ONGOING else ""
        return f"{own} {on_length}".strip()
