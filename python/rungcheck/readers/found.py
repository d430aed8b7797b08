"""What passes between a format's reader and the assembly: the options in, the findings out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from rungcheck.model.errors import InputError
from rungcheck.model.task import Task


class NotResultsError(InputError):
    """A file that holds no results at all. In a folder it is passed over; damage never is."""


@dataclass(frozen=True)
class Options:
    """What the user said about the files."""

    columns: Mapping[str, str]
    success: Sequence[str]
    trials: int | None


@dataclass
class Part:
    """One policy's results in one source."""

    tasks: list[Task]
    notes: list[str] = field(default_factory=list)
    unfinished: str | None = None
    """How the source itself shows that its run was cut short."""
    trials_assumed: bool = False
    suite: bool = False
    """Whether each family is a benchmark's suite, which is meant to be run whole."""
    planned_trials: int = 0
    """How many trials each task should have once every shard is in."""
    shard: tuple[str, int, int] | None = None
    """The run's name, this shard's number and the number of shards."""
    aliases: frozenset[str] = frozenset()
    """Other names of its tasks, which no other source may share."""


@dataclass(frozen=True)
class Offer:
    """A policy that a source holds. Its results are checked only if it is chosen."""

    source: str
    policy: str | None
    load: Callable[[], Part]


def refusal(source: object, line: int | None, cause: str) -> InputError:
    """An error that begins with its place."""
    return InputError(f"{source}: {cause}" if line is None else f"{source}, line {line}: {cause}")
