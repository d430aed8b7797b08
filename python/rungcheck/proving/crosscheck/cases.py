"""Generated claims, aimed where a scorer or a serialiser goes wrong."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from random import Random

from rungcheck.model.attestations import FACTS, Attestations
from rungcheck.model.bars import Thresholds, rung
from rungcheck.model.claim import Claim
from rungcheck.model.evaluation import Evaluation
from rungcheck.model.task import Task

Counts = list[tuple[int, int]]
Design = tuple[Counts, Thresholds]

_PRIMES = (23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67)
_HAIR = Fraction(1, 10**30)
# Both are coprime to the number of classes, so every class gets its turn.
_THEOREM_EVERY = 5
_BOUNDS_EVERY = 25


@dataclass(frozen=True)
class Case:
    """A claim, its class, and what is checked: its theorem, or else Lean's own answer."""

    kind: str
    claim: Claim
    with_theorem: bool = True
    with_bounds: bool = False
    design: int = 0
    """Which design its bounds are checked on."""


def generated(seed: int, count: int) -> Iterator[Case]:
    """The first `count` cases of a seed, taking the classes in turn."""
    kinds = list(CLASSES)
    for number in range(count):
        kind = kinds[number % len(kinds)]
        claim = random_claim(Random(f"{seed}/{number}"), kind)
        design, wait = divmod(number, _BOUNDS_EVERY)
        yield Case(kind, claim, number % _THEOREM_EVERY == 0, not wait, design)


def random_claim(rng: Random, kind: str) -> Claim:
    """A claim of one class, as logs, bare counts or a mix, with any testimony."""
    counts, bars = CLASSES[kind](rng)
    logged = rng.choice([0.0, 0.5, 1.0, 1.0])
    tasks = tuple(
        Task(
            name=f"task {number}",
            successes=k,
            trials=n,
            outcomes=_log(rng, k, n) if rng.random() < logged else None,
        )
        for number, (k, n) in enumerate(counts)
    )
    said = {fact: rng.choice([True, True, True, True, False, None]) for fact in FACTS}
    sworn = Attestations(host="Example Lab", **said) if rng.random() < 0.9 else Attestations()
    return Claim(evaluation=Evaluation(tasks=tasks), bars=bars, attestations=sworn)


def _log(rng: Random, successes: int, trials: int) -> str:
    cells = ["1"] * trials
    for place in rng.sample(range(trials), trials - successes):
        cells[place] = "0"
    return "".join(cells)


def _high(rng: Random, trials: list[int]) -> Counts:
    return [(n - rng.randint(0, n // 4), n) for n in trials]


def _any(rng: Random, trials: list[int]) -> Counts:
    return [(rng.choice([0, n, rng.randint(0, n), rng.randint(0, n)]), n) for n in trials]


def _mean(rng: Random, *, off: int) -> Design:
    """A total that is `off` trials from the least that meets a rung's mean."""
    k, tasks, n = (
        rng.randint(0, 10),
        rng.choice([50, 50, 51, 60]),
        rng.choice([20, 20, 21, 40, 100]),
    )
    total = min(tasks * n, -(-(10 + k) * tasks * n // 20) + off)
    wins = [total // tasks + (place < total % tasks) for place in range(tasks)]
    for _ in range(tasks):
        giver, taker = rng.sample(range(tasks), 2)
        moved = rng.randint(0, min(wins[giver] - -(-n // 4), n - wins[taker]))
        wins[giver] -= moved
        wins[taker] += moved
    return [(successes, n) for successes in wins], rung(k)


def _floor(rng: Random, *, off: int) -> Design:
    counts, n = _high(rng, [20] * 50), rng.choice([20, 20, 21, 23, 24, 100])
    counts[rng.randrange(50)] = (-(-n // 4) + off, n)
    return counts, rung(rng.randint(0, 6))


def _task_count(rng: Random) -> Design:
    return _high(rng, [20] * rng.choice([49, 49, 50, 51])), rung(rng.randint(0, 6))


def _trial_count(rng: Random) -> Design:
    trials = [rng.choice([20, 21]) for _ in range(50)]
    trials[rng.randrange(50)] = rng.choice([19, 20])
    return _high(rng, trials), rung(rng.randint(0, 6))


def _lopsided(rng: Random) -> Design:
    """One long task that would carry a pooled mean across the bar."""
    long = rng.choice([500, 2000])
    counts = [(rng.randint(10, 19), 20) for _ in range(49)] + [
        (rng.choice([long // 4, long]), long)
    ]
    return counts, rung(rng.choice([3, 4, 5, 6, 11]))


def _tight(rng: Random, counts: Counts) -> Design:
    """Custom bars on the evaluation's own figures, one of them perhaps a hair or a step away."""
    rates = [Fraction(k, max(n, 1)) for k, n in counts]
    mean = sum(rates, Fraction(0)) / max(len(rates), 1)
    floor = min(rates, default=Fraction(rng.randint(0, 1)))
    fewest = min((n for _, n in counts), default=rng.randint(0, 20))
    moved, step = rng.randrange(5), rng.choice([-1, 1, 1])
    bars = Thresholds(
        min_mean=min(max(mean + (moved == 0) * step * _HAIR, Fraction(0)), Fraction(1)),
        min_rate=min(max(floor + (moved == 1) * step * _HAIR, Fraction(0)), Fraction(1)),
        min_trials=max(fewest + (moved == 2) * step, 0),
        min_tasks=max(len(counts) + (moved == 3) * step, 0),
    )
    return counts, bars


def _coprime(rng: Random) -> Design:
    trials = rng.sample(_PRIMES, rng.randint(2, 8))
    return _tight(rng, _high(rng, trials + [20] * rng.choice([0, 50])))


def _no_trials(rng: Random) -> Design:
    return _tight(rng, _any(rng, [0] + [rng.choice([0, 1, 20]) for _ in range(rng.randint(0, 4))]))


def _word_sizes(rng: Random) -> Design:
    """Trials around a lane's width or the worker's chunk, or a total around a lane's top bit."""
    n = 2 ** rng.randint(1, 11) + rng.randint(-1, 1)
    tasks = rng.choice([1, 2, 3, math.ceil(rng.choice([128, 1024]) / n) + rng.randint(0, 1)])
    if rng.random() < 0.2:
        n, tasks = rng.choice([127, 128, 255, 256, 32767, 32768]), 1
    return _tight(rng, _any(rng, [n] * min(tasks, 130)))


def _small(rng: Random) -> Design:
    return _tight(rng, _any(rng, [rng.randint(0, 6) for _ in range(rng.randint(1, 4))]))


CLASSES: dict[str, Callable[[Random], Design]] = {
    "mean on the bar": partial(_mean, off=0),
    "mean one trial under": partial(_mean, off=-1),
    "mean one trial over": partial(_mean, off=1),
    "floor on the bar": partial(_floor, off=0),
    "floor one trial under": partial(_floor, off=-1),
    "floor one trial over": partial(_floor, off=1),
    "49 or 50 tasks": _task_count,
    "19 or 20 trials": _trial_count,
    "unequal trial counts": _lopsided,
    "coprime trial counts": _coprime,
    "no tasks": lambda rng: _tight(rng, []),
    "no trials": _no_trials,
    "word and chunk sizes": _word_sizes,
    "small": _small,
}
