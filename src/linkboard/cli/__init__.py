"""The command line, one module a command.

A command imports what it needs inside its function, so that `--help` starts neither Numba nor
the web framework.
"""
