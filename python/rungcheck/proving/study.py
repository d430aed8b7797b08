"""A study: policies compared, with the kernel proving every figure."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from immutabledict import immutabledict

from rungcheck.certificates.envelope import CITED_DIGITS, Checked, write_stored
from rungcheck.certificates.signature import signer_of
from rungcheck.certificates.study_file import (
    Design,
    check_figures,
    read_study,
    study_document,
    study_to_json,
)
from rungcheck.model.canonical import digest
from rungcheck.model.display import Displayed
from rungcheck.model.errors import InputError, listed
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.scorer import judge
from rungcheck.proving.bounds import prove_comparison
from rungcheck.proving.checking import prove_verdict
from rungcheck.proving.lean import NOT_PROVED, Lean, Level
from rungcheck.proving.sequential import prove_replay
from rungcheck.readers.matching import matched
from rungcheck.statistics.comparison import Comparison, compare_evaluations
from rungcheck.statistics.sequential import Replay, replay, replay_by_protocol

Progress: TypeAlias = Callable[[int, int], None] | None


@dataclass(frozen=True, kw_only=True)
class _Proved(Displayed):
    """What a study adds to its figures: their design, and how this run checked them."""

    design: Design = field(repr=False)
    level: Level
    axioms: tuple[str, ...] = ()
    lean: str | None = None
    stored: bool = False
    """Whether there is a file for the id to name."""
    signer: str | None = None
    """Whose signature this run checked."""

    @cached_property
    def id(self) -> str:
        """The digest of the claims, the settings and the figures."""
        return digest(self._json())

    @property
    def short_id(self) -> str:
        """As much of the id as a citation gives."""
        return self.id[:CITED_DIGITS]

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the certificate atomically. A different file is replaced only with `force`."""
        if self.lean is None:
            raise InputError(f"this was {NOT_PROVED}, so it cannot be saved; prove it with Lean")
        checked = Checked(lean=self.lean, level=self.level, axioms=list(self.axioms))
        write_stored(Path(path), study_document(self._json(), checked), replace=force)

    def _json(self) -> dict[str, object]:
        assert isinstance(self, Comparison | Replay)
        return study_to_json(self.design, self)

    def _own_json(self) -> dict[str, object]:
        own: dict[str, object] = {"id": self.id, "signer": self.signer} if self.stored else {}
        own["level"] = self.level
        if self.level == "none":
            own["checked"] = NOT_PROVED
        own["policies"] = [
            {
                "policy": name,
                "caveats": list(claim.evaluation.caveats),
                "ignored": list(claim.evaluation.ignored),
                "host": claim.attestations.host,
                "attestations": claim.attestations.stated,
                "leakage": claim.leakage and claim.leakage.to_json(),
            }
            for name, claim in self.design.claims.items()
        ]
        return own


@dataclass(frozen=True, kw_only=True)
class Study(_Proved, Comparison):
    """A comparison whose means, intervals and p-values were checked at `level`."""

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        return self._own_json() | super().to_json()


@dataclass(frozen=True, kw_only=True)
class SequentialStudy(_Proved, Replay):
    """A test that may stop early, whose decision was checked at `level`."""

    def to_json(self) -> dict[str, object]:
        """The fields that `--json` prints."""
        return self._own_json() | super().to_json()


AnyStudy: TypeAlias = Study | SequentialStudy


def evaluations_of(design: Design) -> dict[str, Evaluation]:
    """What is compared: in order of name, with one name for the same task in every policy."""
    return matched({name: design.claims[name].evaluation for name in sorted(design.claims)})


def worked_out(design: Design, advance: Progress = None) -> AnyStudy:
    """The study's figures in Python alone."""
    design = replace(design, claims=immutabledict(sorted(design.claims.items())))
    evaluations = evaluations_of(design)
    if design.sequential is not None:
        if design.baseline not in (None, *design.claims):
            raise InputError(
                f"the baseline is one of {listed(list(design.claims))}, not {design.baseline!r}"
            )
        rule = design.sequential, design.confidence, design.measure
        if design.protocol:
            replayed = replay_by_protocol(evaluations, design.protocol, *rule)
        else:
            replayed = replay(evaluations, *rule)
        return SequentialStudy(**dict(_fields(replayed)), design=design, level="none")
    compared = compare_evaluations(
        evaluations,
        design.confidence,
        paired=design.paired,
        common_tasks=design.common_tasks,
        baseline=design.baseline,
        measure=design.measure,
        advance=advance,
    )
    return Study(**dict(_fields(compared)), design=design, level="none")


def proved(lean: Lean, study: AnyStudy, advance: Progress = None) -> AnyStudy:
    """The study once the kernel has proved each policy's verdict and every figure."""
    if not lean.proves:
        return study
    axioms = [prove_verdict(lean, judge(claim)) for claim in study.design.claims.values()]
    if isinstance(study, Study):
        prove_comparison(lean, study, advance)
    else:
        prove_replay(lean, evaluations_of(study.design), study)
    return replace(study, level=lean.level, axioms=axioms[0], lean=lean.library.toolchain.build)


def opened_study(path: Path, cited: str | None = None, advance: Progress = None) -> AnyStudy:
    """A stored study whose id and figures are what its claims and settings give."""
    _, design, figures = read_study(path, cited=cited)
    try:
        study = worked_out(design, advance)
    except InputError as error:
        raise InputError(f"{path} is not a usable certificate: {error}") from None
    check_figures(path, figures, study)
    return replace(study, stored=True)


def verify_study(
    lean: Lean, path: Path, cited: str | None, signers: Path | None, advance: Progress = None
) -> AnyStudy:
    """Prove a stored study's very figures again, and check any signature."""
    study = opened_study(path, cited, advance)
    signer = None if signers is None else signer_of(path, study.id, signers)
    return replace(proved(lean, study, advance), signer=signer)


def _fields(found: Comparison | Replay) -> Iterator[tuple[str, Any]]:
    return ((own.name, getattr(found, own.name)) for own in fields(found))
