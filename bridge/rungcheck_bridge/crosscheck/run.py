"""Running cases through Python and Lean, on every core."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from fractions import Fraction

from rungcheck_bridge.bounds import bounds_disagreement
from rungcheck_bridge.crosscheck.cases import Case
from rungcheck_bridge.crosscheck.direct import directly_proved
from rungcheck_bridge.crosscheck.shrink import shrink
from rungcheck_bridge.disagreement import difference, save_case
from rungcheck_bridge.prover import Prover
from rungcheck_bridge.statement import Statement, python_answer
from rungcheck_scoring.claim import Claim
from rungcheck_scoring.errors import LeanError
from rungcheck_scoring.score import Score
from rungcheck_scoring.scorer import score_claim

_MOST_WORKERS = 4
_MOST_THIRD_OPINIONS = 30
_SMALL = 25


@dataclass
class Outcome:
    """How many cases of each class ran and met their bars, and what went wrong."""

    cases: Counter[str] = field(default_factory=Counter)
    met: Counter[str] = field(default_factory=Counter)
    with_bounds: int = 0
    third_opinions: int = 0
    disagreements: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        return {
            "cases": self.cases.total(),
            "bars_met": self.met.total(),
            "disagreements": len(self.disagreements),
            "with_bounds": self.with_bounds,
            "third_opinions": self.third_opinions,
            "classes": {
                k: {"cases": n, "bars_met": self.met[k]} for k, n in sorted(self.cases.items())
            },
        }


def disagreement(prover: Prover, score: Score, case: Case) -> str | None:
    """How Lean differs from Python's score of the case, or None if it does not."""
    statement = Statement(score.claim)
    if cause := difference(python_answer(score), statement.lean_answer(prover)):
        return cause
    if case.with_theorem and prover.prove(statement.theorem(score, prover.library.level)) is None:
        return "the kernel rejects the theorem"
    if case.with_bounds:
        return bounds_disagreement(prover, score.claim.evaluation, Fraction(19, 20))
    return None


def run_cases(prover: Prover, cases: Iterable[Case], advance: Callable[[], None]) -> Outcome:
    """Check cases until they run out or one fails. The first to fail is shrunk and saved."""
    outcome, pending = Outcome(), enumerate(cases)
    small: dict[int, Score] = {}
    failed: dict[int, Case] = {}
    turn, stop = threading.Lock(), threading.Event()

    def work(own: Prover) -> None:
        try:
            while not stop.is_set():
                with turn:
                    number, case = next(pending, (0, None))
                if case is None:
                    return
                score = score_claim(case.claim)
                cause = disagreement(own, score, case)
                with turn:
                    outcome.cases[case.kind] += 1
                    outcome.met[case.kind] += score.bars_met
                    outcome.with_bounds += case.with_bounds
                    if (
                        score.tasks + score.trials <= _SMALL
                        and len(small) < 2 * _MOST_THIRD_OPINIONS
                    ):
                        small[number] = score
                    if cause:
                        failed[number] = case
                        stop.set()
                advance()
        except BaseException:
            stop.set()
            raise

    others = min(os.cpu_count() or 1, _MOST_WORKERS) - 1
    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        provers = (Prover(prover.library, prover.timeout) for _ in range(others))
        running = [threads.submit(work, stack.enter_context(closing(own))) for own in provers]
        work(prover)
    for thread in running:
        thread.result()
    if failed:
        outcome.disagreements.append(_shrunk(prover, failed[min(failed)]))
    elif prover.library.level == "spec":
        chosen = [small[number] for number in sorted(small)[:_MOST_THIRD_OPINIONS]]
        outcome.disagreements += _third_opinion(prover, chosen)
        outcome.third_opinions = len(chosen) - len(outcome.disagreements)
    return outcome


def _shrunk(prover: Prover, case: Case) -> str:
    def cause(claim: Claim) -> str | None:
        return disagreement(prover, score_claim(claim), case)

    smallest = shrink(case.claim, cause)
    return save_case(smallest, cause(smallest) or "they differed once, and not when tried again")


def _third_opinion(prover: Prover, scores: list[Score]) -> list[str]:
    def proved(*some: Score) -> bool:
        return directly_proved(prover.library, some, prover.timeout)

    if not scores or proved(*scores):
        return []
    if not proved():
        raise LeanError("Lean cannot load the spec; run `rungcheck setup --mathlib` again")
    refused = (score for score in scores if not proved(score))
    return [save_case(score.claim, "norm_num does not prove the verdict") for score in refused]
