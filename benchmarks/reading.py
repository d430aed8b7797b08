"""Each reader at a usual size and at ten times that, and ten million trials against pandas."""

import os
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

import polars as pl
from measure import RUNGCHECK, call, process, shown, table

from readers.writers import FORMATS
from rungcheck.readers import read

TRIALS = 10**7
PANDAS = (
    "import sys, pandas; rates = pandas.read_csv(sys.argv[1]).groupby('task')['success'].mean();"
    "print(rates.mean(), rates.min())"
)
SHAPES = {
    "100,000 × 100": (100_000, "grouped"),
    "50 × 200,000, True/False": (50, "words"),
    "1 × 10,000,000": (1, "grouped"),
    "100,000 × 100, interleaved": (100_000, "interleaved"),
    "100,000 × 100, shuffled": (100_000, "shuffled"),
}


def main():
    table("Readers", ("Format", "50 × 50", "500 × 50", "Growth"), map(growth, FORMATS))
    header = "Tasks × trials", "`rungcheck score`", "pandas", "Speed-up", "Memory", "pandas' memory"
    table("Ten million trials in a CSV", header, map(against_pandas, SHAPES))


def growth(label):
    form, rng, times = FORMATS[label], random.Random(0), []
    for tasks in 50, 500:
        logs = {f"task {i}": [rng.random() < 0.9 for _ in range(50)] for i in range(tasks)}
        with tempfile.TemporaryDirectory() as folder:
            source = form.write(Path(folder), logs)
            times.append(call(partial(read, source, trials=50 if form.needs_trials else None), 3))
    return label, *map(shown, times), f"{times[1] / times[0]:.1f}×"


def against_pandas(label):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trials.csv")
        large_log(*SHAPES[label]).write_csv(path)
        os.sync()  # writing it back to disk would take a core from whichever runs first
        commands = (RUNGCHECK, "score", path), (sys.executable, "-c", PANDAS, path)
        # In turns, so that a slow spell of the machine falls on both.
        turns = [[process(*command) for command in commands] for _ in range(7)]
    ours, theirs = (sorted(runs)[3] for runs in zip(*turns, strict=True))
    memory = (f"{cost.megabytes:.0f} MB" for cost in (ours, theirs))
    ratio = f"{theirs.seconds / ours.seconds:.1f}×"
    return label, shown(ours.seconds), shown(theirs.seconds), ratio, *memory


def large_log(tasks, style):
    row = pl.int_range(TRIALS)
    row = row.shuffle(0) if style == "shuffled" else row
    each = TRIALS // tasks
    task, trial = (
        (row % tasks, row // tasks) if style == "interleaved" else (row // each, row % each)
    )
    won = (row.hash(0) % 10 > 0).cast(pl.Int8)
    success = won.replace_strict({0: "False", 1: "True"}) if style == "words" else won
    return pl.select(task=pl.format("task_{}", task), trial=trial, success=success)
