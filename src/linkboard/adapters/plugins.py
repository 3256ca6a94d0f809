"""Giving our other processes the designers' games that this one has loaded.

They get each file's text as it was loaded, so an edit that is made meanwhile reaches none of them.
"""

import functools
import json
import pickle
from collections.abc import Callable
from dataclasses import astuple, replace
from itertools import starmap
from typing import Any, TypeVar

from linkboard import catalog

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
