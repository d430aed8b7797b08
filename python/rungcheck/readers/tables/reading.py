"""From a file's tables to a part of the trial table, with a fate for every table and column."""

from collections.abc import Iterator, Sequence

from rungcheck.model.errors import InputError, listed, option
from rungcheck.readers.figures import printed
from rungcheck.readers.files import File
from rungcheck.readers.formats import module
from rungcheck.readers.headers import is_prose, key, measurement, weight
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.names import UNNAMED
from rungcheck.readers.options import ASKED, Options, column_option
from rungcheck.readers.rows import NotResultsError, Part, refusal
from rungcheck.readers.tables.columns import Layout
from rungcheck.readers.tables.layout import layout_of, may_hold_results
from rungcheck.readers.tables.load import tables_in
from rungcheck.readers.tables.per_task import task_rows
from rungcheck.readers.tables.plain_text import as_record
from rungcheck.readers.tables.table import Table

_ROLE_WORDS = {
    "number": "the task's number",
    "version": "the policy's version",
    "text": "the task's wording",
    "remark": "searched for assisted trials",
    **dict.fromkeys(("valid", "void", "doubtful", "error"), "whether a trial stands"),
    **dict.fromkeys(("solved", "length"), "whether a trial began solved"),
    "stated": "checked against the row's trials",
}


def file_parts(file: File, options: Options, ledger: Ledger) -> list[Part]:
    """The results in a CSV, Markdown, HTML, LaTeX, xlsx, Parquet or plain text file."""
    tables = tables_in(file, options, ledger)
    if "sheet" not in options.columns and len(tables) == 1 and not options.ignore:
        return [part_of(tables[0], options, ledger)]
    chosen = _chosen(file, tables, options, ledger)
    parts = [part_of(table, options, ledger) for table in chosen]
    for table, part in zip(chosen, parts, strict=True) if chosen[1:] else ():
        # A sheet that names no task is the task of its own name.
        part.rows = [
            row._replace(task=_title(table)) if row.task == UNNAMED else row for row in part.rows
        ]
    return parts


def frame_parts(frame: object, label: str, options: Options, ledger: Ledger) -> list[Part]:
    """The results in a pandas or polars frame."""
    return [part_of(module("tables.frames").frame_table(frame, label), options, ledger)]


def _chosen(file: File, tables: Sequence[Table], options: Options, ledger: Ledger) -> list[Table]:
    """The tables that are asked for, or the only one that may hold results."""
    free = [t for t in tables if not (t.name and options.ignore.match(f"table {t.name}"))]
    wanted = options.columns.get("sheet", "").casefold()
    if wanted and tables[0].name:
        names = [wanted] if any(t.name.casefold() == wanted for t in free) else wanted.split("+")
        chosen = [table for table in free if table.name.casefold() in names]
        settled = len(chosen) == len(names)
    else:
        chosen = free if len(free) == 1 else [table for table in free if _is_likely(table, options)]
        settled = len(chosen) == 1
    if not chosen and not wanted:
        raise NotResultsError(f"{file.label}: none of its {len(tables)} tables holds results")
    if not settled:
        shown = free if wanted else chosen
        heads = "; ".join(f"{t.name!r} with {listed(t.columns, 3)}" for t in shown[:12])
        cause = f"{len(shown)} tables may hold results ({heads}); choose one with "
        cause += (
            f"{column_option('sheet', shown[0].name if shown else 'NAME')}, or join them with +"
        )
        raise refusal(file.label, None, cause)
    for table in tables:
        if table not in chosen:
            why = ASKED if wanted or table not in free else "holds no results"
            ledger.ignored.append(Entry(file.label, "table", _title(table), why))
    return chosen


def _title(table: Table) -> str:
    return f"table {table.name}" if table.name.isdecimal() else table.name


def _is_likely(table: Table, options: Options) -> bool:
    try:
        if may_hold_results(table):
            return True
        layout = layout_of(table, options) if table.head else None
        looks = {layout.look(name) for name in layout.spread} if layout else set()
        return bool(layout and (looks != {"whole"} or len(layout.spread) > 1))
    except NotResultsError:
        return False
    except InputError:
        cells = (printed(cell or "") for _, row in table.lines() for cell in row)
        return bool(weight(table.columns)) and any(cells)


