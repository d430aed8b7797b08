"""Verifying and signing stored certificates, of one evaluation or of a study."""

from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, Unpack

from rungcheck.certificates.certificate_file import read_certificate
from rungcheck.certificates.claiming import AnalysisOptions, PathLike, as_protocol, leakage_of
from rungcheck.certificates.signature import check_signature, sign_id
from rungcheck.model.claim import Claim
from rungcheck.model.errors import InputError, VerificationError, listed, option
from rungcheck.model.protocol import Protocol
from rungcheck.model.scorer import judge
from rungcheck.model.settings import read_confidence
from rungcheck.model.stored import stored_kind
from rungcheck.proving.certificate import Certificate
from rungcheck.proving.checking import certify_score
from rungcheck.proving.lean import Lean
from rungcheck.proving.study import AnyStudy, Progress, verify_study
from rungcheck.statistics.score import analyse

Verified: TypeAlias = Certificate | AnyStudy


def verify_file(
    lean: Lean,
    path: PathLike,
    *,
    id: str | None = None,
    signers: PathLike | None = None,
    protocol: Protocol | PathLike | None = None,
    training: PathLike | None = None,
    require_rung: int | None = None,
    require_bars: bool = False,
    default_confidence: str | None = None,
    advance: Progress = None,
    **analysis: Unpack[AnalysisOptions],
) -> Verified:
    """Check everything that a certificate says, and then what the caller requires of it."""
    path, signers = Path(path), None if signers is None else Path(signers)
    verified: Verified
    if stored_kind(path) == "study":
        verified = verify_study(lean, path, id, signers, advance)
        refuse_other_settings(path, verified, analysis)
    else:
        actual_id, judgement = read_certificate(path, cited=id)
        claim = judgement.claim
        if signers is not None:
            check_signature(path, actual_id, claim.attestations.host, signers)
        if analysis.get("confidence") is None and not (
            claim.protocol and claim.protocol.confidence
        ):
            analysis["confidence"] = default_confidence
        score = analyse(judgement, bars_chosen=require_bars or require_rung is not None, **analysis)
        verified = replace(certify_score(lean, score, actual_id), signed=signers is not None)
    for claim in claims_of(verified):
        if protocol is not None:
            held = claim.protocol if isinstance(verified, Certificate) else verified.setup.protocol
            _check_protocol(path, held or claim.protocol, as_protocol(protocol))
        if training is not None:
            _check_training(path, claim, training)
    check_requirements(verified, require_rung, require_bars)
    return verified


def claims_of(verified: Verified) -> list[Claim]:
    """A certificate's one claim, or each of a study's."""
    if isinstance(verified, Certificate):
        return [verified.score.claim]
    return list(verified.setup.claims.values())


def check_requirements(verified: Verified, rung: int | None, bars: bool) -> None:
    """Raise `VerificationError` unless every evaluation in it passes the gates."""
    if isinstance(verified, Certificate):
        verified.score.require(rung, bars)
    elif bars or rung is not None:
        for name, claim in verified.setup.claims.items():
            try:
                judge(claim).require(rung, bars)
            except VerificationError as error:
                raise VerificationError(f"for {name}, {error}") from None


def sign_file(lean: Lean, path: PathLike, key: PathLike, *, force: bool) -> Path:
    """Verify a certificate, sign its id, and return the signature's path."""
    lean.require_proofs()
    verified = verify_file(lean, path)
    if isinstance(verified, Certificate) and verified.score.claim.attestations.host is None:
        naming = option("host", "NAME")
        raise InputError(f"{path} names no host to sign it; certify with {naming}")
    return sign_id(Path(path), verified.id, Path(key).expanduser(), replace=force)


def refuse_other_settings(path: Path, study: AnyStudy, asked: AnalysisOptions) -> None:
    """A study's settings may be repeated, and not changed."""
    given: dict[str, object] = {key: value for key, value in asked.items() if value is not None}
    if "confidence" in given:
        given["confidence"] = read_confidence(given["confidence"])
    for keyword, value in given.items():
        if value != getattr(study.setup, keyword, None):
            raise InputError(
                f"{path} is a study, which fixes its settings; leave {option(keyword, None)} out"
            )


def _check_protocol(path: Path, held: Protocol | None, expected: Protocol) -> None:
    if held is None or held.digest != expected.digest:
        holds = f"the protocol {held.digest}" if held else "no protocol"
        raise VerificationError(f"{path} holds {holds}, and the one given is {expected.digest}")


def _check_training(path: Path, claim: Claim, training: PathLike) -> None:
    """Repeat the comparison. It must find no overlap that the claim does not own to."""
    found, recorded = leakage_of(claim.evaluation, claim.protocol, training), claim.leakage
    for axis, names in found.overlaps.items():
        known = set(recorded.overlaps.get(axis, ()) if recorded else ())
        if hidden := [name for name in names if name not in known]:
            raise VerificationError(
                f"{path} does not record that {training} has these too ({axis}): {listed(hidden)}"
            )
    if recorded and recorded.training_digest != found.training_digest:
        raise VerificationError(
            f"{path} was compared with other training data: its digest is "
            f"{recorded.training_digest}, and that of {training} is {found.training_digest}"
        )
    if recorded and (recorded.overlaps != found.overlaps):
        raise VerificationError(f"{path} records an overlap that {training} does not show")
