"""Policies side by side on the same tasks, with bounds that hold for all pairs at once."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from typing import TypeAlias

from immutabledict import immutabledict

from rungcheck.model.errors import InputError, listed, option
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.exact import to_json
from rungcheck.model.settings import Measure
from rungcheck.statistics.bounds import Difference, difference
from rungcheck.statistics.bounds.differences import results
from rungcheck.statistics.bounds.evidence import Ends
from rungcheck.statistics.bounds.means import observed_mean
from rungcheck.statistics.bounds.pairs import match
from rungcheck.statistics.bounds.units import by_family, require_scores
from rungcheck.statistics.common import check_same_tasks, only, shared_by
from rungcheck.statistics.mix import crossover
from rungcheck.statistics.rating import Record, ratings
from rungcheck.statistics.standings import Standing as Standing
from rungcheck.statistics.standings import standing

MAX_POLICIES = 50
_FEW_PAIRS = 10
"""With more pairs than this, their intervals may be a few percent wider and much quicker."""

Both: TypeAlias = tuple[Evaluation, Evaluation]
Advance: TypeAlias = Callable[[int, int], None] | None
"""Told how many steps are done, and how many there are."""


@dataclass(frozen=True)
class Flip:
    """With `share` of the tasks from `family` and the rest from `other`, two policies tie."""

    family: str
    other: str
    share: Fraction


@dataclass(frozen=True)
class Pair:
    """Two policies. Gaps are the first's mean less the second's.

    The second is the baseline, or without one it has the lower observed mean.
    """

    first: str
    second: str
    difference: Difference
    families: Mapping[str, Difference] = field(repr=False)
    """The difference in each family. Each alone has the pair's risk, and none has a p-value."""
    flip: Flip | None
    evaluations: Both = field(repr=False)
    """What the two were compared on. In an arena, the sessions that both were in."""

    @property
    def better(self) -> str | None:
        """The policy shown to have the higher true mean; None if they are not distinguishable."""
        if self.difference.lower > 0:
            return self.first
        return self.second if self.difference.upper < 0 else None

    @property
    def family_gaps(self) -> Mapping[str, Fraction]:
        return immutabledict({name: own.estimate for name, own in self.families.items()})

    @property
    def family_intervals(self) -> Mapping[str, Ends]:
        return immutabledict({name: (own.lower, own.upper) for name, own in self.families.items()})


@dataclass(frozen=True)
class Comparison:
    """Policies in order of their observed mean, and the pairs that were compared.

    In an arena whose policies were in different sessions, the order is that of their ratings.
    """

    confidence: Fraction
    paired: bool
    baseline: str | None
    measure: Measure
    evaluations: Mapping[str, Evaluation] = field(repr=False)
    """What was compared: only what the policies share, if that was asked for."""
    trials_left_out: int
    ranking: tuple[Standing, ...]
    pairs: tuple[Pair, ...]

    def compared(self, pair: Pair) -> Both:
        """The results that a pair's difference is about."""
        return pair.evaluations

    def task_gaps(self, pair: Pair) -> dict[str, Fraction]:
        """The first policy's mean less the second's, on each task."""
        both = zip(*(evaluation.tasks for evaluation in pair.evaluations), strict=True)
        if self.measure == "score":
            return {a.name: Fraction((a.mean_score or 0) - (b.mean_score or 0)) for a, b in both}
        return {a.name: a.rate - b.rate for a, b in both}

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        pairs = [
            {
                "first": pair.first,
                "second": pair.second,
                "difference": pair.difference.estimate,
                "interval": (pair.difference.lower, pair.difference.upper),
                "p_value": pair.difference.p_value,
                "method": pair.difference.method,
                "unit": pair.difference.unit,
                "better": pair.better,
                "flip": pair.flip,
                "per_family": pair.family_gaps,
                "family_intervals": pair.family_intervals,
                "per_task": self.task_gaps(pair),
            }
            for pair in self.pairs
        ]
        names = "confidence", "paired", "baseline", "measure", "trials_left_out"
        ranking = [place.to_json() for place in self.ranking]
        settings = {name: to_json(getattr(self, name)) for name in names}
        return settings | {"ranking": ranking, "pairs": to_json(pairs)}


