"""Giving the same LIBERO task one name, whichever program evaluated it.

LeRobot names a task by its suite and number, the harness by its text, and OpenVLA's log by its
place in the log and its text. Stored studies are matched again by this, so what it does with a
given claim must never change.
"""

import re
from collections import Counter
from collections.abc import Mapping

from rungcheck.model.evaluation import Evaluation
from rungcheck.model.task import Task
from rungcheck.readers.libero_tasks import INSTRUCTIONS

_NAME = re.compile(r"(?:[^/:]+/)?(?:(\d{1,3})(?:: |$))?(.*)", re.S)
_SCENE = re.compile(r"^[a-z ]+ scene\d+ ")

Identity = tuple[str, int]
"""A suite, and a task's number in it."""


def matched(evaluations: Mapping[str, Evaluation]) -> dict[str, Evaluation]:
    """Copies in which each known LIBERO task is `SUITE/NUMBER: INSTRUCTION`, in its suite."""
    families = {task.family for own in evaluations.values() for task in own.tasks}
    if not any(map(_suite, families)):
        return dict(evaluations)
    return {name: _renamed(evaluation) for name, evaluation in evaluations.items()}


def instruction_by_number(task: Task) -> str | None:
    """The instruction of a LIBERO task, even one that is named only by its number."""
    found = _identity(task) if _suite(task.family) else None
    return INSTRUCTIONS[found[0]][found[1]] if found else None


def _renamed(evaluation: Evaluation) -> Evaluation:
    found = [_identity(task) for task in evaluation.tasks]
    # A suite with a task beyond its last number is not numbered as LIBERO numbers it.
    foreign = {
        _suite(task.family)
        for task, identity in zip(evaluation.tasks, found, strict=True)
        if identity is None and _parts(task)[1] == ""
    }
    times = Counter(found)
    tasks = []
    for task, identity in zip(evaluation.tasks, found, strict=True):
        if identity and times[identity] == 1 and (identity[0] not in foreign or _parts(task)[1]):
            suite, number = identity
            task = task._replace(
                name=f"{suite}/{number}: {INSTRUCTIONS[suite][number]}", family=suite
            )
        tasks.append(task)
    return evaluation.model_copy(update={"tasks": tuple(sorted(tasks, key=lambda task: task.name))})


def _suite(family: str | None) -> str | None:
    name = re.sub(r"[\W_]+", "_", (family or "").casefold()).replace("libero_long", "libero_10")
    return name if name in INSTRUCTIONS else None


def _parts(task: Task) -> tuple[int | None, str]:
    """The number and the words in a task's name."""
    match = _NAME.fullmatch(task.name)
    number, text = match.groups() if match else (None, task.name)
    words = " ".join(text.casefold().replace("_", " ").split()).rstrip(".")
    return None if number is None else int(number), _SCENE.sub("", words)


def _identity(task: Task) -> Identity | None:
    suite, (number, text) = _suite(task.family), _parts(task)
    numbered = INSTRUCTIONS[suite][number : number + 1] if suite and number is not None else []
    # A log's number is only a place in that log, so its text must agree.
    if suite and number is not None and numbered and text in ("", *numbered):
        return suite, number
    unplaced = (
        [own for own in INSTRUCTIONS if own != "libero_90"]
        if task.family in (None, "libero")
        else []
    )
    places = [
        (own, place)
        for own in ([suite] if suite else unplaced)
        for place, instruction in enumerate(INSTRUCTIONS[own])
        if instruction == text
    ]
    return places[0] if len(places) == 1 else None
