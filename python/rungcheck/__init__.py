"""Exact, kernel-checked verdicts for robot-policy evaluations.

`public.py` lists the whole public surface. It loads on first use, so that the command line can
start Lean before it pays for Python's imports.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rungcheck.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        public = import_module("rungcheck.public")
        if name == "__all__" or name in public.__all__:
            return getattr(public, name)
        raise AttributeError(f"module 'rungcheck' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__getattr__("__all__"))
