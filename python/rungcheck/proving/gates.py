"""What a CI job can require of a study: each policy against the baseline."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from rungcheck.model.errors import InputError, VerificationError, option
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.exact import decimal_text, read_number
from rungcheck.model.judgement import unfinished
from rungcheck.proving.bounds import prove_difference
from rungcheck.proving.lean import Lean
from rungcheck.proving.study import AnyStudy, Study
from rungcheck.statistics.bounds import Difference, difference
from rungcheck.statistics.comparison import Pair

_MOST_NAMED = 5


@dataclass(frozen=True)
class Gates:
    """The requirements. `within` is the share by which a policy may be worse."""

    better: bool
    within: Fraction | None
    no_regression: bool


def read_gates(
    better: bool, within: object, no_regression: bool, baseline: str | None
) -> Gates | None:
    """The requirements, or None if there are none. They are refused before any work if unusable."""
    if not (better or no_regression) and within is None:
        return None
    if baseline is None:
        raise InputError(f"a requirement needs a policy to hold to: {option('baseline', 'NAME')}")
    margin = None if within is None else read_number(str(within).removesuffix("%")) / 100
    if margin is not None and not 0 <= margin <= 1:
        raise InputError(f"a margin is from 0 to 100 percentage points, not {within}")
    return Gates(better, margin, no_regression)


def check_gates(lean: Lean, study: AnyStudy, gates: Gates | None) -> None:
    """Raise `VerificationError`, with every reason, unless each policy meets each requirement."""
    if gates is None:
        return
    baseline = study.setup.baseline
    if not isinstance(study, Study) and (gates.no_regression or gates.within is not None):
        raise InputError(
            f"a test that stops early shows only which is better; use {option('require_better')}"
        )
    reasons = [
        f"for {name}, {reason}"
        for name, claim in study.setup.claims.items()
        for reason in unfinished(claim.evaluation.caveats)
    ]
    if isinstance(study, Study):
        reasons += (reason for pair in study.pairs for reason in _missed(lean, study, pair, gates))
    elif study.better in (None, baseline):
        reasons.append(f"the other policy is not shown to be better than {baseline}")
    if reasons:
        raise VerificationError("\n  ".join(["a requirement is not met:", *reasons]))


def _missed(lean: Lean, study: Study, pair: Pair, gates: Gates) -> Iterator[str]:
    policy, baseline, gap = pair.first, pair.second, pair.difference
    if gates.better and pair.better != policy:
        yield f"{policy} is not shown to be better than {baseline}"
    if gates.within is not None and gap.lower < -gates.within:
        yield (
            f"{policy} may be {_points(-gap.lower, up=True)} worse than {baseline}, "
            f"and {_points(gates.within)} is allowed"
        )
    if gates.no_regression:
        if pair.better == baseline:
            yield f"{policy} is worse than {baseline} in the mean by at least {_points(-gap.upper)}"
        fallen = list(_regressions(lean, study, pair))
        for task, fall in fallen[:_MOST_NAMED]:
            yield f"{policy} is worse than {baseline} on {task!r}, by at least {_points(fall)}"
        if len(fallen) > _MOST_NAMED:
            yield f"and on {len(fallen) - _MOST_NAMED:,} more tasks"


def _regressions(lean: Lean, study: Study, pair: Pair) -> Iterator[tuple[str, Fraction]]:
    """The tasks that are shown to be worse, and by how much at least.

    The upper end of the pair's own interval spends half of its risk, and the upper ends of its
    tasks' intervals share the other half.
    """
    ours, theirs = study.compared(pair)
    alpha = (1 - study.confidence) / len(study.pairs) / len(ours.tasks)
    known: dict[object, Difference] = {}
    for task, other in zip(ours.tasks, theirs.tasks, strict=True):
        if study.measure == "success" and task.rate >= other.rate:
            continue
        plain = not (study.paired or task.details or other.details or study.measure == "score")
        key = (task.successes, task.trials, other.successes, other.trials) if plain else task.name
        if key not in known:
            a, b = Evaluation(tasks=(task,)), Evaluation(tasks=(other,))
            known[key] = difference(a, b, alpha, paired=study.paired, measure=study.measure)
            if known[key].upper < 0 and lean.proves:
                prove_difference(lean, a, b, known[key])
        if known[key].upper < 0:
            yield task.name, -known[key].upper


def _points(share: Fraction, *, up: bool = False) -> str:
    return f"{decimal_text(100 * share, up=up)} points"
