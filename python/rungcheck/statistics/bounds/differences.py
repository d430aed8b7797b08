"""A two-sided bound on the difference between the true means of two evaluations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from rungcheck.model.errors import InputError, listed
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.scorer import mean_rate, tally_of
from rungcheck.model.task import Task
from rungcheck.statistics.bounds.checks import Check
from rungcheck.statistics.bounds.product import flipped, product_bound
from rungcheck.statistics.bounds.units import Links, Pool, Unit, clustered, labels, pieces
from rungcheck.statistics.bounds.work import check_work, worth_checking


@dataclass(frozen=True)
class Difference:
    """One mean less another. The interval misses the truth with chance at most its `alpha`."""

    estimate: Fraction
    lower: Fraction
    upper: Fraction
    unit: Unit
    checks: tuple[Check, ...] = field(repr=False)


def difference(a: Evaluation, b: Evaluation, alpha: Fraction, *, paired: bool) -> Difference:
    """Bound the mean of `a` less the mean of `b`, over the same tasks.

    The product bounds the mean of `a`'s successes and `b`'s failures, which is half of 1 plus the
    difference. A cluster of the same name in both is one unit, which is safe whether or not it is.
    """
    if not 0 < alpha < 1:
        raise InputError(f"the risk of a bound is between 0 and 1, not {alpha}")
    if odd := sorted({task.name for task in a.tasks} ^ {task.name for task in b.tasks}):
        raise InputError(f"only one of the two evaluations has {listed(odd)}; give the same tasks")
    pool = Pool()
    if paired:
        _add_pairs(pool, a.tasks, b.tasks)
    else:
        for tasks, second in (a.tasks, False), (b.tasks, True):
            for task in tasks:
                for (label, k, n), number in pieces(task).items():
                    pool.add(label, (n - k if second else k, n, task.trials), number)
    # A task with no trials could have any rate, so it counts against each end in turn.
    both = (*a.tasks, *b.tasks)
    longest = max((task.trials for task in both), default=0)
    unknown = Counter({(0, 1, longest): longest * sum(not task.trials for task in both)})
    parts = pool.parts()
    check_work([len(parts)] * 2)
    low, gap = (product_bound(unknown + Counter(p), alpha / 2) for p in (parts, flipped(parts)))
    means = [mean_rate(tally_of(e.tasks)) for e in (a, b)]
    return Difference(
        estimate=means[0] - means[1],
        lower=2 * low.lower - 1,
        upper=1 - 2 * gap.lower,
        unit=clustered(both),
        checks=worth_checking([low, gap]),
    )


def _add_pairs(pool: Pool, firsts: Sequence[Task], seconds: Sequence[Task]) -> None:
    """Add each matched pair as a unit. A pair ties its two trials' clusters into one."""
    links = Links()
    found = []
    for first, second in zip(firsts, seconds, strict=True):
        order = _matching(first, second)
        theirs = list(zip(labels(second), second.outcomes or "", strict=True))
        pairs = Counter(
            zip(labels(first), first.outcomes or "", map(theirs.__getitem__, order), strict=True)
        )
        for (label, x, (other, y)), number in pairs.items():
            tied = label if label == other else links.tie((label, other))
            found.append((tied, (1 + int(x) - int(y), 2, first.trials), number))
    for label, part, number in found:
        pool.add(links.root(label), part, number)


def _matching(first: Task, second: Task) -> Sequence[int]:
    """Where each trial of `first` stands in `second`."""
    ours, theirs = first.trial_ids, second.trial_ids
    if first.outcomes is None or second.outcomes is None:
        cause = "has only counts"
    elif first.trials != second.trials:
        cause = f"has {first.trials:,} trials in one evaluation and {second.trials:,} in the other"
    elif ours is None and theirs is None:
        return range(first.trials)
    elif ours is None or theirs is None:
        cause = "has trial ids in only one of the evaluations"
    else:
        ids, places = list(map(str, ours)), {str(id_): j for j, id_ in enumerate(theirs)}
        if "" in places or len(places) < second.trials or len(set(ids)) < first.trials:
            cause = "has blank or repeated trial ids"
        elif missing := [id_ for id_ in ids if id_ not in places]:
            cause = f"has the trial ids {listed(missing)} in only one of the evaluations"
        else:
            return [places[id_] for id_ in ids]
    raise InputError(
        f"task {first.name!r} {cause}, so its trials cannot be paired; compare them unpaired"
    )
