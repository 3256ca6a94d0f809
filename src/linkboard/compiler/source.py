"""A designer's source code: its syntax trees, and errors that show the line at fault."""

import ast
import collections
import contextlib
import functools
import importlib.util
import inspect
import itertools
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple, TypeAlias

from linkboard.core.errors import BadRules

SOURCE = "__linkboard_source__"
"""The global in which a designer's module keeps its text, since the file may be edited later."""
MOST_SECONDS = 20
_EVENTS_A_CHECK = 100
"""How long a designer's plain Python may run before it is taken for an endless loop."""
_LONGEST_LINE_SHOWN = 200

Function: TypeAlias = ast.FunctionDef | ast.Lambda

# Python 3.11 can fail with a SystemError if two threads make syntax trees at once.
_parsing = threading.Lock()

# Text and syntax trees.


@functools.lru_cache(maxsize=64)
def parse(text: str) -> ast.Module:
    """The syntax tree of a module."""
    with _parsing:
        return ast.parse(text)


def keep_text(module: ModuleType) -> str:
    """The text of a module. It is read from the file only once, and then kept in the module."""
    if SOURCE not in vars(module):
        content = Path(module.__file__ or "").read_bytes()
        vars(module)[SOURCE] = importlib.util.decode_source(content)
    return str(vars(module)[SOURCE])


def text_of(function: FunctionType) -> str:
    """The whole text of the module in which a function is defined."""
    if kept := function.__globals__.get(SOURCE):
        return str(kept)
    lines, _ = inspect.findsource(function)
    return "".join(lines)


def _first_line(function: Function) -> int:
    """The line on which Python says that a function starts, which may be a decorator's."""
    if isinstance(function, ast.FunctionDef) and function.decorator_list:
        return function.decorator_list[0].lineno
    return function.lineno


@functools.lru_cache(maxsize=64)
def _functions_by_line(text: str) -> dict[int, list[Function]]:
    functions = collections.defaultdict(list)
    for node in ast.walk(parse(text)):
        if isinstance(node, Function):
            functions[_first_line(node)].append(node)
    return functions


def tree_of(function: FunctionType) -> Function | None:
    """The syntax tree of a function, or None if another one like it starts on the same line."""
    on_its_line = _functions_by_line(text_of(function))[function.__code__.co_firstlineno]
    kind = ast.Lambda if function.__name__ == "<lambda>" else ast.FunctionDef
    candidates = [node for node in on_its_line if isinstance(node, kind)]
    return candidates[0] if len(candidates) == 1 else None


# Errors. Below, `texts` has the text of each of the designer's files, by its path.


class Line(NamedTuple):
    """A line of a designer's file, as a message shows it."""

    file: str
    number: int
    text: str


@functools.lru_cache(maxsize=1024)
def line_of(file: str, text: str, number: int) -> Line:
    """The line of this number in the file with this path and text."""
    lines = text.split("\n")
    # A syntax error at the end of a file may be put on the line after the last.
    shown = lines[min(number, len(lines)) - 1]
    return Line(Path(file).name, number, shown.strip())


def mistake(line: Line | None, message: str, game: str) -> BadRules:
    """The error for a mistake on a line. If no line is known, it names the game."""
    if line is None:
        return BadRules(f"{game}: {message}")
    shown = line.text[:_LONGEST_LINE_SHOWN]
    return BadRules(f"{line.file}, line {line.number}: {message}\n    {shown}")


def _last_own_line(error: BaseException, texts: Mapping[str, str]) -> Line | None:
    """The innermost line of the designer's in an exception's traceback."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    for file, number in reversed(places):
        if file in texts:
            return line_of(file, texts[file], number or 1)
    return None


def _message_for(error: BaseException) -> str:
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    if message and isinstance(error, BadRules | AssertionError):
        return message
    message = f"{type(error).__name__}: {message}".removesuffix(": ")
    if isinstance(error, AttributeError):
        # The helpers read these attributes, which do not exist until `board` has returned.
        if error.name in ("_board", "_first"):
            return (
                "board cannot use the helpers. Keep cells' names, for the rules to give self.cell"
            )
        if isinstance(error.obj, frozenset):
            return f"{message}. Write cells |= {{cell}}, or -= to remove"
    return message


def mistake_behind(error: BaseException, texts: Mapping[str, str], game: str) -> BadRules:
    """The error to show for an exception that came out of a designer's plain Python."""
    return mistake(_last_own_line(error, texts), _message_for(error), game)


@contextlib.contextmanager
def blaming(texts: Mapping[str, str], game: str) -> Iterator[None]:
    """Report any exception in this block as the designer's mistake."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise mistake_behind(error, texts, game) from error


@contextlib.contextmanager
def running(texts: Mapping[str, str], game: str) -> Iterator[None]:
    """Like `blaming`, but also stop the designer's code if it runs for too long."""
    deadline = time.thread_time() + MOST_SECONDS
    events = itertools.count()

    def watch(frame: FrameType, _event: str, _argument: object) -> Any:
        if frame.f_code.co_filename not in texts:
            return None
        # Tracing only lines would miss `while True: pass`, which never starts a new one.
        frame.f_trace_opcodes = True
        # Reading the clock takes far longer than any one instruction.
        if next(events) % _EVENTS_A_CHECK == 0 and time.thread_time() > deadline:
            raise BadRules(f"this has run for {MOST_SECONDS} seconds. Is a loop endless?")
        return watch

    # There can be only one trace function, and a debugger or a coverage tool comes first.
    if sys.gettrace() is None:
        sys.settrace(watch)
    try:
        with blaming(texts, game):
            yield
    finally:
        if sys.gettrace() is watch:
            sys.settrace(None)
