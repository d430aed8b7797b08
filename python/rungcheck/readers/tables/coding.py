"""Reducing the text of a table with a row a trial to a few bytes a row, batch by batch."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import or_

import polars as pl

from rungcheck.model.errors import listed, option
from rungcheck.model.evaluation import check_size
from rungcheck.model.task import DETAILS
from rungcheck.readers.figures import figure_of, seconds, time_unit
from rungcheck.readers.headers import ROLES, key, words
from rungcheck.readers.options import column_option
from rungcheck.readers.outcomes import OUTCOMES, Meaning, meaning, spelling
from rungcheck.readers.tables.columns import Layout
from rungcheck.readers.tables.frames import batches
from rungcheck.readers.tables.groups import Groups
from rungcheck.readers.tables.labels import total_label
from rungcheck.readers.tables.table import LINE, Line
from rungcheck.readers.total_labels import MAY_SAY_TOTAL
from rungcheck.readers.trials import INTEGER

JOINER = "\x1f"
_FLAGS: tuple[Meaning, ...] = ("crashed", "assisted")
_MOST_ODD_ROWS = 20_000
_VOID = re.compile("invalid|void|discard(ed)?|excluded?|skip(ped)?|abort(ed)?|cancell?ed")
_MAY_SAY_HELPED = "(?i)assist|interven|help|take-?over|teleop"


class Coder:
    """Turns batches of text into `rows`, and sets aside the rows that are no trials.

    `rows` has `group` (which of `groups` labels the row), `won`, `LINE`, and where the table has
    them `id` (an integer id), `word` (any other id), the flags, `seed` and the details.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout, self.success = layout, layout.options.success
        self.outcome = layout.column("outcome") or layout.roles["score"][0]
        self.groups = Groups()
        self.meanings: dict[str | None, Meaning] = {}
        self.odd: list[Line] = []
        """The rows with no outcome, or with the label of a total."""
        self.overflowed = False
        """Whether `odd` stands for more rows than it holds."""
        self.faults: dict[int, tuple[int, str]] = {}
        """The line and cause of each group's first row that cannot be scored."""
        self.texts: defaultdict[int, dict[str, None]] = defaultdict(dict)
        ids = layout.roles.get("trial", [])
        named = [name for names in layout.roles.values() for name in names]
        numbers = ids[0] if len(ids) == 1 == named.count(ids[0]) else None
        coded, size = [], 0
        for batch in _ahead(batches(layout.table, numbers)):
            size += batch.height
            check_size(0, size)
            if (trials := self._without_odd_rows(batch)).height:
                coded.append(self._code(trials))
        self.rows = pl.concat(coded, how="diagonal_relaxed") if coded else pl.DataFrame()

    def _spelt(self, *kinds: Meaning) -> list[str | None]:
        return [cell for cell, kind in self.meanings.items() if kind in kinds]

    def _meaning(self, cell: str | None) -> Meaning:
        if "outcome" in self.layout.roles:
            # Any code fails beside the one that succeeds, but a header is no code.
            heads = self.success and key(cell or "") in (*ROLES["outcome"][:-2], *ROLES["trials"])
            return (
                "unknown"
                if heads and meaning(cell) == "unknown" and len(cell or "") > 1
                else meaning(cell, self.success)
            )
        return (
            "blank"
            if meaning(cell) == "blank"
            else "failure"
            if any(map(str.isdigit, cell or ""))
            else "unknown"
        )

    def _without_odd_rows(self, batch: pl.DataFrame) -> pl.DataFrame:
        layout, cells = self.layout, batch[self.outcome]
        # Most batches hold only the few spellings seen before, which is quick to see.
        usual = self._spelt(*OUTCOMES)
        bad = None
        if not (0 < len(usual) <= 4 and _among(cells, usual).all()):
            new = (cell for cell in cells.unique(maintain_order=True) if cell not in self.meanings)
            self.meanings |= {cell: self._meaning(cell) for cell in new}
            bad = ~_among(cells, self._spelt(*OUTCOMES))
        suspects = [*self._suspects(batch), *([] if bad is None else [bad])]
        if not suspects or not (odd := reduce(or_, suspects)).any():
            return batch
        filled = pl.any_horizontal(pl.exclude(LINE).cast(pl.String).str.strip_chars() != "")
        rows = batch.filter(odd).filter(filled)
        if len(self.odd) + rows.height > _MOST_ODD_ROWS and bad is not None:
            # So many can only be faults, of which one for each policy is enough.
            whose = [c for role in ("policy", "version") for c in layout.roles.get(role, ())]
            faulty = batch.filter(bad).filter(filled)
            faulty = faulty.unique(whose, keep="first") if whose else faulty.head(1)
            self.overflowed = True
            rows = pl.concat([faulty, batch.filter(odd & ~bad)]).sort(LINE)
        ordinary = []
        for *raw, line in rows.select(pl.exclude(LINE).cast(pl.String), LINE).iter_rows():
            if (own := layout.table.cells_of(line, raw)) is None:
                continue
            if not layout.options.ignore.match(own[0]):
                layout.table.refuse_second_header(line, own)
            if self.meanings[raw[layout.table.place[self.outcome]]] in OUTCOMES and not total_label(
                layout, own
            ):
                ordinary.append(line)
            else:
                self.odd.append((line, own))
        return batch.filter(
            ~odd | batch[LINE].is_in(pl.Series(ordinary, dtype=pl.UInt32).implode())
        )

    def _suspects(self, batch: pl.DataFrame) -> Iterator[pl.Series]:
        """Rows that may be totals or headers though they have an outcome."""
        layout, roles = self.layout, self.layout.roles
        task, first = layout.column("task"), layout.table.columns[0]
        for name in dict.fromkeys([first, *roles.get("trial", ()), *roles.get("run", ())]):
            if name not in (task, self.outcome) and batch[name].dtype == pl.String:
                said = batch[name].str.contains(MAY_SAY_TOTAL).fill_null(False)
                if (
                    task
                    and name not in (*roles.get("trial", ()), *roles.get("run", ()))
                    and said.any()
                ):
                    said &= ~batch[task].str.contains(r"\pL").fill_null(False)
                yield said
        headings = [cell for cell in self._spelt(*OUTCOMES) if key(cell or "") in ROLES["outcome"]]
        if headings and pl.Int32 not in batch.dtypes and len(layout.table.columns) > 1:
            other = (
                task
                or layout.column("trial")
                or next(c for c in layout.table.columns if c != self.outcome)
            )
            names = [cell for cell in batch[other].unique() if cell and key(cell) == key(other)]
            yield _among(batch[other], names) & _among(batch[self.outcome], headings)

    def _code(self, batch: pl.DataFrame) -> pl.DataFrame:
        roles, cells = self.layout.roles, batch[self.outcome]
        columns = self.layout.label_columns()
        keys = (
            _joined(batch, columns, JOINER) if columns else pl.repeat("", batch.height, eager=True)
        )
        rows = pl.DataFrame({"group": self.groups.of(keys, batch[LINE]), LINE: batch[LINE]})
        won = _among(cells, self._spelt("success"))
        rivals = [batch[name] for name in roles.get("outcome", [])[1:]]
        for rival in rivals:
            self._check_rival(rows, cells, rival)
        remarks = [
            *rivals,
            *(batch[c] for c in (*roles.get("remark", ()), *roles.get("failure", ()))),
        ]
        for flag in _FLAGS:
            marks = [self._flags(rows, batch[name], flag) for name in roles.get(flag, ())]
            marks += [_among(cells, self._spelt(flag))] if self._spelt(flag) else []
            marks += [] if self.layout.options.columns.get(flag) == "" else _remarked(remarks, flag)
            if marks:
                rows = rows.with_columns(reduce(or_, marks).alias(flag))
                won &= ~rows[flag]
        solved = [self._flags(rows, batch[name], "solved") for name in roles.get("solved", ())]
        solved += (_among(batch[name], ["0"]) & won for name in roles.get("length", ()))
        rows = rows.with_columns(solved=reduce(or_, solved)) if solved else rows
        self._check_validity(rows, batch, won, rivals)
        if "trial" in roles:
            rows = rows.with_columns(_ids(_joined(batch, roles["trial"], "/")))
        for name in roles.get("text", ()):
            pairs = rows.select("group", text=batch[name]).drop_nulls().unique(maintain_order=True)
            for group, text in pairs.iter_rows():
                self.texts[group][text.strip()] = None
        rows = rows.with_columns(won.alias("won"))
        kinds = [kind for kind in (*DETAILS, "seed") if kind in roles]
        return rows.with_columns(self._detail(rows, kind, batch) for kind in kinds)

    def _check_rival(self, rows: pl.DataFrame, cells: pl.Series, rival: pl.Series) -> None:
        if self.success:
            return
        found = {cell: meaning(cell) for cell in rival.unique()}
        # A status such as "ok" may say only that the trial ran.
        vague = key(rival.name) in ("status", "code")
        wins = [c for c in found if found[c] == "success" and not vague]
        losses = [c for c in found if found[c] == "failure" and not (vague and figure_of(c))]
        differ = _among(rival, wins) & _among(cells, self._spelt("failure"))
        differ |= _among(rival, losses) & _among(cells, self._spelt("success"))
        cause = f"{self.outcome!r} and {rival.name!r} disagree; choose with "
        self._fault(rows, differ, cause + column_option("outcome"))

    def _check_validity(
        self, rows: pl.DataFrame, batch: pl.DataFrame, won: pl.Series, rivals: list[pl.Series]
    ) -> None:
        """Whether a trial that its keeper doubts should count is for its keeper to say."""
        roles, marks = self.layout.roles, []
        for name in roles.get("valid", ()):
            denied = [cell for cell in batch[name].unique() if meaning(cell) == "failure"]
            marks.append((name, _among(batch[name], denied)))
        marks += ((name, self._flags(rows, batch[name], name)) for name in roles.get("void", ()))
        for name in roles.get("doubtful", ()):
            marks.append((name, self._flags(rows, batch[name], name) & won))
        for name in roles.get("error", ()):
            raised = [c for c in batch[name].unique() if meaning(c) not in ("blank", "failure")]
            marks.append((name, _among(batch[name], raised) & won))
        for cells in rivals:
            void = [cell for cell in cells.unique() if _VOID.fullmatch(spelling(cell))]
            marks += [(cells.name, _among(cells, void) & won)] if void else []
        for name, where in marks:
            cause = (
                f"{name!r} casts doubt on this trial; correct its outcome or remove the row or, "
            )
            self._fault(
                rows, where, f"{cause}to count it as it stands, say {option('ignore', name)}"
            )

    def _flags(self, rows: pl.DataFrame, cells: pl.Series, flag: str) -> pl.Series:
        raised, unclear = [], []
        for cell in cells.unique(maintain_order=True):
            figure, found = figure_of(cell or ""), meaning(cell)
            if (figure and figure.value) or found in ("success", flag):
                raised.append(cell)
            elif not figure and found not in ("failure", "blank"):
                unclear += [] if spelling(cell) in (f"un{flag}", "[]", "autonomous") else [cell]
        if unclear:
            cause = f"cannot tell from {listed(unclear, 3)} under {cells.name!r} whether a trial "
            cause += f"was {flag}; write yes or no"
            cause += f", or say {column_option(flag, '')}" if flag in ROLES else ""
            self._fault(rows, _among(cells, unclear), cause)
        return _among(cells, raised)

    def _detail(self, rows: pl.DataFrame, kind: str, batch: pl.DataFrame) -> pl.Series:
        names = self.layout.roles[kind]
        cells = _joined(batch, names, "/").str.strip_chars().str.replace_all("\n", " ")
        if kind == "duration":
            unit = time_unit("".join(words(names[0])[-1:])) or 1
            plain = cells.str.contains(r"^([0-9]{1,15}(\.[0-9]+)?)?$")
            odd = cells.filter(~plain) if unit == 1 else cells
            read = {cell: seconds(cell, unit) for cell in odd.unique(maintain_order=True)}
            # A failure has no time to success, so its cell may say "timeout" or anything else.
            if unclear := [cell for cell in read if not read[cell] and meaning(cell) != "blank"]:
                cause = f"{unclear[0][:40]!r} under {names[0]!r} is not a duration; write it in "
                cause += f"seconds, or say {column_option('duration', '')}"
                self._fault(rows, _among(cells, unclear) & rows["won"], cause)
            cells = cells.replace(read) if read else cells
        return cells.alias(kind)

    def _fault(self, rows: pl.DataFrame, where: pl.Series, cause: str) -> None:
        firsts = rows.filter(where).unique("group", keep="first", maintain_order=True)
        for group, line in firsts.select("group", LINE).iter_rows():
            self.faults.setdefault(group, (line, cause))


