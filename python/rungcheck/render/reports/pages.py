"""The content of the HTML pages: one certificate in full, or a leaderboard."""

from rungcheck.model.bars import TOP_RUNG, rung
from rungcheck.model.exact import exact_percent
from rungcheck.proving.comparing import Study
from rungcheck.proving.numbers import figures_of, statement_of
from rungcheck.render.reports.citation import Citation
from rungcheck.render.reports.plots import mix_plot, rates_plot
from rungcheck.render.wording.analysis import analysis_sections
from rungcheck.render.wording.bars import bars_section, tasks_section
from rungcheck.render.wording.hosting import hosting_sections
from rungcheck.statistics.score import Score
from rungcheck_bridge.lean_text import verdict_statement

_MOST_LISTED = 5000


def page_values(citations: list[Citation], comparison: Study | None) -> dict[str, object]:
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
            *analysis_sections(score, certificate.level),
            *hosting_sections(score.claim),
        ],
        "theorem": verdict_statement(
            statement_of(score.claim),
            figures_of(score),
            "spec" if certificate.level == "spec" else "core",
        ),
    }


def _ladder(score: Score) -> list[tuple[int, str, str]]:
    """Each rung, its mean bar, and how far the evaluation gets on it."""

    def standing(k: int) -> str:
        if score.confident_rung is not None and k <= score.confident_rung:
            return "confident"
        return "met" if score.highest_rung is not None and k <= score.highest_rung else "missed"

    return [(k, exact_percent(rung(k).min_mean), standing(k)) for k in range(TOP_RUNG + 1)]
