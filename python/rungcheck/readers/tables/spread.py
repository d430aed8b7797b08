"""Tables whose results spread over several columns: one for each trial, policy or task."""

import re
from collections.abc import Callable

from rungcheck.model.errors import listed, option
from rungcheck.readers.headers import (
    ROLE_OF,
    is_adverse,
    is_prose,
    is_stage,
    key,
    measurement,
    names_policy,
    says_success,
    words,
)
from rungcheck.readers.options import ASKED, column_option, keep_or_ignore
from rungcheck.readers.outcomes import OUTCOMES, meaning
from rungcheck.readers.rows import NotResultsError
from rungcheck.readers.tables.columns import FIGURES, MEASURES, Layout, Look
from rungcheck.readers.tables.roles import helper_columns
from rungcheck.readers.total_labels import strength

TRIAL_HEADER = re.compile(r"(?:trial|episode|ep|attempt|rollout|run|try|test|t|r|num)?(\d{1,9})")

_INDEX = re.compile(r"num|no|id|idx|index|rank|unnamed\d+|")
_UNIT = re.compile(r"(?i)\((s|ms|sec|min|h|hz|fps|b|m|k|gb|mb|cm|mm)\)\W*$")
_RATES = {"rate", "ratio", "score", "scores", "progress", "completion"}
_BROKEN = re.compile(r"(?i)\W*(oom|dnf|fail\w*|crash\w*|error|timeout|diverged|running|\d.*[/%].*)")
_POLICY_WORDS = {"model", "models", "method", "methods", "policy", "policies", "approach"}


def is_index(layout: Layout, name: str) -> bool:
    """Whether a column only numbers the rows."""
    return (
        bool(_INDEX.fullmatch(key(name)))
        and layout.look(name) == "whole"
        and (bool(key(name)) or (layout.table.place[name] == 0 and bool(layout.table.headers)))
    )


def spread_over_trials(layout: Layout) -> bool:
    """Take the table as one with a column a trial, if it is."""
    roles, table = layout.roles, layout.table
    trials = [name for name in layout.spare() if TRIAL_HEADER.fullmatch(key(name))]
    cells = [cell for name in trials for cell in layout.sample(name)]
    known = sum(meaning(cell, layout.options.success) in OUTCOMES for cell in cells)
    if len(trials) < 2 or "trial" in roles or 2 * known <= len(cells):
        return False
    if (outcome := layout.column("outcome")) and layout.repeats():
        return False
    if outcome and layout.holds_outcomes(outcome) and layout.look(outcome) == "text":
        raise table.refusal(
            None,
            f"{listed(trials, 3)} may be trials, or stages of the one trial under {outcome!r}; say "
            f"which with {option('ignore', outcome)} or {column_option('outcome', outcome)}",
        )
    layout.shape, layout.spread = "trial columns", trials
    if stated := [roles.pop(role)[0] for role in MEASURES if role in roles]:
        roles["stated"] = stated
    for role in [role for role in roles if role in ("trials", "failures", "score", "duration")]:
        del roles[role]
    for name in layout.spare():
        among = layout.table.place[name] > layout.table.place[trials[0]] and not is_prose(name)
        if layout.options.keep.match(name):
            layout.spread.append(name)
        elif among and layout.holds_outcomes(name) and strength(name) != "plain":
            cause = f"{name!r} holds outcomes and is not numbered as a trial; "
            raise table.refusal(None, cause + keep_or_ignore(name, "one"))
    if "task" not in roles and not layout.is_named("task") and table.columns[0] in layout.spare():
        roles["task"] = table.columns[:1]
    return True


