"""The ledger of an input, for people: what was used, taken as a total and left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rungcheck.model.evaluation import Evaluation
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.render.wording.sections import Section, Table

_ALIKE_SHOWN = 12


def ledger_summary(evaluation: Evaluation) -> dict[str, object]:
    """What was read of one policy."""
    return {
        "policy": evaluation.policy,
        "tasks": len(evaluation.tasks),
        "trials": sum(task.trials for task in evaluation.tasks),
        "successes": sum(task.successes for task in evaluation.tasks),
        "caveats": list(evaluation.caveats),
        "notes": list(evaluation.notes),
    }


def ledger_sections(evaluations: Sequence[Evaluation], ledger: Ledger) -> Iterator[Section]:
    """What each policy comes to, and then each fate with the pieces of the input that had it."""
    rows = tuple(
        (
            evaluation.policy or "(not named)",
            ", ".join(evaluation.caveats).replace("_", " ") or "none",
            *(f"{ledger_summary(evaluation)[name]:,}" for name in ("tasks", "trials", "successes")),
        )
        for evaluation in evaluations
    )
    table = Table(("Policy", "Caveats", "Tasks", "Trials", "Successes"), rows, text_columns=2)
    notes = dict.fromkeys(f"Note: {note}." for own in evaluations for note in own.notes)
    yield Section("Read", (table, *notes))
    fates = {"Used": ledger.used, "Totals": ledger.totals, "Ignored": ledger.ignored}
    for title, entries in fates.items():
        header = "In", "What", "Name", "As" if title == "Used" else "Why"
        yield Section(title, (Table(header, tuple(_rows(entries)), 4) if entries else "Nothing.",))


def _rows(entries: Sequence[Entry]) -> Iterator[tuple[str, ...]]:
    """The entries, with a long run of files or rows that had one fate cut short."""
    alike: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in dict.fromkeys(entries):
        alike[entry.kind, entry.why].append(entry)
    for (kind, why), own in alike.items():
        whole = len(own) <= _ALIKE_SHOWN or (kind == "column" and own[0].source == own[-1].source)
        yield from own if whole else own[:3]
        if not whole:
            yield "", kind, f"and {len(own) - 3:,} more, which --json lists", why
