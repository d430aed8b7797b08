"""Every printed bound as a claim for the kernel: its data, its figures and their risks.

The figures are read from the very fields that users are shown, and the risks from the level.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from rungcheck.model.bars import rung
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.settings import Measure
from rungcheck.model.task import Task
from rungcheck.proving import subjects
from rungcheck.proving.subjects import Design
from rungcheck.statistics.bounds import Difference
from rungcheck.statistics.bounds.binomial import Counted, Terms
from rungcheck.statistics.bounds.evidence import GRID, Ends, Evidence, Hint
from rungcheck.statistics.bounds.means import observed_mean
from rungcheck.statistics.bounds.product import RANGE_STEP, Bet, Centred
from rungcheck.statistics.bounds.units import by_family, has_clusters
from rungcheck.statistics.comparison import Comparison, by_families
from rungcheck.statistics.score import Score
from rungcheck_bridge import bounds as bridge
from rungcheck_bridge.sources import Level
from rungcheck_bridge.terms import Term, Theorem

if TYPE_CHECKING:
    from rungcheck.statistics.unconditional import Interval


class End(NamedTuple):
    """A printed figure that is on the wrong side of the truth with chance at most `risk`."""

    risk: Fraction
    upper: bool
    figure: Fraction


@dataclass(frozen=True)
class Bounded:
    """An observed mean or difference, and bounds on the true one."""

    what: str
    design: Design
    observed: Fraction
    ends: tuple[End, ...]
    evidence: Evidence

    def theorem(self, level: Level) -> Theorem:
        design = self.design
        mean = (1 + self.observed) / 2 if design.difference else self.observed
        tried_mean = (mean - design.left_out) / design.tried if design.tried else mean
        parts = design.parts(self.evidence.different_units)
        subject = bridge.Subject(parts, self._method, design.difference, design.tried, tried_mean)
        ends = [
            bridge.End(risk, upper, _whole(figure * GRID), _hint(hint))
            for risk, upper, figure in self.ends
            for hint in [self.evidence.hint(risk, figure, upper=upper)]
        ]
        return bridge.theorem(level, subject, ends)

    @property
    def work(self) -> int:
        """About how many milliseconds the kernel needs."""
        return 4 + (self.evidence.different_units * len(self.ends) + self.design.pieces) // 5

    @property
    def says_nothing(self) -> bool:
        """Whether there are no results, and no end rules anything out."""
        least = -1 if self.design.difference else 0
        ends = all(end.figure == (1 if end.upper else least) for end in self.ends)
        return ends and not self.design.runs and not self.observed

    @property
    def _method(self) -> bridge.Method:
        """Python's method, unless the design breaks an assumption that the kernel cannot test."""
        sample = self.evidence.sample
        if isinstance(sample, Counted):
            return "binomial" if self.design.one_task else "pooled"
        if isinstance(sample, Centred) and not self.design.pieces:
            return sample.spent, _whole(sample.margin / RANGE_STEP)
        return "freeStake"


@dataclass(frozen=True)
class Unconditional:
    """An unpaired difference of equal trial counts, which has a checker of its own."""

    what: str
    first: Evaluation
    second: Evaluation
    interval: "Interval"
    work = 150

    def theorem(self, level: Level) -> Theorem:
        # NumPy takes longer to load than a verdict takes to check.
        from rungcheck.proving import unconditional

        return unconditional.theorem(level, self.first, self.second, self.interval)


@dataclass(frozen=True)
class MeanScore:
    """An exact mean score."""

    what: str
    tasks: Sequence[Task]
    observed: Fraction
    work = 4

    def theorem(self, level: Level) -> Theorem:
        return bridge.score_theorem(subjects.scores_of(self.tasks), len(self.tasks), self.observed)


Quote: TypeAlias = Bounded | Unconditional | MeanScore


def of_score(score: Score) -> list[Quote]:
    """The exact mean score and every bound of one score, as far as it has them."""
    tasks = score.claim.evaluation.tasks
    found: list[Quote] = []
    if score.mean_score is not None:
        found.append(MeanScore("the mean score", tasks, score.mean_score))
    return found + [own for own in _bounds(score, tasks) if not own.says_nothing]


def of_comparison(comparison: Comparison) -> list[Quote]:
    """Every mean, interval and p-value of a comparison."""
    alpha, measure = 1 - comparison.confidence, comparison.measure
    found: list[Quote] = []
    for place in comparison.ranking:
        tasks, name = comparison.evaluations[place.policy].tasks, repr(place.policy)
        if place.mean_score is not None:
            found.append(MeanScore(f"the mean score of {name}", tasks, place.mean_score))
        mean = place.mean_rate
        if measure == "score":
            design = subjects.of_mean(tasks, "success")
            found.append(Bounded(f"the mean rate of {name}", design, mean, (), place.evidence))
            mean = place.mean_score or Fraction(0)
        design, ends = subjects.of_mean(tasks, measure), _both(alpha, place.interval)
        found.append(Bounded(f"the mean of {name}", design, mean, ends, place.evidence))
        members = by_family(tasks)
        for family in place.families:
            design = subjects.of_mean(members[family.name], measure)
            what, ends = f"the mean of {name} in {family.name!r}", _both(alpha, family.interval)
            found.append(Bounded(what, design, family.mean, ends, family.evidence))
    among = len(comparison.pairs)
    for pair in comparison.pairs:
        what = f"{pair.first!r} less {pair.second!r}"
        each = [(what, pair.evaluations, pair.difference)]
        for family_name, both in by_families(*pair.evaluations).items():
            if pair.families[family_name] is not pair.difference:
                each.append((f"{what} in {family_name!r}", both, pair.families[family_name]))
        for what, both, own in each:
            planned = replace(own, alpha=alpha / among, among=among)
            found += of_difference(
                *both, replace(planned, paired=comparison.paired, measure=measure), what
            )
    return [own for own in found if not (isinstance(own, Bounded) and own.says_nothing)]


