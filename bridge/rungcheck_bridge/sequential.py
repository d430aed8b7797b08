"""The theorem about a test that stops early, which `RungcheckCore/Sequential.lean` defines."""

from collections.abc import Sequence
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from rungcheck_bridge.blocks import Data
from rungcheck_bridge.sources import Level
from rungcheck_bridge.terms import NAT, App, ByKernel, Items, Named, Term, Theorem, app, option

_NAMESPACE = "Rungcheck.Sequential"
_ROUND = app(f"{_NAMESPACE}.Round")

Pair = tuple[int, int, int]
"""The first policy's score and the second's, and the full score that both are out of."""


class Ending(Enum):
    """The constructors of Lean's `Result`."""

    firstBetter = 0
    secondBetter = 1
    goOn = 2
    usedUp = 3


class Test(NamedTuple):
    """A design, and two policies' results with their tasks in the same order."""

    risk: Fraction
    horizon: int
    first: Data
    second: Data
    scores: Sequence[Pair] | None
    """Round after round, if the test is of scores."""

    def theorem(self, ending: Ending, stopped_at: int | None, level: Level) -> Theorem:
        """That the results end so. At level `spec` it adds that the rule is rarely wrong."""
        risk = app("Rungcheck.Bounds.Ratio.mk", *self.risk.as_integer_ratio())
        design = app(f"{_NAMESPACE}.Design.mk", risk, self.horizon, len(self.first.order))
        log = Named("log", self._log())
        pairs = () if stopped_at is None else (stopped_at,)
        terms = design, log, app(f"{_NAMESPACE}.Result.{ending.name}", *pairs)
        claim = "Warranted" if level == "spec" else "Replayed"
        return Theorem(
            (self.first.named, self.second.named, log),
            app(f"{_NAMESPACE}.{claim}", *terms),
            app(f"{_NAMESPACE}.{claim.lower()}", *terms, ByKernel()),
        )

    def _log(self) -> Term:
        both = zip(_places(self.first), _places(self.second), strict=True)
        places = Items(app("Prod", NAT, NAT), tuple(App("Prod.mk", at, (NAT, NAT)) for at in both))
        rounds = None
        if self.scores is not None:
            pairs = tuple(app(f"{_NAMESPACE}.Pair.mk", *pair) for pair in self.scores)
            tasks, kind = len(places.items), app(f"{_NAMESPACE}.Pair")
            starts = range(0, len(pairs), tasks)
            rounds = Items(_ROUND, tuple(Items(kind, pairs[at : at + tasks]) for at in starts))
        scores = option(app("List", _ROUND), rounds)
        return app(f"{_NAMESPACE}.Log.mk", self.first.named, self.second.named, places, scores)


def _places(data: Data) -> list[int]:
    """Where each of the given rows stands among Lean's."""
    order = data.order
    return sorted(range(len(order)), key=order.__getitem__)
