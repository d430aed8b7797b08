"""How many trials a plan may have, and finding how many are enough."""

from collections.abc import Callable
from fractions import Fraction
from numbers import Integral

from rungcheck.model.errors import InputError

POWER = Fraction(4, 5)
"""How likely a planned evaluation should be to show what it is for."""


def check_size(tasks: int, trials: int, limit: int) -> None:
    """Refuse a plan with no trials, or with more than `limit` in all."""
    whole = isinstance(tasks, Integral) and isinstance(trials, Integral)
    if not whole or min(tasks, trials) < 1 or tasks * trials > limit:
        raise InputError(f"a plan takes at least one task and trial, and at most {limit:,} trials")


def enough(works: Callable[[int], bool], least: int, most: int, guess: int = 0) -> int | None:
    """A count that works where the one before does not, or past 1,000 one 0.1% smaller.

    Chances rise in small saw teeth, so it may not be the least.
    """
    if least > most:
        return None
    too_few, plenty = least - 1, None
    count = min(max(guess, least), most)
    step = max(1, count // 16 if guess else count)
    while plenty is None or plenty - too_few > max(1, plenty // 1000):
        if works(count):
            plenty = count
        elif count == most:
            return None
        else:
            too_few = count
        if plenty is None:
            count = min(count + step, most)
        else:
            count = max(plenty - step, (too_few + plenty) // 2)
        step *= 2
    return plenty
