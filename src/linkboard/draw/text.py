"""A scene as text, plain or in colour."""

from typing import TYPE_CHECKING

from linkboard.core.scene import Glyph, Scene
from linkboard.draw.palette import TERMINAL_STYLES

if TYPE_CHECKING:
    from rich.text import Text


def _rows(scene: Scene) -> list[dict[int, tuple[str, Glyph]]]:
    """Each row's characters by column. A later glyph covers an earlier one."""
    top = min(glyph.row for glyph in scene.glyphs)
    left = min(glyph.column for glyph in scene.glyphs)
    rows: list[dict[int, tuple[str, Glyph]]]
    rows = [{} for _ in range(max(glyph.row for glyph in scene.glyphs) - top + 1)]
    for glyph in scene.glyphs:
        for column, character in enumerate(glyph.text, glyph.column - left):
            rows[glyph.row - top][column] = character, glyph
    return rows


def _line(row: dict[int, tuple[str, Glyph]]) -> str:
    columns = range(max(row, default=-1) + 1)
    return "".join(row[column][0] if column in row else " " for column in columns).rstrip()


def plain(scene: Scene) -> str:
    """The board with no control codes."""
    return "\n".join(map(_line, _rows(scene)))


def colored(scene: Scene) -> "Text":
    """The board for Rich to print, with the winning stones in reverse."""
    from rich.text import Text

    lines = []
    for row in _rows(scene):
        line = Text(_line(row))
        for column, (_, glyph) in row.items():
            style = TERMINAL_STYLES.get(glyph.paint, "") + (" reverse" if glyph.marked else "")
            line.stylize(style.strip(), column, column + 1)
        lines.append(line)
    return Text("\n", no_wrap=True).join(lines)
