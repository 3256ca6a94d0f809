"""The options that every long run takes."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RunOptions:
    """Where the work is done and kept. None of it changes the results."""

    workers: int = 1
    scheduler: str | None = None
    folder: Path | None = None
