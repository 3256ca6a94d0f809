"""Translates the statements of one inlined call."""

import ast
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from linkboard.compiler import alternatives, containers, lists, operators, source
from linkboard.compiler.emitter import FLAG, Block, Loop
from linkboard.compiler.expressions import SLOT_ALIGNMENT, Closure, ExpressionScope
from linkboard.compiler.scopes import Context, Field, Module, Scope
from linkboard.compiler.values import (
    IRValue,
    Known,
    ListValue,
    Scalar,
    Untranslatable,
    Value,
    describe,
    is_known,
    is_scalar,
    is_set,
    members_of,
)
from linkboard.compiler.variables import Variable, variable_for

# A longer tuple of constants is most likely a table, which is best left known.
_LONGEST_TUPLE_IN_A_VARIABLE = 8


class _Message(NamedTuple):
    """The text of an `assert` or a `raise`. A `{}` in it stands for the culprit."""

    text: str
    culprit: IRValue = None


def _fits_a_variable(value: Value) -> bool:
    """Whether a value should go in a variable. A function or a dictionary can only be fixed."""
    members = members_of(value)
    if members is not None:
        if isinstance(value, Known) and not 0 < len(members) <= _LONGEST_TUPLE_IN_A_VARIABLE:
            return False
        return all(map(_fits_a_variable, members))
    if not isinstance(value, Known):
        return True
    # A variable refuses a fraction with better advice than a fixed name would get.
    return is_scalar(value) or is_set(value) or is_known(value, float)


def _body_of(tree: source.Function) -> Sequence[ast.stmt]:
    if isinstance(tree, ast.Lambda):
        return [ast.Return(tree.body, lineno=tree.lineno)]
    return tree.body


