"""Putting coded rows in the order of their groups, and within each of their ids."""

import polars as pl

from rungcheck.readers.tables.table import LINE


def id_columns(rows: pl.DataFrame) -> list[str]:
    """The columns that hold the trials' ids."""
    return [name for name in ("id", "word") if name in rows.columns]


def with_comparable_ids(rows: pl.DataFrame) -> pl.DataFrame:
    """A group's ids as integers if all of them are, and otherwise as words."""
    if "word" not in rows.columns:
        return rows
    if not rows["id"].null_count():
        return rows.drop("word")
    whole = pl.col("id").is_not_null().all().over("group")
    word = pl.coalesce("word", pl.col("id").cast(pl.String))
    return rows.with_columns(id=pl.when(whole).then("id"), word=pl.when(~whole).then(word))


def ordered(rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows in order, and the first repeat of an id in each group that has one."""
    keys = id_columns(rows)
    group, trial = pl.col("group"), pl.col("id")
    in_order = group >= group.shift()
    if keys:
        in_order = (group > group.shift()) | ((group == group.shift()) & (trial > trial.shift()))
    head = rows.head(10_000)
    if "word" not in keys and all(
        own.lazy().select(in_order.all()).collect().item() for own in (head, rows)
    ):
        return rows, rows.clear()
    rows = _sorted(rows, keys)
    if not keys:
        return rows, rows.clear()
    again = pl.all_horizontal(pl.col(k).eq_missing(pl.col(k).shift()) for k in ("group", *keys))
    repeats = rows.filter(again & pl.any_horizontal(pl.col(keys).is_not_null()))
    return rows, repeats.unique("group", keep="first", maintain_order=True)


def _sorted(rows: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    if set(rows.columns) != {"group", "id", "won", LINE} or rows["id"].dtype != pl.Int32:
        return rows.sort("group", *keys, maintain_order=True)
    # A whole row fits one integer, and sorting those is twice as fast as sorting rows.
    low, high = rows.select(low=pl.col("id").min(), high=pl.col("id").max()).row(0)
    span = 2 << (high - low).bit_length()
    small = span * (rows.select(pl.col("group").max()).item() + 1) < 2**31
    kind = pl.Int32 if small else pl.Int64
    group, trial, won = (pl.col(name).cast(kind) for name in ("group", "id", "won"))
    packed = pl.col("packed")
    return (
        rows.lazy()
        .select(packed=group * span + (trial - low) * 2 + won)
        .collect()["packed"]
        .sort()
        .to_frame()
        .lazy()
        .select(
            group=(packed // span).cast(pl.UInt32),
            id=(packed % span // 2 + low).cast(pl.Int32),
            won=packed % 2 == 1,
        )
        .collect()
    )
