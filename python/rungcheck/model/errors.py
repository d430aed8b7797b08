"""The errors that rungcheck raises: one subclass for each exit code."""

import re
import shlex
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


def listed(items: Sequence[object], limit: int = 8) -> str:
    """Quote the first few items for a message, and count the rest."""
    shown = ", ".join(map(repr, items[:limit]))
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


_on_command_line = False
_FLAGS = {"columns": "column", "weights": "weight"}
_NAMING = ("policy", "baseline", "success", "ignore", "keep")


def name_options_as_flags(on: bool) -> None:
    """Say whether messages are for the command line or, as at first, for Python."""
    global _on_command_line
    _on_command_line = on


def option(keyword: str, value: str | None = "") -> str:
    """An option as its user would type it: `--trials N` in a shell, and `trials=N` in Python.

    With no value it is a switch, and with None it is only named. For `columns` and `weights` the
    value is `KEY=VALUE`.
    """
    if _on_command_line:
        flag = "--" + _FLAGS.get(keyword, keyword).replace("_", "-")
        if not value:
            return flag
        return f"{flag}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"
    if not value:
        return f"{keyword}=" if value is None else f"{keyword}=True"
    if keyword in _FLAGS:
        key, _, name = value.partition("=")
        return f"{keyword}={{{key!r}: {name!r}}}"
    number = keyword not in _NAMING and re.fullmatch("[A-Z]|[0-9]+", value)
    return f"{keyword}={value}" if number else f"{keyword}={value!r}"
