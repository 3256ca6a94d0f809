"""The blocks of features that weights of format 1 have, since their files do not name them.

This is a record of the past. Do not edit it when a game gains a block.
"""

from linkboard.learning.features import count_rows

_BOARD = {
    "node_kind": 4,
    "word": 8,
    "place": 128,
    "joined_group": 128,
    "group_size": 32,
    "liberties": 32,
    "reach": 48,
    "color": 2,
    "empty_cells": 16,
    "pattern": 2080,
}
_SPAN = _BOARD | {"sides_touched": 408, "sides_joined": 66}
_HEX_AND_DESIGNED = _SPAN | {"remembered_number": 768, "remembered_set": 8}
_STRANDS_AND_TANGLE = _BOARD | {
    "fill_measure": 432,
    "cell_number": 120,
    "this_turn": 100,
    "whole_turns": 320,
    "last_turn": 100,
    "turns_left": 64,
    "fill_margin": 65,
    "fill_wins": 33,
    "fill_largest": 48,
}
_TORUS = {
    "content": 3,
    "ring": 1458,
    "place": 384,
    "closes_loop": 72,
    "rules": 4,
    "worst_results": 18,
    "empty_cells": 32,
    "has_loop": 102,
}
_MIRADOR = {
    "on_chain": 340,
    "stretch_width": 256,
    "closes": 340,
    "takes": 324,
    "four": 36,
    "place": 512,
    "sight": 144,
    "contested": 2,
    "narrowest": 256,
    "closable": 340,
    "four_left": 24,
    "gaps": 289,
    "miradors": 16,
    "steps": 16,
    "room": 32,
    "passes": 2,
}
_ANDANTINO = {
    "ray": 81,
    "row": 121,
    "ring": 92,
    "neighbor_ring": 276,
    "neighbor_ray": 81,
    "windows": 512,
}

BLOCKS_BY_ROW_COUNT = {
    count_rows(blocks): blocks
    for blocks in (_SPAN, _HEX_AND_DESIGNED, _STRANDS_AND_TANGLE, _TORUS, _MIRADOR, _ANDANTINO)
}
"""No two of the layouts had the same number of rows, so that number tells which one a file has."""
