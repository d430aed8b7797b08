"""The kernel accepts the bounds that Python finds, and nothing above them."""

from dataclasses import replace
from fractions import Fraction
from itertools import cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bounds.logs import ALPHA, LEVEL, counted, logged, task
from rungcheck.model.errors import InternalError
from rungcheck.proving.bounds import bounds_disagreement, kernel_accepts, prove_bounds
from rungcheck.proving.lean import Lean
from rungcheck.statistics.bounds import difference, estimate
from rungcheck.statistics.bounds.binomial import binomial_bound
from rungcheck.statistics.bounds.checks import Binomial, Bound, Product, Units

STEP = Fraction(1, 10_000)
levels = st.sampled_from([Fraction(1, 2), LEVEL, Fraction(2, 3), 1 - Fraction(1, 10**8)])
counts = st.integers(0, 700).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
logs = st.lists(st.text("01", min_size=1, max_size=60), min_size=1, max_size=4)


@pytest.fixture(scope="module")
def prover(level):
    lean = Lean(level)
    yield lean
    lean.close()


@pytest.fixture(scope="module")
def rung():
    return estimate(counted([(18, 20)] * 50), LEVEL).checks[0]


@given(results=st.lists(counts, max_size=4), confidence=levels)
def test_counts_agree(prover, results, confidence):
    """Python and the kernel agree on where each bound stops."""
    assert bounds_disagreement(prover, counted(results), confidence) is None


@given(outcomes=logs, names=st.lists(st.sampled_from(["", *"abcdefghijk"]), min_size=1))
def test_clusters_and_differences_agree(prover, outcomes, names):
    """They agree with clusters too, and the kernel accepts both kinds of difference."""
    labels = cycle(names)
    a = logged(*(task(i, log, [next(labels) for _ in log]) for i, log in enumerate(outcomes)))
    b = logged(*(task(i, log[::-1]) for i, log in enumerate(outcomes)))
    assert bounds_disagreement(prover, a, LEVEL) is None
    for paired in True, False:
        assert kernel_accepts(prover, difference(a, b, ALPHA, paired=paired).checks)


@pytest.mark.parametrize(
    "evaluation",
    [
        counted((n - n // 7, n) for n in range(20, 80)),
        counted([(612_345, 10**6), (1, 10**6), (10**6, 10**6)]),
        logged(*(task(i, "1111111110" * 4, [j // 2 for j in range(40)]) for i in range(50))),
    ],
)
def test_large_designs_agree(prover, evaluation):
    """They agree on rungs, on a million trials, and on floors that are bounded by clusters."""
    assert bounds_disagreement(prover, evaluation, LEVEL) is None


def test_one_step_too_high_is_rejected(prover, rung):
    """A bound that is too high by 0.0001 is an internal error that names it, among good ones."""
    for bound in rung.mean, binomial_bound(20, 20, ALPHA):
        pushed = replace(bound, lower=bound.lower + STEP)
        with pytest.raises(InternalError, match=f"rejects the lower bound {pushed.lower} "):
            prove_bounds(prover, [bound, pushed])


def test_each_part_of_a_rung_is_checked(prover, rung):
    """A higher rung, too few tasks or trials, or a doubtful floor is rejected."""
    assert kernel_accepts(prover, [rung])
    doubtful = (*rung.floors, Binomial(20, 8, 12, 8))
    for change in {"k": 8}, {"tasks": 49}, {"fewest_trials": 19}, {"floors": doubtful}:
        assert not kernel_accepts(prover, [replace(rung, **change)])


def test_the_stake_cannot_be_chosen(prover, rung):
    """Any stake but the design's own is rejected, even for a modest bound."""
    modest = replace(rung.mean, lower=Fraction(4, 5))
    assert kernel_accepts(prover, [modest])
    for change in {"lift": 5}, {"lift": 7}, {"root": 30}, {"root": 32}:
        other = replace(modest, evidence=modest.evidence._replace(**change))
        assert not kernel_accepts(prover, [other])


@pytest.mark.parametrize(
    "evidence",
    [
        Product((Units(25, 2, 1, 1, 1),), 6, 10, 64),
        Product((Units(100, 1, 1, 2, 1),), 6, 10, 64),
        Product((Units(100, 1, 1, 0, 0),), 6, 10, 64),
        Binomial(20, 21, 0, 21),
        Binomial(20, 20, 0, 21),
    ],
)
def test_impossible_evidence_is_rejected(prover, evidence):
    """Weights or values above 1, and counts past the trials, prove nothing."""
    assert not kernel_accepts(prover, [Bound(ALPHA, Fraction(1, 2), evidence)])
