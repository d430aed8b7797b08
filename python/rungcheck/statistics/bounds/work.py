"""How much work the kernel is asked for, counted in binomial terms, and the limit on it."""

from collections.abc import Iterable
from math import isqrt

from rungcheck.model.errors import InputError
from rungcheck.statistics.bounds.checks import Check, Product, RungBound

MAX_TERMS = 5_000_000
MAX_PARTS = 200_000
"""The most distinct units of one mean: the kernel holds them all in memory at once."""
_TERMS_PER_CHECK = 5
_TERMS_PER_PART = 10


def cost(check: Check) -> int:
    """The work of a check that has been found."""
    held = (
        (check.mean.evidence, *check.floors) if isinstance(check, RungBound) else (check.evidence,)
    )
    return sum(
        _TERMS_PER_CHECK
        + (_TERMS_PER_PART * len(e.tally) if isinstance(e, Product) else e.up + e.down)
        for e in held
    )


def check_work(products: Iterable[int], counts: Iterable[tuple[int, int]] = ()) -> None:
    """Before any search, refuse means of so many distinct units, or so many binomial bounds."""
    sizes = list(products)
    terms = sum(_TERMS_PER_CHECK + _TERMS_PER_PART * size for size in sizes) + sum(
        _TERMS_PER_CHECK + 7 * isqrt(k * (n - k) // max(n, 1)) for k, n in counts
    )
    for needed, limit, noun in (
        (max(sizes, default=0), MAX_PARTS, "tasks or clusters with different results"),
        (terms, MAX_TERMS, "terms of arithmetic"),
    ):
        if needed > limit:
            raise InputError(
                f"these confidence bounds have {needed:,} {noun}, past the limit of {limit:,}; "
                "bound each suite by itself"
            )


def worth_checking(checks: Iterable[Check]) -> tuple[Check, ...]:
    """Each check once, without the bounds of 0, which are always true."""
    return tuple(dict.fromkeys(c for c in checks if isinstance(c, RungBound) or c.lower))
