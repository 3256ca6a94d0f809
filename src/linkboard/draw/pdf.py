"""Pages for printing, as PDF: vectors in black, white and grey."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from reportlab import platypus
from reportlab.graphics import shapes
from reportlab.lib import colors, enums, pagesizes, styles, units

from linkboard.core.errors import LinkboardError
from linkboard.core.scene import Box, Disc, Label, Path, Scene, Shape, Style, Symbol
from linkboard.core.spec import unknown
from linkboard.draw.fonts import FACES
from linkboard.draw.palette import PRINTED_FILLS, PRINTED_LINES
from linkboard.draw.pdf_text import Run, caution_about, load_fonts, paragraph, printable

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
_REGULAR = FACES["plain"]
_BOLD = FACES["bold"]

# Lengths are in points.
_MARGIN = 15 * units.mm
_GAP = 4 * units.mm
_LARGEST_UNIT = 32 * units.mm
"""A small board is not enlarged beyond this size for one unit of its scene."""
_SAMPLE = 6 * units.mm
"""The size of a sample in a picture's key."""
_THINNEST_LINE = 0.3
_PADDING = 12
"""What ReportLab's own frame keeps clear, across and down."""
_SHARE_WITH_NOTES = 0.62
"""The most of a page's height that a picture takes when notes follow it."""
_FIGURE_WIDTH = 110 * units.mm
_FIGURE_HEIGHT = 84 * units.mm

_BLACK = 0.0
_WHITE = 1.0
# ReportLab's code for round ends and round corners of lines.
_ROUND = 1

_TEXT = styles.ParagraphStyle("text", fontName=_REGULAR, fontSize=9.5, leading=13, spaceAfter=3)
_SMALL = styles.ParagraphStyle("small", _TEXT, fontSize=8.5, leading=11.5)
_TITLE = styles.ParagraphStyle("title", _TEXT, fontName=_BOLD, fontSize=18, leading=23)
_CAPTION = styles.ParagraphStyle("caption", _SMALL, alignment=enums.TA_CENTER, spaceAfter=_GAP)


@dataclass(frozen=True)
class Figure:
    """A small picture among the notes."""

    scene: Scene
    caption: str


@dataclass(frozen=True)
class Sheet:
    """A page: a title, the lines `above` the picture, the picture, and the lines `below` it.

    If there are `notes`, the picture's key comes next, and then the notes run on to further pages.
    """

    title: str
    above: Sequence[str]
    scene: Scene
    below: Sequence[str]
    notes: Sequence[Sequence[Run] | Figure] = ()

    @property
    def caution(self) -> str:
        """A sentence on what cannot be printed, if anything. It stands under the picture."""
        labels = (shape.text for shape in self.scene.shapes if isinstance(shape, Label))
        paragraphs = (note for note in self.notes if not isinstance(note, Figure))
        notes = (run.text for runs in paragraphs for run in runs)
        return caution_about([self.title, *self.above, *labels, *self.below, *notes])


def _grey(level: float | None, opacity: float = 1.0) -> Any:
    return None if level is None else colors.Color(level, level, level, opacity)


def _painting(style: Style, scale: float) -> dict[str, Any]:
    """A style as ReportLab's attributes. Lines are opaque, since thin pale ones do not print."""
    width = max(style.width * scale, _THINNEST_LINE)
    return {
        "fillColor": _grey(PRINTED_FILLS.get(style.fill, _WHITE), style.opacity),
        "strokeColor": _grey(PRINTED_LINES.get(style.stroke, _BLACK)),
        "strokeWidth": width,
        "strokeDashArray": [3 * width] * 2 if style.dashed else None,
        "strokeLineCap": _ROUND,
        "strokeLineJoin": _ROUND,
    }


def _ink_of_text(style: Style) -> float | None:
    if style.role == "name":
        # A cell's name stays pale enough for a pencil to be seen over it.
        return PRINTED_LINES["line"]
    return _WHITE if style.fill == "white" else _BLACK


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
            if closed:
                return shapes.Polygon(flat, **paint)
            del paint["fillColor"]
            return shapes.PolyLine(flat, **paint)
        case Label((x, y), text, size, style, bold):
            baseline = y + 0.34 * size
            return shapes.String(
                scale * x,
                -scale * baseline,
                printable(text),
                textAnchor="middle",
                fillColor=_grey(_ink_of_text(style)),
                fontName=_BOLD if bold else _REGULAR,
                fontSize=0.92 * scale * size,
            )
    raise TypeError(f"no PDF for {shape!r}")


