"""A score whose theorem Lean's kernel has just proved."""

import os
from dataclasses import dataclass
from pathlib import Path

from rungcheck.certificates.certificate_file import certificate_document
from rungcheck.certificates.claim_format import Evidence, evidence
from rungcheck.certificates.envelope import CITED_DIGITS, Checked, write_stored
from rungcheck.model.display import Displayed
from rungcheck.model.errors import InputError
from rungcheck.model.levels import NOT_PROVED, Level
from rungcheck.statistics.score import Score


@dataclass(frozen=True)
class Certificate(Displayed):
    """A checked verdict. `level`, `axioms` and `lean` describe this run's check, never a file's."""

    id: str
    score: Score
    level: Level
    axioms: tuple[str, ...]
    lean: str | None
    signed: bool = False
    """Whether this run checked a signature by a key that is listed for the host."""

    @property
    def short_id(self) -> str:
        """As much of the id as a citation gives."""
        return self.id[:CITED_DIGITS]

    @property
    def evidence(self) -> Evidence:
        """Whether the claim has every trial, or only counts."""
        return evidence(self.score.claim.evaluation)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the certificate atomically. A different file is replaced only with `force`."""
        write_stored(Path(path), self.document(), replace=force)

    def document(self) -> dict[str, object]:
        """What its file holds."""
        if self.lean is None:
            raise InputError("this was recomputed, not proved, so it cannot be saved; certify it")
        checked = Checked(lean=self.lean, level=self.level, axioms=list(self.axioms))
        return certificate_document(self.score, checked)

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        own = {"id": self.id, "level": self.level, "axioms": list(self.axioms)}
        own |= {"checked": NOT_PROVED} if self.level == "none" else {}
        return own | {"signed": self.signed, "evidence": self.evidence} | self.score.to_json()
