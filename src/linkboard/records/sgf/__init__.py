"""Hex games in the Smart Game Format. Programs disagree on its details, above all on the swap.

syntax.py    parses text into a tree of `SgfNode`, and gives the properties no meaning
moves.py     finds the moves and cells in a node
dialect.py   works out which program wrote a game, and so what its words mean
setups.py    turns added stones and passes into the position that a record starts from
reading.py   plays the tree, and builds the record
writing.py   writes a record as SGF
"""

from linkboard.records.sgf.reading import Reading, first_reading, read, read_tree
from linkboard.records.sgf.syntax import START, SgfNode, charset_in
from linkboard.records.sgf.writing import write_sgf

__all__ = [
    "START",
    "Reading",
    "SgfNode",
    "charset_in",
    "first_reading",
    "read",
    "read_tree",
    "write_sgf",
]
