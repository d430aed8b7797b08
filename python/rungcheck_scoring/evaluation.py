"""An evaluation of one policy: its tasks and their trials."""

import operator
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, SupportsIndex, get_args

from pydantic import Field, InstanceOf, field_validator, model_validator

from rungcheck_scoring.column import Column
from rungcheck_scoring.errors import InputError
from rungcheck_scoring.frozen import Frozen, Name

MAX_TASKS = 1_000_000
MAX_TRIALS = 100_000_000

Count = Annotated[int, Field(strict=True, ge=0, le=MAX_TRIALS)]
Outcomes = Annotated[str, Field(strict=True, pattern=r"^[01]*$")]
Caveat = Literal["incomplete", "trials_assumed"]
Detail = Literal["cluster", "duration", "stage", "failure", "object", "scene", "trajectory"]
DETAILS: tuple[Detail, ...] = get_args(Detail)


class Task(Frozen):
    """One task: its counts, and whatever else the log says of each trial."""

    name: Name
    successes: Count
    trials: Count
    outcomes: Outcomes | None = Field(default=None, repr=False)
    """A character for each trial, "1" for a success. None where the input has only counts."""
    family: Name | None = None
    """The suite, or axis of generalisation, that the task belongs to."""
    crashed: Count = 0
    """How many of the failures are trials that crashed."""
    assisted: Count = 0
    """How many of the failures are trials that a person helped with."""
    trial_ids: InstanceOf[range] | InstanceOf[Column] | None = Field(default=None, repr=False)
    """Each trial's id or seed: a range where they are consecutive integers."""
    details: tuple[tuple[Detail, InstanceOf[Column]], ...] = Field(default=(), repr=False)
    """The optional per-trial columns, each once. A duration is seconds, as a plain decimal."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.successes > self.trials:
            cause = f"has more successes ({self.successes}) than trials ({self.trials})"
        elif max(self.crashed, self.assisted) > self.trials - self.successes:
            cause = "has crashed or assisted trials among its successes"
        elif self.outcomes is None:
            if self.trial_ids is None and not self.details:
                return self
            cause = "has per-trial columns but no per-trial outcomes"
        elif (self.outcomes.count("1"), len(self.outcomes)) != (self.successes, self.trials):
            cause = "has counts that are not those of its outcomes"
        elif (self.trial_ids is not None and len(self.trial_ids) != self.trials) or (
            self.details and any(len(column) != self.trials for _, column in self.details)
        ):
            cause = "has a column that does not have one cell for each trial"
        else:
            return self
        raise ValueError(f"task {self.name!r} {cause}")

    @classmethod
    def from_checked(
        cls,
        name: str,
        family: str | None,
        outcomes: str,
        crashed: int,
        assisted: int,
        trial_ids: range | Column | None,
        details: tuple[tuple[Detail, Column], ...],
    ) -> Self:
        """For a reader that has checked whole columns: validating each task again is far slower."""
        task = object.__new__(cls)
        fields = {
            "name": name,
            "successes": outcomes.count("1"),
            "trials": len(outcomes),
            "outcomes": outcomes,
            "family": family,
            "crashed": crashed,
            "assisted": assisted,
            "trial_ids": trial_ids,
            "details": details,
        }
        fill = object.__setattr__
        fill(task, "__dict__", fields)
        fill(task, "__pydantic_fields_set__", _TASK_FIELDS)
        fill(task, "__pydantic_extra__", None)
        fill(task, "__pydantic_private__", None)
        return task

    @property
    def rate(self) -> Fraction:
        """The share of trials that succeeded; 0 with no trials, as in the spec."""
        return Fraction(self.successes, self.trials) if self.trials else Fraction(0)

    def detail(self, kind: Detail) -> Column | None:
        """One of the optional per-trial columns, if the log has it."""
        return dict(self.details).get(kind)


_TASK_FIELDS = set(Task.model_fields)


class Evaluation(Frozen):
    """The results of one policy. Tasks are kept in the order of their unique names."""

    tasks: tuple[InstanceOf[Task], ...] = Field(repr=False)
    policy: Name | None = None
    caveats: tuple[Caveat, ...] = ()
    """What the reader was told to assume. Every output shows them."""
    notes: tuple[str, ...] = ()
    """What the reader noticed in the files. Shown to the user, and no part of a claim."""

    @field_validator("tasks")
    @classmethod
    def _ordered(cls, tasks: tuple[Task, ...]) -> tuple[Task, ...]:
        check_size(len(tasks), sum(task.trials for task in tasks))
        tasks = tuple(sorted(tasks, key=operator.attrgetter("name")))
        for first, second in pairwise(tasks):
            if first.name == second.name:
                raise ValueError(f"two tasks are named {first.name!r}; give each its own name")
        return tasks

    @field_validator("caveats")
    @classmethod
    def _each_once(cls, caveats: tuple[Caveat, ...]) -> tuple[Caveat, ...]:
        return tuple(sorted(set(caveats)))

    @classmethod
    def from_outcomes(
        cls, outcomes: Mapping[str, Iterable[object]], *, policy: str | None = None
    ) -> Self:
        """Build from each task's outcomes: a list or array of bools, or of 0 and 1."""
        check_size(len(outcomes), 0)
        logs = ((name, _outcome_text(name, values)) for name, values in outcomes.items())
        tasks = (
            Task(name=name, successes=log.count("1"), trials=len(log), outcomes=log)
            for name, log in logs
        )
        return cls(tasks=tuple(tasks), policy=policy)

    @classmethod
    def from_counts(
        cls,
        counts: Mapping[str, tuple[SupportsIndex, SupportsIndex]],
        *,
        policy: str | None = None,
    ) -> Self:
        """Build from each task's `(successes, trials)`."""
        check_size(len(counts), 0)
        return cls(tasks=tuple(_counted(*item) for item in counts.items()), policy=policy)


def check_size(tasks: int, trials: int) -> None:
    """Refuse an evaluation past the stated limits."""
    for count, limit, noun in (tasks, MAX_TASKS, "tasks"), (trials, MAX_TRIALS, "trials"):
        if count > limit:
            raise InputError(f"{count:,} {noun} is past the limit of {limit:,}")


def _counted(name: str, pair: tuple[SupportsIndex, SupportsIndex]) -> Task:
    try:
        successes, trials = map(operator.index, pair)
    except (TypeError, ValueError):
        raise InputError(
            f"task {name!r} needs two whole numbers, (successes, trials), not {pair!r}"
        ) from None
    return Task(name=name, successes=successes, trials=trials)


# True, 1 and 1.0 are one key, as are their NumPy counterparts.
_OUTCOME_DIGIT: dict[object, str] = {False: "0", True: "1"}


def _outcome_text(name: str, values: Any) -> str:
    try:
        if isinstance(values, str | bytes | Mapping | set | frozenset):
            raise TypeError
        cells = values.tolist() if hasattr(values, "tolist") else values
        return "".join(map(_OUTCOME_DIGIT.__getitem__, cells))
    except KeyError as error:
        found = f"the outcome {error.args[0]!r}"
    except TypeError:
        found = "no flat list of outcomes"
    raise InputError(f"task {name!r} has {found}; an outcome is True, False, 1 or 0")
