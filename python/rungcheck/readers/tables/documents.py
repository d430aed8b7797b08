"""JSON of any shape: its finest records are the results, and the others must bear them out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from rungcheck.model.errors import InputError, listed
from rungcheck.readers.files import File
from rungcheck.readers.formats import module
from rungcheck.readers.headers import ROLE_OF, defines_success, key, says_success, words
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.options import ASKED, Options, column_option
from rungcheck.readers.rows import NotResultsError, Part, refusal
from rungcheck.readers.tables.losses import stated_loss
from rungcheck.readers.tables.mappings import ENTRY, ITEM, Record, nests
from rungcheck.readers.tables.nesting import Finder
from rungcheck.readers.tables.reading import part_of
from rungcheck.readers.tables.records import flat_table, record_table

_SUMMARIES = {"summary", "overall", "aggregate", "aggregated", "total", "totals", "average", "mean"}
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
    lines = len(values) > 1 or file.suffix in (".jsonl", ".ndjson")
    finder = Finder([own for name in named if name for own in (name, name.split(".")[-1])], lines)
    records = finder.items(values) if lines else finder.records(values[0][1])
    if not records or (any("." in name for name in options.columns.values()) and _is_flat(values)):
        return [_without_measure(file, values, options, ledger)]
    candidates = _candidates(records)
    results = _chosen(file, candidates, options)
    unit = "line" if lines else "record"
    parts = [_part(file, results, unit, options, ledger)]
    if not lines and isinstance(values[0][1], dict):
        document = values[0][1]
        parts[0].unfinished = stated_loss(document, parts[0], options)
        held = {own.shape[0] for own in candidates if own.shape}
        spare = (f for f, own in document.items() if f not in held and nests(own))
        ledger.ignored += (
            Entry(file.label, "field", f, "holds no results")
            for f in spare
            if ENTRY not in held and results.shape
        )
    ledger.ignored += (Entry(file.label, "row", f"{unit} {n}", "no result") for n in finder.passed)
    policies = {row.policy for row in parts[0].rows}
    policies |= {None} if len(policies) == 1 else set()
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
    # Mappings side by side, as of counts and of rates, have each taken in the others' entries.
    if all(_is_twin(own, finest[0]) for own in finest[1:]):
        finest = finest[:1]
    if len(finest) != 1:
        names = listed([own.name for own in finest or candidates])
        cause = f"holds results under {names}; choose one with {column_option('sheet')}"
        raise refusal(file.label, None, cause)
    return finest[0]


def _is_twin(one: _Candidate, other: _Candidate) -> bool:
    measures = all(says_success(own.name.rpartition(".")[2]) for own in (one, other))
    same = [record.fields for record in one.records] == [record.fields for record in other.records]
    return measures and same and one.shape[:-2] == other.shape[:-2]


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
    elif other.by_trial and not other.several:
        why = "whether the program succeeded"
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
