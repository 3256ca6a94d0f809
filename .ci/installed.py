"""Build the sdist and the wheel, install them outside the checkout, and play through the server.

The install is made read-only. Root ignores that, so it is also checked that nothing was written.
"""

import json
import os
import secrets
import stat
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def build(folder: Path) -> Path:
    """The wheel, built from the sdist. Both must hold every file of the package."""
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    (wheel,), (sdist,) = folder.glob("*.whl"), folder.glob("*.tar.gz")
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
    games, game_id = f"{address}/api/app/games", secrets.token_hex(8)
    call(games, {"id": game_id, "game": "span", "opponent": "engine", "player": 1, "level": 6})
    token = json.loads(call(f"{games}/{game_id}/seat", {}))["tokens"][1]
    call(f"{games}/{game_id}/engine", {"token": token, "revision": 1})
    return bool(json.loads(call(f"{address}/api/games/{game_id}"))["steps"])


def check(source: object, home: Path, scratch: Path) -> None:
    run(home / "bin/pip", "install", "--quiet", "--force-reinstall", "--no-deps", source)
    (package,) = home.glob("lib/*/site-packages/linkboard")
    files = {path: path.stat() for path in [package, *package.rglob("*")]}
    for path, status in files.items():
        path.chmod(status.st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    command = [
        home / "bin/linkboard",
        "serve",
        "--port",
        "0",
        "--no-browser",
        "--data",
        scratch / "data",
    ]
    settings = os.environ | {"LINKBOARD_CACHE": str(scratch / "cache")}
    with subprocess.Popen(
        command, cwd=scratch, env=settings, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(word for word in server.stdout.readline().split() if "://" in word)
            moved = engine_moves(address.rstrip("/"))
        finally:
            server.terminate()
    written = set(package.rglob("*")) - files.keys()
    for path, status in files.items():
        path.chmod(status.st_mode)
    if written or not moved:
        sys.exit(f"from {source}: wrote {written}" if moved else f"from {source}: no engine move")
    print(f"Installed from {source}: it serves, and the engine moves.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        wheel, home = build(scratch / "dist"), scratch / "venv"
        run(sys.executable, "-m", "venv", home)
        run(home / "bin/pip", "install", "--quiet", "--no-compile", wheel)
        check(wheel, home, scratch)
        check(f"git+{ROOT.as_uri()}", home, scratch)
