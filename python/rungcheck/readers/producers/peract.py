"""PerAct's `eval_data.csv`: a row a checkpoint, whose return is the percentage of successes."""

from rungcheck.readers.figures import figure_of, whole
from rungcheck.readers.files import File
from rungcheck.readers.ledger import Entry, Ledger
from rungcheck.readers.names import UNNAMED, natural
from rungcheck.readers.options import Options
from rungcheck.readers.outcomes import meaning
from rungcheck.readers.rows import Part, Row, Tally
from rungcheck.readers.tables.delimited import delimited_table
from rungcheck.readers.tables.reading import part_of

_RETURN = "eval_envs/return"


def parts(file: File, options: Options, ledger: Ledger) -> list[Part]:
    """A policy for each step, and a task for each column of returns."""
    table = delimited_table(file, options, ["step", _RETURN])
    columns = [name.lower() for name in table.columns]
    returns = [name for name in columns if name.startswith(_RETURN)]
    if options.columns or "step" not in columns or not returns:
        return [part_of(table, options, ledger)]
    rows = []
    for line, row in table.rows():
        cells = dict(zip(columns, row, strict=True))
        step = str(whole(cells["step"]) or cells["step"])
        for name in returns:
            tally = Tally(trials=_episodes(cells), rate=f"{cells[name]}%", column=name)
            task = name.removeprefix(_RETURN).lstrip("/") or UNNAMED
            rows.append(
                Row(task, None if meaning(cells[name]) == "blank" else tally, step, line=line)
            )
    for name in columns:
        fate = ledger.used if name in ("step", *returns) else ledger.ignored
        why = "policy" if name == "step" else "rate" if name in returns else "another measurement"
        fate.append(Entry(file.label, "column", name, why))
    rows.sort(key=lambda row: natural(row.policy or ""))
    part = Part(file.label, "PerAct's returns, a policy for each step", rows, produced=True)
    part.one_task = part.named_by_path = part.unrounded = True
    return [part]


def _episodes(cells: dict[str, str]) -> str:
    """With one task, the transitions over the mean length are the episodes."""
    total, length = (
        figure_of(cells.get(f"eval_envs/{n}", "")) for n in ("total_transitions", "length")
    )
    if not (total and length and length.value):
        return ""
    episodes = total.value / length.value
    return str(round(episodes)) if 1000 * abs(episodes - round(episodes)) < 1 else ""
