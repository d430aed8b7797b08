"""The test that the true rates of two counts add up to more than a bound, and its hints for Lean.

Lean's `Hints.test` works the same chances out another way, in whole numbers. A thousandth of the
risk is left unspent here, and the hints keep the kernel's rounding within it.
"""

from fractions import Fraction
from functools import cached_property, lru_cache
from math import ceil, isqrt, sqrt
from typing import NamedTuple

import numpy as np

from rungcheck.statistics.windows import ONE, PLACES, Count, Floats, Ints, tails, window, worst

_RANGE_SHARE = Fraction(9, 1000)
_CELL_SHARE = Fraction(979, 1000)
_SPARE_BITS = 17
# Far above a float's error, so that an outcome which ties with the one seen never ranks below it.
_ALLOWANCE = 1e-13


class Side(NamedTuple):
    """The hints for one count."""

    least: int
    drops: tuple[int, ...]
    """How many low counts to drop at each doubling, one for each binary digit of the trials."""
    trials: int
    start: int


class Hints(NamedTuple):
    """How the kernel is to work on one test, as in Lean's `Hints`."""

    places: int
    lanes: int
    row: Side
    column: Side
    level: int
    strips: tuple[tuple[int, int], ...]
    total: int
    step: int
    cells: int


class Ranking:
    """Outcomes in the order of Agresti and Caffo's limit, where `added` is four times `z²`."""

    def __init__(self, row: Count, column: Count, added: int) -> None:
        self.row, self.column, self.added = row, column, added
        m, n = (16 * count.trials + 2 * added for count in (row, column))
        x, y = (16 * count.seen + added for count in (row, column))
        variance = 4 * added * m * n * (x * (m - x) * n**3 + y * (n - y) * m**3)
        self.level = (x * n + y * m + m * n) * m * n - isqrt(variance - 1) - 1
        self._limit = self.level / (m * n) ** 2 - 1 - _ALLOWANCE
        self.spread = sqrt(variance / (m * n) ** 4 / (added / 4))
        """About the standard error of the sum of the two rates."""

    def tops(self, columns: range) -> Ints:
        """In each column, the highest row that ranks below the outcome seen, or a negative one."""
        m, n = (count.trials + self.added / 8 for count in (self.row, self.column))
        y = (np.arange(columns.start, columns.stop) + self.added / 16) / n
        square = self.added / 4
        short, rest, c = self._limit - y, square * y * (1 - y) / n, square / m
        # The larger root of (x - short)² = c x (1 - x) + rest.
        under = c * (short * (1 - short) + c / 4) + (1 + c) * rest
        x = (short + c / 2 + np.sqrt(np.maximum(under, 0))) / (1 + c)
        # Rows go on past a rate of 1, so that strips stay whole, until the variance runs out.
        end = (1 + np.sqrt(1 + 4 * rest / c)) / 2 - _ALLOWANCE
        x = np.where(short < end, np.where(under > 0, np.minimum(x, end), -1), end)
        return np.ceil(x * m - self.added / 16).astype(np.int64) - 1


