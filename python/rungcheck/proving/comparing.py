"""Comparing policies, as the command line and the Python call both do it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from rungcheck.certificates.claiming import Number, PathLike, as_protocol
from rungcheck.certificates.study_file import Setup
from rungcheck.model.claim import Claim
from rungcheck.model.conformance import with_planned_families
from rungcheck.model.errors import InputError, option
from rungcheck.model.levels import Level
from rungcheck.model.protocol import Protocol
from rungcheck.model.settings import Measure, as_planned, read_confidence, read_measure
from rungcheck.proving.entrants import Given, Source, named_claims
from rungcheck.proving.gates import check_gates, read_gates
from rungcheck.proving.lean import Lean
from rungcheck.proving.study import AnyStudy, Progress, proved, worked_out
from rungcheck.statistics.sequential.order import require_trial_ids

_USUAL_CONFIDENCE = Fraction(19, 20)


def compare(
    *sources: Source | Mapping[str, Source],
    baseline: str | None = None,
    require_better: bool = False,
    require_within: Number | None = None,
    require_no_regression: bool = False,
    level: Level | None = None,
    timeout: float | None = None,
    **options: Any,
) -> AnyStudy:
    """Compare two or more policies: evaluations, certificates, files, or a mapping from names.

    With `baseline`, each is compared with that one alone, and a requirement that is not met raises
    `VerificationError`. The other options are those of `run_study`, and of `read`.
    """
    gates = read_gates(require_better, require_within, require_no_regression, baseline)
    given: list[Given] = []
    for source in sources:
        for name, own in source.items() if isinstance(source, Mapping) else [(None, source)]:
            given.append((name, own if isinstance(own, list | tuple) else [own]))
    with Lean(level, timeout) as lean:
        study = run_study(lean, given, baseline=baseline, **options)
        check_gates(lean, study, gates)
    return study


def run_study(
    lean: Lean,
    given: Sequence[Given],
    *,
    confidence: Number | None = None,
    measure: Measure | None = None,
    paired: bool = False,
    common_tasks: bool = False,
    baseline: str | None = None,
    sequential: int | None = None,
    protocol: Protocol | PathLike | None = None,
    policy: str | Sequence[str] | None = None,
    output: PathLike | None = None,
    force: bool = False,
    advance: Progress = None,
    **reading: Any,
) -> AnyStudy:
    """Read the policies, compare them, have the kernel prove the figures, and store them.

    `paired` says that trials with the same id had the same conditions. Differing task sets are
    refused unless `common_tasks` is set. `sequential` is the horizon, in pairs, of a test that may
    stop early. `protocol` holds every policy to a plan. The certificate is written to `output`.
    """
    if output is not None:
        lean.require_proofs()
    plan = None if protocol is None else as_protocol(protocol)
    level = None if confidence is None else read_confidence(confidence)
    if plan:
        level = as_planned("confidence", level, plan.confidence)
        measure = as_planned("measure", measure, plan.measure)
        sequential = as_planned("sequential", sequential, plan.sequential)
    settings = level or _USUAL_CONFIDENCE, read_measure(measure), paired, common_tasks, baseline
    claims = named_claims(given, [policy] if isinstance(policy, str) else policy, reading)
    if sequential is not None:
        if common_tasks:
            raise InputError(
                f"stopping early needs whole rounds; leave {option('common_tasks')} out"
            )
        # An evaluation that was built in Python has its trials in the order in which they were run.
        built = {
            id(own) for _, sources in given for own in sources if not getattr(own, "reading", None)
        }
        runs = {name: claim.evaluation for name, claim in claims.items()}
        require_trial_ids({name: run for name, run in runs.items() if id(run) not in built})
        setup = Setup(claims, *settings, sequential, plan)
    else:
        setup = Setup(_held_to(plan, claims) if plan else claims, *settings)
    study = proved(lean, worked_out(setup, advance), advance)
    if output is None:
        return study
    study.save(output, force=force)
    return replace(study, stored=True)


def _held_to(plan: Protocol, claims: Mapping[str, Claim]) -> dict[str, Claim]:
    held = {}
    for name, claim in claims.items():
        evaluation = with_planned_families(claim.evaluation, plan)
        try:
            held[name] = Claim(
                evaluation=evaluation,
                bars=plan.bars,
                attestations=claim.attestations,
                protocol=plan,
                leakage=claim.leakage,
            )
        except InputError as error:
            raise InputError(f"for {name!r}, {error}") from None
    return held
