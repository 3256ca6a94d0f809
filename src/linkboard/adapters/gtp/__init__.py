"""The Go Text Protocol, as a `server` and as a `client`, and the dialects that both meet.

Hex programs use two words for the swap, and mean different things by them.
"""

import enum


class Dialect(enum.StrEnum):
    """`auto` tells the others apart by what the other program does."""

    AUTO = "auto"
    STANDARD = "standard"
    """`swap-sides` exchanges the players, and is a move like any other."""
    PIECES = "pieces"
    """`swap-pieces` mirrors and recolours the first stone."""
    BENZENE = "benzene"
    """`swap-pieces` exchanges the players, and there is no other word."""
    HEXGUI = "hexgui"
    """Like `standard`, but it sends neither `play` nor `undo` for a swap."""
