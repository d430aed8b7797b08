"""From the cells that label a table's rows to the names of its policies, families and tasks."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rungcheck.readers.headers import key
from rungcheck.readers.names import UNNAMED, numbered, tidy_all
from rungcheck.readers.options import column_option
from rungcheck.readers.tables.columns import Layout
from rungcheck.readers.total_labels import strength

SPLIT = re.compile(r"(?i)(un)?seen|id|ood|novel|(in|out[ _-]of)[ _-](distribution|domain)")
# A spreadsheet keeps a name such as 007 as text if an apostrophe stands before it.
_PROTECTED = re.compile(r"^'(?=[-=+@'.0-9])")


class Labels(NamedTuple):
    """The names of each row. A task's is "" where its cell is blank."""

    policies: Sequence[str | None]
    families: Sequence[str | None]
    tasks: Sequence[str]


def labels_of(layout: Layout, cells: Mapping[str, Sequence[str]], lines: Sequence[int]) -> Labels:
    """Name the rows that stand on these lines and have these cells."""
    rows = len(lines)

    def names(role: str) -> list[str] | None:
        columns = [tidy_all(cells[name]) for name in layout.roles.get(role, ())]
        if not any(map(any, columns)):
            return None
        if any("'" in "".join(column) for column in columns):
            columns = [[_PROTECTED.sub("", cell) for cell in column] for column in columns]
        return columns[0] if len(columns) == 1 else list(map("/".join, zip(*columns, strict=True)))

    policies = names("policy")
    if policies and "" in policies:
        cause = f"the policy is blank; fill it in, or say {column_option('policy', '')}"
        raise layout.table.refusal(lines[policies.index("")], cause)
    if (versions := names("version")) and (varied := _varying(policies or [""] * rows, versions)):
        policies = [
            f"{policy}/{version}".strip("/") or "(blank)" if policy in varied else policy
            for policy, version in zip(policies or [""] * rows, versions, strict=True)
        ]
    numbers, tasks, families = names("number"), names("task"), names("family")
    if tasks is None:
        tasks, numbers = numbers or [UNNAMED] * rows, None
    if families and layout.shape != "task columns":
        tasks, numbers = _by_family(layout, tasks, numbers, families)
    if numbers and (shared := _varying(tasks, numbers)):
        tasks = [
            numbered("", number, task) if task in shared and task else task
            for task, number in zip(tasks, numbers, strict=True)
        ]
    blank = [None] * rows
    return Labels(policies or blank, [f or None for f in families] if families else blank, tasks)


def _by_family(
    layout: Layout, tasks: list[str], numbers: list[str] | None, families: list[str]
) -> tuple[list[str], list[str] | None]:
    """Ids restart in each suite, and two suites can use the same words for different tasks."""
    column = layout.roles["family"][0]
    shared = {task for task in _varying(tasks, families) if task and strength(task) != "plain"}
    suites = layout.is_named("family") or re.search("suite|taskgroup|benchmark", key(column))
    telling = suites or all(map(str.isdecimal, shared)) or all(map(SPLIT.fullmatch, set(families)))
    if UNNAMED in shared or (shared and not telling):
        task = "+".join([column, *layout.roles.get("task", [])])
        raise layout.table.refusal(
            None,
            f"{column!r} varies within a task; if it tells tasks apart, say "
            f"{column_option('task', task)}, and if not, {column_option('family', '')}",
        )
    if numbers:
        return tasks, list(map(numbered, families, numbers))
    if layout.is_named("task") and column in layout.roles.get("task", ()):
        return tasks, None
    return [
        numbered(family, task) if task and (task.isdecimal() or task in shared) else task
        for family, task in zip(families, tasks, strict=True)
    ], None


def _varying(keys: Sequence[str], values: Sequence[str]) -> set[str]:
    """The keys that stand beside more than one value."""
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for name, value in zip(keys, values, strict=True):
        seen[name].add(value)
    return {name for name, found in seen.items() if len(found) > 1}


def total_label(layout: Layout, cells: Sequence[str]) -> str | None:
    """The label of a total that stands elsewhere than under the row's task or policy."""
    place = layout.table.place
    own = layout.roles.get("policy" if layout.shape == "task columns" else "task", [])
    for name in layout.total_columns:
        label = cells[place[name]]
        if name in own or (said := strength(label)) not in ("plain", "qualified"):
            continue
        counts = name in (*layout.roles.get("trial", ()), *layout.roles.get("run", ()))
        names = [cells[place[column]] for column in own]
        # In a column with no role, a label that recurs is that of a condition, as "all" may be.
        lone = name not in layout.label_columns() and layout.cells_in_head(name).count(label) < 2
        unnamed = not any(re.search(r"[^\W\d_]", cell) for cell in names)
        if (own and not any(names)) or (said == "plain" and (counts or (lone and unnamed))):
            return label
    return None
