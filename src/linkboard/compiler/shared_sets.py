"""Finding a set that is changed in place while it has two names.

Python would change it under both. Compiled code copies a set when it is given a second name, so
the rules would play otherwise than they read.
"""

import ast
from collections.abc import Iterator, Sequence

from linkboard.compiler import prelude, source

_IN_PLACE = (ast.BitOr, ast.BitAnd, ast.BitXor, ast.Sub)


def _in_order(statements: Sequence[ast.AST]) -> list[ast.AST]:
    """The nodes by where they end, which is the order in which a plain block runs them."""
    nodes = [node for top in statements for node in ast.walk(top) if hasattr(node, "end_lineno")]
    return sorted(nodes, key=lambda node: (vars(node)["end_lineno"], vars(node)["end_col_offset"]))


def _is_new_set(value: ast.expr) -> bool:
    """The helpers give frozen sets, for which `|=` makes another in Python too."""
    match value:
        case ast.Set() | ast.SetComp() | ast.Call(ast.Name("set")):
            return True
    return False


def _changed_by(node: ast.AST, changeable: set[str]) -> str | None:
    match node:
        case ast.Call(ast.Attribute(ast.Name(name), method)) if method in prelude.SET_CHANGES:
            return name
        case ast.AugAssign(ast.Name(name), operator) if isinstance(operator, _IN_PLACE):
            return name if name in changeable else None
    return None


def _sharing(statement: ast.stmt) -> tuple[str, ast.expr] | None:
    """A name, and whatever else this statement makes hold its value."""
    match statement:
        case ast.Assign([ast.Name() | ast.Attribute() | ast.Subscript() as other], ast.Name(name)):
            return name, other
        case ast.Expr(ast.Call(ast.Attribute(other, "append"), [ast.Name(name)])):
            return name, ast.Subscript(other, ast.Constant(-1))
    return None


def _is_seen_to_differ(
    name: str, other: ast.expr, later: Sequence[ast.stmt], is_changeable: bool
) -> bool:
    """Whether one is changed and the other still matters, before either gets a new value."""
    names = {name, other.id} if isinstance(other, ast.Name) else {name}
    nodes = _in_order(later)
    updated = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    stale = set[str]()
    for node in nodes:
        if (changed := _changed_by(node, names if is_changeable else set())) in names:
            if len(names) == 1:
                return True
            stale |= names - {changed}
        elif isinstance(node, ast.Name) and node.id in names:
            if isinstance(node.ctx, ast.Store) and node not in updated:
                return False
            if node.id in stale:
                return True
    return False


def _second_names(function: source.Function) -> Iterator[ast.stmt]:
    following = {
        statement: block[index + 1 :]
        for node in ast.walk(function)
        for _, block in ast.iter_fields(node)
        if isinstance(block, list)
        for index, statement in enumerate(block)
        if isinstance(statement, ast.stmt)
    }
    is_changeable: dict[str, bool] = {}
    for statement in sorted(following, key=lambda statement: statement.lineno):
        if shared := _sharing(statement):
            name, other = shared
            if _is_seen_to_differ(
                name, other, following[statement], is_changeable.get(name, False)
            ):
                yield statement
        match statement:
            case ast.Assign([ast.Name(name)], value):
                is_changeable[name] = _is_new_set(value)


def _changes_for_the_caller(function: source.Function) -> Iterator[ast.stmt]:
    """Each change to an argument that the function itself never sees."""
    loops = [node for node in ast.walk(function) if isinstance(node, ast.For | ast.While)]
    parameters = {parameter.arg for parameter in function.args.args}
    nodes = _in_order([function])
    for index, node in enumerate(nodes):
        if isinstance(node, ast.AugAssign) and (name := _changed_by(node, parameters)):
            again = _in_order([loop for loop in loops if node in ast.walk(loop)])
            uses = (own for own in (*nodes[index:], *again) if isinstance(own, ast.Name))
            is_read = any(use.id == name and isinstance(use.ctx, ast.Load) for use in uses)
            is_a_set = not isinstance(node.op, ast.Sub) or _is_new_set(node.value)
            if is_a_set and not is_read:
                yield node


def shared_sets(function: source.Function) -> Iterator[tuple[ast.stmt, str]]:
    """Each statement that is at fault, with what to say."""
    for statement in _second_names(function):
        yield statement, "two names cannot share a set that is changed later: copy it with set()"
    for own in (node for node in ast.walk(function) if isinstance(node, ast.FunctionDef)):
        for statement in _changes_for_the_caller(own):
            yield statement, "a function cannot change the set that it is given: return the new one"