def part_of(table: Table, options: Options, ledger: Ledger) -> Part:
    """The rows of one table."""
    if not table.head:
        return _without_rows(table)
    table = table if options.columns.keys() - {"sheet"} else as_record(table) or table
    try:
        layout = layout_of(table, options)
    except NotResultsError as error:
        raise InputError(str(error)) if may_hold_results(table) else error from None
    part = Part(table.source, "", unit=table.unit, hand_kept=True, unrounded=table.unrounded)
    if layout.shape == "trials":
        module("tables.per_trial").fill_by_trial(layout, part)
    else:
        part.rows = task_rows(layout)
    part.how = _how(layout)
    part.by_trial, part.across = layout.shape == "trials", layout.shape == "task columns"
    part.pooled = options.columns.get("task") == "" and not part.by_trial and not part.across
    part.spelt_freely = bool(options.columns.get("task"))
    part.one_task = layout.is_named("rate") or layout.is_named("task") or "version" in layout.roles
    part.named_by_path = not part.by_trial and "successes" not in layout.roles
    part.unread_times = layout.unread_times
    if not part.by_trial and (words := [c for c in layout.spare() if layout.look(c) == "text"]):
        varied = [name for name in words if len(layout.sample(name)) > 1 and not is_prose(name)]
        part.finer_tasks = "+".join([(varied or words)[0], *layout.roles.get("task", [])])
    ledger.used += _used(layout)
    ledger.ignored += (*_ignored(layout), *table.passed.values())
    if table.name:
        ledger.used.append(Entry(table.source, "table", _title(table), part.how))
    return part


def _without_rows(table: Table) -> Part:
    if not any("succ" in key(name) or key(name) in ("outcome", "result") for name in table.columns):
        raise NotResultsError(f"{table.source}: has no rows beneath a header, so it has no trials")
    return Part(table.source, "a header alone", unfinished="has a header and no rows")


def _how(layout: Layout) -> str:
    def named(*roles: str) -> str:
        return " + ".join(repr(name) for role in roles for name in layout.roles.get(role, ()))

    shapes = {
        "trials": "a row a trial",
        "tasks": "a row a task",
        "trial columns": "a column a trial",
        "policy columns": "a row a task and a column a policy",
        "task columns": "a row a policy and a column a task",
    }
    pieces = [shapes[layout.shape]]
    if layout.shape != "task columns":
        tasks = named("task") or named("number")
        one = f"all one task (if a column names tasks, say {option('columns', 'task=NAME')})"
        pieces.append(f"tasks named by {tasks}" if tasks else one)
    measure = next(
        (role for role in ("outcome", "successes", "rate") if role in layout.roles), None
    )
    if measure:
        noun = measure if measure == "successes" else f"{measure}s"
        pieces.append(f"{noun} in {layout.roles[measure][0]!r}")
    pieces += (f"{role}s in {named(role)}" for role in ("score", "run") if role in layout.roles)
    return ", ".join(pieces)


def _used(layout: Layout) -> Iterator[Entry]:
    why = {
        name: f"a {layout.shape.split()[0]}" for name in layout.spread if name not in layout.ignored
    }
    for role, names in reversed(layout.roles.items()):
        why |= dict.fromkeys(names, _ROLE_WORDS.get(role, role))
    source, columns = layout.table.source, layout.table.columns
    return (Entry(source, "column", name, why[name]) for name in columns if name in why)


def _ignored(layout: Layout) -> Iterator[Entry]:
    source = layout.table.source
    for name, why in layout.ignored.items():
        if name not in layout.spread:
            yield Entry(source, "column", name, why)
    for name in layout.spare():
        look = layout.look(name)
        if look == "blank" and not key(name):
            continue
        words = is_prose(name) or (look == "text" and not measurement(name))
        why = "blank" if look == "blank" else "words" if words else "another measurement"
        yield Entry(source, "column", name, why)
