"""Checks on the numbers that callers pass."""

import math
import numbers
from collections.abc import Callable
from typing import TypeAlias

from linkboard.core.errors import LinkboardError, quoted

Naming: TypeAlias = Callable[[str], str]
"""How a refusal names an argument: by `str` for a function's, or by `flag` for a command's."""


def flag(name: str) -> str:
    """Such as `--top-level`."""
    return f"--{name.replace('_', '-')}"


def whole_number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> int:
    """The value as an `int`, if it is a whole number within bounds."""
    if (
        isinstance(value, numbers.Integral)
        and not isinstance(value, bool)
        and low <= int(value) <= high
    ):
        return int(value)
    bounds = f" from {low:,} to {high:,}" if math.isfinite(high) else ""
    raise LinkboardError(f"{name} is a whole number{bounds}, not {quoted(value)}")


def duration(name: str, value: object, longest: float) -> float:
    """The value as a `float`, if it is a positive number of seconds within the limit."""
    if (
        isinstance(value, numbers.Real)
        and not isinstance(value, bool)
        and value <= longest
        and not value <= 0
    ):
        return float(value)
    raise LinkboardError(f"{name} is more than 0 and at most {longest:,}, not {quoted(value)}")
