"""Having the kernel check the confidence bounds that Python found."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from rungcheck.model.errors import InternalError
from rungcheck.model.evaluation import Evaluation
from rungcheck.proving.lean import Lean
from rungcheck.statistics.bounds import estimate
from rungcheck.statistics.bounds.checks import GRID, Binomial, Check, Evidence, RungBound, Units
from rungcheck.statistics.bounds.work import cost
from rungcheck.statistics.comparison import Comparison
from rungcheck.statistics.score import Score
from rungcheck_bridge.terms import ByKernel, Items, Named, Term, Theorem, app

_NAMESPACE = "Rungcheck.Bounds"
# The kernel keeps every step of a theorem until its end, and slows down as they pile up.
_BATCH_TERMS = 2_000


def prove_confidence(lean: Lean, score: Score) -> None:
    """Have the kernel accept the score's bounds, if it has any."""
    if score.bounds:
        prove_bounds(lean, score.bounds.checks)


def prove_comparison(lean: Lean, comparison: Comparison) -> None:
    """Have the kernel accept every bound of a comparison."""
    prove_bounds(lean, (check for pair in comparison.pairs for check in pair.difference.checks))


def prove_bounds(lean: Lean, checks: Iterable[Check]) -> None:
    """Have the kernel accept every check: at level `spec`, by way of the coverage theorems."""
    if (refused := _first_refused(lean, checks)) is not None:
        raise InternalError(
            f"Lean's kernel rejects {_described(refused)}, so nothing was issued; "
            "this is a bug in rungcheck"
        )


def bounds_disagreement(lean: Lean, evaluation: Evaluation, confidence: Fraction) -> str | None:
    """None if the kernel accepts each of Python's bounds, and refuses each one pushed too far."""
    checks = estimate(evaluation, confidence).checks
    if (refused := _first_refused(lean, checks)) is not None:
        return f"the kernel rejects {_described(refused)}"
    for check in checks:
        for pushed in _too_far(check):
            if kernel_accepts(lean, [pushed]):
                return f"the kernel accepts {_described(pushed)}, which is too high"
    return None


def kernel_accepts(lean: Lean, checks: Sequence[Check]) -> bool:
    """Whether the kernel proves one theorem about all of these checks."""
    listed = Named("checks", Items(app(f"{_NAMESPACE}.Check"), tuple(map(_check, checks))))
    claim = "Covered" if lean.library.level == "spec" else "Accepted"
    statement = app(f"{_NAMESPACE}.{claim}", listed)
    proof = app(f"{_NAMESPACE}.{claim.lower()}", listed, ByKernel())
    return lean.prove(Theorem((listed,), statement, proof)) is not None


def _first_refused(lean: Lean, checks: Iterable[Check]) -> Check | None:
    for batch in _batches(checks):
        if not kernel_accepts(lean, batch):
            return next((check for check in batch if not kernel_accepts(lean, [check])), batch[0])
    return None


def _batches(checks: Iterable[Check]) -> Iterator[list[Check]]:
    batch: list[Check] = []
    terms = 0
    for check in dict.fromkeys(checks):
        batch.append(check)
        terms += cost(check)
        if terms >= _BATCH_TERMS:
            yield batch
            batch, terms = [], 0
    if batch:
        yield batch


def _too_far(check: Check) -> Iterator[Check]:
    if isinstance(check, RungBound):
        yield replace(check, k=check.k + 1)
        yield from _too_far(check.mean)
    else:
        # Two steps, since the search may give up one where the exact figure is on the grid.
        yield replace(check, lower=check.lower + Fraction(2, GRID))


def _described(check: Check) -> str:
    if isinstance(check, RungBound):
        return f"confident rung {check.k}, with {_described(check.mean)}"
    evidence = check.evidence
    if isinstance(evidence, Binomial):
        source = f"{evidence.successes} of {evidence.trials} trials"
    else:
        source = f"{sum(units.number for units in evidence.tally):,} weighted units"
    return f"the lower bound {check.lower} from {source} at the risk {check.alpha}"


def _check(check: Check) -> Term:
    bound = check.mean if isinstance(check, RungBound) else check
    ratios = (
        app(f"{_NAMESPACE}.Ratio.mk", *ratio.as_integer_ratio())
        for ratio in (bound.alpha, bound.lower)
    )
    if not isinstance(check, RungBound):
        return app(f"{_NAMESPACE}.Check.bound", *ratios, _evidence(bound.evidence))
    floors = Items(app(f"{_NAMESPACE}.Evidence"), tuple(map(_evidence, check.floors)))
    design = check.k, check.tasks, check.fewest_trials
    return app(f"{_NAMESPACE}.Check.rung", *ratios, *design, _evidence(bound.evidence), floors)


def _evidence(evidence: Evidence) -> Term:
    if isinstance(evidence, Binomial):
        return app(f"{_NAMESPACE}.Evidence.binomial", *evidence)
    return app(f"{_NAMESPACE}.Evidence.product", _tally(evidence.tally), *evidence[1:])


def _tally(tally: Sequence[Units]) -> Term:
    if half := len(tally) // 2:
        return app(f"{_NAMESPACE}.Tally.both", _tally(tally[:half]), _tally(tally[half:]))
    return app(f"{_NAMESPACE}.Tally.units", *tally[0])
