"""Working out which column plays which role, and whether a row is a trial or a task."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import polars as pl

from rungcheck.model.errors import InputError, listed
from rungcheck.readers.figures import Figure, out_of
from rungcheck.readers.found import NotResultsError, Options
from rungcheck.readers.names import tidy
from rungcheck.readers.outcomes import meaning, spelling
from rungcheck.readers.tables.headers import ROLES, is_total, key, weight
from rungcheck.readers.tables.table import LINE, Table

_MEASURES = ("outcome", "successes", "rate")
_JOINABLE = ("task", "trial", "policy", "cluster")
_TASK_NUMBERS = ("taskid", "taskidx", "taskindex", "tasknum", "taskno", "tasknumber")
_VERSIONS = ("checkpoint", "ckpt", "checkpointname", "policyversion", "expname", "experiment")
_NOT_RATES = re.compile(
    r"score|progress|reward|return|time|duration|steps?$|length|std|err|fail|seed|demos"
    r"|^(ci\d*|se|sd|id|no|num|idx|index|rank|notes?|comments?|date|unnamed\d+|)$"
)
_TRIAL_HEADER = re.compile(r"(?:trial|episode|ep|attempt|rollout|run|try|t|num)?(\d{1,9})")


@dataclass
class Layout:
    """A table and the columns of each of its roles."""

    table: Table
    named: frozenset[str]
    """The roles that the user gave, which are never second-guessed."""
    roles: dict[str, list[str]] = field(default_factory=dict)
    """Besides the public roles: `number`, a task's id beside its text, and a policy's `version`."""
    by_trial: bool = False
    wide: list[str] = field(default_factory=list)
    """The columns of figures, where each is a policy's (or, with a row a policy, a task's)."""
    notes: list[str] = field(default_factory=list)

    def column(self, role: str) -> str | None:
        """The first column of a role, if it has any."""
        return self.roles[role][0] if role in self.roles else None

    def numbers_trials(self) -> bool:
        """Whether a column numbers single trials. A seed may instead stand for a whole run."""
        return "trial" in self.roles and key(self.roles["trial"][0]) != "seed"

    def spare(self) -> list[str]:
        """The columns that have no role."""
        taken = {name for names in self.roles.values() for name in names}
        return [name for name in self.table.columns if name not in taken]

    def sample(self, name: str) -> list[str]:
        """A column's first cells, without blanks and totals."""
        head = self.table.head
        label = self.column("task") or self.table.columns[0]
        pairs = dict.fromkeys(zip(head[label], head[name], strict=True))
        cells = dict.fromkeys(cell for row, cell in pairs if not is_total(tidy(row)))
        return [tidy(cell) for cell in cells if meaning(cell) != "blank"]


def layout_of(table: Table, options: Options) -> Layout:
    """Give the user's columns their roles, and recognise the rest by their names and cells."""
    layout = Layout(table, frozenset(options.columns))
    for role, name in options.columns.items():
        if role not in (*ROLES, "sheet"):
            raise InputError(
                f"--column has no role {role!r}; the roles are {', '.join(ROLES)}, sheet"
            )
        if name and role != "sheet":
            layout.roles[role] = _named(table, role, name)
    if len([role for role in _MEASURES[:2] if role in layout.roles]) > 1:
        raise InputError(
            "--column takes outcome (a row a trial) or successes (a row a task), not both"
        )
    _recognise(layout)
    roles = layout.roles
    if not layout.named.isdisjoint(_MEASURES):
        chosen = next((r for r in _MEASURES if r in layout.named and r in roles), None)
        for role in _MEASURES[: _MEASURES.index(chosen)] if chosen else ():
            roles.pop(role, None)
    if "outcome" in roles and "outcome" not in layout.named and not options.success:
        _reconsider_outcome(layout, options)
    if any(role in roles for role in _MEASURES):
        layout.by_trial = "outcome" in roles
    else:
        _spread(layout)
    if not layout.by_trial and "task" not in roles and not (layout.wide and "policy" in roles):
        labels = (name for name in layout.spare() if name not in layout.wide)
        if label := next((name for name in labels if _is_text(layout.sample(name))), None):
            roles["task"] = [label]
    return layout


def _named(table: Table, role: str, wanted: str) -> list[str]:
    def find(name: str) -> list[str]:
        exact = [column for column in table.columns if column == tidy(name)]
        return exact or [column for column in table.columns if key(column) == key(name)]

    found = [find(wanted)]
    if not found[0] and role in _JOINABLE:
        found = list(map(find, wanted.split("+")))
    if any(len(columns) != 1 for columns in found):
        cause = f"no one column is named {wanted!r}; give --column {role}= one of "
        raise table.refusal(None, cause + listed(table.columns, 30))
    return [columns[0] for columns in found]


