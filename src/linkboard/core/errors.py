"""Every refusal that Linkboard makes."""

_LONGEST_QUOTATION = 48


class LinkboardError(ValueError):
    """Input that Linkboard refuses. The message says why, in a player's words."""


class IllegalMove(LinkboardError):
    """A step that the rules do not allow here. The game is unchanged."""


class BadSpec(LinkboardError):
    """A game's name, options or setup position, from which no game can be made."""


class NotLoaded(BadSpec):
    """A game that nobody has loaded here, or not in the version that is asked for."""


class OptionConflict(BadSpec):
    """Options that rule each other out. `plain` says so to someone who chose them from menus."""

    def __init__(self, message: str, plain: str = "") -> None:
        super().__init__(message)
        self.plain = plain


class BadRules(LinkboardError):
    """A mistake in a designer's file. The message has the line, and what to write instead."""


class BadRecord(LinkboardError):
    """A file that cannot be read or written as a game record."""


class UnnamedGame(BadRecord):
    """A record that can be read only once its game is given."""


def quoted(text: object) -> str:
    """Someone's input as a message shows it: short, on one line and with no control codes."""
    # A text may be huge, so it is cut before it is escaped.
    shown = repr(text[:200] if isinstance(text, str) else text)
    if len(shown) <= _LONGEST_QUOTATION:
        return shown
    closing_mark = shown[-1]
    return f"{shown[: _LONGEST_QUOTATION - 4]}…{closing_mark}"
