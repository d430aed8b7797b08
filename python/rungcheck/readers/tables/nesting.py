"""Finding the records of results at any depth of a JSON document."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from rungcheck.readers.figures import printed
from rungcheck.readers.headers import (
    HELPERS,
    ROLE_OF,
    defines_success,
    key,
    measurement,
    names_policy,
    says_success,
    words,
)
from rungcheck.readers.names import spaced
from rungcheck.readers.outcomes import OUTCOMES, meaning

ITEM, ENTRY = "[]", "*"
_DEEPEST = 12
_SETTINGS = frozenset(spaced("config cfg args arguments settings meta metadata params options"))
_STRUCTURE = _SETTINGS | frozenset(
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
_LABELS = ("task", "policy", "family", "run")
_PER_TASK = re.compile(r"(num|n)?(eval)?(trials|episodes|rollouts)pertask")


class Record(NamedTuple):
    """An object with a measure, the fields that it inherits, and the way down to it."""

    shape: tuple[str, ...]
    fields: dict[str, Any]
    line: int = 0


class Finder:
    """Walks a document from its leaves up. `named` are the measures that the user gave."""

    def __init__(self, named: Collection[str]) -> None:
        self.named = {key(name) for name in named}

    def is_measure(self, name: str, value: Any) -> bool:
        """Whether a field holds an outcome, a count of successes or a rate."""
        if isinstance(value, dict | list):
            return False
        if key(name) in ("result", "outcome", "status"):
            text = str(value).casefold()
            worded = text.startswith(("succ", "fail", "pass")) and meaning(text) in OUTCOMES
            return worded or (key(name) != "status" and "/" in text and printed(text) is not None)
        return _is_measure(name) or key(name) in self.named

    def records(self, node: Any, name: str = "", depth: int = 0) -> list[Record]:
        """The records at and beneath a node that stands under `name`."""
        if depth > _DEEPEST:
            return []
        if isinstance(node, list):
            if node and not name and _are_outcomes(node):
                return self.records({"success": node})
            return self.items(enumerate(node, 1), depth) if any(map(_nests, node[:50])) else []
        if not isinstance(node, dict):
            return []
        scalars = {field: value for field, value in node.items() if not _nests(value)}
        measured = any(self.is_measure(*pair) for pair in scalars.items())
        if len(scalars) == len(node) and (own := _slashed(node) or [Record((), node)] * measured):
            return own
        below = {
            field: found
            for field, value in node.items()
            if _nests(value) and key(field) not in _SETTINGS
            if (found := self.records(value, field, depth + 1))
        }
        if measured:
            below = {field: own for field, own in below.items() if own[0].shape or own[1:]}
        if not below and not measured and (entries := _entries(node, name)):
            return entries
        found = [*self._columns(node), *self._joined(node, name, below)]
        wraps = len(found) == 1 and not measured and not {ENTRY, ITEM} & set(found[0].shape)
        for field, value in (scalars if wraps else _labels(node) if found else {}).items():
            for record in found:
                record.fields.setdefault(field, value)
        return [Record((), dict(node)), *found] if measured else found

    def items(self, numbered: Iterable[tuple[int, Any]], depth: int = 0) -> list[Record]:
        """The records of a list's items. An item that lacks its measure is a record too."""
        found, lacking = [], []
        plain: set[tuple[str, ...]] = set()
        for line, item in numbered:
            # Nearly every item is a flat record with the fields of one before it.
            flat = type(item) is dict and {dict, list}.isdisjoint(map(type, item.values()))
            if flat and tuple(item) in plain:
                found.append(Record((ITEM,), item, 0 if depth else line))
                continue
            own = self.records(item, ITEM, depth + 1)
            if flat and own and own[0].fields is item:
                plain.add(tuple(item))
            if not own and isinstance(item, dict):
                lacking.append(Record((), item, line))
            # An item that holds many records is a task, unless it says that it is something else.
            unlabelled = (
                isinstance(item, dict) and not flat and not _labels(item).keys() - {"num_trials"}
            )
            for record in own:
                if (
                    unlabelled
                    and {ITEM, ENTRY} & set(record.shape)
                    and not _names_task(record.fields)
                ):
                    record.fields["task"] = item.get("name", item.get("id"))
                found.append(Record((ITEM, *record.shape), record.fields, line if not depth else 0))
        if found and lacking:
            usual = Counter(record.shape for record in found).most_common(1)[0][0]
            known = {
                field for record in found[:100] for field in record.fields if key(field) in ROLE_OF
            }
            alike = (own for own in lacking if 2 * len(known & own.fields.keys()) >= len(known) - 1)
            found += (
                Record(usual, dict(own.fields), own.line if not depth else 0) for own in alike
            )
        return found

    def _columns(self, node: dict[str, Any]) -> list[Record]:
        """Parallel lists, as `successes` beside `seeds`."""
        lists = {f: v for f, v in node.items() if isinstance(v, list) and v and not _nests(v[0])}
        measures = {
            f: v for f, v in lists.items() if self.is_measure(f, v[0]) or _lists_outcomes(f)
        }
        tasks = [field for field in lists if ROLE_OF.get(key(field)) == "task"]
        logs = [
            f for f, v in measures.items() if _are_outcomes(v) and ROLE_OF.get(key(f)) != "rate"
        ]
        if not logs and not (measures and tasks):
            return []
        size = len(measures[(logs or list(measures))[0]])
        columns = {field: values for field, values in lists.items() if len(values) == size}
        counted = any(ROLE_OF.get(key(field)) == "trials" for field in columns)
        if len(logs) == 1 and not counted:
            columns["success"] = columns.pop(logs[0])
            if not tasks and not any(ROLE_OF.get(key(field)) == "trial" for field in columns):
                columns["trial"] = list(range(size))
        rows = zip(*columns.values(), strict=True)
        shape = (logs or list(measures))[0], ITEM
        return [Record(shape, dict(zip(columns, row, strict=True))) for row in rows]

    def _joined(
        self, node: dict[str, Any], name: str, below: dict[str, list[Record]]
    ) -> list[Record]:
        """The records of an object's fields. Fields of one shape with free names are a mapping."""
        free = {field for field in below if not _is_structure(field)}
        shapes = {record.shape for field in free for record in below[field]}
        single = len(free) == 1 and len(node) > 1 and not _role_of_keys(name, free)
        entries = (
            set()
            if single
            else free
            | {
                field
                for field, own in below.items()
                if {record.shape for record in own} <= shapes
                and key(field) not in ("summary", "metrics")
            }
        )
        found = [
            Record((field, *record.shape), _with_siblings(record, node, field))
            for field, own in below.items()
            if field not in entries
            for record in own
        ]
        if not entries:
            return found
        members = [
            (field, record) for field in below if field in entries for record in below[field]
        ]
        role = _role_of_keys(name, entries) or _role_by_content(members)
        usual = Counter(record.shape for _, record in members).most_common(1)[0][0]
        # An entry that has no measure is a task that was not run.
        for field, value in node.items():
            empty = value is None or isinstance(value, dict) or value == []
            if (
                empty
                and field not in below
                and not _is_structure(field)
                and len(entries) > len(node) / 2 - 1
            ):
                members.append((field, Record(usual, {})))
        for field, record in members:
            if role in record.fields and role in ("policy", "suite", "run"):
                record.fields[role] = (
                    f"{field}/{record.fields[role]}" if record.fields[role] != field else field
                )
            elif role:
                record.fields.setdefault(role, field)
            found.append(Record((ENTRY, *record.shape), record.fields))
        return found


