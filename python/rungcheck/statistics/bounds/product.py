"""Free stake: the search for a bound on a weighted mean, and for the bet that shows it.

A figure is the last point of its grid at which one of a fixed list of stakes wins, in whole
numbers. Floats only find where to look, so every machine gives the same figure.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import floor, isqrt, lcm, log, log1p
from typing import NamedTuple, Self

Parts = Mapping[tuple[int, int, int], int]
"""How many independent units add `got / per` to a mean, where they could have added `most / per`.
The keys are `(got, most, per)`. Only the proportions between the units matter."""

RANGE_STEP = Fraction(1, 20_000)
"""The grid of a centred bet's range and margin."""

_STAKE_BITS = 40
# A stake is a share of the most that can be paid. The shares' odds run from 2 ** -24 to 2 ** 20.
_STAKES = range(64 * 44)
_EVEN_ODDS = 64 << 24
_KEPT_BITS = 96
# The kernel groups and rounds the factors in its own way, and loses far less than this.
_MARGIN = 1 - Fraction(1, 2**24)


class Bet(NamedTuple):
    """Lean's `Bet`: the stake, and how many binary places the kernel keeps."""

    stake: int
    bits: int


class CentredBet(NamedTuple):
    """A bet, and the range from `low` to `1 - gap` at both of whose ends it wins."""

    bet: Bet
    low: Fraction
    low_bet: Bet
    gap: Fraction
    gap_bet: Bet


class _Bets(ABC):
    """What both kinds of bet do alike."""

    @property
    @abstractmethod
    def mean(self) -> Fraction:
        """The observed mean."""

    @property
    def _set_aside(self) -> Fraction:
        """The risk that the bet itself may not use."""
        return Fraction(0)

    @abstractmethod
    def wager(self, level: Fraction) -> "Wager":
        """The bets that the true mean is above `level`."""

    def least_risk(self, level: Fraction) -> Fraction:
        """The least risk at which the true mean is shown to reach `level`."""
        return self.wager(level).least_risk() + self._set_aside

    def reaches(self, risk: Fraction, level: Fraction) -> bool:
        return self.least_risk(level) <= risk

    def highest(self, risk: Fraction, step: Fraction) -> int:
        """The most steps that the true mean is shown to reach."""
        top, left = floor(self.mean / step), risk - self._set_aside
        found = bisect_left(
            range(1, top + 1), True, key=lambda a: not self.wager(a * step).seems_to_win(left)
        )
        while found < top and self.reaches(risk, (found + 1) * step):
            found += 1
        while found and not self.reaches(risk, found * step):
            found -= 1
        return found


