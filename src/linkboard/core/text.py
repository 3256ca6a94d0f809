"""Text for people to read: other people's made safe to show, and counts in words."""

import re

HIDDEN = (
    "\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff"
)
"""As a character class: what a terminal would obey, what reorders a line, and what XML forbids."""


def visible(text: str) -> str:
    """The text with each hidden character written as its escape. Tabs and new lines stay."""
    return re.sub(f"[{HIDDEN}]", lambda match: f"\\u{ord(match[0]):04x}", text)


def well_formed(text: str) -> str:
    """The text as UTF-8 can hold it: surrogates are paired, or else replaced."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def counted(count: int, noun: str) -> str:
    """Such as `1 game` and `2,000 games`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
