"""Tiles' names."""

from linkboard.core.hexes import Axial


def name_of(place: Axial) -> str:
    """Such as `1,-1`."""
    return f"{place[0]},{place[1]}"


def place_of(name: str) -> Axial:
    """The place that a well-formed name stands for."""
    q, r = name.split(",")
    return int(q), int(r)
