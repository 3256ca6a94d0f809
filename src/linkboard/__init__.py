"""Linkboard: rules, engines and a playing app for rare connection games.

The names in `__init__.pyi` are the whole public interface; every submodule but `rules` is private.
They load on first use, so that importing the package does not start Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
