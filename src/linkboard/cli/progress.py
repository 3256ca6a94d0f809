"""Progress on standard error, shown only to someone at a terminal."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.progress import Progress

    from linkboard.native.cache_misses import Miss

_SECONDS_BY_UNIT = {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60}
# What a compile's line calls the entry points of each package.
_WORDS_BY_PACKAGE = {
    "engine": "the engine",
    "solver": "the solver",
    "checker": "the checker",
    "coach": "the coach",
    "learning": "the training",
}


class _Display:
    """The one live display on the terminal. Bars that are open at the same time are its lines."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._lines: Progress | None = None

    @staticmethod
    def _new_lines() -> "Progress":
        from rich import progress
        from rich.console import Console
        from rich.text import Text

        class Clock(progress.TimeRemainingColumn):
            def render(self, task: progress.Task) -> Text:
                if task.total is None:
                    return Text(f"{time.monotonic() - task.fields['began']:.0f} s")
                return super().render(task) if task.fields["has_clock"] else Text()

        return progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[remark]}", markup=False),
            Clock(),
            console=Console(stderr=True),
            transient=True,
            disable=not sys.stderr.isatty(),
            # Rich would send what is printed to the bar's stream, though it is meant for a pipe.
            redirect_stdout=sys.stdout.isatty(),
            refresh_per_second=4,
            speed_estimate_period=300,
        )

    @contextlib.contextmanager
    def line(self, title: str, total: float | None, **fields: Any) -> Iterator[Callable[..., None]]:
        """Add a line, and give the function that updates it. With no `total`, its bar pulses."""
        with self._lock:
            if self._lines is None:
                self._lines = self._new_lines()
                self._lines.start()
            lines = self._lines
            task = lines.add_task(title, total=total, **fields)
        try:
            yield lambda **changes: lines.update(task, **changes)
        finally:
            with self._lock:
                lines.remove_task(task)
                if not lines.tasks:
                    lines.stop()
                    self._lines = None


_display = _Display()


@contextlib.contextmanager
def progress_bar(
    title: str, total: float, *, has_clock: bool = True
) -> Iterator[Callable[[float, str], None]]:
    """A bar, perhaps with the time left. Call what it gives with the amount done, and a remark."""
    with _display.line(title, total, remark="", has_clock=has_clock) as update:
        yield lambda done, remark: update(completed=done, remark=remark)


class CompileProgress:
    """Handles cache misses by compiling them, with a line that counts the parts and the seconds.

    Nobody knows beforehand how many parts a command will come to need.
    """

    def __init__(self) -> None:
        self._parts = 0
        self._seconds = 0.0

    def __call__(self, miss: "Miss") -> Any:
        if not sys.stderr.isatty():
            return miss.compile_here()
        self._parts += 1
        package, _, _module = miss.module.removeprefix("linkboard.").partition(".")
        title = f"Compiling {_WORDS_BY_PACKAGE.get(package, 'the rules')}, just once"
        began = time.monotonic() - self._seconds
        with _display.line(title, total=None, remark=f"part {self._parts}", began=began):
            code = miss.compile_here()
        self._seconds = time.monotonic() - began
        return code


def spoken_seconds(seconds: float) -> str:
    """A time in a unit that suits it."""
    for unit, length in _SECONDS_BY_UNIT.items():
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.1f} s"
