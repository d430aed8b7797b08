"""Finding the records of results at any depth of a JSON document."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

from rungcheck.readers.figures import printed
from rungcheck.readers.headers import (
    HELPERS,
    ROLE_OF,
    defines_success,
    key,
    says_success,
    words,
)
from rungcheck.readers.outcomes import OUTCOMES, meaning
from rungcheck.readers.tables.mappings import (
    ENTRY,
    ITEM,
    SETTINGS,
    STRUCTURE,
    Record,
    are_outcomes,
    entries_of,
    is_structure,
    joined,
    names_task,
    nests,
)

_DEEPEST = 12

_LABELS = ("task", "policy", "family", "run")
_PER_TASK = re.compile(r"(num|n)?(eval)?(trials|episodes|rollouts)pertask")


class Finder:
    """Walks from the leaves up. `named` are the user's measures, and a log is JSON Lines."""

    def __init__(self, named: Collection[str], log: bool) -> None:
        self.log = log
        self.named = {key(name) for name in named}
        self.passed: list[int] = []
        """The outermost items that are like none of the records."""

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
            if node and not name and are_outcomes(node):
                return self.records({"success": node})
            return self.items(enumerate(node, 1), depth) if any(map(nests, node[:50])) else []
        if not isinstance(node, dict):
            return []
        scalars = {field: value for field, value in node.items() if not nests(value)}
        measured = any(self.is_measure(*pair) for pair in scalars.items())
        if len(scalars) == len(node) and (own := _slashed(node) or [Record((), node)] * measured):
            return own
        below = {
            field: found
            for field, value in node.items()
            if nests(value) and key(field) not in SETTINGS
            if (found := self.records(value, field, depth + 1))
        }
        if measured:
            below = {field: own for field, own in below.items() if own[0].shape or own[1:]}
        if not below and not measured and (entries := entries_of(node, name)):
            return entries
        found = [*self._columns(node), *joined(node, name, below)]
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
                    and not names_task(record.fields)
                ):
                    record.fields["task"] = item.get("name", item.get("id"))
                found.append(Record((ITEM, *record.shape), record.fields, line if not depth else 0))
        if found and lacking:
            usual = Counter(record.shape for record in found).most_common(1)[0][0]
            for other in lacking:
                roles = {ROLE_OF.get(key(field)) for field in other.fields if key(field) != "seed"}
                failed = any(key(field).startswith(("err", "exc")) for field in other.fields)
                # A log may open with its settings, among which is its task.
                if (
                    failed
                    or "trial" in roles
                    or ("task" in roles and (other.line > 1 or depth or not self.log))
                    or not other.fields
                ):
                    found.append(Record(usual, dict(other.fields), 0 if depth else other.line))
                elif not depth:
                    self.passed.append(other.line)
        return found

    def _columns(self, node: dict[str, Any]) -> list[Record]:
        """Parallel lists, as `successes` beside `seeds`."""
        lists = {f: v for f, v in node.items() if isinstance(v, list) and v and not nests(v[0])}
        measures = {
            f: v for f, v in lists.items() if self.is_measure(f, v[0]) or _lists_outcomes(f)
        }
        tasks = [field for field in lists if ROLE_OF.get(key(field)) == "task"]
        logs = [f for f, v in measures.items() if are_outcomes(v) and ROLE_OF.get(key(f)) != "rate"]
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


@lru_cache(maxsize=4096)
def _is_measure(name: str) -> bool:
    role = ROLE_OF.get(key(name))
    known = role in ("outcome", "successes", "rate") and key(name) not in ("k", "code", "rate")
    return known or defines_success(name)


def _lists_outcomes(name: str) -> bool:
    return says_success(name) and set(words(name)) <= STRUCTURE | {"list", "flags", "is"}


def _labels(node: dict[str, Any]) -> dict[str, Any]:
    """The fields of an object that hold for every record beneath it."""
    found = {}
    settings = [
        value for field, value in node.items() if key(field) in SETTINGS and isinstance(value, dict)
    ]
    for own in node, *settings:
        for field, value in own.items():
            helper = key(field) in (*HELPERS["seed"], *HELPERS["version"])
            if nests(value):
                continue
            if _PER_TASK.fullmatch(key(field)):
                found["num_trials"] = value
            elif own is node and (ROLE_OF.get(key(field)) in _LABELS or helper):
                found[field] = value
    return found


def _slashed(node: dict[str, Any]) -> list[Record]:
    """Keys such as `fold/success_rate`, as experiment trackers flatten them, or none."""
    found = []
    for field, value in node.items() if any("/" in field for field in node) else ():
        pieces = [piece for piece in field.split("/") if not is_structure(piece)]
        if len(pieces) == 1 and "/" in field and _is_measure(field.replace(pieces[0], "")):
            found.append(Record((ENTRY,), {"task": pieces[0], "success_rate": value}))
    return found if len(found) > 1 else []