def _ahead(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Read the next batch while this one is worked on."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = reader.submit(next, batches, None)
            yield batch


def _remarked(columns: Sequence[pl.Series], flag: Meaning) -> list[pl.Series]:
    """Where other columns of words mark a trial as assisted or, if they are outcomes, crashed."""
    marks = []
    for cells in columns:
        if flag == "assisted":
            cells = cells.set(~cells.str.contains(_MAY_SAY_HELPED).fill_null(False), None)
        elif key(cells.name) not in ROLES["outcome"]:
            continue
        if said := [cell for cell in cells.unique() if meaning(cell) == flag]:
            marks.append(_among(cells, said))
    return marks


def _ids(cells: pl.Series) -> list[pl.Series]:
    numbers = cells.cast(pl.Int32, strict=False)
    if not numbers.null_count():
        return [numbers.alias("id")]
    texts = cells.str.strip_chars().str.replace(r"^(\d+)[.,]0$", "$1").str.replace_all("\n", " ")
    whole = texts.str.contains(f"^{INTEGER}$")
    return [
        pl.select(id=pl.when(whole).then(texts).cast(pl.Int64, strict=False)).to_series(),
        pl.select(word=pl.when(texts != "").then(texts)).to_series(),
    ]


def _joined(batch: pl.DataFrame, columns: list[str], separator: str) -> pl.Series:
    if len(columns) == 1:
        cells = batch[columns[0]]
        return cells.fill_null("") if cells.null_count() else cells
    pieces = (pl.col(name).fill_null("").str.replace_all(JOINER, " ") for name in columns)
    return batch.select(pl.concat_str(pieces, separator=separator)).to_series()


def _among(cells: pl.Series, values: Sequence[str | None]) -> pl.Series:
    if 0 < len(values) <= 4 and None not in values and not cells.null_count():
        return reduce(or_, (cells == value for value in values))
    return cells.is_in(pl.Series(values, dtype=pl.String).implode(), nulls_equal=True)
