"""What a test that stops early fixes before its first trial."""

import operator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from rungcheck.model.errors import InputError

MAX_HORIZON = 1_000_000
LONGEST_WALK = 1_000
"""Sign walk's numbers grow with the square of the horizon, and the kernel keeps them all."""

Score = int | Fraction
"""From 0 to 1. A success is 1 and a failure is 0."""


@dataclass(frozen=True)
class Design:
    """At most `horizon` pairs in all, in rounds of one pair on each of the `tasks`."""

    horizon: int
    tasks: int
    confidence: Fraction

    def __post_init__(self) -> None:
        for name, noun in ("horizon", "pairs"), ("tasks", "tasks"):
            object.__setattr__(self, name, _count(getattr(self, name), noun))
        if self.horizon < self.tasks:
            raise InputError(
                f"the pairs are counted over all the tasks, and {self.horizon:,} are too few for "
                f"one round of {self.tasks:,} tasks; allow more"
            )

    @property
    def risk(self) -> Fraction:
        """The chance of error that each of the two directions may have."""
        return (1 - self.confidence) / 2

    @property
    def rounds(self) -> int:
        """The whole rounds that the horizon holds."""
        return self.horizon // self.tasks

    @property
    def walks(self) -> bool:
        """Whether the test begins as Sign walk."""
        return self.tasks == 1 and self.horizon <= LONGEST_WALK

    @property
    def stakes(self) -> tuple[int, ...]:
        """In hundredths. Only a long test can find the small leads that the smallest ones suit."""
        usual = 15, 30, 50, 75, 99
        return usual if self.horizon <= LONGEST_WALK else (4, 8, *usual)


def _count(value: Any, noun: str) -> int:
    whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if not (whole and 1 <= value <= MAX_HORIZON):
        raise InputError(f"a test takes 1 to {MAX_HORIZON:,} {noun}, not {value!r}")
    return operator.index(value)
