"""Tables with a row a task: counts, `k/n` cells or rates, in one column or a column a policy."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from rungcheck.model.errors import InputError
from rungcheck.model.evaluation import check_size
from rungcheck.model.task import Task
from rungcheck.readers.figures import NO_TRIAL_COUNT, Figure, disagreement, out_of, whole
from rungcheck.readers.found import NotResultsError, Offer, Options, Part
from rungcheck.readers.names import UNNAMED, tidy
from rungcheck.readers.outcomes import meaning
from rungcheck.readers.tables.headers import TASK_OR_TOTAL, is_total, may_be_task
from rungcheck.readers.tables.labels import label_columns, labels_of
from rungcheck.readers.tables.layout import Layout
from rungcheck.readers.tables.table import LINE


class _Entry(NamedTuple):
    """Where one policy's result at one task stands."""

    row: int
    column: str
    task: str
    family: str | None


def offers(layout: Layout, options: Options) -> list[Offer]:
    """Each policy in the table."""
    return _Sheet(layout, options).offers()


class _Sheet:
    def __init__(self, layout: Layout, options: Options) -> None:
        self.layout, self.options = layout, options
        frame = layout.table.frame()
        used = {name for names in layout.roles.values() for name in names}
        self.lines: list[int] = frame[LINE].to_list()
        first = layout.table.columns[0]
        self.cells = {c: list(map(tidy, frame[c].to_list())) for c in {first, *used, *layout.wide}}
        marks = {first, *label_columns(layout)} - {*layout.roles.get("policy", ())}
        if layout.wide and "policy" in layout.roles:
            marks = {*layout.roles["policy"]}
        if "task" in layout.roles:
            marks -= {*layout.roles.get("family", ())} - {first}
        self.totals = {
            row: label
            for name in sorted(marks)
            for row, label in enumerate(self.cells[name])
            if is_total(label) and (name == layout.column("task") or not self.names_task(row))
        }
        self.rows = [row for row in range(frame.height) if row not in self.totals]
        self.measures = layout.wide or layout.roles.get("successes") or layout.roles["rate"]
        self.figure = cache(Figure.of)
        self.figures = [
            figure
            for name in self.measures
            for cell in {self.cells[name][row] for row in self.rows}
            if (figure := self.figure(cell))
        ]
        self.marked = any(figure.percent for figure in self.figures)
        self.largest = max((figure.value for figure in self.figures), default=0)
        self.whole = not any(figure.places for figure in self.figures)

    def names_task(self, row: int) -> bool:
        cell = self.cell("task", row)
        return bool(cell) and not Figure.of(cell) and meaning(cell) != "blank"

    def cell(self, role: str, row: int) -> str | None:
        name = self.layout.column(role)
        return None if name is None else self.cells[name][row]

    def offers(self) -> list[Offer]:
        layout = self.layout
        cells = {
            name: [self.cells[name][row] for row in self.rows] for name in label_columns(layout)
        }
        labels = labels_of(
            layout, cells, lambda place: self.lines[self.rows[place]], len(self.rows)
        )
        policies: defaultdict[str | None, list[_Entry]] = defaultdict(list)
        for row, policy, family, task in zip(self.rows, *labels, strict=True):
            for column in self.measures:
                if layout.wide and policy:
                    policies[policy].append(_Entry(row, column, column, None))
                else:
                    policies[column if layout.wide else policy].append(
                        _Entry(row, column, task, family)
                    )
        source = layout.table.source
        return [Offer(source, name, partial(self.part, found)) for name, found in policies.items()]

    def part(self, entries: Sequence[_Entry]) -> Part:
        check_size(len(entries), 0)
        part = Part([], list(self.layout.notes))
        figures = (self.figure(self.cells[entry.column][entry.row]) for entry in entries)
        places = max((figure.places for figure in figures if figure), default=0)
        seeded = "trial" in self.layout.named or not self.layout.numbers_trials()
        tasks: dict[str, Task] = {}
        seen: dict[tuple[str, str | None], int] = {}
        for entry in entries:
            try:
                task = self.task(entry, places, part)
                # A task may have a row for each seed, and nothing else tells its rows apart.
                seed = self.cell("trial", entry.row) if seeded else None
                if (first := seen.setdefault((task.name, seed), entry.row)) != entry.row:
                    raise InputError(
                        f"task {task.name!r} is also on {self.layout.table.unit} "
                        f"{self.lines[first]}; keep one, tell the rows apart with --column "
                        "task=NAME+NAME or policy=NAME, or read a row a trial with "
                        "--column outcome=NAME"
                    )
                tasks[task.name] = _added(tasks[task.name], task) if task.name in tasks else task
            except NotResultsError as error:
                raise NotResultsError(f"{self.layout.table.source}: {error}") from None
            except InputError as error:
                raise self.layout.table.refusal(self.lines[entry.row], str(error)) from None
        part.tasks = list(tasks.values())
        part.notes += self.misstated(entries, tasks)
        return part

    def task(self, entry: _Entry, places: int, part: Part) -> Task:
        row, column, name, family = entry
        cell = self.cells[column][row]
        if not name:
            raise InputError("the task is blank; fill it in, or remove the row")
        if not self.figure(cell) and meaning(cell) == "blank":
            raise InputError(f"the result under {column!r} is blank; fill it in, or remove the row")
        trials = self.count("trials", row)
        counted = not self.layout.wide and "successes" in self.layout.roles
        if counts := out_of(cell):
            if trials not in (None, counts[1]):
                raise InputError(f"{cell!r} is not out of the row's {trials} trials; correct one")
            successes, trials = counts
        elif counted:
            successes, failures = whole(cell, column), self.count("failures", row)
            if trials is None:
                trials = (
                    self.assumed(part, "successes") if failures is None else successes + failures
                )
            if successes + (failures or 0) > trials and failures:
                raise InputError(
                    f"more successes and failures than the {trials} trials; correct them"
                )
        elif name == UNNAMED:
            raise NotResultsError(
                "a headline figure with no per-task results; give a row for each task, "
                "or name their column with --column task=NAME"
            )
        else:
            trials = self.assumed(part, "rates") if trials is None else trials
            successes = self.from_rate(cell, column, trials, places)
        if successes > trials:
            raise InputError(f"more successes ({successes}) than trials ({trials}); correct them")
        assisted = self.count("assisted", row, blank=0) or 0
        if assisted and "assisted" not in self.layout.named:
            raise InputError(
                "assisted trials count as failures, and counts do not show whether these were; if "
                "the successes leave them out, say "
                f"--column assisted={self.layout.column('assisted')}"
            )
        crashed = self.count("crashed", row, blank=0) or 0
        return Task(
            name=name,
            successes=successes,
            trials=trials,
            family=family,
            crashed=crashed,
            assisted=assisted,
        )

    def count(self, role: str, row: int, blank: int | None = None) -> int | None:
        cell = self.cell(role, row)
        if cell is None or (not cell.isdecimal() and meaning(cell) == "blank"):
            return blank
        if blank is not None and meaning(cell) == "failure":
            return 0
        return whole(cell, self.layout.roles[role][0])

    def assumed(self, part: Part, kind: str) -> int:
        if self.options.trials is None:
            raise InputError(NO_TRIAL_COUNT.replace("rates", kind))
        part.trials_assumed = True
        return self.options.trials

    def from_rate(self, cell: str, column: str, trials: int, places: int) -> int:
        if not (figure := self.figure(cell)):
            raise InputError(
                f"{cell!r} under {column!r} is not a rate; write it like 0.85, 85% or 17/20"
            )
        stated = figure.percent or re.search("%|pct|percent|^pc", column.casefold())
        if not stated and self.marked and 0 < figure.value <= 1:
            raise InputError(
                f"{cell} beside percentages may be {cell}% or a fraction; add its % sign"
            )
        countable = self.layout.wide and self.whole and not self.marked and self.largest <= trials
        if countable and not stated and (trials != 100 or self.largest <= 1):
            raise InputError(
                f"the figures under {column!r} may be counts or rates; say which with "
                f"--column 'successes={column}' or --column 'rate={column}'"
            )
        return figure.successes(100 if stated or self.largest > 1 else 1, trials, places)

    def misstated(self, entries: Sequence[_Entry], tasks: dict[str, Task]) -> list[str]:
        """Notes on the totals, and the rates beside counts, that the counts do not give."""
        notes = []
        everything = list(tasks.values())
        if "successes" in self.layout.roles and (rates := self.layout.column("rate")):
            for entry in entries if len(entries) == len(tasks) else ():
                label = f"the rate of {entry.task!r}"
                notes += disagreement(label, self.cells[rates][entry.row], [tasks[entry.task]])
        policy = self.cell("policy", entries[0].row)
        start = 0
        for row, label in sorted(self.totals.items())[:100]:
            if self.cell("policy", row) in (policy, "", None):
                cell = self.cells[entries[0].column][row]
                section = [tasks[entry.task] for entry in entries if start <= entry.row < row]
                if not section or disagreement(label, cell, section):
                    wrong = disagreement(repr(label), cell, everything)
                    if wrong and may_be_task(label):
                        cause = f"{label!r} is not what the other rows give, so it {TASK_OR_TOTAL}"
                        raise self.layout.table.refusal(self.lines[row], cause)
                    notes += wrong
                start = row
        return notes[:8]


def _added(first: Task, second: Task) -> Task:
    counts = ("successes", "trials", "crashed", "assisted")
    sums = {name: getattr(first, name) + getattr(second, name) for name in counts}
    return Task(name=first.name, family=first.family, **sums)
