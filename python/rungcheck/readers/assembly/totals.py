"""Telling totals from tasks: a total's label says so, and its figures bear that out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from rungcheck.model.errors import InputError
from rungcheck.model.task import Task
from rungcheck.readers.assembly.findings import Findings, Share, entry_of
from rungcheck.readers.assembly.sums import Relation, Sums, shown
from rungcheck.readers.figures import figure_of
from rungcheck.readers.headers import words
from rungcheck.readers.options import ASKED, Options, keep_or_ignore
from rungcheck.readers.rows import Part, Result, Row, Tally
from rungcheck.readers.total_labels import Strength, stated_tasks, strengths

_FEWEST_SUMMED = 3


def task_places(
    share: Share, counted: Sequence[Result], options: Options, findings: Findings
) -> Sequence[int]:
    """Which rows are tasks. Each other is a total or was left out as asked, or else is refused."""
    part, rows = share
    said: dict[int, Strength] = strengths([row.task for row in rows]) if part.hand_kept else {}
    said = {i: said[i] for i in said if not _is_task(part, rows[i], len(rows), options)}
    said |= {
        i: "plain" for i, row in enumerate(rows) if row.total and not options.keep.match(row.task)
    }
    left_out = set()
    if options.ignore:
        left_out = {i for i, row in enumerate(rows) if _is_ignored(row, options)}
        findings.ledger.ignored += (entry_of(part, rows[i], ASKED) for i in sorted(left_out))
    totals = set()
    if said:
        sections = Sections(share, counted, said, left_out)
        totals = {i for i in sorted(said.keys() - left_out) if sections.is_total(i, findings)}
    places: Sequence[int] = range(len(rows))
    if totals or left_out:
        places = [i for i in places if i not in totals and i not in left_out]
    if part.hand_kept and not part.by_trial:
        _refuse_unlabelled_sums(share, counted, places, options)
    return places


def _is_ignored(row: Row, options: Options) -> bool:
    return options.ignore.match(row.task, row.family, row.run, *row.texts)


def _is_task(part: Part, row: Row, rows: int, options: Options) -> bool:
    """Whether a row is a task whatever its label: the user says so, or it has its own trials."""
    task = row.result
    if part.by_trial and isinstance(task, Task) and task.trials > 1:
        # Without ids, they may instead be a total beneath each of the other tasks.
        own = task.trial_ids is not None or task.trials > rows or 0 < task.rate < 1
        return own or strengths([row.task]).get(0) != "plain" or options.keep.match(row.task)
    return options.keep.match(row.task)


class Sections:
    """The groups of rows that a total may be about."""

    def __init__(
        self, share: Share, counted: Sequence[Result], said: dict[int, Strength], left_out: set[int]
    ) -> None:
        self.part, self.rows = share
        self.counted, self.said, self.left_out = counted, said, left_out
        edges = [-1, *sorted(i for i in said if said[i] != "incidental"), len(self.rows)]
        self.several = len(edges) > 3
        self.groups: defaultdict[object, list[int]] = defaultdict(list)
        for before, after in pairwise(edges):
            self.groups["above", after] = self.groups["below", before] = [*range(before + 1, after)]
        for i, row in enumerate(self.rows):
            if said.get(i, "incidental") == "incidental":
                for name in "all", ("family", row.family), ("run", row.run), ("task", row.task):
                    self.groups[name].append(i)
        self.known: dict[object, list[Sums]] = {}

    def _sums(self, name: object) -> list[Sums]:
        """A group's sums without the rows that were left out, and then with them."""
        if name not in self.known:
            every = self.groups.get(name, [])
            kept = [i for i in every if i not in self.left_out]
            self.known[name] = [self._of(kept), *([self._of(every)] if kept != every else [])]
        return self.known[name]

    def _of(self, places: Sequence[int]) -> Sums:
        return Sums((self.rows[i].result, self.counted[i]) for i in places)

    def _candidates(self, place: int) -> Iterator[Sums]:
        row = self.rows[place]
        if self.said[place] == "incidental":
            if len(self.rows) < 1000:
                yield self._of([i for i in self.groups["all"] if i != place])
            return
        names = (
            ("above", place),
            "all",
            ("task", row.task),
            ("below", place),
            ("family", row.family),
            ("run", row.run),
        )
        for name in names:
            yield from self._sums(name)
        if len(self.said) < 100:
            # A task such as "compute average" stands among the rows, and subtotals above them.
            others = [i for i in self.said if i != place and self.said[i] == "qualified"]
            yield self._of([*self.groups["all"], *others])
            yield self._of([i for i in self.said if i < place and self.said[i] != "incidental"])

    def is_total(self, place: int, findings: Findings) -> bool:
        """Whether the labelled row is a total. One that may be a task or a total is refused."""
        row, said = self.rows[place], self.said[place]
        stated = stated_by(row.result)
        if stated is None:
            if said == "plain" and row.result is None:
                findings.ledger.ignored.append(entry_of(self.part, row, "a total with no figures"))
            return said == "plain" and row.result is None
        fits = isinstance(self.counted[place], Task) and not row.total
        borne = self.borne_out(place, stated)
        if borne and fits and not self._is_surely_total(place, *borne):
            raise self._doubt(row, "has the figures of both a total and a task")
        everything = self._sums("all")[0]
        if borne:
            why = f"the {borne[0]} of {borne[1].rows:,} results"
            if (tasks := stated_tasks(row.task)) > everything.rows + len(self.left_out):
                findings.gaps.append(
                    f"{self.part.source}: {row.task!r} is of {tasks} tasks, and there are "
                    f"{everything.rows}"
                )
        elif said == "incidental" or (said == "qualified" and self._is_like_a_task(place, stated)):
            return False
        else:
            why = self._not_borne_out(place, stated, fits, findings)
        findings.ledger.totals.append(entry_of(self.part, row, why))
        return True

    def borne_out(self, place: int, stated: Tally) -> tuple[Relation, Sums] | None:
        own = self.rows[place].result
        for sums in self._candidates(place):
            # A row of outcomes can be a mean of others only where they all agree.
            if isinstance(own, Task) and own.rate in (0, 1) and own.rate in sums.rates:
                return "mean", sums
            single = not isinstance(own, Task) or own.trials == 1
            if single and (relation := sums.relation(stated)):
                return relation, sums
        return None

    def _is_surely_total(self, place: int, relation: Relation, sums: Sums) -> bool:
        """A task can match an average by chance, so a label that may name one needs more."""
        row, said = self.rows[place], self.said[place]
        if said != "qualified":
            ends = place == len(self.rows) - 1 or (place == 0 and sums.rows > 1)
            closes = sums is self._sums(("above", place))[0] and sums.rows >= _FEWEST_SUMMED
            summed = relation == "sum" and sums.rows > 1
            return said == "plain" and (ends or closes or self.several or summed)
        if relation == "sum" and sums.rows > 1 and not isinstance(row.result, Task):
            return True
        own = set(words(row.task))
        siblings = (self.rows[i].task for i in self.said if self.said[i] == "qualified")
        formal = re.search(r"\b(Average|Mean|Total|Overall|(?i:avg))\b", row.task)
        return (
            bool(formal and place == len(self.rows) - 1 and sums.rows >= _FEWEST_SUMMED)
            or any(label != row.task and own & set(words(label)) for label in siblings)
            or bool(own & set(words(row.family or "")))
            or sum(bool(own & set(words(other.task)[:1])) for other in self.rows[:1000]) > 2
        )

    def _is_like_a_task(self, place: int, stated: Tally) -> bool:
        """Whether it has counts of no more trials than another task, or nothing can be told."""
        own = self.counted[place]
        if self._sums("all")[0].unknown:
            return True
        largest = self._sums("all")[0].most_trials
        counts = isinstance(own, Task) and bool(stated.successes)
        return counts and isinstance(own, Task) and (own.trials <= largest or not largest)

    def _not_borne_out(self, place: int, stated: Tally, fits: bool, findings: Findings) -> str:
        row, source = self.rows[place], self.part.source
        sums = self._sums("all")[0]
        if (own := self._sums(("task", row.task))[0]).rows:
            sums = own
        elif place < len(self.rows) - 1 and (above := self._sums(("above", place))[0]).rows:
            sums = above
        trials = figure_of(stated.trials)
        unrun = sums.tasks < sums.rows and place in (0, len(self.rows) - 1)
        if (
            sums.unknown
            or (unrun and self.said[place] == "plain")
            or not (stated.successes or stated.rate or trials)
        ):
            return "not checked"
        if trials and trials.value > sums.trials and (sums.rows or not fits):
            findings.gaps.append(
                f"{source}: {row.task!r} counts {stated.trials} trials, and the rows have "
                f"{sums.trials}"
            )
            return "more trials than the rows have"
        if stated_tasks(row.task) > sums.rows:
            findings.gaps.append(f"{source}: {row.task!r} is of more tasks than its {sums.rows}")
            return "more tasks than there are rows"
        all_trials = trials is not None and trials.value == sums.trials and sums.tasks > 1
        if (fits and not all_trials) or (self.said[place] == "qualified" and not all_trials):
            raise self._doubt(row, f"is not what the other rows give ({sums})")
        if stated.successes or stated.rate:
            findings.caveat(
                "total_differs",
                f"{source}: it states {row.task!r} as {shown(stated)}; the rows, which are what "
                f"is scored, have {sums}",
            )
        return "differs from the rows" if stated.successes or stated.rate else "their trials"

    def _doubt(self, row: Row, why: str) -> InputError:
        cause = f"{row.task!r} {why}, so it may be a task or a total; {keep_or_ignore(row.task)}"
        return self.part.refusal(row.line, cause)


