"""Pages for printing, as PDF: vectors in black, white and grey."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from reportlab import platypus
from reportlab.graphics import shapes
from reportlab.lib import colors, pagesizes, styles, units

from linkboard.core.errors import LinkboardError
from linkboard.core.scene import Box, Disc, Label, Path, Scene, Shape, Style, Symbol
from linkboard.core.spec import unknown
from linkboard.draw.fonts import FACES
from linkboard.draw.palette import PRINTED_FILLS, PRINTED_LINES
from linkboard.draw.pdf_text import Run, caution_about, load_fonts, paragraph, printable

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
_REGULAR = FACES["plain"]
_BOLD = FACES["bold"]
_MARGIN, _GAP = 15 * units.mm, 4 * units.mm
_LARGEST_UNIT, _SAMPLE, _THINNEST_LINE = 32 * units.mm, 6 * units.mm, 0.3
_PADDING = 12
"""What the library's frame keeps clear, across and down."""
_SHARE_WITH_NOTES = 0.62

_TEXT = styles.ParagraphStyle("text", fontName=_REGULAR, fontSize=9.5, leading=13, spaceAfter=3)
_SMALL = styles.ParagraphStyle("small", _TEXT, fontSize=8.5, leading=11.5)
_TITLE = styles.ParagraphStyle("title", _TEXT, fontName=_BOLD, fontSize=18, leading=23)


@dataclass(frozen=True)
class Sheet:
    """A page: a title and lines under it, a picture, lines under that, and any notes to run on.

    With notes comes the picture's key.
    """

    title: str
    above: Sequence[str]
    scene: Scene
    below: Sequence[str]
    notes: Sequence[Sequence[Run]] = ()

    @property
    def caution(self) -> str:
        """A sentence on what cannot be printed, if anything. It stands under the picture."""
        labels = (shape.text for shape in self.scene.shapes if isinstance(shape, Label))
        notes = (run.text for runs in self.notes for run in runs)
        return caution_about([self.title, *self.above, *labels, *self.below, *notes])


def _grey(level: float | None, opacity: float = 1.0) -> Any:
    return None if level is None else colors.Color(level, level, level, opacity)


def _painting(style: Style, scale: float) -> dict[str, Any]:
    """Lines are opaque, since a printer makes thin pale ones vanish."""
    width = max(style.width * scale, _THINNEST_LINE)
    return {
        "fillColor": _grey(PRINTED_FILLS.get(style.fill, 1.0), style.opacity),
        "strokeColor": _grey(PRINTED_LINES.get(style.stroke, 0.0)),
        "strokeWidth": width,
        "strokeDashArray": [3 * width] * 2 if style.dashed else None,
        "strokeLineCap": 1,
        "strokeLineJoin": 1,
    }


def _printed(shape: Shape, scale: float) -> Any:
    """The shape in points, with y growing upward."""
    paint = _painting(shape.style, scale)
    match shape:
        case Disc((x, y), radius):
            return shapes.Circle(scale * x, -scale * y, scale * radius, **paint)
        case Box((x, y), (width, height), _, rounding):
            lengths = x - width / 2, -y - height / 2, width, height, rounding, rounding
            return shapes.Rect(*(scale * length for length in lengths), **paint)
        case Path(points, _, closed):
            flat = [scale * value for x, y in points for value in (x, -y)]
            if not closed:
                del paint["fillColor"]
            return (shapes.Polygon if closed else shapes.PolyLine)(flat, **paint)
        case Label((x, y), text, size, style, bold):
            # Names stay pale enough for a pencil to be seen over them.
            ink = PRINTED_LINES["line"] if style.role == "name" else float(style.fill == "white")
            font = {"fontName": _BOLD if bold else _REGULAR, "fontSize": 0.92 * scale * size}
            at = scale * x, -scale * (y + 0.34 * size)
            words = printable(text)
            return shapes.String(*at, words, textAnchor="middle", fillColor=_grey(ink), **font)
    raise TypeError(f"no PDF for {shape!r}")


