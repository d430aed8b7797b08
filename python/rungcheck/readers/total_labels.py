"""How strongly a label says that its row or column sums up others."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

Strength = Literal["plain", "qualified", "incidental"]
"""`Average`; `Kitchen total`, which may also be a task; and `sum of the dice`."""

_TELLING = (
    "total totals subtotal overall average averages avg gesamt gesamtsumme summe insgesamt "
    "zwischensumme durchschnitt mittelwert somme moyenne promedio média totale totaal gemiddelde "
    "durchschn toplam ortalama razem średnia celkem průměr totalt genomsnitt tổng jumlah "
    "итого всего среднее 합계 총계 소계 평균 ø σ"
)
_EVERYDAY = "mean sum all ave media suma soma mittel aggregate aggregated combined сумма 전체"
_UNSPACED = "合计 总计 總計 合計 总和 总数 小计 小計 总体 汇总 共计 全部 全体 平均值 平均 均值"
_FILLER = (
    "grand sub macro micro weighted unweighted pooled task tasks suite suites success succ "
    "successes rate rates sr score of over across on the per result results performance accuracy "
    "std sd se sem ci acc trials episodes policies models methods général générale general geral "
    "成功率 值"
)
_WORDS = frozenset(f"{_TELLING} {_EVERYDAY} {_UNSPACED}".split())
_STEMS = [word for word in _WORDS if not any(other in word for other in _WORDS - {word})]
_RATE = re.compile(r"(success(es)?[ _]?rate|sr|成功率)\W*")
_CUT = re.compile(f"({_UNSPACED.replace(' ', '|')})")

MAY_SAY_TOTAL = "(?i)" + "|".join([*_STEMS, "success", "成功率", r"^\W*sr\b"])
"""A quick test, for polars, of whether a cell might label a total."""


@lru_cache(maxsize=4096)
def strength(label: str) -> Strength | None:
    """How strongly the label says total, if at all."""
    if len(label) > 80:
        return None
    text = re.sub(r"(?<=\w)[\s.]*[(\[（].*[)\]）]", "", label).casefold()
    if _RATE.fullmatch(text):
        return "plain"
    words = re.findall(r"[^\W\d_]+", _CUT.sub(r" \1 ", text))
    if _WORDS.isdisjoint(words):
        return None
    if all(word in _WORDS or word in _FILLER.split() for word in words):
        return "plain"
    words = [word for word in words if word not in _FILLER.split()]
    telling = f"{_TELLING} {_UNSPACED}".split()
    ends = words[0] in telling or words[-1] in telling or words[-1] == "mean"
    return "qualified" if ends else "incidental"


def strengths(labels: Sequence[str]) -> dict[int, Strength]:
    """The strength of each label that has one, by its place. Nearly always none has."""
    text = "\n".join(labels).casefold()
    stems = (
        stem for stem in (*_STEMS, "success", "sr", "成功率") if stem.isascii() >= text.isascii()
    )
    present = [stem for stem in stems if stem in text]
    if not present:
        return {}
    quick = re.compile("|".join(present))
    found = (
        (i, strength(label)) for i, label in enumerate(labels) if quick.search(label.casefold())
    )
    return {place: said for place, said in found if said}


def stated_tasks(label: str) -> int:
    """The number of tasks in a label such as `Average (50 tasks)`; 0 if it gives none."""
    match = re.search(r"(\d{1,7})[ -]tasks?\b", label, re.I)
    return int(match[1]) if match else 0
