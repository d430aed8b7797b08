"""Totals that only a table's policies taken together can show."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction

from rungcheck.model.task import Task
from rungcheck.readers.assembly.findings import Findings, Share, entry_of
from rungcheck.readers.assembly.sums import Sums
from rungcheck.readers.assembly.totals import Sections, stated_by
from rungcheck.readers.ledger import Entry
from rungcheck.readers.options import Options, keep_or_ignore
from rungcheck.readers.rows import Part, Result, Row
from rungcheck.readers.total_labels import Strength, strengths

_POLICIES_TRIED = 20
_FEWEST_EXACT, _FEWEST_NEAR = 3, 5

Count = Callable[[Row], Result]


def with_evident_totals(share: Share, count: Count) -> list[Row]:
    """A table's rows, with a label marked as a total if most of its policies bear that out.

    Then neither one policy's wrong average, nor an average with weights, can be a task.
    """
    part, rows = share
    labels = list(dict.fromkeys(row.task for row in rows))
    said: dict[str, Strength] = {
        labels[place]: own for place, own in strengths(labels).items() if own != "incidental"
    }
    by_policy: defaultdict[str | None, list[Row]] = defaultdict(list)
    for row in rows if said and not part.by_trial else ():
        by_policy[row.policy].append(row)
    tried = list(by_policy.values())[:_POLICIES_TRIED]
    signs = Counter(sign for own in tried for sign in set(_signs(Share(part, own), said, count)))
    evident = {
        label
        for (label, exact), times in signs.items()
        if times >= (_FEWEST_EXACT if exact else _FEWEST_NEAR) and 3 * times >= 2 * len(tried)
    }
    return [row._replace(total=True) if row.task in evident else row for row in rows]


def _signs(share: Share, said: dict[str, Strength], count: Count) -> Iterator[tuple[str, bool]]:
    """The labels that one policy's rows bear out, and whether exactly or only nearly."""
    counted = list(map(count, share.rows))
    places = {place: said[row.task] for place, row in enumerate(share.rows) if row.task in said}
    sections = Sections(share, counted, places, set())
    rates = [own.rate for i, own in enumerate(counted) if isinstance(own, Task) and i not in places]
    mean, width = (
        sum(rates, Fraction(0)) / (len(rates) or 1),
        max(rates, default=0) - min(rates, default=0),
    )
    # Any label is borne out where every figure is the same.
    for place in places if width else ():
        row, own = share.rows[place], counted[place]
        if (stated := stated_by(row.result)) and sections.borne_out(place, stated):
            yield row.task, True
        last = place == len(counted) - 1 and places[place] == "plain"
        if last and isinstance(own, Task) and 4 * abs(own.rate - mean) <= width:
            yield row.task, False


def without_totals_of_policies(
    part: Part, count: Count, options: Options, findings: Findings
) -> list[Row]:
    """A table's rows, less a row or column that sums up its policies."""
    names = [name for name in dict.fromkeys(row.policy for row in part.rows) if name]
    said = {names[i] for i, own in strengths(names).items() if own == "plain"}
    said = {name for name in said if not options.keep.match(name) and not part.by_trial}
    if not said and not (names[1:] and any(row.policy is None for row in part.rows)):
        return part.rows
    by_task: defaultdict[str | None, list[tuple[Result, Result]]] = defaultdict(list)
    labels = strengths([row.task for row in part.rows])
    for place, row in enumerate(part.rows):
        if row.policy and row.policy not in said:
            by_task[row.task].append((row.result, count(row)))
            if labels.get(place) != "plain" and not row.total:
                by_task[None].append(by_task[row.task][-1])
    sums = {task: Sums(results) for task, results in by_task.items()}
    rows: list[Row] = []
    for place, row in enumerate(part.rows):
        stated = stated_by(row.result)
        if row.policy is None:
            if stated and None in sums and sums[None].relation(stated):
                findings.ledger.totals.append(entry_of(part, row, "of every policy"))
            else:
                rows.append(row._replace(policy=rows[-1].policy if rows else names[0]))
        elif row.policy not in said:
            rows.append(row)
        elif options.ignore.match(row.policy) or row.result is None or place in labels:
            continue
        elif (
            stated
            and row.task in sums
            and sums[row.task].rows > 1
            and sums[row.task].relation(stated)
        ):
            findings.ledger.totals.append(Entry(part.source, "policy", row.policy, "of the others"))
        else:
            cause = f"{row.policy!r} is not what the other policies give at {row.task!r}, so it "
            cause += f"may be a policy or a total; {keep_or_ignore(row.policy, 'a policy')}"
            raise part.refusal(row.line, cause)
    return rows