def _drawing(scene: Scene, most_width: float, most_height: float) -> Any:
    """A scene as large as will fit, cut off at its bounds."""
    left, top, width, height = scene.bounds
    scale = min(most_width / width, most_height / height, _LARGEST_UNIT)
    frame = shapes.Path(isClipPath=True, strokeColor=None, fillColor=None)
    frame.moveTo(0, 0)
    for x, y in ((width, 0), (width, height), (0, height)):
        frame.lineTo(scale * x, scale * y)
    frame.closePath()
    picture = shapes.Group(*(_printed(shape, scale) for shape in scene.shapes))
    picture.translate(-scale * left, scale * (top + height))
    drawing = shapes.Drawing(scale * width, scale * height, frame, picture)
    # As a keyword of the constructor, this would be overwritten by its default.
    drawing.hAlign = "CENTER"
    return drawing


def _key(symbols: Sequence[Symbol], width: float) -> Any:
    """What the picture's marks mean, in two columns."""
    cells: list[Any] = []
    for symbol in symbols:
        sample = Scene(list(symbol.sample), bounds=(-0.6, -0.6, 1.2, 1.2))
        meaning = paragraph([Run(symbol.meaning)], _SMALL, width / 2 - _SAMPLE - 2 * _GAP)
        cells += [_drawing(sample, _SAMPLE, _SAMPLE), meaning]
    # A row has two symbols, and each of those has a cell for its sample and one for its meaning.
    rows = [cells[start : start + 4] for start in range(0, len(cells), 4)]
    widths = [_SAMPLE + _GAP / 2, "*"] * min(len(symbols), 2)
    every_cell = (0, 0), (-1, -1)
    style = [
        ("VALIGN", *every_cell, "MIDDLE"),
        ("LEFTPADDING", *every_cell, 0),
        ("FONTNAME", *every_cell, _REGULAR),
    ]
    return platypus.Table(rows, widths, style=style)


def _figure(figure: Figure, width: float) -> Any:
    """A figure with its caption, which no break between pages can part from it."""
    return platypus.KeepTogether(
        [
            platypus.Spacer(0, _GAP / 2),
            _drawing(figure.scene, _FIGURE_WIDTH, _FIGURE_HEIGHT),
            paragraph([Run(figure.caption, "slanted")], _CAPTION, width),
        ]
    )


def _height_of(paragraphs: Sequence[Any], width: float, most_height: float) -> float:
    total = 0.0
    for text in paragraphs:
        _width, height = text.wrap(width, most_height)
        total += height + text.getSpaceAfter()
    return total


def _flowables(sheet: Sheet, width: float, height: float) -> Iterator[Any]:
    """A sheet's parts from the top. The picture takes the room that its lines of text leave."""
    above = [paragraph([Run(sheet.title, "bold")], _TITLE, width)]
    above += [paragraph([Run(line)], _SMALL, width) for line in sheet.above if line]
    below_style = _SMALL if sheet.notes else _TEXT
    lines_below = [*sheet.below, sheet.caution]
    below = [paragraph([Run(line)], below_style, width) for line in lines_below if line]

    room_left = height - _height_of([*above, *below], width, height) - 3 * _GAP
    picture_height = max(room_left, height / 3)
    if sheet.notes:
        picture_height = min(picture_height, height * _SHARE_WITH_NOTES)

    yield from above
    yield platypus.Spacer(0, _GAP)
    yield _drawing(sheet.scene, width, picture_height)
    yield platypus.Spacer(0, _GAP)
    yield from below
    if sheet.notes:
        if sheet.scene.key:
            yield _key(sheet.scene.key, width)
        yield platypus.Spacer(0, _GAP / 2)
        for note in sheet.notes:
            if isinstance(note, Figure):
                yield _figure(note, width)
            else:
                yield paragraph(note, _TEXT, width)


def render(sheets: Sequence[Sheet], paper: str) -> bytes:
    """A file in which each sheet starts a page. The same sheets give the same bytes."""
    page_size = PAPERS.get(str(paper).lower())
    if page_size is None:
        raise LinkboardError(unknown("a size of paper", str(paper), PAPERS))
    load_fonts()
    width, height = (side - 2 * _MARGIN - _PADDING for side in page_size)
    flowables: list[Any] = []
    for sheet in sheets:
        if flowables:
            flowables.append(platypus.PageBreak())
        flowables += _flowables(sheet, width, height)

    out = io.BytesIO()
    document = platypus.SimpleDocTemplate(
        out,
        pagesize=page_size,
        invariant=True,
        initialFontName=_REGULAR,
        leftMargin=_MARGIN,
        rightMargin=_MARGIN,
        topMargin=_MARGIN,
        bottomMargin=_MARGIN,
        title=printable(sheets[0].title),
        author="",
        subject="",
        creator="Linkboard",
    )
    document.build(flowables)
    return out.getvalue()
