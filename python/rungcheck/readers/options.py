"""What the user said about the files, and how a message names the options that settle a doubt."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from rungcheck.model.errors import option
from rungcheck.readers.names import tidy

ASKED = "left out as asked"


class Names:
    """The names given to `ignore` or `keep`, which match in any letter case."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._given = {_folded(name): tidy(name) for name in names}
        self.matched: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._given)

    def match(self, *labels: str | None) -> bool:
        """Whether any of these labels was given. A name that matches is remembered."""
        if not self._given:
            return False
        found = {self._given.get(_folded(label)) for label in labels if label} - {None}
        self.matched.update(filter(None, found))
        return bool(found)

    @property
    def unmatched(self) -> list[str]:
        """The names that nothing has matched."""
        return [name for name in self._given.values() if name not in self.matched]


def _folded(name: str) -> str:
    return " ".join(tidy(name).casefold().replace("\\", "/").split()).rstrip("/")


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `read`, checked."""

    columns: Mapping[str, str] = field(default_factory=dict)
    success: Sequence[str] = ()
    trials: int | None = None
    allow_incomplete: bool = False
    ignore: Names = field(default_factory=Names)
    keep: Names = field(default_factory=Names)
    encoding: str | None = None
    runs: bool = False
    out_of: Fraction | None = None
    policies: Sequence[str] = ()
    """The policies asked for, which can show whether a table's rows or columns are policies."""


def column_option(role: str, name: str = "NAME") -> str:
    """The option that gives a column its role."""
    return option("columns", f"{role}={name}")


def keep_or_ignore(name: str, kept_as: str = "a task") -> str:
    """The remedy for a row or column that may or may not hold results."""
    return (
        f"if it is {kept_as}, say {option('keep', name)}; "
        f"to leave it out, say {option('ignore', name)}"
    )
