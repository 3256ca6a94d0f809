"""Finds mistakes that Python accepts, and that would silently leave a rule out of a game.

Each function is given the `attributes` of the designer's class by name, and all the `nodes` of the
syntax trees of the game's files. It yields each thing that is at fault, with a message.
"""

import ast
import collections
import difflib
import inspect
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from linkboard.rules import Choice, MovingRules, Number, Switch

_COLOR_OR_CELL_NAME = re.compile(r"black|white|\d?[a-z]\d+")
# How alike two names must be, from 0 to 1, for one to be taken for a misspelling of the other.
_METHODS_ALIKE = 0.6
_SETTINGS_ALIKE = 0.8


def _names_read(nodes: Collection[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
                yield name


def _name_meant(name: str, known: Sequence[str], *, is_method: bool) -> str | None:
    if is_method and "winner" in name:
        return "judge"
    same_kind = [
        other
        for other in known
        if inspect.isfunction(getattr(MovingRules, other, None)) == is_method
    ]
    cutoff = _METHODS_ALIKE if is_method else _SETTINGS_ALIKE
    similar = difflib.get_close_matches(name, same_kind, n=1, cutoff=cutoff)
    return similar[0] if similar else None


def misspelt(
    attributes: Mapping[str, object], nodes: Collection[ast.AST], known: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Each attribute that nothing reads, and whose name is like one of the `known` ones."""
    used = {*known, *_names_read(nodes)}
    for name, value in attributes.items():
        if name in used:
            continue
        if meant := _name_meant(name, known, is_method=inspect.isfunction(value)):
            yield name, f"nothing uses {name}. Did you mean {meant}?"


def unused_targets(
    attributes: Mapping[str, object], nodes: Collection[ast.AST]
) -> Iterator[tuple[str, str]]:
    """The method that makes stones move, in a class whose stones do not."""
    if inspect.isfunction(attributes.get("targets")) and "targets" not in _names_read(nodes):
        yield "targets", "nothing uses targets. For stones that move, extend rules.MovingRules"


def _compared_in(node: ast.AST) -> list[ast.expr]:
    """The operands of a node if it is a comparison. Those of `x in (a, b)` are `x`, `a` and `b`."""
    if not isinstance(node, ast.Compare):
        return []
    operands = []
    for side in (node.left, *node.comparators):
        if isinstance(side, ast.Tuple | ast.List | ast.Set):
            operands += side.elts
        else:
            operands.append(side)
    return operands


def _string_in(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _why_never(option: object, value: object) -> str | None:
    """Why an option can never have this value, if that is so."""
    match option, value:
        case Choice(), str() | int() if value not in option.choices:
            return f"{value!r} is not one of the choices: {', '.join(map(repr, option.choices))}"
        case Switch(), str():
            return f"the rules read a Switch as True or False, and never as {value!r}"
        case Number(), str():
            return f"the rules read a Number as a whole number, and never as {value!r}"
    return None


def impossible_options(
    attributes: Mapping[str, object], nodes: Collection[ast.AST], *, only_words: bool
) -> Iterator[tuple[ast.AST, str]]:
    """Each constant that is compared with an option which can never have that value.

    With `only_words`, it yields just the strings that are compared with a `Choice`.
    """
    for node in nodes:
        match node:
            case ast.Compare(ast.Attribute(ast.Name("self"), name), _, [_]) | ast.Compare(
                _, _, [ast.Attribute(ast.Name("self"), name)]
            ):
                constants = (part for part in _compared_in(node) if isinstance(part, ast.Constant))
                for constant in constants:
                    option = attributes.get(name)
                    is_word = isinstance(option, Choice) and isinstance(constant.value, str)
                    if (why := _why_never(option, constant.value)) and (is_word or not only_words):
                        yield constant, why


def never_equal(
    attributes: Mapping[str, object], nodes: Collection[ast.AST], words: Sequence[str]
) -> Iterator[tuple[ast.AST, str]]:
    """Each string that is compared with something that can never be that string."""
    compared = {operand for node in nodes for operand in _compared_in(node)}
    # A string that also stands outside a comparison may get into a variable from there.
    other_uses = collections.Counter(_string_in(node) for node in nodes if node not in compared)
    if "colors" in attributes:
        # The setting `colors` names both colours, but puts neither into a variable.
        other_uses -= collections.Counter(["black", "white"])

    for node in nodes:
        text = _string_in(node)
        is_only_compared = node in compared and not other_uses[text]
        if text and is_only_compared and (advice := _instead_of_string(text, words)):
            yield node, f"nothing is ever equal to {text!r}. {advice}"


def _instead_of_string(text: str, words: Sequence[str]) -> str | None:
    if _COLOR_OR_CELL_NAME.fullmatch(text):
        return 'A colour is 0 for the starter or 1, and a cell is self.cell("a1")'
    similar = difflib.get_close_matches(text, words, n=1)
    return f"Did you mean {similar[0]!r}?" if similar else None


def _conditions_in(node: ast.AST) -> Sequence[ast.expr]:
    match node:
        case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
            return [test]
        case ast.BoolOp(_, tests) | ast.comprehension(ifs=tests):
            return tests
    return ()


def always_true(
    attributes: Mapping[str, object], nodes: Collection[ast.AST]
) -> Iterator[tuple[ast.AST, str]]:
    """Each `Choice` that is used as a condition, as if the word "off" were false."""
    for node in nodes:
        for test in _conditions_in(node):
            if isinstance(test, ast.Attribute) and isinstance(attributes.get(test.attr), Choice):
                advice = "Use ==, or a rules.Switch"
                yield test, f"{test.attr} is a word, so it is always true. {advice}"
