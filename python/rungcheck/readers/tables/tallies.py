"""A task's printed figures, from its cell and the columns that qualify it."""

import re
from collections.abc import Sequence
from fractions import Fraction

from rungcheck.model.errors import InputError, option
from rungcheck.readers.figures import printed, whole
from rungcheck.readers.headers import ROLE_OF, key, measurement, says_percent
from rungcheck.readers.names import spaced
from rungcheck.readers.options import column_option, keep_or_ignore
from rungcheck.readers.outcomes import meaning
from rungcheck.readers.rows import Fault, Row, Tally
from rungcheck.readers.scores import scores_of
from rungcheck.readers.tables.columns import Layout
from rungcheck.readers.tables.roles import EVERY_COLUMN
from rungcheck.readers.tables.table import Line
from rungcheck.readers.total_labels import strength

_QUALIFIERS = "trials", "rate", "failures", "crashed", "assisted", "score"
_STATISTICS = frozenset(spaced("std stdev stddev sd sem stderr variance median iqm min max worst"))
_SPREAD = re.compile(r"(?i)[(\[_ ](std|stdev|sd|sem|se|ci|var|Δ|delta|diff)\W*$")
_TWO_FIGURES = re.compile(
    r"(?i)\((?![^()]*(succ|total|trial|episode|\b[kn]\b|w/|\d))[^()]*/[^()]*\)"
)


class Tallies:
    """Reads the cells of one table. Most rows repeat the figures of another, and are read once."""

    def __init__(self, layout: Layout, lines: Sequence[Line]) -> None:
        self.layout, self.options = layout, layout.options
        self.scores = self._scores(lines)
        self.largest_whole = self._largest_whole()
        names = (name for role in _QUALIFIERS for name in layout.roles.get(role, ()))
        self.places = [layout.table.place[name] for name in names]
        self.known: dict[tuple[str, ...], Tally | Fault | None] = {}
        label = layout.column("task")
        self.tasks_guessed = bool(
            label and key(label) not in ROLE_OF and not layout.is_named("task")
        )

    def filled(self, row: Row, column: str, cells: Sequence[str]) -> Row:
        """The row with the result that stands under `column`."""
        cell = cells[self.layout.table.place[column]]
        figures = column, cell, *(cells[place] for place in self.places)
        if figures not in self.known:
            self.known[figures] = self._result(column, cell, cells)
        result = self.known[figures]
        if not isinstance(result, Tally) or not result.successes or row.policy:
            result = self._in_its_row(row, result, cell, cells)
        return Row(row.task, result, *row[2:])

    def _scores(self, lines: Sequence[Line]) -> dict[str, Fraction]:
        layout, name = self.layout, self.layout.column("score")
        if name is None:
            return {}
        try:
            return scores_of(
                {layout.cell("score", own) for _, own in lines}, name, self.options.out_of
            )
        except InputError as error:
            if layout.is_named("score") or self.options.out_of:
                raise error.about(layout.table.source) from None
            layout.ignored[layout.roles.pop("score")[0]] = str(error)
            return {}

    def _largest_whole(self) -> int | None:
        """The largest figure, where a spread of bare whole numbers may be counts or percentages."""
        layout = self.layout
        if not layout.spread or EVERY_COLUMN in self.options.columns.values():
            return None
        names = [c for c in layout.spread if strength(c) != "plain" and c not in layout.ignored]
        if {layout.look(name) for name in names} - {"whole", "blank", "counts", "text"}:
            return None
        return int(max((figure.value for c in names for figure in layout.figures(c)), default=0))

    def _result(self, column: str, cell: str, cells: Sequence[str]) -> Tally | Fault | None:
        layout = self.layout
        trials, found = layout.cell("trials", cells), printed(cell)
        beside = printed(layout.cell("rate", cells)) if "successes" in layout.roles else None
        rate = beside.figure if beside else ""
        if meaning(cell) == "blank":
            return Tally(trials=trials, rate=rate, column=layout.roles["rate"][0]) if rate else None
        if found is None:
            return Fault(f"{cell[:40]!r} under {column!r} is not a result")
        tally = Tally(
            trials=found.trials or trials,
            column=column,
            failures=layout.cell("failures", cells),
            crashed=layout.flagged("crashed", cells),
            assisted=layout.flagged("assisted", cells),
            score=self.scores.get(layout.cell("score", cells)),
        )
        if tally.assisted and not layout.is_named("assisted"):
            return Fault(
                "assisted trials count as failures, and counts do not show whether these were; if "
                "the successes leave them out, say "
                + column_option("assisted", layout.roles["assisted"][0])
            )
        if found.trials and trials and whole(trials) != int(found.trials):
            return Fault(f"{cell!r} is not out of the row's {trials} trials; correct one")
        if found.trials and _TWO_FIGURES.search(column):
            return Fault(
                f"{column!r} may hold two figures a cell, not successes out of trials; "
                "give each figure a column of its own"
            )
        if found.trials:
            return tally._replace(successes=found.successes, rate=found.figure or rate)
        if "successes" in layout.roles or self.options.columns.get("successes") == EVERY_COLUMN:
            return tally._replace(successes=found.figure, rate=rate)
        return tally._replace(rate=found.figure, percent=says_percent(column) or None)

    def _in_its_row(
        self, row: Row, result: Tally | Fault | None, cell: str, cells: Sequence[str]
    ) -> Tally | Fault | None:
        """What depends on the row's labels: totals, remedies, and rows that may be no results."""
        is_total, found = strength(row.task) == "plain", printed(cell)
        if result is None:
            trials = self.layout.cell("trials", cells)
            return Tally(trials=trials) if trials and is_total else None
        if isinstance(result, Tally):
            return result if is_total else self._doubt(row, result) or result
        if found is None:
            whose = f" of {row.policy!r}" if row.policy else ""
            remedy = f"write it like 0.85, 85% or 17/20, or say {option('ignore', row.task)}"
            return Fault(f"{result.cause}{whose}; {remedy}")
        # A total's other columns sum up the rows in their own ways.
        return (
            Tally(found.successes or found.figure, found.trials)
            if is_total and not self.options.keep.match(row.task)
            else result
        )

    def _doubt(self, row: Row, tally: Tally) -> Fault | None:
        kept, policy = self.options.keep.match, row.policy or ""
        if self.layout.shape == "task columns" and _SPREAD.search(policy) and not kept(policy):
            return Fault(
                f"{policy!r} may be another row's spread; {keep_or_ignore(policy, 'a policy')}"
            )
        if tally.successes:
            return None
        trials, largest = whole(tally.trials) or self.options.trials, self.largest_whole
        countable = largest is not None and trials and largest <= (1 if trials == 100 else trials)
        if countable and not tally.percent:
            return Fault(
                f"the figures under {tally.column!r} may be counts or rates; say which with "
                + " or ".join(column_option(role, EVERY_COLUMN) for role in ("successes", "rate"))
            )
        for label in row.task, row.run or "":
            if key(label) in _STATISTICS and not kept(label):
                return Fault(f"{label!r} may be a statistic of other rows; {keep_or_ignore(label)}")
        if self.tasks_guessed and not kept(row.task):
            other = measurement(row.task) == "wholly" or ROLE_OF.get(key(row.task)) == "trials"
            cause = f"{row.task!r} may be another measurement; {keep_or_ignore(row.task)}"
            return Fault(cause) if other else None
        return None
