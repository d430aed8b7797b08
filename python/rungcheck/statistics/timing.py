"""Time on successes, beside the failure rate, and a throughput that failing fast cannot raise."""

from dataclasses import dataclass
from decimal import MAX_PREC, Decimal, localcontext
from fractions import Fraction

from rungcheck.model.evaluation import Evaluation


@dataclass(frozen=True)
class Timing:
    """Times in seconds, over the tasks that log them."""

    trials: int
    failure_rate: Fraction
    timed_successes: int
    mean_success_seconds: Fraction | None
    time_limit: Fraction | None
    successes_per_hour: Fraction | None
    """With each failure charged at least the time limit.

    None without a limit, since quick failures would then look like speed, or if a success has no
    time.
    """


def timing_of(evaluation: Evaluation, time_limit: Fraction | None) -> Timing | None:
    """The timing figures, or None if the log has no durations."""
    tasks = evaluation.tasks_with("duration")
    if not tasks:
        return None
    trials = sum(task.trials for task in tasks)
    successes = sum(task.successes for task in tasks)
    wins = [seconds for task in tasks for seconds in task.durations("1")]
    count, spent = len(wins), _total(wins)
    throughput = None
    if time_limit and count == successes:
        slow = [s for task in tasks for s in task.durations("0") if s > time_limit]
        charged = spent + _total(slow) + (trials - successes - len(slow)) * time_limit
        throughput = 3600 * successes / charged if charged else None
    return Timing(
        trials=trials,
        failure_rate=1 - Fraction(successes, trials),
        timed_successes=count,
        mean_success_seconds=spent / count if count else None,
        time_limit=time_limit,
        successes_per_hour=throughput,
    )


def _total(seconds: list[Decimal]) -> Fraction:
    with localcontext(prec=MAX_PREC):
        return Fraction(sum(seconds))
