"""The picture of a Strands or Tangle position."""

from collections.abc import Mapping
from typing import ClassVar

from linkboard.boards import art
from linkboard.boards.hexagonal import NUMBERED_PITCH, Hexagons
from linkboard.catalog.picture import Picture, Sample
from linkboard.catalog.strands.kinds import Kind, has_letters
from linkboard.catalog.strands.result import deciding_groups, groups_of
from linkboard.core.hexes import center
from linkboard.core.scene import Action, Label, Path, Scene, Style
from linkboard.core.view import Board, View

_SIZES_IN_NOTE = 4
_BEAM = Style(stroke="cell-ink", width=0.09, opacity=0.55, role="beam")


class StrandsPicture(Picture):
    """Cells are shaded by number. Within a turn, the cells that the turn cannot cover fade."""

    overlays: ClassVar = {"groups": "Groups"}
    sample = Sample("strands:size=5", "f4 d4 d6 f6 e3 e5 c2 c3 b3 b4 b5 g3 g5 e7 c5 h2 h3 h5 e6 d5")

    def __init__(
        self,
        options: Mapping[str, str],
        geometry: Hexagons,
        board: Board,
        kinds: Mapping[str, Kind],
    ) -> None:
        self._options = options
        self._geometry = geometry
        self._board = board
        self._kinds = kinds
        self._centers = {cell: center(place) for cell, place in geometry.places.items()}

    def draw(self, view: View) -> Scene:
        places = self._geometry.places
        scene = Scene(note=self._note(view), prompt=self._prompt(view))
        if self._options["cover"] != "exact":
            scene.actions.append(Action("end", "End turn", offered="end" in view.legal))
        scene.explain(
            "Bold: how many such cells a turn covers. Beneath: the cell's name",
            art.hexagon((0, 0), Style("tone-3"), scale=0.85),
            Label((0, 0), "3", size=0.6, style=Style("cell-ink"), bold=True),
        )

        is_limited = bool(view.open_turn) or view.phase == "opening"
        letters = {cell: kind.letter for cell, kind in self._kinds.items()}
        self._geometry.add_numbered_cells(scene, view, is_limited=is_limited, letters=letters)
        # Only Tangle offers this overlay.
        if "beams" in view.overlays:
            self._add_beams(scene)
        if "groups" in view.overlays:
            self._add_bonds(scene, view)
        art.add_stones(scene, places, view)
        deciding = deciding_groups(self._board, view)
        winning = deciding.winners if deciding else []
        art.add_win(scene, {cell: self._centers[cell] for cell in winning})
        art.add_last_marks(scene, places, view)
        if "groups" in view.overlays:
            self._add_sizes(scene, view)

        scene.frame(self._centers.values(), margin=0.7)
        scene.glyphs += art.stone_glyphs(places, view, winning, NUMBERED_PITCH, lines=2)
        return scene

    def _prompt(self, view: View) -> str:
        if view.phase == "opening":
            return "Open with one stone on a 2."
        if view.open_turn:
            kind = self._kinds[view.open_turn[0]]
            open_cells = [step for step in view.legal if step != "end"]
            left = min(kind.number - len(view.open_turn), len(open_cells))
            stones = "stone" if left == 1 else "stones"
            return f"{left} more {stones} this turn, on cells {kind.described}."
        if not view.stones and has_letters(self._kinds):
            return "A turn's first stone picks a mark: with 4b, cover up to four cells marked 4b."
        if not view.stones:
            return "A turn's first stone picks a number: cover that many cells with that number."
        return ""

    def _note(self, view: View) -> str:
        """The standing between turns. A result names the sizes that decided, and needs no note."""
        if view.open_turn or view.outcome or not view.stones:
            return ""
        black = self._largest_sizes(view, "black")
        white = self._largest_sizes(view, "white")
        return f"Largest groups: Black {black}; White {white}."

    def _largest_sizes(self, view: View, color: str) -> str:
        largest = groups_of(self._board, view, color)[:_SIZES_IN_NOTE]
        return ", ".join(str(len(group)) for group in largest) or "none"

    def _add_beams(self, scene: Scene) -> None:
        """The China Labyrinth's beams cross from each cell to its neighbours."""
        scene.explain("A beam: these two cells touch", art.dash(_BEAM))
        for one, other in art.touching_pairs(self._board, self._centers):
            start = art.between(self._centers[one], self._centers[other], 0.36)
            end = art.between(self._centers[one], self._centers[other], 0.64)
            scene.shapes.append(Path((start, end), _BEAM))

    def _add_bonds(self, scene: Scene, view: View) -> None:
        """Join touching stones of one colour, so that each group reads as one shape."""
        for color in ("black", "white"):
            pairs = art.touching_pairs(self._board, view.cells_of(color))
            bonds = [(self._centers[one], self._centers[other]) for one, other in pairs]
            outline = Style(stroke=f"{color}-edge", width=0.5, role="bond")
            core = Style(stroke=color, width=0.44, role="bond")
            scene.shapes += [Path(bond, outline) for bond in bonds]
            scene.shapes += [Path(bond, core) for bond in bonds]

    def _add_sizes(self, scene: Scene, view: View) -> None:
        """Write each group's size on one of its stones."""
        sample = Label((0, 0), "5", size=0.55, style=Style("white"), bold=True)
        scene.explain("The stones in a group", art.stone((0, 0), "black"), sample)
        for color, ink in (("black", "white"), ("white", "black")):
            style = Style(ink, role="emblem")
            for group in groups_of(self._board, view, color):
                # The latest turn's stones have a mark where the number would go.
                unmarked = [cell for cell in group if cell not in view.last]
                at = scene.spots[unmarked[0] if unmarked else group[0]]
                scene.shapes.append(Label(at, str(len(group)), size=0.38, style=style, bold=True))
