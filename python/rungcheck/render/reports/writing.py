"""Verified certificates in, the text of a report out."""

from collections import Counter
from pathlib import Path

from markupsafe import Markup

from rungcheck.proving.certificate import Certificate
from rungcheck.proving.comparing import Study, checked_comparison
from rungcheck.proving.lean import Lean
from rungcheck.render.reports.citation import Citation
from rungcheck.render.reports.escaping import LATEX_MACRO
from rungcheck.render.reports.templates import render
from rungcheck.render.wording.comparison import conclusion, difference_sections, rank_text
from rungcheck.render.wording.sections import Table, visible
from rungcheck.statistics.comparison import MAX_POLICIES

_LAYOUTS = {"md": "report.md", "latex": "report.tex", "bibtex": "report.bib", "svg": "badge.svg"}


def write_report(lean: Lean, verified: list[tuple[Path, Certificate]], format_: str) -> str:
    """The report on these certificates, best mean first."""
    citations = _citations(verified)
    compares = len(citations) > 1 and format_ not in ("bibtex", "svg")
    comparison = _comparison(lean, citations) if compares else None
    values: dict[str, object] = {
        "citations": citations,
        "leaderboard": _leaderboard(citations, comparison),
        "conclusion": conclusion(comparison) if comparison else _NOT_COMPARED,
        "differences": list(difference_sections(comparison)) if comparison else [],
        "macro": Markup(LATEX_MACRO),
        "verbatim": lambda text: Markup(visible(text)),
    }
    if format_ != "html":
        return render(_LAYOUTS[format_], **values)
    from rungcheck.render.reports.pages import page_values

    layout = "certificate.html" if len(citations) == 1 else "leaderboard.html"
    return render(layout, **values, **page_values(citations, comparison))


_NOT_COMPARED = (
    f"These results are listed and not ranked: a ranking needs the same tasks, and at most "
    f"{MAX_POLICIES} policies."
)


def _citations(verified: list[tuple[Path, Certificate]]) -> list[Citation]:
    distinct = {certificate.id: (path, certificate) for path, certificate in verified}.values()
    policies = Counter(certificate.score.claim.evaluation.policy for _, certificate in distinct)

    def name(certificate: Certificate) -> str:
        policy = certificate.score.claim.evaluation.policy
        plain = policy or "Unnamed policy"
        return plain if policies[policy] == 1 else f"{plain} ({certificate.short_id})"

    citations = (Citation(certificate, path, name(certificate)) for path, certificate in distinct)
    return sorted(citations, key=lambda c: (-c.certificate.score.mean_rate, c.policy))


def _comparison(lean: Lean, citations: list[Citation]) -> Study | None:
    scores = {citation.policy: citation.certificate.score for citation in citations}
    task_sets = {tuple(task.name for task in score.per_task) for score in scores.values()}
    if len(task_sets) > 1 or () in task_sets or len(scores) > MAX_POLICIES:
        return None
    level = max(score.bounds.level for score in scores.values() if score.bounds)
    evaluations = {name: score.claim.evaluation for name, score in scores.items()}
    return checked_comparison(lean, evaluations, level)


def _leaderboard(citations: list[Citation], comparison: Study | None) -> Table:
    ranks = {place.policy: rank_text(place) for place in comparison.ranking} if comparison else {}
    rows = tuple(
        (
            citation.policy,
            "; ".join([citation.verdict, *citation.qualifiers]),
            citation.mean,
            citation.lower_bound,
            *([ranks[citation.policy]] if ranks else []),
            citation.id,
        )
        for citation in citations
    )
    header = "Policy", "Verdict", "Mean", "At least", *(["True rank"] if ranks else []), "Id"
    return Table(header, rows, text_columns=2, wide=True)
