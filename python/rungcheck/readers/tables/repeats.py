"""What a column of runs or seeds means in a table with a row a trial."""

import polars as pl

from rungcheck.readers.tables.columns import Layout
from rungcheck.readers.tables.ordering import id_columns

_FEWEST_IN_A_RUN = 3


def with_runs_and_starts(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with `run` only where it names repeats, and `seed` as a run, a start or neither."""
    roles, ids = layout.roles, id_columns(rows)
    if "run" in rows.columns and not layout.is_named("run"):
        numbers_rows = not _repeated(rows, "run") and not (ids and _repeated(rows, *ids))
        if numbers_rows or not _varies(rows, "run"):
            layout.ignored[roles.pop("run")[0]] = "names no repeats of a task"
            rows = rows.drop("run")
    if "run" not in rows.columns and not layout.is_named("run") and ids:
        if "seed" in rows.columns and _episodes_repeat_under_seeds(rows, ids):
            roles["run"] = roles.pop("seed")
            rows = rows.rename({"seed": "run"})
        elif not layout.numbers_trials() and not layout.is_named("trial") and _are_runs(rows, ids):
            roles["run"] = roles.pop("trial")
            rows = rows.with_columns(run=pl.coalesce(pl.col(ids[::-1]).cast(pl.String))).drop(ids)
            rows = rows.with_columns(pl.col("run").fill_null(""))
    if "seed" in rows.columns:
        if "start" not in roles and not layout.is_named("start") and _are_starts(rows):
            roles["start"] = roles.pop("seed")
            return rows.rename({"seed": "start"})
        layout.ignored[roles.pop("seed")[0]] = "not the seed of each trial"
        return rows.drop("seed")
    return rows


def _repeated(rows: pl.DataFrame, *names: str) -> bool:
    return rows.select("group", *names).n_unique() < rows.height


def _varies(rows: pl.DataFrame, name: str) -> bool:
    return rows.select("group", name).n_unique() > rows["group"].n_unique()


def _episodes_repeat_under_seeds(rows: pl.DataFrame, ids: list[str]) -> bool:
    """Runs share a seed among their episodes. Two runs' own seeds for each episode do not."""
    if not _repeated(rows, *ids):
        return False
    copies = rows.group_by("group", *ids).len().group_by("group").agg(pl.col("len").max())
    seeds = rows.group_by("group").agg(pl.col("seed").n_unique()).join(copies, on="group")
    return bool((seeds["seed"] <= seeds["len"]).all()) and _varies(rows, "seed")


def _are_runs(rows: pl.DataFrame, ids: list[str]) -> bool:
    """Whether seeds that stand in for ids are few, each with many trials."""
    if not _repeated(rows.head(100_000), *ids):
        return False
    sizes = rows.group_by("group", *ids).len()
    enough = pl.col("len").median() >= pl.max_horizontal(pl.len(), _FEWEST_IN_A_RUN)
    return bool(sizes.group_by("group").agg(enough)["len"].all())


def _are_starts(rows: pl.DataFrame) -> bool:
    """Whether seeds change from trial to trial, and not once for each block of trials."""
    within = ["group", *(["run"] if "run" in rows.columns else [])]
    distinct = rows.select(*within, "seed").n_unique()
    if distinct == rows.select(within).n_unique():
        return False
    changes = pl.col("seed").ne_missing(pl.col("seed").shift()).over(within).sum()
    return 2 * distinct > rows.height or rows.select(changes).item() > distinct
