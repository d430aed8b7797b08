"""The interval and p-value of an unpaired difference as a Lean theorem."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from rungcheck_bridge.blocks import Data
from rungcheck_bridge.sources import Level
from rungcheck_bridge.terms import ByKernel, Items, Named, Term, Theorem, app, option

Side: TypeAlias = tuple[int, Sequence[int], int, int]
"""The least rate, the counts to drop at each binary digit of the trials, the trials, the start."""
Hints: TypeAlias = tuple[int, int, Side, Side, int, Sequence[tuple[int, int]], int, int, int]
"""The two fields of Lean's `Format`, then the other fields of its `Hints`."""
Steering: TypeAlias = tuple[Hints | None, Hints | None, bool, Hints | None]

_NAMESPACE = "Rungcheck.Unconditional"


def theorem(
    level: Level,
    alpha: Fraction,
    first: Data,
    second: Data,
    quoted: tuple[Fraction, Fraction, Fraction],
    steering: Steering,
) -> Theorem:
    """That the checker accepts the lower end, upper end and p-value in `quoted` for this data.

    At level `spec` it adds that figures which the checker accepts are rarely wrong.
    """
    lower, upper, p_value = quoted
    figures = _own("Quoted.mk", _signed(lower), _signed(upper), _ratio(p_value))
    below, above, first_ahead, against = steering
    hints = Named(
        "steering", _own("Steering.mk", _hints(below), _hints(above), first_ahead, _hints(against))
    )
    subject = _ratio(alpha), first.named, second.named, figures
    claim = "Covered" if level == "spec" else "Accepted"
    proof = _own(claim.lower(), *subject, hints, ByKernel())
    return Theorem((first.named, second.named, hints), _own(claim, *subject), proof)


def _own(name: str, *arguments: Term) -> Term:
    return app(f"{_NAMESPACE}.{name}", *arguments)


def _ratio(value: Fraction) -> Term:
    return app("Rungcheck.Bounds.Ratio.mk", value.numerator, value.denominator)


def _signed(value: Fraction) -> Term:
    size = app("Int.ofNat", abs(value.numerator))
    return app("mkRat", app("Int.neg", size) if value < 0 else size, value.denominator)


def _hints(hints: Hints | None) -> Term:
    if hints is None:
        return option(_own("Hints"), None)
    places, lanes, row, column, level, strips, *cells = hints
    listed = Items(_own("Strip"), tuple(_own("Strip.mk", *strip) for strip in strips))
    fields = _own("Format.mk", places, lanes), _side(row), _side(column), level, listed
    return option(_own("Hints"), _own("Hints.mk", *fields, *cells))


def _side(side: Side) -> Term:
    least, drops, trials, start = side
    recipe = _own("Recipe.more", _own("Recipe.empty"))
    for drop, digit in zip(drops[1:], f"{trials:b}"[1:], strict=True):
        recipe = _own("Recipe.twice", drop, recipe)
        if digit == "1":
            recipe = _own("Recipe.more", recipe)
    return _own("Side.mk", least, recipe, start)
