"""The standard layouts of numbers, and the checking and shuffling of a layout.

A layout is text: the cells' numbers by rows from the top of a hexagon, with `/` between the rows.
"""

import itertools
from collections.abc import Mapping

from linkboard.boards.hexagonal import Hexagons, hexagon
from linkboard.core.errors import BadSpec, quoted
from linkboard.native.chance import seed_from

MIN_SIDE = 2
MAX_SIDE = 10
NO_CELL = "."

AUTHORS = {4: "a third party", 5: "Bentley", 6: "Bentley", 7: "Abstract Play"}
STANDARD = {
    4: "4334/32223/322223/4221224/322223/32223/4334",
    5: "64446/433334/4222224/43222234/632212236/43222234/4222224/433334/64446",
    6: "655556/5333335/53222235/532222235/5322222235/63222122236/5322222235/532222235/53222235"
    "/5333335/655556",
    7: "6655566/64333346/533222335/5322222235/53222222235/632222122246/6432211122346"
    "/642221222236/53222222235/5322222235/533222335/64333346/6655566",
}


def side_of(layout: str) -> int:
    """The side of the hexagon that a layout is cut from. Refuses text that is not a layout."""
    for character in layout:
        if character not in "123456789./":
            raise BadSpec(f"a layout holds the numbers 1 to 9, . and /, not {quoted(character)}")
    rows = layout.split("/")
    side = len(rows[0])
    if not MIN_SIDE <= side <= MAX_SIDE:
        raise BadSpec(f"a layout's first row has {MIN_SIDE} to {MAX_SIDE} cells, not {side}")
    if len(rows) != 2 * side - 1:
        raise BadSpec(f"a layout with side {side} has {2 * side - 1} rows, not {len(rows)}")
    for index, row in enumerate(rows):
        length = side + min(index, len(rows) - 1 - index)
        if len(row) != length:
            message = f"row {index + 1} of the layout needs {length} cells, not {len(row)}"
            if len(row) < length:
                message += ". Write . where there is no cell"
            raise BadSpec(message)
    if not layout.strip("./"):
        raise BadSpec("a layout needs at least one cell")
    return side


def canvas_of(layout: str) -> Hexagons:
    """The whole hexagon, numbered 0 where the layout has no cell."""
    canvas = hexagon(side_of(layout))
    digits = layout.replace("/", "").replace(NO_CELL, "0")
    canvas.numbers = dict(zip(canvas.places, map(int, digits), strict=True))
    return canvas


def written(canvas: Hexagons, numbers: Mapping[str, int]) -> str:
    """The layout with these numbers. Any other place on the canvas has no cell."""
    rows = ("".join(str(numbers.get(cell) or NO_CELL) for cell in row) for row in canvas.rows)
    return "/".join(rows)


def shuffled(layout: str, seed: int) -> str:
    """The same numbers in an order that depends only on the seed."""
    numbers = layout.replace("/", "")
    order = sorted(range(len(numbers)), key=lambda index: seed_from("layout", seed, index))
    dealt = (numbers[index] for index in order)
    return "/".join("".join(itertools.islice(dealt, len(row))) for row in layout.split("/"))
