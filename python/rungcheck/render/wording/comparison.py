"""A comparison of policies in words and tables."""

import heapq
from collections.abc import Iterator

from rungcheck.model.exact import exact_percent, percent
from rungcheck.proving.comparing import Study
from rungcheck.render.wording.analysis import BOUNDS_CHECKED
from rungcheck.render.wording.bars import points
from rungcheck.render.wording.sections import Section, Table, counted
from rungcheck.render.wording.verdict import CAVEATS
from rungcheck.statistics.comparison import Pair, Standing

_MOST_ROWS = 15


def comparison_sections(comparison: Study) -> list[Section]:
    """The ranking, every pair's bound, and for two policies where they differ."""
    rows = tuple(
        (place.policy, percent(place.mean_rate), rank_text(place)) for place in comparison.ranking
    )
    caveats = (
        f"Caveat on {place.policy}, {CAVEATS[caveat]}."
        for place in comparison.ranking
        for caveat in place.caveats
    )
    ranking = Table(("Policy", "Mean", "True rank"), rows)
    return [Section(conclusion(comparison), (ranking, *caveats)), *difference_sections(comparison)]


def conclusion(comparison: Study) -> str:
    """What the comparison shows, in one sentence."""
    level = f"at {exact_percent(comparison.confidence)} confidence"
    pairs = comparison.pairs
    if len(pairs) > 1:
        shown = sum(pair.better is not None for pair in pairs)
        return f"{shown} of the {len(pairs)} pairs of policies differ {level}."
    first, second, better = pairs[0].first, pairs[0].second, pairs[0].better
    if better is None:
        return f"{first} and {second} are not distinguishable {level}."
    return (
        f"{better} is better than {second if better == first else first} on these tasks, {level}."
    )


def rank_text(place: Standing) -> str:
    """The ranks that the data allow."""
    if place.best_rank == place.worst_rank:
        return str(place.best_rank)
    return f"{place.best_rank} to {place.worst_rank}"


def difference_sections(comparison: Study) -> Iterator[Section]:
    """Every pair's bound with its assumptions, and for two policies where they differ."""
    pairs = comparison.pairs
    rows = tuple(
        (
            f"{pair.first} less {pair.second}",
            f"{pair.better} is better" if pair.better else "not distinguishable",
            points(pair.difference.estimate),
            f"{points(pair.difference.lower)} to {points(pair.difference.upper, up=True)}",
        )
        for pair in pairs
    )
    units = " or ".join(sorted({f"{pair.difference.unit}s" for pair in pairs}))
    left_out = comparison.trials_left_out
    notes = [
        f"The intervals are for the true means on these tasks, if {units} are independent and "
        "their number was fixed beforehand.",
        "Trials are paired." if comparison.paired else "Trials are not paired.",
        f"They hold for all {len(pairs)} pairs at once (Bonferroni)." if len(pairs) > 1 else "",
        f"Left out, as not common to all: {counted(left_out, 'trial')}." if left_out else "",
        BOUNDS_CHECKED[comparison.level],
    ]
    header = "Pair", "Finding", "Points", f"{exact_percent(comparison.confidence)} interval"
    yield Section(
        "Differences of means", (Table(header, rows, 2, wide=True), " ".join(filter(None, notes)))
    )
    if len(pairs) == 1:
        yield Section(
            "Where they differ (observed, not certified)", (*_details(comparison, pairs[0]),)
        )
    elif flips := tuple(_flip(pair) for pair in pairs if pair.flip):
        yield Section("Task mix (observed, not certified)", flips)


def _details(comparison: Study, pair: Pair) -> Iterator[str | Table]:
    for kind, gaps in ("Family", pair.family_gaps), ("Task", comparison.task_gaps(pair)):
        widest = heapq.nlargest(_MOST_ROWS, gaps.items(), key=lambda item: abs(item[1]))
        if widest:
            title = (
                kind
                if len(gaps) == len(widest)
                else f"{kind} ({len(widest)} widest of {len(gaps):,})"
            )
            rows = tuple((name, points(gap)) for name, gap in widest)
            yield Table((title, f"{pair.first} less {pair.second}, points"), rows)
    if pair.flip:
        yield _flip(pair)
    elif len(pair.family_gaps) > 1:
        yield "No mix of these families reverses the observed ranking."


def _flip(pair: Pair) -> str:
    assert pair.flip is not None
    return (
        f"The ranking flips with the task mix: of {pair.flip.family} and {pair.flip.other} tasks, "
        f"{pair.first} leads when over {percent(pair.flip.share, up=True)} are {pair.flip.family}, "
        f"and {pair.second} when under {percent(pair.flip.share)} are."
    )