class Frame(ExpressionScope):
    """The scope of one inlined call, which translates that function's body."""

    def __init__(
        self, context: Context, module: Module, tree: source.Function, outer: Scope | None
    ) -> None:
        self._body = _body_of(tree)
        super().__init__(context, module, self._body, outer)
        self.tree = tree
        self._loops: list[Loop] = []
        self._branch_depth = 0
        """How many branches and loops are around this point. At 0, the code runs exactly once."""
        self._exit = self.emit.block()
        self._result_name = f"the result of {getattr(tree, 'name', 'this')}"
        self._result: Variable | None = None
        self._only_result: Value | None = None
        """The result, if the function can return in only one place. It then needs no variable."""

    def run(self, parameters: Mapping[str, Value]) -> Value:
        """Emit the body, and return the value of the call."""
        self.parameters = parameters
        for name, value in parameters.items():
            # `+=` changes a list in place, so the name still stands for the caller's list.
            is_updated = name in self.updated and not isinstance(value, ListValue)
            if name in self.assignments or is_updated:
                self.store(name, value)
            else:
                self.fixed[name] = value
        if self._emit_statements(self._body):
            self._return_at_the_end()
        self.emit.continue_in(self._exit)
        if self._only_result is not None:
            return self._only_result
        return Known(None) if self._result is None else self._result.load()

    def _return_at_the_end(self) -> None:
        """Python returns None here, which is a mistake if the other returns give, say, a set."""
        with self.blaming(self._body[-1]):
            if self._result is None or self._result.accepts(Known(None)):
                self._set_result(Known(None))
            else:
                self.emit.fail(f"{self._result_name} is missing: return one after this")

    def _emit_statements(self, statements: Sequence[ast.stmt]) -> bool:
        """Emit statements in turn, and return whether control can get past the last of them."""
        for statement in statements:
            with self.blaming(statement):
                goes_on = self._emit_statement(statement)
            if not goes_on:
                return False
        return True

    def _emit_statement(self, node: ast.stmt) -> bool:
        """Emit a statement, and return whether control can go on to the next."""
        if isinstance(node, ast.If):
            return self._if(node)
        translators: dict[type, Callable[[Any], object]] = {
            ast.Assign: self._assignment,
            ast.AnnAssign: self._annotated_assignment,
            ast.AugAssign: self._augmented_assignment,
            ast.FunctionDef: lambda node: self._assign_name(node.name, Known(Closure(node, self))),
            ast.Expr: lambda node: self.value(node.value),
            ast.Pass: lambda _: None,
            ast.While: self._while,
            ast.For: self._for,
            ast.Break: lambda _: self.emit.jump(self._loops[-1].done),
            ast.Continue: lambda _: self.emit.jump(self._loops[-1].again),
            ast.Return: self._return,
            ast.Assert: self._assert,
            ast.Raise: self._raise,
        }
        if type(node) not in translators:
            raise Untranslatable(alternatives.instead_of_syntax(node))
        translators[type(node)](node)
        return not isinstance(node, ast.Break | ast.Continue | ast.Return | ast.Raise)

    def _emit_branch(self, statements: Sequence[ast.stmt]) -> bool:
        """Like `_emit_statements`, for statements that may be skipped or repeated."""
        self._branch_depth += 1
        goes_on = self._emit_statements(statements)
        self._branch_depth -= 1
        return goes_on

    # Assignment.

    def _assignment(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        _refuse_shared_lists(node.value, value)
        for target in node.targets:
            self.bind(target, value, self._assign)

    def _annotated_assignment(self, node: ast.AnnAssign) -> None:
        if node.value is not None:
            self._assignment(ast.Assign([node.target], node.value))

    def _augmented_assignment(self, node: ast.AugAssign) -> None:
        emit = self.emit
        operator = type(node.op)
        if isinstance(node.target, ast.Subscript):
            # The index is computed only once, since it may have an effect, as `items.pop()` has.
            whole = self.value(node.target.value)
            index = self.value(node.target.slice)
            old = containers.subscript(emit, whole, index)
            assign = functools.partial(self._assign_item, whole, index)
        else:
            old = self.value(node.target)
            assign = functools.partial(self._assign, node.target)
        change = self.value(node.value)

        if isinstance(old, ListValue) and operator is ast.Add:
            containers.extend(emit, old, change)
            return
        new = operators.binary(emit, operator, old, change)
        if isinstance(old, ListValue) and isinstance(new, ListValue) and not old.is_remembered:
            # `*=` too changes a list in place.
            lists.copy(emit, new, old)
        else:
            assign(new)

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self._assign_name(target.id, value)
        elif isinstance(target, ast.Attribute):
            self._assign_attribute(self.value(target.value), target.attr, value)
        elif isinstance(target, ast.Subscript):
            self._assign_item(self.value(target.value), self.value(target.slice), value)
        else:
            raise Untranslatable(alternatives.instead_of_syntax(target))

    def _assign_name(self, name: str, value: Value) -> None:
        is_assigned_once = self.is_assigned_once(name)
        stays_known = is_assigned_once and isinstance(value, Known) and self._branch_depth == 0
        if _fits_a_variable(value) and not stays_known:
            self.store(name, value)
            return
        # In an unrolled loop, one assignment is translated several times.
        if not is_assigned_once or self.fixed.get(name, value) != value:
            raise Untranslatable(f"{name} holds {describe(value)}, so it can be set only once")
        self.fixed.setdefault(name, value)
        self.locals.pop(name, None)

    def _assign_item(self, items: Value, index: Value, value: Value) -> None:
        if not isinstance(items, ListValue):
            raise Untranslatable(
                "only a list can be changed by index. To remember a number for each "
                "colour, give the class a list, such as: scores = [0, 0]"
            )
        checked = containers.checked_index(self.emit, index, self.emit.builder.load(items.length))
        lists.set_item(self.emit, items, checked, value)

    def _assign_attribute(self, owner: Value, name: str, value: Value) -> None:
        if name == "mover":
            raise Untranslatable("the turn passes by itself. To move again, call self.keep_turn()")
        is_of_rules = owner == Known(self.context.rules)
        if is_of_rules and name in self.context.fields:
            self._store_field(self.context.fields[name], name, value)
            return
        is_name_free = is_of_rules and name not in dir(self.context.rules)
        example = name if is_name_free else "count"
        raise Untranslatable(
            f"{name} cannot be changed. To remember something between steps, give the class "
            f"an attribute with a first value, such as: {example} = 0"
        )

    def _store_field(self, field: Field, name: str, value: Value) -> None:
        emit = self.emit
        if field.length:
            for index, member in enumerate(containers.unpack(emit, value, field.length)):
                emit.builder.store(emit.word(member), emit.slot(field.slot + index))
            return
        if field.is_set and is_set(value):
            stored = emit.bits(value)
        elif not field.is_set and is_scalar(value):
            stored = emit.word(value)
        else:
            kind = "a set (write set() for none)" if field.is_set else "a single value"
            raise Untranslatable(f"{name} starts as {kind}, so it cannot be {describe(value)}")
        emit.builder.store(stored, emit.slot(field.slot, stored.type), align=SLOT_ALIGNMENT)

    # Branches and loops.

    def _if(self, node: ast.If) -> bool:
        emit = self.emit
        condition = self.condition(node.test)
        if isinstance(condition, bool):
            return self._emit_statements(node.body if condition else node.orelse)
        otherwise = emit.block()
        done = emit.block()
        emit.jump_unless(condition, otherwise)
        body_goes_on = self._emit_branch(node.body)
        emit.jump(done, then=otherwise)
        else_goes_on = self._emit_branch(node.orelse)
        emit.continue_in(done)
        return body_goes_on or else_goes_on

    def _emit_round(self, body: Sequence[ast.stmt], after_loop: Block) -> None:
        """Emit a loop's body. `continue` jumps to the end of it, and `break` to `after_loop`."""
        end_of_round = self.emit.block()
        self._loops.append(Loop(again=end_of_round, done=after_loop))
        self._emit_branch(body)
        self._loops.pop()
        self.emit.continue_in(end_of_round)

    def _while(self, node: ast.While) -> None:
        emit = self.emit
        after_loop = emit.block()
        with emit.loop() as loop:
            emit.jump_unless(emit.flag(self.value(node.test)), loop.done)
            self._emit_round(node.body, after_loop)
        self._emit_branch(node.orelse)
        emit.continue_in(after_loop)

    def _for(self, node: ast.For) -> None:
        members = self.iterable(node.iter)
        after_loop = self.emit.block()
        fixed_for_this_round: list[str] = []

        def assign(target: ast.expr, value: Value) -> None:
            if not isinstance(target, ast.Name):
                self._assign(target, value)
                return
            fits = _fits_a_variable(value)
            # Code after the loop may read the variable. But the tuples or sets of a constant table
            # need not be alike, so they are stored only if they must be.
            if is_scalar(value) or (fits and not isinstance(members, Known)):
                self.store(target.id, value)
            elif fits:
                self._assign_name(target.id, value)
            # In a loop that is unrolled over constants, each round knows its own.
            if isinstance(value, Known) and (self.is_assigned_once(target.id) or not fits):
                self.fixed[target.id] = value
                fixed_for_this_round.append(target.id)

        def one_round(member: Value) -> None:
            self.bind(node.target, member, assign)
            self._emit_round(node.body, after_loop)
            while fixed_for_this_round:
                self.fixed.pop(fixed_for_this_round.pop(), None)

        containers.iterate(self.emit, members, one_round)
        self._emit_branch(node.orelse)
        self.emit.continue_in(after_loop)

    def _set_result(self, value: Value) -> None:
        if self._result is None and self._branch_depth == 0:
            self._only_result = value
            return
        if self._result is None:
            self._result = variable_for(self.emit, value)
        self._result.store(value, self._result_name)

    def _return(self, node: ast.Return) -> None:
        self._set_result(Known(None) if node.value is None else self.value(node.value))
        if self._only_result is None:
            self.emit.jump(self._exit)

    # `assert` and `raise`.

    def _message(self, node: ast.expr | None, default: str) -> _Message:
        """The message that an expression gives. It can show one value that is not known yet."""
        if node is None:
            return _Message(default)
        text = ""
        culprit = None
        for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
            is_in_braces = isinstance(part, ast.FormattedValue)
            value = self.value(part.value if isinstance(part, ast.FormattedValue) else part)
            if isinstance(value, Scalar) and culprit is None:
                text += "{}"
                culprit = value.word
            elif isinstance(value, Known) and is_scalar(value):
                text += repr(value.value) if is_in_braces else str(value.value)
            else:
                text += describe(value)
        return _Message(text or default, culprit)

    def _assert(self, node: ast.Assert) -> None:
        condition = self.condition(node.test)
        if condition is True:
            return
        with self.emit.on_failure(FLAG(0) if condition is False else condition):
            message = self._message(node.msg, default="this assertion failed")
            self.emit.return_fault(message.text, message.culprit)
        if condition is False and not self.module.is_designers and message.culprit is None:
            # One of the helpers is sure to fail here, so the designer is told at once.
            raise Untranslatable(message.text)

    def _raise(self, node: ast.Raise) -> None:
        first_argument = None
        if isinstance(node.exc, ast.Call) and node.exc.args:
            first_argument = node.exc.args[0]
        message = self._message(first_argument, default="this raised an error")
        self.emit.fail(message.text, message.culprit)


def _refuse_shared_lists(node: ast.expr, value: Value) -> None:
    """Refuse `b = a` for a list. Compiled code would copy the list, where Python shares it."""
    parts = node.elts if isinstance(node, ast.Tuple) else [node]
    members = members_of(value) or [value]
    for part, member in zip(parts, members, strict=False):
        if isinstance(member, ListValue) and isinstance(part, ast.Name | ast.Attribute):
            raise Untranslatable(f"two names cannot share a list: write list({ast.unparse(part)})")
