"""JSON objects that map names to results, and what their keys are: tasks, seeds or policies."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from rungcheck.readers.figures import printed
from rungcheck.readers.headers import ROLE_OF, key, measurement, names_policy, says_success, words
from rungcheck.readers.names import spaced

ITEM, ENTRY = "[]", "*"
SETTINGS = frozenset(spaced("config cfg args arguments settings meta metadata params options"))
STRUCTURE = SETTINGS | frozenset(
    spaced(
        "result results metric metrics summary overall aggregate aggregated total totals "
        "average mean episode episodes rollout rollouts trial trials task tasks per by data "
        "eval evaluation info stats statistics detail details detailed individual suite "
        "suites group groups category categories policy policies model models seed seeds run "
        "runs records all final test train val validation success successes rate rates sr log "
        "scores env envs environments"
    )
)
_KEYED_BY = {
    "task": {"task", "tasks", "env", "envs", "environments"},
    "policy": {"policy", "policies", "model", "models", "method", "methods", "checkpoints"},
    "suite": {"suite", "suites", "group", "groups", "category", "categories"},
    "run": {"seed", "seeds"},
    "trial": {"episode", "episodes", "rollout", "rollouts", "trial", "trials"},
}
_PATTERNS = {
    "run": r"seed[\W_]?\d+",
    "trial": r"(ep|episode|trial|rollout|demo)[\W_]?\d+",
    "suite": r"(un)?seen|id|ood",
    "policy": r"(demo_)?(clean|random(ized)?)|best|last|latest|ema|\d+0",
}
_ALTERNATIVE = re.compile(r"(?i)(run|exp|model|policy)[\W_]?(\d+|[a-z])|before|after|\d+00")


class Record(NamedTuple):
    """An object with a measure, the fields that it inherits, and the way down to it."""

    shape: tuple[str, ...]
    fields: dict[str, Any]
    line: int = 0


def nests(value: Any) -> bool:
    """Whether a value holds others."""
    return isinstance(value, dict | list)


def are_outcomes(values: list[Any]) -> bool:
    """Whether a list holds only successes, failures and blanks."""
    return all(
        value is None or (isinstance(value, int | float) and value in (0, 1)) for value in values
    )


def is_structure(name: str) -> bool:
    """Whether a field's name says what it holds, as `per_task` does, and not whose it is."""
    return (
        bool(words(name)) and set(words(name)) <= STRUCTURE and not re.search(r"\d|_[a-z]$", name)
    )


def names_task(fields: dict[str, Any]) -> bool:
    """Whether a record says which task it is of."""
    return any(
        ROLE_OF.get(key(field)) == "task" and key(field) != "tasksuitename" for field in fields
    )


def joined(node: dict[str, Any], name: str, below: dict[str, list[Record]]) -> list[Record]:
    """The records of an object's fields. Fields of one shape with free names are a mapping."""
    free = {field for field in below if not is_structure(field)}
    shapes = {record.shape for field in free for record in below[field]}
    unrun = [
        f
        for f, value in node.items()
        if f not in below and not is_structure(f) and _is_empty(value, len(free))
    ]
    keys = set()
    if len(free) > 1 or (free and (len(node) == 1 + len(unrun) or _role_of_keys(name, free))):
        alike = (
            field for field, own in below.items() if {record.shape for record in own} <= shapes
        )
        keys = free | {field for field in alike if key(field) not in ("summary", "metrics")}
    found = [
        Record((field, *record.shape), _with_siblings(record, node, field))
        for field, own in below.items()
        if field not in keys
        for record in own
    ]
    if not keys:
        return found
    members = [(field, record) for field in below if field in keys for record in below[field]]
    role = _role_of_keys(name, keys) or _role_by_content(members)
    usual = Counter(record.shape for _, record in members).most_common(1)[0][0]
    for field, record in *members, *((field, Record(usual, {})) for field in unrun):
        if role in ("policy", "suite", "run") and record.fields.get(role, field) != field:
            record.fields[role] = f"{field}/{record.fields[role]}"
        elif role:
            record.fields.setdefault(role, field)
        found.append(Record((ENTRY, *record.shape), record.fields))
    return found


