"""The Lean sources that rungcheck ships, and how they import one another."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Level = Literal["core", "spec"]

_PACKAGE = Path(__file__).parent
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
"""The root Lake project and the examples: inside an installed wheel, or the checkout itself."""

SOURCE_ROOT: dict[Level, Path] = {"core": PROJECT / "lean" / "core", "spec": PROJECT / "lean"}
ENTRY: dict[Level, str] = {"core": "RungcheckCore", "spec": "Rungcheck.Certify"}
"""The module that a check at each level imports."""
WORKER = "RungcheckWorker"

_IMPORT = re.compile(r"^(?:public )?import (\S+)$", re.M)


@dataclass(frozen=True)
class Module:
    """One Lean file."""

    name: str
    path: Path
    """Relative to its level's source root."""
    text: str
    imports: tuple[str, ...]


def modules(level: Level, *entries: str) -> list[Module]:
    """The level's own modules that `entries` need, each after those it imports."""
    found: dict[str, Module] = {}

    def visit(name: str) -> None:
        path = Path(*name.split(".")).with_suffix(".lean")
        if name not in found and (SOURCE_ROOT[level] / path).is_file():
            text = (SOURCE_ROOT[level] / path).read_text(encoding="utf-8")
            imports = tuple(_IMPORT.findall(text))
            for imported in imports:
                visit(imported)
            found[name] = Module(name, path, text, imports)

    for entry in entries:
        visit(entry)
    return list(found.values())


def mathlib_imports(own: Iterable[Module]) -> list[str]:
    """The Mathlib modules that these import directly."""
    return sorted({name for module in own for name in module.imports if name.startswith("Mathlib")})
