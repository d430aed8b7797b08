"""JSON of any shape: its finest records are the results, and the others must bear them out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from rungcheck.model.errors import InputError, listed
from rungcheck.readers.files import File
from rungcheck.readers.formats import module
from rungcheck.readers.headers import ROLE_OF, defines_success, key, words
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.options import ASKED, Options, column_option
from rungcheck.readers.rows import NotResultsError, Part, refusal
from rungcheck.readers.tables.nesting import ENTRY, ITEM, Finder, Record
from rungcheck.readers.tables.reading import part_of
from rungcheck.readers.tables.records import flat_table, record_table

_SUMMARIES = {"summary", "overall", "aggregate", "aggregated", "total", "totals", "average", "mean"}
_LOSSES = {"errors", "errored", "failed", "skipped", "missing", "crashed", "pending", "incomplete"}
_GROUPS = {"suite", "suites", "group", "groups", "category", "categories", "type", "difficulty"}


class _Candidate(NamedTuple):
    """The records that stand at one place in the document."""

    shape: tuple[str, ...]
    records: list[Record]
    by_trial: bool

    @property
    def name(self) -> str:
        return ".".join(step for step in self.shape if step not in (ITEM, ENTRY)) or "(top)"

    @property
    def several(self) -> bool:
        return bool({ITEM, ENTRY} & set(self.shape))

    def holds(self, other: "_Candidate") -> bool:
        """Whether the other's records lie within these."""
        own = list(self.shape)
        while own and own[-1] not in (ITEM, ENTRY):
            own.pop()
        steps = sum(step in (ITEM, ENTRY) for step in other.shape[len(own) :])
        return list(other.shape[: len(own)]) == own and steps > 0


def json_parts(
    file: File, values: Sequence[tuple[int, Any]], options: Options, ledger: Ledger
) -> list[Part]:
    """The results in a document or in JSON Lines, and the summaries of them that it has."""
    named = [options.columns.get(role, "") for role in ("outcome", "successes", "rate", "score")]
    finder = Finder([piece for name in named if name for piece in (name, name.split(".")[-1])])
    lines = len(values) > 1 or file.suffix in (".jsonl", ".ndjson")
    records = finder.items(values) if lines else finder.records(values[0][1])
    if not records or (any("." in name for name in options.columns.values()) and _is_flat(values)):
        return [_without_measure(file, values, options, ledger)]
    candidates = _candidates(records)
    results = _chosen(file, candidates, options)
    unit = "line" if lines else "record"
    parts = [_part(file, results, unit, options, ledger)]
    if not lines and isinstance(values[0][1], dict):
        document = values[0][1]
        parts[0].unfinished = _fewer_tasks(document, parts[0]) or _lost(document, parts[0], options)
    policies = {None, *(row.policy for row in parts[0].rows)}
    for other in candidates:
        if other is not results:
            parts += _summary(file, other, results, policies, options, ledger)
    return parts


def _is_flat(values: Sequence[tuple[int, Any]]) -> bool:
    first = values[0][1]
    return len(values) > 1 or (isinstance(first, list) and isinstance(first[0], dict))


def _without_measure(
    file: File, values: Sequence[tuple[int, Any]], options: Options, ledger: Ledger
) -> Part:
    """No field is known for a measure, but a table's other layouts may still fit."""
    first = values[0][1]
    if (
        first
        and (_is_flat(values) or file.suffix == ".jsonl")
        and all(isinstance(own, dict) for _, own in values[1:])
    ):
        return part_of(flat_table(file, values), options, ledger)
    if isinstance(first, dict) and any(re.search(r"sim_max_reward_\d+$", field) for field in first):
        part: Part = module("producers.diffusion_policy").part(file, first)
        return part
    raise NotResultsError(
        f"{file.label}: no field of the JSON is known to hold successes; name one with "
        f"{column_option('outcome')}, {column_option('successes')} or {column_option('rate')}"
    )


def _candidates(records: Sequence[Record]) -> list[_Candidate]:
    by_shape: defaultdict[tuple[str, ...], list[Record]] = defaultdict(list)
    for record in records:
        by_shape[record.shape].append(record)
    found = []
    for shape, own in by_shape.items():
        # A log of episodes may end with a line that sums them up.
        sums = [
            record
            for record in own[-3:]
            if _has(record, "rate", "successes") and not _has(record, "outcome")
        ]
        trials = _is_trial(own[0])
        if sums and trials:
            found.append(_Candidate((*shape, "summary"), sums, False))
            own = [record for record in own if not any(record is one for one in sums)]
        found.append(_Candidate(shape, sorted(own, key=lambda record: record.line), trials))
    return found


def _has(record: Record, *roles: str) -> bool:
    return any(ROLE_OF.get(key(field)) in roles for field in record.fields)


def _is_trial(record: Record) -> bool:
    measures = (
        value
        for field, value in record.fields.items()
        if ROLE_OF.get(key(field)) == "outcome"
        or (defines_success(field) and key(field) not in ROLE_OF)
    )
    value = next((own for own in measures if not isinstance(own, dict | list)), None)
    numbered = any(
        ROLE_OF.get(key(field)) == "trial" and key(field) != "seed" for field in record.fields
    )
    return isinstance(value, bool | str) or (
        value in (0, 1) and (numbered or not _has(record, "trials"))
    )


