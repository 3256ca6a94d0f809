"""Translates expressions."""

import ast
import difflib
import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from linkboard.compiler import alternatives, comparisons, containers, operators, prelude, source
from linkboard.compiler.emitter import FLAG, WORD
from linkboard.compiler.scopes import Field, Scope
from linkboard.compiler.values import (
    GeneratorValue,
    IRValue,
    Known,
    ListValue,
    LoopBody,
    Scalar,
    SetValue,
    TupleValue,
    Untranslatable,
    Value,
    describe,
    is_scalar,
    is_set,
)
from linkboard.compiler.variables import Variable, variable_for

SLOT_ALIGNMENT = 8
"""A slot is aligned as a machine word is. LLVM would assume more for a wide integer."""

_NEGATIONS: dict[type, type] = {ast.NotIn: ast.In, ast.NotEq: ast.Eq, ast.IsNot: ast.Is}


@dataclass(frozen=True)
class Closure:
    """A lambda or an inner function, with the scope in which it was made."""

    tree: source.Function
    scope: Scope


@dataclass(frozen=True)
class Method:
    """A method of a set or a list. `node` is the expression that names it, such as `cells.add`."""

    owner: Value
    node: ast.Attribute


class ExpressionScope(Scope):
    """A scope that can translate the expressions in it."""

    def value(self, node: ast.expr) -> Value:
        """Emit the code for an expression, and return its value."""
        with self.blaming(node):
            return self._translate(node)

    def _translate(self, node: ast.expr) -> Value:
        translators: dict[type, Callable[[Any], Value]] = {
            ast.Constant: lambda node: Known(node.value),
            ast.Name: lambda node: self.look_up(node.id),
            ast.Attribute: lambda node: self._attribute(self.value(node.value), node.attr),
            ast.Subscript: self._subscript,
            ast.BinOp: self._binary,
            ast.UnaryOp: self._unary,
            ast.BoolOp: self._and_or,
            ast.Compare: self._comparison_chain,
            ast.IfExp: self._conditional,
            ast.NamedExpr: self._walrus,
            ast.Tuple: self._tuple,
            ast.List: lambda node: containers.to_list(self.emit, self._written_items(node)),
            ast.Set: lambda node: containers.to_set(self.emit, self._written_items(node)),
            ast.GeneratorExp: self._comprehension,
            ast.ListComp: lambda node: containers.to_list(self.emit, self._comprehension(node)),
            ast.SetComp: lambda node: containers.to_set(self.emit, self._comprehension(node)),
            ast.Lambda: lambda node: Known(Closure(node, self)),
            ast.Call: self._call,
        }
        if type(node) not in translators:
            raise Untranslatable(alternatives.instead_of_syntax(node))
        return translators[type(node)](node)

    def condition(self, node: ast.expr) -> IRValue | bool:
        """Emit a condition. The result is a Python bool if it is known, and otherwise a flag."""
        value = self.value(node)
        with self.blaming(node):
            flag = self.emit.flag(value)
        return bool(value.value) if isinstance(value, Known) else flag

    def iterable(self, node: ast.expr) -> Value:
        """Emit what a loop goes through. A list that is written out is unrolled, as a tuple is."""
        if isinstance(node, ast.List) and _has_no_star(node):
            return self._tuple(node)
        return self.value(node)

    def bind(
        self, target: ast.expr, value: Value, assign: Callable[[ast.expr, Value], None]
    ) -> None:
        """Unpack a value into a target such as `a, (b, c)`, and call `assign` for each part."""
        if not isinstance(target, ast.Tuple | ast.List):
            assign(target, value)
            return
        members = containers.unpack(self.emit, value, len(target.elts))
        for part, member in zip(target.elts, members, strict=True):
            self.bind(part, member, assign)

    # Attributes and items.

    def _attribute(self, owner: Value, name: str) -> Value:
        """`owner.name`."""
        if not isinstance(owner, Known) or is_scalar(owner) or is_set(owner):
            raise Untranslatable(
                f"{describe(owner)} has no {name}. The helpers belong to self: self.group(cell)"
            )
        context = self.context
        if owner.value is context.rules and name in context.fields:
            return self._load_field(context.fields[name])
        getter = _property_getter(owner.value, name)
        if getter is not None:
            return context.call(self, Known(getter), [Known(context.rules)], {})
        if not hasattr(owner.value, name):
            raise Untranslatable(_no_such_attribute(owner.value, name))
        return Known(getattr(owner.value, name))

    def _load_field(self, field: Field) -> Value:
        emit = self.emit
        if field.is_set:
            pointer = emit.slot(field.slot, emit.set_type)
            return SetValue(emit.builder.load(pointer, align=SLOT_ALIGNMENT))
        pointer = emit.slot(field.slot)
        if field.length:
            length = emit.allocate(WORD, initial=field.length)
            return ListValue(length, Scalar, pointer, is_remembered=True)
        return Scalar(emit.builder.load(pointer, align=SLOT_ALIGNMENT))

    def _subscript(self, node: ast.Subscript) -> Value:
        return containers.subscript(self.emit, self.value(node.value), self.value(node.slice))

    # Operators.

    def _binary(self, node: ast.BinOp) -> Value:
        left = self.value(node.left)
        right = self.value(node.right)
        return operators.binary(self.emit, type(node.op), left, right)

    def _unary(self, node: ast.UnaryOp) -> Value:
        operand = self.value(node.operand)
        if isinstance(node.op, ast.Not):
            return self._negated(operand)
        if is_set(operand):
            raise Untranslatable("for all the other cells, write self.cells - cells")
        if isinstance(node.op, ast.UAdd):
            return operators.binary(self.emit, ast.Add, Known(0), operand)
        if isinstance(node.op, ast.USub):
            return operators.binary(self.emit, ast.Sub, Known(0), operand)
        # `~n` is `-1 - n`.
        return operators.binary(self.emit, ast.Sub, Known(-1), operand)

    def _negated(self, value: Value) -> Value:
        flag = self.emit.flag(value)
        if isinstance(value, Known):
            return Known(not value.value)
        return self.emit.boolean(self.emit.builder.not_(flag))

    def _and_or(self, node: ast.BoolOp) -> Value:
        operands = [functools.partial(self.value, part) for part in node.values]
        return self._short_circuit(operands, stops_on=isinstance(node.op, ast.Or))

    def _short_circuit(self, operands: Sequence[Callable[[], Value]], *, stops_on: bool) -> Value:
        """Emit `and` or `or`: the first operand whose truth is `stops_on`, or else the last.

        No variable can hold operands of different kinds, as in `cells and count > 1`. The result
        is then just True or False.
        """
        emit = self.emit
        done = emit.block()
        truth = emit.allocate(FLAG)
        result: Variable | None = None
        kinds_differ = False
        for emit_operand in operands:
            value = emit_operand()
            flag = emit.flag(value)
            is_last = emit_operand is operands[-1]
            if isinstance(value, Known) and not is_last:
                if bool(value.value) != stops_on:
                    continue
                # The later operands are never reached, so they need not even compile.
                is_last = True
            if result is None:
                if is_last:
                    # Nothing has branched, so the value needs no variable and may stay known.
                    emit.continue_in(done)
                    return value
                result = variable_for(emit, value)
            if not result.accepts(value):
                kinds_differ = True
            if not kinds_differ:
                result.store(value, "this")
            emit.builder.store(flag, truth)
            if is_last:
                break
            goes_on = emit.builder.not_(flag) if stops_on else flag
            emit.jump_unless(goes_on, done)
        emit.continue_in(done)
        assert result is not None
        return emit.boolean(emit.builder.load(truth)) if kinds_differ else result.load()

    def _comparison_chain(self, node: ast.Compare) -> Value:
        """`a < b < c` means `a < b and b < c`, but `b` is computed only once."""
        previous = self.value(node.left)

        def compare_with(operator: ast.cmpop, right: ast.expr) -> Value:
            nonlocal previous
            left = previous
            is_search = isinstance(operator, ast.In | ast.NotIn)
            if is_search and isinstance(right, ast.Set | ast.List) and _has_no_star(right):
                # As a tuple it is never built, and may hold what a set cannot, such as None.
                previous = self._tuple(right)
            else:
                previous = self.value(right)
            return self._compare(type(operator), left, previous)

        links = [
            functools.partial(compare_with, operator, right)
            for operator, right in zip(node.ops, node.comparators, strict=True)
        ]
        return self._short_circuit(links, stops_on=False)

    def _compare(self, operator: type, left: Value, right: Value) -> Value:
        emit = self.emit
        if operator in _NEGATIONS:
            return self._negated(self._compare(_NEGATIONS[operator], left, right))
        if operator is ast.In and isinstance(right, GeneratorValue):
            return self.context.call(self, Known(prelude.is_among), [left, right], {})
        if operator is ast.In:
            return containers.contains(emit, right, left)
        if isinstance(left, ListValue) and isinstance(right, ListValue):
            return self._compare_lists(operator, left, right)
        if operator not in (ast.Eq, ast.Is):
            return emit.boolean(comparisons.ordered(emit, operator, left, right))
        if isinstance(left, Known) and isinstance(right, Known):
            return Known(bool(left.value == right.value))
        if operator is ast.Is and isinstance(right, Known) and not is_scalar(right):
            # A value that is computed as the rules run is never a particular Python object.
            return Known(False)
        return emit.boolean(comparisons.equal(emit, left, right))

    def _compare_lists(self, operator: type, left: ListValue, right: ListValue) -> Value:
        if operator in (ast.Eq, ast.Is):
            return self.context.call(self, Known(prelude.are_equal), [left, right], {})
        difference = self.context.call(self, Known(prelude.difference_of), [left, right], {})
        return self._compare(operator, difference, Known(0))

    def _conditional(self, node: ast.IfExp) -> Value:
        emit = self.emit
        condition = self.condition(node.test)
        if isinstance(condition, bool):
            return self.value(node.body if condition else node.orelse)
        otherwise = emit.block()
        done = emit.block()
        emit.jump_unless(condition, otherwise)
        if_true = self.value(node.body)
        result = variable_for(emit, if_true)
        result.store(if_true, "this choice")
        emit.jump(done, then=otherwise)
        result.store(self.value(node.orelse), "this choice")
        emit.continue_in(done)
        return result.load()

    def _walrus(self, node: ast.NamedExpr) -> Value:
        value = self.value(node.value)
        self.store(node.target.id, value)
        return value

    # Tuples, lists, sets and comprehensions.

    def _tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Value:
        members = tuple(self.value(part) for part in node.elts)
        constants = tuple(member.value for member in members if isinstance(member, Known))
        return Known(constants) if len(constants) == len(members) else TupleValue(members)

    def _written_items(self, node: ast.List | ast.Set) -> GeneratorValue:
        """The items between the brackets of `[a, *more]` or `{a, *more}`."""

        def run(body: LoopBody) -> None:
            for part in node.elts:
                if isinstance(part, ast.Starred):
                    containers.iterate(self.emit, self.value(part.value), body)
                else:
                    body(self.value(part))

        return GeneratorValue(run)

    def _comprehension(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp) -> GeneratorValue:
        # As in Python, the first `for` gets its members at once, and all the rest waits.
        members = self.iterable(node.generators[0].iter)
        inner = _Comprehension(self, node.elt)
        return GeneratorValue(lambda body: inner.emit_loops(node.generators, members, body))

    # Calls.

    def _call(self, node: ast.Call) -> Value:
        function = self._callee(node.func)
        for debugging_aid in (print, breakpoint):
            # Refuse these before their arguments, whose own refusal would hide the useful advice.
            if function == Known(debugging_aid):
                raise Untranslatable(alternatives.instead_of_call(debugging_aid))
        if any(keyword.arg is None for keyword in node.keywords):
            raise Untranslatable("** cannot be compiled: write the arguments out")
        arguments = [self.value(argument) for argument in node.args]
        keywords = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        return self.context.call(self, function, arguments, keywords)

    def _callee(self, node: ast.expr) -> Value:
        if not isinstance(node, ast.Attribute):
            return self.value(node)
        owner = self.value(node.value)
        if is_set(owner) or isinstance(owner, ListValue):
            return Known(Method(owner, node))
        return self._attribute(owner, node.attr)


