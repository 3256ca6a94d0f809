"""Giving our other processes the designers' games that this one has loaded.

They get each file's text as it was loaded, so an edit that is made meanwhile reaches none of them.
"""

import contextlib
import functools
import json
import pickle
import runpy
import subprocess
import sys
from collections.abc import Callable
from dataclasses import astuple, replace
from itertools import starmap
from typing import IO, Any, TypeVar

from linkboard import catalog
from linkboard.core.garbage import collect_seldom

T = TypeVar("T")


def files_as_json() -> str:
    """The loaded files, for `load_from_json` in another process."""
    return json.dumps(list(map(astuple, catalog.loaded_files())))


def load_from_json(text: str) -> None:
    """Load those of the files that this process has not loaded yet."""
    for *fields, helpers in json.loads(text):
        from linkboard.catalog.plugins import GameFile
        from linkboard.compiler.own_files import Helper

        file = GameFile(*fields)
        catalog.ensure_loaded(replace(file, helpers=tuple(starmap(Helper, helpers))))


def _run(files: str, job: bytes) -> Any:
    load_from_json(files)
    return pickle.loads(job)()


def portable(job: Callable[[], T]) -> Callable[[], T]:
    """The job, in a form that any worker can run, even one that has just started.

    A `Game` cannot be unpickled before its file is loaded, and Dask's scheduler unpickles every
    task, so the job travels as bytes.
    """
    return functools.partial(_run, files_as_json(), pickle.dumps(job))


def start_module(
    name: str, *arguments: str, log: IO[bytes] | None = None
) -> subprocess.Popen[bytes]:
    """Like `python -m`, with the games loaded first. Only its standard error is kept, in `log`."""
    command, quiet = [sys.executable, "-P", "-m", __name__, name, *arguments], subprocess.DEVNULL
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=log or quiet)
    assert process.stdin
    # A process that dies before it reads is found out as any other is, by its exit.
    with contextlib.suppress(OSError), process.stdin as pipe:
        pipe.write(files_as_json().encode())
    return process


if __name__ == "__main__":
    collect_seldom()
    load_from_json(sys.stdin.read())
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
