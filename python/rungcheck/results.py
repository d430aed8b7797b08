"""The score and the certificate that users hold: with their analysis, and a look in a notebook."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from typing import NamedTuple, Self

from pydantic import Field, InstanceOf

from rungcheck_bridge import certificate as proved
from rungcheck_scoring import score as plain
from rungcheck_scoring.analysis.summary import Analysis
from rungcheck_scoring.exact import to_json


class TaskScore(NamedTuple):
    """One task's counts, and with `confidence` the two-sided interval for its true rate."""

    name: str
    successes: int
    trials: int
    interval: tuple[Fraction, Fraction] | None

    @property
    def rate(self) -> Fraction:
        """The share of trials that succeeded; 0 with no trials."""
        return Fraction(self.successes, self.trials or 1)


class Score(plain.Score):
    """A verdict and its figures, worked out exactly in Python."""

    analysis: InstanceOf[Analysis] = Field(repr=False)

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        """The analysed score."""
        return cls.model_construct(**dict(analysis.score), analysis=analysis)

    @property
    def mean_lower_bound(self) -> Fraction | None:
        """With `confidence`, a lower bound on the true mean over these tasks."""
        return self.analysis.bounds.mean_lower_bound if self.analysis.bounds else None

    @property
    def confident_rung(self) -> int | None:
        """With `confidence`, the highest rung that the true rates are shown to meet."""
        return self.analysis.bounds.confident_rung if self.analysis.bounds else None

    @cached_property
    def per_task(self) -> tuple[TaskScore, ...]:
        """Each task, in order of name."""
        tasks, bounds = self.claim.evaluation.tasks, self.analysis.bounds
        intervals = bounds.intervals if bounds else repeat(None)
        return tuple(
            TaskScore(task.name, task.successes, task.trials, interval)
            for task, interval in zip(tasks, intervals, strict=False)
        )

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        per_task = [
            {"name": name, "successes": successes, "trials": trials}
            | ({"interval": to_json(interval)} if interval else {})
            for name, successes, trials, interval in self.per_task
        ]
        return super().to_json() | self.analysis.to_json() | {"per_task": per_task}

    def _repr_html_(self) -> str:
        return _notebook_html(self, None)


@dataclass(frozen=True)
class Certificate(proved.Certificate):
    """A verdict that Lean's kernel has proved in this run, with any bounds in its score."""

    score: Score
    signed: bool = False
    """Whether this run checked a signature by a key that is listed for the host."""

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        return {"signed": self.signed} | super().to_json()

    def _repr_html_(self) -> str:
        return _notebook_html(self.score, self)


def _notebook_html(score: Score, certificate: Certificate | None) -> str:
    from rungcheck.reports.templates import notebook_html
    from rungcheck.views.result import result_sections

    return notebook_html(result_sections(score, certificate))