class _Comprehension(ExpressionScope):
    """The scope of a comprehension, in which the expression `element` gives each item."""

    def __init__(self, outer: Scope, element: ast.expr) -> None:
        super().__init__(outer.context, outer.module, body=(), outer=outer)
        self._enclosing = outer
        self._element = element

    def store(self, name: str, value: Value) -> None:
        """Only `:=` stores a value here, and its variable belongs to the enclosing function."""
        self._enclosing.store(name, value)

    def emit_loops(
        self, clauses: Sequence[ast.comprehension], members: Value, body: LoopBody
    ) -> None:
        """Emit a nested loop for each `for` clause, of which the first goes through `members`."""
        emit = self.emit
        clause, *inner_clauses = clauses

        def one_round(member: Value) -> None:
            self.bind(clause.target, member, self._fix)
            skipped = emit.block()
            for test in clause.ifs:
                condition = self.condition(test)
                flag = FLAG(condition) if isinstance(condition, bool) else condition
                emit.jump_unless(flag, skipped)
            if inner_clauses:
                self.emit_loops(inner_clauses, self.iterable(inner_clauses[0].iter), body)
            else:
                body(self.value(self._element))
            emit.continue_in(skipped)

        with self.blaming(clause.iter):
            containers.iterate(emit, members, one_round)

    def _fix(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.fixed[target.id] = value


def _has_no_star(node: ast.List | ast.Set) -> bool:
    return not any(isinstance(part, ast.Starred) for part in node.elts)


def _property_getter(owner: Any, name: str) -> object | None:
    """The function behind a property, if the attribute is one. It must be compiled, and not run."""
    if isinstance(owner, super):
        proxy: Any = owner
        classes = proxy.__self_class__.__mro__
        bases = classes[classes.index(proxy.__thisclass__) + 1 :]
        found = next((vars(base)[name] for base in bases if name in vars(base)), None)
    else:
        found = inspect.getattr_static(owner, name, None)
    return found.fget if isinstance(found, property) else None


def _no_such_attribute(owner: object, name: str) -> str:
    what = owner.__name__ if isinstance(owner, ModuleType) else "the game"
    public_names = [other for other in dir(owner) if not other.startswith("_")]
    similar = difflib.get_close_matches(name, public_names, n=1)
    if similar:
        return f"{what} has no {name}. Did you mean {similar[0]}?"
    return f"{what} has no {name}"