@lru_cache(maxsize=256)
def least_rate(count: Count, risk: Fraction) -> int:
    """A rate under which a count as high as the one seen takes under a hundredth of the risk."""
    bits = _bits(risk)
    high = count.seen * ONE // count.trials
    missed = window(count.trials, ONE // 2, ONE // 2, bits)
    low = max(0, high - len(missed) * ONE // count.trials)
    for _ in range(3):
        rates = low + (high - low) * np.arange(1, 12) // 12
        counts = window(count.trials, low, high, bits)
        chances = tails(worst(count, rates, counts))[:, count.seen - counts.start]
        rare = int(np.argmin(np.append(chances <= float(risk * _RANGE_SHARE), False)))
        low, high = map(int, [low, *rates, high][rare : rare + 2])
    return low


def _bits(risk: Fraction) -> int:
    """A chance of `2 ** -bits` is nothing beside the risk."""
    return ceil(1 / risk).bit_length() + _SPARE_BITS


class Cells:
    """The test at one risk. A standard error is cut into `fineness` cells."""

    def __init__(self, ranking: Ranking, risk: Fraction, fineness: int) -> None:
        self._ranking, self._risk, self._bits = ranking, risk, _bits(risk)
        self._row, self._column = ranking.row, ranking.column
        self._least = least_rate(self._row, risk), least_rate(self._column, risk)
        self._step = int(ranking.spread * ONE / fineness) + 1
        self._coarseness = int(ranking.spread * self._row.trials / fineness) + 1

    @property
    def surely(self) -> Fraction:
        """Any bound under this passes, with no cell left to test."""
        return Fraction(sum(self._least), ONE) - 1

    def passes(self, bound: Fraction) -> bool:
        """Whether the true rates are shown to add up to more than `1 + bound`."""
        return self.used(bound) <= self._risk

    def used(self, bound: Fraction) -> float:
        """The risk that the worst cell would need."""
        row_rates, column_rates = self._corners(bound)
        if not len(row_rates):
            return 0.0
        rows, columns = self._windows(row_rates, column_rates)
        lowest_unsafe = np.clip(self._tops(columns) + 1 - rows.start, 0, len(rows))
        above = tails(worst(self._row, row_rates, rows))[:, lowest_unsafe]
        chances: Floats = np.cumsum(above * worst(self._column, column_rates, columns), axis=1)
        return float(chances[:, -1].max()) / float(_CELL_SHARE)

    def hints(self, bound: Fraction) -> Hints:
        """The hints with which the kernel accepts a bound that passes."""
        corners = self._corners(bound)
        most = [int(r.max(initial=least)) for r, least in zip(corners, self._least, strict=True)]
        places = max(PLACES, self._bits + self._row.trials.bit_length() + 2)
        scale = places - PLACES
        sides, lanes = [], 2
        for side, count in enumerate((self._row, self._column)):
            drops, widest = _recipe(count.trials, self._least[side], most[side], self._bits)
            sides.append(Side(self._least[side] << scale, drops, count.trials, self._starts[side]))
            lanes = max(lanes, widest)
        cells = len(corners[0])
        strips = self._strips(self._windows(*corners)[1]) if cells else ()
        total, step = _total(bound) << scale, self._step << scale
        return Hints(
            places, lanes, sides[0], sides[1], self._ranking.level, strips, total, step, cells
        )

    @cached_property
    def _starts(self) -> list[int]:
        """The lowest row and the lowest column that have any chance to speak of."""
        return [
            max(
                window(count.trials, least, least, self._bits).start,
                int(count.guard(np.array(least))),
            )
            for count, least in zip((self._row, self._column), self._least, strict=True)
        ]

    def _corners(self, bound: Fraction) -> tuple[Ints, Ints]:
        total = _total(bound)
        starts = np.arange(self._least[1], total - self._least[0] + 1, self._step)
        return np.minimum(total - starts, ONE), np.minimum(starts + self._step, ONE)

    def _windows(self, row_rates: Ints, column_rates: Ints) -> tuple[range, range]:
        return (
            window(self._row.trials, self._least[0], int(row_rates[0]), self._bits),
            window(self._column.trials, self._least[1], int(column_rates[-1]), self._bits),
        )

    def _tops(self, columns: range) -> Ints:
        """The highest row of each column that is in a strip, or -1."""
        at = np.arange(columns.start, columns.stop)
        # Diagonals are counted from the outcome seen, so that none is lost beside it.
        past = self._row.seen + self._column.seen - 1
        tops = self._ranking.tops(columns)
        tops -= (tops + at - past) % self._coarseness
        inside = np.logical_and.accumulate((tops >= self._starts[0]) | (at < self._starts[1]))
        return np.where(inside & (at >= self._starts[1]), tops, -1)

    def _strips(self, columns: range) -> tuple[tuple[int, int], ...]:
        tops = self._tops(columns)
        tops = tops[tops >= 0]
        ends = np.flatnonzero(np.diff(tops, append=-2) != -1)
        extras, heights = np.diff(ends, prepend=-1) - 1, tops[ends] - self._starts[0]
        return tuple(zip(extras.tolist(), heights.tolist(), strict=True))


def _total(bound: Fraction) -> int:
    return ceil((1 + bound) * ONE)


def _recipe(trials: int, least: int, most: int, bits: int) -> tuple[tuple[int, ...], int]:
    """The counts to drop at each doubling, and the most lanes that are then in use."""
    drops, lowest, widest = [], 0, 0
    for left in reversed(range(trials.bit_length())):
        # What is lost now doubles with each doubling that is left.
        counts = window(trials >> left, least, most, bits + left)
        drops.append(max(0, counts.start - 1 - 2 * lowest))
        lowest = 2 * lowest + drops[-1]
        widest = max(widest, counts.stop - lowest)
    return tuple(drops), widest
