"""The bundled sheets, found without running or importing them."""

import ast
from pathlib import Path

LIBRARY = Path(__file__).parent.parent / "library"


def bundled_sheets() -> dict[str, str]:
    """The title of each bundled sheet, by name."""
    scripts = {path.stem: path for path in LIBRARY.glob("[!_]*.py")}
    scripts |= {path.parent.name: path for path in LIBRARY.glob("[!_]*/__init__.py")}
    return {
        name: title_of(ast.get_docstring(ast.parse(scripts[name].read_bytes())), name)
        for name in sorted(scripts)
    }


def title_of(docstring: str | None, name: str) -> str:
    return (docstring or name).strip().splitlines()[0].removesuffix(".")
