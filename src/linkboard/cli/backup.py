"""`linkboard backup`."""

from pathlib import Path
from typing import Annotated

import typer

from linkboard.core.files import data_folder
from linkboard.core.text import visible


def backup(
    file: Annotated[Path, typer.Argument(help="A new file, or an earlier backup to replace.")],
    data: Annotated[Path | None, typer.Option(help="The folder that the server uses.")] = None,
) -> None:
    """Copy the web app's database to one file, even while the server runs."""
    from linkboard.server.backup import back_up
    from linkboard.server.database import FILE_NAME

    back_up(data or data_folder(), file)
    print(f"Saved {visible(str(file))}.")
    print(f"To restore it, put it in an empty data folder as {FILE_NAME}.")
