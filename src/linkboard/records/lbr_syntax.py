"""What the reader and the writer of `.lbr` text share."""

import re

from linkboard.core.text import HIDDEN

FORMAT = "1"
OPEN_TURN = ",..."
RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}
NO_RESULT = "*"
DERIVED_TAGS = ("Format", "Game", "Setup", "ToMove", "Result", "Termination")
"""Tags that are written from the game itself, whatever a record's `tags` say."""
TAG_NAME = r"[A-Za-z][A-Za-z0-9_-]*"

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)


def escape(text: str, closer: str) -> str:
    """Text made safe to stand before `closer`. Only a comment keeps its line breaks as they are."""

    def escaped(match: re.Match[str]) -> str:
        character = match.group()
        if character == "\n":
            return character if closer == "}" else "\\n"
        return f"\\{character}" if character in ("\\", closer) else f"\\u{ord(character):04x}"

    return re.sub(f"[\\\\{closer}\n{HIDDEN}]", escaped, text)


def unescape(text: str) -> str:
    """The inverse of `escape`. A backslash that escapes nothing, as in a typed path, is kept."""

    def plain(match: re.Match[str]) -> str:
        code = match.group(1)
        if len(code) > 1:
            return chr(int(code[1:], 16))
        return "\n" if code == "n" else code if code in '\\"}' else match.group()

    return _ESCAPE.sub(plain, text)
