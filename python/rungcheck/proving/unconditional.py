"""Having the kernel check the interval and p-value of an unpaired difference."""

from rungcheck.model.errors import InternalError
from rungcheck.model.evaluation import Evaluation
from rungcheck.proving.lean import Lean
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


def accepts(lean: Lean, first: Evaluation, second: Evaluation, interval: Interval) -> bool:
    """Whether the kernel proves the interval's theorem."""
    return lean.prove(theorem(lean.library.level, first, second, interval)) is not None


def prove_interval(lean: Lean, first: Evaluation, second: Evaluation, interval: Interval) -> None:
    """Have the kernel accept both ends and the p-value."""
    if not accepts(lean, first, second, interval):
        raise InternalError(
            f"Lean's kernel rejects the interval from {interval.lower} to {interval.upper} with "
            f"the p-value {interval.p_value} at the risk {interval.alpha}, so nothing was issued; "
            "this is a bug in rungcheck"
        )
