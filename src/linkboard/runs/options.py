"""The options that every long run takes."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RunOptions:
    """Where the work is done and kept. None of these changes the results."""

    workers: int = 1
    scheduler: str | None = None
    """The address of a Dask scheduler, whose cluster then takes the place of the `workers`."""
    folder: Path | None = None
    """Where the run keeps its work. Without a folder it cannot resume."""
