"""Whether some rows bear out the figures that another states."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Literal

from rungcheck.model.exact import percent
from rungcheck.model.scorer import mean_rate
from rungcheck.model.task import Task, rate_of
from rungcheck.readers.figures import Figure, figure_of
from rungcheck.readers.rows import Result, Tally

Relation = Literal["sum", "mean"]


class Sums:
    """What some rows add up to, by their counts and by their rates as printed."""

    def __init__(self, results: Iterable[tuple[Result, Result]]) -> None:
        """Each result comes as its row has it, and as it was counted."""
        counts: Counter[tuple[int, int]] = Counter()
        cells: Counter[str] = Counter()
        self.rows = self.unknown = 0
        for stated, counted in results:
            self.rows += 1
            if isinstance(counted, Task):
                counts[counted.successes, counted.trials] += 1
            elif counted is not None:
                self.unknown += 1
            if isinstance(stated, Tally):
                cells[stated.rate] += 1
        self.tasks = counts.total()
        self.successes = sum(k * times for (k, _), times in counts.items())
        self.trials = sum(n * times for (_, n), times in counts.items())
        self.most_trials = max((n for _, n in counts), default=0)
        self.mean = mean_rate(counts)
        self.rates = [self.mean, rate_of(self.successes, self.trials)] if self.tasks else []
        if 0 < self.tasks < self.rows:
            self.rates.append(self.mean * self.tasks / self.rows)
        figures = [(figure, n) for cell, n in cells.items() if (figure := figure_of(cell))]
        self.printed = sum((figure.value * n for figure, n in figures), Fraction(0))
        self.printed_rows = sum(n for _, n in figures)

    def relation(self, stated: Tally) -> Relation | None:
        """Whether the stated figures are the rows' sum, or an average of them."""
        successes, trials = figure_of(stated.successes), figure_of(stated.trials)
        if trials and self.tasks and not self.unknown:
            usual = trials.rounds(Fraction(self.trials, self.tasks))
            if trials.value != self.trials and not usual:
                return None
        if successes and self.tasks and not successes.percent:
            if successes.value == self.successes and (not trials or trials.value == self.trials):
                return "sum"
            each = not trials or trials.value != self.trials or successes.places
            mean = Fraction(self.successes, self.tasks)
            if each and (successes.rounds(mean) if successes.places else successes.value == mean):
                return "mean"
            if (trials and not successes.places) or stated.percent is False:
                return None
        rate = successes or figure_of(stated.rate)
        if rate and self._averages(rate):
            return "sum" if trials and trials.value == self.trials and self.tasks > 1 else "mean"
        return None

    def _averages(self, rate: Figure) -> bool:
        # Authors average rounded figures, and cut the result as often as they round it.
        for scale in (100,) if rate.percent else (1, 100):
            low, high = rate.span(scale)
            slack = (high - low) / 2 if rate.places > (0 if scale == 100 else 2) else 0
            rates = [*self.rates]
            if self.printed_rows == self.tasks + self.unknown > 0:
                rates.append(self.printed / self.printed_rows / scale)
            if any(low - slack < own < high + slack or own in (low, high) for own in rates):
                return True
        return False

    def __str__(self) -> str:
        return f"{self.successes}/{self.trials} successes and a mean of {percent(self.mean)}"


def shown(stated: Tally) -> str:
    """Stated figures, for a message."""
    if stated.successes:
        return f"{stated.successes}/{stated.trials}".rstrip("/")
    return stated.rate or f"{stated.trials} trials"
