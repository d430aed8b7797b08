"""Dividing trials into independent units: single trials, or the clusters that a log names."""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import gcd
from typing import Literal

from rungcheck.model.task import Task

Unit = Literal["trial", "cluster"]
Part = tuple[int, int, int]
"""`(got, most, per)`: a unit adds `got / per` to a mean, and could have added `most / per`."""


def labels(task: Task) -> Iterable[str]:
    """Each trial's cluster, with "" for a trial that is in none."""
    return task.detail("cluster") or [""] * task.trials


def clustered(tasks: Iterable[Task]) -> Unit:
    """The unit of these tasks' bounds."""
    columns = (task.detail("cluster") for task in tasks if task.details)
    return "cluster" if any(column and column.lines.strip("\n") for column in columns) else "trial"


def pieces(task: Task) -> Counter[tuple[str, int, int]]:
    """How often each `(cluster, successes, trials)` occurs. A trial in no cluster stands alone."""
    column = task.detail("cluster") if task.details else None
    if column is None or task.outcomes is None:
        return Counter({("", 1, 1): task.successes, ("", 0, 1): task.trials - task.successes})
    trials = Counter(column)
    won = Counter(label for label, x in zip(column, task.outcomes, strict=True) if x == "1")
    found = Counter({(label, won[label], n): 1 for label, n in trials.items() if label})
    found["", 1, 1], found["", 0, 1] = won[""], trials[""] - won[""]
    return found


class Pool:
    """Gathers the parts of a mean. Those with the same label are one unit."""

    def __init__(self) -> None:
        self._alone: Counter[Part] = Counter()
        self._labelled: dict[Hashable, Part] = {}

    def add(self, label: Hashable, part: Part, number: int = 1) -> None:
        """Add to the unit of this label, or with the label "" add `number` units."""
        if label == "":
            self._alone[part] += number
            return
        got, most, per = part
        had, could, over = self._labelled.get(label, (0, 0, per))
        common = gcd(per, over)
        old, new = per // common, over // common * number
        self._labelled[label] = had * old + got * new, could * old + most * new, over * old

    def parts(self) -> Counter[Part]:
        """How many units have each part."""
        return self._alone + Counter(self._labelled.values())


class Links:
    """Which labels are tied together, directly or through others."""

    def __init__(self) -> None:
        self._parent: dict[str, str] = {}

    def root(self, label: str) -> str:
        """The one label that stands for all that are tied to this one."""
        parent = self._parent
        while label in parent:
            parent[label] = parent.get(parent[label], parent[label])
            label = parent[label]
        return label

    def tie(self, tied: Iterable[str]) -> str:
        """Tie these labels together, leaving out "". Gives one of them, or "" if there is none."""
        roots = {self.root(label) for label in tied if label}
        first = min(roots, default="")
        self._parent.update((root, first) for root in roots - {first})
        return first