def stated_by(result: Result) -> Tally | None:
    """What a row would state, if it were a total."""
    if isinstance(result, Task):
        return Tally(successes=str(result.successes), percent=False)
    return result if isinstance(result, Tally) else None


def _refuse_unlabelled_sums(
    share: Share, counted: Sequence[Result], places: Sequence[int], options: Options
) -> None:
    """Refuse a row whose counts are the sum of three or more others."""
    part, rows = share
    found = [(i, task) for i in places if isinstance(task := counted[i], Task) and task.trials]
    if len({task.trials for _, task in found}) < 2:
        return
    blocks = [found]
    cuts = [
        n
        for n, ((i, _), (j, _)) in enumerate(pairwise(found), 1)
        if j > i + 1 or rows[i].family != rows[j].family
    ]
    blocks += (found[start:end] for start, end in pairwise([0, *cuts, len(found)]) if cuts)
    for block in blocks:
        for place in _sums_in([task for _, task in block]):
            row = rows[block[place][0]]
            if row.task and not options.keep.match(row.task):
                cause = f"{row.task!r} is the sum of other rows, so it may be their total; "
                raise part.refusal(row.line, cause + keep_or_ignore(row.task))


def _sums_in(tasks: Sequence[Task]) -> Iterator[int]:
    """The rows that sum all those above, or all the others, or that head those which they sum."""
    wins = [0, *accumulate(task.successes for task in tasks)]
    trials = [0, *accumulate(task.trials for task in tasks)]
    for i, task in enumerate(tasks):
        own, twice = (task.successes, task.trials), (2 * task.successes, 2 * task.trials)
        if i >= _FEWEST_SUMMED and own == (wins[i], trials[i]):
            yield i
        if len(tasks) > _FEWEST_SUMMED and twice == (wins[-1], trials[-1]):
            yield i
        if i >= _FEWEST_SUMMED and (wins[i + 1], trials[i + 1]) == (2 * wins[1], 2 * trials[1]):
            yield 0
