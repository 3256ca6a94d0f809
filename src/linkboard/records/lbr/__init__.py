"""`.lbr`, our own format: tags in square brackets, then numbered turns, much as in chess's PGN.

`syntax.py` has what reading and writing share, `reading.py` reads, and `writing.py` writes.
"""

from linkboard.records.lbr.reading import read
from linkboard.records.lbr.syntax import DERIVED_TAGS, START, check_tag_name, escape, turn_text
from linkboard.records.lbr.writing import in_reading_order, write_lbr

__all__ = [
    "DERIVED_TAGS",
    "START",
    "check_tag_name",
    "escape",
    "in_reading_order",
    "read",
    "turn_text",
    "write_lbr",
]
