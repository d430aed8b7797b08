"""The evidence for a mean of one policy. The design alone chooses the method."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm

from rungcheck.model.scorer import mean_rate, tally_of
from rungcheck.model.settings import Measure
from rungcheck.model.task import Task
from rungcheck.statistics.bounds.binomial import Counted
from rungcheck.statistics.bounds.evidence import Evidence
from rungcheck.statistics.bounds.product import Staked
from rungcheck.statistics.bounds.units import Links, Pool, has_clusters, labels, pieces


def observed_mean(tasks: Sequence[Task], measure: Measure) -> Fraction:
    """The mean over tasks of their rates, or of their mean scores."""
    if measure == "success" or not tasks:
        return mean_rate(tally_of(tasks))
    return sum((task.mean_score or Fraction(0) for task in tasks), Fraction(0)) / len(tasks)


def of_counts(counts: Mapping[tuple[int, int], int]) -> Evidence:
    """For independent trials, from how many tasks have each `(successes, trials)`."""
    tried = {(k, n): tasks for (k, n), tasks in counts.items() if n and tasks}
    if not tried:
        return Evidence(None, Fraction(0))
    share = Fraction(sum(tried.values()), sum(counts.values()))
    if len({n for _, n in tried}) == 1:
        successes = sum(k * tasks for (k, _), tasks in tried.items())
        trials = sum(n * tasks for (_, n), tasks in tried.items())
        return Evidence(Counted(successes, trials, pooled=sum(tried.values()) > 1), share)
    parts: Counter[tuple[int, int, int]] = Counter()
    for (k, n), tasks in tried.items():
        parts[1, 1, n] += k * tasks
        parts[0, 1, n] += (n - k) * tasks
    return Evidence(Staked.of(parts), share)


def of_tasks(
    tasks: Sequence[Task], measure: Measure, shares: Sequence[int] | None = None
) -> Evidence:
    """For the mean over these tasks, each in proportion to its share."""
    shares = shares or [1] * len(tasks)
    counted = [(task, share) for task, share in zip(tasks, shares, strict=True) if share]
    plain = measure == "success" and len({share for _, share in counted}) <= 1
    if plain and not any(has_clusters(task) for task, _ in counted):
        return of_counts(tally_of(task for task, _ in counted))
    pool, tried = Pool(), 0
    for task, share in counted:
        found = pieces(task, measure)
        tried += share if found else 0
        for (label, (got, most, per)), number in found.items():
            pool.add(label, (got * share, most * share, per), number)
    if plain and not pool.grouped:
        return of_counts(tally_of(task for task, _ in counted))
    return Evidence(Staked.of(pool.parts()) if tried else None, Fraction(tried, sum(shares) or 1))


def of_new_tasks(tasks: Sequence[Task]) -> Evidence:
    """With each task as a unit. Tasks that share a cluster are not independent, and are one."""
    if not tasks:
        return Evidence(None, Fraction(0))
    pool = Pool()
    for task, label in zip(tasks, tied_tasks(tasks), strict=True):
        pool.add(label, (task.successes, task.trials or 1, task.trials or 1))
    return Evidence(Staked.of(pool.parts()))


def tied_tasks(tasks: Sequence[Task]) -> list[str]:
    """A label for each task, the same for those that clusters tie together, and "" for none."""
    links = Links()
    tied = [links.tie(set(labels(task))) if has_clusters(task) else "" for task in tasks]
    return list(map(links.root, tied))


def shares_of(tasks: Sequence[Task], weights: Mapping[str, Fraction]) -> list[int]:
    """Whole numbers in proportion to the tasks' shares: a family's is split evenly among them."""
    families = [task.family or "" for task in tasks]
    each = {family: Fraction(weights[family]) / n for family, n in Counter(families).items()}
    common = lcm(*(share.denominator for share in each.values()))
    whole = {family: int(share * common) for family, share in each.items()}
    return [whole[family] for family in families]
