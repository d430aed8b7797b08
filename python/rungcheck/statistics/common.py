"""What policies have in common: their tasks, and in an arena their sessions."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import compress

from rungcheck.model.column import Column
from rungcheck.model.errors import InputError, listed, option
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.task import Task


def only(evaluation: Evaluation, tasks: Iterable[Task]) -> Evaluation:
    """The evaluation with these of its tasks, which are in order."""
    return evaluation.model_copy(update={"tasks": tuple(tasks)})


def check_same_tasks(evaluations: Mapping[str, Evaluation]) -> None:
    """Refuse policies that ran different tasks."""
    ran = {name: {task.name for task in run.tasks} for name, run in evaluations.items()}
    every = set().union(*ran.values())
    for name, own in ran.items():
        if own != every:
            raise InputError(
                f"the policies ran different tasks: {name!r} lacks {listed(sorted(every - own))}; "
                f"to compare only the tasks that they share, use {option('common_tasks')}"
            )


def shared_by(evaluations: Collection[Evaluation], least: int, *, paired: bool) -> list[Evaluation]:
    """Keep the tasks that `least` of the policies ran and, when pairing by id, the trials."""
    holders: dict[str, list[Task]] = {}
    for evaluation in evaluations:
        for task in evaluation.tasks:
            holders.setdefault(task.name, []).append(task)
    kept: dict[str, set[str] | None] = {}
    for name, tasks in holders.items():
        if len(tasks) < least:
            continue
        ids = [task.trial_ids for task in tasks]
        if not (paired and all(ids)) or ids.count(ids[0]) == len(ids):
            kept[name] = None
        else:
            seen = Counter(id_ for own in ids for id_ in set(map(str, own or ())))
            kept[name] = {id_ for id_, number in seen.items() if number >= least}

    def tasks_of(evaluation: Evaluation) -> Iterable[Task]:
        for task in evaluation.tasks:
            if task.name in kept and (own := _only_trials(task, kept[task.name])):
                yield own

    return [only(evaluation, tasks_of(evaluation)) for evaluation in evaluations]


def _only_trials(task: Task, ids: set[str] | None) -> Task | None:
    if ids is None:
        return task
    own = list(map(str, task.trial_ids or ()))
    keep = [trial in ids for trial in own]
    if all(keep) or not any(keep):
        return task if all(keep) else None
    outcomes = "".join(compress(task.outcomes or "", keep))
    return Task(
        name=task.name,
        family=task.family,
        successes=outcomes.count("1"),
        trials=len(outcomes),
        outcomes=outcomes,
        trial_ids=Column.of(compress(own, keep)),
        details=tuple((kind, Column.of(compress(cells, keep))) for kind, cells in task.details),
    )