def spread_over_policies_or_tasks(layout: Layout) -> None:
    """Take the table as one with a column a policy or a column a task, or refuse it."""
    roles = layout.roles
    numbered = layout.numbers_trials() and layout.look(roles["trial"][0]) == "whole"
    _release_roles(layout)
    figures = [c for c in layout.spare() if layout.look(c) in FIGURES and not is_index(layout, c)]
    plain = [c for c in figures if not _is_measured(layout, c) and strength(c) != "plain"]
    labels = [c for c in layout.spare() if layout.look(c) == "text" and not is_prose(c)]
    kept = [name for name in layout.spare() if layout.options.keep.match(name)]
    labelled = bool({"task", "policy", "version", "family", "number"} & roles.keys() or labels)
    counted = [name for name in figures if layout.look(name) == "counts" and not is_adverse(name)]
    # With no labels, the rows are one policy's runs or checkpoints, if the figures are results.
    evident = [c for c in plain if layout.look(c) in ("counts", "percent") or says_success(c)]
    totalled = any(strength(name) == "plain" for name in figures)
    repeats = {"trial", "run"} & roles.keys() or helper_columns(layout, "step")
    unlabelled = not labelled and (repeats or len(layout.body) == 1) and bool(layout.table.headers)
    labelled = labelled or bool(unlabelled and len(plain) > 1 and (evident or totalled))
    if not (plain or kept or counted) or not labelled or numbered:
        raise _no_results(layout, figures)
    if "task" in roles and "policy" in roles and len(figures) == 1 and not counted:
        raise _no_results(layout, figures)
    if len(figures) == 1 and not counted and not kept and "trials" in roles:
        raise _no_results(layout, figures)
    _orient(layout, labels, figures)
    looks = {layout.look(name) for name in plain or counted}
    worded = sum(map(says_success, plain))
    asked = [c for c, why in layout.ignored.items() if why == ASKED and layout.look(c) in looks]
    results = [c for c in layout.spare() if c in kept or _holds_results(layout, c, looks, worded)]
    # A column that is left out can still be part of an average.
    extra = asked if layout.shape == "task columns" else []
    layout.spread = sorted([*results, *extra], key=layout.table.place.__getitem__)


def _release_roles(layout: Layout) -> None:
    """Among tasks or policies, a header such as `Object` is one more of them."""
    roles, first = layout.roles, layout.table.columns[0]
    for role, names in list(roles.items()):
        look = layout.look(names[0])
        if layout.options.columns.get(role):
            continue
        if role in ("task", "policy", "version", "family", "number"):
            worded = look == "text" and not all(map(_BROKEN.fullmatch, layout.sample(names[0])))
            fits = worded or (names[0] == first and look not in ("counts", "percent"))
            fits = fits or (look == "whole" and role == "number")
            roles[role] = [c for c in names if c == names[0] or layout.look(c) == "text"]
        elif role == "trials":
            given = {str(layout.options.trials)} if layout.options.trials else None
            fits = look == "whole" and key(names[0]) != "total"
            fits = fits and given in (None, set(layout.sample(names[0])))
        elif role in ("trial", "run"):
            fits = look in ("whole", "text") and (layout.repeats() or names[0] == first)
        else:
            fits = False
        if not fits:
            del roles[role]


def _no_results(layout: Layout, figures: list[str]) -> NotResultsError:
    columns = layout.table.columns
    reversed_ = [name for name in columns if re.search(r"(?i)\(.*[=:].*\)", name)]
    if reversed_ and layout.holds_outcomes(reversed_[0]):
        return NotResultsError(
            f"{layout.table.source}: the header {reversed_[0]!r} gives its codes a meaning of its "
            f"own; say {column_option('outcome', reversed_[0])} and {option('success', 'VALUE')}"
        )
    return NotResultsError(
        f"{layout.table.source}: none of the columns {listed(columns, 30)} is known to hold "
        f"successes; name one with {column_option('outcome')} (a row a trial), "
        f"{column_option('successes')} or {column_option('rate')}"
    )


def _orient(layout: Layout, labels: list[str], figures: list[str]) -> None:
    """Say whether the columns are policies or tasks."""
    roles = layout.roles
    tasks, policies = {"task", "number"} & roles.keys(), {"policy", "version"} & roles.keys()
    if tasks and policies:
        if len(figures) > 1 and layout.look(figures[0]) != "counts" and not layout.is_named("task"):
            raise _no_results(layout, figures)
        roles["rate"] = figures[:1]
        if figures[1:]:
            cause = f"{listed(figures)} could each be the result; choose with "
            raise layout.table.refusal(None, cause + column_option("successes"))
        return
    if not tasks and not policies and not labels and "family" not in roles:
        roles |= {"version": steps[:1]} if (steps := helper_columns(layout, "step")) else {}
        policies = {"policy"}
    if not tasks and not policies:
        label = labels[0] if labels else roles["family"][0]
        policies = {"policy"} if _rows_are_policies(layout, label, figures) else set()
        if policies or label == layout.column("family"):
            roles.pop("family", None)
            roles["policy" if policies else "task"] = [label]
    layout.shape = "task columns" if policies else "policy columns"


