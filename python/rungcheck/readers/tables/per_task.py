"""Tables whose rows hold whole tasks: counts, `k/n` cells, rates or a column for each trial."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from rungcheck.model.errors import InputError, option
from rungcheck.model.task import Task
from rungcheck.readers.figures import figure_of, printed, whole
from rungcheck.readers.headers import ROLE_OF, key, measurement, says_percent
from rungcheck.readers.names import natural
from rungcheck.readers.options import column_option, keep_or_ignore
from rungcheck.readers.outcomes import OUTCOMES, meaning
from rungcheck.readers.rows import Fault, Result, Row, Tally
from rungcheck.readers.scores import scores_of
from rungcheck.readers.tables.columns import Layout
from rungcheck.readers.tables.labels import labels_of, total_label
from rungcheck.readers.tables.roles import EVERY_COLUMN
from rungcheck.readers.tables.spread import TRIAL_HEADER
from rungcheck.readers.tables.table import Line
from rungcheck.readers.total_labels import strength
from rungcheck.readers.trials import logged_task

_DITTO = ("", "^", '"', "〃", "↑")

_STATISTICS = {
    "std",
    "stdev",
    "stddev",
    "sd",
    "sem",
    "stderr",
    "variance",
    "median",
    "iqm",
    "min",
    "max",
}

Cells = Sequence[str]


def task_rows(layout: Layout) -> list[Row]:
    """The table's rows of the trial table."""
    return list(_Sheet(layout).rows())


