"""Lean on demand. This module imports little, so that Lean can start before Python is ready."""

from contextlib import suppress
from typing import Self

from rungcheck_bridge.library import find_library, was_built_before
from rungcheck_bridge.prover import DEFAULT_TIMEOUT, Prover
from rungcheck_bridge.sources import ENTRY, Level
from rungcheck_scoring.errors import InputError, LeanError

MAX_TIMEOUT = 1_000_000


class Lean:
    """A prover that is found, or installed, only once the input has proved worth checking."""

    def __init__(self, level: Level | None = None, timeout: float | None = None) -> None:
        timeout = DEFAULT_TIMEOUT if timeout is None else timeout
        if level is not None and level not in ENTRY:
            raise InputError(f"the level is 'core' or 'spec', not {level!r}")
        if not 0 < timeout <= MAX_TIMEOUT:
            raise InputError(f"a timeout is above 0 and at most {MAX_TIMEOUT:,} s, not {timeout}")
        self._level = level
        self._timeout = timeout
        self._prover: Prover | None = None

    def prover(self) -> Prover:
        """The one prover. Its process starts with its first check, unless it has already."""
        if self._prover is None:
            self._prover = Prover(find_library(self._level), self._timeout)
        return self._prover

    def close(self) -> None:
        """Stop Lean."""
        if self._prover is not None:
            self._prover.close()

    def __enter__(self) -> Self:
        """Let a Lean that is already set up load meanwhile. Its errors wait for `prover`."""
        with suppress(LeanError, OSError):
            if was_built_before():
                self.prover().start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
