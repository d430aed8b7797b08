"""Having the kernel prove a verdict and its bounds."""

from rungcheck.certificates.claim_format import claim_to_json
from rungcheck.model.canonical import digest
from rungcheck.model.errors import InternalError
from rungcheck.model.judgement import Judgement
from rungcheck.proving.bounds import prove_confidence
from rungcheck.proving.certificate import Certificate
from rungcheck.proving.disagreement import first_disagreement, save_case
from rungcheck.proving.lean import Lean
from rungcheck.proving.numbers import figures_of, statement_of
from rungcheck.statistics.score import Score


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