class _Sheet:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.options, self.place = layout, layout.options, layout.table.place
        self.measures = layout.spread or layout.roles.get("successes") or layout.roles["rate"]
        self.lines = list(self._lines())
        self.totals = {line: label for line, c in self.lines if (label := total_label(layout, c))}
        self.scores = self._scores()
        self.counts_or_rates = self._may_be_counts()

    def _lines(self) -> Iterator[Line]:
        table = self.layout.table
        labels = sorted(self.place[name] for name in self.layout.label_columns())
        above: Cells = []
        for line, cells in table.rows():
            results = [cells[self.place[name]] for name in self.measures]
            if not any(map(printed, results)) and not self.options.ignore.match(cells[0]):
                worded = [cell for cell in results if meaning(cell) == "unknown"]
                heads = len(worded) == len(results) > 1 or (worded and key(cells[0]) in ROLE_OF)
                table.refuse_second_header(line, cells, bool(heads) and not self.options.success)
            # A published table leaves a label out where it is that of the row above.
            for place in labels[:-1] if table.published and above else ():
                if cells[place] in _DITTO and cells[labels[-1]]:
                    cells[place] = above[place]
            above = cells
            yield line, cells

    def cell(self, role: str, cells: Cells) -> str:
        names = self.layout.roles.get(role)
        if not names:
            return ""
        cell = "/".join([cells[self.place[name]] for name in names])
        return "" if meaning(cell) == "blank" else cell

    def _scores(self) -> dict[str, Fraction]:
        name = self.layout.column("score")
        if name is None:
            return {}
        try:
            cells = {self.cell("score", cells) for _, cells in self.lines}
            return scores_of(cells, name, self.options.out_of)
        except InputError as error:
            if self.layout.is_named("score") or self.options.out_of:
                raise error.about(self.layout.table.source) from None
            self.layout.ignored[self.layout.roles.pop("score")[0]] = str(error)
            return {}

    def _may_be_counts(self) -> int | None:
        """The largest figure, where a spread of bare whole numbers may be counts or percentages."""
        layout = self.layout
        if not layout.spread or EVERY_COLUMN in self.options.columns.values():
            return None
        names = [c for c in layout.spread if strength(c) != "plain" and c not in layout.ignored]
        if {layout.look(name) for name in names} - {"whole", "blank", "counts", "text"}:
            return None
        return int(max((figure.value for c in names for figure in layout.figures(c)), default=0))

    def rows(self) -> Iterator[Row]:
        layout = self.layout
        plain = [(line, cells) for line, cells in self.lines if not self._is_total(line, cells)]
        columns = {c: [cells[self.place[c]] for _, cells in plain] for c in layout.label_columns()}
        numbers = [line for line, _ in plain]
        labels = dict(
            zip(numbers, zip(*labels_of(layout, columns, numbers), strict=True), strict=True)
        )
        by_family = len({own[:2] for own in labels.values()}) > len(
            {own[0] for own in labels.values()}
        )
        policies = {self.cell("policy", cells): labels[line][0] for line, cells in plain}
        for line, cells in self._in_order():
            policy, family, task = labels.get(line) or (
                policies.get(self.cell("policy", cells)),
                self.cell("family", cells) or None,
                self.totals.get(line) or self.cell("task", cells),
            )
            run = self.cell("run", cells) or None
            texts = tuple(
                filter(None, (cells[self.place[c]] for c in layout.roles.get("text", ())))
            )
            row = Row(
                task or cells[0] * (line not in labels), None, policy, family, line, run, texts
            )
            if line in self.totals:
                row = row._replace(total=True, run=None if run == task else run)
            if layout.shape == "task columns":
                yield from self._across(row, cells, by_family)
            elif layout.shape == "policy columns":
                for name in self.measures:
                    yield row._replace(
                        result=self._result(row, name, cells), policy=self._policy(name)
                    )
            elif layout.shape == "trial columns":
                yield row._replace(result=self._trials(row, cells))
            else:
                yield row._replace(result=self._result(row, self.measures[0], cells))

    def _in_order(self) -> Sequence[Line]:
        """Checkpoints are often logged out of their order."""
        roles = self.layout.roles
        steps = roles.get("version") or roles.get("policy", [])
        if len(steps) == 1 and self.layout.look(steps[0]) == "whole" and not self.totals:
            return sorted(self.lines, key=lambda line: natural(line[1][self.place[steps[0]]]))
        return self.lines

    def _is_total(self, line: int, cells: Cells) -> bool:
        """Whether the row has no labels of its own to name it by."""
        unowned = "policy" in self.layout.roles and not self.cell("policy", cells)
        return line in self.totals or (
            unowned
            and strength(self.cell("task", cells)) == "plain"
            and any(self.cell("policy", other) for _, other in self.lines[:1])
        )

    def _policy(self, column: str) -> str | None:
        return column if key(column) or len(self.measures) > 1 else None

    def _across(self, row: Row, cells: Cells, by_family: bool) -> Iterator[Row]:
        if not any(cells[self.place[name]] for name in self.measures):
            self.layout.table.pass_over(row.line or 0, row.policy or row.task, "a heading")
            return
        if row.total and row.policy is None and "policy" in self.layout.roles:
            row = row._replace(policy=row.task, total=False)
        for name in self.measures:
            named = by_family and row.family and strength(name) != "plain"
            own = row._replace(
                task=f"{row.family}/{name}" if named else name,
                family=row.family if by_family else None,
            )
            yield own._replace(result=self._result(own, name, cells))

    def _result(self, row: Row, column: str, cells: Cells) -> Result:
        layout = self.layout
        cell, trials = cells[self.place[column]], self.cell("trials", cells)
        counted = "successes" in layout.roles or self.options.columns.get("successes") == "*"
        beside = printed(self.cell("rate", cells)) if "successes" in layout.roles else None
        found = printed(cell)
        if meaning(cell) == "blank":
            if beside and not beside.trials:
                return Tally(trials=trials, rate=beside.figure, column=layout.roles["rate"][0])
            return Tally(trials=trials) if trials and strength(row.task) == "plain" else None
        if found is None:
            what = f"{cell[:40]!r} under {column!r} is not a result"
            whose = f" of {row.policy!r}" if row.policy else ""
            remedy = f"write it like 0.85, 85% or 17/20, or say {option('ignore', row.task)}"
            return Fault(f"{what}{whose}; {remedy}")
        tally = Tally(
            trials=trials,
            column=column,
            failures=self.cell("failures", cells),
            crashed=self._flagged("crashed", cells),
            assisted=self._flagged("assisted", cells),
            score=self.scores.get(self.cell("score", cells)),
        )
        if found.trials:
            if trials and whole(trials) != int(found.trials) and strength(row.task) != "plain":
                return Fault(f"{cell!r} is not out of the row's {trials} trials; correct one")
            tally = tally._replace(successes=found.successes, trials=found.trials)
            tally = tally._replace(rate=found.figure or (beside.figure if beside else ""))
        elif counted:
            tally = tally._replace(successes=found.figure, rate=beside.figure if beside else "")
        else:
            tally = tally._replace(rate=found.figure, percent=says_percent(column) or None)
        return self._doubt(row, tally) or tally

    def _flagged(self, role: str, cells: Cells) -> str:
        found = [cells[self.place[name]] for name in self.layout.roles.get(role, ())]
        raised = [cell for cell in found if meaning(cell) not in ("blank", "failure")]
        return max(raised, key=lambda cell: whole(cell) or float("inf"), default="")

    def _doubt(self, row: Row, tally: Tally) -> Fault | None:
        layout = self.layout
        if tally.assisted and not layout.is_named("assisted"):
            return Fault(
                "assisted trials count as failures, and counts do not show whether these were; if "
                "the successes leave them out, say "
                + column_option("assisted", layout.roles["assisted"][0])
            )
        spread = re.search(
            r"(?i)[(\[_ ](std|stdev|sd|sem|se|ci|var|Δ|delta|diff)\W*$", row.policy or ""
        )
        if spread and layout.shape == "task columns" and not self.options.keep.match(row.policy):
            name = row.policy or ""
            return Fault(
                f"{name!r} may be another row's spread; {keep_or_ignore(name, 'a policy')}"
            )
        paired = re.search(r"\(([^()]*/[^()]*)\)", tally.column) if tally.successes else None
        if paired and not re.search(r"(?i)succ|total|trial|episode|\b[kn]\b|w/|\d", paired[1]):
            return Fault(
                f"{tally.column!r} may hold two figures a cell, not successes out of trials; "
                "give each figure a column of its own"
            )
        if tally.successes or strength(row.task) == "plain":
            return None
        trials, largest = whole(tally.trials) or self.options.trials, self.counts_or_rates
        if (
            largest is not None
            and not tally.percent
            and trials
            and largest <= trials
            and (trials != 100 or largest <= 1)
        ):
            return Fault(
                f"the figures under {tally.column!r} may be counts or rates; say which with "
                + " or ".join(column_option(role, EVERY_COLUMN) for role in ("successes", "rate"))
            )
        label = layout.column("task") or ""
        guessed = label and key(label) not in ROLE_OF and not layout.is_named("task")
        other = measurement(row.task) == "wholly" or ROLE_OF.get(key(row.task)) == "trials"
        statistic = {key(row.task), key(row.run or "")} & _STATISTICS
        if statistic and not self.options.keep.match(row.task, row.run):
            name = row.task if key(row.task) in statistic else row.run or ""
            return Fault(f"{name!r} may be a statistic of other rows; {keep_or_ignore(name)}")
        if guessed and other and not self.options.keep.match(row.task):
            return Fault(f"{row.task!r} may be another measurement; {keep_or_ignore(row.task)}")
        return None

    def _trials(self, row: Row, cells: Cells) -> Result:
        """A row's trials, each in a column of its own."""
        found = {name: cells[self.place[name]] for name in self.measures}
        kinds = [meaning(cell, self.options.success) for cell in found.values()]
        if set(kinds) == {"blank"}:
            return None
        if set(kinds) <= set(OUTCOMES) and not row.total:
            return self._logged(row, kinds, cells)
        figures = [figure for figure in map(figure_of, found.values()) if figure]
        if len(figures) == len(found) and (row.total or strength(row.task)):
            total = sum(figure.value for figure in figures)
            if not any(figure.places or figure.percent for figure in figures):
                return Tally(successes=str(total))
            mean = float(total / len(figures))
            return Tally(rate=f"{mean:.0f}%" if figures[0].percent else f"{mean:.2f}")
        name = next(
            n for n, kind in zip(found, kinds, strict=True) if kind not in OUTCOMES or row.total
        )
        if meaning(found[name]) == "blank":
            return Fault(f"the outcome under {name!r} is blank; fill it in")
        return Fault(
            f"{found[name][:40]!r} under {name!r} is not an outcome; name each success with "
            + option("success", "VALUE")
        )

    def _logged(self, row: Row, kinds: Sequence[str], cells: Cells) -> Task | Fault:
        numbers = (TRIAL_HEADER.fullmatch(key(name)) for name in self.measures)
        ids = [own[1] if own else name for own, name in zip(numbers, self.measures, strict=True)]
        if self._flagged("assisted", cells) or self._flagged("crashed", cells):
            return Fault("the row does not say which trials were assisted or crashed; mark them")
        try:
            won = [kind == "success" for kind in kinds]
            crashed, assisted = kinds.count("crashed"), kinds.count("assisted")
            task = logged_task(row.task, won, ids, crashed=crashed, assisted=assisted)
        except InputError as error:
            return Fault(str(error))
        for name in self.layout.roles.get("stated", ()):
            stated = printed(cells[self.place[name]])
            figure = figure_of(stated.successes or stated.figure) if stated else None
            own = Fraction(task.successes), task.rate, 100 * task.rate
            if figure and not any(map(figure.rounds, own)) and not strength(row.task):
                cause = f"{name!r} is not what the row's trials give; correct it, or say "
                return Fault(cause + option("ignore", name))
        return task
