"""The picture of a game that is written on the public contract."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from linkboard.boards import marks
from linkboard.boards.geometry import Geometry
from linkboard.catalog.notation import Notation
from linkboard.catalog.picture import BoardPicture
from linkboard.compiler import designed_state
from linkboard.compiler.program import Program
from linkboard.core.marks import Mark
from linkboard.core.scene import Action, Scene
from linkboard.core.view import View

_MOST_MARKS = 5000


class DesignedPicture(BoardPicture):
    """The board's own picture, with the designer's marks, and a button for each of their words."""

    def __init__(self, program: Program, geometry: Geometry, notation: Notation) -> None:
        super().__init__(geometry, program.definition.info.colors)
        self._definition = program.definition
        self._program = program
        self._notation = notation

    def _with_marks(self, scene: Scene, view: View) -> Scene:
        if view.marks:
            marks.add_marks(scene, view, self.geometry, self.colors)
        for step in view.last_turn:
            if start := self._notation.start_of(step):
                marks.add_arrow(scene, self.geometry, start, str(self._notation.cell_of(step)))
        return scene

    def draw(self, view: View) -> Scene:
        # A board veils the empty cells where no stone may be placed. If stones only move, that
        # would be all of them.
        cells = self.geometry.places
        only_moves = self._notation.has_moves and cells.keys().isdisjoint(view.legal)
        open_cells = list(cells) if only_moves else view.legal
        scene = self._with_marks(super().draw(replace(view, legal=open_cells)), view)
        for word in self._definition.kind.words:
            scene.actions.append(Action(word, word.title(), offered=word in view.legal))
        scene.note = view.note
        if view.open_turn:
            scene.prompt = "It is still your turn."
        return scene

    def draw_flat(self, view: View) -> Scene:
        levels = self.geometry.draw_levels(view, self.colors)
        return self._with_marks(levels, view) if levels else self.draw_still(view)

    def winning_cells(self, position: Any) -> list[str]:
        return self._notation.names_of(self._program.set_in(position.slots, designed_state.WINNING))

    def marks_on(self, position: Any) -> Sequence[Mark]:
        if "marks" not in self._definition.shows:
            return ()
        with self._program.running_at(position.slots) as rules:
            given = list(itertools.islice(rules.marks() or (), _MOST_MARKS + 1))
        try:
            assert len(given) <= _MOST_MARKS, f"a picture has at most {_MOST_MARKS:,} marks"
            return [marks.checked(mark, len(self.geometry.places)) for mark in given]
        except (AssertionError, TypeError, ValueError) as fault:
            raise self._definition.mistake_at("marks", str(fault)) from None
