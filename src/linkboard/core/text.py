"""Text for people to read: making anyone's text safe to show, and writing counts in words."""

import re

_CONTROL_CODES = "\0-\x08\x0b-\x1f\x7f-\x9f"
_BREAKS_AND_DIRECTIONS = "\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
_FORBIDDEN_IN_XML = "\ud800-\udfff\ufffe\uffff"
HIDDEN = _CONTROL_CODES + _BREAKS_AND_DIRECTIONS + _FORBIDDEN_IN_XML
"""The characters that are unsafe to show, written for a regular expression's square brackets."""


def visible(text: str) -> str:
    """The text with each hidden character written as its escape. Tabs and new lines stay."""
    return re.sub(f"[{HIDDEN}]", lambda match: f"\\u{ord(match[0]):04x}", text)


def well_formed(text: str) -> str:
    """The text as UTF-8 can hold it: surrogates are paired, or else replaced."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as `1 game` or `2,000 games`."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"
