"""The points of a square pyramid, and which of them touch."""

from string import ascii_lowercase
from typing import NamedTuple

CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))


class Point(NamedTuple):
    """A level from 0, and a column and row on the grid seen from above."""

    level: int
    x: int
    y: int

    @property
    def name(self) -> str:
        """Such as `2b4`."""
        return f"{self.level + 1}{ascii_lowercase[self.x]}{self.y + 1}"

    def supports(self) -> list["Point"]:
        """The four points that this one rests on; none on the base."""
        return [Point(self.level - 1, self.x + x, self.y + y) for x, y in CORNERS if self.level]

    def cover(self) -> "Point":
        """Where a ball would hide this one."""
        return Point(self.level + 2, self.x, self.y)


class Pyramid:
    """`points` runs from the base up. `visible` is those that no ball can ever hide."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.width = 2 * size - 1
        spans = [range(level, self.width - level, 2) for level in range(size)]
        every = [Point(level, x, y) for level, span in enumerate(spans) for y in span for x in span]
        self.points = {point.name: point for point in every}
        self._all = set(every)
        self.visible = [point for point in every if point.cover() not in self._all]

    def touching(self, point: Point) -> list[Point]:
        """The points beside, under and on top of this one."""
        level, x, y = point
        beside = [Point(level, x + dx, y + dy) for dx, dy in ((2, 0), (-2, 0), (0, 2), (0, -2))]
        above = [Point(level + 1, x + dx, y + dy) for dx, dy in CORNERS]
        return [near for near in (*point.supports(), *beside, *above) if near in self._all]

    def side(self, color: int, far: bool) -> list[Point]:
        """The base points on one of a colour's sides: rows for the first, columns for the other."""
        edge = self.width - 1 if far else 0
        return [point for point in self.visible if (point.x if color else point.y) == edge]

    def images(self, point: Point) -> list[Point]:
        """A point and its three mirror images, which leave each colour its own sides."""
        level, x, y = point
        far = self.width - 1
        return [
            Point(level, *at) for at in ((x, y), (far - x, y), (x, far - y), (far - x, far - y))
        ]

    def stack_of(self, point: Point) -> int:
        """The number of the upright line through a point. Diagonal lines differ by n or n − 1."""
        return (point.y * self.width + point.x) // 2
