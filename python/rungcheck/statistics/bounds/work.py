"""How much work a set of bounds asks for, counted in binomial terms, and the limit on it."""

from collections.abc import Iterable
from math import isqrt

from rungcheck.model.errors import InputError
from rungcheck.statistics.bounds.binomial import Counted
from rungcheck.statistics.bounds.evidence import Evidence

MAX_TERMS = 5_000_000
MAX_PARTS = 200_000
"""The most distinct units of one mean: the kernel holds them all in memory at once."""
_TERMS_PER_CHECK = 5
_TERMS_PER_PART = 10


def check_work(intervals: Iterable[Evidence]) -> None:
    """Before any search, refuse means of so many distinct units, or so many binomial bounds."""
    terms = parts = 0
    for evidence in intervals:
        if isinstance(sample := evidence.sample, Counted):
            k, n = sample.successes, sample.trials
            terms += 2 * (_TERMS_PER_CHECK + 7 * isqrt(k * (n - k) // n))
        else:
            parts = max(parts, evidence.different_units)
            terms += 2 * (_TERMS_PER_CHECK + _TERMS_PER_PART * evidence.different_units)
    for needed, limit, noun in (
        (parts, MAX_PARTS, "tasks, clusters or scores with different results"),
        (terms, MAX_TERMS, "terms of arithmetic"),
    ):
        if needed > limit:
            raise InputError(
                f"these confidence bounds have {needed:,} {noun}, past the limit of {limit:,}; "
                "bound each suite by itself"
            )
