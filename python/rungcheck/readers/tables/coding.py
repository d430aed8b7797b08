"""Reducing the text of a table with a row a trial to a few bytes a row, batch by batch."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import reduce
from operator import or_

import polars as pl

from rungcheck.model.errors import listed
from rungcheck.model.evaluation import check_size
from rungcheck.model.task import DETAILS, Detail
from rungcheck.readers.figures import Figure, seconds
from rungcheck.readers.found import Options
from rungcheck.readers.names import tidy
from rungcheck.readers.outcomes import Meaning, meaning, spelling
from rungcheck.readers.tables.headers import TOTAL_START, is_total, key
from rungcheck.readers.tables.labels import label_columns
from rungcheck.readers.tables.layout import Layout
from rungcheck.readers.tables.table import LINE
from rungcheck.readers.trials import INTEGER

JOINER = "\x1f"
_UNITS: dict[str, Fraction | int] = {"ms": Fraction(1, 1000), "min": 60, "minutes": 60}


class Coder:
    """Turns batches of text into `rows`, and sets aside what only a refusal or a note needs.

    `rows` has `group` (which of `keys` labels the row), `won`, `LINE`, and where the table has
    them `id` (an integer id), `word` (any other id), `crashed`, `assisted` and the details.
    """

    def __init__(self, layout: Layout, options: Options) -> None:
        self.layout, self.success = layout, options.success
        self.outcome = layout.roles["outcome"][0]
        self.categories = pl.Categories.random()
        self.meanings: dict[str | None, Meaning] = {}
        self.faults: list[tuple[int, int, str]] = []
        """The group, line and cause of rows that cannot be scored."""
        self.stated: list[tuple[int, int, str | None]] = []
        """The group, line and outcome cell of the first rows whose outcome is no outcome."""
        self.totals: list[tuple[str, str | None]] = []
        self.details: list[Detail] = [kind for kind in DETAILS if kind in layout.roles]
        self.alive: list[pl.Series] = []
        coded, size = [], 0
        ids = layout.roles.get("trial", [])
        named = [name for names in layout.roles.values() for name in names]
        numbers = ids[0] if len(ids) == 1 == named.count(ids[0]) else None
        for batch in _ahead(layout.table.batches(numbers)):
            size += batch.height
            check_size(0, size)
            coded.append(self._code(self._without_totals(batch)))
        self.rows = pl.concat(coded, how="diagonal_relaxed")
        groups = pl.int_range(pl.col("group").max() + 1, dtype=pl.UInt32)
        keys = groups.cat.to(pl.Categorical(self.categories)).cast(pl.String)
        self.keys: list[str] = self.rows.select(keys).to_series().to_list()

    def _without_totals(self, batch: pl.DataFrame) -> pl.DataFrame:
        """Drop totals labelled in the first column. Those in the task's are found by group."""
        first = self.layout.table.columns[0]
        if (
            first in label_columns(self.layout)
            or first == self.outcome
            or batch[first].dtype.is_integer()
        ):
            return batch
        maybe = batch.filter(batch[first].str.contains(TOTAL_START))
        if task := self.layout.column("task"):
            maybe = maybe.filter(~pl.col(task).fill_null("").str.contains(r"\pL"))
        rows = [
            row for row in maybe.select(first, self.outcome, LINE).rows() if is_total(tidy(row[0]))
        ]
        if not rows:
            return batch
        self.totals += [(tidy(label), cell) for label, cell, _ in rows]
        return batch.filter(~pl.col(LINE).is_in([line for *_, line in rows]))

    def _code(self, batch: pl.DataFrame) -> pl.DataFrame:
        rows = pl.DataFrame({"group": self._groups(batch), LINE: batch[LINE]})
        cells = batch[self.outcome]
        spellings = self._spellings(cells)
        kinds: dict[Meaning, list[str | None]] = {}
        for cell in spellings:
            if cell not in self.meanings:
                self.meanings[cell] = meaning(cell, self.success)
            kinds.setdefault(self.meanings[cell], []).append(cell)
        won = _among(cells, kinds.get("success", []))
        if bad := [
            cell for kind in ("blank", "partial", "unknown") for cell in kinds.get(kind, ())
        ]:
            self.stated += _firsts(rows.with_columns(cell=cells), _among(cells, bad))
        for rival in self.layout.roles["outcome"][1:]:
            self._check_rival(rows, batch[rival], won)
        for flag in "crashed", "assisted":
            marks = [_among(cells, kinds[flag])] if flag in kinds else []
            if name := self.layout.column(flag):
                marks.append(self._flags(rows, batch[name], flag))
            if marks:
                rows = rows.with_columns(reduce(or_, marks).alias(flag))
                won &= ~rows[flag]
        if "trial" in self.layout.roles:
            rows = rows.with_columns(
                self._ids(rows, _joined(batch, self.layout.roles["trial"], "/"))
            )
        details = [self._detail(rows, kind, batch) for kind in list(self.details)]
        return rows.with_columns(won.alias("won"), *details)

    def _groups(self, batch: pl.DataFrame) -> pl.Series:
        columns = label_columns(self.layout)
        keys = (
            _joined(batch, columns, JOINER) if columns else pl.repeat("", batch.height, eager=True)
        )
        # Looking a label up is the slow step, so it is done once for each run of equal labels.
        sample = keys.head(256)
        runs = keys.rle().struct.unnest() if 2 * sample.n_unique() < len(sample) else None
        codes = (keys if runs is None else runs["value"]).cast(pl.Categorical(self.categories))
        # polars forgets its categories once no column uses them.
        self.alive.append(codes.clear())
        if runs is None:
            return codes.to_physical()
        return codes.to_physical().repeat_by(runs["len"]).explode()

    def _spellings(self, cells: pl.Series) -> list[str | None]:
        """The distinct cells. Most batches hold only those seen before, which is quick to see."""
        known = list(self.meanings)
        if 0 < len(known) <= 4 and _among(cells, known).all():
            return known
        return cells.unique(maintain_order=True).to_list()

    def _check_rival(self, rows: pl.DataFrame, cells: pl.Series, won: pl.Series) -> None:
        if self.success or key(cells.name) in ("status", "code"):
            return
        found = {cell: meaning(cell) for cell in cells.unique()}
        says = {
            k: _among(cells, [c for c in found if found[c] == k]) for k in ("success", "failure")
        }
        cause = f"{self.outcome!r} and {cells.name!r} disagree; choose with --column outcome=NAME"
        self._fault(rows, (says["success"] & ~won) | (says["failure"] & won), cause)

    def _flags(self, rows: pl.DataFrame, cells: pl.Series, flag: str) -> pl.Series:
        raised, unclear = [], []
        for cell in cells.unique(maintain_order=True):
            figure, found = Figure.of(cell), meaning(cell)
            if (figure and figure.value) or found in ("success", flag):
                raised.append(cell)
            elif not figure and found not in ("failure", "blank") and spelling(cell) != f"un{flag}":
                unclear.append(cell)
        if unclear:
            cause = (
                f"cannot tell from {listed(unclear, 3)} whether a trial was {flag}; write yes or no"
            )
            self._fault(
                rows, _among(cells, unclear), f"{cause}, or ignore it with --column {flag}="
            )
        return _among(cells, raised)

    def _ids(self, rows: pl.DataFrame, cells: pl.Series) -> list[pl.Series]:
        numbers = cells.cast(pl.Int32, strict=False)
        if not numbers.null_count():
            return [numbers.alias("id")]
        words = (
            cells.str.strip_chars().str.replace(r"^(\d+)[.,]0$", "$1").str.replace_all("\n", " ")
        )
        whole = words.str.contains(f"^{INTEGER}$")
        return [
            pl.select(id=pl.when(whole).then(words).cast(pl.Int64, strict=False)).to_series(),
            pl.select(word=pl.when(words != "").then(words)).to_series(),
        ]

    def _detail(self, rows: pl.DataFrame, kind: Detail, batch: pl.DataFrame) -> pl.Series:
        name = self.layout.roles[kind][0]
        cells = (
            _joined(batch, self.layout.roles[kind], "/")
            .str.strip_chars()
            .str.replace_all("\n", " ")
        )
        if kind == "duration":
            unit = _UNITS.get(re.split(r"[\W_]+", name.casefold().rstrip(")]"))[-1], 1)
            odd = (
                cells.filter(~cells.str.contains(r"^([0-9]{1,15}(\.[0-9]+)?)?$"))
                if unit == 1
                else cells
            )
            plain = {cell: seconds(cell, unit) for cell in odd.unique(maintain_order=True)}
            # Under "time", 12:30 is as likely the time of day.
            clock = key(name) == "time" and kind not in self.layout.named
            unclear = [
                c for c in plain if (not plain[c] and meaning(c) != "blank") or (clock and ":" in c)
            ]
            if unclear:
                cause = f"{unclear[0]!r} under {name!r} is not a duration"
                if kind in self.layout.named:
                    self._fault(rows, _among(cells, unclear), f"{cause}; write it in seconds")
                else:
                    self.details.remove(kind)
                    self.layout.notes.append(f"{cause}, so the column is left out")
            cells = cells.replace(plain) if plain else cells
        return cells.alias(kind)

    def _fault(self, rows: pl.DataFrame, where: pl.Series, cause: str) -> None:
        if where.any():
            self.faults += _firsts(rows.with_columns(cell=pl.lit(cause)), where)


def _ahead(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Read the next batch while this one is worked on."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = reader.submit(next, batches, None)
            yield batch


def _joined(batch: pl.DataFrame, columns: list[str], separator: str) -> pl.Series:
    if len(columns) == 1:
        cell = batch[columns[0]]
        return cell.fill_null("") if cell.null_count() else cell
    cells = (pl.col(name).fill_null("").str.replace_all(JOINER, " ") for name in columns)
    return batch.select(pl.concat_str(cells, separator=separator)).to_series()


def _among(cells: pl.Series, values: list[str | None]) -> pl.Series:
    if 0 < len(values) <= 4 and None not in values and not cells.null_count():
        return reduce(or_, (cells == value for value in values))
    return cells.is_in(pl.Series(values, dtype=pl.String).implode(), nulls_equal=True)


def _firsts(rows: pl.DataFrame, where: pl.Series) -> list[tuple]:  # type: ignore[type-arg]
    """The group, line and cell of each group's first row among those marked."""
    marked = rows.filter(where).unique("group", keep="first", maintain_order=True)
    return marked.select("group", LINE, "cell").rows()
