"""Comparing policies from results or certificates, with the kernel checking the bounds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from rungcheck.certificates.claiming import Number, PathLike, score
from rungcheck.model.display import Displayed
from rungcheck.model.errors import InputError, listed
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.settings import read_confidence
from rungcheck.proving.bounds import prove_comparison
from rungcheck.proving.certificate import Certificate
from rungcheck.proving.checking import certify_score, verify_file
from rungcheck.proving.lean import Lean, Level
from rungcheck.readers import read_policies
from rungcheck.statistics.comparison import Comparison, compare_evaluations

Source: TypeAlias = Evaluation | Certificate | PathLike


@dataclass(frozen=True)
class Study(Comparison, Displayed):
    """A comparison whose counts, means and bounds the kernel has checked at `level`."""

    level: Level

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        return {"level": self.level} | super().to_json()


def compare(
    *sources: Source,
    confidence: Number = "95%",
    paired: bool = False,
    common_tasks: bool = False,
    level: Level | None = None,
    timeout: float | None = None,
) -> Study:
    """Compare two or more policies: evaluations, certificates, or files of either.

    `paired` says that trials with the same id had the same conditions. Differing task sets are
    refused unless `common_tasks` is set.
    """
    with Lean(level, timeout) as lean:
        named = named_evaluations(lean, sources)
        return checked_comparison(lean, named, confidence, paired=paired, common_tasks=common_tasks)


def named_evaluations(
    lean: Lean, sources: Sequence[Source], only: Sequence[str] | None = None, **reading: Any
) -> dict[str, Evaluation]:
    """Each policy of each source, under its own name where that is unique."""
    found = [
        pair for n, source in enumerate(sources, 1) for pair in _open(lean, source, n, reading)
    ]
    policies = [evaluation.policy for _, evaluation in found]
    if only:
        if unknown := [name for name in only if name not in policies]:
            held = listed([name for name in policies if name], 20)
            raise InputError(
                f"no input has the policy {listed(unknown)}; they have {held or 'none'}"
            )
        found = [(origin, evaluation) for origin, evaluation in found if evaluation.policy in only]
    named = {}
    for origin, evaluation in found:
        policy = evaluation.policy
        name = (
            origin
            if not policy
            else policy
            if policies.count(policy) == 1
            else f"{policy} ({origin})"
        )
        if name in named:
            raise InputError(f"{name} is given twice; give each policy once")
        named[name] = evaluation
    return named


def checked_comparison(
    lean: Lean,
    evaluations: dict[str, Evaluation],
    confidence: Number,
    *,
    paired: bool = False,
    common_tasks: bool = False,
) -> Study:
    """Compare, and have the kernel prove each policy's counts and mean and check each bound."""
    found = compare_evaluations(
        evaluations, read_confidence(confidence), paired=paired, common_tasks=common_tasks
    )
    for evaluation in found.evaluations.values():
        certify_score(lean, score(evaluation))
    if lean.proves:
        prove_comparison(lean, found)
    return Study(**vars(found), level=lean.level)


def _open(
    lean: Lean, source: Source, place: int, reading: dict[str, Any]
) -> Iterator[tuple[str, Evaluation]]:
    if isinstance(source, Evaluation):
        yield f"policy {place}", source
    elif isinstance(source, Certificate):
        yield source.short_id, source.score.claim.evaluation
    elif _is_certificate(Path(source)):
        yield from _open(lean, verify_file(lean, source), place, reading)
    else:
        yield from ((str(source), run) for run in read_policies(source, **reading))


def _is_certificate(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(4096)
    return head.lstrip().startswith(b"{") and (b'"checked"' in head or b'"claim"' in head)
