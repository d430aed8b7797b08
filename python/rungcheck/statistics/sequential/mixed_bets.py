"""Mixed bets: gamblers who grow rich only if one policy truly leads. Whole numbers only."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from rungcheck.statistics.sequential.design import Score

UNIT = 2**64
"""A wealth of 1. Every payment is rounded down."""


class Gamblers:
    """One gambler for each stake, in hundredths of their wealth, all backing the same policy."""

    def __init__(self, stakes: Sequence[int], risk: Fraction, wealth: Iterable[int]) -> None:
        self._stakes = stakes
        self._wealth = list(wealth)
        self._goal = len(stakes) * UNIT // risk if risk else None

    def play(self, lead: Score) -> None:
        """Settle one pair, in which their policy scored `lead` more than the other."""
        if lead:
            gain, whole = lead.numerator, 100 * lead.denominator
            self._wealth = [
                wealth * (whole + stake * gain) // whole
                for stake, wealth in zip(self._stakes, self._wealth, strict=True)
            ]

    @property
    def convinced(self) -> bool:
        """Whether their mean wealth is above 1 / risk."""
        return self._goal is not None and sum(self._wealth) > self._goal
