"""Timing calls and whole processes, and the synthetic inputs that they run on."""

import random
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import rungcheck

RUNGCHECK = str(Path(sys.executable).with_name("rungcheck"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def call(work, repeats=1):
    """The median seconds of a call."""

    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


# A child starts with its parent's peak memory, so a small go-between starts the command.
_GO_BETWEEN = """\
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 1024))
sys.exit(bool(status))
"""


def process(*command, repeats=1, **options):
    """The median run of a command, and the peak memory of its largest process."""
    launch = [sys.executable, "-c", _GO_BETWEEN, *map(str, command)]
    runs = (subprocess.check_output(launch, **options).split() for _ in range(repeats))
    return sorted(Cost(*map(float, run)) for run in runs)[repeats // 2]


def evaluation(trial_counts, *, seed=0, identical=False):
    """Tasks with these trial counts, whose true rates are between 88% and 100%."""
    rng = random.Random(seed)

    def log(trials):
        if identical:
            return [1] * trials
        rate = rng.uniform(0.88, 1)
        return rng.choices((1, 0), (rate, 1 - rate), k=trials)

    return rungcheck.Evaluation.from_outcomes(
        {f"task {i}": log(trials) for i, trials in enumerate(trial_counts)}
    )


def write_trials(path, results):
    """Write an evaluation with a row for each trial."""
    with path.open("w") as file:
        file.write("task,trial,success\n")
        for task in results.tasks:
            file.writelines(f"{task.name},{j},{x}\n" for j, x in enumerate(task.outcomes))
    return path


def table(title, header, rows):
    """Print a Markdown table, a row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def shown(seconds):
    """A time with about three digits."""
    return f"{1000 * seconds:.3g} ms" if seconds < 0.1 else f"{seconds:.3g} s"
