"""A position's canonical form, and the numbering of cells for zones. Proofs rely on both.

Two positions have the same canonical form only if they play alike, though one may be a turned or
mirrored image of the other. The form is the whole position and not a hash, so it cannot collide.
"""

import functools
from typing import NamedTuple

import numpy as np

from linkboard.catalog.ruleset import Ruleset, RulesetOnBoard
from linkboard.game.game import Game, live_states_of, ruleset_of
from linkboard.native.chance import seed_from
from linkboard.native.facts import FORM_WORDS, ZONE_CELLS, Zones, write_canonical_form
from linkboard.native.jit import entry
from linkboard.native.rule_hooks import State, StepList
from linkboard.native.structs import Array, Records, allocate, uninitialized


@entry
def _write_canonical_form(
    states: Records[State], images: Array, lists: Records[StepList], out: Array
) -> int:
    return write_canonical_form(states[0], images, lists[0], out)


@functools.lru_cache(maxsize=16)
def images_of(ruleset: Ruleset) -> Array:
    """The symmetries that proofs may rely on, with the identity first.

    Each is a row that gives, for each cell's code, the code of the cell that it goes to. A game
    that is on no common board writes its canonical form in its own way, and gets one empty row.
    """
    if not isinstance(ruleset, RulesetOnBoard):
        return np.zeros((1, 0), np.int16)
    symmetries = ruleset.symmetry.symmetries if ruleset.traits.symmetric else ()
    cells = ruleset.board.cells
    code_of = {cell: code for cell in cells if (code := ruleset.notation.code_of(cell)) is not None}
    codes = [code_of[cell] for cell in cells]
    identity = np.arange(max(codes) + 1, dtype=np.int16)
    rows = np.tile(identity, (1 + len(symmetries), 1))
    for row, image in zip(rows[1:], symmetries, strict=True):
        row[codes] = [code_of[image[cell]] for cell in cells]
    return rows


class CanonicalForms:
    """Writes the canonical forms of one ruleset's positions. Each thread needs its own."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._images = images_of(ruleset)
        self._lists = uninitialized(StepList)
        self._words = np.empty(FORM_WORDS, np.int64)

    def of(self, game: Game) -> bytes:
        """The canonical form of a position. It does not say which player holds which colour."""
        count = _write_canonical_form(live_states_of(game), self._images, self._lists, self._words)
        return self._words[:count].tobytes()


class ZoneNumbering(NamedTuple):
    """A bit for each cell that a zone may hold, which serves a position and all that follow it."""

    zones: Records[Zones]
    salt: int
    """A hash of the stones whose cells have no bit. It tells one numbering from another."""


def zones_for(game: Game) -> ZoneNumbering:
    """Number every cell of a monotone game, or on a large board just the empty cells.

    If even those are too many, or the game is not monotone, zones are not in use.
    """
    ruleset = ruleset_of(game)
    zones = allocate(ruleset.solving.zones_type)
    if not ruleset.traits.monotone:
        return ZoneNumbering(zones, salt=0)
    cells = ruleset.board.cells
    left_out = {} if len(cells) <= ZONE_CELLS else game.stones
    numbered = [cell for cell in cells if cell not in left_out]
    if len(numbered) > ZONE_CELLS:
        return ZoneNumbering(zones, salt=0)
    zones[0].is_numbered = True
    for bit, cell in enumerate(numbered):
        zones[0].bits[ruleset.notation.code_of(cell)] = np.int64(1) << bit
    salt = seed_from(sorted(left_out.items())) if numbered else 0
    return ZoneNumbering(zones, salt)
