"""Hex, by Piet Hein (1942) and John Nash (1948)."""

from linkboard.catalog.hex.rules import Hex
from linkboard.compiler.definition import Definition

DEFINITION = Definition(Hex)
INFO = DEFINITION.info
SGF_NUMBER = "11"
