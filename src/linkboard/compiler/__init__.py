"""Loads a designer's game, and compiles its rules from plain Python to machine code.

There are two compilers in Linkboard. The `native` package sets up Numba, which compiles our own
code: the searches, and most of the shipped games. This package compiles only what a designer
writes on `linkboard.rules`, and it goes straight to LLVM. Numba cannot do that job: its sets need
an allocator, its errors speak of types and not of rules, and it would compile the searches again
at every edit. The two meet in `designed_state`, a Numba record whose hooks call the designer's
rules through one function pointer. `designed_features` describes that record to a network.

Loading a game:

    own_files     runs the designer's code, and notes each file that it imports or reads
    definition    checks the class, and reads its options and what it remembers (with `lint`)
    version       hashes the files, so that a record can tell if the rules have changed
    loaded        joins those three into one object
    source        syntax trees, and errors that show a line of the designer's file

Compiling it, from the top down:

    program       the function that the engine calls, either compiled or as plain Python
    calls         inlines each call (with `prelude`, `emitted_builtins` and `shared_sets`)
    statements    translates the statements of one inlined call
    expressions   translates expressions
    scopes        says what each name stands for, and keeps values in `variables`
    operators, comparisons, containers    Python's operations, on any kind of value
    sets, lists   how those two kinds are stored
    emitter       writes LLVM IR: blocks, loops, checks and room on the stack
    machine_code  has LLVM optimise the IR, and caches the result

Start with `values`, which has the few kinds of value that all of these pass around. The translator
walks the syntax tree once, beginning at `rules._helpers.advance`, with the options and the board as
constants. Every call is inlined, so a game becomes a single function that allocates nothing. Every
index, division and loop is checked, and the number of a failed check leads back to its line.
Code that cannot be compiled is refused with advice, much of which is in `alternatives`.

To support another built-in function or method, write it in plain Python in `prelude`. Then add a
template for it to tests/designing/programs.py, whose random programs are run both ways.
"""
