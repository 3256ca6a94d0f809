"""Anyone's text as a PDF can print it: in the characters of its font, and in their visual order."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import bidi
from reportlab import platypus
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics, ttfonts

from linkboard.core.text import counted, visible
from linkboard.draw.fonts import FACES, file_of

LEFT_TO_RIGHT_MARK = "\u200e"
_DIRECTION_MARK = re.compile("([\u061c\u200e\u200f])")
_BREAKING_SPACE = re.compile(r"[^\S\xa0]")


@dataclass(frozen=True)
class Run:
    """Text in one of the `FACES`."""

    text: str
    font: str = "plain"


@functools.cache
def load_fonts() -> frozenset[int]:
    """Register the fonts, and give the characters that all of them have."""
    fonts = [ttfonts.TTFont(face, file_of(face)) for face in FACES.values()]
    for font in fonts:
        pdfmetrics.registerFont(font)
    return frozenset.intersection(*(frozenset(font.face.charToGlyph) for font in fonts))


def _cleaned(text: str) -> str:
    """The text with plain spaces, and with its hidden characters written as escapes.

    Marks of direction stay, since they are needed until the line is put in its visual order.
    """
    parts = _DIRECTION_MARK.split(_BREAKING_SPACE.sub(" ", text))
    return "".join(part if _DIRECTION_MARK.match(part) else visible(part) for part in parts)


def _is_lacking(character: str) -> bool:
    return ord(character) not in load_fonts() and not _DIRECTION_MARK.match(character)


def _number_of(character: str) -> str:
    return f"[U+{ord(character):04X}]"


def printable(text: str) -> str:
    """The text with each character that the font lacks written as its number, not as a box."""
    return "".join(
        _number_of(character) if _is_lacking(character) else character
        for character in _cleaned(text)
    )


def caution_about(texts: Iterable[str]) -> str:
    """A sentence on the characters that are written as numbers, if there are any."""
    distinct = dict.fromkeys(_cleaned("".join(texts)))
    lacking = [character for character in distinct if _is_lacking(character)]
    if not lacking:
        return ""
    return (
        f"The PDF could not print {counted(len(lacking), 'character')} that its font lacks. "
        f"Each is shown as its number, such as {_number_of(lacking[0])}."
    )


def _lines_in_visual_order(text: str, face: str, size: float, width: float) -> list[str]:
    """The text as the lines to print. Text with no right-to-left part is left as one line.

    Other text is broken into lines before it is reordered, or it would start on the last line. The
    empty lines at both ends keep it apart from the runs beside it.
    """
    if not any(unicodedata.bidirectional(character) == "R" for character in text):
        return [_DIRECTION_MARK.sub("", text)]
    direction = "R" if bidi.get_base_level(text) else "L"
    lines = simpleSplit(text, face, size, width)
    ordered = (str(bidi.get_display(line, base_dir=direction)) for line in lines)
    return ["", *(_DIRECTION_MARK.sub("", line) for line in ordered), ""]


def _in_face(text: str, face: str) -> str:
    return f'<font name="{face}">{escape(text)}</font>' if text else ""


def paragraph(runs: Sequence[Run], style: Any, width: float) -> Any:
    """A paragraph of this width. A run with right-to-left text has lines of its own."""
    lines = [""]
    for run in runs:
        face = FACES[run.font]
        texts = _lines_in_visual_order(printable(run.text), face, style.fontSize, width)
        first, *others = (_in_face(text, face) for text in texts)
        lines[-1] += first
        lines += others
    return platypus.Paragraph("<br/>".join(line for line in lines if line), style)
