"""Synthetic files in each format, written from its description, for tests and benchmarks.

A writer takes a folder and `logs`, each task's outcomes by its name, and returns what to read.
"""

import csv
import json
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import polars as pl
import xlsxwriter
import yaml


class Format(NamedTuple):
    write: Callable
    name: Callable = lambda number, text: text
    """The name that the reader gives a task, from its place and its text."""
    per_trial: bool = True
    needs_trials: bool = False


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def trial_rows(logs):
    rows = [(task, i, int(won)) for task, log in logs.items() for i, won in enumerate(log)]
    return [("task", "trial", "success"), *rows]


def count_rows(logs):
    rows = [(task, sum(log), len(log)) for task, log in logs.items()]
    return [("task", "successes", "trials"), *rows]


def delimited(folder, logs, rows=trial_rows, separator=",", encoding="utf-8"):
    path = folder / "results.csv"
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows(rows(logs))
    return path


def frame(logs):
    header, *rows = trial_rows(logs)
    return pl.DataFrame(rows, schema=header, orient="row")


def parquet(folder, logs):
    frame(logs).write_parquet(folder / "results.parquet")
    return folder / "results.parquet"


def workbook(folder, logs):
    with xlsxwriter.Workbook(folder / "results.xlsx", {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Synthetic results")
        for number, row in enumerate(trial_rows(logs), 2):
            sheet.write_row(number, 0, row)
    return folder / "results.xlsx"


def json_lines(path, records):
    return save(path, "".join(json.dumps(record) + "\n" for record in records))


def records(folder, logs):
    return json_lines(folder / "results.jsonl", frame(logs).to_dicts())


def markdown(folder, logs, cell=lambda log: f"{sum(log)}/{len(log)}"):
    rows = "".join(f"| {task} | **{cell(log)}** |\n" for task, log in logs.items())
    return save(folder / "results.md", f"# Synthetic\n\n| Task | Ours |\n|:--|--:|\n{rows}")


def lerobot(folder, logs, group="kitchen"):
    tasks = [
        {"task_group": group, "task_id": i, "metrics": {"successes": log}}
        for i, log in enumerate(logs.values())
    ]
    return save(folder / "eval_info.json", json.dumps({"per_task": tasks[::-1], "overall": {}}))


def libero_lines(logs, suite="kitchen", prefix=""):
    yield f"{prefix}Task suite: {suite}\n"
    trials = successes = 0
    for task, log in logs.items():
        for episode, won in enumerate(log, 1):
            trials, successes = trials + 1, successes + won
            yield f"{prefix}\nTask: {task}\n{prefix}Starting episode {episode}...\n"
            yield f"{prefix}Success: {won}\n{prefix}# episodes completed so far: {trials}\n"
            yield f"{prefix}# successes: {successes} ({successes / trials:.1%})\n"
        yield f"{prefix}Current task success rate: {sum(log) / len(log)}\n"


def libero(folder, logs, **style):
    return save(folder / "EVAL.txt", "".join(libero_lines(logs, **style)))


def harness(folder, logs, shards=1):
    for shard in range(shards):
        tasks = [
            {
                "task": task,
                "episodes": [
                    {"episode_id": i, "metrics": {"success": log[i]}, "elapsed_sec": 1.5}
                    for i in range(shard, len(log), shards)
                ],
            }
            for task, log in logs.items()
        ]
        result = {"benchmark": "b", "tasks": tasks, "shard": {"id": shard, "total": shards}}
        save(folder / f"b_shard{shard}of{shards}.json", json.dumps(result))
    return folder


def calvin(folder, logs):
    counts = {task: {"success": sum(log), "total": len(log)} for task, log in logs.items()}
    return save(folder / "results.json", json.dumps({"null": {"task_info": counts}}))


def simpler(folder, logs):
    for number, log in enumerate(logs.values()):
        pose = folder / f"ckpt/scene/arm/Env{number}-v0_upright_True/rob_0_rgb_overlay_table"
        for i, won in enumerate(log):
            save(pose / f"{'success' if won else 'failure'}_obj_episode_{i:05}_held_True.mp4", "")
    return folder


def robotwin(folder, logs, config="demo_clean"):
    for number, log in enumerate(logs.values()):
        text = f"Timestamp: 2025-01-01\n\nInstruction Type: unseen\n\n{sum(log) / len(log)}"
        save(folder / f"task_{number}/ours/{config}/last/2025-01-01/_result.txt", text)
    return folder


def robolab(folder, logs):
    rows = (
        {"env_name": task, "task_name": task, "episode": i, "success": bool(won), "score": 0.5}
        for task, i, won in trial_rows(logs)[1:]
    )
    return json_lines(folder / "episode_results.jsonl", rows)


def arena(folder, logs):
    for number, (task, log) in enumerate(logs.items()):
        shared = {"env_id": 0, "seed": 42, "language_instruction": task}
        rows = (shared | {"episode_in_env": f"{i:05}", "success": won} for i, won in enumerate(log))
        json_lines(folder / f"run{number}/episode_results_rebuild0.jsonl", rows)
    return folder


def roboarena(folder, logs):
    for number, (task, _, won) in enumerate(trial_rows(logs)[1:]):
        policies = {"A": {"policy_name": "ours", "binary_success": won, "partial_success": 0.5}}
        session = yaml.safe_dump({"language_instruction": task, "policies": policies})
        save(folder / f"evaluation_sessions/s{number:06}/metadata.yaml", session)
    return folder


FORMATS = {
    "CSV, a row a trial": Format(delimited),
    "TSV in UTF-16": Format(partial(delimited, separator="\t", encoding="utf-16")),
    "CSV, a row a task": Format(partial(delimited, rows=count_rows), per_trial=False),
    "xlsx": Format(workbook),
    "Parquet": Format(parquet),
    "JSON Lines": Format(records),
    "Markdown, k/n": Format(markdown, per_trial=False),
    "Markdown, rates": Format(
        partial(markdown, cell=lambda log: f"{sum(log) / len(log):.2%}"),
        per_trial=False,
        needs_trials=True,
    ),
    "LeRobot": Format(lerobot, lambda number, _: f"kitchen/{number}"),
    "LIBERO": Format(libero, lambda number, text: f"kitchen/{number}: {text}"),
    "LIBERO, openpi": Format(
        partial(libero, prefix="INFO:root:"), lambda number, text: f"kitchen/{number}: {text}"
    ),
    "vla-evaluation-harness, 3 shards": Format(partial(harness, shards=3)),
    "CALVIN": Format(calvin, per_trial=False),
    "SimplerEnv": Format(simpler, lambda number, _: f"Env{number}-v0"),
    "RoboTwin": Format(robotwin, lambda n, _: f"task_{n}", per_trial=False, needs_trials=True),
    "RoboLab": Format(robolab),
    "Isaac Lab Arena": Format(arena),
    "RoboArena": Format(roboarena),
}
