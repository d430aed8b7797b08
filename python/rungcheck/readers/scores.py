"""Partial credit, as an exact fraction of the full score."""

from collections.abc import Iterable
from fractions import Fraction

from rungcheck.model.errors import InputError, option
from rungcheck.readers.figures import figure_of, printed
from rungcheck.readers.headers import says_percent, words
from rungcheck.readers.outcomes import meaning


def scores_of(cells: Iterable[str], header: str, out_of: Fraction | None) -> dict[str, Fraction]:
    """The score in each distinct cell that is not blank."""
    scores, bare = {}, {}
    for cell in cells:
        if meaning(cell) == "blank":
            continue
        found = printed(cell)
        figure = figure_of(found.figure) if found else None
        if found and found.trials.strip("0"):
            scores[cell] = Fraction(int(found.successes), int(found.trials))
        elif figure and figure.percent:
            scores[cell] = figure.value / 100
        elif figure:
            bare[cell] = figure.value
        elif (parts := cell.split("/"))[1:2] and all(pair := list(map(figure_of, parts))):
            above, below = (figure.value for figure in pair[:2] if figure)
            scores[cell] = above / below if below and len(pair) == 2 else Fraction(-1)
        else:
            scores[cell] = Fraction(-1)
    full = out_of or _full_score(max(bare.values(), default=Fraction(0)), header)
    scores |= {cell: value / full for cell, value in bare.items()}
    if wrong := [cell for cell, score in scores.items() if not 0 <= score <= 1]:
        raise InputError(
            f"{wrong[0][:40]!r} under {header!r} is not a score from 0 to the full score; "
            f"write it like 0.5, 50% or 2/4, or give the full score with {option('out_of', 'N')}"
        )
    return scores


def _full_score(largest: Fraction, header: str) -> int:
    if says_percent(header):
        return 100
    if largest <= 1:
        return 1
    if largest == 100 or (10 < largest < 100 and {"progress", "completion"} & set(words(header))):
        return 100
    raise InputError(
        f"the scores under {header!r} reach {float(largest):g}, and the full score is not known; "
        f"give it with {option('out_of', 'N')}"
    )
