"""Time on successes, beside the failure rate, and a throughput that failing fast cannot raise."""

import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import MAX_PREC, Decimal, InvalidOperation, localcontext
from fractions import Fraction
from typing import Literal

from rungcheck_scoring.errors import InputError
from rungcheck_scoring.evaluation import Evaluation
from rungcheck_scoring.task import Task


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
    wins = [seconds for task in tasks for seconds in durations(task, "1")]
    count, spent = len(wins), _total(wins)
    throughput = None
    if time_limit and count == successes:
        slow = [s for task in tasks for s in durations(task, "0") if s > time_limit]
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


def durations(task: Task, outcome: Literal["0", "1"]) -> list[Decimal]:
    """The seconds taken by each timed trial with this outcome."""
    column = task.detail("duration")
    if column is None:
        return []
    # Without exponents, the work of adding is bounded by the size of the text.
    if re.fullmatch(r"[0-9.\n]*", column.lines):
        with suppress(InvalidOperation):
            cells = zip(task.outcomes or "", column, strict=True)
            return [Decimal(cell) for result, cell in cells if cell and result == outcome]
    raise InputError(f"task {task.name!r} has a duration that is not a plain number of seconds")


def _total(seconds: list[Decimal]) -> Fraction:
    with localcontext(prec=MAX_PREC):
        return Fraction(sum(seconds))
