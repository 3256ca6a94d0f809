"""A designer's text: its syntax trees, its lines, and what to say of a mistake in them."""

import ast
import collections
import contextlib
import functools
import importlib.util
import inspect
import sys
import threading
import time
import traceback
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple, TypeAlias

from linkboard.core.errors import BadRules

SOURCE = "__linkboard_source__"
"""The global in which a designer's module keeps its text, since its file may since have changed."""
MOST_SECONDS = 20

Function: TypeAlias = ast.FunctionDef | ast.Lambda

# Python 3.11 can fail with a SystemError if two threads make syntax trees at once.
_parsing = threading.Lock()

_IN_BOARD = "Make a constant at the top of the file, or in board()"
_INSTEAD: dict[type, str] = {
    ast.Dict: f"a dictionary cannot be made here. Use a list by cell, or a set. {_IN_BOARD}",
    ast.DictComp: f"a dictionary cannot be made here. Use a list by cell, or a set. {_IN_BOARD}",
    ast.JoinedStr: "strings cannot be built: write each one out whole",
    ast.Slice: "a slice cannot be compiled: loop over a range of indices",
    ast.Starred: "* compiles only inside [ ] or { }: write the items out",
    ast.Yield: "yield cannot be compiled: return a set or a list",
    ast.YieldFrom: "yield cannot be compiled: return a set or a list",
    ast.Try: "try cannot be compiled: test first, with if",
    ast.Match: "match cannot be compiled: write if and elif",
    ast.Global: "rules cannot change a global. Give the class an attribute, and set self.name",
    ast.Nonlocal: "nonlocal cannot be compiled: return the new value",
    ast.Import: "an import goes at the top of the file",
    ast.ImportFrom: "an import goes at the top of the file",
    ast.Delete: "del cannot be compiled: write items.pop(), or cells -= {cell}",
}
_UNCOMPILED = "runs only uncompiled. Take it out, or start with: linkboard --uncompiled"
_CALLS = {
    "print": f"print {_UNCOMPILED}",
    "breakpoint": f"breakpoint {_UNCOMPILED}",
    "tuple": "tuple cannot be compiled: write list",
    "dict": _INSTEAD[ast.Dict],
}


class Line(NamedTuple):
    """A place in a designer's file."""

    file: str
    number: int
    text: str


def mistake(line: Line | None, message: str, game: str) -> BadRules:
    """The error for a mistake on a line, or else somewhere in a game."""
    if line is None:
        return BadRules(f"{game}: {message}")
    return BadRules(f"{line.file}, line {line.number}: {message}\n    {line.text[:200]}")


def mistake_behind(error: BaseException, texts: Mapping[str, str], game: str) -> BadRules:
    """An exception from a designer's code, put at the last line of theirs that it came through."""
    places = [(at.filename, at.lineno) for at in traceback.extract_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError):
        places, message = [*places, (error.filename or "", error.lineno)], error.msg
    lines = [line_of(file, texts[file], at or 1) for file, at in places if file in texts]
    if not (message and isinstance(error, BadRules | AssertionError)):
        message = f"{type(error).__name__}: {message}".removesuffix(": ")
    if isinstance(error, AttributeError) and isinstance(error.obj, frozenset):
        message += ". Write cells |= {cell}, or -= to remove"
    if isinstance(error, AttributeError) and error.name in ("_board", "_first"):
        message = "board cannot use the helpers. Keep cells' names, for the rules to give self.cell"
    return mistake(lines[-1] if lines else None, message, game)


@contextlib.contextmanager
def blaming(texts: Mapping[str, str], game: str) -> Iterator[None]:
    """Any error in this block is the designer's mistake."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise mistake_behind(error, texts, game) from error


@contextlib.contextmanager
def running(texts: Mapping[str, str], game: str) -> Iterator[None]:
    """Run a designer's plain Python. An error, or a loop that does not end, is their mistake."""
    deadline = time.thread_time() + MOST_SECONDS

    def watch(frame: FrameType, _event: str, _argument: object) -> Any:
        if frame.f_code.co_filename not in texts:
            return None
        # A loop of one instruction starts no new line.
        frame.f_trace_opcodes = True
        if time.thread_time() > deadline:
            raise BadRules(f"this has run for {MOST_SECONDS} seconds. Is a loop endless?")
        return watch

    # A debugger or a coverage tool keeps its place.
    sys.settrace(sys.gettrace() or watch)
    try:
        with blaming(texts, game):
            yield
    finally:
        if sys.gettrace() is watch:
            sys.settrace(None)


def instead_of_syntax(node: ast.AST) -> str:
    """What to write in place of a kind of statement or expression."""
    usual = "this cannot be compiled. Rules have if, for, while, numbers, sets, lists and tuples"
    return _INSTEAD.get(type(node), usual)


def instead_of_call(function: object) -> str:
    """What to write in place of a call."""
    name = getattr(function, "__name__", type(function).__name__)
    owner = type(getattr(function, "__self__", None)).__name__
    if "random" in f"{owner} {getattr(function, '__module__', '')}".lower():
        return "rules have no chance in them. Draw the board from a Number option, in board()"
    if owner == "list":
        return "a list of the class cannot grow. To remember cells, use a set"
    return _CALLS.get(
        name,
        f"{name} cannot be compiled. Call the helpers on self, or a plain function of this file. "
        "Anything else can be worked out once, in board()",
    )


@functools.lru_cache(maxsize=64)
def parse(text: str) -> ast.Module:
    """A module's syntax tree."""
    with _parsing:
        return ast.parse(text)


def keep_text(module: ModuleType) -> str:
    """A module's text, which it holds from now on."""
    if SOURCE not in vars(module):
        vars(module)[SOURCE] = importlib.util.decode_source(
            Path(module.__file__ or "").read_bytes()
        )
    return str(vars(module)[SOURCE])


def text_of(function: FunctionType) -> str:
    """The whole text of the module in which a function is defined."""
    own = function.__globals__.get(SOURCE)
    return str(own or "".join(inspect.findsource(function)[0]))


@functools.lru_cache(maxsize=64)
def _functions_in(text: str) -> dict[int, list[Function]]:
    """By the line on which each starts."""
    found = collections.defaultdict(list)
    for node in ast.walk(parse(text)):
        if isinstance(node, Function):
            found[[*getattr(node, "decorator_list", ()), node][0].lineno].append(node)
    return found


def tree_of(function: FunctionType) -> Function | None:
    """A function's syntax tree; None if it shares its line with another."""
    found = _functions_in(text_of(function))[function.__code__.co_firstlineno]
    kind = ast.Lambda if function.__name__ == "<lambda>" else ast.FunctionDef
    alike = [node for node in found if isinstance(node, kind)]
    return alike[0] if len(alike) == 1 else None


@functools.lru_cache(maxsize=1024)
def line_of(file: str, text: str, number: int) -> Line:
    """A line of a module, to show in a message."""
    lines = text.split("\n")
    return Line(Path(file).name, number, lines[min(number, len(lines)) - 1].strip())


def assignments_in(nodes: Iterable[ast.AST]) -> collections.Counter[str]:
    """How many places give each name of one scope a value."""
    counts, waiting = collections.Counter[str](), list(nodes)
    while waiting:
        node = waiting.pop()
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                counts[name] += 1
            case ast.AugAssign(ast.Name(name)):
                counts[name] += 1
        if not isinstance(node, Function | ast.SetComp | ast.ListComp | ast.GeneratorExp):
            waiting += ast.iter_child_nodes(node)
    return counts
