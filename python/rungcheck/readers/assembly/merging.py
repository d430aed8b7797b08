"""From counted rows to distinct tasks: names, spellings, shards and runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from rungcheck.model.column import Column
from rungcheck.model.errors import InputError, option
from rungcheck.model.frozen import MAX_NAME_LENGTH
from rungcheck.model.task import Task
from rungcheck.readers.assembly.findings import Counted, places
from rungcheck.readers.names import UNNAMED, are_repeats, distinguishing, natural, varying
from rungcheck.readers.options import Options, column_option
from rungcheck.readers.rows import Part, Row
from rungcheck.readers.trials import added, joined_runs, joined_shards

Placed = tuple[Part, Row, Task]

_REPEATS = "seed|run|rep|repeat|shard|part|ckpt|checkpoint|step|epoch|trial|episode|ep|rollout|copy"


def named_by_paths(counted: Sequence[Counted], options: Options) -> list[Counted]:
    """Give each of several inputs that name no task the name of its path."""
    by_run: defaultdict[str | None, list[int]] = defaultdict(list)
    for place, own in enumerate(counted):
        if own.rows and own.rows[0].task == UNNAMED:
            by_run[own.part.run].append(place)
    named = list(counted)
    some_named = any(own.rows and own.rows[0].task != UNNAMED for own in counted)
    for members in by_run.values():
        sources = [counted[place].part.source for place in members]
        if len(members) < 2 and not some_named:
            continue
        labels = varying(sources)
        doubtful = some_named or are_repeats(labels, _REPEATS)
        for place, end, label in zip(members, distinguishing(sources), labels, strict=True):
            part, rows, *_ = counted[place]
            if doubtful and not options.keep.match(end, label, part.source, UNNAMED):
                raise part.refusal(None, _doubt(end, some_named))
            name = label if part.named_by_path else f"{UNNAMED} {end}"
            rows = [row._replace(task=name, texts=(*row.texts, label)) for row in rows]
            named[place] = counted[place]._replace(rows=rows)
    return named


def _doubt(end: str, some_named: bool) -> str:
    if some_named:
        return (
            "names no task, while other inputs do; if it is a task of its own, say "
            f"{option('keep', end)}; to leave it out, say {option('ignore', end)}"
        )
    return (
        "names no task, and its path differs from another's only by a number; if the inputs "
        f"repeat one evaluation, say {option('runs')}; if each is a task of its own, say "
        f"{option('keep', UNNAMED)}"
    )


def merged(counted: Sequence[Counted]) -> list[Task]:
    """One task for each name."""
    if len(counted) > 1:
        counted = _apart_by_family(counted)
    names = [row.task for own in counted for row in own.rows]
    _check_names(counted, names)
    _refuse_shared_aliases(counted)
    _refuse_copies(counted)
    runs = {_run(own.part, row) for own in counted for row in own.rows if row.run or own.part.run}
    if len(set(names)) == len(names) and not (len(runs) > 1 and any(c.part.run for c in counted)):
        return [
            task
            if task.name is row.task and not row.family and not row.texts
            else Task._make((row.task, *task[1:4], row.family, *task[5:9], row.texts, *task[10:]))
            for own in counted
            for row, task in zip(own.rows, own.tasks, strict=True)
        ]
    by_name: defaultdict[str, list[Placed]] = defaultdict(list)
    for part, rows, tasks, _ in counted:
        for row, task in zip(rows, tasks, strict=True):
            by_name[row.task].append((part, row, task._replace(name=row.task)))
    return [_task(placed, len(runs) > 1) for placed in by_name.values()]


def _apart_by_family(counted: Sequence[Counted]) -> Sequence[Counted]:
    """Two suites, each in a file of its own, can use the same words for different tasks."""
    pairs = {(row.task, row.family) for own in counted for row in own.rows if row.family}
    shared = {name for name, times in Counter(name for name, _ in pairs).items() if times > 1}

    def renamed(row: Row) -> Row:
        is_shared = row.task in shared and row.family
        return row._replace(task=f"{row.family}/{row.task}") if is_shared else row

    if not shared or not all(own.part.produced for own in counted):
        return counted
    return [own._replace(rows=list(map(renamed, own.rows))) for own in counted]


def _run(part: Part, row: Row) -> str:
    return "/".join(filter(None, (part.run, row.run)))


def _task(placed: Sequence[Placed], repeated: bool) -> Task:
    part, first, _ = placed[0]
    by_run: defaultdict[str, list[Placed]] = defaultdict(list)
    for one in placed:
        by_run[_run(*one[:2]) if repeated else ""].append(one)
    if len({row.family for _, row, _ in placed}) > 1:
        cause = f"task {first.task!r} stands in two families; give the two tasks distinct names"
        raise InputError(f"{places([part.source for part, _, _ in placed])}: {cause}")
    runs = {name: _one_run(by_run[name]) for name in sorted(by_run, key=natural)}
    if "" in runs and len(runs) > 1:
        part, row, _ = by_run[""][0]
        raise part.refusal(row.line, f"task {row.task!r} names its run elsewhere; fill it in here")
    task = runs[""] if "" in runs else joined_runs(runs)
    texts = tuple(dict.fromkeys(text for _, row, _ in placed for text in row.texts))
    return task._replace(family=first.family, texts=texts)


def _one_run(placed: Sequence[Placed]) -> Task:
    """A task may stand in several places only as trials with distinct ids."""
    tasks = [task for _, _, task in placed]
    if len(tasks) == 1:
        return tasks[0]
    if len({own.variant for own, _, _ in placed} - {None}) > 1:
        tasks = [
            task._replace(trial_ids=Column.of(f"{own.variant}/{i}" for i in task.trial_ids))
            if task.trial_ids
            else task
            for own, _, task in placed
        ]
    (part, row, _), (other, again, _) = placed[:2]
    if all(own is part and own.pooled for own, _, _ in placed):
        return added(tasks)
    where = places([own.source for own, _, _ in placed])
    spare = f"; to leave one out, say {option('ignore', other.source)}" if other is not part else ""
    identified = all(task.trial_ids is not None or not task.trials for task in tasks)
    if identified and (other is not part or part.by_trial or not part.hand_kept):
        try:
            return joined_shards(tasks)
        except InputError as error:
            raise InputError(f"{where}: {error}{spare}") from None
    if other is part and part.hand_kept:
        joins = column_option("task", part.finer_tasks or "NAME+NAME")
        raise part.refusal(
            again.line,
            f"task {row.task!r} is also on {part.unit} {row.line}; keep one, or name the column "
            f"that tells the rows apart: {joins}, {column_option('policy')} or "
            f"{column_option('run')}; for a row a trial, say {column_option('outcome')}",
        )
    raise InputError(
        f"{where}: task {row.task!r} stands in more than one "
        "input, with no trial ids to tell its trials apart; give only one of them or, if they "
        f"are repeats with other seeds, say {option('runs')}{spare}"
    )


def _check_names(counted: Sequence[Counted], names: Sequence[str]) -> None:
    """Two spellings of one task would count as two tasks, and two tasks must not be merged."""

    def folded(text: str) -> str:
        return " ".join(text.casefold().split()).replace(".0\0", "\0")

    # All the names at once, since nearly always nothing is found.
    text = "\0".join(names) + "\0"
    plain = folded(text)
    distinct = plain == text or len(set(plain.split("\0"))) == len(set(text.split("\0")))
    families = {row.family or "" for own in counted for row in own.rows}
    if distinct and all(names) and max(map(len, (*names, *families)), default=0) <= MAX_NAME_LENGTH:
        return
    first: dict[str, str] = {}
    for part, rows, *_ in counted:
        for row in rows:
            if not row.task:
                raise part.refusal(row.line, "the task is blank; fill it in, or remove the row")
            if max(len(row.task), len(row.family or "")) > MAX_NAME_LENGTH:
                cause = f"a name is longer than {MAX_NAME_LENGTH:,} characters; shorten it"
                raise part.refusal(row.line, cause)
            other = first.setdefault(folded(f"{row.task}\0"), row.task)
            if other != row.task and not part.spelt_freely:
                raise part.refusal(
                    row.line,
                    f"{row.task!r} and {other!r} differ only in letter case, spacing or a final "
                    f".0; spell one task one way or, if they are two, say so with "
                    f"{column_option('task')}",
                )


def _refuse_shared_aliases(counted: Sequence[Counted]) -> None:
    seen: dict[tuple[str | None, str], Part] = {}
    for part, *_ in counted:
        for alias in sorted(part.aliases):
            if (other := seen.setdefault((part.run, alias), part)) is not part:
                raise part.refusal(
                    None,
                    f"the task {alias!r} is also in {other.source}; give one run of it or, if they "
                    f"are repeats with other seeds, say {option('runs')}",
                )


def _refuse_copies(counted: Sequence[Counted]) -> None:
    """A copy of a run would count its trials twice."""
    alike: defaultdict[object, list[Counted]] = defaultdict(list)
    for own in counted:
        if own.part.run is not None and own.rows:
            results = zip(own.rows, own.tasks, strict=True)
            alike[frozenset((row.task, *task[1:4]) for row, task in results)].append(own)
    for first, second in (pair for group in alike.values() for pair in combinations(group, 2)):
        if first.part.run == second.part.run:
            continue
        # Independent runs can agree by chance, but not trial by trial on many of each outcome.
        mixed = sum(min(t.successes, t.trials - t.successes) for t in first.tasks if t.outcomes)
        ours, theirs = first.part.content, second.part.content
        if mixed >= 5 or ours is None or theirs is None or ours() == theirs():
            raise second.part.refusal(
                None,
                f"is an identical copy of {first.part.source}, not another run; give only one",
            )
