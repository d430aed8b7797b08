"""The plots of an HTML report, as inline SVG. Floats only place marks here."""

import io
import warnings
from collections.abc import Callable

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rungcheck.model.exact import exact_percent, percent
from rungcheck.model.judgement import under_floor
from rungcheck.model.scorer import rate_order
from rungcheck.proving.comparing import Study
from rungcheck.render.wording.sections import visible
from rungcheck.statistics.families import families_of
from rungcheck.statistics.score import Score

_MOST_NAMED = 60
_BLUE, _PALE, _RED, _GREY = "#1f5f99", "#a9c6e0", "#b3261e", "#444444"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "rungcheck",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def rates_plot(score: Score) -> Markup:
    """Every task's rate and interval against the floor and the mean bar, weakest at the top."""
    bars = score.bars
    tasks = sorted(score.per_task, key=lambda task: rate_order(task.successes, task.trials))
    named, places = len(tasks) <= _MOST_NAMED, range(1, len(tasks) + 1)
    rates = [float(task.rate) for task in tasks]
    lows, highs = ([float((t.interval or (t.rate,) * 2)[end]) for t in tasks] for end in (0, 1))

    def draw(axes: Axes) -> None:
        if named:
            axes.hlines(places, lows, highs, color=_PALE, linewidth=4)
            colours = [
                _RED if under_floor(bars, task.successes, task.trials) else _BLUE for task in tasks
            ]
            axes.scatter(rates, places, s=24, c=colours, zorder=3, clip_on=False)
            axes.set_yticks(places, [_label(task.name) for task in tasks], fontsize=9)
            axes.tick_params(axis="y", length=0)
        else:
            # Only the corners of the staircase are drawn, so equal rows cost nothing.
            rows = list(zip(rates, lows, highs, strict=True))
            steps = [i for i, row in enumerate(rows) if i == 0 or row != rows[i - 1]]
            edges = [step + 0.5 for step in (*steps, len(rows))]
            rate, low, high = ([rows[i][part] for i in steps] for part in range(3))
            axes.stairs(high, edges, baseline=low, orientation="horizontal", fill=True, color=_PALE)
            axes.stairs(rate, edges, baseline=None, orientation="horizontal", color=_BLUE, lw=2)
            axes.set_ylabel("Tasks, weakest first")
        for name, at, text, colour, dashes in (
            ("floor", bars.min_rate, exact_percent, _RED, "--"),
            ("mean bar", bars.min_mean, exact_percent, _GREY, "--"),
            ("mean", score.mean_rate, percent, _BLUE, ":"),
        ):
            axes.axvline(
                float(at), color=colour, ls=dashes, lw=1.2, label=_label(f"{name} {text(at)}")
            )
        axes.set(xlim=(-0.01, 1.01), ylim=(max(len(tasks), 1) + 0.7, 0.3), xlabel="Success rate")
        axes.tick_params(axis="x", top=len(tasks) > 25, labeltop=len(tasks) > 25)

    return _svg(draw, 1.3 + 0.19 * len(tasks) if named else 4.2)


def mix_plot(comparison: Study) -> Markup | None:
    """Two policies' means against the share of the first of two families, if that is the case."""
    pair = comparison.pairs[0]
    if len(comparison.pairs) > 1 or len(pair.family_gaps) != 2:
        return None
    family, other = (pair.flip.family, pair.flip.other) if pair.flip else pair.family_gaps

    def draw(axes: Axes) -> None:
        for policy, colour, dashes in (pair.first, _BLUE, "-"), (pair.second, _RED, "--"):
            means = {
                f.name: float(f.mean_rate) for f in families_of(comparison.evaluations[policy])
            }
            ends = means[other], means[family]
            # A legend leaves out a label that starts with an underscore.
            axes.plot((0, 1), ends, color=colour, ls=dashes, label=f" {_label(policy)}")
        if pair.flip:
            share = float(pair.flip.share)
            tie = ends[0] + share * (ends[1] - ends[0])
            axes.plot(share, tie, "o", color=_GREY, label=f"tie near {percent(pair.flip.share, 1)}")
            axes.axvline(share, color=_GREY, ls=":", lw=1)
        share_of = f"Share of {_label(family)} tasks; the rest are {_label(other)}"
        axes.set(xlim=(0, 1), xlabel=share_of, ylabel="Observed mean")
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    return _svg(draw, 3.6)


def _label(name: str) -> str:
    text = visible(name)
    return text if len(text) <= 30 else f"{text[:14]}…{text[-15:]}"


def _svg(draw: Callable[[Axes], None], height: float) -> Markup:
    file = io.StringIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The reader's browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(5.2, height), layout="constrained")
        axes = figure.subplots()
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        draw(axes)
        figure.legend(loc="outside upper center", ncols=3, fontsize=9, columnspacing=1)
        undated = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        figure.savefig(file, format="svg", metadata=undated)
    svg = file.getvalue()
    return Markup(svg[svg.index("<svg") :])
