"""From the units of a mean to its printed figures, as Lean's `Subject` reads them."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import TypeAlias

from rungcheck.statistics.bounds.binomial import Counted, Terms
from rungcheck.statistics.bounds.product import Bet, Centred, CentredBet, Staked

GRID = 10_000
"""Bounds are rounded outward to multiples of `1 / GRID`."""
LEAST_P_VALUE = Fraction(1, 10**12)

Ends: TypeAlias = tuple[Fraction, Fraction]
Hint: TypeAlias = Terms | Bet | CentredBet
Sample: TypeAlias = Counted | Staked | Centred


@dataclass(frozen=True)
class Evidence:
    """The results behind one true figure, with the method that the design gives them."""

    sample: Sample | None
    """None if there are no trials."""
    tried: Fraction = Fraction(1)
    """The share of the mean that has trials. The rest counts against both ends."""
    difference: bool = False
    """The figure is twice the sample's mean, less 1."""

    @property
    def method(self) -> str:
        """The method's name, for users."""
        return self.sample.method if self.sample else "no trials"

    @property
    def different_units(self) -> int:
        """How many units differ from one another."""
        if isinstance(self.sample, Centred):
            return len(self.sample.first.units) + len(self.sample.second.units)
        return len(self.sample.units) if isinstance(self.sample, Staked) else 2

    def lower(self, risk: Fraction) -> Fraction:
        """A bound that is above the truth with chance at most `risk`."""
        return self._least + self._ruled_out(self.sample, risk)

    def reaches(self, risk: Fraction, figure: Fraction) -> bool:
        """Whether `lower` is at least `figure`, without a search."""
        level = self._level(figure, upper=False)
        return self.sample is not None and self.sample.reaches(risk, level)

    def interval(self, risk: Fraction) -> Ends:
        """Ends that miss the truth with chance at most `risk`, half on each side."""
        return self.lower(risk / 2), 1 - self._ruled_out(self._failures, risk / 2)

    def p_value(self, risk: Fraction, *, upper: bool) -> Fraction:
        """The least risk at which this end of `interval` leaves out 0, rounded up to two digits.

        It is at most `risk` exactly when the interval at `risk` leaves out 0.
        """
        sample = self._failures if upper else self.sample
        level = self._level(Fraction(-1 if upper else 1, GRID), upper=upper)
        if sample is None or isinstance(sample, Counted) or level >= 1:
            return Fraction(1)
        exact = 2 * sample.least_risk(level)
        unit = LEAST_P_VALUE / 10
        while exact > 100 * unit:
            unit *= 10
        rounded = max(LEAST_P_VALUE, ceil(exact / unit) * unit)
        return min(rounded, risk if exact <= risk else Fraction(1))

    def hint(self, risk: Fraction, figure: Fraction, *, upper: bool) -> Hint:
        """How the kernel can best show this end."""
        sample, level = self._failures if upper else self.sample, self._level(figure, upper=upper)
        return sample.hint(risk, level) if sample and level > 0 else Terms(0, 0)

    @cached_property
    def _failures(self) -> Sample | None:
        return self.sample and self.sample.flipped()

    @property
    def _least(self) -> int:
        return -1 if self.difference else 0

    def _level(self, figure: Fraction, *, upper: bool) -> Fraction:
        """The mean that the sample, or its failures, must be shown to reach."""
        ruled_out = 1 - figure if upper else figure - self._least
        return ruled_out / (1 - self._least) / self.tried if self.tried else Fraction(0)

    def _ruled_out(self, sample: Sample | None, risk: Fraction) -> Fraction:
        step = self._level(self._least + Fraction(1, GRID), upper=False)
        return Fraction(sample.highest(risk, step) if sample else 0, GRID)
