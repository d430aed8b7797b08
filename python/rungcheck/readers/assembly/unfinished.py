"""The signs that a run was cut short, or covers only part of a benchmark's suite."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rungcheck.readers.assembly.findings import Counted, Findings, places
from rungcheck.readers.libero_tasks import SUITE_SIZES


def find_gaps(counted: Sequence[Counted], findings: Findings) -> None:
    """Record what each repeat of the evaluation lacks."""
    by_run: defaultdict[str | None, list[Counted]] = defaultdict(list)
    for own in counted:
        by_run[own.part.run].append(own)
    for members in by_run.values():
        _missing_shards(members, findings)
        _missing_trials(members, findings)
    if len(by_run) > 1:
        tasks = {run: {row.task for own in by_run[run] for row in own.rows} for run in by_run}
        every = set.union(*tasks.values())
        findings.gaps += (
            f"the run {run!r} lacks the task {min(every - own)!r}, which another has"
            for run, own in tasks.items()
            if own != every
        )


def _missing_shards(counted: Sequence[Counted], findings: Findings) -> None:
    found: defaultdict[tuple[str, int], dict[int, str]] = defaultdict(dict)
    for part, *_ in counted:
        if part.shard:
            name, number, total = part.shard
            found[name, total][number] = part.source
    for (_, total), sources in found.items():
        if len(sources) < total:
            where = places(list(sources.values()))
            findings.gaps.append(
                f"{where}: {total - len(sources)} of the run's {total} shards are missing"
            )


def _missing_trials(counted: Sequence[Counted], findings: Findings) -> None:
    trials: Counter[str] = Counter()
    members: defaultdict[str | None, set[str]] = defaultdict(set)
    if any(own.part.suite or own.part.planned_trials for own in counted):
        for own in counted:
            for row, task in zip(own.rows, own.tasks, strict=True):
                trials[row.task] += task.trials
                members[row.family].add(row.task)
    for part, rows, *_ in counted:
        if part.unfinished:
            findings.gaps.append(f"{part.source}: {part.unfinished}")
            continue
        for family in sorted({row.family or "" for row in rows} if part.suite else ()):
            if (present := len(members[family])) < (size := SUITE_SIZES.get(family, 0)):
                said = f"{part.source}: the run has {present} of the {size} tasks of {family}"
                if part.suite == "chosen":
                    findings.caveat("part_of_suite", said)
                else:
                    findings.gaps.append(said)
        for row in rows if part.planned_trials else ():
            if trials[row.task] < part.planned_trials:
                counts = f"{trials[row.task]} of its {part.planned_trials}"
                findings.gaps.append(f"{part.source}: task {row.task!r} has {counts} trials")
                break
