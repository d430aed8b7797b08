"""The tables in a file of any kind but JSON."""

from collections.abc import Sequence

from rungcheck.model.errors import InputError
from rungcheck.readers.files import File
from rungcheck.readers.formats import kind_of, module
from rungcheck.readers.headers import weight
from rungcheck.readers.ledger import Ledger
from rungcheck.readers.options import Options
from rungcheck.readers.rows import NotResultsError, refusal
from rungcheck.readers.tables.delimited import delimited_table
from rungcheck.readers.tables.heading import expected_names
from rungcheck.readers.tables.plain_text import text_table
from rungcheck.readers.tables.table import Table


def tables_in(
    file: File, options: Options, ledger: Ledger, names: Sequence[str] = ()
) -> list[Table]:
    """Each table of the file. `names` are columns to expect, which helps to find a header."""
    tables: list[Table]
    match kind_of(file)[0]:
        case "json":
            tables = [module("tables.records").flat_table(file, file.json_values())]
        case "parquet":
            tables = [module("tables.frames").parquet_table(file)]
        case "workbook":
            tables = module("tables.workbook").sheets(file, options, ledger, names)
        case "markup":
            tables = module("tables.markup").markup_tables(file, options, ledger, names)
        case "latex":
            tables = module("tables.latex").latex_tables(file, options, names)
        case _:
            tables = [_text(file, options, names)]
    if not tables:
        raise NotResultsError(f"{file.label}: holds no table, so it has no trials")
    return tables


def _text(file: File, options: Options, names: Sequence[str]) -> Table:
    """Delimited text or, where no separator runs through it, another kind of table."""
    tabular = file.suffix in (".csv", ".tsv")
    try:
        table = delimited_table(file, options, names)
        known = weight(table.columns, [*names, *expected_names(options)])
        if len(table.columns) > 1 and (tabular or known > 1):
            return table
        if tabular and names:
            return table
        even = all(len(cells) in (0, len(table.columns)) for _, cells in table.lines())
    except InputError:
        if tabular:
            raise
        file.text()  # a wrong encoding is its own refusal
    else:
        if even and len(table.columns) > 1 and not any(":" in name for name in table.columns):
            return table
        if even and known:
            return text_table(file, options) or table
    if other := text_table(file, options):
        return other
    raise NotResultsError(
        f"{file.label}: is not a table, nor a log of a known program; give a table with a header "
        "and a row for each trial or each task"
    )


def load_table(file: File, names: Sequence[str] = ()) -> Table:
    """The one table of a file that has columns of these names, whatever they hold."""
    tables = tables_in(file, Options(), Ledger(), names)
    likely = [table for table in tables if weight(table.columns, names)] or tables
    if len(likely) > 1:
        raise refusal(file.label, None, f"has {len(likely)} tables; save the one to use by itself")
    return likely[0]
