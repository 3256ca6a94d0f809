"""Gives our other processes the designers' games that this process has loaded.

They get each file's text as it was loaded, so an edit that is made meanwhile reaches none of them.
"""

import functools
import json
import pickle
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from linkboard import catalog

T = TypeVar("T")


def files_as_json() -> str:
    """The loaded files, for `load_from_json` in another process."""
    return json.dumps([asdict(file) for file in catalog.loaded_files()])


def load_from_json(text: str) -> None:
    """Load each of the files that this process has not loaded yet."""
    files = json.loads(text)
    if not files:
        return
    # These are slow to import, and most processes have no designer's game.
    from linkboard.catalog.plugins import GameFile
    from linkboard.compiler.own_files import Helper

    for fields in files:
        helpers = tuple(Helper(*helper) for helper in fields.pop("helpers"))
        catalog.ensure_loaded(GameFile(**fields, helpers=helpers))


def _load_and_run(files: str, pickled_job: bytes) -> Any:
    load_from_json(files)
    job = pickle.loads(pickled_job)
    return job()


def portable(job: Callable[[], T]) -> Callable[[], T]:
    """The job, in a form that any worker can run, even one that has just started.

    A `Game` cannot be unpickled before its file is loaded, and Dask's scheduler unpickles every
    task, so the job travels as bytes.
    """
    return functools.partial(_load_and_run, files_as_json(), pickle.dumps(job))
