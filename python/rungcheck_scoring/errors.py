"""The errors that rungcheck raises: one subclass for each exit code."""

from collections.abc import Sequence
from typing import ClassVar, Self


class RungcheckError(Exception):
    """The root of every error that rungcheck raises on purpose."""

    exit_code: ClassVar[int]

    def about(self, path: object) -> Self:
        """The same error, naming the file that it is about."""
        return self if str(path) in str(self) else type(self)(f"{path}: {self}")


class VerificationError(RungcheckError):
    """A certificate is not what it says, or a requirement on it is not met."""

    exit_code = 1


class InputError(RungcheckError, ValueError):
    """Bad input or usage. The message gives the place, the cause and the remedy."""

    exit_code = 2


class LeanError(RungcheckError):
    """Lean is missing, failed or timed out, so nothing was proved."""

    exit_code = 3


class InternalError(RungcheckError):
    """A bug in rungcheck, such as Python and Lean disagreeing."""

    exit_code = 4


def listed(items: Sequence[object], most: int = 8) -> str:
    """Quote the first few items for a message, and count the rest."""
    shown = ", ".join(map(repr, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"