def _drawing(scene: Scene, room: tuple[float, float]) -> Any:
    left, top, width, height = scene.bounds
    scale = min(room[0] / width, room[1] / height, _LARGEST_UNIT)
    frame = shapes.Path(isClipPath=True, strokeColor=None, fillColor=None)
    frame.moveTo(0, 0)
    for x, y in ((width, 0), (width, height), (0, height)):
        frame.lineTo(scale * x, scale * y)
    frame.closePath()
    picture = shapes.Group(*(_printed(shape, scale) for shape in scene.shapes))
    picture.translate(-scale * left, scale * (top + height))
    return shapes.Drawing(scale * width, scale * height, frame, picture, hAlign="CENTER")


def _key(symbols: Sequence[Symbol], width: float) -> Any:
    """What the picture's marks mean, in two columns."""
    cells: list[Any] = []
    for symbol in symbols:
        sample = Scene(list(symbol.sample), bounds=(-0.6, -0.6, 1.2, 1.2))
        meaning = paragraph([Run(symbol.meaning)], _SMALL, width / 2 - _SAMPLE - 2 * _GAP)
        cells += [_drawing(sample, (_SAMPLE, _SAMPLE)), meaning]
    rows = [cells[at : at + 4] for at in range(0, len(cells), 4)]
    look = [("VALIGN", (0, 0), (-1, -1), "MIDDLE"), ("LEFTPADDING", (0, 0), (-1, -1), 0)]
    widths = [_SAMPLE + _GAP / 2, "*"] * (len(rows[0]) // 2)
    return platypus.Table(rows, widths, style=[*look, ("FONTNAME", (0, 0), (-1, -1), _REGULAR)])


def _flow(sheet: Sheet, width: float, height: float) -> Iterator[Any]:
    """The picture takes the room that the lines above and below it leave."""
    above = [paragraph([Run(sheet.title, "bold")], _TITLE, width)]
    above += [paragraph([Run(line)], _SMALL, width) for line in sheet.above if line]
    below_style = _SMALL if sheet.notes else _TEXT
    lines_below = filter(None, [*sheet.below, sheet.caution])
    below = [paragraph([Run(line)], below_style, width) for line in lines_below]
    taken = sum(own.wrap(width, height)[1] + own.getSpaceAfter() for own in [*above, *below])
    most = height * _SHARE_WITH_NOTES if sheet.notes else height
    room = width, min(most, max(height - taken - 3 * _GAP, height / 3))
    yield from (*above, platypus.Spacer(0, _GAP), _drawing(sheet.scene, room))
    yield from (platypus.Spacer(0, _GAP), *below)
    if sheet.notes:
        yield from [_key(sheet.scene.key, width)] if sheet.scene.key else ()
        yield platypus.Spacer(0, _GAP / 2)
    yield from (paragraph(runs, _TEXT, width) for runs in sheet.notes)


def render(sheets: Sequence[Sheet], paper: str) -> bytes:
    """A file in which each sheet starts a page. The same sheets give the same bytes."""
    size = PAPERS.get(str(paper).lower())
    if size is None:
        raise LinkboardError(unknown("a size of paper", str(paper), PAPERS))
    load_fonts()
    out, flow = io.BytesIO(), list[Any]()
    for sheet in sheets:
        room = (side - 2 * _MARGIN - _PADDING for side in size)
        flow += [*_flow(sheet, *room), platypus.PageBreak()]
    margins = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    about = {
        "title": printable(sheets[0].title),
        "author": "",
        "subject": "",
        "creator": "Linkboard",
    }
    document = platypus.SimpleDocTemplate(
        out, pagesize=size, invariant=True, initialFontName=_REGULAR, **margins, **about
    )
    document.build(flow[:-1])
    return out.getvalue()
