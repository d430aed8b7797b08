"""Certifying, verifying and signing, as the command line and the Python calls both do them."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from rungcheck.results import Certificate, Score
from rungcheck.scoring import AnalysisOptions, PathLike, as_protocol
from rungcheck_bridge.certificate_file import read_certificate
from rungcheck_bridge.lean import Lean
from rungcheck_bridge.signature import check_signature, sign_id
from rungcheck_scoring.analysis.summary import analyse
from rungcheck_scoring.errors import VerificationError
from rungcheck_scoring.hosting.protocol import Protocol


class VerifyOptions(AnalysisOptions, total=False):
    """The keyword arguments of `verify`."""

    id: str | None
    require_rung: int | None
    signers: PathLike | None
    protocol: Protocol | PathLike | None


def certify_score(lean: Lean, score: Score, known_id: str | None = None) -> Certificate:
    """Have the kernel prove the score, and check its bounds if it has any."""
    certificate = Certificate.prove(lean.prover(), score, known_id)
    if score.analysis.bounds:
        from rungcheck_bridge.bounds import prove_bounds

        prove_bounds(lean.prover(), score.analysis.bounds.checks)
    return certificate


def verify_file(
    lean: Lean,
    path: PathLike,
    *,
    id: str | None = None,
    require_rung: int | None = None,
    signers: PathLike | None = None,
    protocol: Protocol | PathLike | None = None,
    default_confidence: str | None = None,
    **analysis: Unpack[AnalysisOptions],
) -> Certificate:
    """Check everything that a certificate says, and then what the caller requires of it."""
    path = Path(path)
    actual_id, score = read_certificate(path, cited=id)
    held = score.claim.protocol
    if protocol is not None:
        expected = as_protocol(protocol).digest
        if held is None or held.digest != expected:
            holds = f"the protocol {held.digest}" if held else "no protocol"
            raise VerificationError(f"{path} holds {holds}, and the one given is {expected}")
    if signers is not None:
        check_signature(path, actual_id, score.claim.attestations.host, Path(signers))
    if analysis.get("confidence") is None and not (held and held.confidence):
        analysis["confidence"] = default_confidence
    certificate = certify_score(lean, Score.of(analyse(score, **analysis)), actual_id)
    if require_rung is not None:
        score.require_rung(require_rung)
    return replace(certificate, signed=signers is not None)


def sign_file(lean: Lean, path: PathLike, key: PathLike, *, force: bool) -> Path:
    """Verify a certificate, sign its id, and return the signature's path."""
    certificate = verify_file(lean, path)
    host = certificate.score.claim.attestations.host
    return sign_id(Path(path), certificate.id, host, Path(key).expanduser(), replace=force)
