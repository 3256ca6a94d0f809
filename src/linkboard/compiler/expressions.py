"""Translating expressions."""

import ast
import contextlib
import difflib
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple

from linkboard.compiler import operations, prelude, source
from linkboard.compiler.emitter import FLAG, WORD, Emitter, Variable
from linkboard.compiler.values import (
    Bits,
    Consumer,
    Items,
    Known,
    Scalar,
    Several,
    Stream,
    Untranslatable,
    Value,
    describe,
    is_scalar,
    is_set,
    members_of,
)


class Field(NamedTuple):
    """Where the position keeps one attribute of the rules. A list has a `length`."""

    slot: int
    is_set: bool
    length: int = 0


@dataclass(frozen=True)
class Module:
    """Where code comes from. Only a designer's has a `text`, and so lines worth showing."""

    file: str
    text: str | None
    names: Mapping[str, Any]


@dataclass
class Context:
    """What all scopes share. `call` is given a scope, a function and its arguments."""

    emit: Emitter
    rules: object
    fields: Mapping[str, Field]
    call: Callable[[Any, Value, Sequence[Value], Mapping[str, Value]], Value]


class Local(NamedTuple):
    """A variable, and a flag that says whether it has been given a value."""

    variable: Variable
    is_bound: Any


class Scope:
    """The names of one function or comprehension.

    A name that is given a value in one place only may stand for that value itself, and so stay
    known. Any other lives in a variable.
    """

    def __init__(
        self, context: Context, module: Module, body: Sequence[ast.AST], outer: "Scope | None"
    ) -> None:
        self.context, self.emit, self.module, self._outer = context, context.emit, module, outer
        self.assignments = source.assignments_in(body)
        self.fixed: dict[str, Value] = {}
        self.locals: dict[str, Local] = {}

    @contextlib.contextmanager
    def at(self, node: ast.stmt | ast.expr) -> Iterator[None]:
        """Blame this line for what goes wrong inside. An error leaves the blame where it fell."""
        if self.module.text is None:
            yield
            return
        before = self.emit.line
        self.emit.line = source.line_of(self.module.file, self.module.text, node.lineno)
        yield
        self.emit.line = before

    def value(self, node: ast.expr) -> Value:
        """Emit an expression."""
        with self.at(node):
            translate = getattr(self, f"_{type(node).__name__.lower()}", None)
            if translate is None:
                raise Untranslatable(source.instead_of_syntax(node))
            result: Value = translate(node)
        return result

    def test(self, node: ast.expr) -> Any:
        """Emit a condition. Gives a bool if it is known, and otherwise a flag."""
        value = self.value(node)
        with self.at(node):
            flag = self.emit.flag(value)
        return bool(value.value) if isinstance(value, Known) else flag

    # Names.

    def keep(self, name: str, value: Value) -> None:
        """Store a value in the variable of that name."""
        self.fixed.pop(name, None)
        if name not in self.locals:
            self.locals[name] = Local(Variable(self.emit, value), self.emit.cell(FLAG))
        self.locals[name].variable.store(value, name)
        self.emit.builder.store(FLAG(1), self.locals[name].is_bound)

    def bind(self, target: ast.expr, value: Value, leaf: Callable[[ast.expr, Value], None]) -> None:
        """Unpack a value as the target says, and hand each part to `leaf`."""
        if not isinstance(target, ast.Tuple | ast.List):
            leaf(target, value)
            return
        for part, member in zip(target.elts, self.unpack(value, len(target.elts)), strict=True):
            self.bind(part, member, leaf)

    def unpack(self, value: Value, count: int) -> Sequence[Value]:
        """The members of a value that must have this many."""
        emit, members = self.emit, members_of(value)
        if members is None:
            items = self._collect(lambda each: operations.iterate(emit, value, each))
            length = emit.builder.load(items.length)
            fits = emit.builder.icmp_signed("==", length, WORD(count))
            emit.check(fits, f"this needs {count} values, and has {{}}", length)
            return [emit.item(items, WORD(index)) for index in range(count)]
        if len(members) != count:
            raise Untranslatable(f"this needs {count} values, and has {len(members)}")
        return members

    def look_up(self, name: str) -> Value:
        """What a name stands for here."""
        if name in self.fixed:
            return self.fixed[name]
        if name in self.locals:
            variable, is_bound = self.locals[name]
            self.emit.check(self.emit.builder.load(is_bound), f"{name} has no value yet")
            return variable.load()
        if name in self.assignments:
            raise Untranslatable(f"{name} has no value yet: give it one on an earlier line")
        if self._outer:
            return self._outer.look_up(name)
        if name not in self.module.names:
            own = hasattr(self.context.rules, name)
            raise Untranslatable(f"{name} is not defined" + f". Did you mean self.{name}?" * own)
        return Known(self.module.names[name])

    def _name(self, node: ast.Name) -> Value:
        return self.look_up(node.id)

    def _constant(self, node: ast.Constant) -> Value:
        return Known(node.value)

    def _attribute(self, node: ast.Attribute) -> Value:
        return self.attribute(self.value(node.value), node.attr)

    def attribute(self, owner: Value, name: str) -> Value:
        """`owner.name`."""
        if not isinstance(owner, Known) or is_scalar(owner) or is_set(owner):
            raise Untranslatable(
                f"{describe(owner)} has no {name}. The helpers belong to self: self.group(cell)"
            )
        holder, emit = owner.value, self.emit
        if holder is self.context.rules and (field := self.context.fields.get(name)):
            pointer = emit.slot(field.slot, emit.set_type if field.is_set else WORD)
            if field.length:
                return Items(emit.cell(WORD, field.length), Scalar, pointer, is_remembered=True)
            return (Bits if field.is_set else Scalar)(emit.builder.load(pointer, align=8))
        if (getter := _getter_of(holder, name)) is not None:
            return self.context.call(self, Known(getter), [Known(self.context.rules)], {})
        if not hasattr(holder, name):
            near = difflib.get_close_matches(name, [n for n in dir(holder) if n[0] != "_"], 1)
            what = holder.__name__ if isinstance(holder, ModuleType) else "the game"
            raise Untranslatable(
                f"{what} has no {name}" + "".join(f". Did you mean {n}?" for n in near)
            )
        return Known(getattr(holder, name))

    def members(self, node: ast.expr) -> Value:
        """What is looped over or searched. A list that is written out need never be made."""
        is_written = isinstance(node, ast.List) and ast.Starred not in map(type, node.elts)
        return self._tuple(node) if is_written else self.value(node)

    # Operators.

    def _binop(self, node: ast.BinOp) -> Value:
        left, right = self.value(node.left), self.value(node.right)
        return operations.binary(self.emit, type(node.op), left, right)

    def _unaryop(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return self._negated(self.value(node.operand))
        operand = self.value(node.operand)
        if is_set(operand):
            raise Untranslatable("for all the other cells, write self.cells - cells")
        start = Known(-1 if isinstance(node.op, ast.Invert) else 0)
        kind = ast.Add if isinstance(node.op, ast.UAdd) else ast.Sub
        return operations.binary(self.emit, kind, start, operand)

    def _negated(self, value: Value) -> Value:
        flag = self.emit.flag(value)
        if isinstance(value, Known):
            return Known(not value.value)
        return self.emit.truth(self.emit.builder.not_(flag))

    def _short_circuit(self, stops_on: bool, operands: Sequence[Callable[[], Value]]) -> Value:
        """The first operand whose truth is `stops_on`, or the last. If kinds differ, its truth."""
        emit, done = self.emit, self.emit.block()
        truth, result, is_mixed = emit.cell(FLAG), None, False
        for operand in operands:
            value = operand()
            flag, is_known = emit.flag(value), isinstance(value, Known)
            is_last = operand is operands[-1] or (is_known and flag.constant == stops_on)
            if is_last and result is None:
                emit.jump(done, done)
                return value
            if is_known and not is_last:
                continue
            result = result or Variable(emit, value)
            is_mixed |= not result.accepts(value)
            if not is_mixed:
                result.store(value, "this")
            emit.builder.store(flag, truth)
            if is_last:
                break
            emit.leave_unless(emit.builder.not_(flag) if stops_on else flag, done)
        emit.jump(done, done)
        return emit.truth(emit.builder.load(truth)) if is_mixed or not result else result.load()

    def _boolop(self, node: ast.BoolOp) -> Value:
        operands = [lambda part=part: self.value(part) for part in node.values]
        return self._short_circuit(isinstance(node.op, ast.Or), operands)

    def _compare(self, node: ast.Compare) -> Value:
        sides = [self.value(node.left)]

        def compare(kind: ast.cmpop, right: ast.expr) -> Value:
            is_listed = isinstance(kind, ast.In | ast.NotIn) and isinstance(
                right, ast.Set | ast.List
            )
            sides.append(self._tuple(right) if is_listed else self.value(right))
            return self._compare_two(type(kind), *sides[-2:])

        pairs = zip(node.ops, node.comparators, strict=True)
        return self._short_circuit(False, [lambda pair=pair: compare(*pair) for pair in pairs])

    def _compare_two(self, kind: type, left: Value, right: Value) -> Value:
        emit = self.emit
        opposites = {ast.NotIn: ast.In, ast.NotEq: ast.Eq, ast.IsNot: ast.Is}
        if kind in opposites:
            return self._negated(self._compare_two(opposites[kind], left, right))
        if kind is ast.In:
            return operations.contains(emit, right, left)
        if isinstance(left, Items) and isinstance(right, Items):
            left = self.context.call(self, Known(prelude.difference_of), [left, right], {})
            right = Known(0)
        if kind not in (ast.Eq, ast.Is):
            return emit.truth(operations.ordered(emit, kind, left, right))
        if isinstance(left, Known) and isinstance(right, Known):
            return Known(bool(left.value == right.value))
        if kind is ast.Is and isinstance(right, Known) and not is_scalar(right):
            return Known(False)
        return emit.truth(operations.equal(emit, left, right))

    def _ifexp(self, node: ast.IfExp) -> Value:
        test, emit = self.test(node.test), self.emit
        if isinstance(test, bool):
            return self.value(node.body if test else node.orelse)
        otherwise, done = emit.block(), emit.block()
        emit.leave_unless(test, otherwise)
        result = Variable(emit, first := self.value(node.body))
        result.store(first, "this choice")
        emit.jump(done, otherwise)
        result.store(self.value(node.orelse), "this choice")
        emit.jump(done, done)
        return result.load()

    def _namedexpr(self, node: ast.NamedExpr) -> Value:
        self.keep(node.target.id, value := self.value(node.value))
        return value

    # Collections.

    def _subscript(self, node: ast.Subscript) -> Value:
        return operations.subscript(self.emit, self.value(node.value), self.value(node.slice))

    def _tuple(self, node: Any) -> Value:
        members = tuple(map(self.value, node.elts))
        knowns = [member.value for member in members if isinstance(member, Known)]
        return Known(tuple(knowns)) if len(knowns) == len(members) else Several(members)

    def _collect(self, run: Callable[[Consumer], None]) -> Items:
        items = self.emit.new_list()
        run(lambda item: self.emit.append(items, item))
        return items

    def _gather(self, run: Callable[[Consumer], None]) -> Bits:
        emit, bits = self.emit, self.emit.cell(self.emit.set_type)
        builder = emit.builder
        builder.store(emit.set_type(0), bits)
        run(
            lambda item: builder.store(operations.with_member(emit, builder.load(bits), item), bits)
        )
        return Bits(builder.load(bits))

    def _each_written(self, node: ast.List | ast.Set, each: Consumer) -> None:
        for part in node.elts:
            if isinstance(part, ast.Starred):
                operations.iterate(self.emit, self.value(part.value), each)
            else:
                each(self.value(part))

    def _list(self, node: ast.List) -> Value:
        return self._collect(lambda each: self._each_written(node, each))

    def _set(self, node: ast.Set) -> Value:
        return self._gather(lambda each: self._each_written(node, each))

    def _listcomp(self, node: ast.ListComp) -> Value:
        return self._collect(self._generatorexp(node).run)

    def _setcomp(self, node: ast.SetComp) -> Value:
        return self._gather(self._generatorexp(node).run)

    def _generatorexp(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp) -> Stream:
        inner = Scope(self.context, self.module, (), self)

        def fix(target: ast.expr, value: Value) -> None:
            inner.fixed[target.id if isinstance(target, ast.Name) else ""] = value

        def run(clauses: Sequence[ast.comprehension], each: Consumer) -> None:
            if not clauses:
                each(inner.value(node.elt))
                return

            def one_round(member: Value) -> None:
                inner.bind(clauses[0].target, member, fix)
                skipped = self.emit.block()
                for condition in clauses[0].ifs:
                    test = inner.test(condition)
                    self.emit.leave_unless(FLAG(test) if isinstance(test, bool) else test, skipped)
                run(clauses[1:], each)
                self.emit.jump(skipped, skipped)

            with inner.at(clauses[0].iter):
                operations.iterate(self.emit, inner.members(clauses[0].iter), one_round)

        return Stream(lambda each: run(node.generators, each))

    # Calls.

    def _lambda(self, node: ast.Lambda) -> Value:
        return Known(Closure(node, self))

    def _call(self, node: ast.Call) -> Value:
        if isinstance(node.func, ast.Attribute):
            owner = self.value(node.func.value)
            if is_set(owner) or isinstance(owner, Items):
                function: Value = Known(Method(owner, node.func))
            else:
                function = self.attribute(owner, node.func.attr)
        else:
            function = self.value(node.func)
        if function in (Known(print), Known(breakpoint)):
            # Their arguments may not compile either, which would hide the real advice.
            raise Untranslatable(source.instead_of_call(getattr(function, "value", None)))
        if any(keyword.arg is None for keyword in node.keywords):
            raise Untranslatable("** cannot be compiled: write the arguments out")
        arguments = list(map(self.value, node.args))
        named = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        return self.context.call(self, function, arguments, named)


@dataclass(frozen=True)
class Closure:
    """A lambda or an inner function, with the scope that it was made in."""

    tree: source.Function
    scope: Scope


@dataclass(frozen=True)
class Method:
    """A method of a set or a list. `node` says which variable holds that."""

    owner: Value
    node: ast.Attribute


def _getter_of(holder: object, name: str) -> object | None:
    """The function behind a property, which must be compiled and not run."""
    if isinstance(holder, super):
        order = holder.__self_class__.__mro__  # type: ignore[attr-defined]
        later = order[order.index(holder.__thisclass__) + 1 :]  # type: ignore[attr-defined]
        found = next((vars(kind)[name] for kind in later if name in vars(kind)), None)
    else:
        found = inspect.getattr_static(holder, name, None)
    return found.fget if isinstance(found, property) else None
