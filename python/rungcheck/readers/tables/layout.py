"""Working out what a table's rows are, and which of its columns hold the results."""

import re

from rungcheck.model.errors import listed, option
from rungcheck.readers.figures import figure_of
from rungcheck.readers.headers import (
    ROLE_OF,
    defines_success,
    is_prose,
    is_stage,
    key,
    measurement,
    names_policy,
    says_percent,
    weight,
    words,
)
from rungcheck.readers.options import Options, column_option
from rungcheck.readers.outcomes import OUTCOMES, meaning, spelling
from rungcheck.readers.tables.columns import FIGURES, LABELS, MEASURES, Layout
from rungcheck.readers.tables.naming import (
    DATE,
    checkpoint_column,
    find_unheaded_labels,
    settle_labels,
)
from rungcheck.readers.tables.roles import EVERY_COLUMN, give_roles, helper_columns, text_columns
from rungcheck.readers.tables.spread import (
    is_index,
    spread_over_policies_or_tasks,
    spread_over_trials,
)
from rungcheck.readers.tables.table import Table
from rungcheck.readers.total_labels import strength

_OF_TRIALS = ("cluster", "duration", "stage", "failure", "object", "scene", "trajectory", "start")
_VAGUE = ("status", "code")
_TIMED = {"time", "duration", "elapsed", "seconds", "secs", "sec", "minutes", "mins"}


def layout_of(table: Table, options: Options) -> Layout:
    """Give every column a role or a fate, or refuse the table."""
    layout = Layout(table, options)
    give_roles(layout)
    roles = layout.roles
    named = [role for role in MEASURES if options.columns.get(role)]
    for role in MEASURES[: MEASURES.index(named[0])] if named else ():
        roles.pop(role, None)
    if EVERY_COLUMN in options.columns.values():
        spread_over_policies_or_tasks(layout)
    elif named or not spread_over_trials(layout):
        if not named:
            _settle_measure(layout)
        if "outcome" in roles or _is_scored_by_trial(layout):
            _settle_trials(layout)
        elif "successes" in roles or "rate" in roles:
            _settle_tasks(layout, bool(named))
        else:
            spread_over_policies_or_tasks(layout)
    if layout.shape != "trials":
        settle_labels(layout)
    if layout.shape in ("trials", "tasks", "trial columns") and not layout.is_named("policy"):
        find_unheaded_labels(layout)
    if layout.shape != "task columns" and (texts := text_columns(layout)):
        roles["text"] = texts
    return layout


def _settle_measure(layout: Layout) -> None:
    """Leave only the measures whose cells fit them."""
    roles, table = layout.roles, layout.table
    if "successes" in roles and key(roles["successes"][0]) == "k" and "outcome" in roles:
        del roles["successes"]
    if "rate" in roles and key(roles["rate"][0]) == "rate" and len(words(roles["rate"][0])) > 1:
        del roles["rate"]
    vague = "outcome" in roles and key(roles["outcome"][0]) in _VAGUE
    if vague and not layout.options.success and _ran_only(layout):
        del roles["outcome"]
    if not any(role in roles for role in MEASURES):
        found = [c for c in layout.spare() if defines_success(c) and layout.look(c) != "blank"]
        found = [name for name in found if strength(name) != "plain" or len(found) == 1] or found
        if len(found) > 1 and not _other_results(layout, found):
            role = "outcome" if all(map(layout.holds_outcomes, found)) else "rate"
            cause = f"{listed(found)} could each be the {role}; choose with {column_option(role)}"
            raise table.refusal(None, cause)
        if len(found) == 1 and not layout.options.keep.match(found[0]):
            rated = {"rate", "ratio", "mean", "avg", "average", "sr"} & set(words(found[0]))
            roles["rate" if rated or says_percent(found[0]) else "outcome"] = found
    if "outcome" in roles and not layout.options.success:
        _reconsider_outcome(layout)


def _ran_only(layout: Layout) -> bool:
    """Whether a column called "status" is no outcome. It is refused if it may be one."""
    name = layout.roles["outcome"][0]
    others = {"successes", "rate"} & layout.roles.keys() or any(
        map(defines_success, layout.spare())
    )
    if (
        others
        or layout.look(name) in ("counts", "percent", "decimal")
        or _other_results(layout, [name], ("counts", "percent"))
    ):
        return True
    for cell in layout.sample(name):
        if meaning(cell) == "success" and spelling(cell)[:4] not in ("succ", "pass"):
            cause = f"{cell!r} under {name!r} may say only that a trial ran; if it is the outcome,"
            raise layout.table.refusal(
                None, f"{cause} say so with {column_option('outcome', name)}"
            )
    return False


