"""A whole result, as the terminal and a notebook show it."""

from rungcheck.proving.certificate import Certificate
from rungcheck.render.wording.analysis import analysis_sections
from rungcheck.render.wording.bars import bars_section, tasks_section
from rungcheck.render.wording.hosting import hosting_sections
from rungcheck.render.wording.sections import Section
from rungcheck.render.wording.verdict import CAVEATS, headline, statuses
from rungcheck.statistics.score import Score


def result_sections(score: Score, certificate: Certificate | None) -> list[Section]:
    """The verdict and why, then the details, then what supports it."""
    return [
        Section(headline(score, certificate), _context(score)),
        bars_section(score),
        tasks_section(score),
        *analysis_sections(score, certificate.level if certificate else None),
        *hosting_sections(score.claim),
        Section("What stands behind this", _support(score, certificate)),
    ]


def summary_section(title: str, certificate: Certificate) -> Section:
    """A certificate in a few lines, for when there are many."""
    score = certificate.score
    lines = headline(score, certificate), *_context(score), *_support(score, certificate)
    return Section(title, lines)


def _context(score: Score) -> tuple[str, ...]:
    evaluation = score.claim.evaluation
    return (
        *([f"Policy: {evaluation.policy}"] if evaluation.policy else []),
        *(f"Caveat, {CAVEATS[caveat]}." for caveat in score.caveats),
        *(f"Note: {note}" for note in evaluation.notes),
    )


def _support(score: Score, certificate: Certificate | None) -> tuple[str, ...]:
    lines = statuses(score, certificate)
    if certificate:
        lines |= {"Axioms": ", ".join(certificate.axioms), "Id": certificate.id}
    return tuple(f"{name}: {line}" for name, line in lines.items())
