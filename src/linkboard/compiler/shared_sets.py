"""Finds a set that is changed in place while it has two names.

Python would show the change under both names. Compiled code copies a set when it gets a second
name, so the rules would not play as they read. This looks at the syntax of one function, and so
finds the usual cases and not all. `linkboard check` finds the rest, by playing both ways.
"""

import ast
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from linkboard.compiler import prelude, source

_SET_OPERATORS = (ast.BitOr, ast.BitAnd, ast.BitXor, ast.Sub)


class _Sharing(NamedTuple):
    """After a statement such as `other = name`, both hold the same object."""

    name: str
    other_name: str | None
    """None if the object was put into an attribute or a list."""


def _in_running_order(statements: Sequence[ast.AST]) -> list[ast.AST]:
    """Every node, sorted by where it ends. Code with no loops finishes them in that order."""
    nodes = [node for top in statements for node in ast.walk(top) if hasattr(node, "end_lineno")]
    return sorted(nodes, key=lambda node: (vars(node)["end_lineno"], vars(node)["end_col_offset"]))


def _is_mutable_set(value: ast.expr) -> bool:
    """Whether an expression makes a `set`. The helpers give frozen sets, which nothing changes."""
    match value:
        case ast.Set() | ast.SetComp() | ast.Call(ast.Name("set")):
            return True
    return False


def _name_changed_by(node: ast.AST, mutable: Collection[str]) -> str | None:
    """The name of the set that a node changes in place. `|=` does so only to a `mutable` one."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(name), method)) if method in prelude.SET_CHANGES:
            return name
        case ast.AugAssign(ast.Name(name), operator) if isinstance(operator, _SET_OPERATORS):
            return name if name in mutable else None
    return None


def _sharing_in(statement: ast.stmt) -> _Sharing | None:
    match statement:
        case ast.Assign([ast.Name(other_name)], ast.Name(name)) if other_name != name:
            return _Sharing(name, other_name)
        case ast.Assign([ast.Attribute() | ast.Subscript()], ast.Name(name)):
            return _Sharing(name, other_name=None)
        case ast.Expr(ast.Call(ast.Attribute(_, "append"), [ast.Name(name)])):
            return _Sharing(name, other_name=None)
    return None


def _sharing_matters(sharing: _Sharing, later: Sequence[ast.stmt], *, is_mutable: bool) -> bool:
    """Whether later code changes the set through one name, and then uses it through the other.

    Once either name is given a new value, nothing is shared any more.
    """
    names = {name for name in sharing if name is not None}
    mutable = names if is_mutable else set()
    nodes = _in_running_order(later)
    augmented = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    out_of_date = set[str]()
    for node in nodes:
        changed = _name_changed_by(node, mutable)
        if changed in names:
            if sharing.other_name is None:
                # Any code may read an attribute or a list, so we assume that some does.
                return True
            out_of_date |= names - {changed}
        elif isinstance(node, ast.Name) and node.id in names:
            if isinstance(node.ctx, ast.Store) and node not in augmented:
                return False
            if node.id in out_of_date:
                return True
    return False


def _rest_of_block(function: source.Function) -> dict[ast.stmt, list[ast.stmt]]:
    """For each statement of a function, the statements that follow it in its own block."""
    following = {}
    for node in ast.walk(function):
        for _, block in ast.iter_fields(node):
            if not isinstance(block, list):
                continue
            for index, statement in enumerate(block):
                if isinstance(statement, ast.stmt):
                    following[statement] = block[index + 1 :]
    return following


def _second_names(function: source.Function) -> Iterator[ast.stmt]:
    """Each statement that gives a second name to a set that is changed later."""
    following = _rest_of_block(function)
    mutable = set[str]()
    for statement in sorted(following, key=lambda statement: statement.lineno):
        sharing = _sharing_in(statement)
        if sharing is not None:
            is_mutable = sharing.name in mutable
            if _sharing_matters(sharing, following[statement], is_mutable=is_mutable):
                yield statement
        match statement:
            case ast.Assign([ast.Name(name)], value) if _is_mutable_set(value):
                mutable.add(name)
            case ast.Assign([ast.Name(name)]):
                mutable.discard(name)


def _is_read(name: str, nodes: Sequence[ast.AST]) -> bool:
    return any(
        isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load)
        for node in nodes
    )


def _changes_for_the_caller(function: ast.FunctionDef) -> Iterator[ast.stmt]:
    """Each `|=` or the like on a parameter that is never read again, so is meant for the caller."""
    loops = [node for node in ast.walk(function) if isinstance(node, ast.For | ast.While)]
    parameters = {parameter.arg for parameter in function.args.args}
    nodes = _in_running_order([function])
    for index, node in enumerate(nodes):
        if not isinstance(node, ast.AugAssign):
            continue
        name = _name_changed_by(node, parameters)
        may_be_a_number = isinstance(node.op, ast.Sub) and not _is_mutable_set(node.value)
        if name is None or may_be_a_number:
            continue
        in_next_round = _in_running_order([loop for loop in loops if node in ast.walk(loop)])
        if not _is_read(name, [*nodes[index:], *in_next_round]):
            yield node


def shared_sets(function: source.Function) -> Iterator[tuple[ast.stmt, str]]:
    """Each statement of a function that is at fault, with a message."""
    for statement in _second_names(function):
        yield statement, "two names cannot share a set that is changed later: copy it with set()"
    for node in ast.walk(function):
        if isinstance(node, ast.FunctionDef):
            message = "a function cannot change the set that it is given: return the new one"
            for statement in _changes_for_the_caller(node):
                yield statement, message
