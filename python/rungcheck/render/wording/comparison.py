"""A comparison of policies in words and tables."""

from collections.abc import Iterator
from fractions import Fraction

from rungcheck.model.exact import decimal_text, exact_percent, percent
from rungcheck.proving.study import AnyStudy, Study
from rungcheck.render.wording.analysis import BOUNDS_CHECKED, spread_text
from rungcheck.render.wording.bars import interval_text, points
from rungcheck.render.wording.flags import flag_lines_of, quoted
from rungcheck.render.wording.gaps import gap_sections
from rungcheck.render.wording.sections import Section, Table, counted
from rungcheck.render.wording.sequential import replay_conclusion, replay_sections
from rungcheck.statistics.comparison import Pair, Standing

MOST_LISTED_PAIRS = 15


def study_sections(study: AnyStudy) -> list[Section]:
    """What the study shows, its caveats, the figures behind it, and any id."""
    context = (*flag_lines_of(study.setup.claims), *_readings(study))
    if isinstance(study, Study):
        sections = [
            Section(conclusion(study), (_ranking(study), *_about_ranking(study), *context)),
            *difference_sections(study),
        ]
    else:
        first, *rest = replay_sections(study, study.level)
        sections = [Section(first.title, (*first.parts, *context)), *rest]
    if study.stored:
        signed = [f"Signed by {quoted(study.signer)}."] if study.signer else []
        sections.append(Section(f"Id: {study.id}", tuple(signed)))
    return sections


def conclusion(study: AnyStudy) -> str:
    """What the study shows, in one sentence."""
    if not isinstance(study, Study):
        return replay_conclusion(study)
    level, pairs = f"at {exact_percent(study.confidence)} confidence", study.pairs
    level += " in mean score" if study.measure == "score" else ""
    if len(pairs) > 1 and study.baseline is not None:
        better = sum(pair.better == pair.first for pair in pairs)
        worse = sum(pair.better == pair.second for pair in pairs)
        return (
            f"Against {study.baseline} {level}: {better} better, {worse} worse and "
            f"{len(pairs) - better - worse} not distinguishable."
        )
    if len(pairs) > 1:
        shown = sum(pair.better is not None for pair in pairs)
        return f"{shown} of the {len(pairs)} pairs of policies differ {level}."
    [pair] = pairs
    if pair.better is None:
        both = f"{pair.first} and {pair.second}"
        return f"{both} are not distinguishable {level}: {still_possible(pair)}."
    worse_one = pair.second if pair.better == pair.first else pair.first
    return f"{pair.better} is better than {worse_one} on these tasks, {level}."


def still_possible(pair: Pair) -> str:
    """How large a difference an undecided pair may yet have, so that it is not read as equal."""
    ahead, behind = (
        decimal_text(100 * end, up=True) for end in (pair.difference.upper, -pair.difference.lower)
    )
    return f"{pair.first} may still be up to {ahead} points better, or {behind} worse"


def rank_text(place: Standing) -> str:
    """The ranks that the data allow."""
    if place.best_rank == place.worst_rank:
        return str(place.best_rank)
    return f"{place.best_rank} to {place.worst_rank}"


def gap_text(lower: Fraction, upper: Fraction) -> str:
    """An interval for a difference, in points and rounded outward."""
    return f"{points(lower, up=False)} to {points(upper, up=True)}"


def p_text(p_value: Fraction) -> str:
    """A p-value, rounded up to two digits that matter."""
    if p_value < Fraction(1, 10_000):
        return "< 0.0001"
    places = next(places for places in range(2, 6) if p_value * 10**places >= 10)
    return decimal_text(p_value, places, up=True)


def assumptions(study: Study) -> str:
    """The methods of the differences, and what they rest on."""
    pairs, left_out = study.pairs, study.trials_left_out
    units = " or ".join(sorted({f"{pair.difference.unit}s" for pair in pairs}))
    methods = "; ".join(sorted({pair.difference.method for pair in pairs}))
    notes = [
        f"Differences are between true means on these tasks ({methods}), and assume that {units} "
        "are independent and that their number was fixed beforehand.",
        "Trials are paired." if study.paired else "Trials are not paired.",
        "They hold for all pairs at once (Bonferroni), and the p-values allow for that."
        * (len(pairs) > 1),
        f"Left out, as not common to all: {counted(left_out, 'trial')}." * bool(left_out),
    ]
    return " ".join(filter(None, notes))


