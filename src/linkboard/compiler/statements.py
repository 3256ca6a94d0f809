"""Translating statements. Each method says whether control can go on past its statement."""

import ast
from collections.abc import Callable, Sequence

from linkboard.compiler import operations, source
from linkboard.compiler.emitter import FLAG, Loop, Variable
from linkboard.compiler.expressions import Closure, Context, Module, Scope
from linkboard.compiler.values import (
    Items,
    Known,
    Scalar,
    Untranslatable,
    Value,
    describe,
    is_scalar,
    is_set,
    members_of,
)

_LONGEST_TUPLE = 8


def _can_vary(value: Value) -> bool:
    """Whether a variable can hold the value."""
    if (members := members_of(value)) is not None:
        return 0 < len(members) <= _LONGEST_TUPLE and all(map(_can_vary, members))
    is_fraction = isinstance(value, Known) and isinstance(value.value, float)
    return not isinstance(value, Known) or is_scalar(value) or is_set(value) or is_fraction


class Frame(Scope):
    """One inlined call."""

    def __init__(
        self, context: Context, module: Module, tree: source.Function, outer: Scope | None
    ) -> None:
        body = (
            [ast.Return(tree.body, lineno=tree.lineno)]
            if isinstance(tree, ast.Lambda)
            else tree.body
        )
        super().__init__(context, module, body, outer)
        self._body, self._title = body, f"the result of {getattr(tree, 'name', 'this')}"
        self.tree = tree
        self._loops: list[Loop] = []
        self._branches = 0
        self._exit = self.emit.block()
        self._result: Variable | None = None
        self._only_result: Value | None = None
        self.parameters: dict[str, Value] = {}

    def run(self, parameters: dict[str, Value]) -> Value:
        """Emit the body, and give its result."""
        emit, self.parameters = self.emit, parameters
        for name, value in parameters.items():
            if name in self.assignments:
                self.keep(name, value)
            else:
                self.fixed[name] = value
        if self._block(self._body):
            with self.at(self._body[-1]):
                if self._result and not self._result.accepts(Known(None)):
                    emit.check(FLAG(0), f"{self._title} is missing: return one after this")
                else:
                    self._give(Known(None))
        emit.jump(self._exit, self._exit)
        return self._only_result or (self._result.load() if self._result else Known(None))

    def _block(self, statements: Sequence[ast.stmt]) -> bool:
        for statement in statements:
            with self.at(statement):
                translate = getattr(self, f"_do_{type(statement).__name__.lower()}", None)
                if translate is None:
                    raise Untranslatable(source.instead_of_syntax(statement))
                goes_on = translate(statement)
            if goes_on is False:
                return False
        return True

    def _branch(self, statements: Sequence[ast.stmt]) -> bool:
        self._branches += 1
        goes_on = self._block(statements)
        self._branches -= 1
        return goes_on

    # Assignment.

    def assign(self, target: ast.expr, value: Value) -> None:
        """Store a value in a variable, an attribute of the game or an item of a list."""
        if isinstance(target, ast.Name):
            self._assign_name(target.id, value)
        elif isinstance(target, ast.Attribute):
            self._assign_field(self.value(target.value), target.attr, value)
        elif isinstance(target, ast.Subscript):
            items, index = self.value(target.value), self.value(target.slice)
            if not isinstance(items, Items):
                raise Untranslatable(
                    "only a list can be changed by index. To remember a number for each "
                    "colour, give the class a list, such as: scores = [0, 0]"
                )
            at = operations.checked_index(self.emit, index, self.emit.builder.load(items.length))
            self.emit.set_item(items, at, value)
        else:
            raise Untranslatable(source.instead_of_syntax(target))

    def _assign_name(self, name: str, value: Value) -> None:
        is_only = self.assignments[name] == 1
        if _can_vary(value) and not (is_only and isinstance(value, Known) and not self._branches):
            self.keep(name, value)
        elif is_only and self.fixed.setdefault(name, value) == value:
            self.locals.pop(name, None)
        else:
            raise Untranslatable(f"{name} holds {describe(value)}, so it can be set only once")

    def _assign_field(self, owner: Value, name: str, value: Value) -> None:
        emit, field = self.emit, self.context.fields.get(name)
        if name == "mover":
            raise Untranslatable("the turn passes by itself. To move again, call self.keep_turn()")
        if field is None or owner != Known(self.context.rules):
            is_taken = name in dir(self.context.rules) or owner != Known(self.context.rules)
            raise Untranslatable(
                f"{name} cannot be changed. To remember something between steps, give the class "
                f"an attribute with a first value, such as: {'count' if is_taken else name} = 0"
            )
        if field.length:
            for index, member in enumerate(self.unpack(value, field.length)):
                emit.builder.store(emit.word(member), emit.slot(field.slot + index))
            return
        if not (is_set(value) if field.is_set else is_scalar(value)):
            kind = "a set (write set() for none)" if field.is_set else "a single value"
            raise Untranslatable(f"{name} starts as {kind}, so it cannot be {describe(value)}")
        stored = emit.bits(value) if field.is_set else emit.word(value)
        emit.builder.store(stored, emit.slot(field.slot, stored.type), align=8)

    def _do_assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        parts = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        for part, member in zip(parts, members_of(value) or [value], strict=False):
            # Lists are copied, which is the same as sharing one only if the old name is done with.
            if isinstance(member, Items) and isinstance(part, ast.Name | ast.Attribute):
                name = ast.unparse(part)
                raise Untranslatable(f"two names cannot share a list: write list({name})")
        for target in node.targets:
            self.bind(target, value, self.assign)

    def _do_annassign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self._do_assign(ast.Assign([node.target], node.value))

    def _do_augassign(self, node: ast.AugAssign) -> None:
        old, change = self.value(node.target), self.value(node.value)
        if isinstance(old, Items) and isinstance(node.op, ast.Add):
            operations.iterate(self.emit, change, lambda item: self.emit.append(old, item))
        else:
            self.assign(node.target, operations.binary(self.emit, type(node.op), old, change))

    def _do_functiondef(self, node: ast.FunctionDef) -> None:
        self._assign_name(node.name, Known(Closure(node, self)))

    def _do_expr(self, node: ast.Expr) -> None:
        self.value(node.value)

    def _do_pass(self, _node: ast.Pass) -> None:
        pass

    # Control.

    def _do_if(self, node: ast.If) -> bool:
        test, emit = self.test(node.test), self.emit
        if isinstance(test, bool):
            return self._block(node.body if test else node.orelse)
        otherwise, done = emit.block(), emit.block()
        emit.leave_unless(test, otherwise)
        goes_on = self._branch(node.body)
        emit.jump(done, otherwise)
        goes_on |= self._branch(node.orelse)
        emit.jump(done, done)
        return goes_on

    def _round(self, body: Sequence[ast.stmt], broken: object) -> None:
        loop = Loop(self.emit.block(), broken)
        self._loops.append(loop)
        self._branch(body)
        self._loops.pop()
        self.emit.jump(loop.again, loop.again)

    def _repeat(self, node: ast.For | ast.While, emit_loop: Callable[[object], None]) -> None:
        broken = self.emit.block()
        emit_loop(broken)
        self._branch(node.orelse)
        self.emit.jump(broken, broken)

    def _do_while(self, node: ast.While) -> None:
        def emit_loop(broken: object) -> None:
            with self.emit.loop() as loop:
                self.emit.leave_unless(self.emit.flag(self.value(node.test)), loop.done)
                self._round(node.body, broken)

        self._repeat(node, emit_loop)

    def _do_for(self, node: ast.For) -> None:
        known: list[str] = []

        def bind_one(target: ast.expr, value: Value) -> None:
            if _can_vary(value) or not isinstance(target, ast.Name):
                self.assign(target, value)
            if not (isinstance(target, ast.Name) and isinstance(value, Known)):
                return
            if self.assignments[target.id] == 1 or not _can_vary(value):
                self.fixed[target.id] = value
                known.append(target.id)

        def one_round(member: Value, broken: object) -> None:
            self.bind(node.target, member, bind_one)
            self._round(node.body, broken)
            while known:
                self.fixed.pop(known.pop(), None)

        members = self.members(node.iter)
        self._repeat(
            node,
            lambda broken: operations.iterate(self.emit, members, lambda m: one_round(m, broken)),
        )

    def _do_break(self, _node: ast.Break) -> bool:
        self.emit.jump(self._loops[-1].done)
        return False

    def _do_continue(self, _node: ast.Continue) -> bool:
        self.emit.jump(self._loops[-1].again)
        return False

    def _give(self, value: Value) -> None:
        if self._result is None and not self._branches:
            self._only_result = value
            return
        self._result = self._result or Variable(self.emit, value)
        self._result.store(value, self._title)

    def _do_return(self, node: ast.Return) -> bool:
        self._give(self.value(node.value) if node.value else Known(None))
        if self._only_result is None:
            self.emit.jump(self._exit)
        return False

    # Faults.

    def _message(self, node: ast.expr | None, otherwise: str) -> tuple[str, object]:
        """A message's text, and the first of its values that is not known until the rules run."""
        text, culprit = "", None
        for part in node.values if isinstance(node, ast.JoinedStr) else filter(None, [node]):
            is_formatted = isinstance(part, ast.FormattedValue)
            value = self.value(part.value if isinstance(part, ast.FormattedValue) else part)
            if isinstance(value, Scalar) and culprit is None:
                text, culprit = text + "{}", value.word
            elif isinstance(value, Known) and is_scalar(value):
                text += repr(value.value) if is_formatted else str(value.value)
            else:
                text += describe(value)
        return text or otherwise, culprit

    def _do_assert(self, node: ast.Assert) -> None:
        test = self.test(node.test)
        if test is True:
            return
        message, culprit = self._message(node.msg, "this assertion failed")
        if test is False and self.module.text is None and culprit is None:
            raise Untranslatable(message)
        self.emit.check(FLAG(0) if test is False else test, message, culprit)

    def _do_raise(self, node: ast.Raise) -> bool:
        said = node.exc.args[:1] if isinstance(node.exc, ast.Call) else []
        self.emit.check(FLAG(0), *self._message(said[0] if said else None, "this raised an error"))
        return False