def _is_empty(value: Any, entries: int) -> bool:
    """Whether a value among a mapping's entries is one that has no result."""
    if isinstance(value, dict):
        return (
            entries > 1
            or not value
            or any(key(field).startswith(("err", "exc")) for field in value)
        )
    return value is None or value == []


def _role_of_keys(name: str, keys: Collection[str]) -> str | None:
    """What the keys of a mapping are, by its name or their pattern."""
    own = words(name) if is_structure(name) or {"per", "by"} & set(words(name)) else ()
    numbered = all(one[-1:].isdigit() for one in keys)
    for role, names in _KEYED_BY.items():
        if not names.isdisjoint(own) and (role != "trial" or numbered):
            return role
    for role, pattern in _PATTERNS.items():
        if all(re.fullmatch(pattern, one, re.I) for one in keys):
            return role
    policies = sum(names_policy(one) or bool(_ALTERNATIVE.fullmatch(one)) for one in keys)
    return "policy" if 2 * policies >= len(keys) else None


def _role_by_content(members: list[tuple[str, Record]]) -> str | None:
    """Keys above named tasks are their suites if no task is under two, and otherwise policies."""
    keys = {field for field, _ in members}
    if not any(names_task(record.fields) for _, record in members):
        outcomes = (
            type(record.fields.get("success")) is bool and not record.shape for _, record in members
        )
        return "trial" if all(map(str.isdecimal, keys)) and all(outcomes) else "task"
    owners: dict[tuple[str, ...], set[str]] = {}
    for field, record in members:
        task = tuple(str(v) for f, v in record.fields.items() if ROLE_OF.get(key(f)) == "task")
        owners.setdefault(task, set()).add(field)
    apart = all(len(own) == 1 for own in owners.values())
    suites = all(one.startswith("libero") for one in keys)
    if not suites and (len(keys) == 1 or (apart and len(owners) == len(keys))):
        return None if "task" in members[0][1].fields else "task"
    return "suite" if apart or suites else "policy"


def _with_siblings(record: Record, node: dict[str, Any], field: str) -> dict[str, Any]:
    """Mappings side by side, as `successes` and `trials` by task, give a record their entries."""
    if record.shape == (ENTRY,) and len(record.fields) == 2:
        label = next(iter(record.fields.values()))
        for other, values in node.items():
            sibling = other != field and isinstance(values, dict) and key(other) in ROLE_OF
            if sibling and isinstance(label, str) and not nests(values.get(label, [])):
                record.fields[other] = values[label]
    return record.fields


def entries_of(node: dict[str, Any], name: str) -> list[Record]:
    """A mapping from each task straight to its rate, its `k/n` or its outcomes."""
    measure = says_success(name) and set(words(name)) <= STRUCTURE | {"pc", "num", "n", "count"}
    values = [value for value in node.values() if value is not None]
    if not values or not (measure or name == "" or {"task", "tasks", "results"} & set(words(name))):
        return []
    if not measure and (measurement(name) or not set(words(name)) <= STRUCTURE):
        return []
    role = _role_of_keys(name, node) or "task"
    if all(isinstance(value, list) and are_outcomes(value) for value in values) and any(values):
        return [
            Record((ENTRY, ITEM), {role: field, "trial": trial, "success": won})
            for field, log in node.items()
            for trial, won in enumerate(log or [None])
        ]
    found = [None if nests(value) else printed(str(value)) for value in values]
    if measure and all(isinstance(value, bool) for value in values):
        return [Record((ENTRY,), {role: field, "success": value}) for field, value in node.items()]
    if not all(found):
        return []
    rates = all(own and (own.trials or "%" in own.figure) for own in found)
    rates = rates or all(
        isinstance(value, float) and value <= 1 for value in values if value not in (0, 1)
    )
    if not measure and (
        not (rates or name) or any(measurement(field) == "wholly" for field in node)
    ):
        return []
    counted = ROLE_OF.get(key(name)) == "successes" and all(isinstance(v, int) for v in values)
    column = "successes" if counted else "success_rate"
    return [Record((ENTRY,), {role: field, column: value}) for field, value in node.items()]
