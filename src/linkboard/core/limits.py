"""Checks on the numbers that callers pass."""

import math
import numbers
from collections.abc import Callable
from typing import TypeAlias

from linkboard.core.errors import LinkboardError, quoted

Naming: TypeAlias = Callable[[str], str]
"""Turns an argument's name into what a refusal calls it: `str` in a call, `flag` in a command."""


def flag(name: str) -> str:
    """An argument's name as a command's flag: `top_level` becomes `--top-level`."""
    return f"--{name.replace('_', '-')}"


def whole_number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> int:
    """The value as an `int`, if it is a whole number within bounds."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        number = int(value)
        if low <= number <= high:
            return number
    bounds = f" from {low:,} to {high:,}" if math.isfinite(high) else ""
    raise LinkboardError(f"{name} is a whole number{bounds}, not {quoted(value)}")


def duration(name: str, value: object, longest: float) -> float:
    """The value as a `float`, if it is a positive number of seconds within the limit."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        # Comparing before converting also refuses a number too large for a float.
        is_in_range = value <= longest and not value <= 0
        if is_in_range:
            return float(value)
    raise LinkboardError(f"{name} is more than 0 and at most {longest:,}, not {quoted(value)}")