def difference_sections(study: Study) -> Iterator[Section]:
    """Every pair's interval with its assumptions, and where policies differ."""
    many = len(study.pairs) > MOST_LISTED_PAIRS and study.baseline is None
    shown = _matrix(study) if many else (_pairs(study),)
    yield Section(
        "Differences of means", (*shown, f"{assumptions(study)} {BOUNDS_CHECKED[study.level]}")
    )
    by_family = tuple(
        (f"{pair.first} less {pair.second}", name, points(pair.family_gaps[name]), gap_text(*ends))
        for pair in study.pairs
        for name, ends in pair.family_intervals.items()
    )
    if 0 < len(by_family) <= 4 * MOST_LISTED_PAIRS:
        header = "Pair", "Family", "Points", f"{exact_percent(study.confidence)} interval"
        alone = "Each family's intervals hold at this level apart from the other families'."
        yield Section("Differences in each family", (Table(header, by_family, 2, wide=True), alone))
    if not many:
        yield from gap_sections(study)


def _ranking(study: Study) -> Table:
    places, scored = study.ranking, study.measure == "score"
    success = "Mean success" if scored or places[0].mean_score is not None else "Mean"
    means = [(success, [percent(place.mean_rate) for place in places])]
    scores = [place.mean_score for place in places if place.mean_score is not None]
    if len(scores) == len(places):
        means.insert(not scored, ("Mean score", list(map(percent, scores))))
    interval = f"{exact_percent(study.confidence)} interval"
    columns = [
        ("Policy", [place.policy for place in places]),
        means[0],
        (interval, [interval_text(*place.interval) for place in places]),
        *means[1:],
    ]
    if places[0].rating is not None:
        columns.append(("Rating (not certified)", [f"{place.rating:.0f}" for place in places]))
    if study.baseline is None:
        columns.append(("True rank", list(map(rank_text, places))))
    header, cells = zip(*columns, strict=True)
    return Table(header, tuple(zip(*cells, strict=True)))


def _about_ranking(study: Study) -> Iterator[str]:
    methods = "; ".join(sorted({place.method for place in study.ranking}))
    yield f"Each policy's interval holds at this level on its own ({methods})."
    for place in study.ranking:
        if len(place.runs) > 1:
            each = ", ".join(f"{run.name} {percent(run.mean_rate)}" for run in place.runs[:10])
            yield f"{place.policy}: {spread_text(place.runs)} ({each})."


def _readings(study: AnyStudy) -> Iterator[str]:
    evaluations = [claim.evaluation for claim in study.setup.claims.values()]
    yield from dict.fromkeys(f"Read: {own.reading}." for own in evaluations if own.reading)
    yield from dict.fromkeys(f"Note: {note}" for own in evaluations for note in own.notes)


def _pairs(study: Study) -> Table:
    rows = tuple(
        (
            f"{pair.first} less {pair.second}",
            f"{pair.better} is better" if pair.better else "not distinguishable",
            points(pair.difference.estimate),
            gap_text(pair.difference.lower, pair.difference.upper),
            p_text(pair.difference.p_value),
        )
        for pair in study.pairs
    )
    header = "Pair", "Finding", "Points", f"{exact_percent(study.confidence)} interval", "p"
    return Table(header, rows, 2, wide=True)


def _matrix(study: Study) -> tuple[Table, str]:
    names = [place.policy for place in study.ranking]
    marks: dict[tuple[str, str], str] = {}
    for pair in study.pairs:
        for ours, theirs in (pair.first, pair.second), (pair.second, pair.first):
            marks[ours, theirs] = {ours: "+", theirs: "-"}.get(pair.better or "", "·")
    rows = tuple(
        (f"{number}. {name}", *(marks.get((name, other), "") for other in names))
        for number, name in enumerate(names, 1)
    )
    legend = "+ says that the row is better than the column, - that it is worse, and · that they "
    legend += "are not distinguishable."
    if undecided := [pair.difference for pair in study.pairs if pair.better is None]:
        widest = decimal_text(100 * max(max(gap.upper, -gap.lower) for gap in undecided), up=True)
        legend += f" Those may still differ by up to {widest} points."
    header = "Policy", *map(str, range(1, len(names) + 1))
    return Table(header, rows, dense=True), f"{legend} The JSON has every pair's interval."
