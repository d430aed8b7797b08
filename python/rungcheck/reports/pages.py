"""The content of the HTML pages: one certificate in full, or a leaderboard."""

from rungcheck.comparing import Comparison
from rungcheck.reports.citation import Citation
from rungcheck.reports.plots import mix_plot, rates_plot
from rungcheck.results import Score
from rungcheck.views.analysis import analysis_sections
from rungcheck.views.bars import bars_section, tasks_section
from rungcheck.views.hosting import hosting_sections
from rungcheck_bridge.lean_text import verdict_statement
from rungcheck_bridge.statement import Statement
from rungcheck_scoring.bars import TOP_RUNG, rung
from rungcheck_scoring.exact import exact_percent

_MOST_LISTED = 5000


def page_values(citations: list[Citation], comparison: Comparison | None) -> dict[str, object]:
    """What the HTML layout needs beyond what every format has."""
    if len(citations) > 1:
        return {"plot": comparison and mix_plot(comparison)}
    certificate = citations[0].certificate
    score = certificate.score
    return {
        "bars": bars_section(score),
        "plot": rates_plot(score),
        "tasks": tasks_section(score, _MOST_LISTED),
        "ladder": _ladder(score),
        "further": [
            *analysis_sections(score.analysis, certificate.level),
            *hosting_sections(score.claim),
        ],
        "theorem": verdict_statement(Statement(score.claim), score, certificate.level),
    }


def _ladder(score: Score) -> list[tuple[int, str, str]]:
    """Each rung, its mean bar, and how far the evaluation gets on it."""

    def standing(k: int) -> str:
        if score.confident_rung is not None and k <= score.confident_rung:
            return "confident"
        return "met" if score.highest_rung is not None and k <= score.highest_rung else "missed"

    return [(k, exact_percent(rung(k).min_mean), standing(k)) for k in range(TOP_RUNG + 1)]