def _chosen(file: File, candidates: list[_Candidate], options: Options) -> _Candidate:
    wanted = options.columns.get("sheet")
    free = [own for own in candidates if not options.ignore.match(own.name, *own.shape)]
    if wanted:
        free = [own for own in free if f"{own.name}.".startswith(f"{wanted}.")]
    trials = [own for own in free if own.by_trial and own.several]
    # An episode's own list, of subtasks or steps, is no second candidate.
    trials = [own for own in trials if not any(other.holds(own) for other in trials)]
    tasks = [own for own in free if own.several and not any(map(own.holds, free))]
    plain = [
        own for own in tasks if not (_SUMMARIES | _GROUPS) & set(words(own.name.split(".")[-1]))
    ]
    singles = [own for own in free if _has(own.records[0], "trials")]
    finest = trials or plain or tasks or singles or free
    if len(finest) > 1 and all(
        own.records[0].fields.keys() == finest[0].records[0].fields.keys()
        and own.shape[-1] == ENTRY
        and own.shape[:-2] == finest[0].shape[:-2]
        and _has(own.records[0], "trials")
        for own in finest
    ):
        finest = finest[:1]
    if len(finest) != 1:
        names = listed([own.name for own in finest or candidates])
        cause = f"holds results under {names}; choose one with {column_option('sheet')}"
        raise refusal(file.label, None, cause)
    return finest[0]


def _part(file: File, found: _Candidate, unit: str, options: Options, ledger: Ledger) -> Part:
    own_lines = len({record.line for record in found.records}) == len(found.records) > 1
    numbered = enumerate(found.records, 1)
    records = [(record.line if own_lines else n, _plain(record, found)) for n, record in numbered]
    table = record_table(file.label, records, unit if own_lines else "record")
    table.name = "" if found.name == "(top)" else found.name
    part = part_of(table, options, ledger)
    part.named_by_path = part.named_by_path or found.shape != (ITEM,)
    return part


def _plain(record: Record, found: _Candidate) -> dict[str, Any]:
    """A record's fields, without the lists and objects of records that lie within it."""
    if found.by_trial:
        return record.fields
    return {
        name: value for name, value in record.fields.items() if not isinstance(value, dict | list)
    }


def _summary(
    file: File,
    other: _Candidate,
    results: _Candidate,
    policies: set[str | None],
    options: Options,
    ledger: Ledger,
) -> list[Part]:
    wanted = options.columns.get("sheet")
    grouped = other.several and _GROUPS & set(words(other.name)) and not other.holds(results)
    why = None
    if options.ignore.match(other.name, *other.shape) or wanted:
        why = ASKED
    elif results.holds(other) and other.by_trial:
        why = "the stages of each trial"
    elif grouped or not results.several:
        why = "figures for groups of tasks"
    else:
        try:
            part = _part(file, other, "record", Options(trials=options.trials), Ledger())
            part.summary = other.name
            if {row.policy for row in part.rows} <= policies:
                return [part]
            why = "figures for groups of tasks"
        except InputError:
            why = "other figures"
    ledger.ignored.append(Entry(file.label, "field", other.name, why))
    return []


def _lost(document: dict[str, Any], part: Part, options: Options) -> str | None:
    """How a list of errors, or of the planned tasks, shows that some results are missing."""
    known = {
        name for row in part.rows for name in (row.task, *re.split("/|: ", row.task), *row.texts)
    }
    for field, value in document.items():
        own = set(words(field))
        if not isinstance(value, list | dict) or not own <= _LOSSES | {
            "tasks",
            "task",
            "names",
            "episodes",
        }:
            continue
        records = [item for item in value if isinstance(item, dict)]
        named = (
            v for record in records for f, v in record.items() if ROLE_OF.get(key(f)) == "task"
        )
        bare = (
            [item for item in value if isinstance(item, str)]
            if {"task", "tasks"} & own or isinstance(value, dict)
            else []
        )
        tasks = {str(name) for name in (*named, *bare)}
        errors = (
            own & _LOSSES - {"failed"}
            and records
            and not any(_has(Record((), r), "outcome") for r in records)
        )
        missing = (
            tasks - known
            if own & _LOSSES or (tasks & known and isinstance(value, list) and not records)
            else set()
        )
        if (missing or errors) and not options.ignore.match(field):
            return (
                f"its field {field!r} lists {listed(sorted(missing)) or 'episodes'} with no result"
            )
    return None


def _fewer_tasks(document: dict[str, Any], part: Part) -> str | None:
    """How a stated number of tasks shows that some are missing."""
    listed_tasks = len({row.task for row in part.rows})
    for own in document, document.get("summary"):
        for field, value in own.items() if isinstance(own, dict) else ():
            if (
                key(field) in ("totaltasks", "numtasks", "ntasks")
                and type(value) is int
                and value > listed_tasks
            ):
                return f"it states {value} tasks and lists {listed_tasks}"
    return None
