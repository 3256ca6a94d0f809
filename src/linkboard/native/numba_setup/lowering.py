"""Shorter LLVM IR for what our code does most: indexing arrays and looping over ranges.

Numba handles every array and iterator through a copy on the stack, at about 30 instructions for
each `a[i]`, and LLVM must then take all of that apart. The time of a compile goes with the amount
of IR. Each public method here writes a few instructions for a common case, and leaves every other
case to Numba. So any of them can be deleted, at the price of a slower compile. With bounds checks
on, Numba does all the indexing.
"""

from collections import Counter
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, config, ir, lowering, types

_WORD = llvm.IntType(64)


def _is_item_of(array: Any, index: Any) -> bool:
    """Whether indexing with these types picks one item of a contiguous array, unchecked."""
    if config.BOUNDSCHECK or not isinstance(array, types.Array):
        return False
    indices = index.types if isinstance(index, types.BaseTuple) else [index]
    are_signed = all(isinstance(kind, types.Integer) and kind.signed for kind in indices)
    return are_signed and len(indices) == array.ndim and array.layout == "C" and array.aligned


class Lower(lowering.Lower):  # type: ignore[misc]
    """Writes the LLVM IR of one function."""

    def init(self) -> None:
        """Keep off the stack each variable that is set only once, at the function's start."""
        super().init()
        assignments = Counter(
            assignment.target.name
            for block in self.blocks.values()
            for assignment in block.find_insts(ir.Assign)
        )
        for assignment in self.blocks[self.firstblk].find_insts(ir.Assign):
            if assignments[assignment.target.name] == 1:
                self._singly_assigned_vars.add(assignment.target.name)

    def lower_getitem(self, result: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        """`array[index]`."""
        kind = self.typeof(array.name)
        if not _is_item_of(kind, self.typeof(index.name)):
            return super().lower_getitem(result, expr, array, index, signature)
        item = self.context.unpack_value(self.builder, kind.dtype, self._item_pointer(array, index))
        return self.context.cast(self.builder, item, kind.dtype, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        """`array[index] = value`."""
        kind = self.typeof(array.name)
        if not _is_item_of(kind, self.typeof(index.name)):
            super().lower_setitem(array, index, value, signature)
            return
        _, _, value_kind = signature.args
        given = self._cast_var(value, value_kind)
        item = self.context.cast(self.builder, given, value_kind, kind.dtype)
        self.context.pack_value(self.builder, kind.dtype, item, self._item_pointer(array, index))

    def lower_expr(self, result: Any, expr: Any) -> Any:
        """An array inside a record, or a part of a `for` loop."""
        match expr.op:
            case "getattr" if self._is_array_in_record(expr, result):
                return self._array_in_record(expr.value, expr.attr)
            case "getiter" if self._is_range_by_ones(expr.value):
                iterator = self._start_range(expr.value)
                kind = self.typeof(expr.value.name).iterator_type
                return self.context.cast(self.builder, iterator, kind, result)
            case "iternext" if isinstance(self.typeof(expr.value.name), types.RangeIteratorType):
                pair = types.Pair(self.typeof(expr.value.name).yield_type, types.boolean)
                advanced = self._advance_range(expr.value, pair)
                return self.context.cast(self.builder, advanced, pair, result)
            case "pair_first" if self.typeof(expr.value.name).first_type == result:
                return self._member(expr.value, "first")
            case "pair_second" if self.typeof(expr.value.name).second_type == result:
                return self._member(expr.value, "second")
        return super().lower_expr(result, expr)

    def lower_call(self, result: Any, expr: Any) -> Any:
        """`array.view(item_type)`, for which Numba would compile two functions of its own."""
        method = self.typeof(expr.func.name)
        is_view = isinstance(method, types.BoundFunction) and method.typing_key == "array.view"
        if is_view and _is_item_of(method.this, types.int64):
            kind = self.fndesc.calltypes[expr].return_type
            view = self._view(self.loadvar(expr.func.name), method.this, kind)
            return self.context.cast(self.builder, view, kind, result)
        return super().lower_call(result, expr)

    def _member(self, variable: Any, name: str) -> Any:
        """A member of the structure by which Numba represents a variable."""
        model = self.context.data_model_manager[self.typeof(variable.name)]
        return model.get(self.builder, self.loadvar(variable.name), name)

    def _structure(self, kind: Any, **members: Any) -> Any:
        """The structure that represents a type. A member that is not given is zero."""
        model = self.context.data_model_manager[kind]
        initial = [llvm.Constant(member, None) for member in model.get_value_type().elements]
        computed = {}
        for name, value in members.items():
            if isinstance(value, llvm.Constant):
                initial[model.get_field_position(name)] = value
            else:
                computed[name] = value
        structure = llvm.Constant(model.get_value_type(), initial)
        for name, value in computed.items():
            structure = model.set(self.builder, structure, value, name)
        return structure

    def _indices(self, index: Any) -> list[Any]:
        """An integer, or each integer of a tuple, as a word."""
        kind = self.typeof(index.name)
        if not isinstance(kind, types.BaseTuple):
            return [self._cast_var(index, types.int64)]
        values = cgutils.unpack_tuple(self.builder, self.loadvar(index.name), len(kind))
        pairs = zip(values, kind.types, strict=True)
        return [self.context.cast(self.builder, value, item, types.int64) for value, item in pairs]

    def _item_pointer(self, array: Any, index: Any) -> Any:
        kind = self.typeof(array.name)
        offset, *later_indices = self._indices(index)
        for axis, later_index in enumerate(later_indices, start=1):
            if isinstance(kind, types.NestedArray):
                length = _WORD(kind.shape[axis])
            else:
                length = self.builder.extract_value(self._member(array, "shape"), axis)
            offset = self.builder.add(self.builder.mul(offset, length), later_index)
        return self.builder.gep(self._member(array, "data"), [offset])

    def _is_array_in_record(self, expr: Any, result: Any) -> bool:
        owner = self.typeof(expr.value.name)
        if not (isinstance(owner, types.Record) and isinstance(result, types.NestedArray)):
            return False
        return bool(owner.typeof(expr.attr) == result)

    def _array_in_record(self, record: Any, field: str) -> Any:
        record_kind = self.typeof(record.name)
        kind = record_kind.typeof(field)
        item = self.context.get_data_type(kind.dtype)
        offset = record_kind.offset(field)
        return self._structure(
            kind,
            data=cgutils.get_record_member(self.builder, self.loadvar(record.name), offset, item),
            nitems=_WORD(kind.nitems),
            itemsize=_WORD(kind.size),
            shape=llvm.Constant.literal_array([_WORD(length) for length in kind.shape]),
            strides=llvm.Constant.literal_array([_WORD(stride) for stride in kind.strides]),
        )

    def _view(self, array: Any, kind: Any, view_kind: Any) -> Any:
        """The bytes of a contiguous array of one dimension, as an array of other items."""
        builder = self.builder
        model = self.context.data_model_manager[kind]
        old_item = self.context.get_data_type(kind.dtype)
        new_item = self.context.get_data_type(view_kind.dtype)
        old_size = _WORD(self.context.get_abi_sizeof(old_item))
        new_size = _WORD(self.context.get_abi_sizeof(new_item))
        byte_count = builder.mul(model.get(builder, array, "nitems"), old_size)
        has_odd_bytes = cgutils.is_not_null(builder, builder.urem(byte_count, new_size))
        with cgutils.if_unlikely(builder, has_odd_bytes):
            self.return_exception(ValueError, ("new type not compatible with array",))
        length = builder.udiv(byte_count, new_size)
        return self._structure(
            view_kind,
            data=builder.bitcast(model.get(builder, array, "data"), new_item.as_pointer()),
            nitems=length,
            itemsize=new_size,
            shape=cgutils.pack_array(builder, [length]),
            strides=llvm.Constant.literal_array([new_size]),
        )

    def _is_range_by_ones(self, variable: Any) -> bool:
        """Whether a variable can only hold the result of `range(stop)` or `range(start, stop)`."""
        definitions = self.func_ir._definitions[variable.name]
        call = definitions[0]
        if len(definitions) > 1 or not isinstance(call, ir.Expr) or call.op != "call":
            return False
        is_range = getattr(self.typeof(call.func.name), "typing_key", None) is range
        return is_range and call.vararg is None and len(call.args) < 3

    def _start_range(self, variable: Any) -> Any:
        """An iterator points to its next value and to the count of values that are left."""
        builder = self.builder
        start = self._member(variable, "start")
        stop = self._member(variable, "stop")
        next_value = cgutils.alloca_once(builder, start.type)
        count = cgutils.alloca_once(builder, start.type)
        builder.store(start, next_value)
        length = builder.sub(stop, start)
        is_empty = builder.icmp_signed("<=", length, length.type(0))
        builder.store(builder.select(is_empty, length.type(0), length), count)
        kind = self.typeof(variable.name).iterator_type
        return self._structure(kind, iter=next_value, stop=stop, step=start.type(1), count=count)

    def _advance_range(self, iterator: Any, pair: Any) -> Any:
        """The next value, paired with whether there is one."""
        builder = self.builder
        next_value = self._member(iterator, "iter")
        count = self._member(iterator, "count")
        value = builder.load(next_value)
        left = builder.load(count)
        has_next = builder.icmp_signed(">", left, left.type(0))
        with builder.if_then(has_next):
            builder.store(builder.sub(left, left.type(1), flags=["nsw"]), count)
            builder.store(builder.add(value, self._member(iterator, "step")), next_value)
        return self._structure(pair, first=value, second=has_next)
