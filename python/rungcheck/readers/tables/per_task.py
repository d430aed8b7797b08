"""Tables whose rows hold whole tasks: their labels, and a result for each row or cell."""

from collections.abc import Iterator, Sequence

from rungcheck.readers.figures import printed
from rungcheck.readers.headers import ROLE_OF, key
from rungcheck.readers.names import natural
from rungcheck.readers.outcomes import meaning
from rungcheck.readers.rows import Row
from rungcheck.readers.tables.columns import Layout
from rungcheck.readers.tables.labels import labels_of, total_label
from rungcheck.readers.tables.table import Line
from rungcheck.readers.tables.tallies import Tallies
from rungcheck.readers.tables.trial_columns import trials_in_row
from rungcheck.readers.total_labels import strength

_DITTO = ("", "^", '"', "〃", "↑")


def task_rows(layout: Layout) -> list[Row]:
    """The table's rows of the trial table."""
    measures = layout.spread or layout.roles.get("successes", layout.roles.get("rate", []))[:1]
    lines = list(_lines(layout, measures))
    tallies = Tallies(layout, lines)
    labelled = list(zip(_labelled(layout, lines), (cells for _, cells in lines), strict=True))
    steps = layout.roles.get("version") or layout.roles.get("policy", [])
    # Checkpoints are often logged out of their order.
    if (
        len(steps) == 1
        and layout.look(steps[0]) == "whole"
        and all(row.policy for row, _ in labelled)
    ):
        labelled.sort(key=lambda pair: natural(pair[0].policy or ""))
    if layout.shape == "task columns":
        return list(_across(layout, labelled, tallies))
    if layout.shape == "trial columns":
        return [row._replace(result=trials_in_row(layout, row, cells)) for row, cells in labelled]
    if layout.shape == "policy columns":
        policies = {name: name if key(name) or measures[1:] else None for name in measures}
        return [
            tallies.filled(row._replace(policy=policy), name, cells)
            for row, cells in labelled
            for name, policy in policies.items()
        ]
    return [tallies.filled(row, measures[0], cells) for row, cells in labelled]


def _lines(layout: Layout, measures: Sequence[str]) -> Iterator[Line]:
    table, options = layout.table, layout.options
    labels = sorted(table.place[name] for name in layout.label_columns())
    places = [table.place[name] for name in measures]
    above: Sequence[str] = []
    for line, cells in table.rows():
        results = [cells[place] for place in places]
        if not any(map(printed, results)) and not options.ignore.match(cells[0]):
            worded = [cell for cell in results if meaning(cell) == "unknown"]
            heads = len(worded) == len(results) > 1 or (worded and key(cells[0]) in ROLE_OF)
            table.refuse_second_header(line, cells, bool(heads) and not options.success)
        # A published table leaves a label out where it is that of the row above.
        for place in labels[:-1] if table.published and above else ():
            if cells[place] in _DITTO and cells[labels[-1]]:
                cells[place] = above[place]
        above = cells
        yield line, cells


def _labelled(layout: Layout, lines: Sequence[Line]) -> Iterator[Row]:
    """A row with no result yet for each line."""
    place, cell = layout.table.place, layout.cell
    owned = bool(cell("policy", lines[0][1]))
    totals = {line: label for line, cells in lines if (label := total_label(layout, cells))}
    for line, cells in lines if owned else ():
        if not cell("policy", cells) and strength(cell("task", cells)) == "plain":
            totals[line] = cell("task", cells)
    plain = [own for own in lines if own[0] not in totals]
    columns = {c: [cells[place[c]] for _, cells in plain] for c in layout.label_columns()}
    labels = labels_of(layout, columns, [line for line, _ in plain])
    policies = dict(
        zip((cell("policy", cells) for _, cells in plain if totals), labels.policies, strict=False)
    )
    named = zip(*labels, strict=True)
    texts = [place[name] for name in layout.roles.get("text", ())]
    for line, cells in lines:
        run = cell("run", cells) or None
        if label := totals.get(line):
            policy, family = policies.get(cell("policy", cells)), cell("family", cells) or None
            yield Row(label, None, policy, family, line, None if run == label else run, total=True)
        else:
            policy, family, task = next(named)
            yield Row(
                task, None, policy, family, line, run, tuple([cells[i] for i in texts if cells[i]])
            )


def _across(
    layout: Layout, labelled: Sequence[tuple[Row, list[str]]], tallies: Tallies
) -> Iterator[Row]:
    """A row for each cell, where the columns are tasks. A policy may have a row for each suite."""
    table = layout.table
    pairs = {(row.policy, row.family) for row, _ in labelled if not row.total}
    by_family = len(pairs) > len({policy for policy, _ in pairs})
    for row, cells in labelled:
        if table.published and not any(cells[table.place[name]] for name in layout.spread):
            table.pass_over(row.line or 0, row.policy or row.task, "a heading")
            continue
        if row.total and row.policy is None and "policy" in layout.roles:
            row = row._replace(policy=row.task, total=False)
        family = row.family if by_family else None
        for name in layout.spread:
            task = f"{family}/{name}" if family and strength(name) != "plain" else name
            yield tallies.filled(row._replace(task=task, family=family), name, cells)