def _reconsider_outcome(layout: Layout) -> None:
    """A column called "success" may hold counts or rates."""
    roles, table = layout.roles, layout.table
    name = roles["outcome"][0]
    cells, look, figures = layout.sample(name), layout.look(name), layout.figures(name)
    worded = any(spelling(cell).startswith(("succ", "pass", "fail")) for cell in cells)
    if worded and meaning(name) == "success" and weight(table.columns) == 1:
        cause = f"{name!r} may be a header or the first outcome; add a header row or, if it is one,"
        raise table.refusal(None, f"{cause} say so with {column_option('outcome', name)}")
    numeric = look in FIGURES
    binary = all(figure.value in (0, 1) for figure in figures)
    fractional = any(figure.value % 1 for figure in figures)
    checkpoints = numeric and checkpoint_column(layout, strictly=binary) is not None
    role = None
    if not numeric and "trial" not in roles and (step := checkpoint_column(layout, strictly=True)):
        cause = f"{step!r} rises evenly, so the rows may be the steps of one episode; if they are "
        raise table.refusal(None, f"{cause}trials, say {column_option('outcome', name)}")
    if layout.numbers_trials() and not (checkpoints and fractional):
        return
    if "successes" in roles or ("rate" in roles and not numeric):
        del roles["outcome"]
    elif look == "counts":
        role = "successes"
    elif look == "percent" or (checkpoints and (fractional or binary)):
        role = "rate"
    elif fractional and numeric:
        role = "rate" if "trials" in roles or layout.options.trials else None
    elif numeric and not binary and ("trials" in roles or "failures" in roles or "rate" in roles):
        role = "successes"
    elif numeric and "trials" in roles:
        role = "successes"
        if any(figure.places for figure in figures) or layout.repeats():
            raise table.refusal(
                None,
                f"{name!r} may hold counts or rates, or single outcomes; say which with "
                f"{column_option('successes', name)}, {column_option('rate', name)} or "
                + column_option("outcome", name),
            )
    elif numeric and layout.options.trials and "task" in roles and not layout.repeats():
        role = "rate"
        if all(figure.value <= layout.options.trials for figure in figures):
            cause = f"{name!r} may hold counts or rates; say which with "
            cause += f"{column_option('successes', name)} or {column_option('rate', name)}"
            raise table.refusal(None, cause)
    elif numeric and "policy" in roles and "task" not in roles and _other_results(layout, [name]):
        role = None if layout.repeats() else "rate"
    if role:
        del roles["outcome"]
        roles[role] = [name]


def _other_results(
    layout: Layout, known: list[str], looks: tuple[str, ...] = FIGURES[:-1]
) -> list[str]:
    """The spare columns whose figures nothing accounts for."""
    return [
        name
        for name in layout.spare()
        if name not in known and layout.look(name) in looks and not is_index(layout, name)
        if not (measurement(name) or is_stage(name) or defines_success(name) or is_prose(name))
    ]


def _is_scored_by_trial(layout: Layout) -> bool:
    """With no outcome, a column of scores makes a table of trials if tasks have several rows."""
    roles = layout.roles
    if "score" not in roles or {"successes", "rate", "trials"} & roles.keys():
        return False
    if layout.is_named("score") or layout.options.out_of:
        return True
    if layout.options.trials or _other_results(layout, [], ("counts", "percent")):
        return False
    mistaken = any(re.search("^su[cs]|^result|^outcome", key(name)) for name in layout.spare())
    several = layout.numbers_trials() or ("task" in roles and layout.repeats("trial", "run"))
    return several and not mistaken and layout.look(roles["score"][0]) in FIGURES


