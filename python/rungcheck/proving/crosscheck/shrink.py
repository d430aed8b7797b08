"""Making a failing claim as small as it can be while it still fails."""

from collections.abc import Callable
from itertools import count

from rungcheck.model.attestations import Attestations
from rungcheck.model.claim import Claim
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.task import Task

_MOST_TRIES = 300


def shrink(claim: Claim, fails: Callable[[Claim], object]) -> Claim:
    """Drop the testimony, then runs of tasks, then trials, keeping each change that still fails."""
    tries = count()

    def keep(**changes: object) -> bool:
        nonlocal claim
        simpler = claim.model_copy(update=changes)
        kept = bool(fails(simpler))
        claim = simpler if kept else claim
        return kept

    def swap(start: int, stop: int, *new: Task) -> bool:
        tasks = claim.evaluation.tasks
        return next(tries) < _MOST_TRIES and keep(
            evaluation=Evaluation(tasks=(*tasks[:start], *new, *tasks[stop:]))
        )

    keep(attestations=Attestations())
    run = len(claim.evaluation.tasks)
    while run:
        for start in range(0, len(claim.evaluation.tasks), run)[::-1]:
            swap(start, start + run)
        run //= 2
    for place, task in enumerate(claim.evaluation.tasks):
        trials = task.trials // 2
        while trials and swap(place, place + 1, _cut(task, trials)):
            trials //= 2
    return claim


def _cut(task: Task, trials: int) -> Task:
    if task.outcomes is None:
        return Task(name=task.name, successes=min(task.successes, trials), trials=trials)
    kept = task.outcomes[:trials]
    return Task(name=task.name, successes=kept.count("1"), trials=trials, outcomes=kept)
