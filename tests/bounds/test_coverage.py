"""Every outcome of small designs, with its exact chance: the bounds miss at most as often as α."""

from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest

from bounds.logs import counted, logged, task
from rungcheck.statistics.bounds import confident_rung, difference, estimate

RATES = [Fraction(j, 10) for j in range(11)]
ALPHAS = pytest.mark.parametrize("alpha", [Fraction(1, 20), Fraction(2, 5)])


def mass(k, n, p):
    return comb(n, k) * p**k * (1 - p) ** (n - k)


def worst_miss(sizes, bound, misses):
    """The largest chance of a miss over a grid of rates, where group i has sizes[i] draws."""
    found = {ks: bound(*ks) for ks in product(*(range(n + 1) for n in sizes))}
    return max(
        sum(prod(map(mass, ks, sizes, ps)) for ks, ends in found.items() if misses(ends, *ps))
        for ps in product(RATES, repeat=len(sizes))
    )


def runs(k, n, copies=1):
    return "1" * k * copies + "0" * (n - k) * copies


@ALPHAS
@pytest.mark.parametrize("n", [7, 20, 45])
def test_one_task(alpha, n):
    """An interval covers its task's rate."""
    miss = worst_miss(
        [n],
        lambda k: estimate(counted([(k, n)]), 1 - alpha).intervals[0],
        lambda ends, p: not ends[0] <= p <= ends[1],
    )
    assert 0 < miss <= alpha


@ALPHAS
def test_unequal_tasks(alpha):
    """The bound covers the mean of tasks whose rates and trials differ."""
    miss = worst_miss(
        [5, 12],
        lambda j, k: estimate(counted([(j, 5), (k, 12)]), 1 - alpha).mean_lower_bound,
        lambda lower, p, q: lower > (p + q) / 2,
    )
    assert 0 < miss <= alpha


@ALPHAS
def test_new_tasks(alpha):
    """The bound covers the mean of tasks that are each either always or never solved."""
    miss = worst_miss(
        [12],
        lambda k: estimate(counted([(20, 20)] * k + [(0, 20)] * (12 - k)), 1 - alpha),
        lambda found, p: found.new_tasks_lower_bound > p,
    )
    assert 0 < miss <= alpha


@ALPHAS
def test_clusters(alpha):
    """The bound and the interval cover when each cluster's trials are copies of one another."""

    def bound(k):
        sessions = [j // 6 for j in range(72)]
        return estimate(logged(task("t", runs(k, 12, 6), sessions)), 1 - alpha)

    assert 0 < worst_miss([12], bound, lambda found, p: found.mean_lower_bound > p) <= alpha
    miss = worst_miss([12], bound, lambda f, p: not f.intervals[0][0] <= p <= f.intervals[0][1])
    assert 0 < miss <= alpha


@ALPHAS
def test_unpaired_difference(alpha):
    """The interval covers the difference of two rates."""
    miss = worst_miss(
        [8, 13],
        lambda j, k: difference(counted([(j, 8)]), counted([(k, 13)]), alpha, paired=False),
        lambda found, p, q: not found.lower <= p - q <= found.upper,
    )
    assert 0 < miss <= alpha


@ALPHAS
def test_paired_difference(alpha):
    """The interval covers when one policy succeeds exactly where the other fails."""

    def bound(k):
        a, b = runs(k, 14), runs(14 - k, 14)[::-1]
        return difference(logged(task("t", a)), logged(task("t", b)), alpha, paired=True)

    miss = worst_miss([14], bound, lambda found, p: not found.lower <= 2 * p - 1 <= found.upper)
    assert 0 < miss <= alpha


@ALPHAS
def test_confident_rung(alpha):
    """Beside 48 perfect tasks, one task below the floor rarely lets a rung be claimed."""
    claimed = {
        (j, k)
        for j, k in product(range(21), range(22))
        if confident_rung({(22, 22): 48, (j, 20): 1, (k, 21): 1}, 1 - alpha) is not None
    }
    low = Fraction(249, 1000)
    miss = max(sum(mass(j, 20, low) * mass(k, 21, q) for j, k in claimed) for q in RATES)
    assert alpha / 2 < miss <= alpha