def of_difference(a: Evaluation, b: Evaluation, found: Difference, what: str) -> list[Quote]:
    """One difference's estimate, ends and p-value."""
    design = subjects.of_difference(a, b, found.measure, paired=found.paired)
    p_value = found.p_value / found.among if found.p_value < 1 else Fraction(1)
    if isinstance(found.evidence, Evidence):
        ends = _both(found.alpha, (found.lower, found.upper))
        if p_value < 1:
            behind = found.estimate < 0
            ends += (End(p_value / 2, behind, Fraction(-1 if behind else 1, GRID)),)
        own = Bounded(what, design, found.estimate, ends, found.evidence)
        return [] if own.says_nothing else [own]
    estimate = Bounded(what, design, found.estimate, (), Evidence(None))
    if found.paired or found.measure != "success" or design.pieces:
        # That checker knows nothing of these, so the other one is asked, and refuses.
        return [replace(estimate, ends=_both(found.alpha, (found.lower, found.upper)))]
    figures = {"lower": found.lower, "upper": found.upper, "p_value": p_value}
    interval = replace(found.evidence, alpha=found.alpha, **figures)  # type: ignore[arg-type]
    return [estimate, Unconditional(what, a, b, interval)]


def _bounds(score: Score, tasks: Sequence[Task]) -> Iterator[Bounded]:
    if (bounds := score.bounds) is None:
        return
    alpha, grounds = 1 - bounds.level, bounds.grounds

    def lower(figure: Fraction | None) -> tuple[End, ...]:
        return () if figure is None else (End(alpha, False, figure),)

    bar = floor = None
    if (k := bounds.confident_rung) is not None:
        # The verdict proves the observed rung, and with it the numbers of tasks and of trials.
        observed = score.highest_rung is not None and k <= score.highest_rung
        bar, floor = rung(k).min_mean if observed else Fraction(1), rung(k).min_rate
    ends = lower(bounds.mean_lower_bound) + _both(alpha, bounds.mean_interval) + lower(bar)
    design = subjects.of_mean(tasks, "success")
    yield Bounded("the mean", design, score.mean_rate, ends, grounds.mean)
    design, ends = subjects.of_new_tasks(tasks), lower(bounds.new_tasks_lower_bound)
    yield Bounded("the mean of new tasks", design, score.mean_rate, ends, grounds.new_tasks)
    if score.weights and score.weighted_mean is not None and grounds.weighted:
        sizes = Counter(task.family for task in tasks)
        shares = [score.weights[task.family or ""] / sizes[task.family] for task in tasks]
        design, ends = (
            subjects.of_mean(tasks, "success", shares),
            lower(bounds.weighted_lower_bound),
        )
        yield Bounded("the weighted mean", design, score.weighted_mean, ends, grounds.weighted)
    if score.mean_score is not None and bounds.score_interval and grounds.score:
        ends = lower(bounds.score_lower_bound) + _both(alpha, bounds.score_interval)
        design = subjects.of_mean(tasks, "score")
        yield Bounded("the mean score", design, score.mean_score, ends, grounds.score)
    members = by_family(tasks)
    for name, interval in bounds.family_intervals.items():
        own = members[name], bounds.measure, _both(alpha, interval), grounds.families[name]
        yield _of_some(f"the family {name!r}", *own)
    seen = set()
    for task, interval, evidence in zip(tasks, bounds.intervals, grounds.tasks, strict=True):
        grouped = has_clusters(task) and subjects.of_mean([task], "success").pieces
        results = (task.outcomes, task.detail("cluster")) if grouped else task.successes
        # Identity is far quicker to hash than fractions, and equal intervals are one object.
        if (key := (results, task.trials, id(interval))) not in seen:
            seen.add(key)
            ends = _both(alpha, interval) + lower(floor)
            # Otherwise its interval needs only its count, which the verdict proves.
            own_task = task if grouped else task._replace(outcomes=None, details=())
            yield _of_some(f"the task {task.name!r}", [own_task], "success", ends, evidence)


def _of_some(
    what: str, tasks: Sequence[Task], measure: Measure, ends: tuple[End, ...], evidence: Evidence
) -> Bounded:
    design = subjects.of_mean(tasks, measure)
    return Bounded(what, design, observed_mean(tasks, measure), ends, evidence)


def _both(alpha: Fraction, interval: Ends) -> tuple[End, ...]:
    return End(alpha / 2, False, interval[0]), End(alpha / 2, True, interval[1])


def _whole(value: Fraction) -> int:
    assert value.denominator == 1, "a figure is on its grid"
    return value.numerator


def _hint(hint: Hint) -> Term:
    if isinstance(hint, Terms):
        return bridge.terms_hint(*hint)
    if isinstance(hint, Bet):
        return bridge.bet_hint(hint)
    low, gap = _whole(hint.low / RANGE_STEP), _whole(hint.gap / RANGE_STEP)
    return bridge.centred_hint(hint.bet, low, hint.low_bet, gap, hint.gap_bet)
