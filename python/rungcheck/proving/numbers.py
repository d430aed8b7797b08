"""Claims and judgements as the bridge's numbers. No name or other text goes further."""

from rungcheck.model.attestations import FACTS
from rungcheck.model.bars import BARS
from rungcheck.model.claim import Claim
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.judgement import Judgement
from rungcheck.model.task import Task
from rungcheck_bridge.blocks import Data, Row
from rungcheck_bridge.statement import Bars, Figures, Statement, Verdict

_VERDICTS = {
    "solved": Verdict.solved,
    "unattested": Verdict.unattested,
    "not_solved": Verdict.notSolved,
}


def row_of(task: Task) -> Row:
    """A task's outcomes as the bits of a number, or else its count."""
    if task.outcomes is None:
        return task.trials, False, task.successes
    return task.trials, True, int(task.outcomes[::-1] or "0", 2)


def data_of(evaluation: Evaluation, name: str = "data") -> Data:
    """The results, with a row for each task in order."""
    return Data(list(map(row_of, evaluation.tasks)), name)


def statement_of(claim: Claim) -> Statement:
    """The claim's terms. None of them holds a figure that the scorer worked out."""
    bars, rung = claim.bars, claim.bars.rung
    custom = Bars(bars.min_mean, bars.min_rate, bars.min_trials, bars.min_tasks)
    said = tuple(getattr(claim.attestations, fact) for fact in FACTS)
    return Statement(data_of(claim.evaluation), custom if rung is None else rung, said)


def figures_of(judgement: Judgement) -> Figures:
    """The scorer's side of the comparison."""
    return Figures(
        verdict=_VERDICTS[judgement.verdict],
        met=tuple(bar not in judgement.failed for bar in BARS),
        highest_rung=judgement.highest_rung,
        mean_rate=judgement.mean_rate,
        tasks=judgement.tasks,
        counts=tuple(task.successes for task in judgement.claim.evaluation.tasks),
    )
