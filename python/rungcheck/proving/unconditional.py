"""An unpaired difference's interval and p-value as the bridge's numbers."""

from rungcheck.model.evaluation import Evaluation
from rungcheck.proving.numbers import data_of
from rungcheck.statistics.unconditional import Interval
from rungcheck_bridge import unconditional
from rungcheck_bridge.sources import Level
from rungcheck_bridge.terms import Theorem


def theorem(level: Level, first: Evaluation, second: Evaluation, interval: Interval) -> Theorem:
    """The interval's theorem, about the same data as the two verdicts."""
    data = data_of(first, "first"), data_of(second, "second")
    quoted = interval.lower, interval.upper, interval.p_value
    return unconditional.theorem(level, interval.alpha, *data, quoted, interval.hints)
