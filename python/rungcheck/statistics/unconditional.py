"""An exact interval and p-value for the difference of two unpaired means.

It needs independent trials, and the same number of them on each of a policy's tasks. The tasks'
true rates may differ.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import ceil, floor, isqrt
from typing import NamedTuple

from rungcheck.model.task import Task
from rungcheck.statistics.cells import Cells, Hints, Ranking
from rungcheck.statistics.windows import Count

MAX_TRIALS = 1_000_000
"""The most trials of one policy."""
GRID = 10_000
"""The ends of an interval are rounded outward to multiples of `1 / GRID`."""
LEAST_P_VALUE = Fraction(1, 10**12)
_MOST_LOPSIDED = 8_000


class Totals(NamedTuple):
    """One policy's sums over its tasks."""

    successes: int
    trials: int
    tasks: int


class Steering(NamedTuple):
    """The kernel's hints for each figure. An end at -1 or 1 and a p-value of 1 need none."""

    lower: Hints | None
    upper: Hints | None
    first_ahead: bool
    p_value: Hints | None


@dataclass(frozen=True)
class Interval:
    """The first true mean less the second. The ends miss it with chance at most `alpha`."""

    alpha: Fraction
    lower: Fraction
    upper: Fraction
    p_value: Fraction
    """Two-sided and rounded up. It is at most `alpha` exactly when 0 is outside the ends."""
    hints: Steering = field(repr=False)


def totals(tasks: Sequence[Task]) -> Totals | None:
    """The sums, or None if the numbers of trials do not suit this method."""
    trials = sum(task.trials for task in tasks)
    if len({task.trials for task in tasks}) != 1 or not 0 < trials <= MAX_TRIALS:
        return None
    return Totals(sum(task.successes for task in tasks), trials, len(tasks))


def suits(first: Totals, second: Totals) -> bool:
    """Whether the two sizes are near enough. It looks only at the numbers of trials.

    The larger count is followed over every rate that the smaller one leaves open, so the kernel's
    memory grows as the larger size over the root of the smaller.
    """
    fewer, more = sorted((first.trials, second.trials))
    return more <= _MOST_LOPSIDED * isqrt(fewer)


def interval(
    first: Totals, second: Totals, alpha: Fraction, *, p_value: bool = True, quick: bool = False
) -> Interval:
    """The interval at the two-sided risk `alpha`.

    Without `p_value`, that figure is 1. `quick` is for one of many intervals: it is about 3%
    wider, and three times as fast.
    """
    sides = _Lead(first, second, alpha, quick), _Lead(second, first, alpha, quick)
    (lower, below), (gap, above) = (side.lower_end() for side in sides)
    first_ahead = sides[0].observed >= 0
    p, hints = sides[not first_ahead].p_value() if p_value else (Fraction(1), None)
    return Interval(alpha, lower, -gap, p, Steering(below, above, first_ahead, hints))


def wins(first: Totals, second: Totals, alpha: Fraction, *, quick: bool = False) -> bool:
    """Whether the lower end of `interval` is above 0, without a search."""
    return _Lead(first, second, alpha, quick).shown


class _Lead:
    """How far one policy is shown to be ahead of another."""

    def __init__(self, first: Totals, second: Totals, alpha: Fraction, quick: bool) -> None:
        successes = Count(first.successes, first.trials, first.tasks == 1)
        failures = Count(second.trials - second.successes, second.trials, second.tasks == 1)
        self.observed = Fraction(successes.seen, first.trials) - Fraction(
            second.successes, second.trials
        )
        added = max(0, 5 * (floor(2 / alpha).bit_length() - 1) - 10) + 1
        counts = (successes, failures) if second.trials <= first.trials else (failures, successes)
        self._alpha, self._ranking = alpha, Ranking(*counts, added)
        # A cell costs the kernel more as trials grow, and gains less on the grid.
        finest = 14 if quick else 40
        self._fineness = min(finest, 4_000 // isqrt(max(first.trials, second.trials)) + 4)
        self._test = self._cells(alpha)
        self.shown = self.observed > 0 and self._test.passes(Fraction(1, GRID))

    def _cells(self, risk: Fraction) -> Cells:
        return Cells(self._ranking, risk / 2, self._fineness)

    def lower_end(self) -> tuple[Fraction, Hints | None]:
        """The highest point of the grid that passes, with its hints."""
        low, high = ceil(self._test.surely * GRID) - 1, floor(self.observed * GRID)
        low, high = (max(low, 1), high) if self.shown else (max(low, -GRID), min(high, 0))
        above = range(low + 1, high + 1)
        low += bisect_left(above, True, key=lambda d: not self._test.passes(Fraction(d, GRID)))
        end = Fraction(low, GRID)
        return end, self._test.hints(end) if end > -1 else None

    def p_value(self) -> tuple[Fraction, Hints | None]:
        """The least risk at which no difference is ruled out, on the side of `alpha` that fits."""
        risks = _two_digits()
        place = bisect_left(risks, self._alpha)
        if self.shown:
            risks = [*risks[:place], self._alpha]
        else:
            risks = [risk for risk in risks[place:] if risk > self._alpha]
        zero = Fraction(0)
        if self._cells(risks[0]).passes(zero):
            found = 0
        else:
            found = bisect_left(
                risks, True, 1, len(risks) - 1, key=lambda risk: self._cells(risk).passes(zero)
            )
        p = risks[min(found, len(risks) - 1)]
        return p, self._cells(p).hints(zero) if p < 1 else None


@cache
def _two_digits() -> list[Fraction]:
    """The p-values that can be given, in order."""
    values = (LEAST_P_VALUE / 10 * d * 10**power for power in range(12) for d in range(10, 100))
    return [*values, Fraction(1)]
