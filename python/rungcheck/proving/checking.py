"""Certifying, verifying and signing, as the command line and the Python calls both do them."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from rungcheck.certificates.certificate_file import read_certificate
from rungcheck.certificates.claim_format import claim_to_json
from rungcheck.certificates.claiming import AnalysisOptions, PathLike, as_protocol
from rungcheck.certificates.signature import check_signature, sign_id
from rungcheck.model.canonical import digest
from rungcheck.model.errors import InternalError, VerificationError
from rungcheck.model.judgement import Judgement
from rungcheck.model.protocol import Protocol
from rungcheck.proving.bounds import prove_confidence
from rungcheck.proving.certificate import Certificate
from rungcheck.proving.disagreement import first_disagreement, save_case
from rungcheck.proving.lean import Lean
from rungcheck.proving.numbers import figures_of, statement_of
from rungcheck.statistics.score import Score, analyse


class VerifyOptions(AnalysisOptions, total=False):
    """The keyword arguments of `verify`."""

    id: str | None
    require_rung: int | None
    signers: PathLike | None
    protocol: Protocol | PathLike | None


def prove_verdict(lean: Lean, judgement: Judgement) -> tuple[str, ...]:
    """Have the kernel work out the figures again and prove them. Gives the proof's axioms."""
    statement = statement_of(judgement.claim)
    axioms = lean.prove(statement.theorem(figures_of(judgement), lean.library.level))
    if axioms is None:
        cause = first_disagreement(lean, judgement) or "the kernel rejects the theorem"
        raise InternalError(
            "Python and Lean disagree, so nothing is issued; please report this bug: "
            + save_case(judgement.claim, cause)
        )
    return axioms


def certify_score(lean: Lean, score: Score, known_id: str | None = None) -> Certificate:
    """Have the kernel prove the score, and check its bounds if it has any."""
    id_ = known_id or digest(claim_to_json(score.claim))
    if not lean.proves:
        return Certificate(id_, score, "none", (), None)
    axioms = prove_verdict(lean, score)
    prove_confidence(lean, score)
    return Certificate(id_, score, lean.level, axioms, lean.library.toolchain.build)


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
    certificate = certify_score(lean, analyse(score, **analysis), actual_id)
    if require_rung is not None:
        score.require_rung(require_rung)
    return replace(certificate, signed=signers is not None)


def sign_file(lean: Lean, path: PathLike, key: PathLike, *, force: bool) -> Path:
    """Verify a certificate, sign its id, and return the signature's path."""
    lean.require_proofs()
    certificate = verify_file(lean, path)
    host = certificate.score.claim.attestations.host
    return sign_id(Path(path), certificate.id, host, Path(key).expanduser(), replace=force)
