"""A file that lists tasks: plain lines, a JSON array of names, or a table."""

import re
from pathlib import Path

from rungcheck.model.errors import InputError, listed
from rungcheck.model.evaluation import check_size
from rungcheck.model.finding import AXES
from rungcheck.model.protocol import PlannedTask
from rungcheck.readers.content import kind_of
from rungcheck.readers.figures import Figure
from rungcheck.readers.names import tidy
from rungcheck.readers.tables.headers import ROLES, SEARCHED_ROWS, is_total, key, weight
from rungcheck.readers.tables.load import load_table
from rungcheck.readers.text import json_values, open_text

Listing = dict[str, list[list[str]]]
"""For each role, the columns that have it, most likely first."""

# LeRobot v3 keeps the text as a pandas index, which Parquet stores under a made-up name.
_HEADERS = {role: ROLES[role] for role in (*AXES, "family", "trials")} | {
    "task": [*ROLES["task"], "name", "text", "goal", "naturallanguageinstruction", "indexlevel0"],
    "object": [*ROLES["object"], "objects"],
    "scene": [*ROLES["scene"], "scenes"],
}
_SUBJECTS = {name for axis in AXES for name in _HEADERS[axis]}


def read_listing(path: Path) -> Listing:
    """The columns of a table by role, or the entries of a plain list as its one task column."""
    kind = kind_of(path)
    if kind == "json":
        _, first = next(json_values(path))
        if isinstance(first, dict) and "data" in first and "text" in first:
            return {"task": [[_unitree_goal(path, first["text"])]]}
    elif kind == "delimited" and (entries := _plain_list(path)) is not None:
        return {"task": [entries]}
    table = load_table(path, names=sorted(_SUBJECTS))
    frame = table.frame()
    listing = {
        role: [
            [tidy(cell) for cell in frame[column].to_list()]
            for name in names
            for column in table.columns
            if key(column) == name
        ]
        for role, names in _HEADERS.items()
    }
    if not any(listing[axis] for axis in AXES):
        raise table.refusal(
            None,
            f"none of its columns ({listed(table.columns)}) is called task, instruction, object, "
            "scene or trajectory; rename one, or give a plain list with one task a line",
        )
    return {role: columns for role, columns in listing.items() if columns}


def planned_tasks(path: Path, trials: int) -> list[PlannedTask]:
    """The distinct tasks of a listing, each with its family and trials where it has them."""
    listing = read_listing(path)
    names = listing.get("task", [[]])[0]
    families, counts = (listing.get(role, [[""] * len(names)])[0] for role in ("family", "trials"))
    cells = zip(names, families, counts, strict=False)
    rows = dict.fromkeys(row for row in cells if row[0] and not is_total(row[0]))
    check_size(len(rows), 0)
    if not rows:
        raise InputError(
            f"{path} lists no tasks; give one name a line, or a table with a task column"
        )
    tasks = []
    for name, family, count in rows:
        figure = Figure.of(count)
        if count and (figure is None or figure.percent or figure.value % 1):
            raise InputError(f"{path}: task {name!r} has {count!r} trials; give a whole number")
        planned = int(figure.value) if figure else trials
        tasks.append(PlannedTask(name=name, family=family or None, trials=planned))
    return tasks


def _unitree_goal(path: Path, text: object) -> str:
    if not (isinstance(text, dict) and isinstance(goal := text.get("goal", ""), str)):
        raise InputError(f"{path}: text.goal is not text, as it is in Unitree's data.json")
    return goal


def _plain_list(path: Path) -> list[str] | None:
    """The lines of a file with no header. An instruction can hold commas, so none is split."""
    with open_text(path) as file:
        if file.read(100).lstrip().startswith('["') or path.suffix.lower() == ".json":
            return [name for _, value in json_values(path) for name in _strings(path, value)]
        file.seek(0)
        lines = [line.strip().lstrip("\ufeff") for line in file if line.strip()]
    tabular = path.suffix.lower() in (".csv", ".tsv")
    for place, line in enumerate(lines[:SEARCHED_ROWS]):
        cells = re.split(r"[,;\t|]", line)
        # Further down a plain list, one such word is an entry and not a header.
        if _SUBJECTS.intersection(map(key, cells)) and (tabular or not place or weight(cells) > 1):
            return None
    is_table = tabular and len(load_table(path).columns) > 1
    return None if is_table else [tidy(line.strip('"')) for line in lines]


def _strings(path: Path, value: object) -> list[str]:
    if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
        raise InputError(f"{path}: expected a JSON array of names, or records with a task field")
    return [tidy(item) for item in value]
