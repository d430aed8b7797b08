"""The build's audit and the replay fail when they should, on a spoilt copy of the project."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from rungcheck_bridge.mathlib import remembered_mathlib
from rungcheck_bridge.toolchain import find_toolchain

ROOT = Path(__file__).parents[2]
COPIED = ["lakefile.lean", "lake-manifest.json", "lean-toolchain", "tools/proofs.py"]


@dataclass
class Project:
    folder: Path
    settings: dict
    library: str
    """The path of the library to spoil, less `.lean`."""

    def prove(self, *options):
        return subprocess.run(
            [sys.executable, self.folder / "tools" / "proofs.py", *options],
            env=os.environ | self.settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )

    def append(self, text):
        with (self.folder / f"{self.library}.lean").open("a", encoding="utf-8") as file:
            file.write(f"\n{text}\n")


@pytest.fixture(scope="module")
def built(request, tmp_path_factory):
    """A copy of the project that builds. What is already compiled is copied too, to save time."""
    toolchain = find_toolchain()
    folder = tmp_path_factory.mktemp("built")
    if request.param == "core":
        no_mathlib = {"RUNGCHECK_HOME": str(folder), "RUNGCHECK_LEAN": str(toolchain.folder)}
        project = Project(folder, no_mathlib, "lean/core/RungcheckCore")
    elif remembered_mathlib(toolchain):
        project = Project(folder, {}, "lean/Rungcheck")
        if (ROOT / ".lake" / "build").is_dir():
            shutil.copytree(ROOT / ".lake" / "build", folder / ".lake" / "build")
    else:
        pytest.skip("Mathlib is not set up; run `rungcheck setup --mathlib`")
    shutil.copytree(ROOT / "lean", folder / "lean")
    (folder / "tools").mkdir()
    for name in COPIED:
        shutil.copy(ROOT / name, folder / name)
    run = project.prove()
    assert run.returncode == 0, run.stdout
    assert ("Skipped the half that needs Mathlib" in run.stdout) == (request.param == "core")
    return project


@pytest.fixture
def project(built, tmp_path):
    """A copy of that copy, so that every build in a test is incremental."""
    return Project(shutil.copytree(built.folder, tmp_path / "copy"), built.settings, built.library)


each_package = pytest.mark.parametrize("built", ["core", "root"], indirect=True)


@each_package
def test_stray_file_fails_an_incremental_build(project):
    """An empty file that nothing imports fails the build, though no other file has changed."""
    (project.folder / project.library / "Stray.lean").touch()
    run = project.prove()
    assert run.returncode != 0
    assert "Stray.lean is not imported" in run.stdout


@each_package
def test_axioms_outside_the_allowlist_fail_the_build(project):
    """A new axiom, a silenced `sorry` and `native_decide` are each named, with what uses them."""
    project.append(
        "axiom wish : Nat\n"
        "inductive Behind | mk : Fin wish → Behind\n"
        "private axiom unused : False\n"
        "#guard_msgs (drop all) in theorem unfinished : False := sorry\n"
        "theorem compiled : 2 + 2 = 4 := by native_decide"
    )
    run = project.prove()
    assert run.returncode != 0
    faults = [line for line in run.stdout.splitlines() if "is not allowed" in line]
    for axiom, user in [
        ("axiom wish", "Behind.mk"),
        (".unused", "[]"),
        ("axiom sorryAx", "[unfinished]"),
        ("native_decide", "[compiled]"),
    ]:
        assert any(axiom in fault and user in fault for fault in faults), run.stdout


@pytest.mark.parametrize("built", ["core"], indirect=True)
def test_replay_catches_a_proof_that_skipped_the_kernel(project):
    """A false theorem that uses no axiom passes the audit, and `leanchecker` refuses it."""
    source = project.folder / f"{project.library}.lean"
    source.write_text("import Lean.AddDecl\n" + source.read_text("utf-8"), "utf-8")
    project.append(
        "set_option debug.skipKernelTC true in\n"
        "#eval Lean.addDecl <| .thmDecl\n"
        "  { name := `forged, levelParams := [], type := .const ``False [],\n"
        "    value := .const ``True.intro [] }"
    )
    run = project.prove("--replay")
    assert run.returncode != 0
    assert "leanchecker found a problem in RungcheckCore" in run.stdout
    assert "forged" in run.stdout
