"""LeRobot's `eval_info.json`, in its layouts before and since version 0.4."""

from collections import Counter
from pathlib import Path
from typing import Any

from rungcheck.model.errors import InputError
from rungcheck.model.task import Task
from rungcheck.readers.figures import FLOAT_PLACES, disagreement
from rungcheck.readers.found import Offer, Part
from rungcheck.readers.names import UNNAMED, numbered
from rungcheck.readers.outcomes import succeeded
from rungcheck.readers.text import laid_out_as
from rungcheck.readers.trials import logged_task


def offers(path: Path, info: dict[str, Any]) -> list[Offer]:
    """The file's one policy, which it does not name."""
    with laid_out_as("LeRobot", path):
        if "per_task" in info:
            tasks, stated = list(map(_task, info["per_task"])), info.get("overall") or {}
        else:
            tasks, stated = [_only_task(info["per_episode"])], info["aggregated"] or {}
        for name, times in Counter(task.name for task in tasks).most_common(1):
            if times > 1:
                raise InputError(f"task {name!r} stands twice in per_task; keep one run of it")
        rate = f"{stated.get('pc_success')}%"
        part = Part(tasks, disagreement("pc_success", rate, tasks, FLOAT_PLACES), suite=True)
        trials = sum(task.trials for task in tasks)
        if trials < stated.get("n_episodes", 0):
            part.unfinished = f"it lists {trials} of its {stated['n_episodes']} episodes"
    if not any(task.successes for task in tasks):
        part.notes.append("every trial failed, as they also do if the env reports no is_success")
    return [Offer(str(path), None, lambda: part)]


def _task(entry: dict[str, Any]) -> Task:
    name = numbered(entry["task_group"], entry["task_id"])
    flags = entry["metrics"]["successes"]
    if not isinstance(flags, list):
        raise TypeError
    outcomes = [succeeded(flag, f"task {name}") for flag in flags]
    return logged_task(name, outcomes, range(len(outcomes)), family=entry["task_group"] or None)


def _only_task(episodes: list[dict[str, Any]]) -> Task:
    outcomes = [succeeded(one["success"], f"episode {one['episode_ix']}") for one in episodes]
    seeds = [one.get("seed") for one in episodes]
    seeded = None not in seeds and len(set(seeds)) == len(seeds)
    return logged_task(UNNAMED, outcomes, seeds if seeded else (e["episode_ix"] for e in episodes))
