"""A certificate as a Lake project that builds without Python."""

import json
import os
import shutil
from pathlib import Path

from rungcheck.certificates.certificate_file import read_certificate
from rungcheck.model.errors import InputError
from rungcheck.proving.numbers import figures_of, statement_of
from rungcheck_bridge.lean_text import data_module, verdict_module
from rungcheck_bridge.sources import ENTRY, PROJECT, Level, modules
from rungcheck_bridge.toolchain import PIN

_LAKEFILE = """\
name = "{name}"
defaultTargets = ["{target}"]

[leanOptions]
autoImplicit = false
warningAsError = true
"""

_REQUIRES = """
[[require]]
name = "verdict"
path = ".."

[[require]]
name = "mathlib"
git = "{url}"
rev = "{inputRev}"
"""

_README = """\
# Certificate {id}

This Lake project proves the verdict of `certificate.json`. It needs Lean ({pin}) and no Python.

| Run | To prove | Read |
|---|---|---|
| `lake build` | the verdict over ℚ, with Lean alone | `Verdict.lean`, `RungcheckCore/Spec.lean` |
| `cd spec; lake exe cache get; lake build` | the verdict about the spec's own `Solved` over ℝ, \
with Mathlib | `spec/SpecVerdict.lean`, `spec/OpenSpur/` |

The build fails if a theorem is false, or if it rests on more than Lean's three standard axioms.

`Results.lean` holds the results as numbers, and `RungcheckCore/Data.lean` says what they mean. The
tasks stand in order of their number of trials, then with bare counts before logs, then by name.
Names, the host and the caveats are in `certificate.json` alone. Lean cannot know that a log is
true, and the three attestations stay hypotheses.

Building Lean source runs it. If this folder came from someone else, read it first, or make your
own from the certificate with `rungcheck export`.
"""


def export(certificate: str | os.PathLike[str], folder: str | os.PathLike[str]) -> None:
    """Write a Lake project that proves a certificate into a new or empty folder."""
    id_, judgement = read_certificate(Path(certificate))
    statement, figures = statement_of(judgement.claim), figures_of(judgement)
    files = {
        "README.md": _README.format(id=id_, pin=PIN),
        "Results.lean": data_module(statement, figures),
        "Verdict.lean": verdict_module(statement, figures, "core"),
        "spec/SpecVerdict.lean": verdict_module(statement, figures, "spec"),
        **_package("core"),
        **{f"spec/{name}": text for name, text in _package("spec").items()},
    }
    target = Path(folder).resolve()
    draft = target.parent / f".rungcheck-{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{folder} already exists and is not empty; choose a new folder")
        for name, text in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_text(text, encoding="utf-8")
        shutil.copyfile(certificate, draft / "certificate.json")
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {folder}: {error.strerror}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _package(level: Level) -> dict[str, str]:
    """Two packages, because Lake would clone Mathlib even for a target that does not use it."""
    manifest = json.loads((PROJECT / "lake-manifest.json").read_bytes())
    own = modules(level, ENTRY[level])
    if level == "core":
        lakefile = _LAKEFILE.format(name="verdict", target="Verdict")
        libraries = ["RungcheckCore", "Results", "Verdict"]
        manifest |= {"name": "verdict", "packages": []}
    else:
        packages = {package["name"]: package for package in manifest["packages"]}
        packages["«rungcheck-core»"] |= {"name": "verdict", "dir": ".."}
        lakefile = _LAKEFILE.format(name="specVerdict", target="SpecVerdict")
        lakefile += _REQUIRES.format(**packages["mathlib"])
        libraries = ["OpenSpur", "Rungcheck", "SpecVerdict"]
        manifest["name"] = "specVerdict"
    lakefile += "".join(f'\n[[lean_lib]]\nname = "{name}"\n' for name in libraries)
    return {
        "lakefile.toml": lakefile,
        "lake-manifest.json": json.dumps(manifest, indent=1) + "\n",
        "lean-toolchain": f"{PIN}\n",
    } | {module.path.as_posix(): module.text for module in own}