@dataclass(frozen=True)
class Staked(_Bets):
    """Independent units of any weights: how many add each `got`, of each `most`."""

    units: tuple[tuple[int, int, int], ...]
    """`(number, got, most)`."""
    method = "free-stake betting"

    @classmethod
    def of(cls, parts: Parts) -> Self:
        scale = lcm(*{per for _, _, per in parts})
        units: Counter[tuple[int, int]] = Counter()
        for (got, most, per), number in parts.items():
            if number and most:
                units[got * (scale // per), most * (scale // per)] += number
        return cls(tuple((number, *unit) for unit, number in sorted(units.items())))

    @cached_property
    def weight(self) -> int:
        return sum(number * most for number, _, most in self.units)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(number * got for number, got, _ in self.units), self.weight)

    @cached_property
    def heaviest(self) -> Fraction:
        """The largest share of the mean that one unit has."""
        return Fraction(max(most for _, _, most in self.units), self.weight)

    @cached_property
    def rough(self) -> list[tuple[int, float, float]]:
        return [(number, got / self.weight, most / self.weight) for number, got, most in self.units]

    def flipped(self) -> Self:
        """The same with failures for successes."""
        return type(self)(tuple((number, most - got, most) for number, got, most in self.units))

    def wager(self, level: Fraction) -> "Wager":
        return Wager([[(self, level)]])

    def hint(self, risk: Fraction, level: Fraction) -> Bet:
        return self.wager(level).bet() if level else Bet(0, 0)


@dataclass(frozen=True)
class Centred(_Bets):
    """One policy's successes and another's failures, each bet against a centre near its own mean.

    The centres move apart as the two policies' common rate leaves ½. That rate is unknown, so each
    end of a range for it takes the risk `spent`. Within `margin` of ½, the centres stay together.
    """

    first: Staked
    second: Staked
    spent: Fraction
    margin: Fraction
    method = "centred free-stake betting"

    @classmethod
    def of(cls, first: Staked, second: Staked, spent: Fraction, spread: Fraction) -> Self:
        """With half the range's width as the margin, if each result varied by `spread`."""
        squares = sum(
            Fraction(sum(number * most**2 for number, _, most in side.units), 4 * side.weight**2)
            for side in (first, second)
        )
        surprise = Fraction(7, 10) * floor(1 / spent).bit_length()
        steps = isqrt(floor(2 * surprise * squares * (spread / RANGE_STEP) ** 2))
        return cls(first, second, spent, steps * RANGE_STEP)

    @property
    def mean(self) -> Fraction:
        return (self.first.mean + self.second.mean) / 2

    @property
    def _set_aside(self) -> Fraction:
        return 2 * self.spent

    @cached_property
    def _rate(self) -> tuple[Staked, Staked]:
        """Both policies' successes, and both policies' failures."""
        sides = self.first, self.second.flipped()
        parts: Counter[tuple[int, int, int]] = Counter()
        for side in sides:
            for number, got, most in side.units:
                parts[got, most, side.weight] += number
        successes = Staked.of(parts)
        return successes, successes.flipped()

    @cached_property
    def _range(self) -> tuple[Fraction, Fraction]:
        low, gap = (side.highest(self.spent, RANGE_STEP) * RANGE_STEP for side in self._rate)
        return low, gap

    def flipped(self) -> Self:
        """The same with the policies swapped, which leaves their common rate as it is."""
        other = replace(self, first=self.second.flipped(), second=self.first.flipped())
        vars(other).update(_rate=self._rate, _range=self._range)
        return other

    def wager(self, level: Fraction) -> "Wager":
        low, gap = self._range
        shifts = {max(-level, min(self._shift(rate), level)) for rate in (low, 1 - gap)}
        return Wager([[(self.first, level + by), (self.second, level - by)] for by in shifts])

    def hint(self, risk: Fraction, level: Fraction) -> CentredBet:
        (successes, failures), (low, gap) = self._rate, self._range
        ends = low, successes.hint(self.spent, low), gap, failures.hint(self.spent, gap)
        return CentredBet(self.wager(level).bet(), *ends)

    def _shift(self, rate: Fraction) -> Fraction:
        """Never more than twice what suits a rate within `margin` of this, so it never hurts."""
        away = abs(rate - Fraction(1, 2))
        size = min(away, 2 * max(away - self.margin, Fraction(0)))
        return size if 2 * rate > 1 else -size


class Wager:
    """One stake that must win in each of some cases. A case bets units against their centres."""

    def __init__(self, cases: Sequence[Sequence[tuple[Staked, Fraction]]]) -> None:
        self._cases = cases
        self._loss = max(side.heaviest * centre for case in cases for side, centre in case)
        loss = float(self._loss)
        self._gains = [
            [
                (number, (got - rate * most) / loss)
                for side, centre in case
                for rate in [float(centre)]
                for number, got, most in side.rough
            ]
            for case in cases
        ]
        self._best = bisect_left(_STAKES[:-1], True, key=lambda j: self._log(j + 1) <= self._log(j))

    def seems_to_win(self, risk: Fraction) -> bool:
        return self._log(self._best) >= log(risk.denominator) - log(risk.numerator)

    def least_risk(self) -> Fraction:
        """1 over the most that any stake wins."""
        return 1 / (self._richest[0] * _MARGIN)

    def bet(self) -> Bet:
        """The best stake, with enough places that the losing factors leave 96 significant bits."""
        place = self._richest[1]
        share = _odds(place) / (_odds(place) + _EVEN_ODDS)
        lost = max(-sum(n * log1p(share * g) for n, g in own if g < 0) for own in self._gains)
        return Bet(self._stake(place), _KEPT_BITS + int(lost / log(2)))

    @cached_property
    def _richest(self) -> tuple[Fraction, int]:
        near = _STAKES[max(0, self._best - 1) : self._best + 2]
        return max((min(_wealth(case, self._stake(j)) for case in self._cases), j) for j in near)

    def _stake(self, place: int) -> int:
        return floor(Fraction(_odds(place) << _STAKE_BITS, _odds(place) + _EVEN_ODDS) / self._loss)

    def _log(self, place: int) -> float:
        share = _odds(place) / (_odds(place) + _EVEN_ODDS)
        return min([sum([n * log1p(share * gain) for n, gain in own]) for own in self._gains])


def _odds(place: int) -> int:
    return 64 + place % 64 << place // 64


def _wealth(case: Sequence[tuple[Staked, Fraction]], stake: int) -> Fraction:
    """The product of every factor, rounded down, and kept from 2 ** -256 to 2 ** 256."""
    product = 1, 0
    for side, centre in case:
        a, b = centre.as_integer_ratio()
        whole = side.weight * b << _STAKE_BITS
        for number, got, most in side.units:
            power = (whole + stake * (got * b - a * most) << _KEPT_BITS) // whole, -_KEPT_BITS
            while number > 1:
                if number % 2:
                    product = _times(product, power)
                power, number = _times(power, power), number // 2
            product = _times(product, power)
    digits, exponent = product
    size = digits.bit_length()
    return digits * Fraction(2) ** min(max(exponent, -256 - size), 256 - size)


def _times(x: tuple[int, int], y: tuple[int, int]) -> tuple[int, int]:
    """The product of two numbers, each given as its digits and a power of 2."""
    digits = x[0] * y[0]
    cut = max(0, digits.bit_length() - _KEPT_BITS)
    return digits >> cut, x[1] + y[1] + cut
