"""From a designer's plain Python to machine code, by way of LLVM.

Numba cannot serve here: sets need its allocator, its errors speak of types and not of rules, and it
would compile the engine again at every edit. So this package translates a small part of Python
itself. Every call is inlined, every index and loop is checked, and the engine calls the result
through one pointer.
"""
