"""Running cases through Python and Lean, on every core."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from rungcheck.model.claim import Claim
from rungcheck.model.errors import LeanError
from rungcheck.model.judgement import Judgement
from rungcheck.model.scorer import judge
from rungcheck.proving.crosscheck.bounds import bounds_disagreement
from rungcheck.proving.crosscheck.cases import Case
from rungcheck.proving.crosscheck.direct import directly_proved
from rungcheck.proving.crosscheck.shrink import shrink
from rungcheck.proving.disagreement import first_disagreement, save_case
from rungcheck.proving.lean import Lean, bridge_errors
from rungcheck.proving.numbers import figures_of, statement_of
from rungcheck.proving.workers import share_out

_MOST_THIRD_OPINIONS = 30
_SMALL = 25


@dataclass
class Outcome:
    """How many cases of each class ran and met their bars, and what went wrong."""

    cases: Counter[str] = field(default_factory=Counter)
    met: Counter[str] = field(default_factory=Counter)
    with_bounds: int = 0
    methods: Counter[str] = field(default_factory=Counter)
    third_opinions: int = 0
    disagreements: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        return {
            "cases": self.cases.total(),
            "bars_met": self.met.total(),
            "disagreements": len(self.disagreements),
            "with_bounds": self.with_bounds,
            "methods": dict(sorted(self.methods.items())),
            "third_opinions": self.third_opinions,
            "classes": {
                k: {"cases": n, "bars_met": self.met[k]} for k, n in sorted(self.cases.items())
            },
        }


def disagreement(
    lean: Lean, score: Judgement, case: Case, methods: Counter[str] | None = None
) -> str | None:
    """How Lean differs from Python's score of the case, or None if it does not."""
    if case.with_theorem:
        theorem = statement_of(score.claim).theorem(figures_of(score), lean.library.level)
        if lean.prove(theorem) is None:
            return first_disagreement(lean, score) or "the kernel rejects the theorem"
    elif cause := first_disagreement(lean, score):
        return cause
    if case.with_bounds:
        return bounds_disagreement(lean, score.claim, case.design, methods)
    return None


def run_cases(lean: Lean, cases: Iterable[Case], advance: Callable[[], None]) -> Outcome:
    """Check cases until they run out or one fails. The first to fail is shrunk and saved."""
    outcome, turn = Outcome(), threading.Lock()
    small: dict[int, Judgement] = {}
    failed: dict[int, Case] = {}

    def check(own: Lean, numbered: tuple[int, Case]) -> bool:
        number, case = numbered
        score = judge(case.claim)
        methods: Counter[str] = Counter()
        cause = disagreement(own, score, case, methods)
        with turn:
            outcome.cases[case.kind] += 1
            outcome.met[case.kind] += score.bars_met
            outcome.with_bounds += case.with_bounds
            outcome.methods += methods
            if score.tasks + score.trials <= _SMALL and len(small) < 2 * _MOST_THIRD_OPINIONS:
                small[number] = score
            if cause:
                failed[number] = case
        advance()
        return not cause

    share_out(lean, enumerate(cases), check)
    if failed:
        outcome.disagreements.append(_shrunk(lean, failed[min(failed)]))
    elif lean.library.level == "spec":
        chosen = [small[number] for number in sorted(small)[:_MOST_THIRD_OPINIONS]]
        outcome.disagreements += _third_opinion(lean, chosen)
        outcome.third_opinions = len(chosen) - len(outcome.disagreements)
    return outcome


def _shrunk(lean: Lean, case: Case) -> str:
    def cause(claim: Claim) -> str | None:
        return disagreement(lean, judge(claim), case)

    smallest = shrink(case.claim, cause)
    return save_case(smallest, cause(smallest) or "they differed once, and not when tried again")


def _third_opinion(lean: Lean, scores: list[Judgement]) -> list[str]:
    def proved(*some: Judgement) -> bool:
        with bridge_errors():
            return directly_proved(lean.library, some, lean.timeout)

    if not scores or proved(*scores):
        return []
    if not proved():
        raise LeanError("Lean cannot load the spec; run `rungcheck setup --mathlib` again")
    refused = (score for score in scores if not proved(score))
    return [save_case(score.claim, "norm_num does not prove the verdict") for score in refused]
