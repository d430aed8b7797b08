"""Stopping early: the pairs used beside STEP's, the time a pair, and the kernel's time."""

import random
import time
from fractions import Fraction

from measure import call, shown, table

from rungcheck import Evaluation, Sequential
from rungcheck.proving.lean import Lean
from rungcheck.proving.sequential import prove_replay
from rungcheck.statistics.sequential import replay

RUNS = 10_000
# The mean pairs of STEP (github.com/TRI-ML/sequentialized_barnard_tests), with a horizon of 200
# and 5% a side.
STEP = {(0.9, 0.5): 23, (0.9, 0.7): 55, (0.6, 0.45): 110, (0.98, 0.88): 78}


def mean_pairs(rates, tasks):
    """The mean pairs used by seeded runs, with a horizon of 200 and 5% a side."""
    draw, used = random.Random(0).random, 0
    for _ in range(RUNS):
        test = Sequential(200, "90%", tasks=tasks)
        while test.status == "go_on":
            test.add(draw() < rates[0], draw() < rates[1])
        used += test.pairs_seen
    return used / RUNS


def against_step():
    for rates, step in STEP.items():
        walk, bets = mean_pairs(rates, 1), mean_pairs(rates, 2)
        names = ", ".join(f"{rate:.0%}" for rate in rates)
        yield names, str(step), f"{walk:.1f}", f"{walk / step - 1:+.1%}", f"{bets:.1f}"


def time_a_pair():
    """Runs that never decide, and in which no pair is a tie."""
    for name, high, low in ("Outcomes", True, False), ("Scores", 0.75, 0.25):
        test, start = Sequential(500), time.perf_counter()
        for _ in range(250):
            test.add(high, low)
            test.add(low, high)
        yield name, shown((time.perf_counter() - start) / 500)


def kernel_times():
    draw = random.Random(0).random
    with Lean("core") as lean:
        for tasks, rounds in (1, 20), (1, 200), (1, 1000), (50, 20), (50, 200):
            runs = {
                policy: Evaluation.from_outcomes(
                    {str(task): [draw() < 0.5 for _ in range(rounds)] for task in range(tasks)}
                )
                for policy in "ab"
            }
            found = replay(runs, tasks * rounds, Fraction(999, 1000))
            seconds = call(lambda runs=runs, found=found: prove_replay(lean, runs, found), 3)
            yield f"{tasks} × {rounds:,}", found.method, shown(seconds)


def main():
    header = "True rates", "STEP", "Sign walk", "Against STEP", "Mixed bets, two tasks"
    table(f"Mean pairs used, over {RUNS:,} runs", header, against_step())
    table("`Sequential.add` at a horizon of 500", ("Pairs of", "Time a pair"), time_a_pair())
    table(
        "The kernel, on a test that never decides",
        ("Tasks × rounds", "Method", "Time"),
        kernel_times(),
    )
