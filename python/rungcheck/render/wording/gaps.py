"""Where two policies differ, and whether another mix of tasks would turn their ranking."""

import heapq
from collections.abc import Iterator

from rungcheck.model.exact import percent
from rungcheck.render.wording.bars import points
from rungcheck.render.wording.sections import Section, Table
from rungcheck.statistics.comparison import Comparison, Pair

_MOST_ROWS = 10


def gap_sections(comparison: Comparison) -> Iterator[Section]:
    """For two policies the tasks where they differ most, and for any number the flips."""
    flips = tuple(_flip(pair) for pair in comparison.pairs if pair.flip)
    pair, *others = comparison.pairs
    if others:
        if flips:
            yield Section("Task mix (observed, not certified)", flips)
        return
    gaps = comparison.task_gaps(pair)
    if len(gaps) < 2:
        return
    widest = heapq.nlargest(_MOST_ROWS, gaps.items(), key=lambda item: abs(item[1]))
    title = "Task" if len(gaps) == len(widest) else f"Task ({len(widest)} widest of {len(gaps):,})"
    rows = tuple((name, points(gap)) for name, gap in widest)
    table = Table((title, f"{pair.first} less {pair.second}, points"), rows)
    if not flips and len(pair.family_gaps) > 1:
        flips = ("No mix of these families reverses the observed ranking.",)
    yield Section("Where they differ (observed, not certified)", (table, *flips))


def _flip(pair: Pair) -> str:
    assert pair.flip is not None
    return (
        f"The ranking flips with the task mix: of {pair.flip.family} and {pair.flip.other} tasks, "
        f"{pair.first} leads when over {percent(pair.flip.share, up=True)} are {pair.flip.family}, "
        f"and {pair.second} when under {percent(pair.flip.share, up=False)} are."
    )
