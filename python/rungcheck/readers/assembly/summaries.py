"""Parts that only restate others, such as a table of counts beside the trials that it counts."""

import os
from collections import defaultdict
from collections.abc import Sequence

from rungcheck.model.errors import option
from rungcheck.model.task import Task
from rungcheck.readers.assembly.findings import Counted, Findings, Share, entry_of
from rungcheck.readers.assembly.sums import Sums, shown
from rungcheck.readers.figures import figure_of
from rungcheck.readers.names import UNNAMED, instruction_of
from rungcheck.readers.options import Options
from rungcheck.readers.rows import Result, Row, Tally
from rungcheck.readers.total_labels import strength

Pairs = list[tuple[Result, Result]]


def split_summaries(shares: Sequence[Share]) -> tuple[list[Share], list[Share]]:
    """The shares that hold results, and those that can only be summaries of them."""
    if len(shares) == 1:
        return list(shares), []
    logged = {
        (share.part.run, row.task)
        for share in shares
        for row in share.rows
        if isinstance(row.result, Task) and row.task != UNNAMED
    }
    # The folders above each part that a headline could sum up.
    detailed: set[str] = set()
    for part, rows in shares:
        if not part.summary and not _is_headline(rows):
            detailed.update(_folders(part.source))
    results: list[Share] = []
    summaries: list[Share] = []
    for share in shares:
        part, rows = share
        restates = any(type(r.result) is Tally and (part.run, r.task) in logged for r in rows)
        headline = _is_headline(rows) and os.path.dirname(part.source) in detailed  # noqa: PTH120
        alone = part.run is not None and sum(other.run == part.run for other, _ in shares) == 1
        is_summary = bool(part.summary) or restates or (headline and not alone)
        (summaries if is_summary else results).append(share)
    return (results, summaries) if results else (summaries, [])


def _is_headline(rows: Sequence[Row]) -> bool:
    return bool(rows) and all(_is_whole(row) and not isinstance(row.result, Task) for row in rows)


def _is_whole(row: Row) -> bool:
    return row.task == UNNAMED or strength(row.task) == "plain"


def _folders(source: str) -> list[str]:
    """A source and each folder above it."""
    found = [source]
    while (parent := os.path.dirname(found[-1])) != found[-1]:  # noqa: PTH120
        found.append(parent)
    return found


def check_summaries(
    summaries: Sequence[Share], counted: Sequence[Counted], options: Options, findings: Findings
) -> None:
    """Take each summary's rows as totals if the tasks nearest to it bear them out."""
    near: defaultdict[tuple[str | None, str], list[Counted]] = defaultdict(list)
    for own in counted if summaries else ():
        for folder in *_folders(own.part.source), "\n":
            near[own.part.run, folder].append(own)
    for share in summaries:
        scopes = (near.get((share.part.run, f)) for f in (*_folders(share.part.source), "\n"))
        _check(share, next(filter(None, scopes), counted), options, findings)


def _check(share: Share, scope: Sequence[Counted], options: Options, findings: Findings) -> None:
    part, rows = share
    groups: defaultdict[tuple[str, str | None], Pairs] = defaultdict(list)
    for own in scope:
        for row, task in zip(own.rows, own.tasks, strict=True):
            labels = row.task, instruction_of(row.task), row.task.rpartition("/")[2].split(":")[0]
            for label in {UNNAMED, row.family, *labels, *row.texts}:
                for run in {None, row.run} if label else ():
                    groups[_folded(label or ""), run].append((row.result, task))
    same_file = scope[0].part.source == part.source if scope else False
    for row in rows:
        stated = row.result
        if options.ignore.match(row.task, row.family):
            continue
        if isinstance(stated, Task):
            stated = Tally(str(stated.successes), str(stated.trials))
        label = row.family or UNNAMED if _is_whole(row) else row.task
        label = (
            UNNAMED
            if _is_whole(row) and len(rows) == 1 and (_folded(label), None) not in groups
            else label
        )
        pairs = groups.get((_folded(label), row.run)) or groups.get((_folded(label), None), [])
        sums = Sums(pairs)
        trials = figure_of(stated.trials) if isinstance(stated, Tally) else None
        name = row._replace(task="its total" if row.task == UNNAMED else row.task)
        if isinstance(stated, Tally) and (relation := sums.relation(stated)):
            findings.ledger.totals.append(entry_of(part, name, f"the {relation} of other rows"))
        elif stated is None and not pairs:
            findings.gaps.append(f"{part.source}: {row.task!r} has no results")
        elif pairs and trials and trials.value > sums.trials and same_file:
            findings.gaps.append(
                f"{part.source}: it states {trials.value} trials and lists {sums.trials}"
            )
        elif pairs and same_file and isinstance(stated, Tally):
            findings.ledger.totals.append(entry_of(part, name, "differs from the rows"))
            findings.caveat(
                "total_differs",
                f"{part.source}: it states {name.task!r} as {shown(stated)}; the rows, which are "
                f"what is scored, have {sums}",
            )
        else:
            what = "its figure names no task and" if row.task == UNNAMED else repr(row.task)
            other = f"is not what the other results give ({sums})" if pairs else "is in no other"
            left_out = part.summary or row.task if same_file else os.path.basename(part.source)  # noqa: PTH119
            raise part.refusal(
                row.line,
                f"{what} {other}{'' if pairs else ' results beside it'}, so this is no mere "
                f"summary of them; read it by itself, or leave it out with "
                f"{option('ignore', left_out)}",
            )


def _folded(label: str) -> str:
    return " ".join(label.casefold().replace("_", " ").split())