def _nests(value: Any) -> bool:
    return isinstance(value, dict | list)


@lru_cache(maxsize=4096)
def _is_measure(name: str) -> bool:
    role = ROLE_OF.get(key(name))
    known = role in ("outcome", "successes", "rate") and key(name) not in ("k", "code", "rate")
    return known or defines_success(name)


def _lists_outcomes(name: str) -> bool:
    return says_success(name) and set(words(name)) <= _STRUCTURE | {"list", "flags", "is"}


def _are_outcomes(values: list[Any]) -> bool:
    return all(
        value is None or (isinstance(value, int | float) and value in (0, 1)) for value in values
    )


def _is_structure(name: str) -> bool:
    return (
        bool(words(name)) and set(words(name)) <= _STRUCTURE and not re.search(r"\d|_[a-z]$", name)
    )


def _labels(node: dict[str, Any]) -> dict[str, Any]:
    """The fields of an object that hold for every record beneath it."""
    found = {}
    settings = [
        value
        for field, value in node.items()
        if key(field) in _SETTINGS and isinstance(value, dict)
    ]
    for own in node, *settings:
        for field, value in own.items():
            helper = key(field) in (*HELPERS["seed"], *HELPERS["version"])
            if _nests(value):
                continue
            if _PER_TASK.fullmatch(key(field)):
                found["num_trials"] = value
            elif own is node and (ROLE_OF.get(key(field)) in _LABELS or helper):
                found[field] = value
    return found


