"""What all compiled code stands on.

| Modules | Job |
|---|---|
| `jit`, `structs` | How to write compiled code: its decorators and its record types |
| `intrinsics`, `vectors`, `chance` | Bit operations, vectors and random numbers for it to use |
| `rule_hooks`, `advice`, `facts` | The hooks that a game implements: rules, advice, trusted facts |
| `entries`, `node_counter` | How Python calls a game's rules, and how it stops a search |
| `grid`, `grid_policy` | What games on a fixed board of hexagons share |
| `cache`, `fingerprint`, `cache_misses` | The disk cache of compiled code |
| `numba_setup` | All that leans on Numba's internals |
"""
