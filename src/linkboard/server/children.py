"""Running one of our modules in a process that ends with the server, even one that is killed.

The server writes the designers' files that it has loaded to the child's standard input, and then
keeps that pipe open. The child ends as soon as the pipe closes, which the server's death does too.
"""

import contextlib
import os
import runpy
import subprocess
import sys
import threading
from typing import IO

from linkboard.adapters.plugins import files_as_json, load_from_json
from linkboard.core.garbage import collect_seldom


class Child:
    """Like `python -m`, with the games loaded first. Only its standard error is kept, in `log`."""

    def __init__(self, module: str, *arguments: str, log: IO[bytes] | None = None) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log or subprocess.DEVNULL,
        )
        assert self._process.stdin
        self._lifeline = self._process.stdin
        self.pid = self._process.pid
        # If the process has died already, `is_running` will say so.
        with contextlib.suppress(OSError):
            self._lifeline.write(f"{files_as_json()}\n".encode())
            self._lifeline.flush()

    @property
    def is_running(self) -> bool:
        """Whether the process has yet to end."""
        return self._process.poll() is None

    def close(self) -> None:
        """End the process, if it still runs."""
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._lifeline.close()


def _end_with(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(1)


def _run_as_child() -> None:
    files = sys.stdin.buffer.readline().decode()
    # On Windows, a read that waits on the standard input itself would block the loading of DLLs.
    lifeline = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    threading.Thread(target=_end_with, args=[lifeline], daemon=True).start()
    collect_seldom()
    load_from_json(files)
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _run_as_child()
