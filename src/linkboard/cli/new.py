"""`linkboard new`, which copies the plain rules of a shipped game or an example."""

import ast
import re
import shlex
import unicodedata
from pathlib import Path
from typing import Annotated

import typer

from linkboard import catalog
from linkboard.core.errors import LinkboardError, quoted
from linkboard.core.spec import unknown
from linkboard.core.text import visible

_PACKAGE = Path(__file__).parent.parent
# A wheel has the examples among the starters. A checkout has them in a folder of their own.
_FOLDERS = (_PACKAGE / "starters", _PACKAGE.parent.parent / "examples" / "games")
_LONGEST_NAME = 32


def starters() -> dict[str, Path]:
    """The files that a designer can start from, by name."""
    return {file.stem: file for folder in _FOLDERS for file in sorted(folder.glob("*.py"))}


def _name_for(file: Path) -> str:
    """A game's name that is as near to the file's as a spec allows, and is no shipped game's."""
    unaccented = unicodedata.normalize("NFKD", file.stem).encode("ascii", "ignore").decode()
    name = "_".join(re.findall("[a-z0-9]+", unaccented.lower())) or "my_game"
    if name in catalog.NAMES or name[0].isdigit():
        name = f"my_{name}"
    return name[:_LONGEST_NAME]


def _renamed(text: str, name: str, *, like: str) -> str:
    """A game's file with another name and title, which follow its class's docstring."""
    *_, game = (node for node in ast.parse(text).body if isinstance(node, ast.ClassDef))
    docstring = game.body[0]
    lines = text.splitlines(keepends=True)
    head = lines[: docstring.end_lineno]
    rest = "".join(lines[docstring.end_lineno :])
    rest = re.sub(r"^    (name|title) = .*\n", "", rest, flags=re.MULTILINE)
    title = name.replace("_", " ").title()
    settings = [
        "\n",
        f"    # This began as {like}. Keep its designer's credit, and add your own.\n",
        f'    name = "{name}"\n',
        f'    title = "{title}"\n',
    ]
    return "".join([*head, *settings, rest.lstrip("\n")])


def _print_next_steps(file: Path, name: str, like: str) -> None:
    typed = visible(shlex.quote(str(file)))
    print(f"Wrote {typed}, a game called {name} with the rules of {like}. Edit it, and then:")
    print(f"  linkboard check {typed}")
    print(f"  linkboard serve --plugin {typed}")
    print(f"  linkboard study {typed}")
    print(f"Options follow the name, as in {typed}:swap=off. A study is quickest on a small board.")


def new(
    file: Annotated[Path, typer.Argument(help="The file to write, such as mine.py.")],
    like: Annotated[
        str, typer.Option(metavar="GAME", help=f"The game to start from: {', '.join(starters())}.")
    ],
) -> None:
    """Write a game's rules as a file of your own, to edit."""
    like = like.lower()
    if ":" in like:
        raise LinkboardError("--like takes no options: change their defaults in the new file")
    if like not in starters():
        raise LinkboardError(unknown("a game to start from", like, starters()))
    if file.suffix.lower() != ".py":
        raise LinkboardError(f"{quoted(file.name)} needs a name that ends in .py, such as mine.py")
    if not file.parent.is_dir():
        raise LinkboardError(f"there is no folder {file.parent}")

    name = _name_for(file)
    text = _renamed(starters()[like].read_text("utf-8"), name, like=like)
    try:
        with file.open("x", encoding="utf-8") as written:
            written.write(text)
    except FileExistsError:
        raise LinkboardError(f"{file} exists, and is left as it is: choose another name") from None
    _print_next_steps(file, name, like)
