"""A protocol: what the host fixes before any trial is run."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, InstanceOf, PlainValidator, model_validator

from rungcheck.model.bars import Thresholds, bars_from_json
from rungcheck.model.canonical import digest, without_absent
from rungcheck.model.errors import InputError, listed
from rungcheck.model.evaluation import check_size
from rungcheck.model.exact import to_json
from rungcheck.model.frozen import Frozen, Name
from rungcheck.model.settings import Measure, read_confidence, read_seconds, read_weights
from rungcheck.model.task import Count

FORMAT = 1


def _read_date(value: object) -> object:
    return date.fromisoformat(value) if isinstance(value, str) else value


Day = Annotated[date, Field(strict=True), BeforeValidator(_read_date)]


class PlannedTask(Frozen):
    """A task that must be run, exactly `trials` times unless the protocol stops early."""

    name: Name
    trials: Annotated[Count, Field(ge=1)]
    family: Name | None = None
    text: Name | None = None
    """The instruction, for the leakage check, where the name is only a number or a label."""


class Protocol(Frozen):
    """The plan of an evaluation. Only the tasks and the bars are required."""

    tasks: Annotated[tuple[PlannedTask, ...], Field(min_length=1, repr=False)]
    bars: InstanceOf[Thresholds]
    success_rule: Name | None = None
    time_limit: Annotated[Fraction, PlainValidator(read_seconds)] | None = None
    aborts: Literal["failure", "rerun"] | None = None
    assistance: Literal["failure", "forbidden"] | None = None
    weights: Annotated[Mapping[str, Fraction], PlainValidator(read_weights)] | None = None
    confidence: Annotated[Fraction, PlainValidator(read_confidence)] | None = None
    robot: Name | None = None
    setting: Literal["real", "simulated"] | None = None
    demonstrations: Count | None = None
    policy_hash: Name | None = None
    frozen_on: Day | None = None
    disclosed_on: Day | None = None
    sequential: Annotated[Count, Field(ge=1)] | None = None
    """The horizon of a comparison that stops early: the most pairs, over all the tasks."""
    measure: Measure | None = None
    """What that comparison is of. Without it, success."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        check_size(len(self.tasks), sum(task.trials for task in self.tasks))
        names = Counter(task.name for task in self.tasks)
        if repeated := [name for name, times in names.items() if times > 1]:
            raise ValueError(f"these tasks are listed more than once: {listed(repeated)}")
        if self.weights is not None and {task.family for task in self.tasks} != set(self.weights):
            raise ValueError("weights need a family on every task, and one weight for each family")
        if self.sequential is None:
            if self.measure is not None:
                raise ValueError("measure is for a comparison that stops early; add sequential")
        elif {task.trials for task in self.tasks} != {self.sequential // len(self.tasks)}:
            raise ValueError(
                f"sequential allows {self.sequential:,} pairs, to be shared evenly among the "
                "tasks, and the planned trials differ from that; give every task the same "
                "trials, and write sequential = true"
            )
        return self

    @property
    def digest(self) -> str:
        """The SHA-256 to publish in advance. Comments, layout and order do not change it."""
        return digest(self.to_json())

    def to_json(self) -> dict[str, object]:
        """The one JSON form of a protocol, which digests and certificates hold."""
        tasks = sorted(self.tasks, key=lambda task: task.name)
        weights = sorted((self.weights or {}).items())
        fields = dict(self) | {
            "format": FORMAT,
            "tasks": [without_absent(**dict(task)) for task in tasks],
            "bars": self.bars.to_json(),
            "weights": [{"family": name, "weight": weight} for name, weight in weights] or None,
            "frozen_on": self.frozen_on and self.frozen_on.isoformat(),
            "disclosed_on": self.disclosed_on and self.disclosed_on.isoformat(),
        }
        return {key: to_json(value) for key, value in without_absent(**fields).items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`."""
        fields = dict(data)
        check_format(fields.pop("format", None))
        try:
            fields["bars"] = bars_from_json(fields["bars"])
            if "weights" in fields:
                fields["weights"] = {item["family"]: item["weight"] for item in fields["weights"]}
        except (KeyError, TypeError, AttributeError):
            raise InputError("its protocol has malformed bars or weights") from None
        return cls(**fields)


def check_format(version: object) -> None:
    """Refuse a protocol of a format that this release does not know."""
    if version != FORMAT or isinstance(version, bool):
        raise InputError(f"the protocol has format {version!r}, and this rungcheck reads {FORMAT}")
