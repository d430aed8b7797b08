"""The confidence bounds of one evaluation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import floor
from typing import NamedTuple

from immutabledict import immutabledict

from rungcheck.model.bars import rung
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.settings import Measure, read_confidence
from rungcheck.model.task import Task
from rungcheck.statistics.bounds.evidence import Ends, Evidence
from rungcheck.statistics.bounds.means import of_counts, of_new_tasks, of_tasks, shares_of
from rungcheck.statistics.bounds.units import Unit, by_family, has_clusters, require_scores, unit_of
from rungcheck.statistics.bounds.work import check_work


class Grounds(NamedTuple):
    """The evidence for each bound, from which the kernel gets its hints and nothing else."""

    mean: Evidence
    new_tasks: Evidence
    weighted: Evidence | None
    score: Evidence | None
    families: Mapping[str, Evidence]
    tasks: tuple[Evidence, ...]


@dataclass(frozen=True)
class Confidence:
    """Bounds on the true rates. Each one alone is wrong with chance at most `1 - level`."""

    level: Fraction
    unit: Unit
    method: str
    """How the bounds on the mean are found."""
    mean_lower_bound: Fraction
    """For the mean over these tasks."""
    mean_interval: Ends
    new_tasks_lower_bound: Fraction
    """For the mean over new tasks drawn like them."""
    weighted_lower_bound: Fraction | None
    """For the mean over these tasks, with each family at its share of deployment."""
    confident_rung: int | None
    score_lower_bound: Fraction | None
    """With partial credit, for the mean score over these tasks."""
    score_interval: Ends | None
    score_unit: Unit | None
    score_method: str | None
    measure: Measure
    """What the families' intervals are about."""
    family_intervals: Mapping[str, Ends] = field(repr=False)
    intervals: tuple[Ends, ...] = field(repr=False)
    """Each task's two-sided interval, in the order of the tasks."""
    grounds: Grounds = field(repr=False, compare=False)


def estimate(
    evaluation: Evaluation,
    confidence: Fraction,
    weights: Mapping[str, Fraction] | None = None,
    measure: Measure = "success",
) -> Confidence:
    """Search for every bound. `weights` gives each family's share, split evenly among its tasks."""
    level = read_confidence(confidence)
    alpha = 1 - level
    tasks = evaluation.tasks
    if measure == "score":
        require_scores(tasks)
    found = Grounds(
        mean=of_tasks(tasks, "success"),
        new_tasks=of_new_tasks(tasks),
        weighted=None if weights is None else of_tasks(tasks, "success", shares_of(tasks, weights)),
        score=None if evaluation.mean_score is None else of_tasks(tasks, "score"),
        families=immutabledict({k: of_tasks(own, measure) for k, own in by_family(tasks).items()}),
        tasks=_of_each(tasks),
    )
    each = {id(own): own for own in found.tasks}
    check_work({*filter(None, found[:4]), *found.families.values(), *each.values()})

    interval = cache(lambda evidence: evidence.interval(alpha))
    ends = {key: interval(own) for key, own in each.items()}
    lower = found.mean.lower(alpha)
    fewest = min((task.trials for task in tasks), default=0)
    return Confidence(
        level=level,
        unit=unit_of(tasks),
        method=found.mean.method,
        mean_lower_bound=lower,
        mean_interval=interval(found.mean),
        new_tasks_lower_bound=found.new_tasks.lower(alpha),
        weighted_lower_bound=found.weighted.lower(alpha) if found.weighted else None,
        confident_rung=_rung(lower, set(each.values()), len(tasks), fewest, alpha),
        score_lower_bound=found.score.lower(alpha) if found.score else None,
        score_interval=interval(found.score) if found.score else None,
        score_unit=unit_of(tasks, "score") if found.score else None,
        score_method=found.score.method if found.score else None,
        measure=measure,
        family_intervals=immutabledict({k: interval(own) for k, own in found.families.items()}),
        intervals=tuple(ends[id(own)] for own in found.tasks),
        grounds=found,
    )


def mean_lower_bound(counts: Mapping[tuple[int, int], int], confidence: Fraction) -> Fraction:
    """That of `estimate` for independent trials, from how many tasks have each (k, n)."""
    return of_counts(counts).lower(1 - read_confidence(confidence))


def confident_rung(counts: Mapping[tuple[int, int], int], confidence: Fraction) -> int | None:
    """That of `estimate` for independent trials, from how many tasks have each (k, n)."""
    present = [pair for pair, tasks in counts.items() if tasks]
    return _rung(
        mean_lower_bound(counts, confidence),
        (of_counts({pair: 1}) for pair in present),
        sum(counts.values()),
        min((n for _, n in present), default=0),
        1 - read_confidence(confidence),
    )


def _of_each(tasks: Sequence[Task]) -> tuple[Evidence, ...]:
    """Each task's own evidence. Tasks with the same counts share one."""
    counted = cache(lambda k, n: of_counts({(k, n): 1}))
    return tuple(
        of_tasks([task], "success") if has_clusters(task) else counted(task.successes, task.trials)
        for task in tasks
    )


def _rung(
    lower: Fraction, each: Iterable[Evidence], tasks: int, fewest: int, alpha: Fraction
) -> int | None:
    """The highest rung whose mean and every floor hold, each at the whole risk."""
    bars = rung(0)
    if tasks < bars.min_tasks or fewest < bars.min_trials or lower < bars.min_mean:
        return None
    if not all(evidence.reaches(alpha, bars.min_rate) for evidence in each):
        return None
    return floor((lower - bars.min_mean) / (rung(1).min_mean - bars.min_mean))
