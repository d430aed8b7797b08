"""From the cells that label a table's rows to the names of its policies, families and tasks."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

from rungcheck.model.frozen import MAX_NAME_LENGTH
from rungcheck.readers.names import UNNAMED, numbered, tidy_all
from rungcheck.readers.tables.headers import key
from rungcheck.readers.tables.layout import Layout

_ROLES = ("policy", "version", "family", "number", "task")


class Labels(NamedTuple):
    """The names of each row. A task's is "" where its cell is blank."""

    policies: Sequence[str | None]
    families: Sequence[str | None]
    tasks: Sequence[str]


def label_columns(layout: Layout) -> list[str]:
    """The columns that say whose result a row is, and at what."""
    return list(dict.fromkeys(name for role in _ROLES for name in layout.roles.get(role, ())))


def labels_of(
    layout: Layout, cells: Mapping[str, Sequence[str | None]], line: Callable[[int], int], rows: int
) -> Labels:
    """Name the rows that have these cells; `line` gives the line of a row by its place."""

    def names(role: str) -> list[str] | None:
        columns = [tidy_all(cells[name]) for name in layout.roles.get(role, ())]
        if not any(map(any, columns)):
            return None
        return columns[0] if len(columns) == 1 else list(map("/".join, zip(*columns, strict=True)))

    policies = names("policy")
    if policies and "" in policies:
        cause = "the policy is blank; fill it in, or ignore the column with --column policy="
        raise layout.table.refusal(line(policies.index("")), cause)
    if (versions := names("version")) and (varied := _varying(policies or [""] * rows, versions)):
        policies = [
            f"{policy}/{version}".strip("/") or "(blank)" if policy in varied else policy
            for policy, version in zip(policies or [""] * rows, versions, strict=True)
        ]
    numbers, tasks, families = names("number"), names("task"), names("family")
    if tasks is None:
        tasks, numbers = numbers or [UNNAMED] * rows, None
    if families:
        tasks, numbers, families = _by_family(layout, tasks, numbers, families)
    if numbers and (shared := _varying(tasks, numbers)):
        tasks = [
            numbered("", n, t) if t in shared and t else t
            for t, n in zip(tasks, numbers, strict=True)
        ]
    for found in policies or [], families or [], tasks:
        if len(longest := max(found, key=len, default="")) > MAX_NAME_LENGTH:
            cause = f"a name is longer than {MAX_NAME_LENGTH:,} characters; shorten it"
            raise layout.table.refusal(line(found.index(longest)), cause)
    if "task" not in layout.named:
        _refuse_lookalikes(layout, policies, tasks, line)
    blank = [None] * rows
    return Labels(policies or blank, [f or None for f in families] if families else blank, tasks)


def _refuse_lookalikes(
    layout: Layout, policies: list[str] | None, tasks: list[str], line: Callable[[int], int]
) -> None:
    """Two spellings of one task would count as two tasks, and two tasks must not be merged."""

    def folded(names: str) -> str:
        return " ".join(names.casefold().split()).replace(".0\0", "\0")

    # All the names at once, since nearly always nothing is found.
    text = "\0".join(tasks) + "\0"
    if (plain := folded(text)) == text or len(set(plain.split("\0"))) == len(set(text.split("\0"))):
        return
    first: dict[tuple[str, str], str] = {}
    for place, (policy, task) in enumerate(zip(policies or repeat(""), tasks, strict=False)):
        if (other := first.setdefault((policy, folded(f"{task}\0")), task)) != task:
            raise layout.table.refusal(
                line(place),
                f"{task!r} and {other!r} differ only in letter case, spacing or a final .0; spell "
                "one task one way or, if they are two, say so with --column task=NAME",
            )


def _by_family(
    layout: Layout, tasks: list[str], numbers: list[str] | None, families: list[str]
) -> tuple[list[str], list[str] | None, list[str] | None]:
    """Ids restart in each suite, and two suites can use the same words for different tasks."""
    column = layout.roles["family"][0]
    shared = _varying(tasks, families)
    suites = "family" in layout.named or re.search("suite|taskgroup|benchmark", key(column))
    if UNNAMED in shared or (shared and not suites and not all(map(str.isdecimal, shared))):
        layout.notes.append(
            f"{column!r} varies within a task, so it is not read as the task's family; "
            "to tell tasks apart by it, use --column task=NAME+NAME"
        )
        return tasks, numbers, None
    if numbers:
        numbers = list(map(numbered, families, numbers))
        return tasks, numbers, families
    tasks = [
        numbered(family, task) if task and (task.isdecimal() or task in shared) else task
        for family, task in zip(families, tasks, strict=True)
    ]
    return tasks, numbers, families


def _varying(keys: Sequence[str], values: Sequence[str]) -> set[str]:
    """The keys that stand beside more than one value."""
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for name, value in zip(keys, values, strict=True):
        seen[name].add(value)
    return {name for name, found in seen.items() if len(found) > 1}
