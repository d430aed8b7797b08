"""A certificate file: writing one, and every check on one that needs no Lean."""

import dataclasses
import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NotRequired

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from rungcheck.certificates.claim_format import (
    ClaimJson,
    claim_from_json,
    claim_to_json,
    evidence,
    first_trial_ids,
    strict_fields,
    with_first_trial_ids,
)
from rungcheck.model.canonical import canonical, digest, each_key_once, without_absent
from rungcheck.model.errors import InputError, VerificationError
from rungcheck.model.files import write_whole
from rungcheck.model.frozen import explain
from rungcheck.model.judgement import Judgement
from rungcheck.model.scorer import judge

FORMAT = 1
MAX_BYTES = 4 << 30
CITED_DIGITS = 12
_INCIDENTAL = {"checked", "first_trial_ids"}


@strict_fields
class _Result(TypedDict):
    verdict: str
    rung: int | None
    bars_met: bool
    failed: list[str]
    highest_rung: int | None
    tasks: int
    trials: int
    successes: int
    mean_rate: str
    min_rate: str | None
    evidence: str


@strict_fields
class Checked(TypedDict):
    """How a theorem was checked. In a file it is a record, and never trusted."""

    lean: str
    level: str
    axioms: list[str]


@strict_fields
class _File(TypedDict):
    format: int
    id: str
    claim: ClaimJson
    first_trial_ids: NotRequired[str]
    result: _Result
    checked: Checked


def write_certificate(path: Path, judgement: Judgement, checked: Checked, *, replace: bool) -> None:
    """Write atomically. A file with another claim or result stays unless `replace`."""
    claim = claim_to_json(judgement.claim)
    lasting = {"format": FORMAT, "id": digest(claim), "result": _result(judgement), "claim": claim}
    if not replace and path.is_file():
        with suppress(InputError):
            there = _parse(path)
            if isinstance(there, dict):
                replace = {key: there[key] for key in there.keys() - _INCIDENTAL} == lasting
    document = {key: lasting[key] for key in ("format", "id", "result")}
    document |= without_absent(first_trial_ids=first_trial_ids(judgement.claim.evaluation))
    text = json.dumps(document | {"checked": checked, "claim": claim}, indent=1, ensure_ascii=False)
    write_whole(path, f"{text}\n".encode(), replace=replace)


def read_certificate(path: Path, *, cited: str | None = None) -> tuple[str, Judgement]:
    """The id and the judgement of a certificate whose id and result are what its claim gives."""
    if cited is not None and not re.fullmatch(f"[0-9a-fA-F]{{{CITED_DIGITS},64}}", cited):
        raise InputError(f"an id is {CITED_DIGITS} to 64 hexadecimal digits, not {cited!r}")
    try:
        data = _parse(path)
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            raise InputError(
                f"it has format {data['format']!r}, and this rungcheck reads format {FORMAT}"
            )
        stored = _schema().validate_python(data)
        claim = claim_from_json(stored["claim"])
        actual = digest(stored["claim"])
    except (InputError, ValidationError, UnicodeEncodeError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else error
        raise InputError(
            f"{path} is not a usable certificate: {cause}; "
            "give a file as `rungcheck certify` wrote it"
        ) from None
    if stored["id"] != actual:
        raise VerificationError(f"{path}: its id is not that of its claim, so it has been edited")
    # One claim has one form, so an id covers exactly what is scored.
    if claim_to_json(claim) != stored["claim"]:
        raise InputError(
            f"{path} is not a usable certificate: its claim is not in the form that "
            "`rungcheck certify` writes (sorted tasks, exact bars, no empty fields)"
        )
    if cited is not None and not actual.startswith(cited.lower()):
        raise VerificationError(f"{path}: its id is {actual}, not the cited {cited}")
    judgement = judge(claim)
    said: dict[str, object] = dict(stored["result"])
    for field, value in _result(judgement).items():
        if said[field] != value:
            raise VerificationError(
                f"{path}: its result gives {field} as {canonical(said[field])[:80]}, "
                f"but its claim gives {canonical(value)[:80]}"
            )
    try:
        claim = with_first_trial_ids(claim, stored.get("first_trial_ids"))
    except InputError as error:
        raise error.about(path) from None
    return actual, dataclasses.replace(judgement, claim=claim)


def _result(judgement: Judgement) -> dict[str, object]:
    figures = judgement.figures() | {"evidence": evidence(judgement.claim.evaluation)}
    return {field: figures[field] for field in _Result.__annotations__}


@cache
def _schema() -> TypeAdapter[_File]:
    return TypeAdapter(_File)


def _parse(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES >> 30} GiB")
        return json.loads(path.read_bytes(), object_pairs_hook=each_key_once)
    except OSError as error:
        raise InputError(f"cannot read it ({error.strerror})") from None
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not JSON ({error.msg})") from None
    except (ValueError, RecursionError) as error:
        raise InputError(str(error)) from None
