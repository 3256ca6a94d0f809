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
    """Hidden characters become escapes. Marks of direction stay until the line is put in order."""
    parts = _DIRECTION_MARK.split(re.sub(r"[^\S\xa0]", " ", text))
    parts[::2] = map(visible, parts[::2])
    return "".join(parts)


def _is_lacking(character: str) -> bool:
    return ord(character) not in load_fonts() and not _DIRECTION_MARK.match(character)


def _number_of(character: str) -> str:
    return f"[U+{ord(character):04X}]"


def printable(text: str) -> str:
    """A character that the font lacks would be an empty box, so it is written as its number."""
    return "".join(_number_of(own) if _is_lacking(own) else own for own in _cleaned(text))


def caution_about(texts: Iterable[str]) -> str:
    """A sentence on the characters that are written as numbers, if there are any."""
    lacking = list(filter(_is_lacking, dict.fromkeys(_cleaned("".join(texts)))))
    if not lacking:
        return ""
    return (
        f"The PDF could not print {counted(len(lacking), 'character')} that its font lacks. "
        f"Each is shown as its number, such as {_number_of(lacking[0])}."
    )


def _lines_in_visual_order(text: str, face: str, size: float, width: float) -> list[str]:
    """Lines are broken first, or right-to-left text would start on the last one."""
    if not any(unicodedata.bidirectional(character) == "R" for character in text):
        return [_DIRECTION_MARK.sub("", text)]
    direction = "R" if bidi.get_base_level(text) else "L"
    lines = simpleSplit(text, face, size, width)
    ordered = (str(bidi.get_display(line, base_dir=direction)) for line in lines)
    return ["", *(_DIRECTION_MARK.sub("", line) for line in ordered), ""]


def paragraph(runs: Sequence[Run], style: Any, width: float) -> Any:
    """A paragraph that will be so wide. A run with right-to-left text has lines of its own."""
    lines = [""]
    for run in runs:
        face = FACES[run.font]
        own = _lines_in_visual_order(printable(run.text), face, style.fontSize, width)
        first, *others = (text and f'<font name="{face}">{escape(text)}</font>' for text in own)
        lines[-1] += first
        lines += others
    return platypus.Paragraph("<br/>".join(filter(None, lines)), style)
