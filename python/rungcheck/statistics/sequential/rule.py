"""The stopping rule: both methods, in both directions, one pair at a time."""

from typing import Literal

from rungcheck.statistics.sequential.design import Design, Score
from rungcheck.statistics.sequential.mixed_bets import UNIT, Gamblers
from rungcheck.statistics.sequential.sign_walk import SignWalk

Side = Literal["first", "second"]
Status = Literal["decided", "go_on", "used_up"]

_SIGNS: dict[Side, int] = {"first": 1, "second": -1}


class Rule:
    """A test under way. It trusts its input, and takes pairs only while its status is `go_on`."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.pairs = 0
        self.better: Side | None = None
        self.method = "sign walk" if design.walks else "mixed bets"
        self._walk = SignWalk(design) if design.walks else None
        self._gamblers = {
            sign: Gamblers(design.stakes, design.risk, [UNIT] * len(design.stakes))
            for sign in _SIGNS.values()
        }

    @property
    def status(self) -> Status:
        """Whether it has decided, needs more pairs, or has had all that it may."""
        if self.better:
            return "decided"
        return "go_on" if self.pairs < self.design.rounds * self.design.tasks else "used_up"

    @property
    def stopped_at(self) -> int | None:
        """The pair at which it decided."""
        return self.pairs if self.better else None

    def add(self, lead: Score) -> None:
        """Take the next pair: the first policy's score less the second's."""
        self.pairs += 1
        walk = self._walk
        if walk is None:
            for sign, gamblers in self._gamblers.items():
                gamblers.play(sign * lead)
            # Within a round, a lead may only show which tasks come first.
            if self.pairs % self.design.tasks == 0:
                self._decide({sign: own.convinced for sign, own in self._gamblers.items()})
        elif lead.denominator == 1:
            walk.step(lead)
            self._decide({sign: walk.convinced(sign) for sign in _SIGNS.values()})
        else:
            self._gamblers = {sign: walk.hand_over(sign, sign * lead) for sign in _SIGNS.values()}
            self._walk = None
            self.method = "mixed bets" if self.pairs == 1 else "sign walk, then mixed bets"

    def _decide(self, convinced: dict[int, bool]) -> None:
        self.better = "first" if convinced[1] else "second" if convinced[-1] else None
