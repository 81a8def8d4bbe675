"""Derive, check and typeset the mathematics of a machine-learning course.

The commands are functions here; scripts use `derivations.sheet` and `derivations.rules`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from derivations.jobs.build import build
    from derivations.jobs.check import check, check_text
    from derivations.jobs.fill import fill
    from derivations.jobs.show import show

__all__ = ["build", "check", "check_text", "fill", "show"]

_MODULES = {
    "build": "build",
    "check": "check",
    "check_text": "check",
    "fill": "fill",
    "show": "show",
}


def __getattr__(name: str) -> object:
    # Importing a job loads NumPy and SymPy, which `derive --help` must not wait for.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"derivations.jobs.{_MODULES[name]}"), name)
