"""What happens when Python and Lean differ: the case is described and saved."""

import json
from dataclasses import fields
from fractions import Fraction
from pathlib import Path

from rungcheck.certificates.claim_format import claim_to_json
from rungcheck.model.canonical import digest
from rungcheck.model.claim import Claim
from rungcheck.model.errors import InputError
from rungcheck.model.exact import fraction_text
from rungcheck.model.files import write_whole
from rungcheck.model.judgement import Judgement
from rungcheck.proving.lean import Lean
from rungcheck.proving.numbers import figures_of, statement_of
from rungcheck_bridge.cache import home
from rungcheck_bridge.statement import Figures


def first_disagreement(lean: Lean, judgement: Judgement) -> str | None:
    """The first figure that the kernel, unprompted, finds to be other than Python's."""
    statement = statement_of(judgement.claim)
    python, kernel = figures_of(judgement), statement.answer(lean.evaluate(*statement.question()))
    if kernel is None:
        return "Lean finds the packed data malformed"
    for field in fields(Figures):
        ours, theirs = getattr(python, field.name), getattr(kernel, field.name)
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
