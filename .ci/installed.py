"""Build the sdist and the wheel, and use them outside the checkout, as a user would.

Each dependency has the lowest version that is declared. The install is made read-only. Root
ignores that, so it is also checked that nothing was written.
"""

import contextlib
import json
import os
import re
import secrets
import stat
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import urllib.request
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXTRAS = ("dask", "openspiel", "pettingzoo")
NOISE = re.compile("Traceback|Warning")
UV = (sys.executable, "-m", "uv", "--quiet")
PIP = (sys.executable, "-m", "pip", "--quiet")


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def build(folder: Path) -> Path:
    """The wheel, built from the sdist. Both must hold every file of the package."""
    run(*UV, "build", "--out-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    (sdist,) = folder.glob("*.tar.gz")
    wanted = set(run("git", "-C", ROOT / "src", "ls-files").split())
    with zipfile.ZipFile(wheel) as zipped, tarfile.open(sdist) as tarred:
        in_sdist = {name.partition("/src/")[2] for name in tarred.getnames()}
        missing = wanted - (set(zipped.namelist()) & in_sdist)
    if missing:
        sys.exit(f"missing from the wheel or the sdist: {sorted(missing)}")
    return wheel


def call(address: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    headers = {"Content-Type": "application/json", "X-Visitor": "0" * 16}
    with urllib.request.urlopen(urllib.request.Request(address, data, headers), timeout=200) as got:
        return got.read()


def engine_moves(address: str) -> bool:
    """Span, since its first move comes from a table that must have been installed."""
    call(f"{address}/board.js")
    call(f"{address}/viewer.js")
    call(f"{address}/api/app/catalog/span/strategy")
    games = f"{address}/api/app/games"
    game_id = secrets.token_hex(8)
    call(games, {"id": game_id, "game": "span", "opponent": "engine", "player": 1, "level": 6})
    token = json.loads(call(f"{games}/{game_id}/seat", {}))["tokens"][1]
    call(f"{games}/{game_id}/engine", {"token": token, "revision": 1})
    return bool(json.loads(call(f"{address}/api/games/{game_id}"))["steps"])


def lowest_versions() -> list[str]:
    """Each bound as a pin, so that one which cannot be installed fails here."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [each for name in EXTRAS for each in project["optional-dependencies"][name]]
    return [re.sub(r">=([^,]+).*", r"==\1", each) for each in project["dependencies"] + extras]


@contextlib.contextmanager
def read_only(home: Path) -> Iterator[None]:
    (package,) = home.glob("lib/*/site-packages/linkboard")
    files = {path: path.stat() for path in [package, *package.rglob("*")]}
    for path, status in files.items():
        path.chmod(status.st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    try:
        yield
    finally:
        for path, status in files.items():
            path.chmod(status.st_mode)
    if written := set(package.rglob("*")) - files.keys():
        sys.exit(f"it wrote into its own install: {written}")


def check_server(linkboard: Path) -> None:
    command = [linkboard, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for word in server.stdout.readline().split() if "://" in word)
            if not engine_moves(address.rstrip("/")):
                sys.exit("the server's engine made no move")
        finally:
            server.terminate()


def check_commands(linkboard: Path) -> None:
    for arguments, typed, status, expected in (
        ("--help", "", 0, "study"),
        ("analyze chess", "", 2, "chess"),
        ("play span:size=2 --against level=1 --save game.lbr", "1a1\nresign\n", 0, "resignation"),
        ("show game.lbr -o game.png", "", 0, ""),
        ("show game.lbr -o game.pdf", "", 0, ""),
        ("show game.lbr -o game.html", "", 0, ""),
        ("new mine.py --like span", "", 0, "linkboard check mine.py"),
        ("new y.py --like y", "", 0, "linkboard check y.py"),
        ("show mine.py:size=2 --moves 1a1", "", 0, "Black"),
        ("study span:size=2 --player random --games 20 --workers 1", "", 0, "report.html"),
        ("match span random random --scheduler nowhere://", "", 2, "no Dask scheduler"),
    ):
        command = [linkboard, *arguments.split()]
        ended = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=300)
        said = ended.stdout + ended.stderr
        if ended.returncode != status or expected not in said or NOISE.search(said):
            sys.exit(f"linkboard {arguments} ended with status {ended.returncode}:\n{said}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
        scratch = Path(name)
        os.environ |= {"LINKBOARD_CACHE": f"{name}/cache", "LINKBOARD_DATA": f"{name}/data"}
        wheel = build(scratch / "dist")
        home = scratch / "venv"
        run(*UV, "venv", "--python", sys.executable, home)
        run(*UV, "pip", "install", "--python", home, *lowest_versions())
        for source in (wheel, f"git+{ROOT.as_uri()}"):
            run(*PIP, "--python", home, "install", "--force-reinstall", "--no-deps", source)
            with read_only(home):
                check_server(home / "bin/linkboard")
                if source == wheel:
                    check_commands(home / "bin/linkboard")
            print(f"Installed from {source}, it works.")
