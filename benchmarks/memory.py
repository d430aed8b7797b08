"""The memory of one session over ten thousand checks."""

import psutil
from measure import evaluation, table

import rungcheck


def main():
    table("Memory of one session", ("After", "Lean", "Python"), rows())


def rows():
    python = psutil.Process()
    with rungcheck.Session("core") as session:
        for done in range(1, 10_001):
            session.certify(evaluation([20] * 50, seed=done))
            if done in (100, 1000, 10_000):
                sizes = (own.memory_info().rss >> 20 for own in (*python.children(), python))
                yield f"{done:,} checks", *(f"{size} MB" for size in sizes)
