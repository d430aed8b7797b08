"""Making a failing claim as small as it can be while it still fails."""

from collections.abc import Callable, Iterator
from itertools import islice

from rungcheck_scoring.attestations import Attestations
from rungcheck_scoring.claim import Claim
from rungcheck_scoring.evaluation import Evaluation
from rungcheck_scoring.task import Task

_MOST_STEPS = 200
_MOST_TRIES_A_STEP = 200


def shrink(claim: Claim, fails: Callable[[Claim], object]) -> Claim:
    """Take the first simpler claim that still fails, until none does."""
    for _ in range(_MOST_STEPS):
        simpler = next(filter(fails, islice(_simpler(claim), _MOST_TRIES_A_STEP)), None)
        if simpler is None:
            break
        claim = simpler
    return claim


def _simpler(claim: Claim) -> Iterator[Claim]:
    tasks = claim.evaluation.tasks

    def with_tasks(*kept: Task) -> Claim:
        return claim.model_copy(update={"evaluation": Evaluation(tasks=kept)})

    if claim.attestations.host:
        yield claim.model_copy(update={"attestations": Attestations()})
    run = len(tasks)
    while run:
        for start in range(0, len(tasks), run):
            yield with_tasks(*tasks[:start], *tasks[start + run :])
        run //= 2
    for place, task in enumerate(tasks):
        for trials in sorted({task.trials // 2, task.trials - 1} if task.trials else ()):
            yield with_tasks(*tasks[:place], _cut(task, trials), *tasks[place + 1 :])


def _cut(task: Task, trials: int) -> Task:
    if task.outcomes is None:
        return Task(name=task.name, successes=min(task.successes, trials), trials=trials)
    kept = task.outcomes[:trials]
    return Task(name=task.name, successes=kept.count("1"), trials=trials, outcomes=kept)
