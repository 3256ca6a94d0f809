"""Turns LLVM IR into machine code in memory, and keeps that code in the disk cache."""

import threading
from typing import Any

from llvmlite import binding

from linkboard.native import cache

_OPTIMIZATION_LEVEL = 2

_lock = threading.Lock()
_addresses: dict[str, int] = {}
_engines: list[Any] = []
"""Keeps all loaded code alive. A state holds only its address, so we never know it is unused."""


def _processor_features() -> str:
    return str(binding.get_host_cpu_features().flatten())


def _target_machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    # llvmlite picks the code model. Naming "large" would mislink `__chkstk` on Windows for Arm.
    return target.create_target_machine(
        binding.get_host_cpu_name(), _processor_features(), opt=_OPTIMIZATION_LEVEL, jit=True
    )


def _parse(text: str, machine: Any) -> Any:
    module = binding.parse_assembly(text, binding.create_context())
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    return module


def _assemble(text: str, machine: Any) -> bytes:
    """Optimise the IR, and return it as an object file."""
    module = _parse(text, machine)
    module.verify()
    tuning = binding.create_pipeline_tuning_options(_OPTIMIZATION_LEVEL)
    passes = binding.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def _load(object_file: bytes, machine: Any) -> int:
    """Put an object file in memory, and return the address of its function `advance`."""
    engine = binding.create_mcjit_compiler(_parse("", machine), machine)
    engine.add_object_file(binding.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    _engines.append(engine)
    return int(engine.get_function_address("advance"))


def address_of(text: str) -> int:
    """The address of the function `advance` of this IR, which is compiled unless it is cached."""
    key = cache.digest(text, binding.get_host_cpu_name(), _processor_features())
    with _lock:
        if key not in _addresses:
            machine = _target_machine()
            file_name = f"rules-{key}.bin"
            object_file = cache.read(file_name)
            if object_file is None:
                object_file = _assemble(text, machine)
                cache.write(file_name, object_file)
            _addresses[key] = _load(object_file, machine)
        return _addresses[key]
