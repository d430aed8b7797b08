"""Comparing an evaluation's tasks, trajectories, objects and scenes with the training data's."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process

from rungcheck.model.canonical import digest
from rungcheck.model.errors import InputError
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.finding import Axis, AxisFinding, Leakage, NearMatch
from rungcheck.model.protocol import Protocol
from rungcheck.readers.matching import instruction_by_number
from rungcheck.readers.names import instruction_of
from rungcheck.readers.training import read_training

NEAR = 80
"""The least similarity, out of 100, that is listed for a person to judge."""
MAX_PAIRS = 10**10
_PAIRS_AT_ONCE = 1 << 25


def check_leakage(
    evaluation: Evaluation, protocol: Protocol | None, path: str | os.PathLike[str]
) -> Leakage:
    """Look for what the evaluation and the training set at `path` have in common."""
    training = read_training(Path(path))
    training["task"] = {name for name in training.get("task", ()) if not _is_number(name)}
    axes: dict[Axis, AxisFinding] = {}
    near: list[NearMatch] = []
    for axis, names in training.items():
        if axis == "task":
            ours = _task_texts(evaluation, protocol)
        else:
            cells = {
                cell for task in evaluation.tasks_with(axis) for cell in task.detail(axis) or ()
            }
            ours = {cell: [cell] for cell in sorted(cells) if cell}
        if not (seen := set(map(_spelling, names)) - {""}) or (axis != "task" and not ours):
            continue
        overlap = {name for name, texts in ours.items() if seen.intersection(map(_spelling, texts))}
        axes[axis] = AxisFinding(compared=len(ours), overlap=tuple(sorted(overlap)))
        if axis == "task":
            unmatched = {name: texts for name, texts in ours.items() if name not in overlap}
            near += _near_matches(unmatched, sorted(names))
    listing = {axis: sorted(names) for axis, names in training.items() if names}
    return Leakage(training_digest=digest(listing), axes=axes, near_matches=tuple(near))


def _task_texts(evaluation: Evaluation, protocol: Protocol | None) -> dict[str, list[str]]:
    """Each task's wordings: the protocol's, its name, that less a suite, and any others."""
    planned = {task.name: task.text for task in protocol.tasks} if protocol else {}
    found = {}
    for task in evaluation.tasks:
        words = instruction_of(task.name) or ""
        others = *sorted(task.texts), instruction_by_number(task) or ""
        texts = planned.get(task.name) or "", words, words.rpartition("/")[2], *others
        if usable := [text for text in texts if not _is_number(text)]:
            found[task.name] = usable
    return found


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def _spelling(text: str) -> str:
    """Text without its case, punctuation and spacing. Separate numbers stay separate."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(_words(text)))


def _is_number(text: str) -> bool:
    return re.fullmatch(r"(task)?[\d ]*", _spelling(text)) is not None


def _near_matches(tasks: dict[str, list[str]], training: list[str]) -> Iterator[NearMatch]:
    """Each task's closest training instruction, whatever its articles and word order."""

    def bag(text: str) -> str:
        return " ".join(sorted(word for word in _words(text) if word not in ("a", "an", "the")))

    wordings = [(name, own) for name in tasks for own in dict.fromkeys(map(bag, tasks[name]))]
    if len(wordings) * len(training) > MAX_PAIRS:
        raise InputError(
            f"{len(wordings):,} tasks against {len(training):,} training instructions is past the "
            f"limit of {MAX_PAIRS:,} pairs"
        )
    theirs, found = list(map(bag, training)), set()
    step = max(1, _PAIRS_AT_ONCE // len(training))
    for start in range(0, len(wordings), step):
        names, ours = zip(*wordings[start : start + step], strict=True)
        scores = process.cdist(
            ours, theirs, scorer=fuzz.ratio, score_cutoff=NEAR, dtype=np.uint8, workers=-1
        )
        for name, row in zip(names, scores, strict=True):
            if name not in found and row.any():
                found.add(name)
                yield NearMatch(task=name, training=training[int(row.argmax())])
