"""A position's form, which is equal only for positions that play alike. It is no hash."""

import functools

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
    """The symmetries that proofs may rely on, as rows of codes, with the identity first."""
    if not isinstance(ruleset, RulesetOnBoard):
        return np.zeros((1, 0), np.int16)
    symmetries = ruleset.symmetry.symmetries if ruleset.traits.symmetric else ()
    codes = {cell: ruleset.notation.code_of(cell) or 0 for cell in ruleset.board.cells}
    rows = np.tile(np.arange(max(codes.values()) + 1, dtype=np.int16), (1 + len(symmetries), 1))
    for row, image in zip(rows[1:], symmetries, strict=True):
        row[list(codes.values())] = [codes[image[cell]] for cell in codes]
    return rows


class CanonicalForms:
    """Writes the forms of one ruleset's positions, on one thread."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._work = images_of(ruleset), uninitialized(StepList), np.empty(FORM_WORDS, np.int64)

    def of(self, game: Game) -> bytes:
        """The form of a position. It does not say which player holds which colour."""
        count = _write_canonical_form(live_states_of(game), *self._work)
        return self._work[2][:count].tobytes()


def zones_for(game: Game) -> tuple[Records[Zones], int]:
    """A numbering that serves a position and all that follow, and a hash of the cells left out."""
    ruleset = ruleset_of(game)
    zones = allocate(ruleset.solving.zones_type)
    if not ruleset.traits.monotone:
        return zones, 0
    cells = ruleset.board.cells
    left_out = {} if len(cells) <= ZONE_CELLS else game.stones
    zones[0].is_numbered = len(cells) - len(left_out) <= ZONE_CELLS
    numbered = [cell for cell in cells if cell not in left_out] if zones[0].is_numbered else []
    for bit, cell in enumerate(numbered):
        zones[0].bits[ruleset.notation.code_of(cell)] = np.int64(1) << bit
    return zones, seed_from(sorted(left_out.items())) if numbered else 0
