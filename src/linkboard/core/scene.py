"""A picture as data. Games describe one, and `linkboard.draw` renders it as SVG or as text.

Lengths are in the game's own unit, and y grows downward. A paint is a name from the palette.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

XY: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Style:
    """How a shape is painted. `role` says what it means, for style sheets and tests."""

    fill: str | None = None
    stroke: str | None = None
    width: float = 0.0
    opacity: float = 1.0
    dashed: bool = False
    role: str | None = None


@dataclass(frozen=True)
class Disc:
    """A circle."""

    center: XY
    radius: float
    style: Style


@dataclass(frozen=True)
class Box:
    """A rectangle, with its corners rounded to a radius."""

    center: XY
    size: XY
    style: Style
    rounding: float = 0.0


@dataclass(frozen=True)
class Path:
    """Straight lines through points."""

    points: tuple[XY, ...]
    style: Style
    closed: bool = False


@dataclass(frozen=True)
class Label:
    """Text, centred on a point."""

    center: XY
    text: str
    size: float
    style: Style
    bold: bool = False


Shape: TypeAlias = Disc | Box | Path | Label


def moved(shape: Shape, dx: float, dy: float) -> Shape:
    """The same shape, somewhere else."""
    if isinstance(shape, Path):
        return replace(shape, points=tuple((x + dx, y + dy) for x, y in shape.points))
    x, y = shape.center
    return replace(shape, center=(x + dx, y + dy))


@dataclass(frozen=True)
class Target:
    """A place to click. Its step may be illegal, so that a click there can be told why."""

    step: str
    center: XY


@dataclass(frozen=True)
class Action:
    """A button. It plays `step`, or if that starts with `+` adds it to the next click's step.

    A page shows it only while it is `offered`. A step that can lose the game at once has a
    `question`, which is asked first.
    """

    step: str
    label: str
    offered: bool
    question: str = ""


@dataclass(frozen=True)
class Symbol:
    """A line of the picture's key: a sample, one unit across about the origin, and its meaning."""

    sample: tuple[Shape, ...]
    meaning: str


@dataclass(frozen=True)
class Glyph:
    """Text at a place on the terminal. `marked` is for the last turn and the winning stones."""

    row: int
    column: int
    text: str
    paint: str
    marked: bool = False


@dataclass
class Scene:
    """A whole picture: its shapes, what can be clicked, and its form for a terminal."""

    shapes: list[Shape] = field(default_factory=list)
    """A later shape is drawn over an earlier one."""
    bounds: tuple[float, float, float, float] = (0, 0, 1, 1)
    """The left, top, width and height of what is shown."""
    targets: list[Target] = field(default_factory=list)
    reach: float = 0.58
    """A click goes to the nearest target within this distance."""
    spots: dict[str, XY] = field(default_factory=dict)
    """For each stone in sight, where its number in the order of play can be written."""
    numeral_size: float = 0.4
    cell_width: float = 1.0
    periods: list[XY] = field(default_factory=list)
    """The shifts by which a tiled picture repeats."""
    preview: list[Shape] = field(default_factory=list)
    """The mover's stone, drawn about the origin. It is moved to the target under the pointer."""
    actions: list[Action] = field(default_factory=list)
    note: str = ""
    """What anyone should know that the picture alone cannot show."""
    prompt: str = ""
    """What the mover should do now."""
    key: list[Symbol] = field(default_factory=list)
    """What the shapes mean."""
    glyphs: list[Glyph] = field(default_factory=list)
    """The picture for a terminal."""
    legend: str = "X is Black and O is White."
    """What the glyphs mean. Further lines list any marks that glyphs cannot show."""

    def explain(self, meaning: str, *sample: Shape) -> None:
        """Add a line to the key."""
        self.key.append(Symbol(sample, meaning))

    def frame(self, points: Iterable[XY], margin: float) -> None:
        """Set `bounds` to hold the points with a margin."""
        xs, ys = zip(*points, strict=True)
        left, top = min(xs) - margin, min(ys) - margin
        self.bounds = (left, top, max(xs) + margin - left, max(ys) + margin - top)

    def widen_to(self, least_width: float, least_height: float) -> None:
        """Grow `bounds` about their middle, until they are at least this large."""
        left, top, width, height = self.bounds
        wider = max(0, least_width - width)
        higher = max(0, least_height - height)
        self.bounds = (left - wider / 2, top - higher / 2, width + wider, height + higher)