def _settle_trials(layout: Layout) -> None:
    roles = layout.roles
    layout.shape = "trials"
    for role in "successes", "rate", "trials", "failures":
        roles.pop(role, None)
    if "outcome" in roles and layout.is_named("outcome"):
        spare = layout.spare()
        roles["remark"] = [name for name in spare if ROLE_OF.get(key(name)) == "outcome"]
    remarks = [
        *roles.pop("remark", []),
        *(c for c in layout.spare() if is_prose(c) or key(c).endswith("mode")),
    ]
    helpers = {
        "seed": helper_columns(layout, "seed")[:1],
        "solved": helper_columns(layout, "solved"),
    }
    for helper in "valid", "void", "doubtful":
        helpers[helper] = [c for c in helper_columns(layout, helper) if _holds_flags(layout, c)]
    helpers["error"] = [c for c in helper_columns(layout, "error") if layout.look(c) == "text"]
    lengths = (c for c in layout.spare() if key(c) in ("steps", "numsteps", "episodelength"))
    helpers["length"] = [name for name in lengths if "0" in layout.sample(name)]
    if layout.is_named("run") and layout.is_named("start"):
        del helpers["seed"]
    roles |= {role: names for role, names in (helpers | {"remark": remarks}).items() if names}
    for role in "start", "duration":
        if (name := layout.column(role)) and not layout.is_named(role):
            cells = layout.sample(name)
            dated = any(map(DATE.match, (c for c in cells if not figure_of(c))))
            # Under "time", 12:30 is as likely the time of day.
            clock = key(name) in ("time", "start") and any(":" in cell for cell in cells)
            if dated or clock:
                del roles[role]
                layout.ignored[name] = "dates" if dated else "may be times of day"
                layout.unread_times = None if dated or role == "start" else name
    if "duration" not in roles and not layout.is_named("duration") and not layout.unread_times:
        timed = (c for c in layout.spare() if _TIMED & set(words(c)) or c.endswith(("_s", "(s)")))
        layout.unread_times = next((c for c in timed if layout.look(c) in FIGURES), None)


def _holds_flags(layout: Layout, name: str) -> bool:
    return layout.look(name) == "whole" or all(meaning(c) in OUTCOMES for c in layout.sample(name))


def _settle_tasks(layout: Layout, named: bool) -> None:
    """A row is a task, unless other columns hold results just as the measure does."""
    roles, table = layout.roles, layout.table
    measure = roles.get("successes", roles.get("rate", []))[0]
    for role in (*_OF_TRIALS, *LABELS, "trial", "run", "trials", "failures"):
        own = layout.column(role)
        unfit = own and layout.look(own) in ("counts", "percent") and own != table.columns[0]
        if (unfit or role in _OF_TRIALS) and not layout.is_named(role):
            roles.pop(role, None)
    others = [] if named else _other_results(layout, [measure])
    tasks = roles.get("task") or [c for c in layout.spare() if layout.look(c) == "text"]
    if others and "policy" in roles and not tasks and "trials" not in roles:
        spread_over_policies_or_tasks(layout)
        return
    wanted = {name.casefold() for name in layout.options.policies}
    look = layout.look(measure)
    figures = (
        [] if named else [c for c in table.columns if layout.look(c) in FIGURES and c != measure]
    )
    if any(name.casefold() in wanted or layout.options.keep.match(name) for name in figures):
        spread_over_policies_or_tasks(layout)
        return
    for name in others:
        alike = layout.look(name) == look and (look in ("counts", "percent") or names_policy(name))
        if alike and strength(name) != "plain":
            raise table.refusal(
                None,
                f"{name!r} may hold results as {measure!r} does; if each column is a policy, say "
                f"{option('keep', name)}; to leave it out, say {option('ignore', name)}",
            )


def may_hold_results(table: Table) -> bool:
    """Whether a table that was not understood could be one of results."""
    layout = Layout(table, Options())
    labelled = {ROLE_OF.get(key(name)) for name in table.columns} & {"task", "trial", "policy"}
    for name in table.columns:
        look, cells = layout.look(name), layout.sample(name)
        worded = [cell for cell in cells if spelling(cell).startswith(("succ", "fail"))]
        figures = layout.figures(name)
        rates = figures and all(figure.value <= 100 for figure in figures)
        unknown = not (measurement(name) or is_index(layout, name) or key(name) in ROLE_OF)
        if (
            (look in ("counts", "percent") and not measurement(name))
            or (cells and (re.search("succ|suce|outcome", key(name)) or defines_success(name)))
            or (worded and all(meaning(cell) in OUTCOMES for cell in cells))
            or (cells and ROLE_OF.get(key(name)) in MEASURES and key(name) not in (*_VAGUE, "k"))
            or (labelled and unknown and (rates or layout.holds_outcomes(name)))
            or (labelled and rates and key(name) in ("score", "accuracy", "failed", "failures"))
        ):
            return True
    return False
