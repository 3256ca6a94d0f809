"""Optional dependencies."""

import importlib.util
import sys

from linkboard.core.errors import LinkboardError


class MissingExtra(LinkboardError, ImportError):
    """A feature whose extra is not installed."""


def _install_line(extra: str) -> str:
    """The line names this Python, where Linkboard is installed already.

    A bare `pip` may belong to another Python, which would look for Linkboard on PyPI.
    """
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if importlib.util.find_spec("pip"):
        return f'{python} -m pip install "linkboard[{extra}]"'
    # The environments that uv makes have no pip.
    return f'uv pip install "linkboard[{extra}]" --python {python}'


def require(module: str, extra: str) -> None:
    """Refuse, with the line that installs it, unless a module can be imported."""
    try:
        importlib.import_module(module)
    except ImportError:
        line = _install_line(extra)
        raise MissingExtra(f"this needs the extra {extra}. Install it with: {line}") from None
