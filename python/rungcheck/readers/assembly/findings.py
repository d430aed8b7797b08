"""What assembling one policy's rows turns up, beside its tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rungcheck.model.evaluation import Caveat
from rungcheck.model.task import Task
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.rows import Part, Row


class Share(NamedTuple):
    """One policy's rows of one part."""

    part: Part
    rows: list[Row]


class Counted(NamedTuple):
    """The rows of a part that are tasks, and the trials or counts of each."""

    part: Part
    rows: list[Row]
    tasks: list[Task]
    trials: int


@dataclass
class Findings:
    """Caveats, notes, the signs of an unfinished run, and the fates of the rows."""

    caveats: set[Caveat] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    ledger: Ledger = field(default_factory=Ledger)

    def caveat(self, caveat: Caveat, detail: str) -> None:
        """Record a caveat, and a note that says where it comes from."""
        self.caveats.add(caveat)
        self.notes.append(detail)


def entry_of(part: Part, row: Row, why: str) -> Entry:
    """The ledger's entry for a row of the trial table."""
    kind = "column" if part.across else "row" if part.hand_kept else "field"
    place = "" if part.across or row.line is None else f" ({part.unit} {row.line})"
    return Entry(part.source, kind, row.task, why + place)  # type: ignore[arg-type]


def places(sources: Sequence[str]) -> str:
    """The first few of these sources, for a message."""
    distinct = list(dict.fromkeys(sources))
    more = f" and {len(distinct) - 3:,} more" if len(distinct) > 3 else ""
    return ", ".join(distinct[:3]) + more
