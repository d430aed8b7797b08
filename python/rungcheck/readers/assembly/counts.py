"""From printed figures to a task's counts. A rate must fit exactly one count."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from rungcheck.model.errors import InputError, option
from rungcheck.model.task import Task
from rungcheck.readers.figures import FLOAT_PLACES, Figure, figure_of, whole
from rungcheck.readers.options import Options, column_option
from rungcheck.readers.rows import Fault, Part, Row, Tally
from rungcheck.readers.total_labels import strength
from rungcheck.readers.trials import packed

_FEW_FIGURES = 4


def rates_in(rows: Iterable[Row]) -> set[Figure]:
    """The distinct rates that stand in for counts, leaving totals out."""
    cells = {
        row.result.rate
        for row in rows
        if type(row.result) is Tally
        and not (row.result.successes or row.total or strength(row.task) == "plain")
    }
    return {figure for cell in cells if (figure := figure_of(cell))}


class Scale:
    """Whether a part's bare rates are fractions or percentages, which all of them decide."""

    def __init__(self, part: Part, options: Options) -> None:
        rows = (row for row in part.rows if not options.ignore.match(row.task, row.policy))
        figures = set() if part.by_trial else rates_in(rows)
        self.marked = any(figure.percent for figure in figures)
        self.largest = max((figure.value for figure in figures if not figure.percent), default=0)
        self.percent = self.largest > 1 or any(f.percent and f.value > 1 for f in figures)
        self.beside_percentages = False
        """Whether another part's bare rates are percentages."""

    def of(self, figure: Figure, tally: Tally) -> int:
        """What the figure is out of."""
        if figure.percent or tally.percent is False:
            return 100 if figure.percent else 1
        small = 0 < figure.value <= 1
        if tally.percent:
            doubtful = small and self.largest <= 1 and not self.marked
        else:
            doubtful = small and (self.marked or (self.beside_percentages and not self.percent))
        if doubtful:
            raise InputError(
                f"{tally.rate} among percentages may be {tally.rate}% or a fraction; "
                "write it as a percentage with its % sign"
            )
        return 100 if tally.percent or self.percent or figure.value > 1 else 1


class Counting:
    """Turns one policy's rows of a part into tasks, or into the reasons why they are none."""

    def __init__(self, part: Part, rows: Sequence[Row], scale: Scale, options: Options) -> None:
        self.scale, self.assumed, self.tabular = scale, options.trials, part.hand_kept
        figures = set() if part.by_trial else rates_in(rows)
        # 0.9 beside 0.85 has only lost a zero.
        self.places = max((figure.places for figure in figures), default=0)
        # Among more figures, an unrounded one would show itself by its many digits.
        self.unrounded = part.unrounded and len(figures) < _FEW_FIGURES
        self.known: dict[Tally, Task | Fault] = {}

    def __call__(self, row: Row) -> Task | Fault | None:
        tally = row.result
        if not isinstance(tally, Tally):
            return tally
        if (found := self.known.get(tally)) is None:
            try:
                found = self._task(tally)
            except InputError as error:
                found = Fault(str(error))
            self.known[tally] = found
        return found

    def _task(self, tally: Tally) -> Task:
        trials = _count(tally.trials, "trials") if tally.trials else None
        if tally.successes:
            successes = _count(tally.successes, "successes")
            failures = _count(tally.failures, "failures") if tally.failures else None
            if trials is None:
                trials = self._trials("successes") if failures is None else successes + failures
            if failures and successes + failures > trials:
                raise InputError(
                    f"more successes and failures than the {trials} trials; correct them"
                )
        else:
            trials = self._trials("rates") if trials is None else trials
            successes = self._from_rate(tally, trials)
        if successes > trials:
            raise InputError(f"more successes ({successes}) than trials ({trials}); correct them")
        crashed = _count(tally.crashed or "0", "crashed trials")
        assisted = _count(tally.assisted or "0", "assisted trials")
        if max(crashed, assisted) > trials - successes:
            raise InputError("more crashed or assisted trials than failures; correct the counts")
        return packed("", successes, trials, None, crashed, assisted, score=tally.score)

    def _trials(self, kind: str) -> int:
        if self.assumed is None:
            column = (
                f", or name their column with {column_option('trials')}" if self.tabular else ""
            )
            raise InputError(
                f"{kind} without a trial count; say how many trials each task had with "
                f"{option('trials', 'N')}{column}"
            )
        return self.assumed

    def _from_rate(self, tally: Tally, trials: int) -> int:
        if not (figure := figure_of(tally.rate)):
            raise InputError(f"{tally.rate[:40]!r} is not a rate; write it like 0.85, 85% or 17/20")
        scale = self.scale.of(figure, tally)
        shown = f"{float(figure.value):g}{'%' if scale == 100 else ''}"
        if tally.column:
            shown += f" under {tally.column!r}"
        if figure.value > scale:
            raise InputError(f"the rate {shown} is over 100%; correct it")
        fits = []
        unrounded = self.unrounded or (scale == 1 and self.places < 2)
        for places in 0, self.places, FLOAT_PLACES if unrounded else 0:
            low, high = figure.span(scale, places)
            counts = range(max(0, math.ceil(low * trials)), min(trials, high * trials // 1) + 1)
            if len(counts) == 1:
                return counts[0]
            fits.append(counts)
        which = f"any count from {fits[0][0]} to {fits[0][-1]}" if fits[0] else "no count"
        raise InputError(
            f"the rate {shown} fits {which} out of {trials} trials; "
            f"check the number of trials ({option('trials', 'N')}), or give counts"
        )


def is_assumed(tally: Tally) -> bool:
    """Whether the row has no trial count of its own."""
    return not tally.trials and not (tally.successes and tally.failures)


def contradiction(tally: Tally, task: Task) -> bool:
    """Whether a rate beside a task's counts is not theirs."""
    if not (tally.successes and task.trials and (rate := figure_of(tally.rate))):
        return False
    # One unit of the last place allows for a rate that was cut, not rounded.
    unit = Fraction(1, 10 ** min(rate.places, 5))
    near = (
        abs(task.rate * scale - rate.value) < min(unit, Fraction(scale, 100))
        for scale in ((100,) if rate.percent else (1, 100))
    )
    return not any(near)


def _count(cell: str, noun: str) -> int:
    if (count := whole(cell)) is None:
        raise InputError(f"{cell[:40]!r} is not a count of {noun}; write a plain whole number")
    return count
