"""Numbering the distinct labels of a large table's rows, batch by batch."""

import polars as pl


class Groups:
    """Each label's number, in the order of first appearance, and the line where that is."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.lines: list[int] = []
        self._known = pl.DataFrame(schema={"key": pl.String, "group": pl.UInt32})

    def of(self, keys: pl.Series, lines: pl.Series) -> pl.Series:
        """The number of each row's label."""
        labels = pl.DataFrame({"key": keys, "line": lines})
        sample = keys.head(256)
        # Looking a label up is the slow step, so it is done once for each run of equal labels.
        if 8 * sample.rle_id().n_unique() < len(sample):
            runs = keys.rle_id()
            return self._numbered(labels.filter(runs.ne_missing(runs.shift()))).gather(runs)
        groups = _looked_up(labels, self._known)
        if groups.null_count():
            new = labels.filter(groups.is_null()).filter(pl.col("key").is_first_distinct())
            # A copy of the labels, since a slice would keep the whole batch's text alive.
            more = pl.DataFrame({"key": new["key"].to_list(), "group": self._numbered(new)})
            self._known = pl.concat([self._known, more])
            groups = groups.fill_null(_looked_up(labels, more))
        return groups

    def _numbered(self, labels: pl.DataFrame) -> pl.Series:
        numbers, known = self.numbers, len(self.numbers)
        found = [numbers.setdefault(key, len(numbers)) for key in labels["key"].to_list()]
        groups = pl.Series(found, dtype=pl.UInt32)
        self.lines += (
            labels["line"].filter(groups.is_first_distinct() & (groups >= known)).to_list()
        )
        return groups


def _looked_up(labels: pl.DataFrame, known: pl.DataFrame) -> pl.Series:
    return labels.select("key").join(known, on="key", how="left", maintain_order="left")["group"]
