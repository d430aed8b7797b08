"""A score whose theorem Lean's kernel has just proved."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from rungcheck_bridge.certificate_file import CITED_DIGITS, Checked, write_certificate
from rungcheck_bridge.claim_format import Evidence, claim_to_json, evidence
from rungcheck_bridge.disagreement import difference, save_case
from rungcheck_bridge.prover import Prover
from rungcheck_bridge.sources import Level
from rungcheck_bridge.statement import Statement, python_answer
from rungcheck_scoring.canonical import digest
from rungcheck_scoring.errors import InternalError
from rungcheck_scoring.score import Score


@dataclass(frozen=True)
class Certificate:
    """A proved verdict. `level`, `axioms` and `lean` describe this run's check, never a file's."""

    id: str
    score: Score
    level: Level
    axioms: tuple[str, ...]
    lean: str

    @classmethod
    def prove(cls, prover: Prover, score: Score, known_id: str | None = None) -> Self:
        """Have the kernel work out the figures again and prove them."""
        library = prover.library
        statement = Statement(score.claim)
        axioms = prover.prove(statement.theorem(score, library.level))
        if axioms is None:
            cause = difference(python_answer(score), statement.lean_answer(prover))
            raise InternalError(
                "Python and Lean disagree, so nothing is issued; please report this bug: "
                + save_case(score.claim, cause or "the kernel rejects the theorem")
            )
        id_ = known_id or digest(claim_to_json(score.claim))
        return cls(id_, score, library.level, axioms, library.toolchain.build)

    @property
    def short_id(self) -> str:
        """As much of the id as a citation gives."""
        return self.id[:CITED_DIGITS]

    @property
    def evidence(self) -> Evidence:
        """Whether the kernel counted the trials itself."""
        return evidence(self.score.claim.evaluation)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the certificate atomically. A different file is replaced only with `force`."""
        checked = Checked(lean=self.lean, level=self.level, axioms=list(self.axioms))
        write_certificate(Path(path), self.score, checked, replace=force)

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        own = {"id": self.id, "level": self.level, "axioms": list(self.axioms)}
        return own | {"evidence": self.evidence} | self.score.to_json()
