"""The chance of ever deciding wrongly, for someone who looks after every pair."""

import copy
import itertools
import math
import random
from fractions import Fraction

import pytest

from rungcheck import Sequential


def chance_of_naming_first(outcomes, pairs, confidence):
    """Exactly, over every run. `outcomes` maps each possible pair to its chance.

    Two runs that have not stopped are in the same state if they have the same pairs and their
    ties stand in the same places, so long as every pair is a win, a loss or a tie.
    """
    signs = all(first - second in (-1, 0, 1) for first, second in outcomes)
    going, named = {(): (Sequential(pairs, confidence), Fraction(1))}, Fraction(0)
    for _ in range(pairs):
        before, going = going, {}
        for (history, (test, chance)), (pair, odds) in itertools.product(
            before.items(), outcomes.items()
        ):
            after = copy.deepcopy(test)
            after.add(*pair)
            named += chance * odds * (after.better == "first")
            if after.status == "go_on":
                leads = (*history, pair[0] - pair[1])
                if signs:
                    moves = iter(sorted(lead for lead in leads if lead))
                    leads = tuple(lead and next(moves) for lead in leads)
                going[leads] = after, chance * odds + going.get(leads, (None, 0))[1]
    return named


@pytest.mark.parametrize(("pairs", "confidence"), [(20, "95%"), (60, "90%"), (40, "50%")])
def test_sign_walk_spends_nearly_all_its_risk_and_no_more(pairs, confidence):
    """The worst case: every pair disagrees, and each policy wins half of them."""
    risk = (1 - Fraction(confidence[:-1]) / 100) / 2
    fair = {(1, 0): Fraction(1, 2), (0, 1): Fraction(1, 2)}
    assert risk * Fraction(3, 4) < chance_of_naming_first(fair, pairs, confidence) <= risk


@pytest.mark.parametrize("rate", [Fraction(1, 2), Fraction(9, 10)])
def test_sign_walk_with_ties(rate):
    split = rate * (1 - rate)
    outcomes = {(1, 0): split, (0, 1): split, (1, 1): 1 - 2 * split}
    assert 0 < chance_of_naming_first(outcomes, 8, "60%") <= Fraction(1, 5)


@pytest.mark.parametrize("loss", [Fraction(99, 100), Fraction(1, 2), Fraction(1, 10)])
def test_whole_wins_and_partial_losses(loss):
    """The walk sees only wins before it hands over, though the mean scores are equal."""
    outcomes = {(1, 0): loss / (1 + loss), (0, loss): 1 / (1 + loss)}
    assert 0 < chance_of_naming_first(outcomes, 10, "50%") <= Fraction(1, 4)


def share_decided(draws, pairs, runs, confidence="80%"):
    """Of seeded runs, those that name either policy. Each task has a function that draws a pair."""
    rng, decided = random.Random(0), 0
    for _ in range(runs):
        test = Sequential(pairs, confidence, tasks=len(draws))
        for draw in itertools.cycle(draws):
            test.add(*draw(rng))
            if test.status != "go_on":
                break
        decided += test.better is not None
        assert test.pairs_seen % len(draws) == 0
    return decided / runs


def coins(first, second):
    return lambda rng: (rng.random() < first, rng.random() < second)


@pytest.mark.parametrize(
    "draws",
    [
        [coins(0.5, 0.5)] * 2,
        [coins(0.9, 0.1), coins(0.1, 0.9)],
        [coins(1, 0.05)] * 10 + [coins(0.05, 1)] * 10,
        [coins(0.95, 0.05), *[coins(0.35, 0.65)] * 3],
        [lambda rng: (rng.random() < 0.2, Fraction(1, 5))],
        [lambda rng: (Fraction(rng.randrange(5), 4), rng.random() < 0.5)],
    ],
    ids=["alike", "opposite", "ten-each-way", "one-against-three", "skewed-scores", "scores"],
)
def test_mixed_bets_with_equal_means(draws):
    runs, risk = 200, 0.2
    assert share_decided(draws, 100, runs) <= risk + 2 * math.sqrt(risk * (1 - risk) / runs)


def test_mixed_bets_finds_a_true_lead():
    assert share_decided([coins(0.9, 0.2), coins(0.5, 0.6)], 200, 50, "95%") > 0.9
    assert share_decided([lambda rng: (rng.uniform(0.4, 1), rng.random() * 0.8)], 60, 50) > 0.9


def test_sign_walk_needs_about_the_pairs_that_step_does():
    """STEP takes 23 at these rates, with a horizon of 200 and 5% a side."""
    rng, used = random.Random(0), 0
    for _ in range(1000):
        test = Sequential(200, "90%")
        while test.status == "go_on":
            test.add(*coins(0.9, 0.5)(rng))
        used += test.pairs_seen
    assert used / 1000 == pytest.approx(23, rel=0.05)
