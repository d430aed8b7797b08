"""Tables with a row a trial: from coded rows to each policy's tasks."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import repeat
from typing import Any

import polars as pl

from rungcheck.model.column import Column
from rungcheck.model.errors import InputError, listed
from rungcheck.model.evaluation import check_size
from rungcheck.model.task import Task
from rungcheck.readers.figures import Figure, disagreement, out_of
from rungcheck.readers.found import Offer, Options, Part
from rungcheck.readers.names import UNNAMED, tidy
from rungcheck.readers.outcomes import meaning
from rungcheck.readers.tables.coding import JOINER, Coder
from rungcheck.readers.tables.headers import (
    TASK_OR_TOTAL,
    TOTAL_START,
    is_total,
    may_be_task,
)
from rungcheck.readers.tables.labels import label_columns, labels_of
from rungcheck.readers.tables.layout import Layout
from rungcheck.readers.tables.ordering import in_order, sorted_rows
from rungcheck.readers.tables.table import LINE


def offers(layout: Layout, options: Options) -> list[Offer]:
    """Each policy in the table."""
    log = _Log(layout, options)
    policies: defaultdict[str | None, list[int]] = defaultdict(list)
    for place, policy in enumerate(log.labels.policies):
        policies[policy].append(place)
    source = layout.table.source
    return [Offer(source, name, partial(log.part, places)) for name, places in policies.items()]


class _Log:
    """A group is the rows whose labels are spelt alike; a task is one group or several."""

    def __init__(self, layout: Layout, options: Options) -> None:
        self.layout, self.options = layout, options
        self.coder = coder = Coder(layout, options)
        columns = label_columns(layout)
        cells = (
            [coder.keys]
            if len(columns) == 1
            else zip(*(k.split(JOINER) for k in coder.keys), strict=True)
        )
        labels: dict[str, Sequence[str]] = dict(zip(columns, cells, strict=False))
        totals = self._totals(labels)
        self.groups: Sequence[int] = range(len(coder.keys))
        if totals:
            self.groups = [group for group in self.groups if group not in totals]
            labels = {name: [cells[g] for g in self.groups] for name, cells in labels.items()}
        self.labels = labels_of(
            layout, labels, lambda place: self.line(self.groups[place]), len(self.groups)
        )

    def line(self, group: int) -> int:
        return int(self.coder.rows.filter(pl.col("group") == group)[LINE][0])

    def _totals(self, labels: dict[str, Sequence[str]]) -> set[int]:
        """The groups labelled as totals, except a task of that name with trials of its own."""
        coder, task = self.coder, self.layout.column("task")
        stated = {group: cell for group, _, cell in coder.stated}
        totals = set()
        for name in labels.keys() & {task or "", self.layout.table.columns[0]}:
            cells = labels[name]
            for group in pl.Series(cells, dtype=pl.String).str.contains(TOTAL_START).arg_true():
                label = tidy(cells[group])
                if not is_total(label) or (task and name != task and tidy(labels[task][group])):
                    continue
                rows = coder.rows.filter(pl.col("group") == group)
                cell = stated.get(group) or ""
                if rows.height == 1 and group not in stated and may_be_task(label):
                    raise self.layout.table.refusal(self.line(group), f"{label!r} {TASK_OR_TOTAL}")
                if rows.height == 1 or Figure.of(cell) or out_of(cell):
                    totals.add(group)
                    coder.totals.append((label, stated.get(group, str(rows["won"].sum()))))
        return totals

    def part(self, places: Sequence[int]) -> Part:
        groups = [self.groups[place] for place in places]
        self._refuse_faults(set(groups))
        names = [self.labels.tasks[place] for place in places]
        families = [self.labels.families[place] for place in places]
        first_group = dict(zip(reversed(names), reversed(groups), strict=True))
        check_size(len(first_group), 0)
        if "" in first_group:
            cause = "the task is blank; fill it in, or remove the row"
            raise self.layout.table.refusal(self.line(first_group[""]), cause)
        rows = self.coder.rows
        if len(first_group) < len(self.coder.keys):
            tasks = pl.repeat(None, len(self.coder.keys), dtype=pl.UInt32, eager=True)
            tasks = tasks.scatter(groups, [first_group[name] for name in names])
            rows = rows.with_columns(group=tasks.gather(rows["group"])).drop_nulls("group")
        part = Part([], list(self.layout.notes))
        labels = dict(zip(groups, zip(names, families, strict=True), strict=True))
        rows = self._ordered(rows, len(first_group), labels)
        part.tasks = self._tasks(rows, labels)
        if len(places) == len(self.groups) and len(self.coder.totals) < len(part.tasks) + 3:
            for label, cell in self.coder.totals[-1:]:
                part.notes += disagreement(repr(label), cell, part.tasks)
        if names[0] == UNNAMED:
            part.notes.append(
                "it is read as one task; if a column names tasks, give --column task=NAME"
            )
        if self.options.success:
            failed = sorted(
                {tidy(c) for c, kind in self.coder.meanings.items() if kind == "failure"}
            )
            part.notes += [f"{listed(failed, 20)} counted as failures"] if failed else []
        return part

    def _refuse_faults(self, groups: set[int]) -> None:
        coder, table = self.coder, self.layout.table
        column = coder.outcome.strip()
        for group, line, cell in coder.stated:
            if group not in groups:
                continue
            kind = coder.meanings[cell]
            alike = listed(
                sorted({tidy(c) for c, other in coder.meanings.items() if other == kind})
            )
            if kind == "blank":
                cause = f"the outcome under {column!r} is blank; fill it in, or remove the row"
            elif kind == "partial":
                cause = (
                    f"{tidy(cell)!r} is partial credit, not an outcome; name each success "
                    f"with --success VALUE, or read rates with --column rate={column} --trials N"
                )
            else:
                cause = (
                    f"the file does not give the meaning of the codes {alike} under "
                    f"{column!r}; name each "
                    f"success with --success VALUE, or read counts with --column successes={column}"
                )
            raise table.refusal(line, cause)
        for group, line, cause in coder.faults:
            if group in groups:
                raise table.refusal(line, cause)
        unmatched = self.options.success and "success" not in coder.meanings.values()
        if unmatched and any(meaning(cell) != "failure" for cell in coder.meanings):
            found = listed([tidy(cell) for cell in coder.meanings])
            raise table.refusal(
                None, f"no outcome is {listed(self.options.success)}; give --success one of {found}"
            )

    def _ordered(
        self, rows: pl.DataFrame, tasks: int, labels: dict[int, tuple[str, str | None]]
    ) -> pl.DataFrame:
        """Each task's rows together, in the order of their ids, which must be distinct."""
        keys = ["id"] if "id" in rows.columns else []
        if "word" in rows.columns:
            blank = rows["id"].is_null() & rows["word"].is_null()
            if blank.all():
                rows, keys = rows.drop("id", "word"), []
            elif blank.any():
                cause = (
                    "the trial id is blank; fill it in, or ignore the column with --column trial="
                )
                raise self.layout.table.refusal(rows[LINE].filter(blank)[0], cause)
            elif rows["id"].null_count():
                whole = pl.col("id").is_not_null().all().over("group")
                word = pl.coalesce("word", pl.col("id").cast(pl.String))
                rows = rows.with_columns(
                    id=pl.when(whole).then("id"), word=pl.when(~whole).then(word)
                )
                keys = ["id", "word"]
            else:
                rows = rows.drop("word")
        if in_order(rows, keys, tasks):
            return rows
        ordered = sorted_rows(rows, keys)
        if keys:
            again = pl.all_horizontal(
                pl.col(k).eq_missing(pl.col(k).shift()) for k in ("group", *keys)
            )
            if (repeats := ordered.filter(again)).height:
                same = (pl.col(k).eq_missing(repeats[k][0]) for k in ("group", *keys))
                raise self._repeated(rows.filter(*same).head(2), labels)
        return ordered

    def _repeated(
        self, pair: pl.DataFrame, labels: dict[int, tuple[str, str | None]]
    ) -> InputError:
        row, table = pair.row(0, named=True), self.layout.table
        first, second = sorted(pair[LINE])
        trial = self.layout.roles["trial"][0].strip()
        return table.refusal(
            second,
            f"task {labels[row['group']][0]!r} has the trial id {row.get('word') or row['id']!r} "
            f"twice (first on {table.unit} {first}); remove the repeat or, if another column tells "
            f"the rows apart, name it: --column trial={trial}+NAME, task=NAME or policy=NAME",
        )

    def _tasks(self, rows: pl.DataFrame, labels: dict[int, tuple[str, str | None]]) -> list[Task]:
        runs = rows["group"].rle().struct.unnest()
        ends = runs["len"].cum_sum()
        starts = ends - runs["len"]
        digits = (rows["won"].cast(pl.UInt8) + ord("0")).implode().cast(pl.Binary).item().decode()

        def counts(flag: str) -> Any:
            if flag not in rows.columns:
                return repeat(0)
            running = rows[flag].fill_null(False).cum_sum().gather(ends - 1)
            return (running - running.shift(fill_value=0)).to_list()

        def columns(cells: pl.Expr) -> list[Column]:
            joined = rows.group_by("group", maintain_order=True).agg(cell=cells.str.join("\n"))
            return list(map(Column, joined["cell"]))

        ids: Any = repeat(None)
        if "id" in rows.columns:
            low, high = (rows["id"].gather(at).cast(pl.Int64) for at in (starts, ends - 1))
            consecutive = (high - low + 1 == runs["len"]).fill_null(False)
            if consecutive.all():
                ids = map(range, low.to_list(), (high + 1).to_list())
            else:
                texts = columns(pl.coalesce(pl.col("^word$"), pl.col("id").cast(pl.String)))
                spans = zip(consecutive, low, high, texts, strict=True)
                ids = (range(a, b + 1) if whole else text for whole, a, b, text in spans)
        kinds = [kind for kind in self.coder.details if (rows[kind] != "").any()]
        details = zip(*(zip(repeat(kind), columns(pl.col(kind))) for kind in kinds), strict=True)
        logs = list(map(digits.__getitem__, map(slice, starts.to_list(), ends.to_list())))
        names, families = zip(*map(labels.__getitem__, runs["value"].to_list()), strict=True)
        fields = (
            names,
            map(str.count, logs, repeat("1")),
            runs["len"].to_list(),
            logs,
            families,
            counts("crashed"),
            counts("assisted"),
            ids,
            details if kinds else repeat(()),
            repeat(()),
            repeat(None),
            repeat(()),
        )
        return list(map(Task._make, zip(*fields, strict=False)))
