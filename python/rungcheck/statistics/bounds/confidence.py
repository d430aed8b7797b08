"""The confidence bounds of one evaluation."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor, lcm

from rungcheck.model.bars import rung
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.settings import read_confidence
from rungcheck.model.task import Task
from rungcheck.statistics.bounds.binomial import binomial_bound, binomial_evidence
from rungcheck.statistics.bounds.checks import Bound, Check, Evidence, RungBound
from rungcheck.statistics.bounds.product import Parts, flipped, product_bound
from rungcheck.statistics.bounds.units import Links, Part, Pool, Unit, clustered, pieces
from rungcheck.statistics.bounds.work import check_work, worth_checking

Sample = tuple[int, int] | frozenset[tuple[Part, int]]
"""One task: `(successes, trials)` if its trials are independent, and otherwise its clusters."""
Pieces = Mapping[tuple[str, int, int], int]


@dataclass(frozen=True)
class Confidence:
    """Bounds on the true rates. Each one alone is wrong with chance at most `1 - level`."""

    level: Fraction
    unit: Unit
    mean_lower_bound: Fraction
    """For the mean over these tasks."""
    new_tasks_lower_bound: Fraction
    """For the mean over new tasks drawn like them."""
    weighted_lower_bound: Fraction | None
    """For the mean over these tasks, with each family at its share of deployment."""
    confident_rung: int | None
    intervals: tuple[tuple[Fraction, Fraction], ...] = field(repr=False)
    """Each task's two-sided interval, in the order of the tasks."""
    checks: tuple[Check, ...] = field(repr=False)


def estimate(
    evaluation: Evaluation, confidence: Fraction, weights: Mapping[str, Fraction] | None = None
) -> Confidence:
    """Search for every bound. `weights` gives each family's share, split evenly among its tasks."""
    level = read_confidence(confidence)
    alpha = 1 - level
    tasks = evaluation.tasks
    split = list(map(pieces, tasks))
    means = [_mean_parts(tasks, split, [1] * len(tasks)), _task_parts(tasks, split)]
    if weights is not None:
        means.append(_mean_parts(tasks, split, _shares(tasks, weights)))
    samples = list(map(_sample, tasks, split))
    failures = {sample: _failures(sample) for sample in dict.fromkeys(samples)}
    sides = dict.fromkeys([*failures, *failures.values()])
    check_work(
        [*map(len, means), *(len(side) for side in sides if isinstance(side, frozenset))],
        (side for side in sides if isinstance(side, tuple)),
    )

    mean, new_tasks, *weighted = (product_bound(parts, alpha) for parts in means)
    if len(samples) == 1:  # the mean is this task's rate, whose own bound is tighter
        mean = _rate_bound(samples[0], alpha)
        weighted = [mean for _ in weighted]
    ends = {side: _rate_bound(side, alpha / 2) for side in sides}
    intervals = {won: (ends[won].lower, 1 - ends[lost].lower) for won, lost in failures.items()}
    top = _rung_bound(mean, failures, len(tasks), min((t.trials for t in tasks), default=0))
    return Confidence(
        level=level,
        unit=clustered(tasks),
        mean_lower_bound=mean.lower,
        new_tasks_lower_bound=new_tasks.lower,
        weighted_lower_bound=weighted[0].lower if weighted else None,
        confident_rung=top.k if top else None,
        intervals=tuple(map(intervals.__getitem__, samples)),
        checks=worth_checking([top or mean, new_tasks, *weighted, *ends.values()]),
    )


def confident_rung(counts: Mapping[tuple[int, int], int], confidence: Fraction) -> int | None:
    """The confident rung of independent trials, from how many tasks have each (successes, trials).

    It is the one that `estimate` gives, without the cost of the other bounds.
    """
    parts: Counter[Part] = Counter()
    for (k, n), tasks in counts.items():
        parts[1, 1, n] += k * tasks
        parts[0, 1, n] += (n - k) * tasks
    present = [pair for pair, tasks in counts.items() if tasks]
    mean = product_bound(parts, 1 - read_confidence(confidence))
    top = _rung_bound(mean, present, sum(counts.values()), min((n for _, n in present), default=0))
    return top.k if top else None


def _shares(tasks: Sequence[Task], weights: Mapping[str, Fraction]) -> list[int]:
    """Whole numbers in proportion to the tasks' shares of deployment."""
    families = [task.family or "" for task in tasks]
    each = {family: Fraction(weights[family]) / n for family, n in Counter(families).items()}
    common = lcm(*(share.denominator for share in each.values()))
    whole = {family: int(share * common) for family, share in each.items()}
    return [whole[family] for family in families]


def _mean_parts(tasks: Sequence[Task], split: Sequence[Pieces], shares: Sequence[int]) -> Parts:
    pool = Pool()
    longest = max((task.trials for task in tasks), default=0)
    for task, found, share in zip(tasks, split, shares, strict=True):
        if not task.trials:
            # Nothing is known of it, so it counts as failures, of the lightest weight there is.
            pool.add("", (0, share, longest), longest)
        for (label, k, n), number in found.items():
            pool.add(label, (k * share, n * share, task.trials), number)
    return pool.parts()


def _task_parts(tasks: Sequence[Task], split: Sequence[Pieces]) -> Parts:
    """Each task as a unit. Tasks that share a cluster are not independent, and are one unit."""
    links, pool = Links(), Pool()
    tied = [links.tie(label for label, _, _ in found) for found in split]
    for task, label in zip(tasks, tied, strict=True):
        pool.add(links.root(label), (task.successes, task.trials or 1, task.trials or 1))
    return pool.parts()


def _sample(task: Task, found: Pieces) -> Sample:
    if all(n == 1 for _, _, n in found):
        return task.successes, task.trials
    clusters: Counter[Part] = Counter()
    for (_, k, n), number in found.items():
        clusters[k, n, 1] += number
    return frozenset((+clusters).items())


def _failures(sample: Sample) -> Sample:
    if isinstance(sample, frozenset):
        return frozenset(flipped(dict(sample)).items())
    return sample[1] - sample[0], sample[1]


def _rate_bound(sample: Sample, alpha: Fraction) -> Bound:
    if isinstance(sample, frozenset):
        return product_bound(dict(sample), alpha)
    return binomial_bound(*sample, alpha)


def _rung_bound(
    mean: Bound, samples: Iterable[Sample], tasks: int, fewest: int
) -> RungBound | None:
    """The highest rung whose mean and floor both hold, each at the mean's own risk."""
    bars = rung(0)
    if tasks < bars.min_tasks or fewest < bars.min_trials or mean.lower < bars.min_mean:
        return None
    floors: list[Evidence | None] = []
    worst: dict[int, int] = {}
    for sample in samples:
        if isinstance(sample, frozenset):
            bound = _rate_bound(sample, mean.alpha)
            floors.append(bound.evidence if bound.lower >= bars.min_rate else None)
        else:  # the fewest successes speak for every task with as many trials
            k, n = sample
            worst[n] = min(k, worst.get(n, k))
    floors += (binomial_evidence(k, n, mean.alpha, bars.min_rate) for n, k in worst.items())
    if None in floors:
        return None
    k = floor((mean.lower - bars.min_mean) / (rung(1).min_mean - bars.min_mean))
    return RungBound(k, tasks, fewest, mean, tuple(filter(None, floors)))
