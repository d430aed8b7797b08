"""What the models accept and refuse, and how numbers are read and shown."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rungcheck import Attestations, Evaluation, InputError, Thresholds, rung, score
from rungcheck.model.exact import percent, read_number


def bars(min_mean):
    return Thresholds(min_mean=min_mean, min_rate=0, min_trials=0, min_tasks=0)


@pytest.mark.parametrize(
    "written",
    ["0.85", "17/20", "85%", " 85 % ", "8.5e-1", 0.85, np.float32(0.85), Decimal("0.85")],
)
def test_a_bar_is_read_exactly(written):
    """A float means the decimal that it prints as."""
    assert bars(written).min_mean == Fraction(17, 20)


@pytest.mark.parametrize(
    "written",
    ["85", "-0.1", "1.05", "1/0", "1e999999999", "1e-999", "0." + "1" * 999, "nan", "", True, None],
)
def test_a_bar_that_is_no_rate_is_refused(written):
    """So is one past the limit on digits, at once."""
    with pytest.raises(InputError, match="min_mean"):
        bars(written)


def test_only_a_rungs_bars_are_called_a_rung():
    """Equal bars are the rung however they were made, and rung 11 exists though none solves it."""
    assert Thresholds(min_mean="0.9", min_rate="1/4", min_trials=20, min_tasks=50).rung == 8
    assert Thresholds(min_mean="0.9", min_rate="1/4", min_trials=20, min_tasks=49).rung is None
    assert (rung(11).rung, rung(11).min_mean) == (11, Fraction(21, 20))


@pytest.mark.parametrize(
    "outcomes", [[True, False], [1, 0], np.array([1.0, 0.0]), np.array([True, False]), iter((1, 0))]
)
def test_outcomes_from_lists_and_arrays(outcomes):
    """Bools, and 0 and 1 of any type, are outcomes."""
    assert Evaluation.from_outcomes({"a": outcomes}).tasks[0].outcomes == "10"


@pytest.mark.parametrize(
    "build",
    [
        *(
            lambda bad=bad: Evaluation.from_outcomes({"a": bad})
            for bad in ([0.5], [2], [None], ["1"], "10", [[1]], np.array([np.nan]), 1, {0, 1})
        ),
        lambda: Evaluation.from_counts({"a": (3, 2)}),
        lambda: Evaluation.from_counts({"a": (-1, 2)}),
        lambda: Evaluation.from_counts({"a": (0.9, 1)}),
        lambda: Evaluation.from_counts({"a": (1, 10**9)}),
        lambda: Evaluation.from_counts({"a": (1, 10**8), "b": (1, 1)}),
        lambda: Evaluation.from_counts({"caf\u00e9": (1, 1), "cafe\u0301": (1, 1)}),
        lambda: Evaluation.from_counts({" ": (1, 1)}),
        lambda: Evaluation.from_counts({"\ud800": (1, 1)}),
        lambda: Attestations(tasks_unseen=True),
        lambda: Attestations(host="Example Lab", tasks_unseen="no"),
        lambda: rung(-1),
        lambda: score({"a": [1]}),
        lambda: score(Evaluation.from_counts({}), 8),
    ],
)
def test_nothing_is_guessed(build):
    """Each bad value is an InputError."""
    with pytest.raises(InputError):
        build()


@given(st.fractions(0, 1))
def test_bounds_are_rounded_outward(rate):
    """A lower bound is cut downward, and an upper one upward."""
    low, high = read_number(percent(rate, up=False)), read_number(percent(rate, up=True))
    assert low <= rate <= high <= low + Fraction(1, 10_000)
