"""What each bound is about, as the bridge's numbers, straight from the tasks.

None of it comes from the units that Python's statistics formed, so the kernel refuses a figure that
rests on a mistake in those.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from operator import sub
from typing import NamedTuple

from rungcheck.model.errors import InputError
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.settings import Measure
from rungcheck.model.task import Task
from rungcheck.proving.numbers import row_of
from rungcheck.statistics.bounds.means import tied_tasks
from rungcheck.statistics.bounds.pairs import match
from rungcheck_bridge import parts
from rungcheck_bridge.blocks import Data
from rungcheck_bridge.parts import Parts, Rates, Results, Run

MAX_PIECES = 200_000
"""The kernel keeps about 20 kB for each until its theorem ends."""


class Design(NamedTuple):
    """A mean's results, and what of its design decides the methods that are valid for it."""

    runs: Sequence[Run]
    tried: Fraction
    """The share of the mean that has results."""
    left_out: Fraction = Fraction(0)
    """What the rest adds to the observed mean, in which a task with no trials has the rate 0."""
    difference: bool = False

    @property
    def one_task(self) -> bool:
        return len(self.runs) == 1

    @property
    def pieces(self) -> int:
        """How many stretches the kernel reads: of one cluster, or of one trial in each of some."""
        return sum(_pieces(run) for run in self.runs if run.clusters)

    def parts(self, different: int) -> Parts:
        """The verdicts' own data where the design adds nothing to it."""
        runs = self.runs
        rows = [run.results for run in runs if not isinstance(run.results, Rates)]
        plain = len(rows) == len(runs) and self.tried == 1 and not self.pieces
        if not plain or any(run.weight * run.results[0] != 1 for run in runs):
            return parts.of_runs(runs, different)
        if not self.difference:
            return parts.over_tasks(Data(rows))
        if partners := [run.partner for run in runs if not isinstance(run.partner, Rates | None)]:
            return parts.over_pairs(Data(rows, "first"), Data(partners, "second"))
        half = sum(not run.second for run in runs)
        return parts.over_sides(Data(rows[:half], "first"), Data(rows[half:], "second"))


def of_mean(tasks: Sequence[Task], measure: Measure, shares: Sequence[Fraction] = ()) -> Design:
    """The mean over these tasks, each in proportion to its share."""
    shares = shares or [Fraction(1)] * len(tasks)
    counted = [(task, share) for task, share in zip(tasks, shares, strict=True) if share]
    out_of = _out_of(tasks, measure)
    found = [(task, share, _results(task, out_of)) for task, share in counted]
    runs = [Run(own, share / size) for _, share, (own, size) in found if size]
    columns = [_labels(task, size) for task, _, (_, size) in found if size]
    tried = sum((share for _, share, (_, size) in found if size), Fraction(0))
    return Design(_in_clusters(runs, columns), tried / (sum(shares) or 1))


def of_new_tasks(tasks: Sequence[Task]) -> Design:
    """The same with each task as one result."""
    groups: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for task, label in zip(tasks, tied_tasks(tasks), strict=True):
        groups[task.trials or 1].append((task.successes, label))
    runs = [Run(Rates(n, [k for k, _ in own]), Fraction(1)) for n, own in groups.items()]
    columns = [[label for _, label in own] for own in groups.values()]
    return Design(_in_clusters(runs, columns), Fraction(bool(tasks)))


def of_difference(a: Evaluation, b: Evaluation, measure: Measure, *, paired: bool) -> Design:
    """The mean of `a` less that of `b`."""
    out_of = _out_of((*a.tasks, *b.tasks), measure)
    runs: list[Run] = []
    columns: list[Sequence[str] | None] = []
    if paired:
        matches = match(a.tasks, b.tasks, measure)
        for first, second, (places, clusters) in zip(a.tasks, b.tasks, matches, strict=True):
            if first.trials:
                ours, theirs = _results(first, out_of)[0], _results(second, out_of, places)[0]
                runs.append(Run(ours, Fraction(1, first.trials), partner=theirs))
                columns.append(clusters)
        ours_tried = theirs_tried = len(runs)
    else:
        for later, evaluation in enumerate((a, b)):
            for task in evaluation.tasks:
                own, size = _results(task, out_of)
                if size:
                    runs.append(Run(own, Fraction(1, size), second=bool(later)))
                    columns.append(_labels(task, size))
        theirs_tried = sum(run.second for run in runs)
        ours_tried = len(runs) - theirs_tried
    both = len(a.tasks) + len(b.tasks) or 1
    shares = Fraction(ours_tried + theirs_tried, both), Fraction(len(b.tasks) - theirs_tried, both)
    return Design(_in_clusters(runs, columns), *shares, difference=True)


def scores_of(tasks: Sequence[Task]) -> list[tuple[int, Rates]]:
    """Every score, in groups by how many scores its task has."""
    out_of = _out_of(tasks, "score") or 1
    groups: defaultdict[int, list[int]] = defaultdict(list)
    for task in tasks:
        points = _points(_scores(task), out_of)
        groups[len(points)] += points
    return [(each, Rates(out_of, points)) for each, points in sorted(groups.items())]


def _scores(task: Task) -> Sequence[Fraction]:
    return task.scores or (() if task.stated_score is None else (task.stated_score,))


def _out_of(tasks: Iterable[Task], measure: Measure) -> int | None:
    """The scores' common denominator, or None if successes are measured."""
    if measure == "success":
        return None
    return lcm(*{score.denominator for task in tasks for score in _scores(task)})


def _points(scores: Iterable[Fraction], out_of: int) -> list[int]:
    return [score.numerator * (out_of // score.denominator) for score in scores]


def _results(
    task: Task, out_of: int | None, order: Sequence[int] | None = None
) -> tuple[Results, int]:
    """The task's results in this order, and how many there are."""
    if out_of is not None:
        scores = _scores(task)
        points = _points(map(scores.__getitem__, order) if order else scores, out_of)
        return Rates(out_of, points), len(points)
    if task.outcomes is not None and order and not isinstance(order, range):
        task = task._replace(outcomes="".join(map(task.outcomes.__getitem__, order)))
    return row_of(task), task.trials


def _labels(task: Task, size: int) -> Sequence[str] | None:
    """Each result's cluster."""
    column = task.detail("cluster") if task.details else None
    return list(column) if column and len(column) == size else None


def _in_clusters(runs: Sequence[Run], columns: Sequence[Sequence[str] | None]) -> list[Run]:
    """The runs with a number for each label. A trial that shares no cluster needs none."""
    sizes = Counter(label for column in columns if column for label in column if label)
    numbers: dict[object, int] = {}
    found = []
    for place, (run, column) in enumerate(zip(runs, columns, strict=True)):
        if column and any(sizes[label] > 1 for label in column):
            keys = (label or (place, j) for j, label in enumerate(column))
            run = run._replace(clusters=[numbers.setdefault(key, len(numbers)) for key in keys])
        found.append(run)
    if (pieces := sum(_pieces(run) for run in found if run.clusters)) > MAX_PIECES:
        raise InputError(
            f"these bounds have {pieces:,} scores or stretches of trials in clusters, past the "
            f"limit of {MAX_PIECES:,} for the kernel; bound each suite by itself"
        )
    return found


def _pieces(run: Run) -> int:
    labels = run.clusters or ()
    if isinstance(run.results, Rates):
        return len(labels)
    steps = Counter(map(sub, labels[1:], labels))
    return min(len(labels) - steps[0], len(labels) - steps[1] + len(labels) // 32)
