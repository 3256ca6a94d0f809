"""The Go Text Protocol, in which one program sends commands to another that plays.

`server` makes our engine such a player, for a board program or a tournament. `client` lets another
program play in our matches. Both must deal with the pie rule, for which Hex programs use two words
and mean different things by them.
"""

import enum


class Dialect(enum.StrEnum):
    """How the other program speaks of a swap."""

    AUTO = "auto"
    """Tell the dialect from what the other program does."""
    STANDARD = "standard"
    """`swap-sides` exchanges the players, and is a move like any other."""
    PIECES = "pieces"
    """`swap-pieces` mirrors and recolours the first stone."""
    BENZENE = "benzene"
    """`swap-pieces` exchanges the players, and there is no other word."""
    HEXGUI = "hexgui"
    """Like `standard`, but the controller sends neither `play` nor `undo` for a swap."""
