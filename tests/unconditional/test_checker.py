"""The kernel accepts the figures that Python finds, and no bolder ones."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rungcheck.proving.lean import Lean
from rungcheck.proving.unconditional import theorem
from rungcheck.statistics.cells import Cells, Ranking
from rungcheck.statistics.unconditional import GRID, MAX_TRIALS, Totals, interval, totals
from rungcheck.statistics.windows import Count
from synthetic import counted, logged

ALPHA = Fraction(1, 20)
FIRST = logged((19, 20), (18, 20), (16, 20), (15, 20), (12, 20))
SECOND = logged((17, 20), (15, 20), (13, 20), (11, 20), (9, 20))


@pytest.fixture(scope="module")
def lean():
    with Lean("core") as warm:
        yield warm


def accepts(lean, first, second, figures):
    return lean.prove(theorem(lean.library.level, first, second, figures)) is not None


def found(first, second, alpha=ALPHA, **options):
    return interval(totals(first.tasks), totals(second.tasks), alpha, **options)


def steered(figures, **changes):
    """The same figures, with some of the lower end's hints changed."""
    lower = figures.hints.lower._replace(**changes)
    return replace(figures, hints=figures.hints._replace(lower=lower))


@st.composite
def evaluations(draw):
    """Equal trial counts, with totals at and near the ends as often as between them."""
    tasks = draw(st.sampled_from([1, 1, 2, 3, 10, 40]))
    trials = draw(st.sampled_from([1, 2, 3, 7, 16, 20, 50, 255, 1000]))
    total = tasks * trials
    edge = st.integers(0, min(total, 3))
    wins = draw(edge | edge.map(lambda k: total - k) | st.integers(0, total))
    return counted(*(((wins + i) // tasks, trials) for i in range(tasks)))


def test_each_level_proves_the_figures(level):
    """At `spec` the theorem also holds the coverage."""
    with Lean(level) as prover:
        assert accepts(prover, FIRST, SECOND, found(FIRST, SECOND))


def test_golden_widths(lean, shared):
    """Each unpaired case with equal counts is as narrow as it has to be."""
    cases = json.loads((shared / "golden" / "sharp.json").read_text())
    met = 0
    for case in (case for case in cases if case["kind"] == "unpaired"):
        first, second = (counted(*map(tuple, case[side])) for side in "ab")
        if totals(first.tasks):
            figures = found(first, second)
            assert accepts(lean, first, second, figures)
            assert figures.upper - figures.lower <= case["width_at_most"], case["name"]
            assert case["today"][0] <= figures.lower < figures.upper <= case["today"][1]
            met += 1
    assert met == 6


@given(
    evaluations(),
    evaluations(),
    st.sampled_from([2, 10, 20, 1820, 10**8, 1225 * 10**8, 10**13]),
    st.sampled_from([True, True, True, False]),
)
@settings(max_examples=40)
def test_any_design(lean, first, second, odds, quick):
    """The hints keep the kernel's rounding within what Python leaves unspent."""
    assert accepts(lean, first, second, found(first, second, Fraction(1, odds), quick=quick))


def test_the_largest_design(lean):
    """The most trials that the method takes, against fewer."""
    first = counted(*[(MAX_TRIALS // 101, MAX_TRIALS // 100)] * 100)
    second = counted((19_800, 20_000))
    assert accepts(lean, first, second, found(first, second, quick=True))


@pytest.mark.parametrize("counts", [[(18, 20)], [(19, 20), (17, 20)], [(48, 50)] * 10])
def test_a_bolder_end_is_refused_even_with_its_own_hints(lean, counts):
    """The kernel's arithmetic refuses it, and not only the hints' range."""
    first, second = counted(*counts), counted(*((k - 5, n) for k, n in counts))
    figures = found(first, second)
    ours, theirs = totals(first.tasks), totals(second.tasks)
    row = Count(ours.successes, ours.trials, ours.tasks == 1)
    column = Count(theirs.trials - theirs.successes, theirs.trials, theirs.tasks == 1)
    test = Cells(Ranking(row, column, 16), ALPHA / 2, 40)
    for steps in 0, 3:
        end = figures.lower + Fraction(steps, GRID)
        moved = replace(figures, lower=end, hints=figures.hints._replace(lower=test.hints(end)))
        assert accepts(lean, first, second, moved) == (steps == 0)


def test_each_figure_is_in_the_statement(lean):
    """No end, p-value or risk can be improved, with the hints kept or without them."""
    figures, step = found(FIRST, SECOND), Fraction(1, GRID)
    bolder = [
        {"lower": figures.lower + step},
        {"upper": figures.upper - step},
        {"p_value": figures.p_value * Fraction(9, 10)},
        {"alpha": Fraction(1, 21)},
        *(
            {"hints": figures.hints._replace(**{end: None})}
            for end in ("lower", "upper", "p_value")
        ),
        {"hints": figures.hints._replace(first_ahead=False)},
    ]
    assert [c for c in bolder if accepts(lean, FIRST, SECOND, replace(figures, **c))] == []


def test_no_hint_is_believed(lean):
    """Hints that skip a cell, widen a strip or misstate the outcome's rank are refused."""
    figures = found(FIRST, SECOND)
    hints = figures.hints.lower
    taller = tuple((extra, height + 1) for extra, height in hints.strips)
    wrong = [
        {"cells": hints.cells - 1},
        {"strips": taller},
        {"strips": taller, "level": hints.level * 2},
        {"total": hints.total // 2},
        {"row": hints.row._replace(least=hints.total)},
        {"column": hints.column._replace(least=hints.total)},
        {"row": hints.row._replace(trials=hints.row.trials - 1)},
    ]
    assert [c for c in wrong if accepts(lean, FIRST, SECOND, steered(figures, **c))] == []


def test_the_figures_are_tied_to_the_data(lean):
    """Other results, or the same ones the other way round, do not bear the figures out."""
    figures = found(FIRST, SECOND)
    weaker = logged((18, 20), (18, 20), (16, 20), (15, 20), (12, 20))
    assert not accepts(lean, SECOND, FIRST, figures)
    assert not accepts(lean, weaker, SECOND, figures)


def test_unequal_counts_are_not_pooled(lean):
    """The totals are those of an accepted design, and the counts differ."""
    uneven = counted((19, 21), (18, 19), (16, 20), (15, 20), (12, 20))
    assert totals(uneven.tasks) is None
    assert not accepts(lean, uneven, SECOND, found(FIRST, SECOND))


def test_several_tasks_are_not_one(lean):
    """The binomial alone holds only where every trial has the same rate."""
    figures = interval(Totals(9, 10, 1), Totals(4, 10, 1), ALPHA)
    assert accepts(lean, counted((9, 10)), counted((4, 10)), figures)
    assert not accepts(lean, counted((5, 5), (4, 5)), counted((2, 5), (2, 5)), figures)
