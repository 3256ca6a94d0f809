"""Checking a setup position as a user gives it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from linkboard.catalog.ruleset import Ruleset
from linkboard.core.errors import BadSpec, quoted
from linkboard.core.spec import unknown


@dataclass(frozen=True)
class Setup:
    """Each stone's cell and colour, in the order given, and the colour to move."""

    stones: tuple[tuple[str, str], ...]
    to_move: str

    def by_color(self, colors: Iterable[str]) -> dict[str, list[str]]:
        """The stones in the form that `Game` takes."""
        return {color: [cell for cell, owner in self.stones if owner == color] for color in colors}


def _read_color(ruleset: Ruleset, name: object) -> str:
    color = name.strip().lower() if isinstance(name, str) else repr(name)
    if color not in ruleset.info.colors:
        raise BadSpec(unknown(f"a colour in {ruleset.info.title}", color, ruleset.info.colors))
    return color


def _read_cell(ruleset: Ruleset, name: object) -> str:
    if not isinstance(name, str):
        raise BadSpec(f"a setup names its cells by text, not by {quoted(name)}")
    text = name.strip().lower()
    code = ruleset.notation.code_of(text)
    if code is None or ruleset.notation.cell_of(text) != text:
        raise BadSpec(f"in the setup, {ruleset.wording.no_such_cell(text)}")
    return ruleset.notation.name_of(code)


def read_setup(ruleset: Ruleset, setup: object, to_move: object) -> Setup:
    """Check each colour's cells, and that they can stand together."""
    if not isinstance(setup, Mapping):
        raise BadSpec(f"a setup maps each colour to its cells, and cannot be {quoted(setup)}")
    stones: dict[str, str] = {}
    for key, cells in setup.items():
        color = _read_color(ruleset, key)
        if not isinstance(cells, Iterable):
            raise BadSpec(f"{color.title()}'s setup is a list of cells, not {quoted(cells)}")
        names = ruleset.notation.split_turn(cells) if isinstance(cells, str) else cells
        for name in names:
            cell = _read_cell(ruleset, name)
            if cell in stones:
                raise BadSpec(f"the setup has {cell} twice")
            stones[cell] = color
    if fault := ruleset.setup_fault(stones):
        raise BadSpec(f"in the setup, {fault}")
    mover = ruleset.info.colors[0] if to_move is None else _read_color(ruleset, to_move)
    return Setup(tuple(stones.items()), mover)
