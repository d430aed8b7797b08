"""The search for a Clopper–Pearson bound, in the whole numbers of Lean's `rareTail`."""

from bisect import bisect_left
from fractions import Fraction
from math import isqrt

from rungcheck.statistics.bounds.checks import GRID, Binomial, Bound

_ONE = 10**15
_EFFORTS = 16


def binomial_bound(successes: int, trials: int, alpha: Fraction, grid: int = GRID) -> Bound:
    """The highest multiple of `1 / grid` that the kernel accepts below a task's true rate."""
    full = _evidence(successes, trials, alpha, _EFFORTS)
    rate = successes * grid // max(trials, 1)
    # By Hoeffding's inequality the bound is within this many steps of the observed rate.
    reach = isqrt(grid**2 * _surprise(alpha) // max(2 * trials, 1)) + 2
    start = max(0, rate - reach)
    candidates = range(start + 1, rate + 1)
    passed = bisect_left(candidates, True, key=lambda a: not _rare(full, alpha, a, grid - a))
    lower = Fraction(start + passed, grid)
    return Bound(alpha, lower, binomial_evidence(successes, trials, alpha, lower) or full)


def binomial_evidence(
    successes: int, trials: int, alpha: Fraction, lower: Fraction
) -> Binomial | None:
    """Evidence for `lower` with few terms for the kernel to sum, or None if it is too high."""
    a, b = lower.numerator, lower.denominator - lower.numerator

    def enough(effort: int) -> bool:
        return not a or _rare(_evidence(successes, trials, alpha, effort), alpha, a, b)

    effort = bisect_left(range(_EFFORTS + 1), True, key=enough)
    return _evidence(successes, trials, alpha, effort) if effort <= _EFFORTS else None


def _surprise(alpha: Fraction) -> int:
    """A whole number above `ln(1 / alpha)`."""
    return (alpha.denominator // alpha.numerator).bit_length()


def _evidence(k: int, n: int, alpha: Fraction, effort: int) -> Binomial:
    """At full effort, the terms that are left out are below a billionth of each sum."""
    spread = isqrt(k * (n - k) // max(n, 1)) + 1
    up = 4 * spread + 4
    down = (isqrt(2 * _surprise(alpha)) + 7) * spread + 12 + 2 * _surprise(alpha)
    return Binomial(n, k, min(n - k, up * effort // _EFFORTS), min(k, down * effort // _EFFORTS))


def _rare(evidence: Binomial, alpha: Fraction, a: int, b: int) -> bool:
    """Whether the tail at the rate `a / (a + b)`, rounded up, is at most `alpha`."""
    n, k, up, down = evidence
    last = k + up
    following = (n - last) * a
    gap = (last + 1) * b - following
    if gap <= 0:
        return False
    tail = _ONE + (_ONE * following + gap - 1) // gap
    for j in range(last, k, -1):
        tail = _ONE + 1 + tail * ((n - j + 1) * a) // (j * b)
    head = 0
    for j in range(k - down, k):
        head = (head + _ONE) * ((j + 1) * b) // ((n - j) * a)
    risk, whole = alpha.as_integer_ratio()
    return tail * (whole - risk) <= head * risk
