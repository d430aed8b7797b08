"""Finding the pinned Lean toolchain, or installing it."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from rungcheck_bridge.cache import announce, home, is_made, made_once
from rungcheck_bridge.errors import BridgeError
from rungcheck_bridge.sources import PROJECT

PIN = (PROJECT / "lean-toolchain").read_text(encoding="utf-8").strip()
VERSION = PIN.rpartition(":v")[2]


@dataclass(frozen=True)
class Toolchain:
    """A Lean of the pinned version."""

    folder: Path
    build: str
    """What `lean --version` prints, which names the commit."""

    def program(self, name: str) -> str:
        """The path of `lean`, `lake` or `leanchecker`."""
        return str(self.folder / "bin" / name)

    def environment(self, search_path: Iterable[Path] = ()) -> dict[str, str]:
        """The user's environment, less every setting that could change what Lean loads."""
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("LEAN", "LAKE"))}
        return kept | {
            "ELAN_TOOLCHAIN": PIN,
            "LEAN_PATH": os.pathsep.join(map(str, search_path)),
            "PATH": os.pathsep.join([str(self.folder / "bin"), *os.get_exec_path()]),
        }

    def lean(
        self,
        arguments: Iterable[str],
        folder: Path,
        search_path: Iterable[Path] = (),
        timeout: float | None = None,
    ) -> subprocess.CompletedProcess[str]:
        """Run `lean` to its end in `folder`."""
        program = self.program("lean")
        try:
            run = subprocess.run(
                [program, *arguments],
                cwd=folder,
                env=self.environment(search_path),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                timeout=timeout,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise BridgeError(f"Lean at {program} timed out after {timeout:g} s") from None
        except OSError as error:
            raise BridgeError(f"cannot run Lean at {program}: {error.strerror}") from None
        if run.returncode < 0:
            raise BridgeError(f"Lean at {program} was killed by signal {-run.returncode}")
        return run


def find_toolchain(*, prefer_elan: bool = False) -> Toolchain:
    """The toolchain that `RUNGCHECK_LEAN` names, or elan's, or else conda-forge's.

    An installed conda-forge toolchain spares elan's download unless `prefer_elan` is set.
    """
    if named := os.environ.get("RUNGCHECK_LEAN"):
        return _checked(Path(named).expanduser().absolute(), "correct or unset RUNGCHECK_LEAN")
    elan_home = Path(os.environ.get("ELAN_HOME") or Path.home() / ".elan").absolute()
    by_elan = elan_home / "toolchains" / PIN.replace("/", "--").replace(":", "---")
    by_conda = home() / f"lean-{VERSION}"
    elan = shutil.which("elan")
    if elan and not by_elan.is_dir() and (prefer_elan or not is_made(by_conda)):
        announce(f"installing Lean {VERSION} with elan")
        subprocess.run([elan, "toolchain", "install", PIN], stdout=2, check=False)
    folder = by_elan if by_elan.is_dir() else made_once(by_conda, _install)
    return _checked(folder, f"delete {folder} and run `rungcheck setup`")


def _checked(folder: Path, remedy: str) -> Toolchain:
    unchecked = Toolchain(folder, "")
    lean = unchecked.program("lean")
    try:
        build = unchecked.lean(["--version"], PROJECT, timeout=60).stdout.strip()
    except BridgeError as error:
        raise BridgeError(f"{error}; {remedy}") from None
    if not build.startswith(f"Lean (version {VERSION},"):
        says = f"says it is {build[:100]!r}" if build else "does not say its version"
        raise BridgeError(f"rungcheck needs Lean {VERSION}, but {lean} {says}; {remedy}")
    return Toolchain(folder, build)


def _install(folder: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    import rattler.exceptions

    downloads = folder / "downloads"

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"lean4 =={VERSION}"],
            gateway=rattler.Gateway(cache_dir=downloads),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, folder, cache_dir=downloads, show_progress=True)

    size = "once: an 800 MB download, 4 GB on disk"
    announce(f"installing Lean {VERSION} from conda-forge into {folder} ({size})")
    try:
        # A thread of its own, because a notebook's already runs an event loop.
        with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
            task = loop.create_task(install())
            try:
                thread.submit(loop.run_until_complete, task).result()
            finally:
                loop.call_soon_threadsafe(task.cancel)  # so that Ctrl-C need not wait for it
    except rattler.exceptions.SolverError:
        raise BridgeError(
            f"conda-forge has no Lean {VERSION} for this kind of computer. Install elan, Lean's "
            "own installer (https://github.com/leanprover/elan; `brew install elan-init` on "
            "macOS, `apt install elan` on Debian), then run `rungcheck setup` in a new terminal"
        ) from None
    except Exception as error:  # rattler's errors share no base class
        raise BridgeError(
            f"cannot install Lean {VERSION}: {error}; check the network and the free space in "
            f"{home()}, or set RUNGCHECK_LEAN to a toolchain's folder"
        ) from None
    shutil.rmtree(downloads)
