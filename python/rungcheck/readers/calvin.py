"""CALVIN's `results.json`, in which each epoch is a policy."""

from functools import partial
from pathlib import Path
from typing import Any

from rungcheck.model.evaluation import Evaluation
from rungcheck.readers.figures import disagreement, whole
from rungcheck.readers.found import Offer, Part
from rungcheck.readers.text import laid_out_as


def offers(path: Path, epochs: dict[str, Any]) -> list[Offer]:
    """Each epoch's counts by task."""
    named = list(epochs) != ["null"]
    return [
        Offer(str(path), epoch if named else None, partial(_part, path, results))
        for epoch, results in epochs.items()
    ]


def _part(path: Path, results: dict[str, Any]) -> Part:
    with laid_out_as("CALVIN", path):
        counts = {
            name: (whole(n["success"], name), whole(n["total"], name))
            for name, n in results["task_info"].items()
        }
        tasks = list(Evaluation.from_counts(counts).tasks)
        notes = ["these are CALVIN's rates by task, whose mean is not its five-in-a-row rate"]
        if chains := results.get("chain_sr"):
            # A chain has a success for each step it passed, and one failure unless it passed all.
            shares = list(map(float, chains.values()))
            passed = sum(shares)
            pooled = passed / (passed + 1 - min(shares))
            notes += disagreement("the pooled rate (through chain_sr)", f"{pooled:.3f}", tasks)
    return Part(tasks, notes)
