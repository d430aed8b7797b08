"""The arithmetic facts that the kernel checks. Each mirrors a constructor of Lean's `Bounds`."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

GRID = 10_000
"""Bounds are rounded outward to multiples of `1 / GRID`."""


class Units(NamedTuple):
    """`number` independent units, each with the weight `share / per` and the value `got / most`."""

    number: int
    share: int
    per: int
    got: int
    most: int


class Binomial(NamedTuple):
    """A count of successes, and how many binomial terms to sum on each side of it."""

    trials: int
    successes: int
    up: int
    down: int


class Product(NamedTuple):
    """The units of a mean, the stake `min(1, lift / root)`, and the binary places to keep."""

    tally: tuple[Units, ...]
    lift: int
    root: int
    bits: int


Evidence: TypeAlias = Binomial | Product


@dataclass(frozen=True, slots=True)
class Bound:
    """At the risk `alpha`, the evidence shows that a true value is at least `lower`."""

    alpha: Fraction
    lower: Fraction
    evidence: Evidence


@dataclass(frozen=True, slots=True)
class RungBound:
    """At the risk of `mean`, the true rates meet rung `k`. `floors` holds each task's floor."""

    k: int
    tasks: int
    fewest_trials: int
    mean: Bound
    floors: tuple[Evidence, ...]


Check: TypeAlias = Bound | RungBound
