"""From one policy's rows to its evaluation."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import cast

from rungcheck.model.errors import InputError, listed, option
from rungcheck.model.evaluation import Evaluation, check_size
from rungcheck.model.task import Task
from rungcheck.readers.assembly.counts import Counting, Scale, contradiction, is_assumed
from rungcheck.readers.assembly.findings import Counted, Findings, Share, entry_of, places
from rungcheck.readers.assembly.merging import merged, named_by_paths
from rungcheck.readers.assembly.summaries import check_summaries, split_summaries
from rungcheck.readers.assembly.totals import task_places
from rungcheck.readers.assembly.unfinished import find_gaps
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.names import UNNAMED
from rungcheck.readers.options import Options, column_option
from rungcheck.readers.rows import Fault, Tally

_MOST_NOTES = 12


def evaluation_of(
    policy: str | None,
    shares: Sequence[Share],
    scales: Mapping[int, Scale],
    options: Options,
    shared: Ledger,
) -> tuple[Evaluation, Ledger]:
    """The evaluation, and the fates of its rows. `shared` has those of the files and columns."""
    findings = Findings()
    results, summaries = split_summaries(shares)
    counted = [_counted(share, scales[id(share.part)], options, findings) for share in results]
    size = sum(own.trials for own in counted)
    check_size(0, size)
    if not size:
        where = places([share.part.source for share in shares])
        whose = f" of {policy!r}" if policy and any(share.rows for share in shares) else ""
        raise InputError(f"{where}: no trials{whose}; give the results of a run that has some")
    counted = named_by_paths(counted, options)
    _refuse_headline(counted)
    check_summaries(summaries, counted, options, findings)
    tasks = merged(counted)
    check_size(len(tasks), size)
    find_gaps(counted, findings)
    if gaps := list(dict.fromkeys(findings.gaps)):
        if not options.allow_incomplete:
            raise InputError(
                f"{'; '.join(gaps[:3])}. Finish the run, or score what there is with "
                + option("allow_incomplete")
            )
        findings.caveats.add("incomplete")
        findings.notes += gaps
    if options.trials is not None and "trials_assumed" not in findings.caveats:
        findings.notes.append(
            f"{option('trials', None)} was not used, as the results have their own counts"
        )
    if any(map(attrgetter("details"), tasks)) or set(map(attrgetter("stated_score"), tasks)) != {
        None
    }:
        _check_starts(tasks, findings)
        tasks = _scored_throughout(tasks, options, findings)
    if options.out_of and tasks[0].mean_score is None:
        findings.notes.append(
            f"{option('out_of', None)} was not used; name the scores with {column_option('score')}"
        )
    notes = list(dict.fromkeys(findings.notes))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES - 1 :] = [f"and {len(notes) - _MOST_NOTES + 1:,} more notes"]
    evaluation = Evaluation(
        tasks=tuple(tasks),
        policy=policy,
        caveats=tuple(findings.caveats),
        ignored=tuple(sorted(options.ignore.matched)),
        reading=_in_one_line(counted, findings.ledger, shared),
        unread_times=next(filter(None, (own.part.unread_times for own in counted)), None),
        notes=tuple(notes),
    )
    return evaluation, findings.ledger


def _counted(share: Share, scale: Scale, options: Options, findings: Findings) -> Counted:
    """The rows that are tasks, each with its counts. Any that cannot be counted is refused."""
    part, rows = share
    check_size(0 if any(row.run for row in rows[:1]) else len(rows) - 1000, 0)
    results = list(map(attrgetter("result"), rows))
    packed = set(map(type, results)) <= {Task}
    if not packed:
        results = list(map(Counting(part, rows, scale, options), rows))
    kept = task_places(share, results, options, findings)
    findings.notes += (f"{part.source}: {note}" for note in part.notes)
    for place in () if packed else kept:
        row, result = rows[place], results[place]
        if isinstance(result, Fault):
            raise part.refusal(row.line, result.cause)
        if result is None:
            whose = f" by {row.policy!r}" if row.policy else ""
            findings.gaps.append(str(part.refusal(row.line, f"{row.task!r} was not run{whose}")))
            findings.ledger.ignored.append(entry_of(part, row, f"not run{whose}"))
        elif isinstance(tally := row.result, Tally) and isinstance(result, Task):
            if is_assumed(tally):
                findings.caveats.add("trials_assumed")
            if tally.rate and contradiction(tally, result):
                said = f"it gives {row.task!r} as both {result.successes}/{result.trials} and "
                said += f"{tally.rate}; the counts are what is scored"
                findings.caveat("total_differs", str(part.refusal(row.line, said)))
    if not packed or len(kept) < len(rows):
        kept = [place for place in kept if results[place] is not None]
        rows, results = [rows[place] for place in kept], [results[place] for place in kept]
    tasks = cast("list[Task]", results)
    if solved := [row.task for row in rows if row.solved_at_start]:
        said = f"some trials of {listed(solved, 3)} were solved before the policy acted"
        findings.caveat("solved_at_start", f"{part.source}: {said}")
    trials = sum(map(attrgetter("trials"), tasks))
    amount = f"{trials:,} trials" if part.by_trial else f"{len(rows):,} results"
    whose = f" of {rows[0].policy!r}" if rows and rows[0].policy else ""
    findings.ledger.used.append(Entry(part.source, "rows", amount, f"what is scored{whose}"))
    return Counted(part, rows, tasks, trials)


def _refuse_headline(counted: Sequence[Counted]) -> None:
    """A bare rate may be a mean over tasks, which no count of trials makes into a task."""
    for part, rows, *_ in counted:
        for row in rows[:1]:
            tally = row.result
            bare = isinstance(tally, Tally) and not tally.successes and not tally.trials
            if bare and isinstance(tally, Tally) and row.task == UNNAMED and not part.one_task:
                raise part.refusal(
                    row.line,
                    "a headline figure, which may be a mean over tasks; give a row for each task "
                    f"or, if it is one task's rate, say {column_option('rate', tally.column)}",
                )


def _check_starts(tasks: Sequence[Task], findings: Findings) -> None:
    for task in tasks:
        starts = [start for start in task.detail("start") or () if start]
        if len(set(starts)) < len(starts):
            said = f"the {len(starts):,} trials of {task.name!r} have {len(set(starts)):,} starts"
            findings.caveat("repeated_starts", said)
            return


def _scored_throughout(tasks: list[Task], options: Options, findings: Findings) -> list[Task]:
    """Scores are kept only if every trial has one, since a mean of some would mislead."""

    def is_scored(task: Task) -> bool:
        column = task.detail("score")
        if column is None:
            return task.stated_score is not None or not task.trials
        return "\n\n" not in f"\n{column.lines}\n"

    unscored = next((task for task in tasks if not is_scored(task)), None)
    if not unscored or not any(t.detail("score") or t.stated_score is not None for t in tasks):
        return tasks
    cause = f"some trials of {unscored.name!r} have no score"
    if options.columns.get("score"):
        raise InputError(f"{cause}; fill them in, or say {column_option('score', '')}")
    findings.ledger.ignored.append(Entry("", "column", "score", cause))
    return [
        task._replace(stated_score=None, details=tuple(d for d in task.details if d[0] != "score"))
        for task in tasks
    ]


def _in_one_line(counted: Sequence[Counted], own: Ledger, shared: Ledger) -> str:
    ways = list(dict.fromkeys(one.part.how for one in counted))
    sources = len({one.part.source for one in counted})
    pieces = [(f"{sources:,} files: " if sources > 1 else "") + "; ".join(ways[:2])]
    fates = {"totals": own.totals + shared.totals, "left out": own.ignored + shared.ignored}
    for fate, entries in fates.items():
        if names := list(dict.fromkeys(entry.name[:60] for entry in entries[:10_000])):
            pieces.append(f"{fate}: {listed(names, 5)}")
    return "; ".join(pieces)
