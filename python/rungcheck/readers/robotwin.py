"""RoboTwin's result folders, where the path names the task, and its leaderboard's JSON."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rungcheck.model.errors import InputError, listed
from rungcheck.model.task import Task
from rungcheck.readers.content import kind_of
from rungcheck.readers.figures import FLOAT_PLACES, NO_TRIAL_COUNT, Figure
from rungcheck.readers.found import Offer, Options, Part, refusal
from rungcheck.readers.text import laid_out_as, open_text

_PATH = "TASK/POLICY/CONFIG/CHECKPOINT/TIME/_result.txt"


class _Run(NamedTuple):
    file: Path
    task: str
    policy: str
    """With its configuration: clean and randomised runs are two evaluations."""
    checkpoint: str


def offers(source: Path, files: Sequence[Path], options: Options) -> list[Offer]:
    """A policy for each configuration, and for each checkpoint where a task has several."""
    policies: defaultdict[str, list[_Run]] = defaultdict(list)
    for file in files:
        if not (run := _run(file)):
            raise refusal(file, None, f"its path does not name its task; keep it as {_PATH}")
        policies[run.policy].append(run)
    for policy, runs in list(policies.items()):
        if len({(run.task, run.checkpoint) for run in runs}) > len({run.task for run in runs}):
            for run in policies.pop(policy):
                policies[f"{policy}/{run.checkpoint}"].append(run)
    begun = [run for video in source.rglob("episode0.mp4") if (run := _run(video))]
    return [
        Offer(str(source), policy, partial(_part, runs, begun, options.trials))
        for policy, runs in policies.items()
    ]


def _run(file: Path) -> _Run | None:
    folders = file.resolve().parent.parts[1:]
    if not folders or not re.match(r"\d{4}-?\d\d-?\d\d", folders[-1]):
        return None
    # A checkpoint's name can hold slashes, so RoboTwin's own root is the surer landmark.
    roots = [i for i, name in enumerate(folders[:-5]) if name == "eval_result"]
    folders = folders[roots[-1] + 1 :] if roots else folders[-5:]
    if len(folders) < 5 or "eval_result" in folders:
        return None
    return _Run(file, folders[0], f"{folders[1]}/{folders[2]}", "/".join(folders[3:-1]))


def _part(runs: Sequence[_Run], begun: Sequence[_Run], trials: int | None) -> Part:
    part = Part([])
    files: dict[str, Path] = {}
    for file, task, _, _ in runs:
        if files.setdefault(task, file) != file:
            raise refusal(file, None, f"task {task!r} is also in {files[task]}; give one run of it")
        kind_of(file)
        with open_text(file) as text:
            lines = [line.strip() for line in text]
        rates = [(i, rate) for i, line in enumerate(lines, 1) if (rate := Figure.of(line))]
        if len(rates) != 1:
            raise refusal(
                file, None, f"has {len(rates)} rates, where RoboTwin writes one; rerun it"
            )
        [(line, rate)] = rates
        stated = re.search(r"(?m)^Episodes: *(\d{1,8})$", "\n".join(lines))
        count = int(stated[1]) if stated else trials
        part.trials_assumed |= not stated
        try:
            if count is None:
                raise InputError(NO_TRIAL_COUNT)
            successes = rate.successes(100 if rate.percent else 1, count, FLOAT_PLACES)
        except InputError as error:
            raise refusal(file, line, str(error)) from None
        part.tasks.append(Task(name=task, successes=successes, trials=count))
    if len(checkpoints := sorted({run.checkpoint for run in runs})) > 1:
        part.notes.append(f"its tasks ran on different checkpoints: {listed(checkpoints)}")
    if lost := {run.task for run in begun if run.policy == runs[0].policy} - files.keys():
        part.unfinished = f"it has videos but no result for {listed(sorted(lost))}"
    return part


def leaderboard(path: Path, board: dict[str, Any], options: Options) -> list[Offer]:
    """Two policies for each entry, `NAME Easy` and `NAME Hard`, read as a table of percentages."""
    from rungcheck.readers.tables import record_offers

    with laid_out_as("RoboTwin leaderboard", path):
        protocol = re.match(r"(\d+) trials", board.get("board", {}).get("eval_protocol", ""))
        names = [entry["name"] for entry in board["entries"]]
        rows = []
        for entry in board["entries"]:
            name = entry["name"] if names.count(entry["name"]) == 1 else entry["id"]
            for level in "easy", "hard":
                shared = {"policy": f"{name} {level.title()}"}
                shared |= {"trials": protocol[1]} if protocol else {}
                rates = zip(board["tasks"], entry[level], strict=True)
                for task, rate in *rates, ("Average", entry.get(f"{level}_mean")):
                    rows.append(shared | {"task": task, "success %": rate})
    return record_offers(path, [(1, rows)], options)
