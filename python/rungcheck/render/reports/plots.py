"""The plots of an HTML report, as inline SVG. Floats only place marks here."""

from collections.abc import Callable

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rungcheck.model.exact import exact_percent, percent
from rungcheck.model.judgement import under_floor
from rungcheck.model.scorer import rate_order
from rungcheck.render.reports.drawing import BLUE, GREY, PALE, RED, drawn, inline
from rungcheck.render.wording.labels import short_labels
from rungcheck.render.wording.verdict import leads_with_result, mean_text
from rungcheck.statistics.comparison import Comparison
from rungcheck.statistics.families import families_of
from rungcheck.statistics.score import Score

_MOST_NAMED = 60
_LABEL = 34


def rates_plot(score: Score) -> Markup:
    """Every task's rate and interval against the floor and the mean bar, weakest at the top."""
    bars, barred = score.bars, not leads_with_result(score)
    tasks = sorted(score.per_task, key=lambda task: rate_order(task.successes, task.trials))
    named, places = len(tasks) <= _MOST_NAMED, range(1, len(tasks) + 1)
    rates = [float(task.rate) for task in tasks]
    lows, highs = ([float((t.interval or (t.rate,) * 2)[end]) for t in tasks] for end in (0, 1))

    def draw(axes: Axes) -> None:
        if named:
            axes.hlines(places, lows, highs, color=PALE, linewidth=4)
            colours = [
                RED if barred and under_floor(bars, task.successes, task.trials) else BLUE
                for task in tasks
            ]
            axes.scatter(rates, places, s=24, c=colours, zorder=3, clip_on=False)
            axes.set_yticks(places, short_labels([task.name for task in tasks], _LABEL), fontsize=9)
            axes.tick_params(axis="y", length=0)
        else:
            # Only the corners of the staircase are drawn, so equal rows cost nothing.
            rows = list(zip(rates, lows, highs, strict=True))
            steps = [i for i, row in enumerate(rows) if i == 0 or row != rows[i - 1]]
            edges = [step + 0.5 for step in (*steps, len(rows))]
            rate, low, high = ([rows[i][part] for i in steps] for part in range(3))
            axes.stairs(high, edges, baseline=low, orientation="horizontal", fill=True, color=PALE)
            axes.stairs(rate, edges, baseline=None, orientation="horizontal", color=BLUE, lw=2)
            axes.set_ylabel("Tasks, weakest first")
        lines = [
            (f"floor {exact_percent(bars.min_rate)}", bars.min_rate, RED, "--"),
            (f"mean bar {exact_percent(bars.min_mean)}", bars.min_mean, GREY, "--"),
        ] * barred
        for label, at, colour, dashes in (
            *lines,
            (f"mean {mean_text(score)}", score.mean_rate, BLUE, ":"),
        ):
            axes.axvline(float(at), color=colour, ls=dashes, lw=1.2, label=label[:_LABEL])
        axes.set(xlim=(-0.01, 1.01), ylim=(max(len(tasks), 1) + 0.7, 0.3), xlabel="Success rate")
        axes.tick_params(axis="x", top=len(tasks) > 25, labeltop=len(tasks) > 25)

    return _svg(draw, 1.3 + 0.19 * len(tasks) if named else 4.2)


def mix_plot(comparison: Comparison) -> Markup | None:
    """Two policies' means against the share of the first of two families, if that is the case."""
    pair = comparison.pairs[0]
    if len(comparison.pairs) > 1 or len(pair.family_gaps) != 2 or comparison.measure == "score":
        return None
    family, other = (pair.flip.family, pair.flip.other) if pair.flip else pair.family_gaps

    def draw(axes: Axes) -> None:
        labels = short_labels([pair.first, pair.second], _LABEL)
        for policy, label, colour, dashes in zip(
            (pair.first, pair.second), labels, (BLUE, RED), ("-", "--"), strict=True
        ):
            means = {
                f.name: float(f.mean_rate) for f in families_of(comparison.evaluations[policy])
            }
            ends = means[other], means[family]
            # A legend leaves out a label that starts with an underscore.
            axes.plot((0, 1), ends, color=colour, ls=dashes, label=f" {label}")
        if pair.flip:
            share = float(pair.flip.share)
            tie = ends[0] + share * (ends[1] - ends[0])
            axes.plot(share, tie, "o", color=GREY, label=f"tie near {percent(pair.flip.share, 1)}")
            axes.axvline(share, color=GREY, ls=":", lw=1)
        share_of = "Share of {} tasks; the rest are {}".format(
            *short_labels([family, other], _LABEL)
        )
        axes.set(xlim=(0, 1), xlabel=share_of, ylabel="Observed mean")
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    return _svg(draw, 3.6)


def _svg(draw: Callable[[Axes], None], height: float) -> Markup:
    def framed(figure: Figure) -> None:
        axes = figure.subplots()
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        draw(axes)
        figure.legend(loc="outside upper center", ncols=3, fontsize=9, columnspacing=1)

    return inline(drawn(framed, (5.2, height), 10, "svg"))
