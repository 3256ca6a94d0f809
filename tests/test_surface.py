"""The surface changes only on purpose: `python -m tests.test_surface > tests/surface.txt`."""

import dataclasses
import inspect
import re

import typer

import linkboard as lb
from linkboard.cli.main import app
from linkboard.server.routes import games
from tests.support import ROOT


def call_of(name, function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return f"{name}{inspect.Signature(bare)}"


def members_of(name, kind):
    if issubclass(kind, Exception):
        yield f"{name} is a {kind.__base__.__name__}"
        return
    yield call_of(name, kind)
    fields = {f.name for f in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    for member in sorted(fields | {own for own in vars(kind) if not own.startswith("_")}):
        found = getattr(kind, member, None)
        yield call_of(f"{name}.{member}", found) if callable(found) else f"{name}.{member}"


def surface():
    public = {name: getattr(lb, name) for name in lb.__all__ if name != "rules"}
    public |= {f"rules.{name}": getattr(lb.rules, name) for name in lb.rules.__all__}
    for name, found in public.items():
        yield from members_of(name, found) if inspect.isclass(found) else [call_of(name, found)]
    for name, command in typer.main.get_command(app).commands.items():
        yield " ".join(["linkboard", name, *(flag for p in command.params for flag in p.opts)])
    for info in lb.games():
        yield f"{info.name}:" + ",".join(f"{o.name}={o.default or ''}" for o in info.options)
    for route in games.router.routes:
        yield f"{' '.join(route.methods)} /api/games{route.path}"


def test_the_surface_is_the_one_that_is_listed():
    assert list(surface()) == (ROOT / "tests/surface.txt").read_text("utf-8").splitlines()


def test_what_was_released_is_still_there():
    """A command may gain flags, a function keywords with defaults, and a game options that its
    spec leaves out unless they are given. The rest stays as it was."""
    current = list(surface())
    for line in (ROOT / "tests/frozen/surface.txt").read_text("utf-8").splitlines():
        is_command = line.startswith("linkboard ")
        keywords = r"(, \w+=[^,]+)+\)"
        more = r" .*" if is_command else keywords if "*, " in line else r", \*" + keywords
        stem = re.escape(line if is_command else line[:-1])
        if re.fullmatch(r"\w+:\S+", line):
            stem, more = re.escape(line), r"(,\w+=)+"
        assert any(now == line or re.fullmatch(stem + more, now) for now in current)


if __name__ == "__main__":
    print(*surface(), sep="\n")
