"""Compiling the shipped Lean sources into the cache, keyed by their content."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from rungcheck_bridge.cache import announce, home, made_once
from rungcheck_bridge.errors import BridgeError
from rungcheck_bridge.mathlib import Mathlib, remembered_mathlib
from rungcheck_bridge.sources import ENTRY, WORKER, Level, Module, mathlib_imports, modules
from rungcheck_bridge.toolchain import Toolchain, find_toolchain

EXTRACT = "RungcheckExtract"
"""The one module that the worker loads: a level's declarations and all that they rest on."""
_START = Module("Start", Path("Start.lean"), f"module\nmeta import {WORKER}\n", ())


@dataclass(frozen=True)
class Library:
    """The compiled checker and its proofs, at one level."""

    toolchain: Toolchain
    level: Level
    search_path: tuple[Path, ...]
    worker: Path
    """The file that `lean --run` starts."""


def find_library(level: Level | None = None) -> Library:
    """The library at `level`, or at the strongest level that is set up. Built on first use."""
    toolchain = find_toolchain()
    mathlib = None if level == "core" else remembered_mathlib(toolchain)
    if level == "spec" and mathlib is None:
        raise BridgeError(
            "level spec needs Mathlib, which is not set up; "
            "run `rungcheck setup --mathlib`, or check at level core"
        )
    return build_library(toolchain, mathlib)


def was_built_before() -> bool:
    """Whether `find_library` is likely to have nothing to install or compile."""
    return any((home() / "build").glob("core-*/.complete"))


def build_library(toolchain: Toolchain, mathlib: Mathlib | None) -> Library:
    """The library at `spec` with this Mathlib, or at `core` with none."""
    core = _built(toolchain, "core", [], "")
    if mathlib is None:
        return Library(toolchain, "core", (core,), core / _START.path)
    needed = mathlib_imports(modules("spec", ENTRY["spec"]))
    if missing := [name for name in needed if not mathlib.compiled(name).is_file()]:
        raise BridgeError(
            f"the Mathlib in {mathlib.project} is not fully built; "
            f"run `lake build {' '.join(missing)}` there, or check at level core"
        )
    # Lake rewrites these files whenever anything beneath them changes.
    stamps = str([mathlib.compiled(name).stat().st_mtime_ns for name in needed])
    spec = _built(toolchain, "spec", [core, *mathlib.search_path], stamps)
    return Library(toolchain, "spec", (spec, core, *mathlib.search_path), core / _START.path)


def _built(toolchain: Toolchain, level: Level, beneath: list[Path], stamps: str) -> Path:
    proofs = modules(level, ENTRY[level])
    own = [*proofs, *(modules("core", WORKER) if level == "core" else [])]

    def build(folder: Path) -> None:
        def lean(output: Path, *arguments: str) -> None:
            # `sorry` is only a warning to Lean.
            run = toolchain.lean(["-DwarningAsError=true", *arguments], folder, [folder, *beneath])
            if run.returncode or not (folder / output).is_file():
                said = run.stdout.strip()[:2000] or f"it exited with {run.returncode} in silence"
                raise BridgeError(f"Lean could not make {folder / output}: {said}")

        announce(f"compiling the checker and its proofs for level {level} (once)")
        for module in [*own, _START]:
            (folder / module.path).parent.mkdir(parents=True, exist_ok=True)
            (folder / module.path).write_text(module.text, encoding="utf-8")
            output = module.path.with_suffix(".olean")
            lean(output, "-DautoImplicit=false", "-o", str(output), str(module.path))
        extract = Path(f"{EXTRACT}.olean")
        names = sorted({module.name for module in modules("core", ENTRY["core"]) + proofs})
        lean(extract, "--run", str(_START.path), "extract", EXTRACT, *names)

    content = repr((toolchain.build, own, _START, beneath, stamps, EXTRACT))
    key = hashlib.sha256(content.encode()).hexdigest()[:16]
    return made_once(home() / "build" / f"{level}-{key}", build, watched="*.*")
