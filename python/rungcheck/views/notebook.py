"""Sections as HTML for a notebook."""

from rungcheck.reports.templates import render
from rungcheck.results import Certificate, Score
from rungcheck.views.result import result_sections


def result_html(score: Score, certificate: Certificate | None) -> str:
    """A score or a certificate as headings and tables."""
    return render("notebook.html", sections=result_sections(score, certificate))