def _recognise(layout: Layout) -> None:
    keys = {name: key(name) for name in layout.table.columns}

    def free(names: tuple[str, ...] | list[str]) -> list[str]:
        return sorted(
            (c for c in layout.spare() if keys[c] in names), key=lambda c: names.index(keys[c])
        )

    for role, names in ROLES.items():
        found = [] if role in layout.named else free(names)
        if len(found) > 1 and keys[found[0]] == keys[found[1]] and role in (*_MEASURES, *_JOINABLE):
            cause = (
                f"{listed(found[:2])} could each be the {role}; choose with --column {role}=NAME"
            )
            raise layout.table.refusal(None, cause)
        if found:
            layout.roles[role] = found if role == "outcome" else found[:1]
    if "task" not in layout.named and (numbers := free(_TASK_NUMBERS)):
        layout.roles["number"] = numbers[:1]
    if "policy" not in layout.named and (versions := free([*ROLES["policy"], *_VERSIONS])):
        layout.roles["version"] = versions


def _reconsider_outcome(layout: Layout, options: Options) -> None:
    """A column called "success" may hold counts or rates, and one called "status" anything."""
    roles = layout.roles
    name = roles["outcome"][0]
    cells = layout.sample(name)
    figures = [figure for figure in map(Figure.of, cells) if figure]
    numeric = bool(cells) and len(figures) == len(cells)
    binary = all(figure.value in (0, 1) and not figure.percent for figure in figures)
    numbered = layout.numbers_trials()
    counted = "trials" in roles or "failures" in roles
    role = None
    worded = any(spelling(cell).startswith(("succ", "pass", "fail")) for cell in cells)
    if worded and meaning(name) == "success" and weight(layout.table.columns) == 1:
        cause = f"{name!r} may be a header or the first outcome; add a header row or, if it is one,"
        raise layout.table.refusal(None, f"{cause} say so with --column outcome={name}")
    if key(name) in ("status", "code"):
        if "successes" in roles or "rate" in roles:
            del roles["outcome"]
        elif vague := [
            c for c in cells if meaning(c) == "success" and spelling(c)[:4] not in ("succ", "pass")
        ]:
            cause = (
                f"{vague[0]!r} under {name!r} may say only that a trial ran; if it is the outcome"
            )
            raise layout.table.refusal(None, f"{cause}, say so with --column outcome={name}")
    elif not numbered and ("successes" in roles or ("rate" in roles and not numeric)):
        del roles["outcome"]
    elif numbered or not cells:
        return
    elif any(map(out_of, cells)):
        role = "successes"
    elif numeric and any(figure.percent for figure in figures):
        role = "rate"
    elif numeric and not binary and any(figure.value % 1 for figure in figures):
        role = "rate" if "trials" in roles or options.trials else None
    elif numeric and counted and (not binary or ("trials" in roles and "trial" not in roles)):
        role = "successes"
        if binary and any(figure.places for figure in figures):
            cause = f"{name!r} may hold counts or rates; say which with --column successes={name}"
            raise layout.table.refusal(None, f"{cause} or --column rate={name}")
    if role:
        del roles["outcome"]
        roles[role] = [name]


def _spread(layout: Layout) -> None:
    """With no one column of results, there is a column for each trial, policy or task."""
    roles, table = layout.roles, layout.table
    spare = [name for name in layout.spare() if not is_total(name)]
    trials = {name: m[1] for name in spare if (m := _TRIAL_HEADER.fullmatch(key(name)))}
    cells = [cell for name in trials for cell in layout.sample(name)]
    known = sum(meaning(cell) not in ("unknown", "partial") for cell in cells)
    if len(trials) > 1 and "trial" not in roles and 2 * known > len(cells):
        _stack(layout, trials)
        return
    columns = [name for name in spare if not _NOT_RATES.search(key(name))]
    layout.wide = [name for name in columns if (c := layout.sample(name)) and not _is_text(c)]
    labels = [name for name in layout.spare() if _is_text(layout.sample(name))]
    labelled = ("task" in roles) != ("policy" in roles) or ("task" not in roles and labels)
    if not layout.wide or not labelled or "trial" in roles:
        raise NotResultsError(
            f"{table.source}: no per-task results under the columns {listed(table.columns, 30)}; "
            "name them with --column outcome=NAME, --column successes=NAME or --column rate=NAME"
        )


def _stack(layout: Layout, trials: dict[str, str]) -> None:
    """Turn a column a trial into a row a trial."""
    table = layout.table
    kept = [name for name in table.columns if name not in trials]
    trial, outcome = "trial\n", "outcome\n"

    def stacked() -> Iterator[pl.DataFrame]:
        for batch in table.batches():
            rows = batch.unpivot(
                list(trials), index=[*kept, LINE], variable_name=trial, value_name=outcome
            )
            yield rows.with_columns(pl.col(trial).replace(trials))

    if "task" not in layout.roles and kept and kept[0] in layout.spare():
        layout.roles["task"] = kept[:1]
    layout.table = replace(table, columns=[*kept, trial, outcome], raw=stacked, numbered=None)
    layout.roles |= {"trial": [trial], "outcome": [outcome]}
    layout.by_trial = True


def _is_text(cells: list[str]) -> bool:
    return 2 * sum(not (Figure.of(cell) or out_of(cell)) for cell in cells) > len(cells)
