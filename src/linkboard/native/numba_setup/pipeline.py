"""The passes that turn one function's bytecode into LLVM IR.

Our compiled code is plain: numbers, tuples, arrays and records, with loops and calls. So Numba's
passes for closures, `with`, generators, array expressions, `literal_unroll` and reference counts
are left out. Code that would need one of them fails to compile.
"""

import operator
from typing import Any

from numba.core import compiler, compiler_machinery, ir, typed_passes, types, untyped_passes
from numba.core.extending import intrinsic
from numba.cpython import builtins

from linkboard.native.numba_setup.linking import Library
from linkboard.native.numba_setup.lowering import Lower


def _extreme(is_better: Any) -> Any:
    """`min` or `max` of two or more numbers, with the types and the code that Numba gives them."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (kinds,) = signature.args
        numbers = [builder.extract_value(values[0], index) for index in range(len(kinds))]
        return builtins.do_minmax(context, builder, list(kinds), numbers, is_better)

    def extreme(context: Any, *kinds: Any) -> Any:
        if len(kinds) < 2 or not all(isinstance(k, types.Number | types.Boolean) for k in kinds):
            return None
        return context.unify_types(*kinds)(types.StarArgTuple.from_types(kinds)), generate

    return intrinsic(extreme)


_INTRINSIC_FOR = {int: builtins.cast_int, min: _extreme(operator.lt), max: _extreme(operator.gt)}


def _replace_builtins(function_ir: Any) -> None:
    """Numba would compile and assemble a function for each use of these with new types."""
    for block in function_ir.blocks.values():
        for assignment in block.find_insts(ir.Assign):
            source = assignment.value
            for builtin, replacement in _INTRINSIC_FOR.items():
                if isinstance(source, ir.Global) and source.value is builtin:
                    source.value = replacement


class _Passes(compiler_machinery.PassManager):  # type: ignore[misc]
    """Runs each pass bare. Numba would time it, and print its argument types for an event."""

    def _runPass(self, _index: int, step: Any, state: Any) -> None:  # noqa: N802
        if isinstance(step, typed_passes.NopythonTypeInference):
            _replace_builtins(state.func_ir)
        step.run_pass(state)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name = "linkboard_lowering"
    lowering_class = Lower


_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    _Lowering,
    typed_passes.NoPythonBackend,
)


def _finish_inner(library: Library, *_: object) -> object:
    """Python cannot call an inner function, but Numba files it under some unique object."""
    library.finalize()
    return object()


class Compiler(compiler.CompilerBase):  # type: ignore[misc]
    """Compiles one function for one signature."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        flags = self.state.flags
        target = self.state.targetctx
        is_entry = not flags.no_cpython_wrapper
        self.state.library = Library(target, is_entry=is_entry, is_inline=flags.forceinline)
        if not is_entry:
            # The target is this compile's own copy.
            target.get_executable = _finish_inner

    def define_pipelines(self) -> list[Any]:
        """Numba tries each of these in turn."""
        passes = _Passes("linkboard")
        for step in _PASSES:
            passes.add_pass(step, step.name())
        passes.finalize()
        return [passes]
