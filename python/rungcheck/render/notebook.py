"""Results as a notebook shows them."""

from rungcheck.proving.certificate import Certificate
from rungcheck.proving.study import SequentialStudy, Study
from rungcheck.render.reports.templates import render
from rungcheck.render.wording.comparison import study_sections
from rungcheck.render.wording.result import result_sections
from rungcheck.statistics.score import Score


def notebook_html(result: object) -> str | None:
    """A fragment of HTML."""
    match result:
        case Score():
            sections = result_sections(result, None)
        case Certificate():
            sections = result_sections(result.score, result)
        case Study() | SequentialStudy():
            sections = study_sections(result)
        case _:
            return None
    return render("notebook.html", sections=sections)
