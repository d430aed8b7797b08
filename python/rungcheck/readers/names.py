"""How readers name tasks, and how to get the instruction back from a name."""

import re
import unicodedata
from collections.abc import Sequence

UNNAMED = "(unnamed task)"
"""The one task of a file that names none."""

_NUMBERED = re.compile(r"(?:[^/:]+/)?\d+(?:: (.+))?", re.S)
_EMPHASIS = re.compile(r"(\*\*|__|\*|`)(.+)\1", re.S)
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\0\u200b\ufeff]")


def numbered(group: str, number: object, instruction: str = "") -> str:
    """`GROUP/ID`, or `GROUP/ID: INSTRUCTION` where the text is known."""
    name = f"{group}/{number}" if group else str(number)
    return f"{name}: {instruction}" if instruction else name


def instruction_of(task_name: str) -> str | None:
    """The words of a task's name; None where it is only a number or a placeholder."""
    if task_name.startswith(UNNAMED):
        return None
    match = _NUMBERED.fullmatch(task_name)
    return match[1] if match else task_name


def tidy(cell: str | None) -> str:
    """A cell without padding, colour codes or Markdown emphasis, in Unicode's composed form."""
    text = (cell or "").strip()
    if text.isascii() and text.isprintable():
        if text[:1] not in "*_`":
            return text
    else:
        text = _INVISIBLE.sub("", text).replace("\xa0", " ").strip()
    while text[:1] in "*_`" and (match := _EMPHASIS.fullmatch(text)):
        text = match[2].strip()
    return unicodedata.normalize("NFC", text)


def tidy_all(cells: Sequence[str | None]) -> list[str]:
    """`tidy` for a whole column, which nearly always needs only its padding removed."""
    texts = [(cell or "").strip() for cell in cells]
    starts = "".join([text[:1] for text in texts])
    plain = "".join(texts).isascii() and not any(mark in starts for mark in "*_`")
    return texts if plain else list(map(tidy, texts))
