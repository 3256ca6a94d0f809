"""A scene as SVG.

Colours are attributes, so a file stands alone. Each also has a class, so a page can restyle it.
"""

import functools
from collections.abc import Iterable
from html import escape

from linkboard.core.scene import Box, Disc, Label, Path, Scene, Shape, Style
from linkboard.core.text import visible
from linkboard.draw import fonts
from linkboard.draw.palette import GRADIENTS, PAINTS

_FONT = f"Inter, system-ui, 'Segoe UI', '{fonts.FAMILY}', sans-serif"
SCALE = 40
"""A scene's unit is drawn this large, since browsers round very small fonts badly."""
# Text is centred on a point when its baseline lies this share of its size below the point.
_BASELINE_DROP = 0.36


def _number(value: float) -> str:
    """A length in the picture's own units. Adding 0.0 turns a negative zero into a plain one."""
    return f"{round(value * SCALE, 1) + 0.0:g}"


def _text(words: str) -> str:
    return escape(visible(words))


def _lengths(**values: float) -> str:
    return " ".join(f'{name}="{_number(value)}"' for name, value in values.items())


def _paint(name: str | None) -> str:
    if name is None:
        return "none"
    return f"url(#lb-{name})" if name in GRADIENTS else PAINTS[name]


def _style(style: Style) -> str:
    classes = [style.role] if style.role else []
    parts = [f'fill="{_paint(style.fill)}"']
    if style.fill:
        classes.append(f"fill-{style.fill}")
    if style.stroke:
        classes.append(f"stroke-{style.stroke}")
        parts.append(f'stroke="{_paint(style.stroke)}" stroke-width="{_number(style.width)}"')
    if style.dashed:
        parts.append(f'stroke-dasharray="{_number(3 * style.width)}"')
    if style.opacity < 1:
        parts.append(f'opacity="{style.opacity:.2f}"')
    parts.append(f'class="{" ".join(classes)}"')
    return " ".join(parts)


# Most of a board is the same from one position to the next.
@functools.lru_cache(maxsize=1 << 15)
def element(shape: Shape) -> str:
    """One shape as markup."""
    style = _style(shape.style)
    match shape:
        case Disc((x, y), radius):
            return f"<circle {_lengths(cx=x, cy=y, r=radius)} {style}/>"
        case Box((x, y), (width, height), _, rounding):
            corner = _lengths(x=x - width / 2, y=y - height / 2)
            return f"<rect {corner} {_lengths(width=width, height=height, rx=rounding)} {style}/>"
        case Path(points, _, closed):
            listed = " ".join(f"{_number(x)},{_number(y)}" for x, y in points)
            tag = "polygon" if closed else "polyline"
            return f'<{tag} points="{listed}" {style}/>'
        case Label((x, y), text, size, _, bold):
            baseline = _lengths(x=x, y=y + _BASELINE_DROP * size)
            font = f'font-size="{_number(size)}"'
            if bold:
                font += ' font-weight="600"'
            return f"<text {baseline} {font} {style}>{_text(text)}</text>"
    raise TypeError(f"no SVG for {shape!r}")


def _gradient(name: str) -> str:
    stops = "".join(
        f'<stop offset="{offset}" stop-color="{color}" stop-opacity="{opacity}"/>'
        for offset, color, opacity in GRADIENTS[name]
    )
    highlight = ' fx="0.32" fy="0.28"' if name.endswith("gloss") else ""
    return f'<radialGradient id="lb-{name}"{highlight}>{stops}</radialGradient>'


def elements(shapes: Iterable[Shape]) -> str:
    """Shapes as markup to go inside a picture."""
    return "".join(map(element, shapes))


def render(scene: Scene, title: str, pixels: int = 520) -> str:
    """A whole picture whose longer side is `pixels` long."""
    _left, _top, width, height = scene.bounds
    zoom = pixels / max(width, height)
    view_box = " ".join(map(_number, scene.bounds))
    gradients = "".join(map(_gradient, GRADIENTS))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}" '
        f'width="{width * zoom:.0f}" height="{height * zoom:.0f}" role="img" '
        f'aria-label="{_text(title)}" font-family="{_FONT}" text-anchor="middle" '
        'stroke-linecap="round" stroke-linejoin="round">'
        f"<defs>{gradients}</defs>{elements(scene.shapes)}</svg>"
    )


def as_png(picture: str) -> bytes:
    """A whole picture as pixels, on a white page."""
    import resvg_py

    files = [str(fonts.file_of(fonts.FACES[weight])) for weight in ("plain", "bold")]
    pixels = resvg_py.svg_to_bytes(
        picture, background=PAINTS["page"], skip_system_fonts=True, font_files=files
    )
    return bytes(pixels)
