"""What happens when Python and Lean differ: the case is described and saved."""

import json
from dataclasses import fields
from fractions import Fraction
from pathlib import Path

from rungcheck_bridge.cache import home
from rungcheck_bridge.claim_format import claim_to_json
from rungcheck_bridge.statement import Answer
from rungcheck_scoring.canonical import digest
from rungcheck_scoring.claim import Claim
from rungcheck_scoring.errors import InputError
from rungcheck_scoring.exact import fraction_text
from rungcheck_scoring.files import write_whole


def difference(python: Answer, lean: Answer | None) -> str | None:
    """The first figure on which the two differ, or None if they agree."""
    if lean is None:
        return "Lean finds the packed data malformed"
    for field in fields(Answer):
        ours, theirs = getattr(python, field.name), getattr(lean, field.name)
        if ours != theirs:
            return f"{field.name} is {_brief(ours)} in Python and {_brief(theirs)} in Lean"
    return None


def save_case(claim: Claim, cause: str) -> str:
    """Keep the claim for a bug report, and say where."""
    data = claim_to_json(claim)
    path = Path(home(), "disagreements", f"{digest(data)[:12]}.json")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, json.dumps({"cause": cause, "claim": data}).encode(), replace=True)
    except (OSError, InputError) as error:
        return f"{cause}. The case could not be saved: {error}"
    return f"{cause}. The case is saved in {path}"


def _brief(figure: object) -> str:
    return (fraction_text(figure) if isinstance(figure, Fraction) else repr(figure))[:200]
