"""Everything that is reported beside a verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from rungcheck_scoring.analysis.families import Family, families_of, weighted_mean
from rungcheck_scoring.analysis.mix import memorised_share
from rungcheck_scoring.analysis.settings import read_confidence, read_seconds, read_weights
from rungcheck_scoring.analysis.stages import Stage, failures_by, funnel
from rungcheck_scoring.analysis.timing import Timing, timing_of
from rungcheck_scoring.errors import InputError
from rungcheck_scoring.exact import to_json
from rungcheck_scoring.score import Score

if TYPE_CHECKING:
    from rungcheck_scoring.bounds import Confidence

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Analysis:
    """Further figures on a score. Only `bounds` is ever checked by Lean."""

    score: Score
    weights: Mapping[str, Fraction] | None
    weighted_mean: Fraction | None
    time_limit: Fraction | None
    bounds: "Confidence | None"

    @cached_property
    def families(self) -> tuple[Family, ...]:
        return families_of(self.score.claim.evaluation)

    @property
    def pooled_rate(self) -> Fraction | None:
        """Successes over trials, which weighs a task by its trials. No verdict uses it."""
        return Fraction(self.score.successes, self.score.trials) if self.score.trials else None

    @property
    def memorised_share(self) -> Fraction | None:
        return memorised_share(self.score.mean_rate, self.score.bars.min_mean)

    @cached_property
    def funnel(self) -> tuple[Stage, ...]:
        return funnel(self.score.claim.evaluation)

    @cached_property
    def failure_kinds(self) -> dict[str, int]:
        return failures_by(self.score.claim.evaluation, "failure")

    @cached_property
    def timing(self) -> Timing | None:
        return timing_of(self.score.claim.evaluation, self.time_limit)

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` adds, less those that the log or the options do not give."""
        fields: dict[str, object] = {
            "pooled_rate": self.pooled_rate,
            "memorised_share": self.memorised_share,
        }
        for name in "families", "weights", "funnel", "failure_kinds", "timing":
            if value := getattr(self, name):
                fields[name] = value
        if self.weights:
            fields["weighted_mean"] = self.weighted_mean
        if bounds := self.bounds:
            fields |= {
                "confidence": bounds.level,
                "confidence_unit": bounds.unit,
                "mean_lower_bound": bounds.mean_lower_bound,
                "new_tasks_lower_bound": bounds.new_tasks_lower_bound,
                "confident_rung": bounds.confident_rung,
            }
            if self.weights:
                fields["weighted_lower_bound"] = bounds.weighted_lower_bound
        return {name: to_json(value) for name, value in fields.items()}


def analyse(
    score: Score, *, confidence: object = None, weights: object = None, time_limit: object = None
) -> Analysis:
    """Analyse a score with these settings, or with its protocol's."""
    level = None if confidence is None else read_confidence(confidence)
    shares = None if weights is None else read_weights(weights)
    limit = None if time_limit is None else read_seconds(time_limit)
    if protocol := score.claim.protocol:
        level = _fixed("--confidence", level, protocol.confidence)
        shares = _fixed("--weight", shares, protocol.weights)
        limit = _fixed("--time-limit", limit, protocol.time_limit)
    evaluation = score.claim.evaluation
    mean = weighted_mean(families_of(evaluation), shares) if shares else None
    bounds = None
    if level is not None:
        from rungcheck_scoring.bounds import estimate

        bounds = estimate(evaluation, level, shares)
    return Analysis(score, shares, mean, limit, bounds)


def _fixed(option: str, asked: T | None, planned: T | None) -> T | None:
    if None not in (asked, planned) and asked != planned:
        raise InputError(f"{option} conflicts with the protocol, which fixes it; leave it out")
    return asked if planned is None else planned
