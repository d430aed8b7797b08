"""Python's bounds against the kernel's checker, on a design for every method."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

from rungcheck.model.claim import Claim
from rungcheck.model.column import Column
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.scorer import judge
from rungcheck.model.settings import Measure
from rungcheck.model.task import Detail, Task
from rungcheck.proving.bounds import kernel_accepts
from rungcheck.proving.lean import Lean
from rungcheck.proving.quoting import Bounded, Quote, Unconditional, of_difference, of_score
from rungcheck.statistics.bounds import difference
from rungcheck.statistics.bounds.evidence import GRID
from rungcheck.statistics.score import analyse

_LEVELS = Fraction(19, 20), Fraction(19, 20), Fraction(2, 3), Fraction(9999, 10_000)
_FEW_TASKS, _FEW_TRIALS, _FEW_QUOTES = 3, 24, 3

Details = tuple[Detail, ...]
_DETAILS: list[Details] = [(), ("cluster",), ("score",), (), ("cluster", "score")]
_DESIGNS = list(product(_DETAILS, (None, False, True)))
"""The logs' further columns, and whether two policies are paired, or None for one policy."""


def bounds_disagreement(
    lean: Lean, claim: Claim, number: int, methods: Counter[str] | None = None
) -> str | None:
    """None if the kernel accepts each of Python's figures, and refuses one that is pushed too far.

    `number` chooses a design for the claim's results. The methods that it used are counted.
    """
    rng = Random(number)
    details, paired = _DESIGNS[number % len(_DESIGNS)]
    if paired is None:
        quotes = _one_policy(rng, claim, details)
    else:
        quotes = _two_policies(rng, claim, details, paired)
    for quote in quotes:
        if not kernel_accepts(lean, quote):
            return f"the kernel rejects the figures for {quote.what} in design {number}"
        pushed = list(too_far(quote))
        if pushed and kernel_accepts(lean, rng.choice(pushed)):
            return f"the kernel accepts too much for {quote.what} in design {number}"
        if methods is not None and (method := _method(quote)):
            methods[method] += 1
    return None


def too_far(quote: Quote) -> Iterator[Quote]:
    """The quote with one figure at a time just past what its results show."""
    if isinstance(quote, Unconditional):
        found = quote.interval
        step = (found.upper - found.lower) / 8
        yield replace(quote, interval=replace(found, lower=found.lower + step))
        yield replace(quote, interval=replace(found, upper=found.upper - step))
    elif isinstance(quote, Bounded):
        for place, end in enumerate(quote.ends):
            # An interval's ends stand side by side. The others may be a bar, with room to spare.
            if not end.upper or not place or quote.ends[place - 1][:2] != (end.risk, False):
                continue
            # Two steps, since the search may give up one where the exact figure is on the grid.
            for own, steps in (quote.ends[place - 1], 2), (end, -2):
                moved = own._replace(figure=own.figure + Fraction(steps, GRID))
                yield replace(quote, ends=(moved,))
    else:
        yield replace(quote, observed=quote.observed + Fraction(1, 10**30))


def _method(quote: Quote) -> str | None:
    if isinstance(quote, Bounded):
        return quote.evidence.method if quote.ends else None
    return "exact unconditional" if isinstance(quote, Unconditional) else "exact mean score"


def _one_policy(rng: Random, claim: Claim, details: Details) -> list[Quote]:
    evaluation = _logs(rng, claim.evaluation, details) if details else claim.evaluation
    tasks = tuple(task._replace(family=rng.choice("ab")) for task in evaluation.tasks)
    weights = {task.family: rng.randint(1, 9) for task in tasks} or None
    judgement = judge(claim.model_copy(update={"evaluation": Evaluation(tasks=tasks)}))
    quotes = of_score(analyse(judgement, confidence=rng.choice(_LEVELS), weights=weights))
    # The tasks' own intervals come last, and are much alike.
    some = quotes[:7] + quotes[7:][-1:]
    return rng.sample(some, min(_FEW_QUOTES, len(some)))


def _two_policies(rng: Random, claim: Claim, details: Details, paired: bool) -> list[Quote]:
    a = _logs(rng, claim.evaluation, details) if details or paired else claim.evaluation
    b = _logs(rng, a, details, rate=rng.random(), whole=True)
    measure: Measure = "score" if "score" in details else "success"
    found = difference(a, b, 1 - rng.choice(_LEVELS), paired=paired, measure=measure, quick=True)
    return of_difference(a, b, found, "a difference")


def _logs(
    rng: Random,
    evaluation: Evaluation,
    details: Details,
    rate: float | None = None,
    whole: bool = False,
) -> Evaluation:
    """Logs like the evaluation's, or like a little of it, with clusters or scores."""
    clusters, out_of = rng.choice([3, 12, 200]), rng.choice([2, 7, 100])
    cells: dict[Detail, Callable[[], str]] = {
        "cluster": lambda: str(rng.randrange(clusters) or ""),
        "score": lambda: str(Fraction(rng.randint(0, out_of), out_of)),
    }
    tasks = []
    for task in evaluation.tasks if whole else evaluation.tasks[:_FEW_TASKS]:
        n = task.trials if whole else max(min(task.trials, _FEW_TRIALS), 1 if details else 0)
        chance = float(task.rate) if rate is None else rate
        log = "".join(rng.choices("10", [chance, 1 - chance], k=n))
        own = tuple((kind, Column.of(cells[kind]() for _ in log)) for kind in details)
        tasks.append(
            Task(name=task.name, successes=log.count("1"), trials=n, outcomes=log, details=own)
        )
    return Evaluation(tasks=tuple(tasks))
