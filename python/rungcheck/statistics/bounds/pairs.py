"""Matching two policies' trials in pairs."""

from collections.abc import Sequence
from typing import NamedTuple

from rungcheck.model.errors import InputError, listed
from rungcheck.model.settings import Measure
from rungcheck.model.task import Task
from rungcheck.statistics.bounds.units import Links, has_clusters, labels, only_mean_score


class Matched(NamedTuple):
    """One task's pairs, in the order of the first policy's trials."""

    places: Sequence[int]
    """Where each trial's partner stands among the second policy's."""
    clusters: Sequence[str] | None
    """Each pair's cluster, with "" for none. A pair ties its two trials' clusters into one."""


def match(firsts: Sequence[Task], seconds: Sequence[Task], measure: Measure) -> list[Matched]:
    """Each task's pairs. It is refused unless every trial has its one partner."""
    links = Links()
    found = []
    for first, second in zip(firsts, seconds, strict=True):
        places, tied = _places(first, second, measure), None
        if has_clusters(first) or has_clusters(second):
            theirs = map(list(labels(second)).__getitem__, places)
            both = zip(labels(first), theirs, strict=True)
            tied = [ours if ours == other else links.tie((ours, other)) for ours, other in both]
        found.append((places, tied))
    return [Matched(places, tied and list(map(links.root, tied))) for places, tied in found]


def _places(first: Task, second: Task, measure: Measure) -> Sequence[int]:
    try:
        if first.outcomes is None or second.outcomes is None:
            raise ValueError("has only counts")
        if measure == "score" and (only_mean_score(first) or only_mean_score(second)):
            raise ValueError("has only a mean score")
        places = _by_id(first, second)
        _check_starts(first, second, places)
    except ValueError as cause:
        raise InputError(
            f"task {first.name!r} {cause}, so its trials cannot be paired; compare them unpaired"
        ) from None
    return places


def _by_id(first: Task, second: Task) -> Sequence[int]:
    ours, theirs = first.trial_ids, second.trial_ids
    if first.trials != second.trials:
        raise ValueError(
            f"has {first.trials:,} trials in one evaluation and {second.trials:,} in the other"
        )
    if ours == theirs and (ours is None or isinstance(ours, range)):
        return range(first.trials)
    if ours is None or theirs is None:
        raise ValueError("has trial ids in only one of the evaluations")
    ids, places = list(map(str, ours)), {str(id_): j for j, id_ in enumerate(theirs)}
    if "" in places or len(places) < second.trials or len(set(ids)) < first.trials:
        raise ValueError("has blank or repeated trial ids")
    if missing := [id_ for id_ in ids if id_ not in places]:
        raise ValueError(f"has the trial ids {listed(missing)} in only one of the evaluations")
    return [places[id_] for id_ in ids]


def _check_starts(first: Task, second: Task, places: Sequence[int]) -> None:
    ours, theirs = first.detail("start"), second.detail("start")
    if ours is None or theirs is None:
        return
    ids = first.trial_ids or range(first.trials)
    for id_, start, other in zip(ids, ours, map(list(theirs).__getitem__, places), strict=True):
        if start and other and start != other:
            raise ValueError(
                f"starts trial {id_!r} from {start!r} in one evaluation and {other!r} in the other"
            )
