"""Which columns name a row's task, policy and run, where their headers alone do not say."""

import re
from itertools import pairwise

from rungcheck.readers.figures import figure_of
from rungcheck.readers.headers import (
    ROLES,
    is_prose,
    key,
    names_policy,
    policy_marks,
)
from rungcheck.readers.names import are_repeats
from rungcheck.readers.options import column_option
from rungcheck.readers.tables.columns import Layout
from rungcheck.readers.tables.labels import SPLIT
from rungcheck.readers.tables.roles import helper_columns

_AMOUNT = re.compile(r"[\d.,]+ ?(episodes|trials|steps|eps|[kKMB]|m?s)")
DATE = re.compile(r"(19[7-9]|2\d\d)\d[-/._]?\d\d?[-/._]?\d|\d\d?[-/.]\d\d?[-/.]\d{2,4}")


def settle_labels(layout: Layout) -> None:
    """Where a row has a task's counts: a seed is a run, and a training step a policy."""
    roles = layout.roles
    trial = roles.pop("trial", None)
    if trial and "run" not in roles and (layout.is_named("trial") or key(trial[0]) == "seed"):
        roles["run"] = trial
    if (
        "run" not in roles
        and (seeds := helper_columns(layout, "seed"))
        and not layout.is_named("run")
    ):
        roles["run"] = seeds[:1]
    if layout.shape != "task columns" and "task" not in roles and not layout.is_named("task"):
        _name_tasks(layout)
    step = None if layout.is_named("policy") else checkpoint_column(layout)
    if step and layout.repeats("run"):
        roles["version"] = [*roles.get("version", []), step]
    if "run" in roles and not layout.is_named("run") and not layout.repeats():
        del roles["run"]


def _name_tasks(layout: Layout) -> None:
    """With no header for the tasks, they are the first column of words that tells rows apart."""
    roles = layout.roles
    texts = [
        name
        for name in layout.spare()
        if layout.look(name) == "text" and not is_prose(name)
        if not any(DATE.match(cell) or cell.startswith(("/", "./")) for cell in layout.sample(name))
    ]
    texts = [name for name in texts if not all(map(_AMOUNT.fullmatch, layout.sample(name)))]
    for name in texts[:] if layout.table.headers else ():
        cells = layout.sample(name)
        role = "run" if are_repeats(cells, r"seed|run|rep|repeat") else "policy"
        saved = are_repeats(cells, r"iter|iteration|step|update|model|policy|snapshot")
        saved = saved or key(name) in ("team", "submission")
        alike = (
            role == "run"
            or saved
            or (len(cells) > 1 and 3 * sum(map(names_policy, cells)) >= len(cells))
        )
        if alike and layout.shape == "tasks" and not layout.is_named(role):
            roles.setdefault(role, [name])
            texts.remove(name)
    varied = [name for name in texts if len(layout.sample(name)) > 1]
    if "number" in roles:
        return
    if len(varied) > 1 and not layout.table.headers:
        cause = "has no header, and several columns could name the tasks; add a header, or say "
        raise layout.table.refusal(None, f"{cause}which by its place: {column_option('task', 'N')}")
    if "family" in roles and not varied and len(layout.sample(roles["family"][0])) > 1:
        roles["task"] = roles.pop("family")
    elif layout.table.unrounded and not varied:
        # A program's one record has many fields of words, and few of them name anything.
        names = [name for name in texts if key(name) in ("name", "id", "label")]
        roles |= {"task": names[:1]} if names else {}
    elif texts:
        roles["task"] = (varied or (texts if layout.table.headers else texts[-1:]))[:1]


def find_unheaded_labels(layout: Layout) -> None:
    """A column of words that varies within a task may name policies, or seen and unseen."""
    labels = [layout.cells(name) for name in layout.label_columns()]
    tasks = len(set(zip(*labels, strict=True))) or 1
    for name in layout.spare():
        cells = layout.sample(name)
        most = max(2, len(layout.body) // 2) if layout.shape == "trials" else len(layout.body)
        if layout.look(name) != "text" or not 1 < len(cells) <= most:
            continue
        short = all(len(cell.split()) < 4 for cell in cells) and "" not in layout.cells(name)
        known = short and len(policy_marks(cells)) > 1 and key(name) not in ROLES["task"]
        varies = len(set(zip(*labels, layout.cells(name), strict=True))) > tasks
        split = all(map(SPLIT.fullmatch, cells)) and "task" in layout.roles
        if varies and split and "family" not in layout.roles and not layout.is_named("family"):
            layout.roles["family"] = [name]
        elif varies and (known or name in helper_columns(layout, "variant")):
            layout.roles["version"] = [*layout.roles.get("version", []), name]


def checkpoint_column(layout: Layout, strictly: bool = False) -> str | None:
    """A column of training steps. Strictly, one that rises evenly, as no episodes' lengths do."""
    for name in helper_columns(layout, "step"):
        steps = sorted({own.value for cell in layout.cells(name) if (own := figure_of(cell))})
        strides = {later - earlier for earlier, later in pairwise(steps)}
        lengths = key(name).endswith("s") and not key(name).startswith(("train", "env"))
        even = len(steps) > 2 and len(strides) == 1 and not lengths
        if len(steps) > 1 and (even or not strictly) and not (lengths and "task" in layout.roles):
            return name
    return None
