"""A scene as text, plain or in colour."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from linkboard.core.scene import Glyph, Scene
from linkboard.draw.palette import TERMINAL_STYLES

if TYPE_CHECKING:
    from rich.text import Text


class _Character(NamedTuple):
    text: str
    glyph: Glyph
    """The glyph that this character is part of."""


_Row: TypeAlias = dict[int, _Character]
"""A row's characters by column."""


def _rows(scene: Scene) -> list[_Row]:
    """The scene's rows from the top. A later glyph covers an earlier one."""
    top = min(glyph.row for glyph in scene.glyphs)
    bottom = max(glyph.row for glyph in scene.glyphs)
    left = min(glyph.column for glyph in scene.glyphs)
    rows: list[_Row] = [{} for _ in range(top, bottom + 1)]
    for glyph in scene.glyphs:
        for column, text in enumerate(glyph.text, start=glyph.column - left):
            rows[glyph.row - top][column] = _Character(text, glyph)
    return rows


def _line(row: _Row) -> str:
    columns = range(max(row, default=-1) + 1)
    return "".join(row[column].text if column in row else " " for column in columns).rstrip()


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
            style = TERMINAL_STYLES.get(glyph.paint, "")
            if glyph.marked:
                style += " reverse"
            line.stylize(style.strip(), column, column + 1)
        lines.append(line)
    return Text("\n", no_wrap=True).join(lines)
