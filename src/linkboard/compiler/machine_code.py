"""From LLVM IR to code in memory, by way of the disk cache."""

import threading
from typing import Any

from llvmlite import binding

from linkboard.native import cache

_lock = threading.Lock()
_addresses: dict[str, int] = {}
_engines: list[Any] = []
"""Never emptied: a state holds a bare address, and nothing says when the last one has gone."""


def _target_machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    processor, features = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    # llvmlite picks the code model. Naming "large" would mislink `__chkstk` on Windows for Arm.
    return target.create_target_machine(processor, features, opt=2, jit=True)


def _parse(text: str, machine: Any) -> Any:
    module = binding.parse_assembly(text, binding.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    return module


def _assemble(text: str, machine: Any) -> bytes:
    module = _parse(text, machine)
    module.verify()
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(2))
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def address_of(text: str) -> int:
    """Where the function `advance` of this IR lies, once it is compiled."""
    key = cache.digest(text, binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten())
    with _lock:
        if key not in _addresses:
            machine, name = _target_machine(), f"rules-{key}.bin"
            code = cache.read(name)
            if code is None:
                cache.write(name, code := _assemble(text, machine))
            engine = binding.create_mcjit_compiler(_parse("", machine), machine)
            engine.add_object_file(binding.ObjectFileRef.from_data(code))
            engine.finalize_object()
            _engines.append(engine)
            _addresses[key] = engine.get_function_address("advance")
        return _addresses[key]
