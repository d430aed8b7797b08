"""The HTML pages: one certificate in full, or a board."""

from collections.abc import Mapping, Sequence

from rungcheck.model.bars import TOP_RUNG, rung
from rungcheck.model.exact import exact_percent
from rungcheck.proving.numbers import figures_of, statement_of
from rungcheck.proving.study import Study
from rungcheck.render.reports.board import Board
from rungcheck.render.reports.citation import Citation
from rungcheck.render.reports.drawing import inline
from rungcheck.render.reports.figure import means_figure
from rungcheck.render.reports.paper_table import PaperTable
from rungcheck.render.reports.plots import mix_plot, rates_plot
from rungcheck.render.reports.sentences import sentences
from rungcheck.render.reports.templates import render
from rungcheck.render.wording.analysis import analysis_sections
from rungcheck.render.wording.bars import bars_section, tasks_section
from rungcheck.render.wording.comparison import difference_sections
from rungcheck.render.wording.flags import how_checked, quoted
from rungcheck.render.wording.hosting import hosting_sections
from rungcheck.statistics.score import Score
from rungcheck_bridge.lean_text import verdict_statement

_MOST_LISTED = 5000
Links = Sequence[tuple[str, str]]
"""What each link says, and where it leads."""


def certificate_page(citation: Citation, links: Links = (), within: Board | None = None) -> str:
    """Everything about one certificate. One with no file of its own is checked `within` a study."""
    certificate, barred = citation.certificate, not citation.leads_with_result
    score, theorem = certificate.score, None
    if certificate.level != "none":
        theorem = verdict_statement(statement_of(score.claim), figures_of(score), certificate.level)
    return render(
        "certificate.html",
        board=within or Board([citation], None),
        citation=citation,
        links=links,
        bars=bars_section(score) if barred else None,
        plot=rates_plot(score),
        tasks=tasks_section(score, _MOST_LISTED, barred=barred),
        ladder=_ladder(score) if barred else None,
        further=[*analysis_sections(score, certificate.level), *hosting_sections(score.claim)],
        theorem=theorem,
    )


def board_page(
    board: Board, table: PaperTable, pages: Mapping[str, str] | None = None, downloads: Links = ()
) -> str:
    """The table, the figure and the differences. In a site, each policy has one of `pages`."""
    study = board.study if isinstance(board.study, Study) else None
    signer = board.study.signer if board.study else None
    return render(
        "board.html",
        board=board,
        table=table,
        checked=how_checked(board.level) + (f" · signed by {quoted(signer)}" if signer else ""),
        figure=inline(means_figure(board, table, "svg")),
        sentences=list(sentences(board, table)),
        differences=list(difference_sections(study)) if study else [],
        mix=study and mix_plot(study),
        pages=pages or {},
        downloads=downloads,
    )


def _ladder(score: Score) -> list[tuple[int, str, str]]:
    """Each rung, its mean bar, and how far the evaluation gets on it."""

    def standing(k: int) -> str:
        if score.confident_rung is not None and k <= score.confident_rung:
            return "confident"
        return "met" if score.highest_rung is not None and k <= score.highest_rung else "missed"

    return [(k, exact_percent(rung(k).min_mean), standing(k)) for k in range(TOP_RUNG + 1)]
