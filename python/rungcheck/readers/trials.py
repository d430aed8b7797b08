"""Building a task from its trials one by one, and joining the shards of a task."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from rungcheck.model.column import Column
from rungcheck.model.errors import InputError
from rungcheck.model.task import DETAILS, Detail, Task

INTEGER = r"[-+]?[0-9]{1,18}"
_INTEGER = re.compile(INTEGER)


def logged_task(
    name: str,
    outcomes: Sequence[bool],
    ids: Iterable[object],
    *,
    family: str | None = None,
    crashed: int = 0,
    assisted: int = 0,
    details: Mapping[Detail, Sequence[str]] | None = None,
) -> Task:
    """A task with its trials in the order of their ids, which must be distinct."""
    texts = [str(trial) for trial in ids]
    whole = all(map(_INTEGER.fullmatch, texts))
    keys: Sequence[int] | Sequence[str] = [int(text) for text in texts] if whole else texts
    order = sorted(range(len(keys)), key=keys.__getitem__)
    for first, second in pairwise(order):
        if keys[first] == keys[second]:
            raise InputError(
                f"task {name!r} has the trial id {texts[first]!r} twice; "
                "keep one run of each trial, or give each trial its own id"
            )
    trial_ids: range | Column | None = None
    if order and whole and int(keys[order[-1]]) - int(keys[order[0]]) == len(order) - 1:
        trial_ids = range(int(keys[order[0]]), int(keys[order[-1]]) + 1)
    elif order:
        trial_ids = Column.of(str(keys[i]) for i in order)
    return Task(
        name=name,
        successes=sum(outcomes),
        trials=len(outcomes),
        outcomes="".join("01"[outcomes[i]] for i in order),
        family=family,
        crashed=crashed,
        assisted=assisted,
        trial_ids=trial_ids,
        details=tuple(
            (kind, Column.of(cells[i] for i in order))
            for kind, cells in (details or {}).items()
            if any(cells)
        ),
    )


def joined(shards: Sequence[Task]) -> Task:
    """One task from several sources' trials of it."""
    name = shards[0].name
    if any(shard.trials and shard.trial_ids is None for shard in shards):
        raise InputError(
            f"task {name!r} stands in more than one input, with no trial ids to tell its trials "
            "apart; give only one of them"
        )
    if len({shard.family for shard in shards}) > 1:
        raise InputError(f"task {name!r} stands in two families; give the two tasks distinct names")
    return logged_task(
        name,
        [digit == "1" for shard in shards for digit in shard.outcomes or ""],
        (trial for shard in shards for trial in shard.trial_ids or ()),
        family=shards[0].family,
        crashed=sum(shard.crashed for shard in shards),
        assisted=sum(shard.assisted for shard in shards),
        details={
            kind: [cell for shard in shards for cell in shard.detail(kind) or [""] * shard.trials]
            for kind in DETAILS
            if any(shard.detail(kind) for shard in shards)
        },
    )
