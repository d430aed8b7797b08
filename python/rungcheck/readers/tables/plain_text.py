"""Tables with no separator: `name: rate` lines, and columns aligned with spaces."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rungcheck.readers.figures import printed, whole
from rungcheck.readers.files import File
from rungcheck.readers.headers import (
    ROLE_OF,
    defines_success,
    is_prose,
    key,
    measurement,
    says_success,
)
from rungcheck.readers.names import tidy
from rungcheck.readers.options import Options
from rungcheck.readers.outcomes import meaning
from rungcheck.readers.tables.heading import grid_table
from rungcheck.readers.tables.table import RawLine, Table, distinct_names
from rungcheck.readers.total_labels import strength

MAX_BYTES = 20 << 20
_LONGEST = 1000
# A log's running figures would count the same trials again and again.
_COUNTER = re.compile(r"(?i)\b(episode|ep|step|epoch|iter\w*|trial|rollout)[\W_]*\d|current")
_SETTINGS = ("seed", "tasks", "numtasks", "episodes", "numepisodes", "trials", "numtrials")
_BROKEN = re.compile(r"(?i)fail|error|crash|\boom\b|out of memory|skip|timed? ?out|missing")
_TRAILING = re.compile(r"(?i)[\s,:|-]*(success[ _]?rate|success|sr)$")


def text_table(file: File, options: Options) -> Table | None:
    """The table that most of a text's lines make, if they make one."""
    text = file.text(MAX_BYTES + 1)
    numbered = enumerate(map(tidy, text.split("\n")), 1)
    lines = [(n, line) for n, line in numbered if line.strip("-=_*#~ \t")]
    if len(text.encode()) > MAX_BYTES - 4 or any(len(line) > _LONGEST for _, line in lines):
        return None
    return _pairs(file, lines) or _aligned(file, lines, options)


def _pairs(file: File, lines: Sequence[tuple[int, str]]) -> Table | None:
    table = Table(file.label, ["name", "result"], list, unrounded=True)
    pairs: list[tuple[int, list[str]]] = []
    for number, line in lines:
        name, value = _pair(line)
        broken = _BROKEN.search(value) or (value and meaning(value) == "blank")
        if name and (printed(value) or (broken and not is_prose(name) and ":" not in name)):
            pairs.append((number, [name, value]))
        elif re.search(r"\d\s*%|\d/\d+(?![\d/])|(?<![\w.])[01]\.\d+(?![\w.])", line):
            return None
        else:
            table.pass_over(number, line, "prose")
    if 2 * len(pairs) < len(lines) or not pairs:
        return None
    names = [name for _, (name, _) in pairs]
    if any(_COUNTER.search(name) or {*":|\t"} & {*name} for name in names):
        return None
    lists = [n for n, line in lines if line.endswith(":") and any(own > n for own, _ in pairs)]
    if len(lists) > 1:
        cause = "a second list starts here, which may break the same trials down another way; "
        raise table.refusal(lists[1], cause + "save each list by itself")
    table.lines = lambda: pairs
    if record := as_record(replace(table)):
        return record
    settings = [own for own in pairs if key(own[1][0]) in _SETTINGS and whole(own[1][1])]
    for number, (name, _) in settings:
        table.pass_over(number, name, "a setting")
    pairs = [own for own in pairs if own not in settings]
    worded = 2 * sum(map(says_success, names)) > len(names)
    for _, cells in pairs if worded else ():
        cells[0] = cells[0] if strength(cells[0]) == "plain" else _TRAILING.sub("", cells[0])
    counted = any((own := printed(value)) and own.trials for _, (_, value) in pairs)
    table.columns = ["name", "successes" if counted else "success rate"]
    return table


def as_record(table: Table) -> Table | None:
    """A table of two columns as one row, if its rows are the fields of one result."""
    names = [cells[0] for _, cells in table.head] if len(table.columns) == 2 else []
    known = (key(name) in ROLE_OF or measurement(name) or defines_success(name) for name in names)
    if not (all(known) and any(map(says_success, names))) or key(table.columns[0]) in ROLE_OF:
        return None
    row = [(table.head[0][0], [cells[1] for _, cells in table.head])]
    return replace(
        table, columns=distinct_names(names), lines=lambda: row, frames=None, headers=[names]
    )


def _pair(line: str) -> tuple[str, str]:
    name, _, value = line.rpartition(":")
    if not name:
        name, _, value = line.partition(" = ")
    name = re.sub(r"(?i)^([-*•] +|task( name)?: *)", "", name.strip())
    return name, value.strip()


def _aligned(file: File, lines: Sequence[tuple[int, str]], options: Options) -> Table | None:
    for gap in r" {2,}|\t", r"\s+":
        rows: list[RawLine] = [(n, re.split(gap, line)) for n, line in lines]
        results = [cells for _, cells in rows if any(printed(cell or "") for cell in cells[1:])]
        if len({len(cells) for cells in results}) == 1 and 2 * len(results) >= len(rows):
            width = len(results[0])
            if all(len(cells) <= width or gap != r"\s+" for _, cells in rows[1:]):
                table = grid_table(Table(file.label, [], list), rows, options)
                logged = not table.headers and any(_COUNTER.search(line) for _, line in lines)
                return None if logged else table
    return None
