"""What a JSON document says of results that it does not hold."""

import re
from typing import Any

from rungcheck.model.errors import listed
from rungcheck.model.task import Task
from rungcheck.readers.headers import ROLE_OF, key, words
from rungcheck.readers.names import spaced
from rungcheck.readers.options import Options
from rungcheck.readers.rows import Part

_LOSSES = frozenset(spaced("errors errored failed skipped missing crashed pending incomplete"))
_LISTS = _LOSSES | {"tasks", "task", "names", "episodes"}


def stated_loss(document: dict[str, Any], part: Part, options: Options) -> str | None:
    """How its counts, or its lists of errors or of planned tasks, show that some are missing."""
    tasks = {row.task for row in part.rows}
    trials = sum(row.result.trials for row in part.rows if isinstance(row.result, Task))
    summary = document.get("summary")
    for field, value in *document.items(), *(summary.items() if isinstance(summary, dict) else ()):
        if type(value) is not int:
            continue
        if key(field) in ("totaltasks", "numtasks", "ntasks") and value > len(tasks):
            return f"it states {value} tasks and lists {len(tasks)}"
        if ROLE_OF.get(key(field)) == "trials" and trials and value > trials and not options.ignore:
            return f"it states {value} trials and lists {trials}"
    known = tasks | {
        name for row in part.rows for name in (*re.split("/|: ", row.task), *row.texts)
    }
    for field, value in document.items():
        is_list = isinstance(value, list | dict) and set(words(field)) <= _LISTS
        if is_list and (lost := _lost(field, value, known)) and not options.ignore.match(field):
            return f"its field {field!r} lists {lost} with no result"
    return None


def _lost(field: str, value: Any, known: set[str]) -> str | None:
    own = set(words(field))
    records = [item for item in value if isinstance(item, dict)]
    fields = [(ROLE_OF.get(key(name)), cell) for record in records for name, cell in record.items()]
    bare = {"task", "tasks"} & own or isinstance(value, dict)
    tasks = {str(cell) for role, cell in fields if role == "task"}
    tasks |= {item for item in value if bare and isinstance(item, str)}
    planned = tasks & known and isinstance(value, list) and not records
    if (own & _LOSSES or planned) and tasks - known:
        return listed(sorted(tasks - known))
    unscored = records and all(role != "outcome" for role, _ in fields)
    return "episodes" if unscored and own & _LOSSES - {"failed"} else None
