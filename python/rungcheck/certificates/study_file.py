"""A study's certificate: each policy's claim, the settings and the printed figures, under one id.

As with a claim, what this writes for a given study must never change.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Literal, NotRequired

from immutabledict import immutabledict
from pydantic import TypeAdapter
from typing_extensions import TypedDict

from rungcheck.certificates.claim_format import (
    ClaimJson,
    claim_from_json,
    claim_to_json,
    first_trial_ids,
    strict_fields,
    with_first_trial_ids,
)
from rungcheck.certificates.envelope import (
    Checked,
    check_cited,
    check_id,
    opened,
)
from rungcheck.model.canonical import canonical, digest, without_absent
from rungcheck.model.claim import Claim
from rungcheck.model.errors import InputError, VerificationError
from rungcheck.model.exact import to_json
from rungcheck.model.protocol import Protocol
from rungcheck.model.settings import Measure, read_confidence
from rungcheck.statistics.comparison import Comparison
from rungcheck.statistics.sequential import Replay

FORMAT = 1


@dataclass(frozen=True)
class Setup:
    """Everything that a study's figures depend on."""

    claims: Mapping[str, Claim]
    confidence: Fraction
    measure: Measure = "success"
    paired: bool = False
    common_tasks: bool = False
    baseline: str | None = None
    sequential: int | None = None
    """The horizon in pairs, where the study may stop early."""
    protocol: Protocol | None = None


@strict_fields
class _Policy(TypedDict):
    name: str
    first_trial_ids: NotRequired[str]
    claim: ClaimJson


@strict_fields
class _Settings(TypedDict):
    confidence: str
    measure: Measure
    paired: bool
    common_tasks: bool
    baseline: NotRequired[str]
    sequential: NotRequired[int]
    protocol: NotRequired[dict[str, Any]]


@strict_fields
class _Study(TypedDict):
    settings: _Settings
    figures: dict[str, Any]
    policies: list[_Policy]


@strict_fields
class _File(TypedDict):
    format: Literal[1]
    id: str
    checked: Checked
    study: _Study


def study_to_json(setup: Setup, found: Comparison | Replay) -> dict[str, object]:
    """The one JSON form of a study, which its id is the digest of."""
    return {"figures": figures_to_json(found)} | _setup_to_json(setup)


def figures_to_json(found: Comparison | Replay) -> Any:
    """The proved figures, as they are printed."""
    if isinstance(found, Replay):
        return {"status": found.status, "better": found.better, "stopped_at": found.stopped_at}
    ranking = [
        without_absent(
            policy=place.policy,
            mean_rate=place.mean_rate,
            mean_score=place.mean_score,
            interval=place.interval,
            families=[
                {"name": family.name, "mean": family.mean, "interval": family.interval}
                for family in place.families
            ],
        )
        for place in found.ranking
    ]
    pairs = [
        {
            "first": pair.first,
            "second": pair.second,
            "difference": pair.difference.estimate,
            "interval": (pair.difference.lower, pair.difference.upper),
            "p_value": pair.difference.p_value,
            "better": pair.better,
            "families": [
                {"name": name, "interval": ends} for name, ends in pair.family_intervals.items()
            ],
        }
        for pair in found.pairs
    ]
    return to_json({"ranking": ranking, "pairs": pairs})


def study_document(study: dict[str, object], checked: Checked) -> dict[str, object]:
    """The file's JSON."""
    return {"format": FORMAT, "id": digest(study), "checked": checked, "study": study}


def read_study(path: Path, *, cited: str | None = None) -> tuple[str, Setup, dict[str, Any]]:
    """The id, the setup and the stored figures of a study whose id is that of its content."""
    check_cited(cited)
    with opened(path, FORMAT, "compare") as data:
        stored = _schema().validate_python(data)
        study = stored["study"]
        check_id(path, stored["id"], digest(study), cited)
        settings: dict[str, Any] = dict(study["settings"])
        settings["confidence"] = read_confidence(settings["confidence"])
        if "protocol" in settings:
            settings["protocol"] = Protocol.from_json(settings["protocol"])
        claims = {
            entry["name"]: with_first_trial_ids(
                claim_from_json(entry["claim"]), entry.get("first_trial_ids")
            )
            for entry in study["policies"]
        }
        setup = Setup(immutabledict(claims), **settings)
        if _setup_to_json(setup) != {key: study[key] for key in ("settings", "policies")}:
            raise InputError("it is not in the one form that a study has")
    return stored["id"], setup, study["figures"]


def check_figures(path: Path, stored: dict[str, Any], found: Comparison | Replay) -> None:
    """Raise unless the stored figures are the very ones that the setup gives."""
    said: Any = stored
    own, place = figures_to_json(found), "figures"
    if canonical(said) == canonical(own):
        return
    # Go down to the first figure that differs, to name it.
    while isinstance(own, dict | list) and type(said) is type(own) and len(said) == len(own):
        keys = own if isinstance(own, dict) else range(len(own))
        if isinstance(own, dict) and set(own) != set(said):
            break
        key = next(key for key in keys if canonical(said[key]) != canonical(own[key]))
        said, own, place = said[key], own[key], f"{place}.{key}"
    raise VerificationError(
        f"{path}: it gives {place} as {canonical(said)[:80]}, "
        f"but its results give {canonical(own)[:80]}"
    )


def _setup_to_json(setup: Setup) -> dict[str, object]:
    settings = {name: getattr(setup, name) for name in _Settings.__annotations__}
    settings["protocol"] = setup.protocol and setup.protocol.to_json()
    policies = [
        without_absent(
            name=name, first_trial_ids=first_trial_ids(claim.evaluation), claim=claim_to_json(claim)
        )
        for name, claim in sorted(setup.claims.items())
    ]
    return {"settings": to_json(without_absent(**settings)), "policies": policies}


@cache
def _schema() -> TypeAdapter[_File]:
    return TypeAdapter(_File)