def _rows_are_policies(layout: Layout, label: str, figures: list[str]) -> bool:
    place = layout.table.place[label]
    rows = layout.cells_in_head(label)
    wanted = {name.casefold() for name in layout.options.policies}
    signs: tuple[Callable[[list[str]], bool], ...] = (
        lambda names: any(name.casefold() in wanted for name in names),
        lambda names: any(map(names_policy, names)),
        lambda names: not any(strength(name) == "plain" for name in names),
    )
    if layout.is_named("task") or not layout.table.headers or label == layout.column("family"):
        return False
    if _POLICY_WORDS & set(words(label)) and words(label)[0] not in ("task", "tasks"):
        return True
    for sign in signs[: 3 if len(figures) > 1 else 2]:
        if sign(rows) != sign(figures):
            return sign(rows)
    if key(label) or len(figures) == 1:
        return False
    raise layout.table.refusal(
        None,
        "its rows may be tasks or policies, and no header says which; say "
        f"{column_option('task', str(place + 1))} or {column_option('policy', str(place + 1))}",
    )


def _is_measured(layout: Layout, name: str) -> bool:
    """Whether the header may name another measurement, and the cells do not say otherwise."""
    look, kind = layout.look(name), measurement(name)
    if look == "signed" or _UNIT.search(name):
        return look not in ("counts", "percent")
    if look == "counts" or look == "percent":
        rated = bool(_RATES & set(words(name))) and (look == "percent" or kind == "wholly")
        return (rated and kind is not None) or (is_adverse(name) and kind == "wholly")
    return kind is not None or ROLE_OF.get(key(name)) in ("trials", "assisted", "failures")


def _holds_results(layout: Layout, name: str, looks: set[Look], worded: int) -> bool:
    """Whether a spare column is a task or a policy. One that may or may not be is refused."""
    look, cells = layout.look(name), layout.sample(name)
    if is_index(layout, name) and (key(name) != "rank" or "whole" not in looks or cells[0] == "1"):
        return False
    if strength(name) == "plain" and look in FIGURES:
        return True
    if look == "blank":
        return (
            bool(key(name))
            and not is_prose(name)
            and (any(layout.cells(name)) or _within(layout, name))
        )
    if look == "text":
        if is_prose(name) and not any(map(_BROKEN.fullmatch, cells)):
            return False
        if any(_BROKEN.fullmatch(cell) for cell in cells) or layout.figures(name):
            return not (measurement(name) or _UNIT.search(name))
        # One word for every policy, after the first results, may say that a task was not run.
        alike = len(layout.body) == 1 or (len(cells) == 1 and _within(layout, name))
        if not alike or measurement(name) or _UNIT.search(name) or len(cells[0].split()) > 2:
            return False
        cause = f"the column {name!r} holds {cells[0][:40]!r}, where its neighbours hold results; "
        raise layout.table.refusal(None, f"{cause}correct it, or say {option('ignore', name)}")
    staged = worded > 1 and any(is_stage(word) for word in words(name))
    beside = worded and (is_stage(name) or _is_measured(layout, name))
    if (staged or beside) and not says_success(name) and (worded > 1 or len(words(name)) > 1):
        return False
    if not _is_measured(layout, name) and not _is_unlike_the_rest(layout, name):
        return True
    too_large = any(figure.value > 100 for figure in layout.figures(name))
    unlike = (
        look not in looks
        and _is_measured(layout, name)
        and (look == "whole" or looks <= {"counts", "percent"})
    )
    if look == "signed" or too_large or _UNIT.search(name) or (unlike and look != "counts"):
        return False
    kept_as = "a task" if layout.shape == "task columns" else "a policy"
    cause = f"the column {name!r} may hold results or another measurement; "
    raise layout.table.refusal(None, cause + keep_or_ignore(name, kept_as))


def _is_unlike_the_rest(layout: Layout, name: str) -> bool:
    """Whether bare whole numbers stand before tasks that all have a % sign or fixed decimals."""
    if layout.shape != "task columns" or layout.look(name) != "whole" or _within(layout, name):
        return False
    later = layout.table.columns[layout.table.place[name] + 1 :]
    figures = [figure for other in later for figure in layout.figures(other)]
    padded = any(figure.places and not figure.value % 1 for figure in figures)
    formatted = all(f.percent for f in figures) or (padded and all(f.places for f in figures))
    return bool(figures) and formatted and not {"0", "100"}.issuperset(layout.sample(name))


def _within(layout: Layout, name: str) -> bool:
    """Whether a column has figures to its left."""
    before = layout.table.columns[: layout.table.place[name]]
    return any(layout.look(other) in FIGURES for other in before)
