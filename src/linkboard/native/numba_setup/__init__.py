"""Everything that leans on Numba's internals, which is why its minor version is pinned.

| Module | Job |
|---|---|
| `dispatchers` | The objects that stand for compiled functions, and the choice of a hook's form |
| `pipeline` | From one function's bytecode to LLVM IR |
| `lowering` | Shorter IR than Numba's for the commonest operations |
| `linking` | From IR to machine code in memory |
| `stored_code` | Machine code on the disk |
| `vector_type` | A type for LLVM's vectors |
| `patches` | The three names inside Numba that we replace |

A change to the code of this package, unlike one to its comments, recompiles everything.

Before allowing a new version of Numba:

1. Run `test_compiling.py`, `test_cache_keys.py` and `test_lowering.py` in `tests/`. Most changes
   to the names that are used here fail there at once.
2. `patches.py`: check that Numba still reads each of the names that are replaced. If it no longer
   does, the patch is lost in silence.
3. `pipeline.py`: compare the list of passes with `DefaultPassBuilder` in `numba.core.compiler`,
   and look for a new pass that typing or lowering depends on.
4. `lowering.py`: check that Numba's `Lower` still has the methods that are overridden, and that
   arrays and range iterators have the same members.
5. `linking.py`: compare with `CPUCodeLibrary.finalize` in `numba.core.codegen`.
6. `dispatchers.py` and `stored_code.py`: compare with `Dispatcher.compile` in
   `numba.core.dispatcher`, and with `CompileResult._rebuild`.
7. Compare the output of `benchmarks/seeded_searches.py`, and the rates and the times of a first
   move in `benchmarks/speed.py`, before and after.
"""
