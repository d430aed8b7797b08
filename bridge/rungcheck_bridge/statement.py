"""A verdict as a Lean theorem, and Lean's own answer to the same question."""

from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from rungcheck_bridge.blocks import Data
from rungcheck_bridge.sources import Level
from rungcheck_bridge.terms import NAT, ByKernel, Items, Named, Term, Theorem, app, option, rational

SPEC_NAMESPACE = "OpenSpur.Problems.GeneralistRobotManipulation"


class Verdict(IntEnum):
    """The constructors of Lean's `Verdict`, in their order."""

    solved = 0
    unattested = 1
    notSolved = 2


class Bars(NamedTuple):
    """Custom bars."""

    mean: Fraction
    rate: Fraction
    trials: int
    tasks: int


@dataclass(frozen=True)
class Figures:
    """What Python and Lean each work out."""

    verdict: Verdict
    met: tuple[bool, ...]
    """Whether the bars on tasks, trials, the floor and the mean are met."""
    highest_rung: int | None
    mean_rate: Fraction
    tasks: int
    counts: tuple[int, ...]
    """Each task's successes, in the order of the rows."""


class Statement:
    """The Lean terms for results, a rung or custom bars, and what is said of the three facts."""

    def __init__(self, data: Data, bars: int | Bars, said: tuple[bool | None, ...]) -> None:
        self.data, self.said = data, said
        testimony = app("Rungcheck.Testimony.mk", *(option(app("Bool"), fact) for fact in said))
        self._subject = Named("testimony", testimony), data.named
        if isinstance(bars, Bars):
            rates = rational(bars.mean), rational(bars.rate)
            self._rung = None
            self._bars = app("Rungcheck.Core.Thresholds.mk", *rates, bars.trials, bars.tasks)
        else:
            self._rung = bars
            self._bars = app("Rungcheck.Core.Rung", bars)

    def bars(self, level: Level) -> Term:
        """The `Thresholds` of the level's `Solved`."""
        if level == "core":
            return self._bars
        if self._rung is None:
            return app("Rungcheck.Core.Thresholds.toSpec", self._bars)
        return app(f"{SPEC_NAMESPACE}.Rung", self._rung)

    def theorem(self, figures: Figures, level: Level) -> Theorem:
        """That these are the figures, with the proof by reflection."""
        quoted = app(
            "Rungcheck.Figures.mk",
            figures.tasks,
            counts := Named("counts", Items(NAT, self.data.pack(figures.counts))),
            rational(figures.mean_rate),
            *figures.met,
            option(NAT, figures.highest_rung),
            app(f"Rungcheck.Verdict.{figures.verdict.name}"),
        )
        subject = *self._subject, Named("quoted", quoted)
        namespace = "Rungcheck.Core" if level == "core" else "Rungcheck"
        if level == "spec" and self._rung is not None:
            proof = app("Rungcheck.certified_rung", self._rung, *subject, ByKernel())
        else:
            proof = app(f"{namespace}.certified", self._bars, *subject, ByKernel())
        statement = app(f"{namespace}.Certified", self.bars(level), *subject)
        return Theorem((counts, *subject), statement, proof)

    def question(self) -> tuple[tuple[Named, ...], Term]:
        """What to evaluate for the kernel's own figures. It holds none of Python's."""
        return self._subject, app("Rungcheck.answer", self._bars, *self._subject)

    def answer(self, numbers: list[int]) -> Figures | None:
        """The figures in the value of `question`. None if Lean finds the data malformed."""
        (formed, tasks, above, below, *met, rungs, verdict), packed = numbers[:10], numbers[10:]
        if not formed:
            return None
        return Figures(
            verdict=Verdict(verdict),
            met=tuple(map(bool, met)),
            highest_rung=rungs - 1 if rungs else None,
            mean_rate=Fraction(above, below),
            tasks=tasks,
            counts=self.data.unpack(packed),
        )
