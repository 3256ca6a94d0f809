"""How `.lbr` text spells tags, turns and comments."""

import re

from linkboard.core.errors import BadRecord, quoted
from linkboard.core.text import HIDDEN

FORMAT = "1"
OPEN_TURN = ",..."
"""What follows the steps of a turn that is not finished."""
DERIVED_TAGS = ("Format", "Game", "Setup", "ToMove", "Result", "Termination")
"""Tags that are written from the game itself, whatever a record's `tags` say."""
TAG_NAME = r"[A-Za-z][A-Za-z0-9_-]*"
START = re.compile(rf'\[\s*+{TAG_NAME}\s*+["“]')
"""The start of a tag, by which the format is recognised."""

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)


def check_tag_name(name: str) -> None:
    """Refuse a name that could not be read back from `.lbr` text."""
    if not re.fullmatch(TAG_NAME, name):
        raise BadRecord(f"a tag's name is letters and digits, not {quoted(name)}")


def turn_text(steps: list[str], is_open: bool) -> str:
    """A turn as records write it. `end` is left out, unless it is the turn's only step."""
    written = [step for step in steps if step != "end"] or steps
    return ",".join(written) + (OPEN_TURN if is_open else "")


def escape(text: str, closer: str) -> str:
    """Escape text that `closer` will end: a quote for a tag's value, or a brace for a comment.

    A comment keeps its line breaks as they are.
    """

    def escaped(match: re.Match[str]) -> str:
        character = match.group()
        if character == "\n":
            return character if closer == "}" else "\\n"
        if character in ("\\", closer):
            return f"\\{character}"
        return f"\\u{ord(character):04x}"

    return re.sub(f"[\\\\{closer}\n{HIDDEN}]", escaped, text)


def unescape(text: str) -> str:
    """The inverse of `escape`. A backslash that escapes nothing, as in a typed path, is kept."""

    def unescaped(match: re.Match[str]) -> str:
        code = match.group(1)
        if len(code) > 1:
            return chr(int(code.removeprefix("u"), 16))
        if code == "n":
            return "\n"
        if code in ("\\", '"', "}"):
            return code
        return match.group()

    return _ESCAPE.sub(unescaped, text)
