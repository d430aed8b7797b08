"""From what the sources offer to one evaluation for each policy."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from rungcheck.model.errors import InputError, listed
from rungcheck.model.evaluation import Caveat, Evaluation, check_size
from rungcheck.model.task import MAX_TRIALS, Task
from rungcheck.readers.found import Offer, Options, Part
from rungcheck.readers.names import UNNAMED, tidy
from rungcheck.readers.trials import joined

SUITE_SIZES = {
    "libero_spatial": 10,
    "libero_object": 10,
    "libero_goal": 10,
    "libero_10": 10,
    "libero_90": 90,
    "libero_100": 100,
}

Parts = Sequence[tuple[str, Part]]
"""What was read, each with the source it came from."""


def read(
    *sources: object,
    policy: str | None = None,
    columns: Mapping[str, str] | None = None,
    success: str | Sequence[str] | None = None,
    trials: int | None = None,
    allow_incomplete: bool = False,
) -> Evaluation:
    """Read one policy's evaluation from files, folders, or pandas or polars frames.

    `policy` picks among the policies that the sources name, or labels results that name none.
    `columns` maps a role, such as "outcome", to a table's column, and `success` gives the codes
    that mean success. `trials` is each task's number of trials where a file gives only rates.
    An unfinished run is refused unless `allow_incomplete` is set.
    """
    with _collector_paused():
        offers = _offers(sources, columns, success, trials)
        policy = _chosen(offers, policy)
        chosen = [offer for offer in offers if offer.policy in (None, policy)]
        used = {offer.source for offer in chosen}
        unused = dict.fromkeys(offer.source for offer in offers if offer.source not in used)
        notes = [f"{source}: left out, as it has no results of {policy!r}" for source in unused]
        return _evaluation(chosen, policy, trials, allow_incomplete, notes)


def read_policies(
    *sources: object,
    columns: Mapping[str, str] | None = None,
    success: str | Sequence[str] | None = None,
    trials: int | None = None,
    allow_incomplete: bool = False,
) -> list[Evaluation]:
    """Read an evaluation for each policy that the sources hold, with the options of `read`."""
    with _collector_paused():
        policies: defaultdict[str | None, list[Offer]] = defaultdict(list)
        for offer in _offers(sources, columns, success, trials):
            policies[offer.policy].append(offer)
        if None in policies and len(policies) > 1:
            source = policies[None][0].source
            raise InputError(f"{source}: names no policy, while other inputs do; read it by itself")
        return [
            _evaluation(offers, policy, trials, allow_incomplete, [])
            for policy, offers in policies.items()
        ]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes many objects and no cycles, so looking for cycles only costs time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def _offers(
    sources: Sequence[object],
    columns: Mapping[str, str] | None,
    success: str | Sequence[str] | None,
    trials: int | None,
) -> list[Offer]:
    from rungcheck.readers.sources import offers_of

    if not sources:
        raise InputError("nothing to read; give a file, a folder or a data frame")
    if trials is not None and (type(trials) is not int or not 0 < trials <= MAX_TRIALS):
        raise InputError(f"--trials takes a whole number from 1 to {MAX_TRIALS:,}, not {trials!r}")
    codes = success if isinstance(success, list | tuple | set) else [success]
    options = Options(columns or {}, [str(code) for code in codes if code is not None], trials)
    return offers_of(sources, options)


def _chosen(offers: Sequence[Offer], wanted: str | None) -> str | None:
    names = list(dict.fromkeys(offer.policy for offer in offers if offer.policy is not None))
    where = _places([offer.source for offer in offers])
    if wanted is None and len(names) > 1:
        cause = f"{len(names)} policies, {listed(names, 20)}; choose one with --policy NAME"
        try:
            offers[0].load()
        except InputError as error:
            cause += f". Also, {error}"
        raise InputError(f"{where}: {cause}")
    if wanted is None or not names:
        return names[0] if names else wanted
    wanted = tidy(wanted)
    folded = wanted.casefold()
    matches = (
        [name for name in names if name == wanted]
        or [name for name in names if name.casefold() == folded]
        or [name for name in names if name.casefold().startswith(f"{folded}/")]
    )
    if len(matches) != 1:
        among = listed(matches or names, 20)
        raise InputError(
            f"{where}: no one policy is named {wanted!r}; give --policy one of {among}"
        )
    return matches[0]


def _evaluation(
    offers: Sequence[Offer],
    policy: str | None,
    trials: int | None,
    allow_incomplete: bool,
    notes: list[str],
) -> Evaluation:
    parts = []
    size = 0
    for offer in offers:
        part = offer.load()
        parts.append((offer.source, part))
        notes += (f"{offer.source}: {note}" for note in part.notes)
        size += sum(task.trials for task in part.tasks)
        check_size(len(part.tasks), size)
    if not size:
        where = _places([offer.source for offer in offers])
        raise InputError(f"{where}: no trials; give the results of a run that has some")
    tasks = parts[0][1].tasks if len(parts) == 1 else _merged(parts, notes)
    caveats: list[Caveat] = []
    if gaps := list(dict.fromkeys(_gaps(parts, tasks))):
        if not allow_incomplete:
            raise InputError(
                f"{'; '.join(gaps[:3])}. Finish the run, or score what there is with "
                "--allow-incomplete"
            )
        caveats.append("incomplete")
        notes += gaps
    if any(part.trials_assumed for _, part in parts):
        caveats.append("trials_assumed")
    elif trials is not None:
        notes.append("--trials was not used, as the results have their own counts")
    return Evaluation(tasks=tuple(tasks), policy=policy, caveats=tuple(caveats), notes=tuple(notes))


def _merged(parts: Parts, notes: list[str]) -> list[Task]:
    shards: defaultdict[str, list[tuple[str, Task]]] = defaultdict(list)
    aliases: dict[str, str] = {}
    labels = _labels([source for source, part in parts if _is_unnamed(part)])
    for source, part in parts:
        if shared := part.aliases & aliases.keys():
            alias = min(shared)
            raise InputError(
                f"{source}: the task {alias!r} is also in {aliases[alias]}; give one run of it"
            )
        aliases |= dict.fromkeys(part.aliases, source)
        for task in part.tasks:
            if task.name == UNNAMED and source in labels:
                task = Task(f"{UNNAMED} {labels[source]}", *task[1:])
                notes.append(f"{source}: names no task, so it is read as a task of its own")
            shards[task.name].append((source, task))
    tasks = []
    for pairs in shards.values():
        try:
            tasks.append(joined([task for _, task in pairs]) if pairs[1:] else pairs[0][1])
        except InputError as error:
            raise InputError(f"{_places([source for source, _ in pairs])}: {error}") from None
    return tasks


def _is_unnamed(part: Part) -> bool:
    return len(part.tasks) == 1 and part.tasks[0].name == UNNAMED


def _labels(sources: Sequence[str]) -> dict[str, str]:
    """The shortest ends of their paths that tell the sources apart."""
    paths = {source: source.replace("\\", "/").split("/") for source in sources}
    depth = 1
    while len({tuple(path[-depth:]) for path in paths.values()}) < len(
        {*map(tuple, paths.values())}
    ):
        depth += 1
    return {source: "/".join(path[-depth:]) for source, path in paths.items()}


def _gaps(parts: Parts, tasks: Sequence[Task]) -> Iterator[str]:
    """Each way in which the run shows itself to be unfinished."""
    whole = any(part.suite or part.planned_trials for _, part in parts)
    families = Counter(task.family for task in tasks) if whole else Counter()
    trials = {task.name: task.trials for task in tasks} if whole else {}
    runs: defaultdict[tuple[str, int], dict[int, str]] = defaultdict(dict)
    for source, part in parts:
        if part.shard:
            run, number, total = part.shard
            runs[run, total][number] = source
    for (_, total), found in runs.items():
        if len(found) < total:
            where = _places(list(found.values()))
            yield f"{where}: {total - len(found)} of the run's {total} shards are missing"
    for source, part in parts:
        if part.unfinished:
            yield f"{source}: {part.unfinished}"
            continue
        for family in sorted({task.family or "" for task in part.tasks} if part.suite else ()):
            if families[family] < (size := SUITE_SIZES.get(family, 0)):
                yield f"{source}: the run has {families[family]} of the {size} tasks of {family}"
        for task in part.tasks if part.planned_trials else ():
            if trials[task.name] < part.planned_trials:
                counts = f"{trials[task.name]} of its {part.planned_trials}"
                yield f"{source}: task {task.name!r} has {counts} trials"
                break


def _places(sources: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(sources))
    more = f" and {len(distinct) - 3} more" if len(distinct) > 3 else ""
    return ", ".join(distinct[:3]) + more
