"""One policy's own figures in a comparison."""

from dataclasses import dataclass, field
from fractions import Fraction

from rungcheck.model.evaluation import Caveat, Evaluation, Run
from rungcheck.model.exact import to_json
from rungcheck.model.settings import Measure
from rungcheck.statistics.bounds.evidence import Ends, Evidence
from rungcheck.statistics.bounds.means import observed_mean, of_tasks
from rungcheck.statistics.bounds.units import Unit, by_family, unit_of
from rungcheck.statistics.bounds.work import check_work


@dataclass(frozen=True)
class FamilyMean:
    """The mean of what is measured over one family's tasks, and its interval."""

    name: str
    mean: Fraction
    interval: Ends
    evidence: Evidence = field(repr=False, compare=False)


@dataclass(frozen=True)
class Standing:
    """A policy's place. The data leave its true rank anywhere from `best_rank` to `worst_rank`.

    Each interval is for the true mean of what is measured, and alone has the comparison's level.
    """

    policy: str
    mean_rate: Fraction
    mean_score: Fraction | None
    interval: Ends
    method: str
    unit: Unit
    best_rank: int
    worst_rank: int
    rating: int | None
    """In an arena, the Bradley–Terry rating. It is not certified."""
    families: tuple[FamilyMean, ...]
    runs: tuple[Run, ...]
    caveats: tuple[Caveat, ...]
    evidence: Evidence = field(repr=False, compare=False)

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints, less those that the results do not give."""
        always = "policy", "mean_rate", "interval", "method", "unit", "best_rank", "worst_rank"
        found = {name: getattr(self, name) for name in (*always, "caveats", "runs")}
        found["families"] = [
            {"name": own.name, "mean": own.mean, "interval": own.interval} for own in self.families
        ]
        for name in "mean_score", "rating":
            if (value := getattr(self, name)) is not None:
                found[name] = value
        return {name: to_json(value) for name, value in found.items()}


def standing(
    policy: str,
    evaluation: Evaluation,
    alpha: Fraction,
    measure: Measure,
    ranks: tuple[int, int],
    rating: int | None,
) -> Standing:
    """Search for the policy's intervals."""
    tasks, members = evaluation.tasks, by_family(evaluation.tasks)
    whole = of_tasks(tasks, measure)
    parts = {name: of_tasks(own, measure) for name, own in members.items()}
    check_work(different := {whole, *parts.values()})
    ends = {evidence: evidence.interval(alpha) for evidence in different}
    return Standing(
        policy=policy,
        mean_rate=observed_mean(tasks, "success"),
        mean_score=evaluation.mean_score,
        interval=ends[whole],
        method=whole.method,
        unit=unit_of(tasks, measure),
        best_rank=ranks[0],
        worst_rank=ranks[1],
        rating=rating,
        families=tuple(
            FamilyMean(name, observed_mean(members[name], measure), ends[own], own)
            for name, own in parts.items()
        ),
        runs=evaluation.runs,
        caveats=evaluation.caveats,
        evidence=whole,
    )
