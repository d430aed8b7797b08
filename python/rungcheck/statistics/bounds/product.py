"""The search for a bound on a weighted mean, in the whole numbers of Lean's `richProduct`."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from math import gcd, isqrt, log2

from rungcheck.statistics.bounds.checks import GRID, Bound, Product, Units

Parts = Mapping[tuple[int, int, int], int]
"""How many independent units add `got / per` to a mean, where they could have added `most / per`.
The keys are `(got, most, per)`. Only the proportions between the units matter."""


def product_bound(parts: Parts, alpha: Fraction) -> Bound:
    """The highest multiple of `1 / GRID` that the kernel accepts below the true mean."""
    tally = tally_of(parts)
    risk, whole = alpha.as_integer_ratio()
    lift = isqrt(9 * ((whole // risk).bit_length() - 1))
    squares = sum(u.number * ((u.share**2 << 32) // u.per**2) for u in tally)
    return staked_bound(tally, alpha, lift, isqrt(squares >> 32))


def flipped(parts: Parts) -> Parts:
    """The same units with failures for successes, whose lower bound gives the upper one."""
    return {(most - got, most, per): number for (got, most, per), number in parts.items()}


def tally_of(parts: Parts) -> tuple[Units, ...]:
    """The units that count for anything, scaled so that the largest weight is 1."""
    top, top_per = 0, 1
    for (_, most, per), number in parts.items():
        if number and most * top_per > top * per:
            top, top_per = most, per
    tally: Counter[tuple[int, int, int, int]] = Counter()
    for (got, most, per), number in parts.items():
        if number and most:
            tally[*_lowest(most * top_per, per * top), *_lowest(got, most)] += number
    return tuple(Units(number, *unit) for unit, number in sorted(tally.items()))


def staked_bound(tally: tuple[Units, ...], alpha: Fraction, lift: int, root: int) -> Bound:
    """The highest bound at the stake `min(1, lift / root)`. Floats guide; whole numbers decide."""
    stake = lift / max(lift, root)
    rough = [(u.number, stake * (u.share / u.per), u.got / u.most) for u in tally]
    target = log2(alpha.denominator) - log2(alpha.numerator)

    def logs(a: int) -> list[float]:
        return [number * log2(1 + bet * (value - a / GRID)) for number, bet, value in rough]

    a = bisect_left(range(1, GRID), True, key=lambda a: sum(logs(a)) < target)
    # Enough places that the losing factors alone leave 64 significant bits.
    evidence = Product(tally, lift, root, 64 - int(sum(x for x in logs(a) if x < 0)))
    while a and _wealth(evidence, tally, a) * alpha.numerator < alpha.denominator << evidence.bits:
        a -= 1
    return Bound(alpha, Fraction(a, GRID), evidence)


def _lowest(numerator: int, denominator: int) -> tuple[int, int]:
    common = gcd(numerator, denominator)
    return numerator // common, denominator // common


def _wealth(evidence: Product, tally: tuple[Units, ...], a: int) -> int:
    """The product at `a / GRID`, rounded down, over the same balanced tree as the kernel's."""
    _, lift, root, bits = evidence
    if half := len(tally) // 2:
        return _wealth(evidence, tally[:half], a) * _wealth(evidence, tally[half:], a) >> bits
    number, share, per, got, most = tally[0]
    whole = per * most * max(lift, root) * GRID
    return _raise(((whole + share * lift * (got * GRID - a * most)) << 64) // whole, number, bits)


def _raise(base: int, count: int, bits: int) -> int:
    if count <= 256:
        return int(base**count) << bits >> 64 * count
    half, odd = _raise(base, count // 2, bits), count % 2
    return half * half * (base if odd else 1) >> bits + 64 * odd
