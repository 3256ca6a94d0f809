"""From each function's LLVM IR to machine code in memory.

Numba would link every function with its callees, and optimise and assemble the result, so that a
function deep in a search would be handled again at every level above it. Here a function keeps
only its own IR, for its callers to copy and inline. Two kinds of function are assembled, each
with a copy of all the IR that it reaches:

- an entry point;
- a large function, which LLVM would not inline anyway. All of its callers share the one piece of
  machine code, which they call by its symbol.
"""

from typing import Any, NamedTuple

from llvmlite import binding
from numba.core import codegen
from numba.core.runtime import rtsys

_LARGE_INSTRUCTIONS = 1500
"""A function is large if it and the IR that it would copy have more instructions than this.

At 900, some searches run 4% slower. The higher it is, the more code is compiled more than once.
"""


class ObjectFile(NamedTuple):
    """One assembled function. No other function, in any process, has the same symbol."""

    symbol: str
    code: bytes


_loaded_symbols: set[str] = set()


class Library(codegen.CPUCodeLibrary):  # type: ignore[misc]
    """One function's code. Numba calls `add_ir_module`, `add_linking_library` and `finalize`."""

    def __init__(self, target: Any, *, is_entry: bool = False, is_inline: bool = False) -> None:
        super().__init__(target.codegen(), "linkboard")
        self._is_entry = is_entry
        self._is_inline = is_inline
        self._instructions = 0
        self.object_files: list[ObjectFile] = []
        """If the function is assembled, its own file, after the files of all that it calls."""

    def add_ir_module(self, module: Any) -> None:
        """Add the function's IR, or that of its wrapper for Python."""
        blocks = [block for function in module.functions for block in function.blocks]
        self._instructions += sum(len(block.instructions) for block in blocks)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """Only put variables in registers, once, and not again in each copy.

        Time the torus game's playouts after any change to the passes, here or in `_assemble`. With
        none here, or with Numba's own, they ran over a quarter slower.
        """
        module.data_layout = self._codegen._data_layout
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())

    def finalize(self) -> None:
        """Assemble the function if it is an entry point or large."""
        self._finalized = True
        callees = self._callees()
        size = self._instructions + sum(callee._instructions for callee in callees.copied)
        if self._is_entry or (size > _LARGE_INSTRUCTIONS and not self._is_inline):
            called = [file for callee in callees.assembled for file in callee.object_files]
            self.load([*dict.fromkeys(called), self._assemble(callees)])

    def load(self, object_files: list[ObjectFile]) -> None:
        """Make this an assembled function, and put its machine code in memory."""
        self._finalized = True
        self.object_files = object_files
        engine = self._codegen._engine._ee
        for file in object_files:
            if file.symbol not in _loaded_symbols:
                engine.add_object_file(binding.ObjectFileRef.from_data(file.code))
                _loaded_symbols.add(file.symbol)
        engine.finalize_object()

    def get_pointer_to_function(self, name: str) -> int:
        """The address of an entry point's wrapper for Python."""
        self._ensure_finalized()
        return int(self._codegen._engine.get_function_address(name))

    def _callees(self) -> "_Callees":
        """All that this function reaches without passing through an assembled function."""
        found = _Callees(copied=[], assembled=[], numbas=[])
        pending = list(self._linking_libraries)
        # Numba adds its runtime to every function, but our code does not use it.
        seen = {self, rtsys.library}
        while pending:
            library = pending.pop()
            if library in seen:
                continue
            seen.add(library)
            if not isinstance(library, Library):
                found.numbas.append(library)
            elif library.object_files:
                found.assembled.append(library)
            else:
                found.copied.append(library)
                pending += library._linking_libraries
        return found

    def _assemble(self, callees: "_Callees") -> ObjectFile:
        self._codegen._check_llvm_bugs()
        module = self._final_module
        exported = [function.name for function in self.get_defined_functions()]
        for library in callees.copied:
            module.link_in(library._final_module, preserve=True)
        # LLVM takes from these only what is already called for, so they come last.
        for library in callees.numbas:
            module.link_in(library._get_module_for_linking(), preserve=True)
        for variable in module.global_variables:
            if variable.name.startswith(codegen.RuntimeLinker.PREFIX):
                raise TypeError("a compiled function may call itself, but not through another")
        # LLVM drops an internal function once it is inlined, and may simplify its arguments.
        for function in self.get_defined_functions():
            if function.name not in exported:
                function.linkage = "internal"
        builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(module, builder)
        module.verify()
        return ObjectFile(exported[0], self._codegen._tm.emit_object(module))


class _Callees(NamedTuple):
    copied: list[Library]
    assembled: list[Library]
    numbas: list[Any]
    """The libraries of Numba's own helpers, such as the one for a power."""
