"""The four bars of `Solved`, and the ladder of rungs."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from pydantic import PlainValidator

from rungcheck.model.errors import InputError, listed
from rungcheck.model.exact import exact_percent, fraction_text, read_number, read_rate
from rungcheck.model.frozen import Frozen
from rungcheck.model.task import Count

DEFAULT_RUNG = 8
TOP_RUNG = 10
"""The last rung that can be solved: its mean bar is 1."""
MAX_RUNG = 1_000

Bar = Literal["min_tasks", "min_trials", "min_rate", "min_mean"]
BARS: tuple[Bar, ...] = get_args(Bar)
Rate = Annotated[Fraction, PlainValidator(read_rate)]


class Thresholds(Frozen):
    """The bars that an evaluation must meet. A figure equal to its bar meets it."""

    min_mean: Rate
    min_rate: Rate
    min_trials: Count
    min_tasks: Count

    if TYPE_CHECKING:  # a rate goes in as text or a number, and is kept as a Fraction

        def __init__(
            self,
            *,
            min_mean: Fraction | str | float,
            min_rate: Fraction | str | float,
            min_trials: int,
            min_tasks: int,
        ) -> None: ...

    @property
    def rung(self) -> int | None:
        """The rung that has exactly these bars, or None for custom bars."""
        return _rung_with(vars(self))

    @property
    def label(self) -> str:
        """What outputs call these bars."""
        return "custom bars" if self.rung is None else f"rung {self.rung}"

    def to_json(self) -> dict[str, str]:
        """The bars as exact strings."""
        return {bar: fraction_text(Fraction(getattr(self, bar))) for bar in BARS}


def rung(k: int) -> Thresholds:
    """The spec's `Rung k`: a mean of 50% + 5% × k, a floor of 25%, 20 trials and 50 tasks."""
    if isinstance(k, bool) or not isinstance(k, int) or not 0 <= k <= MAX_RUNG:
        raise InputError(f"a rung is a whole number from 0 to {MAX_RUNG:,}, not {k!r}")
    return _rung(k)


@cache
def _rung(k: int) -> Thresholds:
    # The spec defines rungs whose mean bar is above 1, which no custom bar may be.
    return Thresholds.model_construct(
        min_mean=Fraction(1, 2) + Fraction(k, 20),
        min_rate=Fraction(1, 4),
        min_trials=20,
        min_tasks=50,
    )


def choose_bars(k: int | None = None, **overrides: Any) -> Thresholds:
    """A rung's bars (the default rung's if `k` is None), with any that are given replaced."""
    base = rung(DEFAULT_RUNG if k is None else k)
    given = {bar: value for bar, value in overrides.items() if value is not None}
    if given and "min_mean" not in given and base.min_mean > 1:
        raise InputError(
            f"{base.label} asks for a mean of {exact_percent(base.min_mean)}, "
            "and a custom bar cannot be above 100%; choose a lower rung"
        )
    return Thresholds(**dict(base) | given) if given else base


def bars_from_json(data: Mapping[str, str]) -> Thresholds:
    """The inverse of `Thresholds.to_json`."""
    if set(data) != set(BARS):
        raise InputError(f"the bars are {', '.join(BARS)}, not {listed(list(data))}")
    values = {bar: read_number(text) for bar, text in data.items()}
    if (ladder := _rung_with(values)) is not None:
        return rung(ladder)
    fields: dict[str, Any] = {b: int(v) if v.denominator == 1 else v for b, v in values.items()}
    return Thresholds(**fields)


def _rung_with(bars: Mapping[str, Fraction]) -> int | None:
    k = (bars["min_mean"] - Fraction(1, 2)) * 20
    return int(k) if k.denominator == 1 and k >= 0 and bars == vars(rung(int(k))) else None
