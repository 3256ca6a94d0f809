"""The torus board, and how its copies tile the plane."""

from typing import TypeAlias

from linkboard.core.hexes import Axial, around, centered_rows

Trip: TypeAlias = tuple[int, int]
"""Which copy of the board: how many trips to the south-east, and how many to the south-west."""

NW_SE: Trip = (1, 0)
NE_SW: Trip = (0, 1)
N_S: Trip = (1, 1)


class Tiling:
    """`places` has each cell's position. `links` has its six neighbours, each with its copy."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.places = centered_rows([*range(size, 2 * size), *range(2 * size, size, -1)])
        trips = [(east, west) for east in (-1, 0, 1) for west in (-1, 0, 1)]
        copies = {self.place_of(cell, trip): (cell, trip) for cell in self.places for trip in trips}
        self.links = {
            cell: [copies[near] for near in around(at)] for cell, at in self.places.items()
        }

    def place_of(self, cell: str, trip: Trip) -> Axial:
        """Where a cell lies in one copy of the board."""
        (q, r), (east, west) = self.places[cell], trip
        return q + self.size * (east - 2 * west), r + self.size * (east + west)
