"""A table's columns: what their cells look like, and the role or the fate of each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from rungcheck.readers.figures import Figure, figure_of, printed, whole
from rungcheck.readers.headers import key
from rungcheck.readers.options import Options
from rungcheck.readers.outcomes import OUTCOMES, meaning
from rungcheck.readers.tables.table import Table
from rungcheck.readers.total_labels import strength

Look = Literal["counts", "percent", "decimal", "whole", "signed", "text", "blank"]
"""`18/20`, `90%`, `0.9`, `18`, `-3.5`, words, or nothing."""

FIGURES: tuple[Look, ...] = ("counts", "percent", "decimal", "whole", "signed")
MEASURES = ("outcome", "successes", "rate")
LABELS = ("policy", "version", "family", "number", "task")


@dataclass
class Layout:
    """A table, and what each of its columns is for."""

    table: Table
    options: Options
    roles: dict[str, list[str]] = field(default_factory=dict)
    """The public roles, those of `headers.HELPERS`, `text` and `remark`."""
    shape: Literal["trials", "tasks", "trial columns", "policy columns", "task columns"] = "tasks"
    """What a row is or, where results spread over several columns, what each of those is."""
    spread: list[str] = field(default_factory=list)
    """Those columns."""
    ignored: dict[str, str] = field(default_factory=dict)
    """The columns that are left out for a reason of their own."""
    unread_times: str | None = None
    _samples: dict[str, list[str]] = field(default_factory=dict)

    def is_named(self, role: str) -> bool:
        """Whether the user gave the role, or turned it off. That is never second-guessed."""
        return role in self.options.columns

    def column(self, role: str) -> str | None:
        """The first column of a role, if it has any."""
        return self.roles[role][0] if role in self.roles else None

    def cell(self, role: str, cells: Sequence[str]) -> str:
        """A row's cell for a role, with "" for a blank or where no column has the role."""
        if not (names := self.roles.get(role)):
            return ""
        cell = "/".join([cells[self.table.place[name]] for name in names])
        return "" if meaning(cell) == "blank" else cell

    def flagged(self, role: str, cells: Sequence[str]) -> str:
        """The largest count of assisted or crashed trials in a row, or "" for none."""
        found = [cells[self.table.place[name]] for name in self.roles.get(role, ())]
        raised = [cell for cell in found if meaning(cell) not in ("blank", "failure")]
        return max(raised, key=lambda cell: whole(cell) or float("inf"), default="")

    @cached_property
    def total_columns(self) -> list[str]:
        """Where the label of a total may stand, once the roles are settled."""
        roles = "trial", "run", "family", "policy"
        others = (name for role in roles for name in self.roles.get(role, ()))
        return list(dict.fromkeys([self.table.columns[0], *others]))

    def cells_in_head(self, name: str) -> list[str]:
        """A column's cells in the first rows, totals among them."""
        return [cells[self.table.place[name]] for _, cells in self.table.head]

    def label_columns(self) -> list[str]:
        """The columns that say whose result a row is, and at what."""
        return list(dict.fromkeys(name for role in LABELS for name in self.roles.get(role, ())))

    def numbers_trials(self) -> bool:
        """Whether a column numbers single trials. A seed may instead stand for a whole run."""
        return "trial" in self.roles and key(self.roles["trial"][0]) != "seed"

    def spare(self) -> list[str]:
        """The columns that have neither a role nor a fate."""
        taken = {*(name for names in self.roles.values() for name in names), *self.spread}
        return [c for c in self.table.columns if c not in taken and c not in self.ignored]

    @cached_property
    def body(self) -> list[list[str]]:
        """The first rows, without totals and those that are left out."""
        rows = [cells for _, cells in self.table.head]
        ignore = self.options.ignore
        plain = [
            cells
            for cells in rows
            if "plain" not in map(strength, cells[:2]) and not ignore.match(cells[0])
        ]
        return plain or rows

    def cells(self, name: str) -> list[str]:
        """A column's cells in `body`."""
        place = self.table.place[name]
        return [cells[place] for cells in self.body]

    def sample(self, name: str) -> list[str]:
        """Its distinct cells that are not blank."""
        if name not in self._samples:
            cells = dict.fromkeys(self.cells(name))
            self._samples[name] = [cell for cell in cells if meaning(cell) != "blank"]
        return self._samples[name]

    def figures(self, name: str) -> list[Figure]:
        """Its distinct bare figures."""
        found = (own.figure for cell in self.sample(name) if (own := printed(cell)))
        return [figure for cell in found if (figure := figure_of(cell))]

    def look(self, name: str) -> Look:
        """What its cells look like."""
        cells = self.sample(name)
        found = [own for own in map(printed, cells) if own]
        signed = [cell for cell in cells if re.match(r"[-+−]\.?\d", cell) and printed(cell[1:])]
        if not cells or 2 * (len(found) + len(signed)) < len(cells):
            return "text" if cells else "blank"
        if signed or any(own.trials for own in found):
            return "signed" if signed else "counts"
        figures = self.figures(name)
        if any(figure.percent for figure in figures):
            return "percent"
        return "decimal" if any(figure.places for figure in figures) else "whole"

    def holds_outcomes(self, name: str) -> bool:
        """Whether its cells are all outcomes."""
        cells = self.sample(name)
        return bool(cells) and all(meaning(c, self.options.success) in OUTCOMES for c in cells)

    def repeats(self, *roles: str) -> bool:
        """Whether two rows agree in their labels and in the columns of these roles."""
        names = [*self.label_columns(), *(c for role in roles for c in self.roles.get(role, ()))]
        places = [self.table.place[name] for name in names]
        return len({tuple(cells[i] for i in places) for cells in self.body}) < len(self.body)
