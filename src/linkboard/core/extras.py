"""Optional dependencies."""

import importlib

from linkboard.core.errors import LinkboardError


class MissingExtra(LinkboardError, ImportError):
    """A feature whose extra is not installed."""


def require(module: str, extra: str) -> None:
    """Refuse, with the line that installs it, unless a module can be imported."""
    try:
        importlib.import_module(module)
    except ImportError:
        line = f'pip install "linkboard[{extra}]"'
        raise MissingExtra(f"this needs the extra {extra}. Install it with: {line}") from None
