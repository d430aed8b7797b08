"""The scores of the BEHAVIOR-1K challenge, in which a rollout that is missing is a failure."""

from typing import Any

from rungcheck.readers.files import File, laid_out_as
from rungcheck.readers.names import tidy
from rungcheck.readers.options import Options
from rungcheck.readers.rows import Part, Row, Tally
from rungcheck.readers.scores import scores_of


def parts(file: File, document: dict[str, Any], _: Options) -> list[Part]:
    """Each task's rate, and its mean partial credit."""
    with laid_out_as("BEHAVIOR-1K", file.label):
        by_task = document["per_task_scores"]
        credit = {task: str(score) for task, score in by_task.get("q_score", {}).items()}
        scores = scores_of(credit.values(), "q_score", None)
        rows = [
            Row(
                tidy(task),
                Tally(rate=str(rate), percent=False, score=scores.get(credit.get(task, ""))),
            )
            for task, rate in by_task["task_sr"].items()
        ]
        part = Part(file.label, "BEHAVIOR-1K's rates by task", rows, produced=True, unrounded=True)
        # The overall rate divides by the challenge's 50 tasks, whichever were run.
        overall = (document.get("overall_scores") or {}).get("task_sr")
        total = sum(by_task["task_sr"].values())
        if overall and round(total / overall) > len(rows):
            part.unfinished = (
                f"it has {len(rows)} of the {round(total / overall)} tasks that it averages"
            )
    return [part]
