"""Results by family of tasks, and the means that weigh families differently."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from operator import attrgetter

from rungcheck.model.errors import InputError, listed, option
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.scorer import mean_rate, tally_of
from rungcheck.model.task import Task


@dataclass(frozen=True)
class Family:
    """One family's counts, and the mean over its tasks. `name` is None for tasks with no family."""

    name: str | None
    tasks: int
    successes: int
    trials: int
    mean_rate: Fraction


def families_of(evaluation: Evaluation) -> tuple[Family, ...]:
    """Each family in order of name, or nothing if no task has one."""
    if not any(map(attrgetter("family"), evaluation.tasks)):
        return ()
    members: defaultdict[str | None, list[Task]] = defaultdict(list)
    for task in evaluation.tasks:
        members[task.family].append(task)
    return tuple(
        Family(
            name=name,
            tasks=len(tasks),
            successes=sum(task.successes for task in tasks),
            trials=sum(task.trials for task in tasks),
            mean_rate=mean_rate(tally_of(tasks)),
        )
        for name, tasks in sorted(members.items(), key=lambda item: (not item[0], item[0]))
    )


def weighted_mean(families: tuple[Family, ...], shares: Mapping[str, Fraction]) -> Fraction:
    """The mean when each family comes up with its share, and its tasks equally often."""
    names = [family.name for family in families if family.name]
    if not families or len(names) < len(families):
        raise InputError(
            "weights need a family for every task; name its column with "
            + option("columns", "family=NAME")
        )
    if set(names) != set(shares):
        raise InputError(
            f"give one weight for each family, 0 to leave it out: the families are "
            f"{listed(names)}, and the weights are for {listed(sorted(shares))}"
        )
    return sum((shares[n] * f.mean_rate for n, f in zip(names, families, strict=True)), Fraction(0))
