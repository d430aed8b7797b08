"""A claim: everything that a verdict depends on, checked to be consistent."""

from typing import Self

from pydantic import InstanceOf, model_validator

from rungcheck_scoring.attestations import Attestations
from rungcheck_scoring.bars import Thresholds
from rungcheck_scoring.evaluation import Evaluation
from rungcheck_scoring.frozen import Frozen


class Claim(Frozen):
    """An evaluation, the bars it is held to, and what its host says."""

    evaluation: InstanceOf[Evaluation]
    bars: InstanceOf[Thresholds]
    attestations: InstanceOf[Attestations]

    @model_validator(mode="after")
    def _log_allows_testimony(self) -> Self:
        if self.attestations.no_human_assistance:
            assisted = sum(task.assisted for task in self.evaluation.tasks)
            if assisted:
                raise ValueError(
                    f"no-human-assistance cannot be attested: the log marks {assisted:,} of its "
                    "trials as assisted; leave that fact out, or deny it"
                )
        return self
