"""Mistakes that Python accepts, and that would leave a rule out of a game with no word said."""

import ast
import difflib
import inspect
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from linkboard.rules import Choice, Rules

_COLOR_OR_CELL = re.compile(r"black|white|\d?[a-z]\d+")


def misspelt(
    attributes: Mapping[str, object], nodes: Collection[ast.AST], known: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Each attribute that nothing reads and that is like a `known` one, with what to say."""
    read = {getattr(node, "attr", getattr(node, "id", None)) for node in nodes if _is_read(node)}
    for name, value in attributes.items():
        is_method = inspect.isfunction(value)
        alike = [one for one in known if inspect.isfunction(getattr(Rules, one, 0)) == is_method]
        near = difflib.get_close_matches(name, alike, 1, 0.6 if is_method else 0.8)
        near = ["judge"] if is_method and "winner" in name else near
        if near and name not in (*known, *read):
            yield name, f"nothing uses {name}. Did you mean {near[0]}?"


def _is_read(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Load)


def _operands(node: ast.AST) -> list[ast.expr]:
    sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
    return [part for side in sides for part in getattr(side, "elts", [side])]


def _text_of(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def never_equal(
    attributes: Mapping[str, object], nodes: Collection[ast.AST], words: Sequence[str]
) -> Iterator[tuple[ast.AST, str]]:
    """Each string that is compared with something which cannot be that string."""
    compared = {part for node in nodes for part in _operands(node)}
    elsewhere = [_text_of(node) for node in nodes if node not in compared]
    for parts in map(_operands, nodes):
        options = [attributes.get(getattr(part, "attr", "")) for part in parts]
        choices = next((own.choices for own in options if isinstance(own, Choice)), None)
        for part, text in ((part, _text_of(part)) for part in parts):
            if text and choices and text not in choices:
                yield part, f"{text!r} is not one of the choices: {', '.join(choices)}"
            elif text and _COLOR_OR_CELL.fullmatch(text):
                if elsewhere.count(text) <= ("colors" in attributes and text.isalpha()):
                    advice = 'A colour is 0 for the starter or 1, and a cell is self.cell("a1")'
                    yield part, f"nothing is ever equal to {text!r}. {advice}"
            elif text and text not in elsewhere:
                for word in difflib.get_close_matches(text, words, 1):
                    yield part, f"nothing is ever equal to {text!r}. Did you mean {word!r}?"


def _conditions(node: ast.AST) -> Sequence[ast.expr]:
    match node:
        case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
            return [test]
        case ast.BoolOp(_, parts) | ast.comprehension(ifs=parts):
            return parts
    return ()


def always_true(
    attributes: Mapping[str, object], nodes: Collection[ast.AST]
) -> Iterator[tuple[ast.AST, str]]:
    """Each `Choice` that is tested as if "off" were false."""
    for test in (test for node in nodes for test in _conditions(node)):
        if isinstance(attributes.get(name := getattr(test, "attr", "")), Choice):
            yield test, f"{name} is a word, so it is always true. Use ==, or a rules.Switch"
