"""Policies side by side on the same tasks, with bounds that hold for all pairs at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, compress

from rungcheck.model.column import Column
from rungcheck.model.errors import InputError, listed
from rungcheck.model.evaluation import Caveat, Evaluation
from rungcheck.model.exact import to_json
from rungcheck.model.scorer import mean_rate, tally_of
from rungcheck.model.task import Task
from rungcheck.statistics.bounds import Difference, difference
from rungcheck.statistics.families import families_of
from rungcheck.statistics.mix import crossover

MAX_POLICIES = 50


@dataclass(frozen=True)
class Standing:
    """A policy's place. The data leave its true rank anywhere from `best_rank` to `worst_rank`."""

    policy: str
    mean_rate: Fraction
    best_rank: int
    worst_rank: int
    caveats: tuple[Caveat, ...]


@dataclass(frozen=True)
class Flip:
    """With `share` of the tasks from `family` and the rest from `other`, two policies tie."""

    family: str
    other: str
    share: Fraction


@dataclass(frozen=True)
class Pair:
    """Two policies, `first` having the higher observed mean. Gaps are its rate less the other's."""

    first: str
    second: str
    difference: Difference
    family_gaps: dict[str, Fraction]
    flip: Flip | None

    @property
    def better(self) -> str | None:
        """The policy shown to have the higher true mean; None if they are not distinguishable."""
        if self.difference.lower > 0:
            return self.first
        return self.second if self.difference.upper < 0 else None


@dataclass(frozen=True)
class Comparison:
    """Policies in order of their observed mean, and every pair of them."""

    confidence: Fraction
    paired: bool
    evaluations: dict[str, Evaluation]
    """What was compared: only the common tasks, if those were asked for."""
    trials_left_out: int
    ranking: tuple[Standing, ...]
    pairs: tuple[Pair, ...]

    def task_gaps(self, pair: Pair) -> dict[str, Fraction]:
        """The first policy's rate less the second's, on each task."""
        ours, theirs = self.evaluations[pair.first].tasks, self.evaluations[pair.second].tasks
        return {a.name: a.rate - b.rate for a, b in zip(ours, theirs, strict=True)}

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        pairs = [
            {
                "first": pair.first,
                "second": pair.second,
                "difference": pair.difference.estimate,
                "interval": (pair.difference.lower, pair.difference.upper),
                "unit": pair.difference.unit,
                "better": pair.better,
                "flip": pair.flip,
                "per_family": pair.family_gaps,
                "per_task": self.task_gaps(pair),
            }
            for pair in self.pairs
        ]
        names = "confidence", "paired", "trials_left_out", "ranking"
        return {name: to_json(getattr(self, name)) for name in names} | {"pairs": to_json(pairs)}


def compare_evaluations(
    evaluations: Mapping[str, Evaluation], confidence: Fraction, *, paired: bool, common_tasks: bool
) -> Comparison:
    """Compare every pair. The chance of error is split among the pairs (Bonferroni)."""
    if not 2 <= len(evaluations) <= MAX_POLICIES:
        raise InputError(
            f"a comparison takes 2 to {MAX_POLICIES} policies, and there are {len(evaluations)}"
        )
    kept = _common(evaluations, paired=paired) if common_tasks else dict(evaluations)
    _check_same_tasks(kept)
    means = {name: mean_rate(tally_of(evaluation.tasks)) for name, evaluation in kept.items()}
    order = sorted(kept, key=lambda name: (-means[name], name))
    matches = list(combinations(order, 2))
    alpha = (1 - confidence) / len(matches)
    pairs = tuple(_pair(a, b, kept, alpha, paired=paired) for a, b in matches)

    def standing(name: str) -> Standing:
        winners = [
            pair.better for pair in pairs if pair.better and name in (pair.first, pair.second)
        ]
        beats = winners.count(name)
        best = 1 + len(winners) - beats
        return Standing(name, means[name], best, len(order) - beats, kept[name].caveats)

    left_out = _trials(evaluations) - _trials(kept)
    return Comparison(confidence, paired, kept, left_out, tuple(map(standing, order)), pairs)


def _pair(a: str, b: str, runs: Mapping[str, Evaluation], alpha: Fraction, *, paired: bool) -> Pair:
    gaps: dict[str, Fraction] = {}
    if [task.family for task in runs[a].tasks] == [task.family for task in runs[b].tasks]:
        both = zip(families_of(runs[a]), families_of(runs[b]), strict=True)
        gaps = {x.name: x.mean_rate - y.mean_rate for x, y in both if x.name}
    flip = None
    if gaps:
        best, worst = max(gaps, key=gaps.__getitem__), min(gaps, key=gaps.__getitem__)
        if (share := crossover(gaps[best], gaps[worst])) is not None:
            flip = Flip(best, worst, share)
    return Pair(a, b, difference(runs[a], runs[b], alpha, paired=paired), gaps, flip)


def _trials(evaluations: Mapping[str, Evaluation]) -> int:
    return sum(task.trials for evaluation in evaluations.values() for task in evaluation.tasks)


def _check_same_tasks(evaluations: Mapping[str, Evaluation]) -> None:
    ran = {name: {task.name for task in run.tasks} for name, run in evaluations.items()}
    every = set().union(*ran.values())
    if not every:
        raise InputError("the policies have no task in common, so there is nothing to compare")
    for name, own in ran.items():
        if own != every:
            raise InputError(
                f"the policies ran different tasks: {name!r} lacks {listed(sorted(every - own))}; "
                "to compare only the tasks that all of them ran, use --common-tasks"
            )


def _common(evaluations: Mapping[str, Evaluation], *, paired: bool) -> dict[str, Evaluation]:
    """Keep the tasks that every policy ran and, when pairing by id, the trials that all ran."""
    by_name = [{task.name: task for task in run.tasks} for run in evaluations.values()]
    kept: list[list[Task]] = [[] for _ in by_name]
    for name in set.intersection(*map(set, by_name)):
        tasks = [own[name] for own in by_name]
        if paired and all(task.trial_ids for task in tasks):
            ids = set.intersection(*(set(map(str, task.trial_ids or ())) for task in tasks))
            tasks = [_only_trials(task, ids) for task in tasks] if ids else []
        for own, task in zip(kept, tasks, strict=False):
            own.append(task)
    return {
        name: Evaluation(tasks=tuple(tasks), policy=run.policy, caveats=run.caveats)
        for (name, run), tasks in zip(evaluations.items(), kept, strict=True)
    }


def _only_trials(task: Task, ids: set[str]) -> Task:
    own = list(map(str, task.trial_ids or ()))
    keep = [trial in ids for trial in own]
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
