"""Printed figures, which stand for every value that rounds to them."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rungcheck.readers.names import tidy

FLOAT_PLACES = 7
"""Digits past these are a float's noise, as in 56.99999999999999."""

_LONGEST = 200
_NUMBER = r"(?:\d{1,20}[.,]?\d{0,30}|[.,]\d{1,30})(?:e[-+]?\d\d?)?"
_FIGURE = re.compile(rf"({_NUMBER})\s*(%?)", re.I | re.A)
_ASIDE = rf"[\s()\[\]=>,]*({_NUMBER}\s*%?)?[\s()\[\]=>,]*"
_OUT_OF = re.compile(
    rf"(?:[a-z_ ]*(?:success|sr)[a-z_ ]*:)?{_ASIDE}(?<![\d.,])(\d{{1,9}})\s*(?:/|of|out of)\s*"
    rf"(\d{{1,9}})(?![\d/]|[.,]\d){_ASIDE}",
    re.I | re.A,
)
_FOOTNOTE = re.compile(
    r"[*†‡§¶↑↓▲▼⁰¹²³⁴-⁹ᵃ-ᶻ🥇🥈🥉🏆⭐]+|\^\{?\w\}?|\[\^?\w\]|\([a-z]\)"
    # A change from a baseline, and an interval.
    r"|\(\s*[-+−↑↓▲▼]\s*[\d.,]+\s*(%|pp)?\s*\)"
    r"|[(\[]\s*[\d.]+%?\s*(, ?|[-–] ?| [-–] )[\d.]+%?\s*[)\]]"
)
_SPREAD = re.compile(r"\(?\s*(?:±|\+/?-)\s*[\d.,]+\s*(%?)\s*\)?")
_UNITS: dict[str, Fraction | int] = {
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), Fraction(1, 1000)),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
}


class Figure(NamedTuple):
    """A number as it was printed."""

    value: Fraction
    places: int
    percent: bool

    def span(self, scale: int, places: int = 0) -> tuple[Fraction, Fraction]:
        """The least and greatest rates that print so, out of `scale`, to at least `places`.

        Nobody rounds a rate to tenths, so 0.9 has at least the precision of 90%.
        """
        places = max(places, self.places, 2 if scale == 1 else 0)
        noise = Fraction(1, 10**FLOAT_PLACES)
        half = noise if places >= FLOAT_PLACES else Fraction(1, 2 * scale * 10**places)
        half = max(half, noise)
        return self.value / scale - half, self.value / scale + half

    def rounds(self, value: Fraction) -> bool:
        """Whether `value` prints as this figure."""
        return abs(value - self.value) <= Fraction(1, 2 * 10 ** min(self.places, FLOAT_PLACES))


@lru_cache(maxsize=1 << 16)
def figure_of(cell: str) -> Figure | None:
    """Read `0.85`, `0,85` or `85%`; None for anything else."""
    text = tidy(cell)
    if len(text) > _LONGEST or not (match := _FIGURE.fullmatch(text)):
        return None
    number = Decimal(match[1].replace(",", "."))
    return Figure(Fraction(number), max(0, -int(number.as_tuple().exponent)), bool(match[2]))


def whole(cell: str) -> int | None:
    """A count. `1,000` is none, as its comma may be a decimal one."""
    match = re.fullmatch(r"([0-9]{1,9})([.,]00?)?", cell)
    if not match and "e" in cell.lower() and (figure := figure_of(cell)) and figure.value < 10**9:
        return None if figure.value % 1 else int(figure.value)
    return int(match[1]) if match else None


class Printed(NamedTuple):
    """What a cell says of a task: `k/n`, a bare figure, or both."""

    successes: str
    trials: str
    figure: str


@lru_cache(maxsize=1 << 16)
def printed(cell: str) -> Printed | None:
    """Read `18/20`, `90% (18/20)` or `84.7 ± 0.9%*`, without its spread and footnote marks."""
    text = tidy(cell)
    if len(text) > _LONGEST:
        return None
    text = _SPREAD.sub(r"\1", _FOOTNOTE.sub("", text.replace("％", "%")))
    text = re.sub(r"%\s*%", "%", " ".join(text.split()))
    if figure_of(text):
        return Printed("", "", text)
    match = _OUT_OF.fullmatch(text)
    if not match or (match[1] and match[4]):
        return None
    return Printed(match[2], match[3], (match[1] or match[4] or "").strip().rstrip(","))


def time_unit(word: str) -> Fraction | int | None:
    """The seconds in a unit such as `ms` or `mins`."""
    return _UNITS.get(word.casefold())


def seconds(value: object, unit: Fraction | int = 1) -> str:
    """A duration such as 9.5, `2 min` or `1:09.5` as plain decimal seconds; "" if it is none."""
    text = tidy(str(value))
    match = re.fullmatch(r"([\d.,:e+-]+)\s*([a-z]*)", text, re.I) if len(text) < _LONGEST else None
    if not match or (match[2] and not time_unit(match[2])):
        return ""
    fields = match[1].split(":")
    total = Fraction(0)
    for figure in map(figure_of, fields):
        if figure is None or len(fields) > 3:
            return ""
        total = 60 * total + figure.value
    total *= (time_unit(match[2]) or unit) if len(fields) == 1 else 1
    return f"{Decimal(total.numerator) / total.denominator:f}"
