"""Build and audit the Lean proofs: all of them with Mathlib, and the core package's without."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from rungcheck_bridge.errors import BridgeError
from rungcheck_bridge.mathlib import Mathlib, remembered_mathlib
from rungcheck_bridge.toolchain import Toolchain, find_toolchain

ROOT = Path(__file__).resolve().parents[1]
CORE_LIBRARIES = ["RungcheckCore", "RungcheckWorker", "RungcheckAudit"]
ROOT_LIBRARIES = ["OpenSpur", "Rungcheck"]


def lake(toolchain: Toolchain, mathlib: Mathlib | None, *arguments: str, **settings: str) -> int:
    """Run Lake in the root package with this Mathlib, or in the core package with none."""
    packages = [
        {"type": "path", "name": name, "dir": str(folder), "inherited": False}
        for name, folder in (mathlib.packages if mathlib else {}).items()
        # Mathlib may have been set up in another copy of this project.
        if name.strip("«»") != "rungcheck-core"
    ]
    with tempfile.TemporaryDirectory() as scratch:
        overrides = Path(scratch, "packages.json")
        text = json.dumps({"schemaVersion": "1.2.0", "packages": packages})
        overrides.write_text(text, encoding="utf-8")
        return subprocess.call(
            [toolchain.program("lake"), f"--packages={overrides}", *arguments],
            cwd=ROOT if mathlib else ROOT / "lean" / "core",
            env=toolchain.environment() | settings,
        )


def main() -> int:
    """Build, then replay if asked. The exit code is that of the first step to fail."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--replay", action="store_true", help="also replay the project's modules with leanchecker"
    )
    replay = parser.parse_args().replay
    toolchain = find_toolchain()
    mathlib = remembered_mathlib(toolchain)
    code = lake(toolchain, mathlib, "build", "--wfail")
    if replay and not code:
        libraries = CORE_LIBRARIES + (ROOT_LIBRARIES if mathlib else [])
        print(f"Replaying {', '.join(libraries)} with leanchecker.", flush=True)
        checker = toolchain.program("leanchecker")
        # Each thread loads its own Mathlib.
        code = lake(toolchain, mathlib, "env", checker, *libraries, LEAN_NUM_THREADS="1")
    if mathlib is None:
        print(
            "Skipped the half that needs Mathlib: the spec, the link to it and the theorem "
            "library.\nTo include it, run `rungcheck setup --mathlib` once."
        )
    return code


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BridgeError as error:
        sys.exit(str(error))
