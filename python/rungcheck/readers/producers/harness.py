"""The JSON of allenai's vla-evaluation-harness: both layouts, whole or in shards."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rungcheck.model.errors import option
from rungcheck.model.task import Task
from rungcheck.readers.figures import seconds
from rungcheck.readers.files import File, laid_out_as
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.names import numbered, tidy
from rungcheck.readers.options import Options
from rungcheck.readers.outcomes import succeeded
from rungcheck.readers.producers.stated import stated_total
from rungcheck.readers.rows import Part, Row
from rungcheck.readers.trials import logged_task

_HOW = "vla-evaluation-harness's episodes, tasks named by their text"


@dataclass
class _Result(Part):
    benchmark: tuple[str, str] = "", ""
    """The folder and the benchmark, which a merged file shares with its shards."""


def parts(file: File, result: dict[str, Any], _: Options) -> list[Part]:
    """The file's one policy, which it does not name."""
    with laid_out_as("vla-evaluation-harness", file.label):
        config = result.get("config") or {}
        suite = tidy((config.get("params") or {}).get("suite")) or None
        # SimplerEnv's variants are files of one task, each with its episodes from 0.
        variant = re.fullmatch(r"Simpler\w*?Benchmark_(.+)", str(result.get("benchmark")))
        rows = list(_rows(result["tasks"], suite))
        chosen = config.get("tasks") or config.get("max_tasks")
        part = _Result(file.label, _HOW, rows, produced=True, suite="chosen" if chosen else "run")
        part.variant = variant[1] if variant else None
        part.planned_trials = int(config.get("episodes_per_task") or 0)
        benchmark = f"{result.get('benchmark')} {suite}"
        part.benchmark = os.path.dirname(file.path), benchmark  # noqa: PTH120
        if shard := result.get("shard"):
            part.shard = benchmark, int(shard["id"]), int(shard["total"])
        elif named := re.search(r"_shard(\d+)of(\d+)", file.name):
            part.shard = benchmark, int(named[1]), int(named[2])
        part.unfinished = _unfinished(result)
        # Its mean leaves out the episodes that have no metric.
        if not any(getattr(row.result, "crashed", 0) for row in rows):
            stated = result.get("mean_success", result.get("overall_success_rate"))
            rows += stated_total("the success rate", stated, result.get("num_episodes_total"))
    return [part]


def _unfinished(result: dict[str, Any]) -> str | None:
    episodes = (episode for task in result["tasks"] for episode in task["episodes"])
    if missing := (result.get("merge_info") or {}).get("shards_missing"):
        return f"{len(missing)} of the run's shards are missing"
    if any(episode.get("failure_reason") == "server_unreachable" for episode in episodes):
        return "the run ended when its server became unreachable"
    return "the run is marked partial" if result.get("partial") else None


def without_merged_shards(found: Sequence[Part], ledger: Ledger) -> list[Part]:
    """Leave out the shards that lie beside their merged file, if it has their every outcome."""
    results = [part for part in found if isinstance(part, _Result)]
    merged = {part.benchmark: part for part in results if not part.shard}
    spare = [part for part in results if part.shard and part.benchmark in merged]
    for shard in spare:
        whole = merged[shard.benchmark]
        if _outcomes(shard) - _outcomes(whole):
            raise whole.refusal(
                None,
                f"the merged file disagrees with its shard {shard.source}, so they are of "
                f"different runs; merge again, or say {option('ignore', whole.source)}",
            )
        if shard.unfinished:
            whole.unfinished = f"its shard {shard.source} is marked partial"
        ledger.used[:] = [entry for entry in ledger.used if entry.source != shard.source]
        ledger.totals.append(Entry(shard.source, "file", shard.source, f"is in {whole.source}"))
    return [part for part in found if not any(part is shard for shard in spare)]


def _outcomes(part: Part) -> Counter[tuple[str, str]]:
    tasks = (row.result for row in part.rows if isinstance(row.result, Task))
    return Counter(
        (task.name.split(": ")[-1], won) for task in tasks for won in task.outcomes or ""
    )


def _rows(entries: list[dict[str, Any]], suite: str | None) -> Iterator[Row]:
    # The harness merges tasks that share their text; an episode's task_id tells them apart.
    texts: defaultdict[str, defaultdict[object, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        by_number = texts[tidy(entry["task"])]
        for episode in entry["episodes"]:
            by_number[episode.get("task_id")].append(episode)
    for text, by_number in texts.items():
        for number, episodes in (by_number or {None: []}).items():
            name = numbered(suite or "", number, text) if len(by_number) > 1 else text
            worded = (e.get("instruction") or e.get("task_description") for e in episodes)
            wordings = tuple(dict.fromkeys(own for own in worded if isinstance(own, str)))
            yield Row(name, _task(name, episodes), family=suite, texts=wordings)


def _task(name: str, episodes: list[dict[str, Any]]) -> Task:
    ids = [re.sub(r"(?s)^.*_ep(?=\d+$)", "", str(episode["episode_id"])) for episode in episodes]
    # RoboTwin's episodes all have the id 0, and differ in their seed.
    if len(set(ids)) < len(ids) and all("seed" in episode for episode in episodes):
        ids = [str(episode["seed"]) for episode in episodes]
    reasons = [str(episode.get("failure_reason") or "") for episode in episodes]
    flags = ((e.get("metrics") or {}).get("success", e.get("success")) for e in episodes)
    outcomes = [
        not reason and succeeded(flag, f"task {name!r}, episode {trial}")
        for trial, reason, flag in zip(ids, reasons, flags, strict=True)
    ]
    durations = [seconds(episode.get("elapsed_sec")) for episode in episodes]
    return logged_task(
        name,
        outcomes,
        ids,
        crashed=sum(map(bool, reasons)),
        details={"duration": durations, "failure": reasons},
    )
