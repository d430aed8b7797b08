"""What the spelling of an outcome means. Nothing here guesses."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from rungcheck.model.errors import InputError
from rungcheck.readers.names import tidy

Meaning = Literal["success", "failure", "crashed", "assisted", "blank", "partial", "unknown"]
OUTCOMES: tuple[Meaning, ...] = ("success", "failure", "crashed", "assisted")

# T, F and S are absent on purpose: some projects use T and F for two kinds of failure.
_SPELLINGS: dict[Meaning, str] = {
    "success": "1 true yes y pass passed ok success successful succeeded ✓ ✔ ✅ ☑ wahr vrai 成功",
    "failure": "0 false no n fail failed failure unsuccessful timeout timedout "
    "✗ ✘ ❌ falsch faux 失败",
    "crashed": "crash crashed error exception",
    "blank": "na n/a n.a. #n/a <na> nan null none nil - -- --- – — − / ? tbd todo "
    "pending notrun nottested untested notevaluated",
}
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_DECIMAL = re.compile(r"\d*[.,]\d+|\d+%|\d+/\d+")
_HELPED = re.compile(
    r"((succe[a-z]*|pass[a-z]*|ok|yes|fail[a-z]*)\W*)?(_?(with|after|needed|required)_?)?"
    r"((human|operator|manual(ly)?)[_-]?)?"
    r"(assist(ed|ance)?|interven(ed|tions?)|help(ed)?|take-?over|teleop(erated)?)"
    r"\W*(_?(success|pass))?"
)


def spelling(cell: str | None) -> str:
    """A cell without the differences that never matter: case, spaces and a whole number's `.0`."""
    text = "".join(tidy(cell).split()).replace("\ufe0f", "").casefold()
    return re.sub(r"(?<=\d)[.,]0+(e[-+]?0+)?$", "", text) if len(text) < 100 else text


@lru_cache(maxsize=4096)
def _usual(cell: str | None) -> Meaning:
    word = spelling(cell)
    if not word or word in _MEANINGS:
        return _MEANINGS.get(word, "blank")
    if len(word) < 100 and _HELPED.fullmatch(word):
        return "assisted"
    return "partial" if len(word) < 100 and _DECIMAL.fullmatch(word) else "unknown"


def meaning(cell: str | None, success: Sequence[str] = ()) -> Meaning:
    """Classify a cell. With `success`, those values succeed and any other code fails."""
    usual = _usual(cell)
    if not success:
        return usual
    word, named = spelling(cell), [spelling(value) for value in success]
    if word and word in named:
        return "success"
    if usual == "success":
        # `--success partial` beside the word "success" is more likely a slip than a wish.
        inverted = any(_MEANINGS.get(value) == "failure" for value in named)
        return "failure" if inverted or word in ("1", "y") else "unknown"
    return "failure" if usual in ("partial", "unknown") else usual


def succeeded(value: object, place: str) -> bool:
    """The outcome of a field that its producer writes as a boolean."""
    if isinstance(value, bool):
        return value
    found = meaning(str(value))
    if found not in ("success", "failure"):
        what = "blank" if found == "blank" else f"{value!r}, neither a success nor a failure"
        raise InputError(f"{place}: the outcome is {what}; record it as true or false")
    return found == "success"
