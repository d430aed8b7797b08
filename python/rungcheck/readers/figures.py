"""Printed figures, which stand for every value that rounds to them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, Self

from rungcheck.model.errors import InputError
from rungcheck.model.exact import percent
from rungcheck.model.scorer import mean_rate
from rungcheck.model.task import Task
from rungcheck.readers.names import tidy

FLOAT_PLACES = 7
"""Digits past these are a float's noise, as in 56.99999999999999."""

NO_TRIAL_COUNT = "rates without a trial count; say how many trials each task had with --trials N"

_FIGURE = re.compile(r"((?:\d{1,20}[.,]?\d{0,30}|[.,]\d{1,30})(?:e-?\d\d?)?)\s*(%?)", re.I | re.A)
_OUT_OF = re.compile(r"(?<![\d.,/-])(\d{1,9})\s*(?:/|of|out of)\s*(\d{1,9})(?![\d/]|[.,]\d)", re.A)
_WHOLE = re.compile(r"(\d{1,9})([.,]00?)?", re.A)
_ASIDE = re.compile(r"[\s()\[\]=,]*(?:[\d.,]+\s*%?)?[\s()\[\]=,]*")


class Figure(NamedTuple):
    """A number as it was printed."""

    value: Fraction
    places: int
    percent: bool

    @classmethod
    def of(cls, cell: object) -> Self | None:
        """Read `0.85`, `0,85` or `85%`; None for anything else."""
        match = _FIGURE.fullmatch(tidy(str(cell)))
        if not match:
            return None
        number = Decimal(match[1].replace(",", "."))
        return cls(Fraction(number), max(0, -int(number.as_tuple().exponent)), bool(match[2]))

    def span(self, scale: int, places: int = 0) -> tuple[Fraction, Fraction]:
        """The least and greatest rates that print so, out of `scale`, to at least `places`."""
        places = max(places, self.places)
        noise = Fraction(1, 10**FLOAT_PLACES)
        half = noise if places >= FLOAT_PLACES else Fraction(1, 2 * scale * 10**places)
        return self.value / scale - half, self.value / scale + half

    def successes(self, scale: int, trials: int, places: int = 0) -> int:
        """The one count of successes that gives this rate.

        `places` is the precision of the figures around it: 0.9 beside 0.85 has only lost a zero.
        """
        shown = f"{float(self.value):g}{'%' if scale == 100 else ''}"
        if self.value > scale:
            raise InputError(f"the rate {shown} is over 100%; correct it")
        fits = []
        for low, high in self.span(scale), self.span(scale, places):
            counts = range(max(0, math.ceil(low * trials)), min(trials, high * trials // 1) + 1)
            if len(counts) == 1:
                return counts[0]
            fits.append(counts)
        which = f"any count from {fits[0][0]} to {fits[0][-1]}" if fits[0] else "no count"
        raise InputError(
            f"the rate {shown} fits {which} out of {trials} trials; "
            "check the number of trials (--trials N), or give counts"
        )


def whole(cell: object, heading: str) -> int:
    """A count. `1,000` is refused, as its comma may be a decimal one."""
    if not (match := _WHOLE.fullmatch(str(cell))):
        raise InputError(f"{cell!r} under {heading!r} is not a count; write a plain whole number")
    return int(match[1])


def out_of(cell: str) -> tuple[int, int] | None:
    """The counts in `18/20`, `18 of 20` or `90% (18/20)`."""
    text = tidy(cell)
    match = _OUT_OF.search(text) if len(text) < 80 else None
    if match and _ASIDE.fullmatch(text[: match.start()]) and _ASIDE.fullmatch(text[match.end() :]):
        return int(match[1]), int(match[2])
    return None


def disagreement(label: str, stated: object, tasks: Sequence[Task], places: int = 0) -> list[str]:
    """A note, unless the tasks give the aggregate that a file states: as a sum, pooled or mean."""
    counts, figure = out_of(str(stated)), Figure.of(stated)
    successes, trials = sum(task.successes for task in tasks), sum(task.trials for task in tasks)
    if not trials or not (counts or figure) or counts == (successes, trials):
        return []
    mean = mean_rate(Counter((task.successes, task.trials) for task in tasks))
    if figure:
        if not figure.percent and figure.value in (successes, Fraction(successes, len(tasks))):
            return []
        for scale in (100,) if figure.percent else (1, 100):
            low, high = figure.span(scale, places if figure.places or scale > 1 else FLOAT_PLACES)
            if low <= mean <= high or low <= Fraction(successes, trials) <= high:
                return []
    return [
        f"it states {label} as {tidy(str(stated))}, which its rows do not give: "
        f"they have {successes}/{trials} successes and a mean of {percent(mean)}"
    ]


def seconds(value: object, unit: Fraction | int = 1) -> str:
    """A duration such as 9.5, `9,5 s` or `1:09.5` as plain decimal seconds; "" if it is none."""
    fields = re.sub(r"(?i)\s*s(ec(ond)?s?)?$", "", tidy(str(value))).split(":")
    total = Fraction(0)
    for figure in map(Figure.of, fields):
        if figure is None or figure.percent or len(fields) > 3:
            return ""
        total = 60 * total + figure.value
    total *= unit if len(fields) == 1 else 1
    return f"{Decimal(total.numerator) / total.denominator:f}"
