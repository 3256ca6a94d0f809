"""Progress on standard error, shown only to someone at a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress_bar(
    title: str, total: float, has_clock: bool = True
) -> Iterator[Callable[[float, str], None]]:
    """A bar, perhaps with the time left. Call what it gives with the amount done, and a remark."""
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[remark]}", markup=False),
        *[progress.TimeRemainingColumn()] * has_clock,
    )
    with progress.Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
        refresh_per_second=4,
        speed_estimate_period=300,
    ) as bar:
        task = bar.add_task(title, total=total, remark="")
        yield lambda done, remark: bar.update(task, completed=done, remark=remark)


def spoken_seconds(seconds: float) -> str:
    """A time in a unit that suits it."""
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.1f} s"
