"""The trial table, which every format fills and the assembler alone interprets.

A row holds one policy's trials of one task in one place, already packed, so that ten million
trials are a few objects and a small file needs no table library.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from rungcheck.model.errors import InputError
from rungcheck.model.task import Task


class Tally(NamedTuple):
    """A task's figures as they were printed, with "" for those that were not."""

    successes: str = ""
    trials: str = ""
    rate: str = ""
    percent: bool | None = None
    """Whether the rate is a percentage, where the format or the header says."""
    column: str = ""
    failures: str = ""
    crashed: str = ""
    assisted: str = ""
    score: Fraction | None = None


class Fault(NamedTuple):
    """Why a row cannot be scored. It is refused only if its policy is wanted."""

    cause: str


Result = Task | Tally | Fault | None
"""None is a task that was not run."""


class Row(NamedTuple):
    """One policy's result at one task, in one place."""

    task: str
    result: Result
    policy: str | None = None
    family: str | None = None
    line: int | None = None
    run: str | None = None
    texts: tuple[str, ...] = ()
    total: bool = False
    """Whether the format itself says that this sums up other rows."""
    solved_at_start: bool = False


@dataclass
class Part:
    """The rows of one table, or of one producer's file, and what it says of its run."""

    source: str
    how: str
    """How it was read, for the one line that a result shows."""
    rows: list[Row] = field(default_factory=list)
    unit: str = "line"
    """What `Row.line` counts."""
    produced: bool = False
    """Whether a known program wrote it."""
    hand_kept: bool = False
    """Whether people chose its labels, so that a row may be a total."""
    by_trial: bool = False
    """Whether each of its lines is one trial."""
    across: bool = False
    """Whether its tasks are columns."""
    summary: str | None = None
    """Its name, if it only restates other parts."""
    pooled: bool = False
    """Whether the user said that its rows are all one task."""
    one_task: bool = False
    """Whether a rate that names no task is known to be one task's, and no headline."""
    named_by_path: bool = False
    unrounded: bool = False
    """Whether a program wrote its rates as numbers."""
    spelt_freely: bool = False
    """Whether the user said that names which look alike are different tasks."""
    suite: Literal["run", "chosen"] | None = None
    """For a benchmark's suites: whether missing tasks were cut off, or left out by choice."""
    unfinished: str | None = None
    planned_trials: int = 0
    """How many trials each task should have once every shard is in."""
    shard: tuple[str, int, int] | None = None
    """The run's name, this shard's number and the number of shards."""
    variant: str | None = None
    """The setting of its trials, where other parts hold the same tasks in other settings."""
    aliases: frozenset[str] = frozenset()
    """Other names of its tasks, which no other part of the run may share."""
    finer_tasks: str | None = None
    """The columns that together would tell apart the rows which share a task."""
    unread_times: str | None = None
    """A column that may hold durations, and was not read as them."""
    notes: list[str] = field(default_factory=list)
    run: str | None = None
    """The repeat that it belongs to, where the inputs are repeats."""
    content: Callable[[], bytes] | None = None
    """Its file's bytes, by which a copy is known."""

    def refusal(self, line: int | None, cause: str) -> InputError:
        """An error that begins with its place."""
        return refusal(self.source, line, cause, self.unit)


class NotResultsError(InputError):
    """A file or table that cannot hold results. Beside others it is ignored; damage never is."""


def refusal(source: object, line: int | None, cause: str, unit: str = "line") -> InputError:
    """An error that begins with its place."""
    return InputError(f"{source}: {cause}" if line is None else f"{source}, {unit} {line}: {cause}")
