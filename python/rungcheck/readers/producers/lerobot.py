"""LeRobot's `eval_info.json`, in its layouts before and since version 0.4."""

from typing import Any

from rungcheck.readers.files import File, laid_out_as
from rungcheck.readers.names import UNNAMED, numbered, tidy
from rungcheck.readers.options import Options
from rungcheck.readers.outcomes import succeeded
from rungcheck.readers.producers.stated import stated_total
from rungcheck.readers.rows import Part, Row
from rungcheck.readers.trials import logged_task


def parts(file: File, info: dict[str, Any], _: Options) -> list[Part]:
    """The file's one policy, which it does not name."""
    with laid_out_as("LeRobot", file.label):
        if info.get("per_task"):
            rows, stated = list(map(_task, info["per_task"])), info.get("overall") or {}
            how = "LeRobot's episodes, tasks named by group and id"
        else:
            rows, stated = [_only_task(info["per_episode"])], info["aggregated"] or {}
            how = "LeRobot's episodes of one task"
        failed = not any(getattr(row.result, "successes", 0) for row in rows)
        rows += stated_total("pc_success", stated.get("pc_success"), stated.get("n_episodes"), "%")
    notes = ["every trial failed, as they also do if the env reports no is_success"] * failed
    # The file is written once, at the end, so tasks that it lacks were left out by choice.
    return [Part(file.label, how, rows, produced=True, suite="chosen", notes=notes)]


def _task(entry: dict[str, Any]) -> Row:
    group = tidy(entry["task_group"])
    name, flags = numbered(group, entry["task_id"]), entry["metrics"]["successes"]
    if not isinstance(flags, list):
        raise TypeError
    outcomes = [succeeded(flag, f"task {name}") for flag in flags]
    return Row(name, logged_task(name, outcomes, range(len(outcomes))), family=group or None)


def _only_task(episodes: list[dict[str, Any]]) -> Row:
    outcomes = [succeeded(one["success"], f"episode {one['episode_ix']}") for one in episodes]
    seeds = [one.get("seed") for one in episodes]
    if None not in seeds and len(set(seeds)) == len(seeds):
        return Row(UNNAMED, logged_task(UNNAMED, outcomes, seeds))
    starts = ["" if seed is None else str(seed) for seed in seeds]
    ids = (one["episode_ix"] for one in episodes)
    return Row(UNNAMED, logged_task(UNNAMED, outcomes, ids, details={"start": starts}))
