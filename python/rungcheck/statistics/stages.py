"""Where trials fail: the funnel of stages, and the kinds of failure."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from rungcheck.model.evaluation import Evaluation
from rungcheck.model.task import Detail


@dataclass(frozen=True)
class Stage:
    """How many trials got at least this far, and their share of those at the stage before."""

    name: str
    reached: int
    conditional_rate: Fraction | None


def failures_by(evaluation: Evaluation, kind: Detail) -> dict[str, int]:
    """How many failed trials have each value of a column, commonest first; "" is a blank."""
    found: Counter[str] = Counter()
    for task in evaluation.tasks_with(kind):
        cells = zip(task.outcomes or "", task.detail(kind) or (), strict=True)
        found.update(cell for outcome, cell in cells if outcome == "0")
    return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))


def funnel(evaluation: Evaluation) -> tuple[Stage, ...]:
    """The funnel over the tasks that log a stage. Empty unless every failure's stage is a number.

    Names give no order, and a blank gives no place. A success has passed every stage.
    """
    staged = evaluation.tasks_with("stage")
    if not staged:
        return ()
    stops: Counter[int] = Counter()
    for cell, count in failures_by(evaluation, "stage").items():
        if (number := _number(cell)) is None:
            return ()
        stops[number] += count
    logged = {_number(cell) for task in staged for cell in set(task.detail("stage") or ())}
    successes = sum(task.successes for task in staged)
    before = reached = successes + stops.total()
    stages = [Stage("started", reached, None)]
    for number in sorted(n for n in logged if n is not None):
        if number:
            stages.append(Stage(f"stage {number}", reached, _share(reached, before)))
        before, reached = reached, reached - stops[number]
    if successes < before or len(stages) == 1:
        stages.append(Stage("succeeded", successes, _share(successes, before)))
    return tuple(stages)


def _number(cell: str) -> int | None:
    digits = cell.removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None


def _share(part: int, whole: int) -> Fraction | None:
    return Fraction(part, whole) if whole else None
