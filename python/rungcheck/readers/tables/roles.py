"""Giving columns their roles: as the user says, or by a header that matches whole."""

import re
from collections.abc import Sequence

from rungcheck.model.errors import InputError, listed
from rungcheck.readers.headers import HELPERS, ROLES, key, words
from rungcheck.readers.names import tidy
from rungcheck.readers.options import ASKED, column_option
from rungcheck.readers.tables.columns import MEASURES, Layout
from rungcheck.readers.tables.table import Table

EVERY_COLUMN = "*"

_JOINABLE = ("task", "trial", "policy", "cluster", "run", "start")
_SEVERAL = ("outcome", "assisted", "crashed")
_ENVIRONMENTS = ("env", "environment", "envname", "envid")
_HELP = re.compile(r"assist(ed|ance|s)?|interven(ed|tions?)|takeovers?")


def give_roles(layout: Layout) -> None:
    """Fill `roles` by names alone. Whether the cells fit is for the layout to say."""
    table, options = layout.table, layout.options
    layout.ignored = {name: ASKED for name in table.columns if options.ignore.match(name)}
    for role, name in options.columns.items():
        if name and role != "sheet" and name != EVERY_COLUMN:
            layout.roles[role] = _named(table, role, name)
    if all(role in layout.roles for role in MEASURES[:2]):
        raise InputError(
            f"give {column_option('outcome')} for a row a trial or {column_option('successes')} "
            "for a row a task, not both"
        )
    for role, names in ROLES.items():
        found = [] if layout.is_named(role) else _free(layout, names)
        if role in ("task", "policy"):
            found.sort(key=lambda name: _holds_figures(layout, name))
        if role == "task":
            found = _task_columns(layout, found)
        if role == "assisted" and not layout.is_named(role):
            found += [name for name in layout.spare() if name not in found and _says_help(name)]
        twins = len(found) > 1 and key(found[0]) == key(found[1])
        if twins and role in (*MEASURES, "task", "trial", "policy"):
            cause = f"{listed(found[:2])} could each be the {role}; choose with "
            raise table.refusal(None, cause + column_option(role))
        if found:
            layout.roles[role] = found if role in _SEVERAL else found[:1]
    if not layout.is_named("task") and (numbers := _free(layout, HELPERS["number"])):
        layout.roles["number"] = numbers[:1]
    versions = _free(layout, [*ROLES["policy"], *HELPERS["version"]])
    if not layout.is_named("policy") and versions:
        layout.roles["version"] = versions


def helper_columns(layout: Layout, helper: str) -> list[str]:
    """The spare columns that have one of a helper's names."""
    return _free(layout, HELPERS[helper])


def text_columns(layout: Layout) -> list[str]:
    """The spare columns that word the task."""
    return [name for name in _free(layout, ROLES["task"]) if layout.look(name) == "text"]


def _free(layout: Layout, names: Sequence[str]) -> list[str]:
    found = (name for name in layout.spare() if key(name) in names)
    kept = (name for name in found if not layout.options.keep.match(name))
    return sorted(kept, key=lambda name: names.index(key(name)))


def _holds_figures(layout: Layout, name: str) -> bool:
    """Whether a column that is called as a label is, by its cells, more likely one of results."""
    look = layout.look(name)
    numbers = look == "whole" and key(name) in ROLES["policy"]
    return layout.table.place[name] > 0 and (numbers or look in ("counts", "percent", "decimal"))


def _says_help(header: str) -> bool:
    own = set(words(header))
    negated = own & {"no", "non", "without", "free", "rate", "time", "s", "type", "notes", "reason"}
    return any(map(_HELP.fullmatch, own)) and not negated


def _task_columns(layout: Layout, found: list[str]) -> list[str]:
    """An `env` may number parallel copies, or name the simulator that every task runs in."""
    fitting = []
    for name in found:
        others = [c for c in found if c != name and key(c) not in HELPERS["number"]]
        if key(name) in _ENVIRONMENTS and all(map(str.isdecimal, layout.sample(name) or [""])):
            if key(name) != "envid" and not found[1:] and len(layout.sample(name)) > 1:
                raise layout.table.refusal(
                    None,
                    f"{name!r} may number tasks or parallel environments; say which with "
                    f"{column_option('task', name)} or {column_option('task', '')}",
                )
            fitting += [name] if key(name) != "envid" and not found[1:] else []
        elif not (
            key(name) in _ENVIRONMENTS
            and len(layout.sample(name)) == 1
            and any(len(layout.sample(other)) > 1 for other in others)
        ):
            fitting.append(name)
    return fitting


def _named(table: Table, role: str, wanted: str) -> list[str]:
    def find(name: str) -> list[str]:
        exact = [column for column in table.columns if column == tidy(name)]
        alike = [column for column in table.columns if key(column) == key(name) != ""]
        by_place = table.columns[int(name) - 1 :][:1] if re.fullmatch(r"[1-9]\d?", name) else []
        return exact or alike or by_place

    found = [find(wanted)]
    if not found[0] and role in _JOINABLE:
        found = list(map(find, wanted.split("+")))
    if any(len(columns) != 1 for columns in found):
        cause = f"no one column is named {wanted!r}; give {column_option(role)} one of "
        raise table.refusal(None, cause + listed(table.columns, 30))
    return [columns[0] for columns in found]
