"""Bounds on the difference between two evaluations."""

from fractions import Fraction

import pytest

from bounds.logs import ALPHA, counted, logged, task
from rungcheck.model.errors import InputError
from rungcheck.statistics.bounds import difference

BETTER, WORSE = "1" * 240 + "0" * 160, "1" * 200 + "0" * 200


def test_pairing_sharpens_a_difference():
    """Trials that mostly agree give a narrower interval when paired, whichever side is first."""
    a, b = logged(task("t", BETTER)), logged(task("t", WORSE))
    paired, unpaired = (difference(a, b, ALPHA, paired=flag) for flag in (True, False))
    assert paired.estimate == unpaired.estimate == Fraction(1, 10)
    assert (
        unpaired.lower
        < 0.01
        < 0.03
        < paired.lower
        < paired.estimate
        < paired.upper
        < unpaired.upper
    )
    swapped = difference(b, a, ALPHA, paired=True)
    assert (swapped.lower, swapped.upper) == (-paired.upper, -paired.lower)


def test_pairs_follow_ids():
    """The order of the trials does not matter where they have ids, as text or as a range."""
    a = logged(task("t", BETTER, ids=range(400)))
    b = logged(task("t", WORSE[::-1], ids=map(str, reversed(range(400)))))
    by_position = difference(
        logged(task("t", BETTER)), logged(task("t", WORSE)), ALPHA, paired=True
    )
    assert difference(a, b, ALPHA, paired=True) == by_position


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (logged(task("t000000", "10", ids="ac")), "the trial ids 'b'"),
        (logged(task("t000000", "10", ids="aa")), "repeated"),
        (logged(task("t000000", "10")), "ids in only one"),
        (logged(task("t000000", "101", ids="abc")), "2 trials in one"),
        (logged(task("else", "10", ids="ab")), "same tasks"),
        (counted([(1, 2)]), "only counts"),
    ],
)
def test_unmatched_trials_are_refused(other, cause):
    """Pairing is refused, with the cause, unless every trial has its one match."""
    with pytest.raises(InputError, match=cause):
        difference(logged(task("t000000", "10", ids="ab")), other, ALPHA, paired=True)


@pytest.mark.parametrize("paired", [True, False])
def test_clusters_of_either_side_count(paired):
    """One side's trials all in one cluster leave nothing to tell the two apart."""
    a, b = logged(task("t", "1" * 99, ["day"] * 99)), logged(task("t", "0" * 99))
    found = difference(a, b, ALPHA, paired=paired)
    assert (found.unit, found.estimate) == ("cluster", 1)
    assert found.lower < 0


def test_pairs_chain_clusters():
    """Clusters that overlap through their pairs are one unit."""
    a = logged(task("t", "1" * 100, [f"a{j // 2}" for j in range(100)]))
    b = logged(task("t", "0" * 100, [f"b{(j + 1) // 2}" for j in range(100)]))
    assert difference(a, b, ALPHA, paired=True).lower == -1


def test_a_task_without_trials_widens_both_ends():
    """An untried task could have any rate, and no tasks at all could have any difference."""
    a, b = counted([(0, 0), (500, 1000)]), counted([(500, 1000)] * 2)
    found = difference(a, b, ALPHA, paired=False)
    assert found.lower < -0.25 < 0.25 < found.upper
    empty = difference(counted([]), counted([]), ALPHA, paired=True)
    assert (empty.estimate, empty.lower, empty.upper) == (0, -1, 1)