def compare_evaluations(
    evaluations: Mapping[str, Evaluation],
    confidence: Fraction,
    *,
    paired: bool,
    common_tasks: bool,
    baseline: str | None = None,
    measure: Measure = "success",
    advance: Advance = None,
) -> Comparison:
    """Compare every pair, or each policy with the baseline. The pairs share the risk evenly."""
    _check(evaluations, baseline, measure)
    arena = paired and common_tasks
    kept = dict(evaluations)
    if common_tasks:
        shared = shared_by(kept.values(), 2 if arena else len(kept), paired=paired)
        kept = dict(zip(kept, shared, strict=True))
    if not arena:
        check_same_tasks(kept)
    if not any(evaluation.tasks for evaluation in kept.values()):
        raise InputError("the policies have no task in common, so there is nothing to compare")
    means = {name: observed_mean(evaluation.tasks, measure) for name, evaluation in kept.items()}
    order = sorted(kept, key=lambda name: (-means[name], name))
    met = {(a, b): (kept[a], kept[b]) for a, b in combinations(order, 2)}
    rated: dict[str, int] = {}
    if arena:
        met = _meetings(met)
        rated = ratings(sorted(kept), {pair: _record(*met[pair], measure) for pair in met})
        if any(both != (kept[a], kept[b]) for (a, b), both in met.items()):
            order.sort(key=lambda name: -rated[name])
    matches = _matches(order, met, baseline, measure if arena else None)

    pairs, places = [], []
    alpha, steps = 1 - confidence, len(matches) + len(order)
    for names, both in matches.items():
        pairs.append(_pair(names, both, alpha, len(matches), paired, measure))
        if advance:
            advance(len(pairs), steps)
    wins = Counter(pair.better for pair in pairs)
    decided = Counter(name for pair in pairs if pair.better for name in (pair.first, pair.second))
    for name in order:
        ranks = 1 + decided[name] - wins[name], len(order) - wins[name]
        places.append(standing(name, kept[name], alpha, measure, ranks, rated.get(name)))
        if advance:
            advance(len(pairs) + len(places), steps)
    left_out = _trials(evaluations) - _trials(kept)
    settings = confidence, paired, baseline, measure
    return Comparison(*settings, immutabledict(kept), left_out, tuple(places), tuple(pairs))


def by_families(a: Evaluation, b: Evaluation) -> dict[str, Both]:
    """Each family's part of both evaluations. Empty unless they agree on the families."""
    if [task.family for task in a.tasks] != [task.family for task in b.tasks]:
        return {}
    theirs = by_family(b.tasks)
    return {name: (only(a, own), only(b, theirs[name])) for name, own in by_family(a.tasks).items()}


def _check(evaluations: Mapping[str, Evaluation], baseline: str | None, measure: Measure) -> None:
    if not 2 <= len(evaluations) <= MAX_POLICIES:
        raise InputError(
            f"a comparison takes 2 to {MAX_POLICIES} policies, and there are {len(evaluations)}"
        )
    if baseline is not None and baseline not in evaluations:
        raise InputError(
            f"no policy is named {baseline!r}; give {option('baseline', None)} one of "
            + listed(list(evaluations), 20)
        )
    for name, evaluation in evaluations.items():
        try:
            require_scores(evaluation.tasks if measure == "score" else ())
        except InputError as error:
            raise InputError(f"for the policy {name!r}, {error}") from None


def _meetings(pairs: Mapping[tuple[str, str], Both]) -> dict[tuple[str, str], Both]:
    """The pairs that met, each on the sessions that both were in."""
    shared = {names: shared_by(both, 2, paired=True) for names, both in pairs.items()}
    return {names: (a, b) for names, (a, b) in shared.items() if a.tasks}


def _record(a: Evaluation, b: Evaluation, measure: Measure) -> Record:
    signs: Counter[int] = Counter()
    for ours, theirs, pairs in zip(a.tasks, b.tasks, match(a.tasks, b.tasks, measure), strict=True):
        others = map(results(theirs, measure).__getitem__, pairs.places)
        signs.update((x > y) - (x < y) for x, y in zip(results(ours, measure), others, strict=True))
    return Record(signs[1], signs[-1], signs[0])


def _matches(
    order: list[str], met: Mapping[tuple[str, str], Both], baseline: str | None, by: Measure | None
) -> dict[tuple[str, str], Both]:
    """The pairs to compare. With `by`, each is ordered by that mean on its own sessions."""
    found = {}
    for a, b in combinations(order, 2):
        both = met[a, b] if (a, b) in met else met[b, a][::-1] if (b, a) in met else None
        if both is None or baseline not in (None, a, b):
            continue
        behind = by and observed_mean(both[0].tasks, by) < observed_mean(both[1].tasks, by)
        if a == baseline or (baseline is None and behind):
            found[b, a] = both[1], both[0]
        else:
            found[a, b] = both[0], both[1]
    for name in order:
        if not any(name in names for names in found):
            other = "another policy" if baseline in (None, name) else repr(baseline)
            raise InputError(
                f"{name!r} was in no session with {other}, so it cannot be compared; leave it out"
            )
    return found


def _pair(
    names: tuple[str, str], both: Both, risk: Fraction, among: int, paired: bool, measure: Measure
) -> Pair:
    def bound(a: Evaluation, b: Evaluation, *, whole: bool) -> Difference:
        options = {"paired": paired, "quick": among > _FEW_PAIRS or not whole, "p_value": whole}
        return difference(a, b, risk / among, measure=measure, among=among, **options)

    overall = bound(*both, whole=True)
    families = {
        name: overall if len(own[0].tasks) == len(both[0].tasks) else bound(*own, whole=False)
        for name, own in by_families(*both).items()
    }
    flip = None
    if gaps := {name: own.estimate for name, own in families.items()}:
        best, worst = max(gaps, key=gaps.__getitem__), min(gaps, key=gaps.__getitem__)
        if (share := crossover(gaps[best], gaps[worst])) is not None:
            flip = Flip(best, worst, share)
    return Pair(*names, overall, immutabledict(families), flip, both)


def _trials(evaluations: Mapping[str, Evaluation]) -> int:
    return sum(task.trials for evaluation in evaluations.values() for task in evaluation.tasks)
