"""Badges for a README: one for each certificate, or for each policy of a study."""

from collections.abc import Iterator
from typing import NamedTuple

from rungcheck.model.exact import exact_percent, percent
from rungcheck.model.levels import NOT_PROVED
from rungcheck.render.reports.board import Board
from rungcheck.render.reports.paper_table import paper_table
from rungcheck.render.wording.bars import interval_text
from rungcheck.render.wording.flags import flags, quoted
from rungcheck.render.wording.verdict import result_text

_COLOURS = {
    "solved": "#1d7a3e",
    "unattested": "#8f5b00",
    "not_solved": "#b3261e",
    "plain": "#1f5f99",
}


class Badge(NamedTuple):
    """What stands on each side of a badge, and its title for a pointer or a screen reader."""

    left: str
    right: str
    colour: str
    title: str


def badges(board: Board) -> Iterator[Badge]:
    """Green is only for a rung that is solved. Any other badge shows the mean."""
    for citation in board.citations:
        score = citation.certificate.score
        words = [citation.verdict]
        if citation.leads_with_result:
            words.insert(0, result_text(score).removesuffix("."))
        elif score.rung is None:
            words.insert(0, f"Mean {citation.mean}")
        yield Badge(
            f"rungcheck {citation.id} · {board.level}",
            " · ".join(words + citation.qualifiers),
            _COLOURS[citation.tone],
            " ".join([f"{citation.policy}.", *citation.opening]),
        )
    if board.path:
        table = paper_table(board)
        for (name, claim), cell in zip(board.claims.items(), table.means[0].cells, strict=True):
            words = [f"{quoted(name)}: mean {table.measure} {percent(cell.mean)}"]
            if cell.interval and table.confidence:
                words.append(
                    f"{exact_percent(table.confidence)} interval {interval_text(*cell.interval)}"
                )
            words += [*flags(claim), *[NOT_PROVED] * (board.level == "none")]
            left = f"rungcheck {board.ids[0]} · {board.level}"
            yield Badge(left, " · ".join(words), _COLOURS["plain"], f"{words[0]}.")
