"""The China Labyrinth's solutions and tiles, as files to look at or to print."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from linkboard.catalog.tangle import tiles
from linkboard.catalog.tangle.boards import count_holes
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.graphs import groups
from linkboard.core.hexes import Axial, around
from linkboard.core.scene import Scene
from linkboard.draw import svg
from linkboard.records.pictures import DEFAULT_PIXELS

SUFFIXES = (".svg", ".png", ".pdf")
MOST_PAGES = 100
_TITLE = "The China Labyrinth"


class Drawing(NamedTuple):
    """A picture, and a sentence on what it shows."""

    scene: Scene
    caption: str


def solution_drawing(cells: Collection[Axial]) -> Drawing:
    """A whole solution, with the beams on its tiles."""
    shape = f"{len(groups(cells, around))} groups and {count_holes(cells)} holes"
    return Drawing(tiles.draw_solution(cells), f"A solution with {shape}.")


def tiles_drawing() -> Drawing:
    """The tiles, for cutting out."""
    return Drawing(tiles.draw_sheet(), "Cut out the 64 tiles, and keep each one's dot at the top.")


def check_file(suffix: str, count: int) -> None:
    """Refuse a kind of file that cannot hold so many drawings."""
    if suffix not in SUFFIXES:
        raise LinkboardError(
            f"a picture's name ends in {', '.join(SUFFIXES)}, not {quoted(suffix)}"
        )
    most = MOST_PAGES if suffix == ".pdf" else 1
    if count > most:
        raise LinkboardError(f"an SVG or a PNG holds one solution, and a PDF up to {MOST_PAGES}")


def content_of(drawings: Sequence[Drawing], suffix: str, paper: str) -> bytes:
    """The bytes of a file with this suffix. A PDF has a page for each drawing."""
    check_file(suffix, len(drawings))
    if suffix == ".pdf":
        from linkboard.draw.pdf import Sheet, render

        sheets = [
            Sheet(_TITLE, above=[tiles.CREDIT], scene=scene, below=[caption, tiles.RULE])
            for scene, caption in drawings
        ]
        return render(sheets, paper)
    scene, caption = drawings[0]
    picture = svg.render(scene, f"{_TITLE}. {caption}", DEFAULT_PIXELS[suffix])
    return svg.as_png(picture) if suffix == ".png" else f"{picture}\n".encode()
