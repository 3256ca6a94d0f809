"""What the games' published texts assert, each computed afresh.

The `CHECKS` here are exact. Each game's are in a module named after it, except that `solved.py` has
those which rest on the shipped proofs, and `e5.py` reports a long attempt at one. The `QUESTIONS`
in `balance.py` can be answered only by playing games, which `sampler.py` does. Both kinds return a
`Finding`, from `verdict.py`.
"""

from collections.abc import Callable

from linkboard.lab.claims import e5, labyrinth, mirador, solved, span, torus
from linkboard.lab.claims.verdict import Finding

CHECKS: dict[str, Callable[[], Finding]] = {
    "mirador-four": mirador.four_move_connection,
    "mirador-game": mirador.annotated_game,
    "mirador-turn-14": mirador.turn_14,
    "mirador-e5": e5.e5_wins,
    "torus-shape": torus.shape,
    "torus-first-diagram": torus.first_diagram,
    "torus-second-diagram": torus.second_diagram,
    "torus-openings": solved.torus_openings,
    "span-one-winner": span.one_winner,
    "span-conhex": span.conhex,
    "span-winner": span.winner,
    "span-size-5": solved.span_size_5,
    "span-hidden-point": span.hidden_point,
    "andantino-winner": solved.andantino,
    "labyrinth-holes": labyrinth.holes,
    "hex-openings": solved.hex_openings,
}
