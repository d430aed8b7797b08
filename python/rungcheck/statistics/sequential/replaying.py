"""The stopping rule, run over a log."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from rungcheck.model.errors import InputError, option
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.exact import fields_to_json
from rungcheck.model.settings import Measure
from rungcheck.model.task import Task
from rungcheck.statistics.sequential.design import Design, Score
from rungcheck.statistics.sequential.order import in_order
from rungcheck.statistics.sequential.rule import Rule, Status


@dataclass(frozen=True)
class Replay:
    """Where a test that stops early stands, after the whole rounds of a log."""

    first: str
    second: str
    horizon: int
    tasks: int
    confidence: Fraction
    measure: Measure
    method: str
    status: Status
    better: str | None
    stopped_at: int | None
    """The pair at which it decided."""
    pairs_seen: int
    """The pairs that the rule used."""
    trials_unused: int
    """The log's other trials: after the decision or the horizon, or in an unfinished round."""

    @property
    def design(self) -> Design:
        """What was fixed beforehand."""
        return Design(self.horizon, self.tasks, self.confidence)

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        return fields_to_json(self)


def replay(
    evaluations: Mapping[str, Evaluation],
    pairs: int,
    confidence: Fraction,
    measure: Measure = "success",
) -> Replay:
    """Run the rule over two policies' trials, with a horizon of `pairs` over all the tasks."""
    runs = in_order(evaluations)
    first, second = evaluations
    rule = Rule(Design(pairs, len(runs[0].tasks), confidence))
    for ours, theirs in logged_pairs(runs, rule.design, measure):
        rule.add(ours - theirs)
        if rule.better:
            break
    return Replay(
        first=first,
        second=second,
        horizon=rule.design.horizon,
        tasks=rule.design.tasks,
        confidence=confidence,
        measure=measure,
        method=rule.method,
        status=rule.status,
        better=rule.better and (first if rule.better == "first" else second),
        stopped_at=rule.stopped_at,
        pairs_seen=rule.pairs,
        trials_unused=sum(task.trials for run in runs for task in run.tasks) - 2 * rule.pairs,
    )


def logged_pairs(
    runs: Sequence[Evaluation], design: Design, measure: Measure
) -> Iterator[tuple[Score, Score]]:
    """Every pair of the whole rounds within the horizon, of two evaluations that are in order."""
    rounds = min(design.rounds, *(task.trials for run in runs for task in run.tasks))
    ours, theirs = ([_values(task, measure, rounds) for task in run.tasks] for run in runs)
    for number in range(rounds):
        yield from ((a[number], b[number]) for a, b in zip(ours, theirs, strict=True))


def _values(task: Task, measure: Measure, rounds: int) -> Sequence[Score]:
    if measure == "success" or not task.trials:
        return list(map(int, (task.outcomes or "")[:rounds]))
    if (scores := task.scores) is None:
        raise InputError(
            f"task {task.name!r} has no score for each trial; "
            f"add a score column, or leave out {option('measure', 'score')}"
        )
    return scores
