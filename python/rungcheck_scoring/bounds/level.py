"""The confidence levels that bounds can be asked for."""

from fractions import Fraction

from rungcheck_scoring.errors import InputError
from rungcheck_scoring.exact import exact_percent, read_rate

LOWEST_LEVEL = Fraction(1, 2)
HIGHEST_LEVEL = 1 - Fraction(1, 10**8)


def read_confidence(value: object) -> Fraction:
    """Read a confidence level, such as `95%`, `0.95` or `19/20`."""
    level = read_rate(value)
    if not LOWEST_LEVEL <= level <= HIGHEST_LEVEL:
        raise InputError(
            f"a confidence level is from {exact_percent(LOWEST_LEVEL)} to "
            f"{exact_percent(HIGHEST_LEVEL)}, not {exact_percent(level)}; write it like 95%"
        )
    return level
