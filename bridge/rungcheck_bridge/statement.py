"""A claim and its score as a Lean theorem, and Lean's own answer to the same claim."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import compress

from rungcheck_bridge.blocks import blocks_of
from rungcheck_bridge.prover import Prover
from rungcheck_bridge.sources import Level
from rungcheck_bridge.terms import NAT, ByKernel, Items, Named, Term, Theorem, app, option, rational
from rungcheck_scoring.attestations import FACTS
from rungcheck_scoring.bars import BARS, Bar
from rungcheck_scoring.claim import Claim
from rungcheck_scoring.score import Score, Verdict

SPEC_NAMESPACE = "OpenSpur.Problems.GeneralistRobotManipulation"

# In the order of the constructors of Lean's `Verdict`.
_VERDICTS: dict[Verdict, str] = {
    "solved": "solved",
    "unattested": "unattested",
    "not_solved": "notSolved",
}


@dataclass(frozen=True)
class Answer:
    """The figures that Python and Lean each work out."""

    verdict: Verdict
    failed: tuple[Bar, ...]
    highest_rung: int | None
    mean_rate: Fraction
    tasks: int
    counts: dict[str, int]


class Statement:
    """The Lean terms for one claim. None of them holds a figure that the scorer worked out."""

    def __init__(self, claim: Claim) -> None:
        self.blocks = blocks_of(claim.evaluation.tasks)
        blocks = tuple(block.term() for block in self.blocks)
        self.data = Named("data", Items(app("Rungcheck.Block"), blocks))
        said = (option(app("Bool"), getattr(claim.attestations, fact)) for fact in FACTS)
        self.testimony = Named("testimony", app("Rungcheck.Testimony.mk", *said))
        bars = claim.bars
        self._rung = bars.rung
        if self._rung is None:
            rates = rational(bars.min_mean), rational(bars.min_rate)
            self._bars = app(
                "Rungcheck.Core.Thresholds.mk", *rates, bars.min_trials, bars.min_tasks
            )
        else:
            self._bars = app("Rungcheck.Core.Rung", self._rung)

    def bars(self, level: Level) -> Term:
        """The `Thresholds` of the level's `Solved`."""
        if level == "core":
            return self._bars
        if self._rung is None:
            return app("Rungcheck.Core.Thresholds.toSpec", self._bars)
        return app(f"{SPEC_NAMESPACE}.Rung", self._rung)

    def theorem(self, score: Score, level: Level) -> Theorem:
        """That `score` gives the figures of this claim, with the proof by reflection."""
        figures = app(
            "Rungcheck.Figures.mk",
            score.tasks,
            counts := Named("counts", Items(NAT, tuple(block.counts() for block in self.blocks))),
            rational(score.mean_rate),
            *(bar not in score.failed for bar in BARS),
            option(NAT, score.highest_rung),
            app(f"Rungcheck.Verdict.{_VERDICTS[score.verdict]}"),
        )
        subject = self.testimony, self.data, Named("quoted", figures)
        namespace = "Rungcheck.Core" if level == "core" else "Rungcheck"
        if level == "spec" and self._rung is not None:
            proof = app("Rungcheck.certified_rung", self._rung, *subject, ByKernel())
        else:
            proof = app(f"{namespace}.certified", self._bars, *subject, ByKernel())
        statement = app(f"{namespace}.Certified", self.bars(level), *subject)
        return Theorem((counts, *subject), statement, proof)

    def lean_answer(self, prover: Prover) -> Answer | None:
        """What the kernel makes of the claim, unprompted. None if it finds the data malformed."""
        named = self.testimony, self.data
        numbers = prover.evaluate(named, app("Rungcheck.answer", self._bars, *named))
        (formed, tasks, above, below, *met, rungs, verdict), packed = numbers[:10], numbers[10:]
        if not formed:
            return None
        return Answer(
            verdict=list(_VERDICTS)[verdict],
            failed=tuple(compress(BARS, (not passed for passed in met))),
            highest_rung=rungs - 1 if rungs else None,
            mean_rate=Fraction(above, below),
            tasks=tasks,
            counts={
                task.name: count
                for block, lanes in zip(self.blocks, packed, strict=True)
                for task, count in zip(block.tasks, block.unpack(lanes), strict=True)
            },
        )


def python_answer(score: Score) -> Answer:
    """The scorer's side of the comparison."""
    counts = {task.name: task.successes for task in score.claim.evaluation.tasks}
    return Answer(
        score.verdict, score.failed, score.highest_rung, score.mean_rate, score.tasks, counts
    )
