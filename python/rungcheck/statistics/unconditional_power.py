"""The chance that the unconditional interval shows one policy to be the better. Not certified."""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from rungcheck.statistics.unconditional import Totals, wins
from rungcheck.statistics.windows import ONE, binomial, tails, window

# Counts with less chance than 2 ** -_BITS between them are left out.
_BITS = 17
_KNOTS = 24


def power(first: Fraction, second: Fraction, tasks: int, trials: int, alpha: Fraction) -> float:
    """The chance of a lower end above 0, at these true rates and `trials` trials on each task.

    The successes that the first policy needs rise smoothly with the second's, so in a large
    evaluation they are found at some counts and interpolated between them.
    """
    total = tasks * trials
    rates = [round(rate * ONE) for rate in (first, second)]
    ours, theirs = (window(total, rate, rate, _BITS) for rate in rates)
    our_chances = binomial(total, np.array(rates[:1]), ours)
    their_chances = binomial(total, np.array(rates[1:]), theirs)[0]
    likely = theirs.start + np.flatnonzero(their_chances > 2.0**-_BITS / len(theirs) ** 0.5)
    knots = np.unique(np.linspace(likely[0], likely[-1], _KNOTS).round().astype(int)).tolist()

    def lead_needed(count: int, guess: int) -> int:
        def enough(lead: int) -> bool:
            if not 0 < lead <= total - count:
                return lead > 0
            return wins(Totals(count + lead, total, tasks), Totals(count, total, tasks), alpha)

        return _least_near(enough, guess)

    leads = [1]
    for count in knots:
        leads.append(lead_needed(count, leads[-1]))
    needed = np.array(theirs) + np.interp(theirs, knots, leads[1:]).round().astype(int)
    reaching = tails(our_chances)[0, np.clip(needed - ours.start, 0, len(ours))]
    return min(1.0, float(reaching @ their_chances))


def _least_near(works: Callable[[int], bool], guess: int) -> int:
    """The least number that works, found by ever longer steps from a guess."""
    step = -1 if works(guess) else 1
    while works(guess + step) == (step < 0):
        guess, step = guess + step, 2 * step
    low, high = sorted((guess, guess + step))
    return low + 1 + bisect_left(range(low + 1, high), True, key=works)
