"""A paper's figure of means and intervals: one column wide, and legible in grey."""

import textwrap

from matplotlib.figure import Figure

from rungcheck.model.exact import exact_percent
from rungcheck.model.levels import NOT_PROVED
from rungcheck.render.reports.board import Board
from rungcheck.render.reports.drawing import Picture, drawable, drawn
from rungcheck.render.reports.paper_table import PaperTable
from rungcheck.render.wording.flags import flags
from rungcheck.render.wording.labels import short_labels
from rungcheck.render.wording.sections import visible

_WIDTH, _POINTS, _LINE = 3.3, 8, 0.125
# Shape and fill tell policies apart, so that nothing depends on colour.
_STYLES = (
    ("o", "#000000", "#000000"),
    ("s", "#1f5f99", "#ffffff"),
    ("^", "#b3561e", "#b3561e"),
    ("D", "#2b6b3f", "#ffffff"),
)


def means_figure(board: Board, table: PaperTable, format_: Picture) -> bytes:
    """A few policies side by side on each suite and the mean; or else a row for each policy."""

    def labels(names: list[str], width: int) -> list[str]:
        return short_labels([drawable(name, format_) for name in names], width)

    marks = zip(labels(list(table.policies), 22), table.flagged, strict=True)
    policies = [name + " †" * flagged for name, flagged in marks]
    mean = table.means[0]
    grouped = bool(table.parts) and len(policies) <= len(_STYLES)
    if grouped:
        columns = *table.parts, mean
        rows = [textwrap.fill(title, 16) for title in labels([own.title for own in columns], 30)]
        series = list(zip(*(column.cells for column in columns), strict=True))
    else:
        rows, series = policies, [mean.cells]
    flagged = dict.fromkeys(flag for claim in board.claims.values() for flag in flags(claim))
    notes = [f"† {'; '.join(flagged)}."] * bool(flagged)
    notes += [f"The figures are {NOT_PROVED}."] * (board.level == "none")
    footer = textwrap.wrap(drawable(visible(" ".join(notes)), format_), 62)
    across = 2 if max(map(len, policies)) > 8 or len(policies) == 4 else 3
    legend_rows = -(-len(policies) // across) * grouped

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        handles = []
        for number, (cells, (marker, edge, face)) in enumerate(zip(series, _STYLES, strict=False)):
            shift = (number - (len(series) - 1) / 2) * 0.8 / len(series)
            places = [row + shift for row in range(len(rows))]
            for place, cell in zip(places, cells, strict=True):
                if cell.interval:
                    axes.plot(
                        [100 * float(end) for end in cell.interval], [place] * 2, color=edge, lw=1
                    )
            means = [100 * float(cell.mean) for cell in cells]
            handles += axes.plot(
                means, places, marker, ms=4, mec=edge, mfc=face, mew=0.9, clip_on=False
            )
        for row in range(len(rows) - 1, -1, -2):
            axes.axhspan(row - 0.5, row + 0.5, color="#f0f0f0", lw=0, zorder=0)
        low, high = axes.get_xlim()
        what = "Score" if table.measure == "score" else "Success rate"
        level = f", {exact_percent(table.confidence)} intervals" if table.confidence else ""
        axes.set(xlim=(max(low, 0), min(high, 100)), ylim=(len(rows) - 0.5, -0.5))
        axes.set_xlabel(f"{what} (%){level}")
        axes.set_yticks(range(len(rows)), rows)
        axes.tick_params(axis="y", length=0)
        axes.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
        axes.grid(axis="x", color="#cccccc", lw=0.4)
        if grouped:
            axes.get_yticklabels()[-1].set_fontweight("bold")
            figure.legend(
                handles,
                policies,
                loc="outside upper center",
                ncols=across,
                handletextpad=0,
                columnspacing=0.8,
                borderpad=0,
            )
        if footer:
            figure.supxlabel("\n".join(footer), x=0.01, ha="left", fontsize=_POINTS - 1.5)

    row_height = max(0.1 * len(series) + 0.08, _LINE * max(row.count("\n") + 1.4 for row in rows))
    height = 0.55 + row_height * len(rows) + _LINE * (1.2 * legend_rows + len(footer))
    return drawn(draw, (_WIDTH, height), _POINTS, format_)
