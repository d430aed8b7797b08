"""Planning an evaluation: the chances of passing at a supposed true rate. Floats, not certified."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from rungcheck.model import bars
from rungcheck.model.errors import InputError
from rungcheck.model.exact import read_rate
from rungcheck.statistics.bounds import confident_rung, read_confidence

MAX_PLANNED_TRIALS = 2_000_000
POWER = Fraction(4, 5)
"""How likely a planned evaluation should be to reach its confident rung."""


@dataclass(frozen=True)
class Plan:
    """Chances for independent trials, with every task at the same true rate."""

    rate: Fraction
    rung: int
    tasks: int
    trials: int
    confidence: Fraction
    chance_of_passing: float
    """That the observed rates meet the rung's bars."""
    chance_of_confident_rung: float
    trials_to_pass: int | None
    """Trials a task at which the chance of passing reaches `confidence`."""
    trials_for_confident_rung: int | None
    """Trials a task at which the chance of the confident rung reaches 80%.

    Either is None if no evaluation within the limit on planned trials is enough.
    """


def plan(
    rate: str | float | Fraction,
    *,
    rung: int = bars.DEFAULT_RUNG,
    tasks: int = 50,
    trials: int = 20,
    confidence: str | float | Fraction = "95%",
) -> Plan:
    """The chance that a policy with this true rate passes a rung, and the trials that it needs."""
    true, level, needs = read_rate(rate), read_confidence(confidence), bars.rung(rung)
    if min(tasks, trials) < 1 or tasks * trials > MAX_PLANNED_TRIALS:
        raise InputError(
            f"a plan takes at least one task and trial, and at most {MAX_PLANNED_TRIALS:,} trials"
        )

    def passing(n: int) -> float:
        if tasks < needs.min_tasks or n < needs.min_trials:
            return 0.0
        floor, total = math.ceil(needs.min_rate * n), math.ceil(needs.min_mean * n * tasks)
        return _chance(float(true), tasks, n, floor, total)

    def confident(n: int) -> float:
        def reaches(k: int, least: int, others: int, some: int) -> bool:
            reached = confident_rung({(least, n): tasks - some} | {(others, n): some}, level)
            return reached is not None and reached >= k

        # One weak task among perfect ones finds the floor; an even spread finds the total.
        floor = bisect_left(range(n), True, key=lambda k: reaches(0, k, n, tasks - 1))
        total = bisect_left(
            range(tasks * n + 1),
            True,
            key=lambda wins: reaches(rung, wins // tasks, wins // tasks + 1, wins % tasks),
        )
        return _chance(float(true), tasks, n, floor, total)

    most = MAX_PLANNED_TRIALS // tasks if tasks >= needs.min_tasks else 0
    # More trials help only a policy that is truly above the bar.
    to_pass = most if true > needs.min_mean else min(most, needs.min_trials)
    return Plan(
        rate=true,
        rung=rung,
        tasks=tasks,
        trials=trials,
        confidence=level,
        chance_of_passing=passing(trials),
        chance_of_confident_rung=confident(trials),
        trials_to_pass=_enough(lambda n: passing(n) >= level, needs.min_trials, to_pass),
        trials_for_confident_rung=_enough(
            lambda n: confident(n) >= POWER, needs.min_trials, to_pass
        ),
    )


def _enough(works: Callable[[int], bool], least: int, most: int) -> int | None:
    """A count that works where the one before does not. Chances rise in small saw teeth."""
    low = high = least
    while high <= most:
        if works(high):
            return low + bisect_left(range(low, high), True, key=works)
        low, high = high + 1, max(high + 1, min(2 * high, most))
    return None


def _chance(rate: float, tasks: int, trials: int, floor: int, total: int) -> float:
    """The chance that every task has `floor` successes, and all of them together `total`."""
    import numpy as np

    wins = np.arange(trials + 1)
    if 0 < rate < 1:
        choose = np.concatenate([[0], np.cumsum(np.log((trials - wins[:-1]) / wins[1:]))])
        one = np.exp(choose + wins * math.log(rate) + (trials - wins) * math.log1p(-rate))
    else:
        one = (wins == rate * trials).astype(float)
    one[:floor] = 0
    size = 1 << (tasks * trials).bit_length()
    together = np.fft.irfft(np.fft.rfft(one, size) ** tasks, size)
    # The transform leaves noise in the last digits.
    return min(1.0, max(0.0, round(float(together[total : tasks * trials + 1].sum()), 8)))