def _names_task(fields: dict[str, Any]) -> bool:
    return any(
        ROLE_OF.get(key(field)) == "task" and key(field) != "tasksuitename" for field in fields
    )


def _role_of_keys(name: str, keys: Collection[str]) -> str | None:
    """What the keys of a mapping are, by its name or their pattern."""
    own = words(name) if _is_structure(name) or {"per", "by"} & set(words(name)) else ()
    for role, names in _KEYED_BY.items():
        if any(word in names for word in own) and (
            role != "trial" or all(map(_ends_in_number, keys))
        ):
            return role
    patterns = {"run": r"seed[\W_]?\d+", "trial": r"(ep|episode|trial|rollout|demo)[\W_]?\d+"}
    for role, pattern in patterns.items():
        if all(re.fullmatch(pattern, one, re.I) for one in keys):
            return role
    alternatives = r"(run|exp|eval|model|policy)[\W_]?(\d+|[a-z])|before|after|\d{3,}"
    policies = sum(names_policy(one) or bool(re.fullmatch(alternatives, one, re.I)) for one in keys)
    return "policy" if 2 * policies >= len(keys) else None


def _ends_in_number(name: str) -> bool:
    return name[-1:].isdigit()


def _role_by_content(members: list[tuple[str, Record]]) -> str | None:
    """Keys above named tasks are their suites if no task is under two, and otherwise policies."""
    if not any(_names_task(record.fields) for _, record in members):
        return "task"
    owners: dict[tuple[str, ...], set[str]] = {}
    for field, record in members:
        task = tuple(str(v) for f, v in record.fields.items() if ROLE_OF.get(key(f)) == "task")
        owners.setdefault(task, set()).add(field)
    keys = {field for field, _ in members}
    apart = all(len(own) == 1 for own in owners.values())
    if (len(keys) == 1 and not min(keys).startswith("libero")) or (
        apart and len(owners) == len(keys)
    ):
        return None if "task" in members[0][1].fields else "task"
    return "suite" if apart or all(one.startswith("libero") for one in keys) else "policy"


def _entries(node: dict[str, Any], name: str) -> list[Record]:
    """A mapping from each task straight to its rate, its `k/n` or its outcomes."""
    measure = says_success(name) and set(words(name)) <= _STRUCTURE | {"pc", "num", "n", "count"}
    values = [value for value in node.values() if value is not None]
    if not values or not (measure or name == "" or {"task", "tasks", "results"} & set(words(name))):
        return []
    if not measure and (measurement(name) or not set(words(name)) <= _STRUCTURE):
        return []
    role = _role_of_keys(name, node) or "task"
    if all(isinstance(value, list) and _are_outcomes(value) for value in values) and any(values):
        return [
            Record((ENTRY, ITEM), {role: field, "trial": trial, "success": won})
            for field, log in node.items()
            for trial, won in enumerate(log or [None])
        ]
    found = [None if _nests(value) else printed(str(value)) for value in values]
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


def _slashed(node: dict[str, Any]) -> list[Record]:
    """Keys such as `fold/success_rate`, as experiment trackers flatten them, or none."""
    found = []
    for field, value in node.items() if any("/" in field for field in node) else ():
        pieces = [piece for piece in field.split("/") if not _is_structure(piece)]
        if len(pieces) == 1 and "/" in field and _is_measure(field.replace(pieces[0], "")):
            found.append(Record((ENTRY,), {"task": pieces[0], "success_rate": value}))
    return found if len(found) > 1 else []


def _with_siblings(record: Record, node: dict[str, Any], field: str) -> dict[str, Any]:
    """Mappings side by side, as `successes` and `trials` by task, give a record their entries."""
    if record.shape == (ENTRY,) and len(record.fields) == 2:
        label = next(iter(record.fields.values()))
        for other, values in node.items():
            sibling = other != field and isinstance(values, dict) and key(other) in ROLE_OF
            if sibling and label in values and not _nests(values[label]):
                record.fields[other] = values[label]
    return record.fields
