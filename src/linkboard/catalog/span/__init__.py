"""Span, by Cameron Browne (2011)."""

from linkboard.core.spec import GameInfo, Option, swap_option

INFO = GameInfo(
    name="span",
    title="Span",
    designer="Cameron Browne",
    summary="Stack a pyramid of balls. Only those that can still be seen join your sides.",
    colors=("white", "black"),
    options=(
        Option("size", "Balls along the base", default="4", bounds=(2, 6)),
        swap_option("off"),
    ),
)
