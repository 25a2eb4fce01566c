"""Colour grading with lookup tables, for NumPy, PyTorch and other DLPack arrays.

`lutgrade.torch`, which is imported separately, has the differentiable operators.
"""

from lutgrade._library import lib as _lib
from lutgrade._look import Look, builtin_names, space_names

__all__ = ["Look", "builtin_names", "space_names"]
__version__: str = _lib.lg_version().decode()
