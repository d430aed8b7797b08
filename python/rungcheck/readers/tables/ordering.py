"""Putting coded rows in the order of their groups, and within each of their ids."""

import polars as pl

from rungcheck.readers.tables.table import LINE


def in_order(rows: pl.DataFrame, keys: list[str], groups: int) -> bool:
    """Whether each group's rows already stand together, with their ids strictly rising."""
    starts = pl.col("group").ne_missing(pl.col("group").shift())
    rising = (starts | (pl.col("id") > pl.col("id").shift())).all() if keys else pl.lit(True)
    checks = rows.lazy().select(together=starts.sum() == groups, rising=rising)
    return "word" not in keys and all(checks.collect().row(0))


def sorted_rows(rows: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """The rows by group and then by `keys`; with no keys, a group's rows keep their order."""
    if set(rows.columns) != {"group", "id", "won", LINE} or rows["id"].dtype != pl.Int32:
        return rows.sort("group", *keys, maintain_order=True)
    # A whole row fits one integer, and sorting those is several times faster than sorting rows.
    group, trial, won = (pl.col(name).cast(pl.Int64) for name in ("group", "id", "won"))
    packed = pl.col("packed")
    return (
        rows.lazy()
        .select(packed=group * 2**33 + (trial + 2**31) * 2 + won)
        .collect()["packed"]
        .sort()
        .to_frame()
        .lazy()
        .select(
            group=(packed // 2**33).cast(pl.UInt32),
            id=(packed // 2 % 2**32 - 2**31).cast(pl.Int32),
            won=packed % 2 == 1,
        )
        .collect()
    )
