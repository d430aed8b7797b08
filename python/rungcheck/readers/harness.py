"""The JSON of allenai's vla-evaluation-harness: both layouts, whole or in shards."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rungcheck.model.task import Task
from rungcheck.readers.figures import disagreement, seconds
from rungcheck.readers.found import Offer, Part
from rungcheck.readers.names import numbered, tidy
from rungcheck.readers.outcomes import succeeded
from rungcheck.readers.text import laid_out_as
from rungcheck.readers.trials import logged_task

_ROUNDED_TO = 4


@dataclass(frozen=True)
class _Result(Offer):
    run: tuple[Path, str]
    """The folder and the benchmark, which a merged file shares with its shards."""


def offers(path: Path, result: dict[str, Any]) -> list[Offer]:
    """The file's one policy, which it does not name."""
    with laid_out_as("vla-evaluation-harness", path):
        config = result.get("config") or {}
        suite = (config.get("params") or {}).get("suite")
        tasks = list(_tasks(result["tasks"], suite))
        stated = result.get("mean_success", result.get("overall_success_rate"))
        part = Part(tasks, disagreement("the success rate", stated, tasks, _ROUNDED_TO), suite=True)
        part.planned_trials = int(config.get("episodes_per_task") or 0)
        benchmark = f"{result.get('benchmark')} {suite}"
        if shard := result.get("shard"):
            part.shard = benchmark, int(shard["id"]), int(shard["total"])
        elif named := re.search(r"_shard(\d+)of(\d+)", path.name):
            part.shard = benchmark, int(named[1]), int(named[2])
        if missing := (result.get("merge_info") or {}).get("shards_missing"):
            part.unfinished = f"{len(missing)} of the run's shards are missing"
        elif result.get("partial"):
            part.unfinished = "the run is marked partial"
    return [_Result(str(path), None, lambda: part, (path.parent, benchmark))]


def without_merged_shards(found: list[Offer]) -> list[Offer]:
    """Leave out the shards that lie beside their merged file, which inherits their `partial`."""
    results = [offer for offer in found if isinstance(offer, _Result)]
    merged = {offer.run: offer.load() for offer in results if not offer.load().shard}
    spare = {offer.source: offer for offer in results if offer.run in merged and offer.load().shard}
    for offer in spare.values():
        if offer.load().unfinished:
            merged[offer.run].unfinished = f"its shard {offer.source} is marked partial"
    return [offer for offer in found if offer.source not in spare]


def _tasks(entries: list[dict[str, Any]], suite: str | None) -> Iterator[Task]:
    # The harness merges tasks that share their text; an episode's task_id tells them apart.
    texts: defaultdict[str, defaultdict[object, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        by_number = texts[tidy(entry["task"])]
        for episode in entry["episodes"]:
            by_number[episode.get("task_id")].append(episode)
    for text, by_number in texts.items():
        for number, episodes in (by_number or {None: []}).items():
            name = numbered(suite or "", number, text) if len(by_number) > 1 else text
            yield _task(name, episodes, suite)


def _task(name: str, episodes: list[dict[str, Any]], suite: str | None) -> Task:
    ids = [re.sub(r"(?s)^.*_ep(?=\d+$)", "", str(episode["episode_id"])) for episode in episodes]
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
        family=suite,
        crashed=sum(map(bool, reasons)),
        details={"duration": durations, "failure": reasons},
    )
